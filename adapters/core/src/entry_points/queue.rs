//! A queue's entry points.

use super::*;

impl<B: Backend, const CHECKS: bool> QueueEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urQueueCreate(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        properties: Option<&ur_queue_properties_t>,
        out: Out<'_, ur_queue_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        let device = context.member(DeviceObject::of(device))?;
        let flags = properties.map_or(ur_queue_flags_t(0), |properties| properties.flags);
        out.set(QueueObject::create(context, device, flags)?.retain());
        Ok(())
    }

    unsafe fn urQueueRetain(queue: QueueHandle<'_>) -> Result<()> {
        retain::<QueueState<B>>(queue)
    }

    unsafe fn urQueueRelease(queue: QueueHandle<'_>) -> Result<()> {
        let flushed = QueueObject::<B>::of(queue).driver.flush();
        release::<QueueState<B>>(queue).and(flushed)
    }

    unsafe fn urQueueGetInfo(
        queue: QueueHandle<'_>,
        query: ur_queue_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let queue = QueueObject::<B>::of(queue);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_queue_info_t::CONTEXT => Answer::handle(queue.context.handle()),
                ur_queue_info_t::DEVICE => Answer::handle(queue.device.handle()),
                ur_queue_info_t::DEVICE_DEFAULT => {
                    let default = QueueObject::default_of(&queue.context, &queue.device);
                    Answer::handle(default.map_or(ur_queue_handle_t::NULL, |it| it.handle()))
                }
                ur_queue_info_t::FLAGS => Answer::of(queue.flags),
                ur_queue_info_t::REFERENCE_COUNT => queue.references().into(),
                ur_queue_info_t::SIZE if queue.flags.contains(ur_queue_flags_t::ON_DEVICE) => {
                    queue.driver.size()?.into()
                }
                ur_queue_info_t::SIZE => return Err(Code::ERROR_INVALID_QUEUE.into()),
                ur_queue_info_t::EMPTY => queue.forget_completed().into(),
                _ => return Ok(None),
            }))
        })
    }

    unsafe fn urQueueGetNativeHandle(
        queue: QueueHandle<'_>,
        _: Option<&ur_queue_native_desc_t>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        native(QueueObject::<B>::of(queue).driver.native(), out)
    }

    unsafe fn urQueueCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        device: Option<DeviceHandle<'_>>,
        properties: Option<&ur_queue_native_properties_t>,
        out: Out<'_, ur_queue_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        let device = context.member(device.map_or(&*context.devices[0], DeviceObject::of))?;
        // SAFETY: the spec has the application pass a live object of this kind.
        let (driver, flags) = unsafe {
            context
                .driver
                .adopt_queue(foreign(native, properties, |p| p.isNativeHandleOwned), &device.driver)
        }?;
        out.set(QueueObject::wrap(context, device, driver, flags).retain());
        Ok(())
    }

    unsafe fn urQueueFinish(queue: QueueHandle<'_>) -> Result<()> {
        QueueObject::<B>::of(queue).finish()
    }

    unsafe fn urQueueFlush(queue: QueueHandle<'_>) -> Result<()> {
        QueueObject::<B>::of(queue).driver.flush()
    }
}
