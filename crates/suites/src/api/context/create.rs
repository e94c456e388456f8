//! Contexts of one device, of several, and of sub-devices.

use super::{fixtures::has_devices, works};
use crate::fixtures::{partition::sub_devices, prelude::*};

/// Sees that each device reads what the one before it wrote.
fn share_a_buffer(cx: &Cx, devices: &[ur_device_handle_t]) -> CaseResult {
    let context = cx.new_context(devices)?;
    has_devices(cx, *context, devices)?;
    let rig = |&device| Rig::in_context(&Cx { device, ..*cx }, *context);
    let rigs = devices.iter().map(rig).collect::<Step<Vec<_>>>()?;
    for (index, pair) in rigs.windows(2).enumerate() {
        let (writer, reader, size) = (&pair[0], &pair[1], 256);
        let (bytes, buffer) = (pattern(index as u64, size), writer.new_buffer(size)?);
        let (source, target) = (writer.host(&bytes), reader.blank(size));
        // The spec moves a buffer between queues only along an event.
        let written = writer.event(|event| {
            cx.urEnqueueMemBufferWrite(writer.queue, buffer, true, 0, size, source, 0, Null, event)
        })?;
        let after = &[*written][..];
        cx.urEnqueueMemBufferRead(reader.queue, buffer, true, 0, size, target, 1, after, Null)?
            .ok()?;
        reader.finish()?;
        let read = target.checked_bytes()?;
        same_bytes("the devices of a context do not share its buffers", &bytes, &read)?;
    }
    Ok(())
}

/// With or without properties, the context has the device and works.
#[case(urContextCreate, Spec)]
fn one_device(cx: &Cx) -> CaseResult {
    let properties = [cx.tagged(ur_context_properties_t::default())?];
    for properties in [None, Some(&properties[..])] {
        let context = Out::new();
        cx.urContextCreate(1, &[cx.device][..], properties, &context)?.ok()?;
        let context = cx.made(&context, "phContext")?;
        has_devices(cx, *context, &[cx.device])?;
        works(cx, *context)?;
        context.release()?;
    }
    Ok(())
}

/// The devices of a platform share a context and its buffers, in either order. The last device works in
/// a context of its own.
#[case(urContextCreate, Spec)]
fn several_devices(cx: &Cx) -> CaseResult {
    let mut devices = cx.devices(cx.platform, ur_device_type_t::ALL)?;
    require(devices.len() > 1, NotApplicable, "the platform has one device")?;
    share_a_buffer(cx, &devices)?;
    devices.reverse();
    share_a_buffer(cx, &devices).during("with the devices in reverse")?;
    works(&Cx { device: devices[0], ..*cx }, *cx.new_context(&devices[..1])?)
}

/// Sub-devices share a context and its buffers.
#[case(urContextCreate, Spec)]
fn several_sub_devices(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    require(parts.len() > 1, NotApplicable, "the device splits into one sub-device")?;
    share_a_buffer(cx, &[*parts[1], *parts[0]])
}

/// As `clCreateContext` does, it takes a device that is listed several times. The context works, and
/// its count agrees with its list.
#[case(urContextCreate, Analogue)]
fn repeated_device(cx: &Cx) -> CaseResult {
    let context = cx.new_context(&[cx.device; 9])?;
    let listed: Vec<ur_device_handle_t> = cx.array(*context, ur_context_info_t::DEVICES)?;
    has_devices(cx, *context, &vec![cx.device; listed.len().clamp(1, 9)])?;
    works(cx, *context)
}

/// A context of one sub-device has only that one, and works.
#[case(urContextCreate, Spec)]
fn one_sub_device(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    let part = Cx { device: *parts[0], ..*cx };
    let context = part.new_context(&[part.device])?;
    has_devices(cx, *context, &[part.device])?;
    works(&part, *context)
}

/// It may be called from simultaneous threads.
#[case(urContextCreate, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree_once(|| {
        let context = cx.new_context(&[cx.device])?;
        has_devices(cx, *context, &[cx.device])?;
        context.release()
    })
}

/// It may be called from simultaneous threads.
#[case(urContextGetInfo, Spec)]
fn simultaneous_queries(rig: &Rig) -> CaseResult {
    let (cx, context) = (rig.cx, rig.context);
    threads::agree(|| has_devices(&cx, context, &[cx.device]))
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urContextCreate, Inference)]
fn can_be_dispatched(cx: &Cx) -> CaseResult {
    cx.can_dispatch(*cx.new_context(&[cx.device])?)
}
