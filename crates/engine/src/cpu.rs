//! Chooses at run time between code for any processor and code that uses a newer one's bit instructions.

use std::sync::OnceLock;

/// The instructions that some code may use.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Calls a closure as a function of its own, which is built for this processor. Only what is inlined into it gains,
    /// so mark the closure and all that it calls `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// The bits of a word that a mask selects, packed at the low end. `None` if that takes more than one instruction.
    #[inline(always)]
    fn extract(self, _word: u64, _mask: u64) -> Option<u64> {
        None
    }

    /// The reverse of [`Self::extract`]: the low bits of a word, spread over the bits of a mask.
    #[inline(always)]
    fn deposit(self, _word: u64, _mask: u64) -> Option<u64> {
        None
    }
}

/// Evaluates an expression as [`Cpu::run`] does, with `$cpu` as the best that an `Option<Modern>` allows.
macro_rules! with_cpu {
    ($found:expr, $cpu:ident => $body:expr) => {
        match $found {
            Some($cpu) => $crate::cpu::Cpu::run(
                $cpu,
                #[inline(always)]
                || $body,
            ),
            None => {
                let $cpu = $crate::cpu::Portable;
                $body
            }
        }
    };
}
pub(crate) use with_cpu;

#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Proof that the processor has popcnt, lzcnt, BMI1, BMI2 and AVX2.
#[derive(Clone, Copy)]
pub struct Modern(Proof);

#[cfg(target_arch = "x86_64")]
type Proof = ();
/// There is none, which spares other processors a second copy of the code.
#[cfg(not(target_arch = "x86_64"))]
type Proof = std::convert::Infallible;

impl Modern {
    /// `None` on other processors, and wherever `HOUSERULES_PORTABLE` is set.
    pub fn detect() -> Option<Self> {
        static FOUND: OnceLock<Option<Proof>> = OnceLock::new();
        FOUND.get_or_init(|| find_features().filter(|_| std::env::var_os("HOUSERULES_PORTABLE").is_none())).map(Self)
    }
}

#[cfg(target_arch = "x86_64")]
fn find_features() -> Option<Proof> {
    let has_all = is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2");
    has_all.then_some(())
}

#[cfg(not(target_arch = "x86_64"))]
fn find_features() -> Option<Proof> {
    None
}

impl Cpu for Modern {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain over the portable code")]
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn with_features<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: only `detect` makes a `Modern`, and only after finding every one of these features.
        unsafe { with_features(work) }
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain over the portable code")]
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> Option<u64> {
        // SAFETY: as for `run`, the processor has BMI2.
        Some(unsafe { std::arch::x86_64::_pext_u64(word, mask) })
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain over the portable code")]
    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> Option<u64> {
        // SAFETY: as for `run`, the processor has BMI2.
        Some(unsafe { std::arch::x86_64::_pdep_u64(word, mask) })
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn run<T>(self, _: impl FnOnce() -> T) -> T {
        match self.0 {}
    }
}
