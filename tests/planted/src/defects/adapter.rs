//! Defects of the adapter object.

use std::{
    ffi::{c_char, c_void},
    sync::{
        Mutex, Once, OnceLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use urcts_api::ur_logger_level_t as Level;

use super::prelude::*;
use crate::synthetic::FUSSY;

pub fn all() -> Vec<Defect> {
    [identity(), references(), last_error(), logger()].into_iter().flatten().collect()
}

fn identity() -> Vec<Defect> {
    vec![
        defect("urAdapterGet", "lists-itself-twice", |c| {
            c.with(ENTRIES, 2).give(&c.list()?.repeat(2))
        })
        .caught_by("exactly_one exact_entries fewer_entries"),
        defect("urAdapterGet", "gives-a-new-handle-each-time", |c| {
            c.amend(HANDLES, |handle: u64| handle + 8 * tick())
        })
        .caught_by("same_handles"),
        lie(ur_adapter_info_t::VERSION, 0).caught_by("version_is_positive"),
    ]
}

fn references() -> Vec<Defect> {
    static DESTROYED: AtomicBool = AtomicBool::new(false);
    extern "C" fn destroy() {
        DESTROYED.store(true, SeqCst);
    }
    let count = |c: &Call| {
        let query = word(ur_adapter_info_t::REFERENCE_COUNT);
        c.other("urAdapterGetInfo", &[c.words[0], query, 0, 0, 0]).answer().map(|bytes| bytes[0])
    };
    vec![
        lie(ur_adapter_info_t::REFERENCE_COUNT, 0).caught_by("held_reference_is_counted"),
        defect("urAdapterGet", "takes-two-references", |c| c.forward().and(c.forward()))
            .caught_by("takes_a_reference"),
        defect("urAdapterGet", "takes-a-reference-to-count", |c| {
            c.give(&c.with(HANDLES, 1).list()?)
        })
        .caught_by("counting_takes_no_reference"),
        defect("urAdapterRetain", "does-nothing", |_| Ok(())).caught_by("adds_a_reference"),
        defect("urAdapterRelease", "does-nothing", |_| Ok(())).caught_by("removes_a_reference"),
        defect("urAdapterRelease", "dies-at-zero", move |c| match count(c)? {
            1 => crash(),
            _ => c.forward(),
        })
        .caught_by("last_reference")
        .catch(Catch::Each("crash")),
        defect("urAdapterRelease urAdapterGet", "uses-destroyed-globals", |c| {
            static FIRST_USE: Once = Once::new();
            // SAFETY: the handler is a plain function, and the library is never unloaded.
            FIRST_USE.call_once(|| _ = unsafe { libc::atexit(destroy) });
            if DESTROYED.load(SeqCst) { crash() } else { c.forward() }
        })
        .caught_by("in_exit_handler")
        .catch(Catch::Each("crash")),
    ]
}

fn last_error() -> Vec<Defect> {
    let function = "urAdapterGetLastError";
    let defects = [
        defect(function, "has-no-message", |c| c.amend("ppMessage", |_| c"".as_ptr()))
            .caught_by("describes_the_error"),
        defect(function, "forgets-when-read", |c| {
            c.amend("pError", |code: i32| if tick() == 0 { code } else { 0 })
        })
        .caught_by("describes_the_error"),
        defect(function, "is-global", |c| {
            static FIRST: OnceLock<u64> = OnceLock::new();
            c.amend("ppMessage", |own| *FIRST.get_or_init(|| own))
        })
        .caught_by("is_thread_local"),
    ];
    defects.map(|defect| defect.on_device(FUSSY)).into()
}

type Callback = extern "C" fn(Level, *const c_char, *mut c_void);

/// Puts `relay` between the adapter and the application's callback.
fn relaying(name: &str, relay: fn(Callback, Level, *const c_char, *mut c_void)) -> Defect {
    type Relay = Box<dyn Fn(Level, *const c_char, *mut c_void) + Send>;
    static RELAY: Mutex<Option<Relay>> = Mutex::new(None);
    extern "C" fn hear(level: Level, text: *const c_char, data: *mut c_void) {
        RELAY.lock().unwrap().iter().for_each(|relay| relay(level, text, data));
    }
    defect("urAdapterSetLoggerCallback", name, move |c| {
        // SAFETY: in a valid call the argument is such a function.
        let theirs = unsafe { std::mem::transmute::<u64, Callback>(c.arg("pfnLoggerCallback")) };
        *RELAY.lock().unwrap() = Some(Box::new(move |l, text, data| relay(theirs, l, text, data)));
        c.with("pfnLoggerCallback", word(hear as Callback)).forward()
    })
    .caught_by("delivers_messages")
}

fn logger() -> Vec<Defect> {
    let (attach, set_level) = ("urAdapterSetLoggerCallback", "urAdapterSetLoggerCallbackLevel");
    vec![
        relaying("logs-at-no-level", |log, _, text, data| log(Level(99), text, data)),
        relaying("logs-null", |log, level, _, data| log(level, std::ptr::null(), data)),
        defect(attach, "drops-user-data", |c| c.with("pUserData", 0).forward())
            .caught_by("delivers_messages"),
        defect(attach, "keeps-the-first", |c| if tick() == 0 { c.forward() } else { Ok(()) })
            .caught_by("replaces_the_callback"),
        defect(attach, "ignores-the-level", |c| c.with("level", word(Level::DEBUG)).forward())
            .caught_by("starts_at_its_level"),
        defect(set_level, "does-nothing", |_| Ok(())).caught_by("filters_messages"),
        defect(set_level, "silences", |c| c.with("level", word(Level::QUIET)).forward())
            .caught_by("filters_messages"),
        defect(set_level, "excludes-the-level-itself", |c| {
            c.with("level", (c.arg("level") + 1).min(word(Level::QUIET))).forward()
        })
        .caught_by("filters_messages"),
    ]
}
