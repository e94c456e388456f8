//! Loader configurations.

use std::ffi::{CString, c_void};

use crate::fixtures::{
    prelude::*,
    rig::lifetime::{self, references},
};

/// Each call makes a new configuration with one reference.
#[case(urLoaderConfigCreate, Spec)]
fn starts_with_one_reference(cx: &Cx) -> CaseResult {
    let (first, second) = (cx.loader_config()?, cx.loader_config()?);
    listing::distinct("two calls give one configuration", &[*first, *second])?;
    ensure_eq("a new configuration does not have one reference", 1, references(cx, *first)?)
}

/// It adds one reference.
#[case(urLoaderConfigRetain, Spec)]
fn adds_a_reference(cx: &Cx) -> CaseResult {
    lifetime::adds_a_reference(cx, *cx.loader_config()?)
}

/// It removes one reference, and the last one can be released.
#[case(urLoaderConfigRelease, Spec)]
fn removes_a_reference(cx: &Cx) -> CaseResult {
    let config = cx.loader_config()?;
    lifetime::counts_releases(cx, *config)?;
    config.release()
}

/// Simultaneous threads may retain, query and release one configuration,
/// and no count is lost.
#[case(urLoaderConfigRelease, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    let config = cx.loader_config()?;
    let (handle, before) = (*config, references(cx, *config)?);
    threads::agree(|| {
        cx.urLoaderConfigRetain(handle)?.ok()?;
        let layers = cx.available_layers(handle)?;
        cx.urLoaderConfigRelease(handle)?.ok().map(|()| layers)
    })?;
    ensure_eq("simultaneous retains and releases lose count", before, references(cx, handle)?)
}

fn enable(cx: &Cx, name: &str, code: Code, message: &str) -> CaseResult {
    let name = CString::new(name).unwrap_or_default();
    cx.urLoaderConfigEnableLayer(*cx.loader_config()?, name.as_c_str())?.returns(code, message)
}

fn layers(cx: &Cx) -> Step<Vec<String>> {
    let layers = cx.available_layers(*cx.loader_config()?)?;
    require(!layers.is_empty(), NotApplicable, "the loader has no layers")?;
    Ok(layers)
}

/// Each of `AVAILABLE_LAYERS` can be enabled.
#[case(urLoaderConfigEnableLayer, Spec)]
fn available_layers(cx: &Cx) -> CaseResult {
    layers(cx)?
        .iter()
        .try_for_each(|name| enable(cx, name, Code::SUCCESS, "an available layer is refused"))
}

/// An unknown name gives `LAYER_NOT_PRESENT`.
#[case(urLoaderConfigEnableLayer, Spec)]
fn unknown_layer(cx: &Cx) -> CaseResult {
    let message = "an unknown layer is not refused as the spec says";
    enable(cx, "URCTS_NO_SUCH_LAYER", Code::ERROR_LAYER_NOT_PRESENT, message)
}

/// A part of a layer's name is no layer, so it gives
/// `LAYER_NOT_PRESENT`.
#[case(urLoaderConfigEnableLayer, Spec)]
fn part_of_a_name(cx: &Cx) -> CaseResult {
    let layers = layers(cx)?;
    let mut part = layers[0].clone();
    part.pop();
    require(
        !part.is_empty() && !layers.contains(&part),
        NotApplicable,
        "no part of a name is free to try",
    )?;
    enable(
        cx,
        &part,
        Code::ERROR_LAYER_NOT_PRESENT,
        "an unknown layer is not refused as the spec says",
    )
}

/// A loader starts and works with a callback set.
#[case(urLoaderConfigSetCodeLocationCallback, Spec)]
fn is_accepted(process: &FreshProcess) -> CaseResult {
    extern "C" fn locate(_: *mut c_void) -> ur_code_location_t {
        let name = c"main".as_ptr();
        ur_code_location_t { functionName: name, sourceFile: name, lineNumber: 1, columnNumber: 1 }
    }
    let config = process.loader_config()?;
    process.urLoaderConfigSetCodeLocationCallback(*config, Some(locate), Null)?.ok()?;
    process.urLoaderInit(ur_device_init_flags_t(0), *config)?.ok()?;
    let adapters = process.adapters()?.len();
    ensure(
        adapters > process.position[0],
        "the adapter under test is gone",
        "it is listed",
        "it is not",
    )
}

/// With mocking on, the mock adapter is the only one.
#[case(urLoaderConfigSetMockingEnabled, Spec)]
fn lists_only_the_mock(process: &FreshProcess) -> CaseResult {
    let config = process.loader_config()?;
    process.urLoaderConfigSetMockingEnabled(*config, 1)?.ok()?;
    process.urLoaderInit(ur_device_init_flags_t(0), *config)?.ok()?;
    let adapters = process.adapters()?.len();
    require(adapters > 0, NotApplicable, "the loader comes without its mock adapter")?;
    ensure_eq("with mocking on, there are other adapters than the mock", 1, adapters)
}
