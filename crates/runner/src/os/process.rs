//! The runner's hold on one worker process.

use std::{
    ffi::OsString,
    fmt,
    fs::File,
    io::{self, PipeReader, Read, Write},
    mem,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::PathBuf,
    process::{Child, Command, ExitStatus},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::Sender,
    },
    thread,
    time::{Duration, Instant},
};

use nix::{
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::{
        memfd::{MFdFlags, memfd_create},
        signal::{Signal, killpg},
        wait::{Id, WaitPidFlag, WaitStatus, waitid},
    },
    unistd::Pid,
};
use urcts_target::LastCall;

use crate::protocol::{Request, Response};

/// How much of what a target prints is kept for one request. The end is what explains a crash.
const KEPT_OUTPUT: usize = 4096;
const LONGEST_RESPONSE: usize = 16 << 20;
/// How often a wait looks up to see whether the run was interrupted, and how the case is getting on.
const TICK_MILLISECONDS: u8 = 20;

/// How to start workers.
#[derive(Debug, Clone)]
pub struct Launcher {
    /// The `urcts` program.
    pub program: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
    /// For each request.
    pub timeout: Duration,
    /// Whether `unchecked` fails, in which case each is found by a real call and never in a fork.
    pub strict: bool,
    /// Set to end every wait.
    pub interrupted: Arc<AtomicBool>,
    /// Hears how long cases are getting on.
    pub progress_listener: Option<Sender<CaseProgress>>,
}

/// How far a long case has come.
#[derive(Debug)]
pub struct CaseProgress {
    pub id: String,
    /// From 0 to 1.
    pub done: f64,
    pub elapsed: Duration,
}

/// Why a worker gave no response.
#[derive(Debug)]
pub enum WorkerFailure {
    Died(ExitStatus),
    Hung(Duration),
    /// Something other than the worker wrote to its socket.
    Garbled,
    Interrupted,
}

impl fmt::Display for WorkerFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Died(status) => match status.signal().map(Signal::try_from) {
                Some(Ok(signal)) => write!(f, "{signal}"),
                _ => write!(f, "{status}"),
            },
            Self::Hung(timeout) => write!(f, "no answer in {timeout:?}"),
            Self::Garbled => f.write_str("a write to the worker's own socket"),
            Self::Interrupted => f.write_str("an interruption"),
        }
    }
}

/// A worker, in a process group of its own that ends when this is dropped.
pub struct Process {
    child: Child,
    socket: UnixStream,
    printed: Option<PipeReader>,
    output: Vec<u8>,
    crash_log: File,
    reaped: Option<ExitStatus>,
    launcher: Launcher,
}

impl Launcher {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

    pub fn new(program: PathBuf) -> Self {
        Self {
            program,
            environment: Vec::new(),
            timeout: Self::DEFAULT_TIMEOUT,
            strict: false,
            interrupted: Arc::default(),
            progress_listener: None,
        }
    }

    pub fn spawn(&self) -> io::Result<Process> {
        let (socket, theirs) = UnixStream::pair()?;
        let (printed, printing) = io::pipe()?;
        let crash_log = File::from(memfd_create("urcts-crash-log", MFdFlags::MFD_CLOEXEC)?);
        let child = Command::new(&self.program)
            .arg("worker")
            .envs(self.environment.iter().cloned())
            .stdin(OwnedFd::from(theirs))
            .stdout(crash_log.try_clone()?)
            .stderr(printing)
            .process_group(0)
            .spawn()?;
        let (printed, launcher) = (Some(printed), self.clone());
        Ok(Process {
            child,
            socket,
            printed,
            output: Vec::new(),
            crash_log,
            reaped: None,
            launcher,
        })
    }
}

impl Process {
    /// Sends `request` and waits. After a failure the worker is dead.
    pub fn ask(&mut self, request: &Request) -> Result<Response, WorkerFailure> {
        self.ask_watching(request, &mut || ())
    }

    /// As [`Self::ask`], and calls `on_overdue` when the case says that it only waits.
    pub fn ask_watching(
        &mut self,
        request: &Request,
        on_overdue: &mut dyn FnMut(),
    ) -> Result<Response, WorkerFailure> {
        let line = serde_json::to_string(request).expect("requests are plain data") + "\n";
        // A worker that has died cannot be written to, which the wait then finds out.
        let _ = self.socket.write_all(line.as_bytes());
        let response = self.wait(request, on_overdue);
        if response.is_err() {
            self.end();
        }
        // Whatever was printed before the response is in the pipe by now. A target that never stops
        // printing must not keep this going.
        (0..64).all(|_| self.ready(PollTimeout::ZERO, false).1 && self.read_output());
        response
    }

