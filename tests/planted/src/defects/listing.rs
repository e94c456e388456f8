//! Faults in the protocol of a count and an array, at every function that speaks it.

use super::prelude::*;

const STABLE: [&str; 3] = ["urPlatformGet", "urDeviceGet", "urDeviceGetSelected"];

pub fn all() -> Vec<Defect> {
    let several = || STABLE.into_iter().chain(["urDevicePartition"]);
    let any = several().chain(["urAdapterGet"]).flat_map(of_any_list);
    any.chain(several().flat_map(of_several)).chain(STABLE.map(unstable)).collect()
}

fn of_any_list(function: &'static str) -> [Defect; 3] {
    [
        defect(function, "counts-one-more-with-an-array", |c| {
            c.amend(COUNT, |count: u32| count + u32::from(c.arg(HANDLES) != 0))
        })
        .caught_by("exact_entries"),
        defect(function, "counts-the-places", |c| {
            c.amend(COUNT, |count: u32| count.max(c.arg(ENTRIES) as u32))
        })
        .caught_by("more_entries"),
        defect(function, "fills-spare-places", |c| {
            let all = c.list()?;
            c.write_at(HANDLES, 0, &vec![all[0]; c.arg(ENTRIES) as usize]);
            c.give(&all)
        })
        .caught_by("more_entries"),
    ]
}

fn of_several(function: &'static str) -> [Defect; 3] {
    [
        defect(function, "repeats-a-handle", |c| {
            let all = c.list()?;
            c.give(&vec![all[0]; all.len()])
        })
        .caught_by("exact_entries"),
        defect(function, "overruns-a-short-array", |c| c.with(ENTRIES, u64::MAX).give(&c.list()?))
            .caught_by("fewer_entries")
            .saying("writes outside"),
        defect(function, "counts-what-it-wrote", |c| match c.arg(ENTRIES) as u32 {
            0 => c.forward(),
            entries => c.amend(COUNT, |count: u32| count.min(entries)),
        })
        .caught_by("fewer_entries"),
    ]
}

fn unstable(function: &'static str) -> Defect {
    defect(function, "changes-its-order", |c| {
        let mut all = c.list()?;
        if c.arg(HANDLES) != 0 && tick() % 2 == 1 {
            all.reverse();
        }
        c.give(&all)
    })
    .caught_by("stable_order")
}
