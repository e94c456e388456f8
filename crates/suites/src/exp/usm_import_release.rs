//! Importing host memory for faster copies. Nothing else that the spec promises can be seen.

use super::prelude::*;
use crate::fixtures::rig::{
    Made,
    host::{PAGES, pages, serves_copies},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    adjust,
    spending: &["urUSMImportExp", "urUSMReleaseExp"],
    undoing: &[("urUSMImportExp", "urUSMReleaseExp", &["hContext", "pMem"])],
    ..Feature::new("exp_usm_import_release", &[(unadvertised("import of host memory"), All)])
};

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    let value = match (valid.arguments.function.name.as_str(), param.name.as_str()) {
        (_, "size") => Value::Scalar(PAGES as u64),
        ("urUSMImportExp", "pMem") => Value::at(pages(calls.rig()?) as u64),
        (_, "pMem") => Value::at(calls.output("urUSMImportExp", "pMem")?),
        _ => return Ok(()),
    };
    valid.arguments.set(&param.name, value);
    Ok(())
}

fn import(rig: &Rig, start: *mut c_void) -> Step<Made<'_, *mut c_void>> {
    rig.urUSMImportExp(rig.context, start, PAGES)?.ok_if_supported()?;
    Ok(rig.until_the_end(start, |cx, start| cx.urUSMReleaseExp(cx.context, start)))
}

/// Copies from and to the memory have its present content, however often the host changes that.
#[case(urUSMImportExp, Spec)]
fn keeps_copies_right(rig: &Rig) -> CaseResult {
    let start = *import(rig, pages(rig))?;
    [1, 3].into_iter().try_for_each(|seed| serves_copies(rig, start, seed))
}

/// The memory still serves copies, and can be imported again.
#[case(urUSMReleaseExp, Spec)]
fn leaves_the_memory(rig: &Rig) -> CaseResult {
    let imported = import(rig, pages(rig))?;
    let start = *imported;
    imported.give_back()?;
    serves_copies(rig, start, 1)?;
    serves_copies(rig, *import(rig, start)?, 3)
}
