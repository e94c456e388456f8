//! The worker: the only process that loads a target.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    panic::{self, AssertUnwindSafe},
    process, ptr,
    sync::atomic::Ordering::Relaxed,
    thread,
};

use nix::{
    errno::Errno,
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::{
        resource::{Resource, setrlimit},
        signal::{Signal, killpg},
    },
    unistd::{self, Pid},
};

use urcts_api::{ur_device_info_t, ur_device_type_t};

use super::{
    copy::outcome_in_a_copy,
    protocol::{Request, Response},
};
use crate::{
    outcome::{Accuracy, LATEST_CALL, Outcome, Status, Step, internal},
    suites::{self, Case, Cx, Pristine},
    target::{Description, Selection, Target, Trail},
};

/// Serves the runner, which passes its socket as standard input and the trail as standard output.
pub fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.peer_addr().map_err(|_| io::Error::other("only urcts itself starts a worker"))?;
    let trail = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    unistd::dup2_stdin(File::open("/dev/null")?)?;
    unistd::dup2_stdout(io::stderr())?;
    // Crashes are routine here, and a driver's core dump is slow and large.
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    die_with_runner(socket.try_clone()?)?;

    // This thread may learn of the runner's end before the watching one does. Merely returning would
    // spare the processes that the target has started.
    if let Err(error) = answer(socket, &trail) {
        let _ = writeln!(io::stderr(), "error: {error}");
    }
    Ok(end_group()?)
}

/// Kills this process and whatever the target has started.
fn end_group() -> nix::Result<()> {
    killpg(Pid::this(), Signal::SIGKILL)
}

/// Answers requests for as long as the runner is there.
fn answer(mut socket: UnixStream, trail: &File) -> io::Result<()> {
    let mut opened = None;
    for line in BufReader::new(socket.try_clone()?).lines() {
        let trail = || trail.try_clone().map(Trail::new);
        let response = match (serde_json::from_str(&line?)?, &mut opened) {
            (Request::Discover(selection), _) => match Target::open(selection, None, trail()?) {
                Ok(target) => match suites::discover(&target) {
                    Ok(discovery) => Response::Found(discovery),
                    Err(why) => Response::Refused(why),
                },
                Err(error) => Response::Refused(error.to_string()),
            },
            (Request::Open { selection, target, shared, rehearse }, _) => {
                Response::Done(outcome(|| {
                    let trail = trail().map_err(internal)?;
                    opened = Some(Opened::new(selection, &target, shared, rehearse, trail)?);
                    Ok(None)
                }))
            }
            (Request::Run(id), Some(opened)) => Response::Done(opened.outcome(&id)),
            (Request::RunInCopy(id), Some(opened)) => {
                let copied = opened.may_fork.then(|| outcome_in_a_copy(|| opened.outcome(&id)));
                let refused = || Response::Refused("no copy can run it".to_owned());
                copied.flatten().map_or_else(refused, Response::Done)
            }
            (Request::Run(_) | Request::RunInCopy(_), None) => {
                Response::Refused("no target is open".to_owned())
            }
            (Request::Exit, _) => process::exit(0),
        };
        // SAFETY: a null stream asks for every stream to be flushed, so that what the target has
        // printed goes with this response.
        unsafe { libc::fflush(ptr::null_mut()) };
        socket.write_all(format!("{}\n", serde_json::to_string(&response)?).as_bytes())?;
    }
    Ok(())
}

/// Ends this process group once the runner is gone, however it went and whatever the target is doing.
fn die_with_runner(socket: UnixStream) -> io::Result<()> {
    let watch = thread::Builder::new().spawn(move || {
        // With no events asked for, only a hang-up ends the wait.
        let mut watched = [PollFd::new(socket.as_fd(), PollFlags::empty())];
        while poll(&mut watched, PollTimeout::NONE) == Err(Errno::EINTR) {}
        let _ = end_group();
    });
    watch.map(drop).map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))
}

fn outcome(work: impl FnOnce() -> Step<Option<Accuracy>>) -> Outcome {
    LATEST_CALL.set(None);
    let verdict = panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(internal("it panicked; please report this, with the output")));
    let passed = |accuracy| Outcome { accuracy, ..Outcome::default() };
    verdict.map_or_else(|stop| *stop, passed)
}

struct Opened {
    pristine: Pristine,
    shared: Option<Cx>,
    may_fork: bool,
    /// Those of the function of the latest case. A worker is often too short-lived to need them all.
    cases: Vec<Case>,
}

impl Opened {
    fn new(
        selection: Selection,
        target: &Description,
        shared: bool,
        rehearse: bool,
        trail: Trail,
    ) -> Step<Self> {
        let opened = Target::open(selection, Some(&target.abi), trail).map_err(internal)?;
        let pristine = Pristine { target: Box::leak(Box::new(opened)), position: target.position };
        let shared = shared.then(|| pristine.open()).transpose()?;
        // A fork shares a GPU's mapped registers with its parent, so a call there could disturb both.
        let is_cpu =
            |cx: Cx| cx.named(cx.device, ur_device_info_t::TYPE) == Ok(ur_device_type_t::CPU);
        let may_fork = shared.is_some_and(is_cpu);
        pristine.rehearses.store(rehearse && may_fork, Relaxed);
        Ok(Self { cases: Vec::new(), pristine, shared, may_fork })
    }

    fn outcome(&mut self, id: &str) -> Outcome {
        let outcome = outcome(|| self.run(id));
        Outcome { exercised: self.pristine.subject.has_succeeded(), ..outcome }
    }

    fn run(&mut self, id: &str) -> Step<Option<Accuracy>> {
        let function = id.split('/').nth(2).unwrap_or_default();
        if self.cases.first().is_none_or(|case| case.function != function) {
            self.cases = suites::cases_of(&self.pristine.revision.api, |name| name == function);
        }
        let case = self.cases.iter().find(|case| case.id == id);
        let case =
            case.ok_or_else(|| internal("its worker is another build, without this case"))?;
        self.pristine.trail.set_breaking(false);
        self.pristine.trail.enter("");
        case.run(&self.pristine, self.shared.as_ref()).map_err(|mut stop| {
            if let (Status::Unchecked, Some(rule)) = (stop.status, case.rule()) {
                stop.expected = Some(format!("UR_RESULT_{}", rule.code));
            }
            stop.harmless = (stop.harmless || stop.status == Status::Unchecked)
                && !self.pristine.tainted.load(Relaxed);
            stop
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Gap;

    #[test]
    fn a_panic_is_our_failure_and_not_the_targets() {
        let outcome = outcome(|| panic!("a slip in a case"));
        assert_eq!((outcome.status, outcome.cause.gap), (Status::Skip, Some(Gap::Internal)));
    }
}
