//! The runner's hold on one worker process. Nothing here blocks but [`wait_for_any`].

use std::{
    fmt,
    fs::File,
    io::{self, PipeReader, Read, Write},
    mem,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd},
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    process::{Child, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use nix::{
    fcntl::{FcntlArg, FdFlag, OFlag, fcntl},
    poll::{PollFd, PollFlags, poll},
    sys::{
        memfd::{MFdFlags, memfd_create},
        signal::{Signal, killpg},
        wait::{Id, WaitPidFlag, WaitStatus, waitid},
    },
    unistd::Pid,
};
use urcts_target::{Frame, LastCall, Library};

use super::{clock::Clock, connection, launcher::Launcher};
use crate::{
    printed::{self, Printed},
    protocol::{Request, Response},
};

const LONGEST_RESPONSE: usize = 16 << 20;
/// How often a silent worker is looked at.
const TICK: Duration = Duration::from_millis(20);
/// A process stuck in a driver ignores even SIGKILL, and must not hold up the run.
const TIME_TO_DIE: Duration = Duration::from_secs(5);

/// Why a worker gave no response.
#[derive(Debug, Clone, Copy)]
pub enum WorkerFailure {
    Died(ExitStatus),
    Hung(Duration),
    /// Something other than the worker wrote to its socket.
    Garbled,
}

impl WorkerFailure {
    pub fn by_signal(number: i32) -> Self {
        Self::Died(ExitStatus::from_raw(number))
    }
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
        }
    }
}

/// How long a worker has gone without answering, in the time that its [`Clock`] counts.
#[derive(Default)]
pub struct Silence {
    pub last_call: LastCall,
    /// Since the request, or since the case last said how far it has come.
    pub in_all: Duration,
    /// Since the last call began.
    pub in_call: Duration,
    /// As much of the end of that as the worker has spent asleep.
    pub asleep: Duration,
}

/// A worker, in a process group of its own that ends when this is dropped.
pub struct Process {
    child: Child,
    /// `None` once the worker has closed it.
    socket: Option<UnixStream>,
    line: Vec<u8>,
    pipe: Option<PipeReader>,
    printed: Printed,
    crash_log: File,
    clock: Clock,
    pub silence: Silence,
    /// Why it was killed, and when.
    killed: Option<(WorkerFailure, Instant)>,
    is_reaped: bool,
}

