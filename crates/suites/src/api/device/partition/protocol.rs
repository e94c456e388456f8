//! What holds for every kind of partitioning.

use urcts_api::{ur_device_affinity_domain_flags_t as Domain, ur_device_info_t as Info};

use super::fixtures::shares;
use crate::fixtures::{
    partition::{Split, sub_devices, supported_kinds, units},
    prelude::*,
};

type Check = fn(&listing::List<'_, ur_device_handle_t>) -> Step<Vec<ur_device_handle_t>>;

fn listed(cx: &Cx, check: Check) -> CaseResult {
    let split = Split::any(cx, cx.device)?;
    let parts = check(&split.list(cx, cx.device)).during(format_args!("{split:?}"))?;
    parts.into_iter().try_for_each(|part| cx.own(part).release())
}

/// An array of just the count gets that many different handles.
#[case(urDevicePartition, Spec)]
fn exact_entries(cx: &Cx) -> CaseResult {
    listed(cx, listing::exact_entries)
}

/// A shorter array gets only that many handles, and the count is still the
/// total.
#[case(urDevicePartition, Spec)]
fn fewer_entries(cx: &Cx) -> CaseResult {
    listed(cx, listing::fewer_entries)
}

/// A longer array gets no more handles than there are.
#[case(urDevicePartition, Analogue)]
fn more_entries(cx: &Cx) -> CaseResult {
    listed(cx, listing::more_entries)
}

/// The same request gives like sub-devices in the same order.
#[case(urDevicePartition, Spec)]
fn is_repeatable(cx: &Cx) -> CaseResult {
    Split::any(cx, cx.device)?;
    Split::advertised(cx, cx.device)?.iter().try_for_each(|split| {
        ensure_eq(
            "the same request gives other sub-devices",
            shares(cx, split)?,
            shares(cx, split)?,
        )
    })
}

/// A sub-device names its parent, and has its parent's platform and type.
#[case(urDevicePartition, Spec)]
fn parts_know_their_parent(cx: &Cx) -> CaseResult {
    let kind: ur_device_type_t = cx.named(cx.device, Info::TYPE)?;
    sub_devices(cx, cx.device)?.iter().try_for_each(|part| {
        listing::same(
            "a sub-device names another parent",
            &[cx.device],
            &[cx.get(**part, Info::PARENT_DEVICE)?],
        )?;
        listing::same(
            "a sub-device names another platform",
            &[cx.platform],
            &[cx.get(**part, Info::PLATFORM)?],
        )?;
        ensure_eq(
            "a sub-device is of another type than its parent",
            kind,
            cx.named(**part, Info::TYPE)?,
        )
    })
}

/// A sub-device's `PARTITION_TYPE` is the request that made it. In place of
/// `NEXT_PARTITIONABLE` it may name the domain that was used, as in OpenCL.
#[case(urDevicePartition, Spec)]
fn parts_report_the_request(cx: &Cx) -> CaseResult {
    Split::any(cx, cx.device)?;
    for split in Split::advertised(cx, cx.device)? {
        let (asked, parts) = (split.properties(cx)?, split.apply(cx, cx.device)?);
        let words: Vec<u64> = cx.array(*parts[0], Info::PARTITION_TYPE)?;
        let mut reported: Vec<_> =
            words.iter().map(|&word| (word as u32, (word >> 32) as u32)).collect();
        if let (Split::ByCSlice | Split::ByAffinityDomain(Domain::NEXT_PARTITIONABLE), [only]) =
            (&split, reported.as_mut_slice())
        {
            only.1 = asked[0].1;
        }
        let show = |properties: &[(u32, u32)]| {
            let kind = |kind| cx.revision.api.show_enum(ur_device_partition_t::NAME, kind);
            let each: Vec<_> =
                properties.iter().map(|&(k, value)| format!("{} {value}", kind(k))).collect();
            format!("[{}]", each.join(", "))
        };
        let message = "a sub-device reports other properties than those that made it";
        ensure(asked == reported, message, show(&asked), format_args!("{}", show(&reported)))?;
    }
    Ok(())
}

/// A sub-device that advertises partitioning can be partitioned again.
#[case(urDevicePartition, Spec)]
fn nests(cx: &Cx) -> CaseResult {
    let total = units(cx, cx.device)?;
    let split = match supported_kinds(cx, cx.device)?.contains(&ur_device_partition_t::EQUALLY) {
        true if total > 2 => Split::Equally((total / 2).max(2)),
        _ => Split::any(cx, cx.device)?,
    };
    let parent = split.apply(cx, cx.device)?.swap_remove(0);
    let limit = units(cx, *parent)?;
    let parts = sub_devices(cx, *parent).unless_skipped()?;
    parts
        .ok_or_else(|| skip(Optional, "the sub-devices cannot be partitioned"))?
        .iter()
        .try_for_each(|part| {
            listing::same(
                "a sub-device names another parent",
                &[*parent],
                &[cx.get(**part, Info::PARENT_DEVICE)?],
            )?;
            let share = units(cx, **part)?;
            ensure(
                share <= limit,
                "the sub-devices are not parts of the device",
                format_args!("at most {limit} compute units"),
                share,
            )
        })
}

/// The platform's list and the device itself stay as they were.
#[case(urDevicePartition, Spec)]
fn leaves_the_device_alone(cx: &Cx) -> CaseResult {
    let (devices, total) = (cx.devices(cx.platform, ur_device_type_t::ALL)?, units(cx, cx.device)?);
    let _parts = sub_devices(cx, cx.device)?;
    let after = cx.devices(cx.platform, ur_device_type_t::ALL)?;
    listing::same("partitioning changes the platform's devices", &devices, &after)?;
    ensure_eq("partitioning changes the device's compute units", total, units(cx, cx.device)?)
}

/// It may be called from simultaneous threads for the same device.
#[case(urDevicePartition, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    let split = Split::any(cx, cx.device)?;
    threads::agree(|| shares(cx, &split))
}

/// Each handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urDevicePartition, Inference)]
fn can_be_dispatched(cx: &Cx) -> CaseResult {
    sub_devices(cx, cx.device)?.iter().try_for_each(|part| cx.can_dispatch(**part))
}
