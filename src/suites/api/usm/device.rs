//! Allocating device USM.

use super::allocate;
use crate::suites::api::prelude::*;

/// Allocations of many sizes are apart, and each holds its own bytes.
#[case(urUSMDeviceAlloc, Spec)]
pub fn sizes(rig: &Rig) -> Verdict {
    allocate::sizes(rig, UsmKind::Device)
}

/// An alignment is honoured, or refused if it is more than eight bytes.
#[case(urUSMDeviceAlloc, Spec)]
pub fn alignments(rig: &Rig) -> Verdict {
    allocate::alignments(rig, UsmKind::Device)
}

/// An alignment larger than any type gives `INVALID_VALUE`.
#[case(urUSMDeviceAlloc, Spec)]
pub fn refuses_an_excessive_alignment(rig: &Rig) -> Verdict {
    allocate::excessive_alignment(rig, UsmKind::Device)
}

/// A size above the device's largest gives `INVALID_USM_SIZE`.
#[case(urUSMDeviceAlloc, Spec)]
pub fn refuses_an_excessive_size(rig: &Rig) -> Verdict {
    allocate::excessive_size(rig, UsmKind::Device)
}

/// It succeeds if the device has the kind, or gives `INVALID_OPERATION`.
#[case(urUSMDeviceAlloc, Spec)]
pub fn agrees_with_usm_support(rig: &Rig) -> Verdict {
    allocate::support(rig, UsmKind::Device)
}

/// With hints or chained flags, the allocation has its type and holds data.
#[case(urUSMDeviceAlloc, Spec)]
pub fn descriptors(rig: &Rig) -> Verdict {
    allocate::descriptors(rig, UsmKind::Device)
}

/// Allocations from two pools hold data, and share no page.
#[case(urUSMDeviceAlloc, Spec)]
pub fn pools_are_isolated(rig: &Rig) -> Verdict {
    allocate::pools(rig, UsmKind::Device)
}
