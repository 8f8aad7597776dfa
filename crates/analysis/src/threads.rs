use houserules_engine::Game;

/// As much as a main thread usually has, since the engines recurse.
const STACK_BYTES: usize = 16 << 20;

/// Runs the work on so many threads, each with its own copy of the game.
pub(crate) fn on_threads<T: Send>(game: &dyn Game, threads: usize, work: impl Fn(&mut dyn Game) -> T + Sync) -> Vec<T> {
    let work = &work;
    std::thread::scope(|scope| {
        let spawn = |_| {
            let original = game.fork();
            // Copied again by its own thread, so that no two threads write to one cache line.
            let run = move || work(original.fork().as_mut());
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).ok()
        };
        // The work is shared out as it goes, so threads that the system refuses are not missed.
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = vec![work(game.fork().as_mut())];
        results.extend(
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        results
    })
}
