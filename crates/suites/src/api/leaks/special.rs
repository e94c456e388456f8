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
    rig::{image::Image, standard::iota},
    work::{
        DATA, SIZE, fill,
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
