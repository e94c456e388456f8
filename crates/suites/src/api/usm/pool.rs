//! USM pools.

use urcts_api::{ur_usm_pool_flags_t as Flags, ur_usm_pool_info_t as Info};

use super::allocate::{Request, create_pool, has_pools, hold_data, new_pool, owned_pool};
use crate::fixtures::{
    prelude::*,
    rig::{each_usm_kind, lifetime},
};

/// It succeeds if the device has pools, and otherwise gives `UNSUPPORTED_FEATURE`.
#[case(urUSMPoolCreate, Spec)]
fn agrees_with_pool_support(rig: &Rig) -> CaseResult {
    if has_pools(rig)? {
        return owned_pool(rig, Flags(0), None)?.release();
    }
    let message = "the call disagrees with UR_DEVICE_INFO_USM_POOL_SUPPORT";
    create_pool(rig, Flags(0), None, &Out::new())?.returns(Code::ERROR_UNSUPPORTED_FEATURE, message)
}

/// A pool with limits serves sizes on both sides of them.
#[case(urUSMPoolCreate, Spec)]
fn serves_sizes_around_its_limits(rig: &Rig) -> CaseResult {
    let limits = ur_usm_pool_limits_desc_t {
        maxPoolableSize: 4096,
        minDriverAllocSize: 65_536,
        ..Default::default()
    };
    let pool = new_pool(rig, Flags(0), Some(limits))?;
    each_usm_kind(rig, |kind| {
        let all = [1, 4096, 4097, 65_537]
            .map(|size| Request { pool, ..Request::new(kind, size) }.kept(rig));
        hold_data(rig, &all.into_iter().collect::<Step<Vec<_>>>()?)
    })
}

/// With `ZERO_INITIALIZE_BLOCK`, a new pool's first allocation holds zeros.
#[case(urUSMPoolCreate, Spec)]
fn zeroes_new_blocks(rig: &Rig) -> CaseResult {
    const SIZE: usize = 4096;
    each_usm_kind(rig, |kind| {
        // The driver may give this memory out again, with its data.
        hold_data(rig, &[&Request::new(kind, SIZE).owned(rig)?])?;
        let pool = new_pool(rig, Flags::ZERO_INITIALIZE_BLOCK, None)?;
        let usm = Request { pool, ..Request::new(kind, SIZE) }.kept(rig)?;
        same_bytes("a new block of a zeroing pool is not zero", &[0; SIZE], &rig.read_usm(usm)?)
            .map_err(|mut stop| {
                // The block holds whatever it held before.
                stop.cause.extent = None;
                stop
            })
    })
}

/// What a pool gives out after a free overlaps nothing that is still in use.
#[case(urUSMFree, Spec)]
fn pool_reuses_only_freed_memory(rig: &Rig) -> CaseResult {
    let pool = new_pool(rig, Flags(0), None)?;
    each_usm_kind(rig, |kind| {
        let request = |size| Request { pool, ..Request::new(kind, size) };
        let (before, freed, after) =
            (request(200).kept(rig)?, request(200).owned(rig)?, request(200).kept(rig)?);
        drop(freed);
        let mut all = vec![before, after];
        for size in [300, 200, 200, 100] {
            all.push(request(size).kept(rig)?);
        }
        hold_data(rig, &all)
    })
}

/// A pool reports the context that it was made in.
#[case(urUSMPoolGetInfo, Spec)]
fn names_the_context(rig: &Rig) -> CaseResult {
    let context = rig.get(new_pool(rig, Flags(0), None)?, Info::CONTEXT)?;
    listing::same("an object reports another context than its own", &[rig.context], &[context])
}

/// The count goes up by one.
#[case(urUSMPoolRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, new_pool(rig, Flags(0), None)?)
}

/// The count goes down by one, and the pool serves allocations while a
/// reference is left.
#[case(urUSMPoolRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    let pool = new_pool(rig, Flags(0), None)?;
    lifetime::counts_releases(rig, pool)?;
    each_usm_kind(rig, |kind| {
        hold_data(rig, &[Request { pool, ..Request::new(kind, 64) }.kept(rig)?])
    })
}

/// Simultaneous threads may retain and release pools of their own, and no count is lost.
#[case(urUSMPoolRelease, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::keeps_own_counts_among_threads(rig, || new_pool(rig, Flags(0), None))
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urUSMPoolCreate, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(new_pool(rig, Flags(0), None)?)
}
