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
