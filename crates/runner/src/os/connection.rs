//! A worker's side of its tie to the runner.

pub use std::os::unix::net::UnixStream as Socket;
use std::{
    env,
    fs::File,
    io,
    os::fd::{AsFd, FromRawFd, OwnedFd},
    sync::Barrier,
    thread,
};

use nix::{
    errno::Errno,
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::{
        resource::{Resource, setrlimit},
        signal::{SigHandler, Signal, killpg, signal},
    },
    unistd,
};

/// The variable with the numbers of a worker's socket and crash log. Its standard streams are left to a
/// wrapper and to the target.
pub const DESCRIPTORS: &str = "URCTS_WORKER_DESCRIPTORS";

/// Takes over the socket and the crash log. No other thread may be running yet.
pub fn accept() -> io::Result<(Socket, File)> {
    let stranger = || io::Error::other("only urcts itself starts a worker");
    let numbers = env::var(DESCRIPTORS).map_err(|_| stranger())?;
    // SAFETY: there is no other thread to read the environment.
    unsafe { env::remove_var(DESCRIPTORS) };
    let mut inherited = numbers.split(' ').map(|number| {
        let number = number.parse().ok().filter(|&it| it > 2)?;
        // SAFETY: the first call only sets a flag, and fails unless the descriptor is open. The runner has
        // then passed it, and nothing else here uses it.
        unsafe {
            (libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) == 0)
                .then(|| OwnedFd::from_raw_fd(number))
        }
    });
    let closed =
        || io::Error::other("a worker's descriptors are closed; a wrapper must pass them on");
    let socket = Socket::from(inherited.next().flatten().ok_or_else(closed)?);
    let crash_log = File::from(inherited.next().flatten().ok_or_else(closed)?);
    socket.peer_addr().map_err(|_| stranger())?;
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
    killpg(unistd::getpgrp(), Signal::SIGKILL)
}

/// Ends this process group once the runner is gone, however it went and whatever the target is doing.
fn die_with_runner(socket: Socket) -> io::Result<()> {
    // A thread that starts needs the dynamic linker's lock, which a target that hangs as it loads keeps.
    static HAS_STARTED: Barrier = Barrier::new(2);
    let watch = thread::Builder::new().spawn(move || {
        HAS_STARTED.wait();
        // With no events asked for, only a hang-up ends the wait.
        let mut watched = [PollFd::new(socket.as_fd(), PollFlags::empty())];
        while poll(&mut watched, PollTimeout::NONE) == Err(Errno::EINTR) {}
        let _ = end_group();
    });
    watch.map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))?;
    HAS_STARTED.wait();
    Ok(())
}
