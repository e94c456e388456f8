//! Logger callbacks. One cannot be removed, so each case ends by silencing it.

use urcts_api::ur_logger_level_t as Level;

use super::workload;
use crate::fixtures::{
    logger::{Message, Recorder},
    prelude::*,
};

impl Recorder {
    /// What the adapter logs during a spread of calls.
    fn listen(&self, cx: &Cx) -> Step<Vec<Message>> {
        self.take();
        workload(cx).iter().try_for_each(|call| call().unless_skipped().map(drop))?;
        Ok(self.take())
    }
}

/// Runs `check` with a recorder that is attached at the lowest level, and what it hears there.
fn listening(cx: &Cx, check: impl Fn(&Recorder, Vec<Message>) -> CaseResult) -> CaseResult {
    let recorder = Recorder::new();
    recorder.attach(cx, cx.adapter, Level::DEBUG)?;
    // What is logged once only would be missed at every later level.
    let checked = recorder.listen(cx).and_then(|_| recorder.listen(cx)).and_then(|messages| {
        require(!messages.is_empty(), Optional, "the adapter logs nothing")?;
        check(&recorder, messages)
    });
    // Its own case judges this call.
    let _ = cx.urAdapterSetLoggerCallbackLevel(cx.adapter, Level::QUIET);
    checked
}

/// Sets each level in turn, and expects just the messages at or above it.
fn filters(
    cx: &Cx,
    recorder: &Recorder,
    all: &[Message],
    set: impl Fn(Level) -> CaseResult,
) -> CaseResult {
    for level in [Level::QUIET, Level::ERROR, Level::WARN, Level::INFO, Level::DEBUG] {
        set(level)?;
        let heard = recorder.listen(cx)?;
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
fn delivers_messages(cx: &Cx) -> CaseResult {
    listening(cx, |recorder, messages| {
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
    })
}

/// A second callback takes the place of the first.
#[case(urAdapterSetLoggerCallback, Spec)]
fn replaces_the_callback(cx: &Cx) -> CaseResult {
    listening(cx, |_, _| {
        let second = Recorder::new();
        second.attach(cx, cx.adapter, Level::DEBUG)?;
        let heard = second.listen(cx)?.iter().any(|message| message.data == second.data() as usize);
        ensure(heard, "a second callback is never called", "messages", "none")
    })
}

/// Only messages at or above the given level arrive.
#[case(urAdapterSetLoggerCallback, Spec)]
fn starts_at_its_level(cx: &Cx) -> CaseResult {
    listening(cx, |recorder, all| {
        filters(cx, recorder, &all, |level| recorder.attach(cx, cx.adapter, level))
    })
}

/// Only messages at or above the new level arrive.
#[case(urAdapterSetLoggerCallbackLevel, Spec)]
fn filters_messages(cx: &Cx) -> CaseResult {
    let set = |level| cx.urAdapterSetLoggerCallbackLevel(cx.adapter, level)?.ok();
    listening(cx, |recorder, all| filters(cx, recorder, &all, set))
}
