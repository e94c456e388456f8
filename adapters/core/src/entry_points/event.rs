//! An event's entry points.

use super::*;

impl<B: Backend, const CHECKS: bool> EventEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urEventRetain(handle: EventHandle<'_>) -> Result<()> {
        retain::<EventState<B>>(handle)
    }

    unsafe fn urEventRelease(handle: EventHandle<'_>) -> Result<()> {
        release::<EventState<B>>(handle)
    }

    unsafe fn urEventGetInfo(
        event: EventHandle<'_>,
        query: ur_event_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let event = EventObject::<B>::of(event);
        let signal = event.signal()?;
        let queue = signal.as_ref().and_then(|signal| signal.queue.as_ref());
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_event_info_t::COMMAND_QUEUE => {
                    Answer::handle(queue.map_or(ur_queue_handle_t::NULL, |queue| queue.handle()))
                }
                ur_event_info_t::CONTEXT => Answer::handle(event.context.handle()),
                ur_event_info_t::COMMAND_TYPE => Answer::of(event.command),
                ur_event_info_t::COMMAND_EXECUTION_STATUS => Answer::of(match &signal {
                    Some(signal) => signal.driver.status()?,
                    None => ur_event_status_t::COMPLETE,
                }),
                ur_event_info_t::REFERENCE_COUNT => event.references().into(),
                _ => return Ok(None),
            }))
        })
    }

    unsafe fn urEventGetProfilingInfo(
        event: EventHandle<'_>,
        query: ur_profiling_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        use ur_profiling_info_t as Time;
        let event = EventObject::<B>::of(event);
        // A recording has one time for its call, and one for its run.
        let asked = match (event.command, query) {
            (ur_command_t::TIMESTAMP_RECORDING_EXP, Time::COMMAND_QUEUED) => Time::COMMAND_SUBMIT,
            (ur_command_t::TIMESTAMP_RECORDING_EXP, Time::COMMAND_START) => Time::COMMAND_END,
            _ => query,
        };
        let timed = event.signal()?.and_then(|signal| signal.timed.clone());
        let timed = timed.ok_or(Code::ERROR_PROFILING_INFO_NOT_AVAILABLE)?;
        Reply { value, size }.send(query, || Ok(timed.time(asked)?.map(Answer::from)))
    }

    unsafe fn urEventWait(_: u32, events: WaitList<'_>) -> Result<()> {
        let events = each::<EventState<B>>(events, Code::ERROR_INVALID_EVENT)?;
        let signals = events.iter().filter_map(|event| event.signal().transpose());
        let signals = signals.collect::<Result<Vec<_>>>()?;
        // Every event is waited for, whichever of them fail.
        signals.iter().map(|signal| signal.driver.wait()).collect::<Vec<_>>().into_iter().collect()
    }

    unsafe fn urEventGetNativeHandle(event: EventHandle<'_>, out: NativeOut<'_>) -> Result<()> {
        let event = EventObject::<B>::of(event);
        // A reusable event has another in the driver at each signal.
        let signal = event.signal()?.filter(|_| event.reusable.is_none());
        native(signal.and_then(|signal| event.context.lent_events.lend(&signal)), out)
    }

    unsafe fn urEventCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        properties: Option<&ur_event_native_properties_t>,
        out: EventOut<'_>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context).share();
        // SAFETY: the spec has the application pass a live object of this kind.
        let (driver, command) = unsafe {
            context.driver.adopt_event(foreign(native, properties, |p| p.isNativeHandleOwned))
        }?;
        let signal = Signal {
            queue: context.lent_events.queue(native),
            ..Signal::new(Arc::new(driver), None)
        };
        create(EventState::new(context, command, signal), out)
    }

    /// The spec asks for the call once the event is at or past `status`, so completion serves for all.
    unsafe fn urEventSetCallback(
        event: EventHandle<'_>,
        status: ur_execution_info_t,
        callback: ur_event_callback_t,
        data: *mut c_void,
    ) -> Result<()> {
        let (event, data) = (EventObject::<B>::of(event).share(), data as usize);
        let callback = callback.ok_or(Code::ERROR_INVALID_NULL_POINTER)?;
        let signal = event.signal()?;
        let watch = move || {
            // A failed command is past every status too.
            let _ = signal.map(|signal| signal.driver.wait());
            // SAFETY: the application gave this callback to be called once, from any thread.
            unsafe { callback(event.handle(), status, data as *mut c_void) };
        };
        let started = std::thread::Builder::new().spawn(watch);
        started
            .map(drop)
            .map_err(|error| Error::new(Code::ERROR_OUT_OF_RESOURCES, error.to_string()))
    }
}
