//! Kernels in several contexts, and on several devices of one.

use super::{WORDS, stepped, stepper};
use crate::{
    compute::execution::prelude::*,
    fixtures::{Cx, partition, rig::Event},
};

/// Three contexts on one device each run their own program on their own buffer, in
/// turns, and one works on after the others are released.
#[case(Compute("memory", "contexts"), Spec)]
fn side_by_side(cx: &Cx) -> CaseResult {
    let mut users = Vec::new();
    for index in 0..3 {
        let context = cx.new_context(&[cx.device])?;
        let rig = Rig::in_context(cx, *context)?;
        let model = stepped(&random(&mut numbers(&rig), Type::U32, WORDS), index);
        // The rig is dropped before its context.
        users.push((stepper(&rig)?, Data::new(&rig, Type::U32, &model)?, model, rig, context));
    }
    while !users.is_empty() {
        for ((kernel, data, model, rig, _), addend) in users.iter_mut().zip(1u32..) {
            let args = [data.arg(), data.arg(), addend.into()];
            rig.launch(rig.queue, Launch::new(*kernel, &[WORDS], &args), None)?.ok()?;
            *model = stepped(model, addend);
        }
        for (_, data, model, rig, _) in &users {
            data.holds(rig, "contexts disturb each other", model.iter().copied())?;
        }
        users.remove(0);
    }
    Ok(())
}

/// Each device in turn runs a kernel on one buffer, ordered only by the event of the one before.
fn relays(cx: &Cx, devices: &[ur_device_handle_t]) -> CaseResult {
    let context = cx.new_context(devices)?;
    let rigs =
        devices.iter().take(4).map(|&device| Rig::in_context(&Cx { device, ..*cx }, *context));
    let rigs = rigs.collect::<Step<Vec<_>>>()?;
    let kernels = rigs.iter().map(stepper).collect::<Step<Vec<_>>>()?;
    let mut model = random(&mut numbers(&rigs[0]), Type::U32, WORDS);
    let (data, mut events) = (Data::new(&rigs[0], Type::U32, &model)?, Vec::<Event>::new());
    for ((rig, &kernel), addend) in rigs.iter().zip(&kernels).cycle().zip(0..3 * rigs.len() as u32)
    {
        let (args, wait) =
            ([data.arg(), data.arg(), addend.into()], Vec::from_iter(events.last().map(|it| **it)));
        events.push(
            rig.start(rig.queue, Launch { wait: &wait, ..Launch::new(kernel, &[WORDS], &args) })?,
        );
        rig.urQueueFlush(rig.queue)?.ok()?;
        model = stepped(&model, addend);
    }
    rigs.iter().try_for_each(Rig::finish)?;
    let message = "a device does not see what another's kernel wrote";
    rigs.iter().try_for_each(|rig| racing(data.holds(rig, message, model.iter().copied())))
}

/// The devices of a platform pass a buffer from kernel to kernel.
#[case(Compute("memory", "devices"), Spec)]
fn of_a_platform(cx: &Cx) -> CaseResult {
    let devices = cx.devices(cx.platform, ur_device_type_t::ALL)?;
    require(devices.len() > 1, NotApplicable, "the platform has one device")?;
    relays(cx, &devices)
}

/// Sub-devices pass a buffer from kernel to kernel.
#[case(Compute("memory", "devices"), Spec)]
fn sub_devices(cx: &Cx) -> CaseResult {
    let parts = partition::sub_devices(cx, cx.device)?;
    require(parts.len() > 1, NotApplicable, "the device splits into one sub-device")?;
    relays(cx, &Vec::from_iter(parts.iter().map(|part| **part)))
}
