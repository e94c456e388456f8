//! Calls from many threads at once.

use std::{panic, sync::Barrier, thread};

use crate::outcome::{Status, Step, Verdict, fail};

const THREADS: usize = 8;
const ROUNDS: usize = 25;

/// Runs `work` once on each of several threads that start together.
pub fn at_once<T: Send>(work: impl Fn() -> Step<T> + Sync) -> Step<Vec<T>> {
    let start = Barrier::new(THREADS);
    thread::scope(|scope| {
        let worker = || {
            start.wait();
            work()
        };
        let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(worker)).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|e| panic::resume_unwind(e)))
            .collect()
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
        Err(mut stop) => {
            stop.status = Status::Fail;
            stop.message = format!("only among simultaneous calls, {}", stop.message);
            Err(stop)
        }
    }
}
