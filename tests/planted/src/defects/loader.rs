//! Defects of the functions that only a loader has.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::prelude::*;
use crate::loader::LAYERS;

/// Once `functions`' first has been called `calls` times, `urAdapterGet` lists so many `copies`.
fn changing_adapters(functions: &'static str, name: &str, calls: u64, copies: usize) -> Defect {
    static CHANGED: AtomicBool = AtomicBool::new(false);
    defect(functions, name, move |c| {
        if !c.is("urAdapterGet") {
            CHANGED.store(tick() + 1 >= calls, SeqCst);
        } else if CHANGED.load(SeqCst) {
            return c.give(&c.list()?.repeat(copies));
        }
        c.forward()
    })
}

pub fn all() -> Vec<Defect> {
    let (enable, selected) = ("urLoaderConfigEnableLayer", "urDeviceGetSelected");
    let get = |c: &Call| c.other("urDeviceGet", &c.words);
    vec![
        defect("urLoaderConfigCreate", "is-a-singleton", |c| c.amend("phLoaderConfig", |_| 1u64))
            .caught_by("starts_with_one_reference"),
        lie(ur_loader_config_info_t::REFERENCE_COUNT, 0)
            .caught_by("urLoaderConfigCreate/starts_with_one_reference"),
        defect("urLoaderConfigRetain", "does-nothing", |_| Ok(())).caught_by("adds_a_reference"),
        defect("urLoaderConfigRelease", "does-nothing", |_| Ok(()))
            .caught_by("removes_a_reference"),
        defect(enable, "knows-only-the-first", |c| {
            match LAYERS.starts_with(c.text("pLayerName")) {
                true => c.forward(),
                false => Err(Code::ERROR_LAYER_NOT_PRESENT),
            }
        })
        .caught_by("available_layers"),
        defect(enable, "accepts-anything", |_| Ok(())).caught_by("unknown_layer"),
        defect(enable, "matches-a-part", |c| {
            if LAYERS.contains(c.text("pLayerName")) { Ok(()) } else { c.forward() }
        })
        .caught_by("part_of_a_name"),
        changing_adapters(
            "urLoaderConfigSetCodeLocationCallback urAdapterGet",
            "loses-adapters",
            1,
            0,
        )
        .caught_by("is_accepted"),
        changing_adapters(
            "urLoaderConfigSetMockingEnabled urAdapterGet",
            "keeps-the-real-ones",
            1,
            2,
        )
        .caught_by("lists_only_the_mock"),
        changing_adapters("urLoaderInit urAdapterGet", "loads-again", 2, 2).caught_by("repeats"),
        Defect { in_loader: true, ..defect("urAdapterGet", "works-before-init", Call::to_adapter) }
            .caught_by("urLoaderInit/comes_first"),
        defect("urLoaderInit", "needs-a-config", |c| match c.arg("hLoaderConfig") {
            0 => Err(Code::ERROR_INVALID_NULL_HANDLE),
            _ => c.forward(),
        })
        .caught_by("without_a_config"),
        defect("urLoaderTearDown", "dies", |_| crash())
            .caught_by("after_use")
            .catch(Catch::Each("crash")),
        defect(selected, "accepts-no-entries", |c| c.give(&c.list()?)).caught_by("no_entries"),
        defect(selected, "selects-one", move |c| {
            get(c).with("DeviceType", word(ur_device_type_t::DEFAULT)).forward()
        })
        .caught_by("selects_all_by_default"),
        defect(selected, "ignores-the-selector", move |c| get(c).forward())
            .caught_by("selects_cpus selects_gpus"),
    ]
}
