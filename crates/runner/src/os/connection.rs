//! A worker's side of its tie to the runner.

pub use std::os::unix::net::UnixStream as Socket;
use std::{fs::File, io, os::fd::AsFd, thread};

use nix::{
    errno::Errno,
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::{
        resource::{Resource, setrlimit},
        signal::{SigHandler, Signal, killpg, signal},
    },
    unistd::{self, Pid},
};

/// Takes over the socket and the crash log, which the runner passes as standard input and output.
pub fn accept() -> io::Result<(Socket, File)> {
    let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.peer_addr().map_err(|_| io::Error::other("only urcts itself starts a worker"))?;
    let crash_log = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    unistd::dup2_stdin(File::open("/dev/null")?)?;
    unistd::dup2_stdout(io::stderr())?;
    // SAFETY: ignoring a signal runs no code. Rust's runtime does this too, but a test program
    // becomes a worker before that has started.
    unsafe { signal(Signal::SIGPIPE, SigHandler::SigIgn) }?;
    // Crashes are routine here, and a driver's core dump is slow and large.
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    die_with_runner(socket.try_clone()?)?;
    Ok((socket, crash_log))
}

/// Kills this process and whatever the target has started.
pub fn end_group() -> nix::Result<()> {
    killpg(Pid::this(), Signal::SIGKILL)
}

/// Ends this process group once the runner is gone, however it went and whatever the target is doing.
fn die_with_runner(socket: Socket) -> io::Result<()> {
    let watch = thread::Builder::new().spawn(move || {
        // With no events asked for, only a hang-up ends the wait.
        let mut watched = [PollFd::new(socket.as_fd(), PollFlags::empty())];
        while poll(&mut watched, PollTimeout::NONE) == Err(Errno::EINTR) {}
        let _ = end_group();
    });
    watch.map(drop).map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))
}
