//! A second thread. It has a share of the work that is fixed beforehand and a memory of its own, so what the two find
//! does not depend on which is quicker, nor on whether there is a second thread at all.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use houserules_engine::Game;

use super::expectation::Known;
use crate::budget::Budget;
use crate::hashed::Hashed;
use crate::judge::Judge;

/// How often a thread that has done its share asks whether the time is up.
const GLANCE: Duration = Duration::from_millis(2);
/// Searches go deep, and so do the rules that they run.
const STACK: usize = 8 << 20;

/// Runs two pieces of work, side by side if that is asked for and can be had. `there` is told when the time is up.
pub(crate) fn both<A, B: Send>(
    is_parallel: bool,
    is_time_up: &dyn Fn() -> bool,
    here: impl FnOnce() -> A,
    mut there: impl FnMut(&dyn Fn() -> bool) -> B + Send,
) -> (A, B) {
    if !is_parallel || cfg!(target_family = "wasm") {
        return (here(), there(is_time_up));
    }
    let (is_stopped, (running, finished)) = (AtomicBool::new(false), mpsc::channel::<()>());
    let (near, far) = thread::scope(|scope| {
        let helper = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || {
            let _running = running;
            there(&|| is_stopped.load(Ordering::Relaxed))
        });
        let near = here();
        is_stopped.store(is_time_up(), Ordering::Relaxed);
        while finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            is_stopped.fetch_or(is_time_up(), Ordering::Relaxed);
        }
        (near, helper.ok().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    });
    (near, far.unwrap_or_else(|| there(is_time_up)))
}

/// What the second thread of an expectation search works with, from one share of work to the next.
pub(super) struct Partner {
    game: Box<dyn Game>,
    judge: Judge,
    known: Hashed<Known>,
}

/// What the second thread has found, and the work and the nodes that it took.
pub(super) type Share<B> = (B, (u64, u64));

/// It is given a way to ask whether the time is up.
type Task<'p, B> = Box<dyn FnMut(&dyn Fn() -> bool) -> Share<B> + Send + 'p>;

impl Partner {
    pub fn new(game: &dyn Game, judge: &Judge) -> Self {
        Self { game: game.fork(), judge: judge.clone(), known: Hashed::default() }
    }

    /// The partner's side of [`both`], with all that is left of a budget. That must [`Budget::join`] it afterwards.
    pub(super) fn share<'p, B>(
        &'p mut self,
        budget: &Budget,
        mut work: impl FnMut(&mut Budget, &mut Judge, &mut Hashed<Known>) -> B + Send + 'p,
    ) -> Task<'p, B> {
        let allowance = budget.allowance();
        Box::new(move |is_time_up| {
            let mut budget = allowance.on(self.game.as_mut(), is_time_up);
            (work(&mut budget, &mut self.judge, &mut self.known), (budget.spent(), budget.nodes))
        })
    }
}
