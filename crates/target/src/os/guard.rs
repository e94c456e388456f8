//! Sees a fatal signal or an escaping exception first, notes it in the crash log, and where the call has
//! asked for that, comes back from it.

use std::{
    cell::Cell,
    ffi::{CStr, c_int, c_void},
    io,
    mem::MaybeUninit,
    ptr,
    sync::OnceLock,
};

use nix::sys::signal::{self, SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};

use crate::crash_log::{CrashLog, Fault, Note};

const FATAL: [Signal; 6] = [
    Signal::SIGSEGV,
    Signal::SIGBUS,
    Signal::SIGFPE,
    Signal::SIGILL,
    Signal::SIGTRAP,
    Signal::SIGABRT,
];
/// Linux maps nothing below this.
const NULL_PAGES: usize = 1 << 16;
/// `si_code` for an unmapped address. A wild pointer can report address 0 under another code.
const SEGV_MAPERR: c_int = 1;
const MOST_FRAMES: usize = 48;
/// For the handler, which must run after a stack overflow too.
const STACK_BYTES: usize = 256 << 10;

unsafe extern "C" {
    fn urcts_guard(
        body: unsafe extern "C-unwind" fn(*mut c_void, *mut c_void),
        data: *mut c_void,
        saves_signal_mask: c_int,
    ) -> c_int;
    fn urcts_jump(back: *mut c_void) -> !;
}

/// The call that a thread is in.
#[derive(Clone, Copy)]
struct Guarded {
    note: *const Note,
    /// Where to jump, or null if a fault is to end the process.
    back: *mut c_void,
}

thread_local! {
    static CURRENT: Cell<Option<Guarded>> = const { Cell::new(None) };
    /// Whether the thread is about to die of a fault that has been noted.
    static IS_DYING: Cell<bool> = const { Cell::new(false) };
}

static WATCH: OnceLock<(&CrashLog, Vec<SigAction>)> = OnceLock::new();

/// Handles the fatal signals from here on. That must begin before a target is loaded, so that a driver
/// which handles faults of its own comes first.
pub fn watch(log: &'static CrashLog) -> io::Result<()> {
    static STACK: OnceLock<usize> = OnceLock::new();
    let start = *STACK.get_or_init(|| vec![0u8; STACK_BYTES].leak().as_mut_ptr() as usize);
    let stack = libc::stack_t { ss_sp: start as *mut c_void, ss_flags: 0, ss_size: STACK_BYTES };
    // SAFETY: the memory is never freed. The first backtrace loads the unwinder, which a handler must not.
    unsafe {
        libc::sigaltstack(&stack, ptr::null_mut());
        libc::backtrace([ptr::null_mut()].as_mut_ptr(), 1);
    }
    let action =
        SigAction::new(SigHandler::SigAction(on_signal), SaFlags::SA_ONSTACK, SigSet::empty());
    // SAFETY: the handler allocates nothing, and at worst the process that it runs in is dying anyway.
    let previous = FATAL.iter().map(|&signal| unsafe { sigaction(signal, &action) });
    let previous = previous.collect::<Result<_, _>>()?;
    WATCH.get_or_init(|| (log, previous));
    Ok(())
}

/// Makes the call that `note` describes. With `survives`, a fault in it gives `None`, and leaves the
/// target's locks and objects as they then were.
pub fn guarded<T>(note: &Note, survives: bool, call: &dyn Fn() -> T) -> Option<T> {
    // An exception must get past this frame to reach the guard's.
    unsafe extern "C-unwind" fn enter(body: *mut c_void, back: *mut c_void) {
        // SAFETY: this is the closure below, which outlives the call.
        unsafe { (*body.cast::<&mut dyn FnMut(*mut c_void)>())(back) }
    }
    let (outer, mut result) = (CURRENT.get(), None);
    let mut body: &mut dyn FnMut(*mut c_void) = &mut |back| {
        CURRENT.set(Some(Guarded { note, back: if survives { back } else { ptr::null_mut() } }));
        result = Some(call());
    };
    // SAFETY: a jump skips only the target's frames and ours between, which hold nothing to drop.
    unsafe { urcts_guard(enter, (&raw mut body).cast(), survives.into()) };
    CURRENT.set(outer);
    result
}

fn way_back() -> Option<*mut c_void> {
    CURRENT.get().map(|call| call.back).filter(|back| !back.is_null())
}

/// Notes `fault`, with this thread's call and its stack.
fn record(fault: Fault) {
    let Some((log, _)) = WATCH.get() else { return };
    if let Some(call) = CURRENT.get() {
        // SAFETY: the thread is still inside `guarded`, which borrows the note.
        log.restate(unsafe { &*call.note });
    }
    let mut frames = log.fault(fault);
    let mut addresses = [ptr::null_mut(); MOST_FRAMES];
    // SAFETY: there is room for that many.
    let count = unsafe { libc::backtrace(addresses.as_mut_ptr(), MOST_FRAMES as c_int) };
    let own = file_at(record as *const c_void).map(|(base, _)| base);
    for &address in &addresses[..count as usize] {
        if let Some((base, path)) = file_at(address).filter(|&(base, _)| Some(base) != own) {
            frames.push((address as usize - base) as u64, path.to_bytes());
        }
    }
}

/// Where the file that holds `address` is loaded, and its path.
fn file_at(address: *const c_void) -> Option<(usize, &'static CStr)> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: on success `dladdr` has filled it in, with a path that lasts while the file is loaded.
    unsafe {
        let info = (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init())?;
        Some((info.dli_fbase as usize, CStr::from_ptr(info.dli_fname)))
    }
}

#[unsafe(no_mangle)]
extern "C" fn urcts_on_exception(is_unwound: c_int) -> c_int {
    match (way_back(), is_unwound) {
        // SAFETY: the guard's frame is the one that the unwinder has reached.
        (Some(back), 1..) => unsafe { urcts_jump(back) },
        (back, _) => {
            record(Fault { signal: libc::SIGABRT, is_exception: true, is_at_null: false });
            IS_DYING.set(back.is_none());
            back.is_some().into()
        }
    }
}

extern "C" fn on_signal(number: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes the signal's details. The address means something only for a fault.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr() as usize) };
    if !IS_DYING.get() {
        let is_at_null = number == libc::SIGSEGV && code == SEGV_MAPERR && address < NULL_PAGES;
        record(Fault { signal: number, is_exception: false, is_at_null });
    }
    if let Some(back) = way_back() {
        // SAFETY: this thread is inside the guard that `back` belongs to.
        unsafe { urcts_jump(back) }
    }
    IS_DYING.set(true);
    let Some(index) = FATAL.iter().position(|&fatal| fatal as c_int == number) else { return };
    let (signal, recurs) = (FATAL[index], code > 0 && number != libc::SIGTRAP);
    // SAFETY: these are dispositions that the process has had. A faulting instruction runs again, and so
    // reaches the earlier handler, which may be a sanitizer's.
    unsafe {
        match WATCH.get().filter(|_| recurs) {
            Some((_, previous)) => drop(sigaction(signal, &previous[index])),
            None => drop((signal::signal(signal, SigHandler::SigDfl), signal::raise(signal))),
        }
    }
}
