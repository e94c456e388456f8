//! The worker: the only process that loads a target.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
    panic::{self, AssertUnwindSafe},
    process,
    sync::atomic::Ordering::Relaxed,
};

use urcts_api::{ur_device_info_t, ur_device_type_t};
use urcts_suites::{self as suites, Case, OpenDevice};
use urcts_target::{
    BuiltIn, CrashLog, Target,
    os::flush_c_streams,
    outcome::{Accuracy, LATEST_CALL, Outcome, Status, Step, internal},
};

use crate::{
    os::{
        connection::{self, Socket},
        fork::outcome_in_a_copy,
    },
    protocol::{CaseName, Request, Response},
};

/// Serves the runner that has started this process.
pub fn serve(built_in: &'static [BuiltIn]) -> io::Result<()> {
    let (socket, crash_log) = connection::accept()?;

    // This thread may learn of the runner's end before the watching one does. Merely returning would
    // spare the processes that the target has started.
    if let Err(error) = answer(socket, &crash_log, built_in) {
        let _ = writeln!(io::stderr(), "error: {error}");
    }
    Ok(connection::end_group()?)
}

/// Answers requests for as long as the runner is there.
fn answer(mut socket: Socket, crash_log: &File, built_in: &'static [BuiltIn]) -> io::Result<()> {
    let mut opened = None;
    for line in BufReader::new(socket.try_clone()?).lines() {
        let crash_log = || crash_log.try_clone().map(CrashLog::new);
        let response = match (serde_json::from_str(&line?)?, &mut opened) {
            (Request::Discover(selection), _) => {
                match Target::open(selection, built_in, None, crash_log()?) {
                    Ok(target) => match suites::discover(&target) {
                        Ok(discovery) => Response::Found(discovery),
                        Err(why) => Response::Refused(why),
                    },
                    Err(error) => Response::Refused(error.to_string()),
                }
            }
            (Request::Open { selection, target, shared, rehearse }, _) => {
                Response::Done(outcome(|| {
                    let crash_log = crash_log().map_err(internal)?;
                    let loaded = Target::open(selection, built_in, Some(&target.abi), crash_log);
                    opened = Some(Opened::new(
                        loaded.map_err(internal)?,
                        target.position,
                        shared,
                        rehearse,
                    )?);
                    Ok(None)
                }))
            }
            (Request::Run(case), Some(opened)) => Response::Done(opened.outcome(&case)),
            (Request::RunInCopy(case), Some(opened)) => {
                let copied = opened.may_fork.then(|| outcome_in_a_copy(|| opened.outcome(&case)));
                let refused = || Response::Refused("no copy can run it".to_owned());
                copied.flatten().map_or_else(refused, Response::Done)
            }
            (Request::Run(_) | Request::RunInCopy(_), None) => {
                Response::Refused("no target is open".to_owned())
            }
            (Request::Exit, _) => process::exit(0),
        };
        // What the target has printed goes with this response.
        flush_c_streams();
        socket.write_all(format!("{}\n", serde_json::to_string(&response)?).as_bytes())?;
    }
    Ok(())
}

fn outcome(work: impl FnOnce() -> Step<Option<Accuracy>>) -> Outcome {
    LATEST_CALL.set(None);
    let checked = panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(internal("it panicked; please report this, with the output")));
    let passed = |accuracy| Outcome { accuracy, ..Outcome::default() };
    checked.map_or_else(|stop| *stop, passed)
}

struct Opened {
    target: &'static Target,
    device: OpenDevice,
    may_fork: bool,
    /// Those of the function of the latest case. A worker is often too short-lived to need them all.
    cases: Vec<Case>,
}

impl Opened {
    fn new(target: Target, position: [usize; 3], shared: bool, rehearse: bool) -> Step<Self> {
        let target = &*Box::leak(Box::new(target));
        let device = OpenDevice::new(target, position, shared)?;
        // A fork shares a GPU's mapped registers with its parent, so a call there could disturb both.
        let is_cpu =
            |handle| target.named(handle, ur_device_info_t::TYPE) == Ok(ur_device_type_t::CPU);
        let may_fork = device.handle().is_some_and(is_cpu);
        target.rehearses.store(rehearse && may_fork, Relaxed);
        Ok(Self { cases: Vec::new(), target, device, may_fork })
    }

    fn outcome(&mut self, case: &CaseName) -> Outcome {
        let outcome = outcome(|| self.run(case));
        Outcome { exercised: self.target.under_test.has_succeeded(), ..outcome }
    }

    fn run(&mut self, CaseName { function, id }: &CaseName) -> Step<Option<Accuracy>> {
        if self.cases.first().is_none_or(|case| case.function != *function) {
            self.cases = suites::cases_of(&self.target.revision.api, |name| name == function);
        }
        let case = self.cases.iter().find(|case| case.id == *id);
        let case =
            case.ok_or_else(|| internal("its worker is another build, without this case"))?;
        self.target.crash_log.set_breaking(false);
        self.target.crash_log.enter("");
        case.run(&self.device).map_err(|mut stop| {
            if let (Status::Unchecked, Some(rule)) = (stop.status, case.rule()) {
                stop.expected = Some(format!("UR_RESULT_{}", rule.code));
            }
            stop.harmless = (stop.harmless || stop.status == Status::Unchecked)
                && !self.target.has_accepted_a_bad_call.load(Relaxed);
            stop
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use urcts_target::outcome::Gap;

    #[test]
    fn a_panic_is_our_failure_and_not_the_targets() {
        let outcome = outcome(|| panic!("a slip in a case"));
        assert_eq!((outcome.status, outcome.cause.gap), (Status::Skip, Some(Gap::Internal)));
    }
}