    fn wait(
        &mut self,
        request: &Request,
        on_overdue: &mut dyn FnMut(),
    ) -> Result<Response, WorkerFailure> {
        let started = Instant::now();
        let (mut advance, mut advanced) = (LastCall::advance(&self.crash_log), started);
        let mut overdue = LastCall::overdue(&self.crash_log);
        let (mut line, mut open) = (Vec::new(), true);
        loop {
            if self.launcher.interrupted.load(Ordering::Relaxed) {
                return Err(WorkerFailure::Interrupted);
            }
            // Looked at before the socket, so that a response from just before the end is not lost.
            let exited = self.has_exited();
            let patience = if exited {
                0
            } else if open {
                TICK_MILLISECONDS
            } else {
                1
            };
            let (responded, printed) = self.ready(patience.into(), open);
            if printed {
                self.read_output();
            }
            if responded {
                let mut chunk = [0; 8192];
                let length = self.socket.read(&mut chunk).unwrap_or(0);
                line.extend(&chunk[..length]);
                open = length > 0;
                if line.ends_with(b"\n") || line.len() > LONGEST_RESPONSE {
                    return serde_json::from_slice(&line).map_err(|_| WorkerFailure::Garbled);
                }
            } else if exited {
                return Err(WorkerFailure::Died(self.end()));
            }
            let count = LastCall::overdue(&self.crash_log);
            if mem::replace(&mut overdue, count) != count {
                on_overdue();
            }
            let latest @ [done, total] = LastCall::advance(&self.crash_log);
            if mem::replace(&mut advance, latest) != latest {
                advanced = Instant::now();
                if let (Request::Run(case), Some(listener)) =
                    (request, &self.launcher.progress_listener)
                {
                    let (id, done) = (case.id.clone(), done as f64 / total.max(1) as f64);
                    let _ = listener.send(CaseProgress { id, done, elapsed: started.elapsed() });
                }
            }
            if !exited && advanced.elapsed() > self.launcher.timeout {
                return Err(WorkerFailure::Hung(self.launcher.timeout));
            }
        }
    }

    /// Whether the socket and the output pipe can be read.
    fn ready(&self, patience: PollTimeout, with_socket: bool) -> (bool, bool) {
        let socket = with_socket.then(|| self.socket.as_fd());
        let both = [socket, self.printed.as_ref().map(AsFd::as_fd)];
        let mut watched: Vec<_> =
            both.iter().flatten().map(|fd| PollFd::new(*fd, PollFlags::POLLIN)).collect();
        let _ = poll(&mut watched, patience);
        let mut events = watched.iter().map(|fd| fd.any() == Some(true));
        both.map(|fd| fd.is_some() && events.next() == Some(true)).into()
    }

    fn read_output(&mut self) -> bool {
        let mut chunk = [0; 16384];
        let length = self.printed.as_mut().map_or(0, |pipe| pipe.read(&mut chunk).unwrap_or(0));
        self.output.extend(&chunk[..length]);
        self.output.drain(..self.output.len().saturating_sub(KEPT_OUTPUT));
        if length == 0 {
            self.printed = None;
        }
        length > 0
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    /// Leaves the worker unreaped, so that its ID cannot pass to another process before `end`.
    fn has_exited(&self) -> bool {
        let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        waitid(Id::Pid(self.pid()), flags) != Ok(WaitStatus::StillAlive)
    }

    /// Kills the worker and whatever it has started.
    fn end(&mut self) -> ExitStatus {
        /// A process stuck in a driver ignores even SIGKILL, and must not hold up the run.
        const PATIENCE: Duration = Duration::from_secs(5);
        if self.reaped.is_none() {
            let _ = killpg(self.pid(), Signal::SIGKILL);
            let _ = self.child.kill();
            let started = Instant::now();
            while !self.has_exited() && started.elapsed() < PATIENCE {
                thread::sleep(Duration::from_micros(200));
            }
            let killed = ExitStatus::from_raw(Signal::SIGKILL as i32);
            self.reaped = Some(self.child.try_wait().ok().flatten().unwrap_or(killed));
        }
        self.reaped.unwrap_or_default()
    }

    pub fn last_call(&self) -> LastCall {
        LastCall::read(&self.crash_log)
    }

    /// What the target has printed since the last time.
    pub fn take_output(&mut self) -> String {
        String::from_utf8_lossy(&mem::take(&mut self.output)).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
