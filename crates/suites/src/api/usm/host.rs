//! Allocating host USM.

use super::allocate;
use crate::fixtures::prelude::*;

/// Allocations of many sizes are apart, and each holds its own bytes.
#[case(urUSMHostAlloc, Spec)]
fn sizes(rig: &Rig) -> CaseResult {
    allocate::sizes(rig, UsmKind::Host)
}

/// The host and commands see what the other wrote.
#[case(urUSMHostAlloc, Spec)]
fn host_can_access(rig: &Rig) -> CaseResult {
    allocate::host_access(rig, UsmKind::Host)
}

/// An alignment is honoured, or refused if it is more than eight bytes.
#[case(urUSMHostAlloc, Spec)]
fn alignments(rig: &Rig) -> CaseResult {
    allocate::alignments(rig, UsmKind::Host)
}

/// An alignment larger than any type gives `INVALID_VALUE`.
#[case(urUSMHostAlloc, Spec)]
fn refuses_an_excessive_alignment(rig: &Rig) -> CaseResult {
    allocate::excessive_alignment(rig, UsmKind::Host)
}

/// A size above the device's largest gives `INVALID_USM_SIZE`.
#[case(urUSMHostAlloc, Spec)]
fn refuses_an_excessive_size(rig: &Rig) -> CaseResult {
    allocate::excessive_size(rig, UsmKind::Host)
}

/// It succeeds if the device has the kind, or gives `INVALID_OPERATION`.
#[case(urUSMHostAlloc, Spec)]
fn agrees_with_usm_support(rig: &Rig) -> CaseResult {
    allocate::support(rig, UsmKind::Host)
}

/// With hints or chained flags, the allocation has its type and holds data.
#[case(urUSMHostAlloc, Spec)]
fn descriptors(rig: &Rig) -> CaseResult {
    allocate::descriptors(rig, UsmKind::Host)
}

/// Allocations from two pools hold data, and share no page.
#[case(urUSMHostAlloc, Spec)]
fn pools_are_isolated(rig: &Rig) -> CaseResult {
    allocate::pools(rig, UsmKind::Host)
}
