//! Logger callbacks. One cannot be removed, so each case has its own process.

use std::{
    ffi::{c_char, c_void},
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use urcts_api::ur_logger_level_t as Level;

use super::workload;
use crate::suites::api::prelude::*;

pub struct Message {
    level: Level,
    /// `None` for a null pointer.
    pub text: Option<String>,
    data: usize,
}

/// What the callbacks have received. The user data is only compared, so a wrong one does no harm.
static RECEIVED: Mutex<Vec<Message>> = Mutex::new(Vec::new());

fn received() -> MutexGuard<'static, Vec<Message>> {
    RECEIVED.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn record(level: Level, text: *const c_char, data: *mut c_void) {
    const MOST: usize = 10_000;
    let message = Message { level, text: read_string(text), data: data as usize };
    let mut received = received();
    if received.len() < MOST {
        received.push(message);
    }
}

/// A callback with user data of its own.
pub struct Recorder(&'static u64);

impl Recorder {
    pub fn new() -> Self {
        Self(Box::leak(Box::new(0)))
    }

    fn data(&self) -> *mut c_void {
        (&raw const *self.0).cast_mut().cast()
    }

    pub fn attach(&self, target: &Target, adapter: ur_adapter_handle_t, level: Level) -> Verdict {
        target.urAdapterSetLoggerCallback(adapter, Some(record), self.data(), level)?.ok()
    }

    /// Everything that any callback has received since the last time.
    pub fn take(&self) -> Vec<Message> {
        mem::take(&mut received())
    }

    /// What the adapter logs during a spread of calls.
    fn listen(&self, cx: &Cx) -> Step<Vec<Message>> {
        self.take();
        workload(cx).iter().try_for_each(|call| call().unless_skipped().map(drop))?;
        Ok(self.take())
    }
}

/// A recorder that is attached at the lowest level, and what it hears there.
fn listening(pristine: &Pristine) -> Step<(Cx, Recorder, Vec<Message>)> {
    let (cx, recorder) = (pristine.open()?, Recorder::new());
    recorder.attach(&cx, cx.adapter, Level::DEBUG)?;
    // What is logged once only would be missed at every later level.
    recorder.listen(&cx)?;
    let messages = recorder.listen(&cx)?;
    require(!messages.is_empty(), Optional, "the adapter logs nothing")?;
    Ok((cx, recorder, messages))
}

/// Sets each level in turn, and expects just the messages at or above it.
fn filters(pristine: &Pristine, set: impl Fn(&Cx, &Recorder, Level) -> Verdict) -> Verdict {
    let (cx, recorder, all) = listening(pristine)?;
    for level in [Level::QUIET, Level::ERROR, Level::WARN, Level::INFO, Level::DEBUG] {
        set(&cx, &recorder, level)?;
        let heard = recorder.listen(&cx)?;
        let passes =
            |message: &Message| level != Level::QUIET && cx.understand(message.level).0 >= level.0;
        if let Some(message) = heard.iter().find(|message| !passes(message)) {
            let mut stop = mismatch("a message below the level is logged", level, message.level);
            stop.call = None;
            return Err(stop);
        }
        let lost = heard.is_empty() && all.iter().any(passes);
        ensure(
            !lost,
            "messages at or above the level are lost",
            format_args!("some at {level}"),
            0,
        )?;
    }
    Ok(())
}

/// The callback gets a legal level, a string and its own user data.
#[case(urAdapterSetLoggerCallback, Spec)]
pub fn delivers_messages(pristine: &Pristine) -> Verdict {
    let (cx, recorder, messages) = listening(pristine)?;
    for Message { level, text, data } in messages {
        let level = cx.understand(level);
        let legal = level.name().is_some() && level != Level::QUIET;
        ensure(legal, "a message has no legal level", "DEBUG to ERROR", level)?;
        ensure(text.is_some(), "a message is null", "a string", "NULL")?;
        ensure(
            data == recorder.data() as usize,
            "the callback gets other user data",
            "its own",
            "other",
        )?;
    }
    Ok(())
}

/// A second callback takes the place of the first.
#[case(urAdapterSetLoggerCallback, Spec)]
pub fn replaces_the_callback(pristine: &Pristine) -> Verdict {
    let (cx, ..) = listening(pristine)?;
    let second = Recorder::new();
    second.attach(&cx, cx.adapter, Level::DEBUG)?;
    let heard = second.listen(&cx)?.iter().any(|message| message.data == second.data() as usize);
    ensure(heard, "a second callback is never called", "messages", "none")
}

/// Only messages at or above the given level arrive.
#[case(urAdapterSetLoggerCallback, Spec)]
pub fn starts_at_its_level(pristine: &Pristine) -> Verdict {
    filters(pristine, |cx, recorder, level| recorder.attach(cx, cx.adapter, level))
}

/// Only messages at or above the new level arrive.
#[case(urAdapterSetLoggerCallbackLevel, Spec)]
pub fn filters_messages(pristine: &Pristine) -> Verdict {
    filters(pristine, |cx, _, level| cx.urAdapterSetLoggerCallbackLevel(cx.adapter, level)?.ok())
}
