//! Allocating device USM.

use super::allocate;
use crate::suites::api::prelude::*;

/// `urUSMDeviceAlloc`: Allocations of many sizes are apart, and each holds its own bytes.
pub fn sizes(rig: &Rig) -> Verdict {
    allocate::sizes(rig, UsmKind::Device)
}

/// `urUSMDeviceAlloc`: An alignment is honoured, or refused if it is more than eight bytes.
pub fn alignments(rig: &Rig) -> Verdict {
    allocate::alignments(rig, UsmKind::Device)
}

/// `urUSMDeviceAlloc`: An alignment larger than any type gives `INVALID_VALUE`.
pub fn refuses_an_excessive_alignment(rig: &Rig) -> Verdict {
    allocate::excessive_alignment(rig, UsmKind::Device)
}

/// `urUSMDeviceAlloc`: A size above the device's largest gives `INVALID_USM_SIZE`.
pub fn refuses_an_excessive_size(rig: &Rig) -> Verdict {
    allocate::excessive_size(rig, UsmKind::Device)
}

/// `urUSMDeviceAlloc`: It succeeds if the device has the kind, or gives `INVALID_OPERATION`.
pub fn agrees_with_usm_support(rig: &Rig) -> Verdict {
    allocate::support(rig, UsmKind::Device)
}

/// `urUSMDeviceAlloc`: With hints or chained flags, the allocation has its type and holds data.
pub fn descriptors(rig: &Rig) -> Verdict {
    allocate::descriptors(rig, UsmKind::Device)
}

/// `urUSMDeviceAlloc`: Allocations from two pools hold data, and share no page.
pub fn pools_are_isolated(rig: &Rig) -> Verdict {
    allocate::pools(rig, UsmKind::Device)
}
