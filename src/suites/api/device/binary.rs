//! Binary selection.

use std::ffi::CStr;

use crate::suites::api::prelude::*;

const TARGETS: [&CStr; 8] = [
    UR_DEVICE_BINARY_TARGET_SPIRV32,
    UR_DEVICE_BINARY_TARGET_SPIRV64,
    UR_DEVICE_BINARY_TARGET_SPIRV64_X86_64,
    UR_DEVICE_BINARY_TARGET_SPIRV64_GEN,
    UR_DEVICE_BINARY_TARGET_SPIRV64_FPGA,
    UR_DEVICE_BINARY_TARGET_NVPTX64,
    UR_DEVICE_BINARY_TARGET_AMDGCN,
    UR_DEVICE_BINARY_TARGET_NATIVE_CPU,
];
const FOREIGN: &CStr = c"urcts-no-such-target";

/// The target of the binary that the device picks, or `None` if it finds none suitable.
fn select(cx: &Cx, targets: &[&'static CStr]) -> Step<Option<&'static CStr>> {
    let blank = cx.tagged(ur_device_binary_t::default())?;
    let binary =
        |target: &&CStr| ur_device_binary_t { pDeviceTargetSpec: target.as_ptr(), ..blank };
    let (binaries, index) = (targets.iter().map(binary).collect::<Vec<_>>(), Out::<u32>::new());
    let pick = || {
        let reply =
            cx.urDeviceSelectBinary(cx.device, &binaries[..], binaries.len() as u32, &index)?;
        if reply.code == Code::ERROR_INVALID_BINARY {
            return Ok(None);
        }
        if reply.code != Code::SUCCESS {
            let expected = "UR_RESULT_SUCCESS or UR_RESULT_ERROR_INVALID_BINARY";
            return Err(reply.miscoded("a selection is refused with the wrong code", expected));
        }
        let index = index.get("pSelectedBinary")? as usize;
        ensure(
            index < targets.len(),
            "the index is past the binaries",
            format_args!("below {}", targets.len()),
            index,
        )?;
        Ok(Some(targets[index]))
    };
    pick().during(format_args!("among {targets:?}"))
}

/// The target that the device likes best of those that the spec names.
pub fn runnable(cx: &Cx) -> Step<&'static CStr> {
    select(cx, &TARGETS)?
        .ok_or_else(|| skip(Optional, "the device runs none of the spec's binary targets"))
}

/// A binary is found wherever it stands in the list. That it is always the same one is our inference,
/// since two may be equally appropriate.
#[case(urDeviceSelectBinary, Spec)]
pub fn ignores_order(cx: &Cx) -> Verdict {
    let best = runnable(cx)?;
    let mut targets = TARGETS;
    for _ in 0..TARGETS.len() {
        targets.rotate_left(1);
        let chosen = select(cx, &targets)?;
        let same = ensure_eq("the choice depends on the order of the binaries", Some(best), chosen);
        if chosen.is_some() { inferred(same) } else { same }?;
    }
    Ok(())
}

/// A suitable binary is found alone, and among ones that no device runs.
#[case(urDeviceSelectBinary, Spec)]
pub fn finds_the_suitable_one(cx: &Cx) -> Verdict {
    let best = runnable(cx)?;
    for targets in [&[best][..], &[FOREIGN, best], &[best, FOREIGN], &[FOREIGN, FOREIGN, best]] {
        ensure_eq("the one suitable binary is not selected", Some(best), select(cx, targets)?)?;
    }
    Ok(())
}

/// With no suitable binary it gives `INVALID_BINARY`.
#[case(urDeviceSelectBinary, Spec)]
pub fn none_suitable(cx: &Cx) -> Verdict {
    ensure_eq("a binary for no known target is selected", None, select(cx, &[FOREIGN, FOREIGN])?)
}

/// It may be called from simultaneous threads.
#[case(urDeviceSelectBinary, Spec)]
pub fn simultaneous_calls(cx: &Cx) -> Verdict {
    threads::agree(|| select(cx, &TARGETS))
}
