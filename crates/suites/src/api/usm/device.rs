//! Allocating device USM.

use super::allocate;
use crate::fixtures::prelude::*;

/// Allocations of many sizes are apart, and each holds its own bytes.
#[case(urUSMDeviceAlloc, Spec)]
fn sizes(rig: &Rig) -> CaseResult {
    allocate::sizes(rig, UsmKind::Device)
}

/// An alignment is honoured, or refused if it is more than eight bytes.
#[case(urUSMDeviceAlloc, Spec)]
fn alignments(rig: &Rig) -> CaseResult {
    allocate::alignments(rig, UsmKind::Device)
}

/// An alignment larger than any type gives `INVALID_VALUE`.
#[case(urUSMDeviceAlloc, Spec)]
fn refuses_an_excessive_alignment(rig: &Rig) -> CaseResult {
    allocate::excessive_alignment(rig, UsmKind::Device)
}

/// A size above the device's largest gives `INVALID_USM_SIZE`.
#[case(urUSMDeviceAlloc, Spec)]
fn refuses_an_excessive_size(rig: &Rig) -> CaseResult {
    allocate::excessive_size(rig, UsmKind::Device)
}

/// It succeeds if the device has the kind, or gives `INVALID_OPERATION`.
#[case(urUSMDeviceAlloc, Spec)]
fn agrees_with_usm_support(rig: &Rig) -> CaseResult {
    allocate::support(rig, UsmKind::Device)
}

/// With hints or chained flags, the allocation has its type and holds data.
#[case(urUSMDeviceAlloc, Spec)]
fn descriptors(rig: &Rig) -> CaseResult {
    allocate::descriptors(rig, UsmKind::Device)
}

/// Allocations from two pools hold data, and share no page.
#[case(urUSMDeviceAlloc, Spec)]
fn pools_are_isolated(rig: &Rig) -> CaseResult {
    allocate::pools(rig, UsmKind::Device)
}

/// In a context of two devices, each gets memory that it can use, and that names it.
#[case(urUSMDeviceAlloc, Spec)]
fn on_each_device(cx: &Cx) -> CaseResult {
    crate::fixtures::pair::Pair::new(cx)?.on_each(|rig| {
        let (bytes, device) = (pattern(1, 256), Out::new());
        let (usm, query) = (rig.usm(UsmKind::Device, &bytes)?, ur_usm_alloc_info_t::DEVICE);
        same_bytes("an allocation loses its data", &bytes, &rig.read_usm(usm)?)?;
        rig.urUSMGetMemAllocInfo(rig.context, usm.pointer, query, 8, &*device, Null)?.ok()?;
        listing::same(
            "an allocation names another device",
            &[rig.device],
            &[device.get("pPropValue")?],
        )
    })
}
