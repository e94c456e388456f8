//! Each argument ignored, for the core functions.

use super::prelude::*;

const EXTENTS: [&str; 9] = [
    "size",
    "patternSize",
    "length",
    "width",
    "height",
    "count",
    "numArgs",
    "workDim",
    "numWorkDim",
];

pub fn ignored(function: &'static Function) -> Vec<Defect> {
    let is_core = !function.name.ends_with("Exp") || function.name == LAUNCH;
    let params = function.settings.iter().filter(|param| is_core && !has_written_defects(param));
    let ignoring = |&param: &&'static str| {
        defect(function.name, &format!("ignores.{param}"), move |call| without(call, param))
            .generated("ignored argument")
    };
    params.map(ignoring).collect()
}

/// `commands`, `info` and `lifetime` have defects in these, and name the cases that must see them.
fn has_written_defects(param: &str) -> bool {
    ["blocking", "hNative", "propSize"].iter().any(|start| param.starts_with(start))
        || param.ends_with("WaitList")
}

/// An extent shrinks, since zero would only be refused. Anything else is zeroed.
fn without(call: &Call, param: &str) -> Done {
    match param {
        "region" => call.edited(param, |region: &mut [u64; 3]| *region = [1; 3]),
        _ if param.to_lowercase().ends_with("origin") => {
            call.edited(param, |origin: &mut [u64; 3]| *origin = [0; 3])
        }
        _ if EXTENTS.contains(&param) => call.with(param, call.arg(param).div_ceil(2)).forward(),
        _ => call.with(param, 0).forward(),
    }
}
