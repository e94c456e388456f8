//! The worker: the only process that loads a target.

use std::{
    io::{self, BufRead, BufReader, Write},
    panic::{self, AssertUnwindSafe},
    process,
    sync::OnceLock,
};

use urcts_suites::{self as suites, Case, Device};
use urcts_target::{
    BuiltIn, CrashLog, Selection, Target, os,
    outcome::{Accuracy, LATEST_CALL, Outcome, Status, Step, internal},
};

use crate::{
    os::connection::{self, Socket},
    partner::{self, Marks},
    protocol::{Aftermath, CaseName, Request, Response},
};

// Statics, so that a leak checker finds what they hold still in use.
static CRASH_LOG: OnceLock<CrashLog> = OnceLock::new();
static TARGET: OnceLock<Target> = OnceLock::new();

/// Serves the runner that has started this process. `marks` are the variables that make this program a worker.
pub fn serve(built_in: &'static [BuiltIn], marks: Marks) -> io::Result<()> {
    let (socket, crash_log) = connection::accept()?;
    let crash_log = CRASH_LOG.get_or_init(|| CrashLog::new(crash_log));
    os::watch(crash_log)?;

    // This thread may learn of the runner's end before the watching one does. Merely returning would
    // spare the processes that the target has started.
    if let Err(error) =
        (Server { built_in, marks, crash_log, device: None, cases: Vec::new() }).answer(socket)
    {
        let _ = writeln!(io::stderr(), "error: {error}");
    }
    Ok(connection::end_group()?)
}

fn outcome(work: impl FnOnce() -> Step<Option<Accuracy>>) -> Outcome {
    LATEST_CALL.set(None);
    let checked = panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(internal("it panicked; please report this, with the output")));
    let passed = |accuracy| Outcome { accuracy, ..Outcome::default() };
    checked.map_or_else(|stop| *stop, passed)
}

fn step(work: impl FnOnce() -> Step<()>) -> Response {
    Response::Done(outcome(|| work().map(|()| None)), Aftermath::Nothing)
}

struct Server {
    built_in: &'static [BuiltIn],
    marks: Marks,
    crash_log: &'static CrashLog,
    device: Option<Device>,
    /// Those of the function of the latest case. A worker is often too short-lived to need them all.
    cases: Vec<Case>,
}

impl Server {
    /// Answers requests for as long as the runner is there.
    fn answer(&mut self, mut socket: Socket) -> io::Result<()> {
        for line in BufReader::new(socket.try_clone()?).lines() {
            let response = self.respond(serde_json::from_str(&line?)?);
            // What the target has printed goes with this response.
            os::flush_c_streams();
            socket.write_all(format!("{}\n", serde_json::to_string(&response)?).as_bytes())?;
        }
        Ok(())
    }

    fn load(&self, selection: Selection, abi: Option<&str>) -> Result<&'static Target, String> {
        if let Some(target) = TARGET.get() {
            return Ok(target);
        }
        let target = Target::open(selection, self.built_in, abi, self.crash_log);
        let target = target.map_err(|error| error.to_string())?;
        Ok(TARGET.get_or_init(|| target))
    }

    fn respond(&mut self, request: Request) -> Response {
        match (request, TARGET.get().zip(self.device.as_mut())) {
            (Request::Discover { selection, listens }, _) => self
                .load(selection, None)
                .and_then(|target| suites::discover(target, listens))
                .map_or_else(Response::Refused, Response::Found),
            (Request::Load { selection, target, timeout }, _) => step(|| {
                let loaded = self.load(selection, Some(&target.abi)).map_err(internal)?;
                self.device = Some(Device::new(loaded, target.position));
                partner::offer(loaded, *target, self.marks, timeout);
                Ok(())
            }),
            (Request::Exit { releases }, _) => {
                if let Some(target) = TARGET.get().filter(|_| releases) {
                    target.crash_log.start_case();
                    target.conduct.start_case(false, Vec::new());
                    self.device = None;
                    target.finish();
                }
                process::exit(0)
            }
            (_, None) => Response::Refused("no target is loaded".to_owned()),
            (Request::Open, Some((_, device))) => step(|| device.open()),
            (Request::Assist { part, message }, Some((target, device))) => {
                target.crash_log.start_case();
                let mut answer = Vec::new();
                match step(|| device.assist(part, &message).map(|it| answer = it)) {
                    Response::Done(Outcome { status: Status::Pass, .. }, _) => {
                        Response::Assisted(answer)
                    }
                    other => other,
                }
            }
            (Request::Check { hanging }, Some((target, device))) => {
                target.crash_log.start_case();
                target.conduct.start_case(false, hanging);
                step(|| device.works())
            }
            (Request::Run { case, survives, hanging }, Some((target, _))) => {
                target.conduct.start_case(survives, hanging);
                self.run(target, &case)
            }
        }
    }

    fn run(&mut self, target: &Target, CaseName { function, id }: &CaseName) -> Response {
        let outcome = outcome(|| {
            if self.cases.first().is_none_or(|case| case.function != *function) {
                self.cases = suites::cases_of(target.revision.api, |name| name == function);
            }
            let case = self.cases.iter().find(|case| case.id == *id);
            let (case, device) = case
                .zip(self.device.as_ref())
                .ok_or_else(|| internal("its worker is another build, without this case"))?;
            target.crash_log.start_case();
            case.run(device).map_err(|mut stop| {
                if let (Status::Unchecked, Some(rule)) = (stop.status, case.rule()) {
                    stop.expected = Some(format!("UR_RESULT_{}", rule.code));
                }
                stop
            })
        });
        let (outcome, aftermath) = match target.conduct.withheld() {
            _ if partner::was_shut_out() => (outcome, Aftermath::PartnerShutOut),
            _ if target.conduct.has_survived() => (outcome, Aftermath::Survived),
            _ if target.conduct.has_accepted_a_bad_call() => (outcome, Aftermath::Accepted),
            // It has found a fault of its own before it came to clean up.
            Some(_) if outcome.status == Status::Fail => (outcome, Aftermath::Unreleased),
            Some(blocked) => (*blocked, Aftermath::Unreleased),
            None if target.conduct.has_unreleased() => (outcome, Aftermath::Unreleased),
            None => (outcome, Aftermath::Nothing),
        };
        let (exercised, has_enqueued) = (target.under_test.has_succeeded(), target.has_enqueued());
        Response::Done(Outcome { exercised, has_enqueued, ..outcome }, aftermath)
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
