//! Calls from many threads at once.

use std::{
    io, panic,
    sync::{Barrier, RwLock},
    thread,
};

use crate::outcome::{Gap, Harm, Status, Step, Verdict, fail, internal};

pub const THREADS: usize = 8;
const ROUNDS: usize = 25;

/// Runs `work` once on each of several threads that start together.
pub fn at_once<T: Send>(work: impl Fn() -> Step<T> + Sync) -> Step<Vec<T>> {
    let (all_exist, start) = (RwLock::new(false), Barrier::new(THREADS));
    thread::scope(|scope| {
        let mut gate = all_exist.write().expect("the lock is new");
        let worker = || {
            // The others would wait for ever for one that could not be started.
            if !all_exist.read().is_ok_and(|it| *it) {
                return Err(internal("it cannot start a thread"));
            }
            start.wait();
            work()
        };
        let threads = (0..THREADS).map(|_| thread::Builder::new().spawn_scoped(scope, worker));
        let threads: io::Result<Vec<_>> = threads.collect();
        *gate = threads.is_ok();
        drop(gate);
        threads
            .map_err(|error| internal(format_args!("it cannot start a thread: {error}")))?
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|e| panic::resume_unwind(e)))
            .collect::<Step<_>>()
    })
    .map_err(|mut stop| {
        // How much goes wrong among threads is a matter of chance.
        stop.cause.extent = None;
        stop
    })
}

/// Sees that `work` gives many threads at once what it gives one thread afterwards.
///
/// The threads go first, since races in lazy initialization show only at the first call.
pub fn agree<T: PartialEq + Send>(work: impl Fn() -> Step<T> + Sync) -> Verdict {
    agree_over(ROUNDS, work)
}

/// As [`agree`], for work that is many calls in itself.
pub fn agree_once<T: PartialEq + Send>(work: impl Fn() -> Step<T> + Sync) -> Verdict {
    agree_over(1, work)
}

fn agree_over<T: PartialEq + Send>(rounds: usize, work: impl Fn() -> Step<T> + Sync) -> Verdict {
    let together = at_once(|| (0..rounds).map(|_| work()).collect::<Step<Vec<_>>>());
    let alone = work()?;
    match together {
        Ok(answers) if answers.iter().flatten().all(|answer| *answer == alone) => Ok(()),
        Ok(_) => Err(fail("simultaneous calls give other answers than a call alone")),
        Err(stop) if stop.cause.gap == Some(Gap::Internal) => Err(stop),
        Err(mut stop) => {
            (stop.status, stop.cause.skip, stop.cause.gap) = (Status::Fail, None, None);
            stop.cause.harm.get_or_insert(Harm::WrongAnswer);
            stop.message = format!("only among simultaneous calls, {}", stop.message);
            Err(stop)
        }
    }
}
