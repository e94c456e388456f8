//! Tries a rule-breaking call in a forked copy of the worker, which spares starting the driver again.
//!
//! A fork has none of the driver's threads, so only two ends count: success, and a fault at the null
//! page. After any other, the call is made for real.

use std::{
    ffi::{c_int, c_void},
    io,
    os::fd::AsFd,
};

use nix::{
    poll::{PollFd, PollFlags, poll},
    sys::{
        signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, kill, sigaction},
        wait::{WaitStatus, waitpid},
    },
    unistd::{ForkResult, fork},
};

/// A call that takes longer is waiting for a thread that the fork lacks.
const PATIENCE_MILLISECONDS: u8 = 40;
/// Linux maps nothing below this.
const NULL_PAGES: usize = 1 << 16;

/// Exit statuses that a target is unlikely to choose itself.
const ACCEPTED: c_int = 111;
const NULL_FAULT: c_int = 112;
const OTHER: c_int = 113;

pub enum Rehearsed {
    Accepted,
    /// It read or wrote through a null pointer.
    Faulted,
    Inconclusive,
}

/// `accepted` makes the call, and says whether it succeeded within its buffers.
pub fn rehearse(accepted: impl FnOnce() -> bool) -> Rehearsed {
    // The pipe only tells, by closing, that the child has ended.
    let Ok((ended, running)) = io::pipe() else { return Rehearsed::Inconclusive };
    // SAFETY: the child may find a lock held by a thread that it lacks, and is then killed for taking
    // too long. It never returns from here, so it runs no destructor and no exit handler.
    let child = match unsafe { fork() } {
        Err(_) => return Rehearsed::Inconclusive,
        Ok(ForkResult::Parent { child }) => child,
        Ok(ForkResult::Child) => {
            let action =
                SigAction::new(SigHandler::SigAction(fault), SaFlags::SA_ONSTACK, SigSet::empty());
            // SAFETY: the handler only exits, and exiting is always allowed.
            unsafe {
                let _ = sigaction(Signal::SIGSEGV, &action);
                libc::_exit(if accepted() { ACCEPTED } else { OTHER })
            }
        }
    };
    drop(running);
    if poll(&mut [PollFd::new(ended.as_fd(), PollFlags::empty())], PATIENCE_MILLISECONDS) != Ok(1) {
        let _ = kill(child, Signal::SIGKILL);
    }
    match waitpid(child, None) {
        Ok(WaitStatus::Exited(_, ACCEPTED)) => Rehearsed::Accepted,
        Ok(WaitStatus::Exited(_, NULL_FAULT)) => Rehearsed::Faulted,
        _ => Rehearsed::Inconclusive,
    }
}

extern "C" fn fault(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes this handler the details of a SIGSEGV, and `_exit` is safe in one.
    unsafe {
        // Code 1 is an unmapped address; a wild pointer can report address 0 under another code.
        let at_null = (*info).si_code == 1 && ((*info).si_addr() as usize) < NULL_PAGES;
        libc::_exit(if at_null { NULL_FAULT } else { OTHER })
    }
}
