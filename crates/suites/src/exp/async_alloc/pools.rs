//! Pools: whose memory an allocation takes, their figures, and trimming.

use ur_usm_pool_info_t as Figure;

use super::fixtures::Pool;
use crate::{
    exp::prelude::*,
    fixtures::rig::{Made, lifetime::after_release},
};

const BYTES: usize = 1 << 20;

/// An allocation that has been made by now.
fn taken(rig: &Rig, pool: Pool) -> Step<Made<'_, *mut c_void>> {
    let start = rig.allocate_in(rig.queue, (UsmKind::Device, pool, BYTES))?;
    rig.finish().map(|()| start)
}

fn at_least(message: &str, least: usize, actual: usize) -> CaseResult {
    ensure(actual >= least, message, format_args!("at least {least} bytes"), actual)
}

/// An allocation from `named`, which may be null, must count in `serving`.
fn is_served_by(rig: &Rig, named: Pool, serving: Pool, message: &str) -> CaseResult {
    let before = rig.figure(serving, Figure::USED_CURRENT_EXP)?;
    let start = taken(rig, named)?;
    at_least(
        message,
        BYTES,
        rig.figure(serving, Figure::USED_CURRENT_EXP)?.saturating_sub(before),
    )?;
    start.give_back()
}

/// A pool that keeps its memory until it is trimmed.
fn hoarding(rig: &Rig) -> Step<Pool> {
    let pool = *rig.device_pool()?;
    rig.set_figure(pool, Figure::RELEASE_THRESHOLD_EXP, 64 * BYTES).map(|()| pool)
}

/// Makes `pool` the device's, until that is undone.
fn choose(rig: &Rig, pool: Pool) -> Step<Made<'_, Pool>> {
    let default = rig.default_pool()?;
    rig.urUSMPoolSetDevicePoolExp(rig.context, rig.device, pool)?.ok()?;
    Ok(rig.until_the_end(default, |cx, it| cx.urUSMPoolSetDevicePoolExp(cx.context, cx.device, it)))
}

/// An allocation comes from the pool that it names and from no other, and holds data.
#[case(urUSMPoolCreateExp, Spec)]
fn serves_its_allocations(rig: &Rig) -> CaseResult {
    let (own, other, bytes) = (*rig.device_pool()?, *rig.device_pool()?, pattern(1, 4099));
    let start = taken(rig, own)?;
    rig.write_at(*start, &bytes)?;
    rig.holds_at(*start, &bytes, "an allocation from a pool does not keep its data")?;
    is_served_by(rig, own, own, "an allocation does not count in the pool that it names")?;
    ensure_eq(
        "an allocation counts in another pool",
        0,
        rig.figure(other, Figure::USED_CURRENT_EXP)?,
    )
}

/// A pool with limits serves allocations up to the largest size that it pools. That limit is on one
/// allocation, so we infer that it serves many such, and larger ones too.
#[case(urUSMPoolCreateExp, Spec)]
fn takes_limits(rig: &Rig) -> CaseResult {
    let limits = rig.tagged(ur_usm_pool_limits_desc_t {
        maxPoolableSize: BYTES,
        minDriverAllocSize: 2 * BYTES,
        ..Default::default()
    })?;
    let pool = *rig.device_pool_with(Some(&limits))?;
    let serves = |size: usize| {
        let start = rig.allocate_in(rig.queue, (UsmKind::Device, pool, size))?;
        let bytes = pattern(size as u64, size.min(4099));
        let end = start.wrapping_byte_add(size - bytes.len());
        rig.finish()?;
        rig.write_at(end, &bytes)?;
        rig.holds_at(end, &bytes, "an allocation from a pool does not keep its data")
    };
    [1, 4099, BYTES].into_iter().try_for_each(serves)?;
    // Together they are more than the 32 MiB to which CUDA rounds a pool's size up.
    let more = [BYTES; 40].into_iter().chain([BYTES + 1]).try_for_each(serves);
    inferred(more.during("beyond `maxPoolableSize` in all"))
}

/// Another pool keeps its allocations, and makes more.
#[case(urUSMPoolDestroyExp, Spec)]
fn leaves_other_pools(rig: &Rig) -> CaseResult {
    let (gone, other, bytes) = (rig.device_pool()?, *rig.device_pool()?, pattern(1, 4099));
    let start = taken(rig, other)?;
    rig.write_at(*start, &bytes)?;
    taken(rig, *gone)?.give_back()?;
    gone.give_back()?;
    rig.write_at(*taken(rig, other)?, &pattern(2, 4099))?;
    rig.holds_at(*start, &bytes, "destroying a pool spoils another").map_err(after_release)
}

/// The default pool serves allocations that name it. That it serves those that name none is what the word
/// means in CUDA, and we infer it.
#[case(urUSMPoolGetDefaultDevicePoolExp, Spec)]
fn serves_by_default(rig: &Rig) -> CaseResult {
    let pool = rig.default_pool()?;
    is_served_by(rig, pool, pool, "an allocation does not count in the pool that it names")?;
    inferred(is_served_by(
        rig,
        Pool::NULL,
        pool,
        "an allocation with no pool does not count in the default",
    ))
}

