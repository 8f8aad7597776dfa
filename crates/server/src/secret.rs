//! Secrets come from the system's generator, and never from a game's seed.

const BYTES: usize = 16;

pub fn fresh() -> Result<String, getrandom::Error> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub fn is_sound(secret: &str) -> bool {
    secret.len() == 2 * BYTES && secret.bytes().all(|sign| sign.is_ascii_hexdigit())
}

/// Takes as long wherever the two differ.
pub fn matches(secret: &str, given: &str) -> bool {
    let difference =
        secret.bytes().zip(given.bytes()).fold(0, |all, (one, other)| std::hint::black_box(all | one ^ other));
    secret.len() == given.len() && difference == 0
}