impl Process {
    pub fn spawn(launcher: &Launcher, library: &Library) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let (pipe, printing) = io::pipe()?;
        let crash_log = File::from(memfd_create("urcts-crash-log", MFdFlags::MFD_CLOEXEC)?);
        let passed = [theirs.as_raw_fd(), crash_log.as_raw_fd()];
        let mut command = launcher.command(library);
        command.env(connection::DESCRIPTORS, format!("{} {}", passed[0], passed[1]));
        command
            .stdin(Stdio::null())
            .stdout(printing.try_clone()?)
            .stderr(printing)
            .process_group(0);
        // SAFETY: `fcntl` may be called after a fork, and both descriptors are open until the spawn is over.
        unsafe {
            command.pre_exec(move || {
                let inherit =
                    |fd| fcntl(BorrowedFd::borrow_raw(fd), FcntlArg::F_SETFD(FdFlag::empty()));
                Ok(passed.into_iter().try_for_each(|fd| inherit(fd).map(drop))?)
            })
        };
        socket.set_nonblocking(true)?;
        fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        let named = |error: io::Error| {
            let program = launcher.wrapper.first().map(|it| format!("{it}: ")).unwrap_or_default();
            io::Error::new(error.kind(), format!("{program}{error}"))
        };
        Ok(Self {
            child: command.spawn().map_err(named)?,
            socket: Some(socket),
            line: Vec::new(),
            pipe: Some(pipe),
            printed: Printed::within(if launcher.keeps_logs {
                printed::IN_A_LOG
            } else {
                printed::IN_FULL
            }),
            crash_log,
            clock: Clock::start(),
            silence: Silence::default(),
            killed: None,
            is_reaped: false,
        })
    }

    pub fn send(&mut self, request: &Request) {
        let line = serde_json::to_string(request).expect("requests are plain data") + "\n";
        // A worker that has died cannot be written to, which `poll` then finds out.
        let _ = self.socket.as_ref().map(|mut socket| socket.write_all(line.as_bytes()));
        (self.clock, self.silence) = (Clock::start(), Silence::default());
    }

    /// The answer to the request, if there is one by now. After a failure the worker is gone.
    /// `exceeded` gives the limit that a silence has passed.
    pub fn poll(
        &mut self,
        exceeded: impl FnOnce(&Silence) -> Option<Duration>,
    ) -> Option<Result<Response, WorkerFailure>> {
        let is_due = self.clock.since_reading() >= TICK;
        // Looked at before the socket, so that a response from just before the end is not lost.
        let has_exited = (is_due || self.is_ending()) && self.has_exited();
        let response = self.read_socket().filter(|_| self.killed.is_none());
        self.read_pipe();
        match (response, self.killed) {
            (Some(Ok(response)), _) => return Some(Ok(response)),
            (Some(Err(_)), _) => self.kill(WorkerFailure::Garbled),
            (None, Some((why, since))) if has_exited || since.elapsed() > TIME_TO_DIE => {
                self.reap();
                return Some(Err(why));
            }
            (None, None) if has_exited => return Some(Err(WorkerFailure::Died(self.reap()))),
            (None, None) if is_due => {
                self.listen();
                if let Some(limit) = exceeded(&self.silence) {
                    self.kill(WorkerFailure::Hung(limit));
                }
            }
            (None, _) => {}
        }
        None
    }

    fn listen(&mut self) {
        let (now, silence) = (LastCall::read(&self.crash_log), &mut self.silence);
        let step = self.clock.read(now.process);
        let before = mem::replace(&mut silence.last_call, now);
        let add = |time: &mut Duration, goes_on: bool| {
            *time = if goes_on { *time + step.counted } else { Duration::ZERO };
        };
        let is_same_call = before.number == silence.last_call.number;
        add(&mut silence.in_all, before.advance == silence.last_call.advance);
        add(&mut silence.in_call, is_same_call);
        add(&mut silence.asleep, is_same_call && step.was_idle);
    }

    fn read_socket(&mut self) -> Option<serde_json::Result<Response>> {
        let mut chunk = [0; 8192];
        while !self.line.ends_with(b"\n") && self.line.len() <= LONGEST_RESPONSE {
            let length = read_some(&mut self.socket, &mut chunk)?;
            self.line.extend(&chunk[..length]);
        }
        Some(serde_json::from_slice(&mem::take(&mut self.line)))
    }

    /// Whatever was printed before a response is in the pipe by then. A target that never stops printing
    /// must not keep this going.
    fn read_pipe(&mut self) {
        let mut chunk = [0; 16384];
        for _ in 0..64 {
            let Some(length) = read_some(&mut self.pipe, &mut chunk) else { return };
            self.printed.push(&chunk[..length]);
        }
    }

    fn is_ending(&self) -> bool {
        self.socket.is_none() || self.killed.is_some()
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    /// Leaves the worker unreaped, so that its ID cannot pass to another process before `reap`.
    fn has_exited(&self) -> bool {
        let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        waitid(Id::Pid(self.pid()), flags) != Ok(WaitStatus::StillAlive)
    }

    /// Kills the worker and whatever it has started. [`Self::poll`] gives `why` once it is gone.
    pub fn kill(&mut self, why: WorkerFailure) {
        let _ = killpg(self.pid(), Signal::SIGKILL);
        let _ = self.child.kill();
        self.killed.get_or_insert((why, Instant::now()));
    }

    fn reap(&mut self) -> ExitStatus {
        let killed = ExitStatus::from_raw(Signal::SIGKILL as i32);
        self.kill(WorkerFailure::Died(killed));
        self.is_reaped = true;
        self.child.try_wait().ok().flatten().unwrap_or(killed)
    }

    pub fn is_gone(&self) -> bool {
        self.is_reaped
    }

    pub fn last_call(&self) -> LastCall {
        LastCall::read(&self.crash_log)
    }

    pub fn frames(&self) -> Vec<Frame> {
        LastCall::frames(&self.crash_log)
    }

    /// What the target has printed since the last time.
    pub fn take_printed(&mut self) -> Vec<u8> {
        self.printed.take()
    }
}

/// `None` if there is nothing to read just now. At its end, `source` is closed.
fn read_some(source: &mut Option<impl Read>, chunk: &mut [u8]) -> Option<usize> {
    match source.as_mut()?.read(chunk) {
        Ok(length @ 1..) => return Some(length),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
        _ => *source = None,
    }
    None
}

/// Returns when one of `processes` may have something to [poll](Process::poll).
pub fn wait_for_any<'a>(processes: impl IntoIterator<Item = &'a Process>) {
    let (mut watched, mut milliseconds) = (Vec::new(), TICK.as_millis() as u8);
    for process in processes {
        let both =
            [process.socket.as_ref().map(AsFd::as_fd), process.pipe.as_ref().map(AsFd::as_fd)];
        watched.extend(both.into_iter().flatten().map(|fd| PollFd::new(fd, PollFlags::POLLIN)));
        if process.is_ending() {
            milliseconds = 1;
        }
    }
    let _ = poll(&mut watched, milliseconds);
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            self.kill(WorkerFailure::Garbled);
            let started = Instant::now();
            while !self.has_exited() && started.elapsed() < TIME_TO_DIE {
                thread::sleep(Duration::from_micros(200));
            }
            self.reap();
        }
    }
}