/// It gives the pool that was set last.
#[case(urUSMPoolGetDevicePoolExp, Spec)]
fn names_the_chosen_pool(rig: &Rig) -> CaseResult {
    let pools = [*rig.device_pool()?, *rig.device_pool()?];
    pools.into_iter().try_for_each(|pool| {
        choose(rig, pool)?;
        let out = Out::new();
        rig.urUSMPoolGetDevicePoolExp(rig.context, rig.device, &out)?.ok()?;
        listing::same(
            "the device's pool is not the one that was set",
            &[pool],
            &[out.get("pPool")?],
        )
    })
}

/// Allocations that name no pool come from the device's, until the default is set again. The spec does not
/// say what the device's pool is for; in CUDA it is this.
#[case(urUSMPoolSetDevicePoolExp, Inference)]
fn redirects_allocations(rig: &Rig) -> CaseResult {
    let pool = *rig.device_pool()?;
    let choice = choose(rig, pool)?;
    inferred(is_served_by(
        rig,
        Pool::NULL,
        pool,
        "an allocation with no pool does not count in the device's",
    ))?;
    choice.give_back()?;
    taken(rig, Pool::NULL)?;
    let message = "a pool goes on serving the device after another is set";
    inferred(ensure_eq(message, 0, rig.figure(pool, Figure::USED_CURRENT_EXP)?))
}

/// The use follows allocations and frees, the reserve covers it, and each high-water mark stays up.
#[case(urUSMPoolGetInfoExp, Spec)]
fn follows_the_use(rig: &Rig) -> CaseResult {
    let pool = *rig.device_pool()?;
    let figure = |query| rig.figure(pool, query);
    ensure_eq("a new pool has memory in use", 0, figure(Figure::USED_CURRENT_EXP)?)?;
    let both = [taken(rig, pool)?, taken(rig, pool)?];
    let (used, reserved) =
        (figure(Figure::USED_CURRENT_EXP)?, figure(Figure::RESERVED_CURRENT_EXP)?);
    at_least("a pool's use is less than its allocations", 2 * BYTES, used)?;
    at_least("a pool's reserve is less than its use", used, reserved)?;
    both.into_iter().try_for_each(Made::give_back)?;
    ensure_eq("freed memory still counts as in use", 0, figure(Figure::USED_CURRENT_EXP)?)?;
    at_least("a high-water mark falls", used, figure(Figure::USED_HIGH_EXP)?)?;
    at_least("a high-water mark falls", reserved, figure(Figure::RESERVED_HIGH_EXP)?)
}

/// The release threshold reads as it was set, beyond 32 bits too, and only in that pool.
#[case(urUSMPoolSetInfoExp, Spec)]
fn sets_the_threshold(rig: &Rig) -> CaseResult {
    let (pool, other, query) =
        (*rig.device_pool()?, *rig.device_pool()?, Figure::RELEASE_THRESHOLD_EXP);
    let before = rig.figure(other, query)?;
    for value in [BYTES, 5 << 32, 0, 3 * BYTES] {
        rig.set_figure(pool, query, value)?;
        ensure_eq("the threshold is not as it was set", value, rig.figure(pool, query)?)?;
    }
    ensure_eq("setting a threshold changes another pool's", before, rig.figure(other, query)?)
}

/// Setting the high-water mark of the use to 0 makes it 0, once nothing is in use.
#[case(urUSMPoolSetInfoExp, Spec)]
fn resets_the_mark(rig: &Rig) -> CaseResult {
    let pool = *rig.device_pool()?;
    taken(rig, pool)?.give_back()?;
    rig.set_figure(pool, Figure::USED_HIGH_EXP, 0)?;
    ensure_eq("the mark is not as it was set", 0, rig.figure(pool, Figure::USED_HIGH_EXP)?)
}

/// It keeps the bytes that it is told to, and whatever is in use. The spec only has it attempt to release
/// the rest, so we infer that a pool with nothing in use gets smaller.
#[case(urUSMPoolTrimToExp, Spec)]
fn releases_only_the_rest(rig: &Rig) -> CaseResult {
    let (pool, bytes) = (hoarding(rig)?, pattern(1, 4099));
    let trimmed = |least| {
        rig.urUSMPoolTrimToExp(rig.context, rig.device, pool, least)?.ok()?;
        rig.figure(pool, Figure::RESERVED_CURRENT_EXP)
    };
    let [kept, spare @ ..] =
        [taken(rig, pool)?, taken(rig, pool)?, taken(rig, pool)?, taken(rig, pool)?];
    rig.write_at(*kept, &bytes)?;
    spare.into_iter().try_for_each(Made::give_back)?;
    let full = rig.figure(pool, Figure::RESERVED_CURRENT_EXP)?;
    at_least("a trim keeps less than it is told to", full.min(3 * BYTES), trimmed(3 * BYTES)?)?;
    at_least("a trim releases memory that is in use", BYTES, trimmed(0)?)?;
    rig.holds_at(*kept, &bytes, "a trim spoils memory that is in use").map_err(after_release)?;
    kept.give_back()?;
    inferred(ensure(
        trimmed(0)? < full,
        "a trim to 0 releases nothing",
        "a smaller reserve",
        "the same",
    ))
}
