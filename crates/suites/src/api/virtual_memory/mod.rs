//! Virtual address ranges, and the physical memory that they are mapped to.

mod mapping;
mod physical;
mod reserve;

use std::ffi::c_void;

use urcts_api::ur_virtual_mem_granularity_info_t as Granularity;
use urcts_target::Owned;

use crate::fixtures::{prelude::*, rig::host};

/// The granularity for `device`, or for every device if that is null; a skip without virtual memory.
fn granularity(rig: &Rig, device: ur_device_handle_t, query: Granularity) -> Step<usize> {
    let supported = rig.number(rig.device, ur_device_info_t::VIRTUAL_MEMORY_SUPPORT)? != 0;
    require(supported, Optional, "the device has no virtual memory")?;
    let out = Out::<usize>::new();
    rig.urVirtualMemGranularityGetInfo(rig.context, device, 1, query, out.len(), &*out, Null)?
        .ok()?;
    let size = out.get("pPropValue")?;
    ensure((1..=1 << 30).contains(&size), "the granularity is absurd", "1 byte to 1 GiB", size)?;
    Ok(size)
}

/// The unit of every size and offset in these cases.
fn page(rig: &Rig) -> Step<usize> {
    granularity(rig, rig.device, Granularity::MINIMUM)
}

fn new_physical(
    rig: &Rig,
    size: usize,
    properties: Option<&[ur_physical_mem_properties_t]>,
) -> Step<Owned<'static, ur_physical_mem_handle_t>> {
    let out = Out::new();
    rig.urPhysicalMemCreate(rig.context, rig.device, size, properties, &out)?.ok()?;
    rig.made(&out, "phPhysicalMem")
}

/// Physical memory that the rig keeps.
fn physical(rig: &Rig, size: usize) -> Step<ur_physical_mem_handle_t> {
    Ok(**rig.keep(new_physical(rig, size, None)?))
}

/// A reserved range that frees itself.
struct Reserved {
    cx: Cx,
    context: ur_context_handle_t,
    start: *mut c_void,
    size: usize,
}

impl Reserved {
    fn new(rig: &Rig, wanted: Option<*mut c_void>, size: usize) -> Step<Self> {
        let out = Out::new();
        rig.urVirtualMemReserve(rig.context, wanted, size, &out)?.ok()?;
        Ok(Self { cx: rig.cx, context: rig.context, start: host::address(&out, "ppStart")?, size })
    }

    /// Frees it now, and sees that this succeeds.
    fn free(self) -> CaseResult {
        std::mem::ManuallyDrop::new(self).give_back()
    }

    fn give_back(&self) -> CaseResult {
        self.cx.urVirtualMemFree(self.context, self.start, self.size)?.ok()
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        // The cases of urVirtualMemFree judge its code.
        let _ = self.give_back();
    }
}
