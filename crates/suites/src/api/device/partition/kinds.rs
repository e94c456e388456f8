//! Each kind of partitioning gives the sub-devices that were asked for.

use urcts_api::{
    ur_device_affinity_domain_flags_t as Domain, ur_device_info_t as Info,
    ur_device_partition_t as Kind,
};

use super::fixtures::shares;
use crate::fixtures::{
    partition::{Split, domains, supported_kinds, units},
    prelude::*,
};

/// The device's compute units and its most sub-devices, if it advertises `kind`.
fn advertising(cx: &Cx, kind: Kind) -> Step<(u32, u32)> {
    let reason = format!("the device cannot be partitioned {}", kind.name().unwrap_or_default());
    require(supported_kinds(cx, cx.device)?.contains(&kind), Optional, &reason)?;
    Ok((units(cx, cx.device)?, cx.get(cx.device, Info::PARTITION_MAX_SUB_DEVICES)?))
}

/// No text gives the order of the sub-devices. We infer that it is the request's.
fn gives(cx: &Cx, split: &Split, expected: Vec<u32>) -> CaseResult {
    let actual = shares(cx, split)?;
    let message = "the sub-devices do not have the compute units asked for";
    let checked = ensure_eq(message, &expected, &actual).during(format_args!("after {split:?}"));
    let [expected, actual] = [expected, actual].map(|mut units| {
        units.sort_unstable();
        units
    });
    if expected == actual { inferred(checked) } else { checked }
}

fn shares_out(cx: &Cx, split: &Split, total: u32) -> CaseResult {
    let shares = shares(cx, split)?;
    let fits =
        !shares.contains(&0) && shares.iter().map(|&n| u64::from(n)).sum::<u64>() <= total.into();
    ensure(
        fits,
        "the sub-devices are not parts of the device",
        format_args!("shares of {total} compute units"),
        shares,
    )
    .during(format_args!("after {split:?}"))
}

/// `EQUALLY` gives as many sub-devices of the size as fit.
#[case(urDevicePartition, Analogue)]
fn equally(cx: &Cx) -> CaseResult {
    let (total, most) = advertising(cx, Kind::EQUALLY)?;
    let mut sizes = vec![1, 2, 3, total / 2, total / 2 + 1];
    sizes.retain(|&size| (1..total).contains(&size) && total / size <= most.max(1));
    require(!sizes.is_empty(), NotApplicable, "the device has one compute unit")?;
    sizes
        .into_iter()
        .try_for_each(|size| gives(cx, &Split::Equally(size), vec![size; (total / size) as usize]))
}

/// `BY_COUNTS` gives one sub-device per count, each of its own size.
#[case(urDevicePartition, Analogue)]
fn by_counts(cx: &Cx) -> CaseResult {
    let (total, most) = advertising(cx, Kind::BY_COUNTS)?;
    let rest = total.saturating_sub(1).max(1);
    let mut requests = vec![vec![1], vec![rest], vec![1, rest], vec![rest, 1], vec![1, 3, 2]];
    requests
        .retain(|counts| counts.len() as u32 <= most.max(1) && counts.iter().sum::<u32>() <= total);
    require(total > 1, NotApplicable, "the device has one compute unit")?;
    requests.into_iter().try_for_each(|counts| gives(cx, &Split::ByCounts(counts.clone()), counts))
}

/// Counts that exceed the device give `INVALID_DEVICE_PARTITION_COUNT`.
#[case(urDevicePartition, Analogue)]
fn counts_too_large(cx: &Cx) -> CaseResult {
    let (total, _) = advertising(cx, Kind::BY_COUNTS)?;
    [vec![total + 1], vec![total, 1]].into_iter().map(Split::ByCounts).try_for_each(|split| {
        let reply = split.call(cx, cx.device, 2, Some(&Out::array(2)), Some(&Out::new()))?;
        let message = "counts that exceed the device are not refused as the spec says";
        reply
            .returns(Code::ERROR_INVALID_DEVICE_PARTITION_COUNT, message)
            .during(format_args!("{split:?}"))
    })
}

/// Every advertised affinity domain shares out the device's compute units.
#[case(urDevicePartition, Spec)]
fn by_affinity_domain(cx: &Cx) -> CaseResult {
    let (total, _) = advertising(cx, Kind::BY_AFFINITY_DOMAIN)?;
    let domains = domains(cx, cx.device)?;
    ensure(
        !domains.is_empty(),
        "partitioning by affinity domain is advertised with no domain",
        "a domain",
        Domain(0),
    )?;
    domains
        .into_iter()
        .try_for_each(|domain| shares_out(cx, &Split::ByAffinityDomain(domain), total))
}

/// `BY_CSLICE` shares out the device's compute units.
#[case(urDevicePartition, Spec)]
fn by_cslice(cx: &Cx) -> CaseResult {
    let (total, _) = advertising(cx, Kind::BY_CSLICE)?;
    shares_out(cx, &Split::ByCSlice, total)
}

/// A kind that is not advertised gives an error or a count of 0.
#[case(urDevicePartition, Analogue)]
fn unadvertised_kinds(cx: &Cx) -> CaseResult {
    let kinds = supported_kinds(cx, cx.device)?;
    let by_domain = Split::ByAffinityDomain(Domain::NEXT_PARTITIONABLE);
    let mut splits = vec![Split::Equally(1), Split::ByCounts(vec![1]), by_domain, Split::ByCSlice];
    splits.retain(|split| !kinds.contains(&split.kind()));
    require(!splits.is_empty(), NotApplicable, "the device advertises every kind")?;
    splits.iter().try_for_each(|split| {
        let count = Out::new();
        if split.call(cx, cx.device, 0, None, Some(&count))?.code != Code::SUCCESS {
            return Ok(());
        }
        let message = "a kind of partitioning works that SUPPORTED_PARTITIONS omits";
        count
            .get("pNumDevicesRet")
            .and_then(|n| ensure_eq(message, 0, n))
            .during(format_args!("{split:?}"))
    })
}

/// No partitioning gives more sub-devices than `PARTITION_MAX_SUB_DEVICES`.
#[case(urDevicePartition, Spec)]
fn within_max_sub_devices(cx: &Cx) -> CaseResult {
    Split::any(cx, cx.device)?;
    let most = cx.number(cx.device, Info::PARTITION_MAX_SUB_DEVICES)?;
    Split::advertised(cx, cx.device)?.iter().try_for_each(|split| {
        let count = split.apply(cx, cx.device)?.len() as u64;
        let message = "there are more sub-devices than PARTITION_MAX_SUB_DEVICES";
        ensure(count <= most, message, format_args!("at most {most}"), count)
            .during(format_args!("{split:?}"))
    })
}
