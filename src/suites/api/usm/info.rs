//! What an allocation reports.

use std::ffi::c_void;

use urcts_api::{ur_usm_alloc_info_t as Info, ur_usm_type_t as Type};

use super::{allocate::Request, each_kind, kinds, pool::new_pool};
use crate::{suites::api::prelude::*, target::Word};

const SIZES: [usize; 2] = [100, 9001];

/// A skip if the query is unsupported, since its generated case judges the refusal.
pub(super) fn allocation_info<T: Word>(rig: &Rig, pointer: *mut c_void, query: Info) -> Step<T> {
    let value = Out::<T>::new();
    let reply =
        rig.urUSMGetMemAllocInfo(rig.context, pointer, query, size_of::<T>(), &*value, Null)?;
    require(
        reply.code != Code::ERROR_UNSUPPORTED_ENUMERATION,
        Optional,
        &format!("{query:?} is unsupported"),
    )?;
    reply.ok()?;
    value.get("pPropValue")
}

pub(super) fn type_of(kind: UsmKind) -> Type {
    match kind {
        UsmKind::Host => Type::HOST,
        UsmKind::Device => Type::DEVICE,
        UsmKind::Shared => Type::SHARED,
    }
}

/// Asks about a new allocation at the offset that `offset` gives for its size.
fn describes(rig: &Rig, offset: fn(usize) -> usize, subject: &str) -> Verdict {
    each_kind(rig, |kind| {
        SIZES.into_iter().try_for_each(|size| {
            let usm = rig.new_usm(kind, size)?;
            let (at, message) =
                (usm.at(offset(size)), |what| format!("{subject} reports another {what}"));
            let reported = rig.understand(allocation_info(rig, at, Info::TYPE)?);
            ensure_eq(&message("type than its own"), type_of(kind), reported)?;
            let base: *mut c_void = allocation_info(rig, at, Info::BASE_PTR)?;
            ensure(
                base == usm.pointer,
                &message("base than its own"),
                "its start",
                "another address",
            )?;
            let reported: usize = allocation_info(rig, at, Info::SIZE)?;
            let whole = allocation_info(rig, usm.pointer, Info::SIZE)?;
            ensure(
                reported >= size,
                &message("size than its own"),
                format_args!("at least {size}"),
                reported,
            )?;
            ensure_eq(&message("size than its own"), whole, reported)?;
            if kind == UsmKind::Host {
                return Ok(());
            }
            let device = allocation_info(rig, at, Info::DEVICE)?;
            listing::same(&message("device than its own"), &[rig.device], &[device])
        })
    })
}

/// An allocation reports its type, its start, at least the size that was
/// asked for and, unless it is host memory, its device.
#[case(urUSMGetMemAllocInfo, Spec)]
pub fn describes_an_allocation(rig: &Rig) -> Verdict {
    describes(rig, |_| 0, "an allocation")
}

/// A pointer into an allocation, up to its last byte, reports that
/// allocation, which is what a base pointer is for.
#[case(urUSMGetMemAllocInfo, Spec)]
pub fn describes_inner_pointers(rig: &Rig) -> Verdict {
    let subject = "asked by an inner pointer, as clGetMemAllocInfoINTEL may be, an allocation";
    describes(rig, |_| 1, subject)?;
    describes(rig, |size| size - 1, subject)
}

/// The application's own memory has the type `UNKNOWN`.
#[case(urUSMGetMemAllocInfo, Spec)]
pub fn plain_memory_is_unknown(rig: &Rig) -> Verdict {
    rig.new_usm(kinds(rig)?[0], 64)?;
    let reported = rig.understand(allocation_info(rig, rig.blank(64).at(0), Info::TYPE)?);
    ensure_eq("memory that is not USM has a type of USM", Type::UNKNOWN, reported)
}

/// An allocation from a pool reports that pool.
#[case(urUSMGetMemAllocInfo, Spec)]
pub fn names_the_pool(rig: &Rig) -> Verdict {
    let pools =
        [new_pool(rig, Default::default(), None)?, new_pool(rig, Default::default(), None)?];
    each_kind(rig, |kind| {
        pools.into_iter().try_for_each(|pool| {
            let usm = Request { pool, ..Request::new(kind, 64) }.kept(rig)?;
            let reported = allocation_info(rig, usm.pointer, Info::POOL)?;
            listing::same("an allocation reports another pool than its own", &[pool], &[reported])
        })
    })
}
