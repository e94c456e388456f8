//! Granularity, and reserving address ranges.

use urcts_api::ur_virtual_mem_granularity_info_t as Granularity;

use crate::fixtures::{
    prelude::*,
    virtual_memory::{Range, granularity, page, reserve, reserved},
};

/// The recommended granularity, and the one for every device of
/// the context, are sizes that the device's minimum allows.
#[case(urVirtualMemGranularityGetInfo, Spec)]
fn granularities_agree(rig: &Rig) -> CaseResult {
    let (page, every) = (page(rig)?, ur_device_handle_t::NULL);
    let others = [
        (rig.device, Granularity::RECOMMENDED),
        (every, Granularity::MINIMUM),
        (every, Granularity::RECOMMENDED),
    ];
    others.into_iter().try_for_each(|(device, query)| {
        let size = granularity(rig, device, query)?;
        let message = "a granularity is not a multiple of the device's minimum";
        ensure(size.is_multiple_of(page), message, format_args!("a multiple of {page}"), size)
    })
}

/// Ranges of several sizes do not overlap.
#[case(urVirtualMemReserve, Spec)]
fn ranges_are_apart(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    let all = [1, 5, 2, 64, 1].map(|pages| reserve(rig, None, pages * page));
    let mut all = all.into_iter().collect::<Step<Vec<_>>>()?;
    all.sort_by_key(|range| range.start);
    let apart = all.is_sorted_by(|one, next| one.start.addr() + one.size <= next.start.addr());
    ensure(apart, "two reserved ranges overlap", "ranges that are apart", "an overlap")
        .harming(Harm::Memory)
}

/// A start may be asked for, and one that is taken is not given out again.
#[case(urVirtualMemReserve, Spec)]
fn takes_a_start(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    let first = reserve(rig, None, page)?;
    let start = first.start;
    first.give_back()?;
    // Another thread of the process may have taken the address since, so any range will do.
    let (held, out) = (reserve(rig, Some(start), page)?, Out::new());
    if rig.urVirtualMemReserve(rig.context, held.start, page, &out)?.code != Code::SUCCESS {
        return Ok(());
    }
    let second = out.get("ppStart")?;
    ensure(
        second != held.start,
        "two reserved ranges overlap",
        "ranges that are apart",
        "an overlap",
    )
    .harming(Harm::Memory)?;
    reserved(rig, Range { start: second, size: page }).give_back()
}

/// Reserved ranges can be freed in any order.
#[case(urVirtualMemFree, Spec)]
fn frees_in_any_order(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    let [first, second, third] = [1, 3, 2].map(|pages| reserve(rig, None, pages * page));
    [second, first, third].into_iter().try_for_each(|range| range?.give_back())
}
