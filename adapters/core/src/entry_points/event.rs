//! An event's entry points.

use super::*;

impl<B: Backend, const CHECKS: bool> EventEntryPoints for Adapter<B, CHECKS> {
    fn urEventRetain(handle: EventHandle<'_>) -> Result<()> {
        retain::<EventState<B>>(handle)
    }

    fn urEventRelease(handle: EventHandle<'_>) -> Result<()> {
        release::<EventState<B>>(handle)
    }

    fn urEventGetInfo(
        event: EventHandle<'_>,
        query: ur_event_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let event = EventObject::<B>::of(event);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_event_info_t::COMMAND_QUEUE => Answer::handle(
                    event.queue.as_ref().map_or(ur_queue_handle_t::NULL, |queue| queue.handle()),
                ),
                ur_event_info_t::CONTEXT => Answer::handle(event.context.handle()),
                ur_event_info_t::COMMAND_TYPE => Answer::of(event.command),
                ur_event_info_t::COMMAND_EXECUTION_STATUS => Answer::of(event.driver.status()?),
                ur_event_info_t::REFERENCE_COUNT => event.references().into(),
                _ => return Ok(None),
            }))
        })
    }

    fn urEventGetProfilingInfo(
        event: EventHandle<'_>,
        query: ur_profiling_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let event = EventObject::<B>::of(event);
        if event
            .queue
            .as_ref()
            .is_some_and(|queue| !queue.flags.contains(ur_queue_flags_t::PROFILING_ENABLE))
        {
            return Err(Code::ERROR_PROFILING_INFO_NOT_AVAILABLE.into());
        }
        Reply { value, size }.send(query, || Ok(event.driver.time(query)?.map(Answer::from)))
    }

    fn urEventWait(_: u32, events: WaitList<'_>) -> Result<()> {
        let events = each::<EventState<B>>(events, Code::ERROR_INVALID_EVENT)?;
        // Every event is waited for, whichever of them fail.
        events.iter().map(|event| event.driver.wait()).collect::<Vec<_>>().into_iter().collect()
    }

    fn urEventGetNativeHandle(event: EventHandle<'_>, out: NativeOut<'_>) -> Result<()> {
        native(EventObject::<B>::of(event).driver.native(), out)
    }

    fn urEventCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        properties: Option<&ur_event_native_properties_t>,
        out: EventOut<'_>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context).share();
        let (driver, command) =
            context.driver.adopt_event(foreign(native, properties, |p| p.isNativeHandleOwned))?;
        create(EventState { driver: Arc::new(driver), command, queue: None, context }, out)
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
        let watch = move || {
            // A failed command is past every status too.
            let _ = event.driver.wait();
            // SAFETY: the application gave this callback to be called once, from any thread.
            unsafe { callback(event.handle(), status, data as *mut c_void) };
        };
        let started = std::thread::Builder::new().spawn(watch);
        started
            .map(drop)
            .map_err(|error| Error::new(Code::ERROR_OUT_OF_RESOURCES, error.to_string()))
    }
}
