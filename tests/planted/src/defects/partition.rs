//! Defects in partitioning.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use urcts_api::ur_device_partition_t as Kind;

use super::prelude::*;
use crate::synthetic::FUSSY;

const PARTITION: &str = "urDevicePartition";

/// A request's properties: each a kind and a value, laid out as in C.
type Request = Vec<[u32; 2]>;

/// Makes the call with a changed request.
fn rewritten(call: &Call, change: impl FnOnce(&mut Request)) -> Done {
    let mut whole: ur_device_partition_properties_t =
        call.read("pProperties", 0).ok_or(Code::ERROR_INVALID_NULL_POINTER)?;
    // SAFETY: the spec has `pProperties` point to `PropCount` properties of two 32-bit members.
    let mut request = unsafe { entry::slice(whole.pProperties.cast(), whole.PropCount) }.to_vec();
    change(&mut request);
    (whole.pProperties, whole.PropCount) = (request.as_ptr().cast(), request.len());
    call.with("pProperties", out(&mut whole)).forward()
}

/// A defect that changes the requests of one kind.
fn misreading(kind: Kind, name: &str, change: fn(&mut Request)) -> Defect {
    defect(PARTITION, name, move |call| {
        rewritten(call, |request| {
            if request[0][0] == kind.0 {
                change(request);
            }
        })
    })
}

/// A defect in what sub-devices answer.
fn in_parts(which: Info, name: &str, hook: fn(&Call) -> Done) -> Defect {
    query(which, name, move |c| if c.on_sub_device() { hook(c) } else { c.forward() })
}

pub fn all() -> Vec<Defect> {
    let of_partition = |(defect, cases): (Defect, &str)| {
        let cases: String = cases.split(' ').map(|case| format!("{PARTITION}/{case} ")).collect();
        defect.caught_by(&cases)
    };
    requests().into_iter().chain(answers()).map(of_partition).collect()
}

fn requests() -> Vec<(Defect, &'static str)> {
    let impossible = |request: &mut Request| *request = vec![[Kind::EQUALLY.0, 99]];
    vec![
        (
            misreading(Kind::EQUALLY, "takes-the-size-as-a-count", |r| r[0][1] = 8 / r[0][1]),
            "equally",
        ),
        (
            misreading(Kind::BY_COUNTS, "repeats-the-first-count", |r| *r = vec![r[0]; r.len()]),
            "by_counts",
        ),
        (misreading(Kind::BY_COUNTS, "sorts-the-counts", |r| r.sort()), "by_counts"),
        (
            misreading(Kind::BY_COUNTS, "clamps-a-count", |r| r[0][1] = r[0][1].min(8)),
            "counts_too_large",
        ),
        (misreading(Kind::BY_AFFINITY_DOMAIN, "refuses-domains", impossible), "by_affinity_domain"),
        (misreading(Kind::BY_CSLICE, "refuses-slices", impossible), "by_cslice"),
        (
            misreading(Kind::EQUALLY, "does-what-it-denies", |r| r[0][0] = Kind::BY_COUNTS.0)
                .on_device(FUSSY),
            "unadvertised_kinds",
        ),
        (
            // A count and then the handles make two calls.
            misreading(Kind::EQUALLY, "drifts", |r| r[0][1] = 1 + (tick() / 2 % 2) as u32),
            "is_repeatable",
        ),
        (
            defect(PARTITION, "refuses-a-sub-device", |c| {
                if c.on_sub_device() { Err(Code::ERROR_INVALID_DEVICE) } else { c.forward() }
            }),
            "nests",
        ),
        (
            defect("urDevicePartition urDeviceGetInfo", "uses-up-the-device", |c| {
                static SPLIT: AtomicBool = AtomicBool::new(false);
                let split = SPLIT.fetch_or(c.is(PARTITION), SeqCst) && !c.is(PARTITION);
                let units = split && c.arg(QUERY) == word(Info::MAX_COMPUTE_UNITS);
                if units { c.reply_number(1) } else { c.forward() }
            }),
            "leaves_the_device_alone",
        ),
    ]
}

fn answers() -> Vec<(Defect, &'static str)> {
    let parents = "parts_know_their_parent";
    vec![
        (lie(Info::PARTITION_MAX_SUB_DEVICES, 1), "within_max_sub_devices"),
        (lie(Info::PARTITION_AFFINITY_DOMAIN, 0), "by_affinity_domain"),
        (lie(Info::MAX_COMPUTE_UNITS, 8), "equally by_counts by_affinity_domain by_cslice"),
        (lie(Info::PARENT_DEVICE, 0), "parts_know_their_parent nests"),
        (in_parts(Info::PLATFORM, "is-null-on-a-part", |c| c.reply_number(0)), parents),
        (
            in_parts(Info::TYPE, "differs-on-a-part", |c| {
                c.reply_number(word(ur_device_type_t::FPGA))
            }),
            parents,
        ),
        (
            in_parts(Info::PARTITION_TYPE, "is-cut-to-one-entry", |c| c.reply(&c.answer()?[..8])),
            "parts_report_the_request",
        ),
    ]
}
