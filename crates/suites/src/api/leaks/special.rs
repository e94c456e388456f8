//! The cases that no fixed sequence of plain calls can express.

use std::{
    ffi::c_void,
    ptr,
    sync::atomic::{AtomicU32, Ordering::SeqCst},
    time::Duration,
};

use urcts_target::trace;

use super::watch::{Pace, watch};
use crate::fixtures::{
    prelude::*,
    programs,
    rig::{
        image::Image,
        kernel::Launch,
        standard::{STANDARD, iota},
    },
    work::{
        DATA, MODES, SIZE, fill, in_each_queue,
        poll::{Patience, eventually},
    },
};

pub fn builds(rig: &Rig) -> CaseResult {
    let lowered = rig.lower(iota)?;
    watch(rig, "urProgramBuild", Pace::SLOW, || rig.built_program(rig.context, &lowered)?.release())
}

pub fn compiles(rig: &Rig) -> CaseResult {
    rig.require_feature(ur_device_info_t::COMPILER_AVAILABLE, "compiler")?;
    let lowered = rig.lower(iota)?;
    watch(rig, "urProgramCompile", Pace::SLOW, || {
        programs::compiled(rig, rig.context, &lowered)?.release()
    })
}

pub fn kernels(rig: &Rig) -> CaseResult {
    let (program, args) = (rig.program(&STANDARD)?, [rig.new_buffer(4)?.into(), 0u32.into()]);
    watch(rig, "urKernelRelease", Pace::COMMAND, || {
        let kernel = rig.new_kernel(program, c"iota")?;
        rig.run(Launch::new(*kernel, &[1], &args))?;
        kernel.release()
    })
}

pub fn waits(rig: &Rig) -> CaseResult {
    let (buffer, modes) =
        (rig.new_buffer(SIZE)?, [&MODES[..], &[ur_queue_flags_t::PROFILING_ENABLE]].concat());
    in_each_queue(rig, &modes, |queue| {
        watch(rig, "urEventWait", Pace::COMMAND, || {
            rig.wait(&[*fill(rig, queue, buffer, &DATA, &[])?])
        })
    })
}

pub fn flushes(rig: &Rig) -> CaseResult {
    let hints = [ur_queue_flags_t::PROFILING_ENABLE, ur_queue_flags_t::DISCARD_EVENTS];
    let buffer = rig.new_buffer(SIZE)?;
    in_each_queue(rig, &[&MODES[..], &hints].concat(), |queue| {
        watch(rig, "urQueueFlush", Pace::COMMAND, || {
            rig.urEnqueueMemBufferFill(queue, buffer, &DATA[..1], 1, 0, SIZE, 0, Null, Null)?
                .ok()?;
            let marker = rig.event(|event| rig.urEnqueueEventsWait(queue, 0, Null, event))?;
            rig.urQueueFlush(queue)?.ok()?;
            rig.wait(&[*marker])
        })
    })
}

pub fn mipmaps(rig: &Rig) -> CaseResult {
    rig.require_mipmaps()?;
    let (format, [plane]) =
        Image { extent: [256, 256, 1], ..Image::PLANE }.describe(rig, [0; 2])?;
    let mipmap = [ur_image_desc_t { depth: 0, arraySize: 0, numMipLevel: 2, ..plane }];
    let (context, device) = (rig.context, rig.device);
    watch(rig, "urBindlessImagesMipmapFreeExp", Pace::OBJECT, || {
        let out = Out::new();
        rig.urBindlessImagesImageAllocateExp(context, device, &format[..], &mipmap[..], &out)?
            .ok()?;
        rig.urBindlessImagesMipmapFreeExp(context, device, out.get("phImageMem")?)?.ok()
    })
}

pub fn callbacks(rig: &Rig) -> CaseResult {
    /// Callbacks that pile up would hide a small leak. Other cases judge one that is late or lost.
    const BRIEFLY: Patience = Patience { overdue: Duration::MAX, most: Duration::from_millis(10) };
    static CALLS: AtomicU32 = AtomicU32::new(0);
    extern "C" fn count(event: ur_event_handle_t, status: ur_execution_info_t, data: *mut c_void) {
        trace::called_back(&[event.0 as u64, status.0.into(), data as u64]);
        CALLS.fetch_add(1, SeqCst);
    }
    let buffer = rig.new_buffer(SIZE)?;
    watch(rig, "urEventSetCallback", Pace::OBJECT, || {
        let (event, before) = (fill(rig, rig.queue, buffer, &DATA, &[])?, CALLS.load(SeqCst));
        rig.urEventSetCallback(
            *event,
            ur_execution_info_t::COMPLETE,
            Some(count),
            ptr::null_mut(),
        )?
        .ok()?;
        rig.finish()?;
        eventually(rig, BRIEFLY, || Ok(CALLS.load(SeqCst) != before))?;
        event.release()
    })
}
