//! What an allocation reports.

use std::ffi::c_void;

use urcts_api::{ur_usm_alloc_info_t as Info, ur_usm_type_t as Type};

use super::allocate::{Request, allocation_info, new_pool, type_of};
use crate::fixtures::{
    prelude::*,
    rig::{Usm, each_usm_kind, usm_kinds},
};

const SIZES: [usize; 2] = [100, 9001];

/// Asks about `usm` at `offset`.
fn describes(rig: &Rig, kind: UsmKind, usm: &Usm, offset: usize, subject: &str) -> CaseResult {
    let (at, size) = (usm.at(offset), usm.size);
    let message = |what| format!("{subject} reports another {what} than its own");
    let reported = rig.understand(allocation_info(rig, at, Info::TYPE)?);
    ensure_eq(&message("type"), type_of(kind), reported)?;
    let base: *mut c_void = allocation_info(rig, at, Info::BASE_PTR)?;
    ensure(base == usm.pointer, &message("base"), "its start", "another address")?;
    let reported: usize = allocation_info(rig, at, Info::SIZE)?;
    let whole = allocation_info(rig, usm.pointer, Info::SIZE)?;
    ensure(reported >= size, &message("size"), format_args!("at least {size}"), reported)?;
    ensure_eq(&message("size"), whole, reported)?;
    if kind == UsmKind::Host {
        return Ok(());
    }
    let device = allocation_info(rig, at, Info::DEVICE)?;
    listing::same(&message("device"), &[rig.device], &[device])
}

/// Checks new allocations of each kind and size.
fn each_allocation(rig: &Rig, check: impl Fn(UsmKind, &Usm) -> CaseResult) -> CaseResult {
    each_usm_kind(rig, |kind| {
        SIZES.into_iter().try_for_each(|size| check(kind, rig.new_usm(kind, size)?))
    })
}

/// An allocation reports its type, its start, at least the size that was
/// asked for and, unless it is host memory, its device.
#[case(urUSMGetMemAllocInfo, Spec)]
fn describes_an_allocation(rig: &Rig) -> CaseResult {
    each_allocation(rig, |kind, usm| describes(rig, kind, usm, 0, "an allocation"))
}

/// A pointer into an allocation, up to its last byte, reports that
/// allocation. We infer that, since it is what a base pointer is for.
#[case(urUSMGetMemAllocInfo, Inference)]
fn describes_inner_pointers(rig: &Rig) -> CaseResult {
    let subject = "asked by an inner pointer, as clGetMemAllocInfoINTEL may be, an allocation";
    each_allocation(rig, |kind, usm| {
        [1, usm.size - 1].into_iter().try_for_each(|offset| {
            inferred(
                describes(rig, kind, usm, offset, subject).during(format_args!("for {kind:?} USM")),
            )
        })
    })
}

/// The application's own memory has the type `UNKNOWN`. We infer that, since nothing else could have it.
#[case(urUSMGetMemAllocInfo, Inference)]
fn plain_memory_is_unknown(rig: &Rig) -> CaseResult {
    rig.new_usm(usm_kinds(rig)?[0], 64)?;
    inferred(allocation_info(rig, rig.blank(64).at(0), Info::TYPE).and_then(|kind| {
        ensure_eq("memory that is not USM has a type of USM", Type::UNKNOWN, rig.understand(kind))
    }))
}

/// An allocation from a pool reports that pool.
#[case(urUSMGetMemAllocInfo, Spec)]
fn names_the_pool(rig: &Rig) -> CaseResult {
    let pools =
        [new_pool(rig, Default::default(), None)?, new_pool(rig, Default::default(), None)?];
    each_usm_kind(rig, |kind| {
        pools.into_iter().try_for_each(|pool| {
            let usm = Request { pool, ..Request::new(kind, 64) }.kept(rig)?;
            let reported = allocation_info(rig, usm.pointer, Info::POOL)?;
            listing::same("an allocation reports another pool than its own", &[pool], &[reported])
        })
    })
}
