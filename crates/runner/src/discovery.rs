//! Has a worker list a library's devices.

use std::time::{Duration, Instant};

use urcts_target::{Discovery, Selection};

use crate::{
    Error, Launcher, blame,
    os::{
        limits,
        process::{Process, WorkerFailure, wait_for_any},
    },
    protocol::{Request, Response},
};

/// The worker that has listed the devices, which can go on to run cases.
pub struct FirstWorker {
    pub(crate) process: Option<Process>,
    /// How long it took to start the library.
    pub(crate) start_time: Duration,
}

/// A library's devices, of which there is at least one.
pub fn discover(
    launcher: &Launcher,
    selection: &Selection,
) -> Result<(Discovery, FirstWorker), Error> {
    let started = Instant::now();
    let (mut found, process) = ask(launcher, selection, false)?;
    let start_time = started.elapsed();
    // No other worker has started the other platforms, so they must have no part in its results.
    let is_like_any = |found: &Discovery| found.targets.iter().all(|it| it.position[..2] == [0, 0]);
    let process = Some(process).filter(|_| is_like_any(&found) && !found.has_an_empty_adapter);
    if found.has_an_empty_adapter {
        (found, _) = ask(launcher, selection, true)?;
    }
    if found.targets.is_empty() {
        limits::check()?;
        return Err(Error::NoDevice(found.obstacles));
    }
    Ok((found, FirstWorker { process, start_time }))
}

fn ask(
    launcher: &Launcher,
    selection: &Selection,
    listens: bool,
) -> Result<(Discovery, Process), Error> {
    let mut process = Process::spawn(launcher, &selection.library)?;
    process.send(&Request::Discover { selection: selection.clone(), listens });
    let response = loop {
        wait_for_any([&process]);
        launcher.require_uninterrupted()?;
        let timeout = launcher.timeout;
        if let Some(response) =
            process.poll(|silence| Some(timeout).filter(|&it| silence.in_all > it))
        {
            break response;
        }
    };
    let failure = match response {
        Ok(Response::Found(found)) => return Ok((found, process)),
        Ok(Response::Refused(why)) => return Err(Error::Target(why)),
        Ok(Response::Done(..) | Response::Assisted(_)) => WorkerFailure::Garbled,
        Err(failure) => failure,
    };
    limits::check()?;
    let (last_call, printed) = (process.last_call(), process.take_printed());
    if !last_call.in_target {
        return Err(blame::own_failure(failure, &last_call, &printed));
    }
    let failure = blame::real_failure(failure, &last_call);
    let verb = if matches!(failure, WorkerFailure::Hung(_)) { "hung" } else { "crashed" };
    let (library, activity, output) =
        (&selection.library, last_call.activity, blame::quoted(&printed));
    Err(Error::Target(format!("{library} {verb} ({failure}) during: {activity}{output}")))
}
