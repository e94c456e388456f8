//! Allocating shared USM.

use super::allocate;
use crate::fixtures::prelude::*;

/// Allocations of many sizes are apart, and each holds its own bytes.
#[case(urUSMSharedAlloc, Spec)]
fn sizes(rig: &Rig) -> CaseResult {
    allocate::sizes(rig, UsmKind::Shared)
}

/// The host and commands see what the other wrote.
#[case(urUSMSharedAlloc, Spec)]
fn host_can_access(rig: &Rig) -> CaseResult {
    allocate::host_access(rig, UsmKind::Shared)
}

/// An alignment is honoured, or refused if it is more than eight bytes.
#[case(urUSMSharedAlloc, Spec)]
fn alignments(rig: &Rig) -> CaseResult {
    allocate::alignments(rig, UsmKind::Shared)
}

/// An alignment larger than any type gives `INVALID_VALUE`.
#[case(urUSMSharedAlloc, Spec)]
fn refuses_an_excessive_alignment(rig: &Rig) -> CaseResult {
    allocate::excessive_alignment(rig, UsmKind::Shared)
}

/// A size above the device's largest gives `INVALID_USM_SIZE`.
#[case(urUSMSharedAlloc, Spec)]
fn refuses_an_excessive_size(rig: &Rig) -> CaseResult {
    allocate::excessive_size(rig, UsmKind::Shared)
}

/// It succeeds if the device has the kind, or gives `INVALID_OPERATION`.
#[case(urUSMSharedAlloc, Spec)]
fn agrees_with_usm_support(rig: &Rig) -> CaseResult {
    allocate::support(rig, UsmKind::Shared)
}

/// With hints or chained flags, the allocation has its type and holds data.
#[case(urUSMSharedAlloc, Spec)]
fn descriptors(rig: &Rig) -> CaseResult {
    allocate::descriptors(rig, UsmKind::Shared)
}

/// Allocations from two pools hold data, and share no page.
#[case(urUSMSharedAlloc, Spec)]
fn pools_are_isolated(rig: &Rig) -> CaseResult {
    allocate::pools(rig, UsmKind::Shared)
}
