//! Event callbacks. User data is a number and the log is static, so a late call touches no freed
//! memory.

use std::{
    ffi::c_void,
    mem, ptr,
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use urcts_api::ur_execution_info_t as Stage;

use crate::fixtures::{
    prelude::*,
    rig::lifetime::retain,
    threads::share_out,
    work::{
        Delay, LateWrite, has_arrived,
        poll::{Patience, eventually, let_others_run},
        quick, status, watch_until,
    },
};

/// In the order in which a command reaches them.
const STAGES: [Stage; 3] = [Stage::SUBMITTED, Stage::RUNNING, Stage::COMPLETE];

#[derive(Clone, Copy)]
struct Heard {
    event: ur_event_handle_t,
    stage: Stage,
    data: usize,
    function: usize,
}

fn log() -> MutexGuard<'static, Vec<Heard>> {
    static LOG: Mutex<Vec<Heard>> = Mutex::new(Vec::new());
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn record<const FUNCTION: usize>(
    event: ur_event_handle_t,
    stage: Stage,
    data: *mut c_void,
) {
    urcts_target::trace::called_back(&[event.0 as u64, stage.0.into(), data as u64]);
    log().push(Heard { event, stage, data: data.addr(), function: FUNCTION });
}

const FUNCTIONS: [ur_event_callback_t; 3] =
    [Some(record::<0>), Some(record::<1>), Some(record::<2>)];

/// One registration, as the call that it should lead to.
struct Listener(Heard);

impl Listener {
    fn new(cx: &Cx, event: ur_event_handle_t, stage: Stage, function: usize) -> Step<Self> {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        Self::register(
            cx,
            Heard { event, stage, data: NEXT.fetch_add(1, Ordering::Relaxed), function },
        )
    }

    fn register(cx: &Cx, call: Heard) -> Step<Self> {
        let data = ptr::without_provenance_mut::<c_void>(call.data);
        cx.urEventSetCallback(call.event, call.stage, FUNCTIONS[call.function], data)?.ok()?;
        Ok(Self(call))
    }

    /// One for each stage, each with a function of its own.
    fn at_each_stage(cx: &Cx, event: ur_event_handle_t) -> Step<Vec<Self>> {
        STAGES
            .iter()
            .enumerate()
            .map(|(function, &stage)| Self::new(cx, event, stage, function))
            .collect()
    }

    fn calls(&self) -> Vec<Heard> {
        log().iter().filter(|call| call.data == self.0.data).copied().collect()
    }

    fn was_called_rightly(&self, cx: &Cx) -> CaseResult {
        let (Self(expected), calls) = (self, self.calls());
        let once = "a callback is not called exactly once with its user data";
        // A call that never came has done nothing, and would only add to the log if it came yet.
        ensure_eq(once, 1, calls.len()).map_err(|mut stop| {
            stop.harmless = calls.is_empty();
            stop
        })?;
        ensure_eq(
            "another registration's function is called",
            expected.function,
            calls[0].function,
        )?;
        listing::same("a callback gets another event", &[expected.event], &[calls[0].event])?;
        let stage = cx.understand(calls[0].stage);
        let reached = STAGES.iter().skip_while(|&&s| s != expected.stage).any(|&s| s == stage);
        let wanted = format_args!("{:?} or later", expected.stage);
        ensure(reached, "a callback gets a status short of its own", wanted, stage)
    }
}

/// Finishes the rig's queue, and sees that each listener is called once, with the right arguments.
fn each_is_called(rig: &Rig, listeners: &[Listener]) -> CaseResult {
    rig.finish()?;
    let called = |listener: &Listener| !listener.calls().is_empty();
    // Once the target has begun to report completion, the rest cannot be far.
    eventually(rig, Patience::CALLBACK, || {
        Ok(listeners.iter().rfind(|it| it.0.stage == Stage::COMPLETE).is_none_or(called))
    })?;
    let brief = Patience { most: Patience::CALLBACK.most / 10, ..Patience::CALLBACK };
    eventually(rig, brief, || Ok(listeners.iter().all(called)))?;
    // A second call may be on its way.
    let_others_run(rig)?;
    listeners.iter().try_for_each(|listener| {
        listener.was_called_rightly(rig).during(format_args!("for {:?}", listener.0.stage))
    })
}

/// For each status, a callback on a command in flight is called once, with the
/// event, that status or a later one, and its user data.
#[case(urEventSetCallback, Spec)]
fn is_called_once(rig: &Rig) -> CaseResult {
    let write = LateWrite::enqueue(&Delay::new(rig)?, rig.queue)?;
    each_is_called(rig, &Listener::at_each_stage(rig, *write.event)?)
}

/// A callback for a status that the event has already passed is called too.
#[case(urEventSetCallback, Spec)]
fn is_called_after_completion(rig: &Rig) -> CaseResult {
    let event = quick(rig, rig.queue)?;
    rig.wait(&[*event])?;
    each_is_called(rig, &Listener::at_each_stage(rig, *event)?)
}

/// The callback for `COMPLETE` needs no wait, and comes only when the command's
/// result is there.
#[case(urEventSetCallback, Spec)]
fn is_not_called_early(rig: &Rig) -> CaseResult {
    let write = LateWrite::enqueue(&Delay::long(rig)?, rig.queue)?;
    let (read, host) = write.read(rig.queue, &[])?;
    let listener = Listener::new(rig, *read, Stage::COMPLETE, 0)?;
    rig.urQueueFlush(rig.queue)?.ok()?;
    watch_until(rig, *read, || !listener.calls().is_empty())?;
    let called = eventually(rig, Patience::CALLBACK, || Ok(!listener.calls().is_empty()))?;
    ensure(called, "a callback is not called unless the application waits", "a call", "none")?;
    has_arrived("a callback is called before its status is reached", &host.checked_bytes()?)?;
    each_is_called(rig, &[listener])
}

/// One function may be registered several times on an event, for other
/// statuses or with other user data, and each registration is called.
#[case(urEventSetCallback, Spec)]
fn registrations_add_up(rig: &Rig) -> CaseResult {
    // Registrations can clash only while they are pending together.
    Delay::long(rig)?.enqueue(rig.queue)?;
    let event = quick(rig, rig.queue)?;
    let same_function = [Stage::COMPLETE].into_iter().chain(STAGES).map(|stage| (stage, 0));
    let listeners = same_function
        .chain([(Stage::COMPLETE, 1)])
        .map(|(stage, function)| Listener::new(rig, *event, stage, function));
    each_is_called(rig, &listeners.collect::<Step<Vec<_>>>()?)
}

/// The user data may be null.
#[case(urEventSetCallback, Spec)]
fn user_data_is_optional(rig: &Rig) -> CaseResult {
    let event = quick(rig, rig.queue)?;
    log().retain(|call| call.data != 0);
    let call = Heard { event: *event, stage: Stage::COMPLETE, data: 0, function: 1 };
    each_is_called(rig, &[Listener::register(rig, call)?])
}

/// As in OpenCL, a callback may ask for its event's status, and release the last reference to it.
#[case(urEventSetCallback, Analogue)]
fn may_release_its_event(rig: &Rig) -> CaseResult {
    static CX: OnceLock<Cx> = OnceLock::new();
    static OUTCOME: Mutex<Option<CaseResult>> = Mutex::new(None);

    extern "C" fn release(_: ur_event_handle_t, _: Stage, data: *mut c_void) {
        let (cx, event) = (CX.get().expect("the case has set it"), ur_event_handle_t(data.cast()));
        let outcome = status(cx, event).and_then(|_| cx.own(event).release());
        *OUTCOME.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
    }

    CX.get_or_init(|| rig.cx);
    let write = LateWrite::enqueue(&Delay::new(rig)?, rig.queue)?;
    let event = retain(rig, *write.event)?;
    rig.urEventSetCallback(*event, Stage::COMPLETE, Some(release), event.as_ptr())?.ok()?;
    // This reference is the callback's.
    mem::forget(event);
    drop(write);
    rig.finish()?;
    let mut outcome = None;
    eventually(rig, Patience::CALLBACK, || {
        outcome = OUTCOME.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(outcome.is_some())
    })?;
    let never = || Err(fail("a callback is not called exactly once with its user data"));
    outcome.map_or_else(never, |outcome| outcome.during("inside a callback"))
}

/// It may be called from simultaneous threads.
#[case(urEventSetCallback, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, queue) = (rig.cx, rig.queue);
    Delay::new(rig)?.enqueue(queue)?;
    let events = (0..64).map(|_| quick(rig, queue)).collect::<Step<Vec<_>>>()?;
    let handles = events.iter().map(|event| **event);
    let listeners = share_out(handles, |event| Listener::at_each_stage(&cx, event))?;
    each_is_called(rig, &listeners.into_iter().flatten().collect::<Vec<_>>())
}
