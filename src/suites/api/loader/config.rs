//! Loader configurations.

use std::ffi::{CString, c_void};

use crate::suites::{
    api::prelude::*,
    rig::lifetime::{self, references},
};

/// Each call makes a new configuration with one reference.
#[case(urLoaderConfigCreate, Spec)]
pub fn starts_with_one_reference(cx: &Cx) -> Verdict {
    let (first, second) = (cx.loader_config()?, cx.loader_config()?);
    listing::distinct("two calls give one configuration", &[*first, *second])?;
    ensure_eq("a new configuration does not have one reference", 1, references(cx, *first)?)
}

/// It adds one reference.
#[case(urLoaderConfigRetain, Spec)]
pub fn adds_a_reference(cx: &Cx) -> Verdict {
    lifetime::adds_a_reference(cx, *cx.loader_config()?)
}

/// It removes one reference, and the last one can be released.
#[case(urLoaderConfigRelease, Spec)]
pub fn removes_a_reference(cx: &Cx) -> Verdict {
    let config = cx.loader_config()?;
    lifetime::counts_releases(cx, *config)?;
    config.release()
}

/// Simultaneous threads may retain, query and release one configuration,
/// and no count is lost.
#[case(urLoaderConfigRelease, Spec)]
pub fn simultaneous_calls(cx: &Cx) -> Verdict {
    let config = cx.loader_config()?;
    let (handle, before) = (*config, references(cx, *config)?);
    threads::agree(|| {
        cx.urLoaderConfigRetain(handle)?.ok()?;
        let layers = cx.available_layers(handle)?;
        cx.urLoaderConfigRelease(handle)?.ok().map(|()| layers)
    })?;
    ensure_eq("simultaneous retains and releases lose count", before, references(cx, handle)?)
}

fn enable(cx: &Cx, name: &str, code: Code, message: &str) -> Verdict {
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
pub fn available_layers(cx: &Cx) -> Verdict {
    layers(cx)?
        .iter()
        .try_for_each(|name| enable(cx, name, Code::SUCCESS, "an available layer is refused"))
}

/// An unknown name gives `LAYER_NOT_PRESENT`.
#[case(urLoaderConfigEnableLayer, Spec)]
pub fn unknown_layer(cx: &Cx) -> Verdict {
    let message = "an unknown layer is not refused as the spec says";
    enable(cx, "URCTS_NO_SUCH_LAYER", Code::ERROR_LAYER_NOT_PRESENT, message)
}

/// A part of a layer's name is no layer, so it gives
/// `LAYER_NOT_PRESENT`.
#[case(urLoaderConfigEnableLayer, Spec)]
pub fn part_of_a_name(cx: &Cx) -> Verdict {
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
pub fn is_accepted(pristine: &Pristine) -> Verdict {
    extern "C" fn locate(_: *mut c_void) -> ur_code_location_t {
        let name = c"main".as_ptr();
        ur_code_location_t { functionName: name, sourceFile: name, lineNumber: 1, columnNumber: 1 }
    }
    let config = pristine.loader_config()?;
    pristine.urLoaderConfigSetCodeLocationCallback(*config, Some(locate), Null)?.ok()?;
    pristine.urLoaderInit(ur_device_init_flags_t(0), *config)?.ok()?;
    let adapters = pristine.adapters()?.len();
    ensure(
        adapters > pristine.position[0],
        "the adapter under test is gone",
        "it is listed",
        "it is not",
    )
}

/// With mocking on, the mock adapter is the only one.
#[case(urLoaderConfigSetMockingEnabled, Spec)]
pub fn lists_only_the_mock(pristine: &Pristine) -> Verdict {
    let config = pristine.loader_config()?;
    pristine.urLoaderConfigSetMockingEnabled(*config, 1)?.ok()?;
    pristine.urLoaderInit(ur_device_init_flags_t(0), *config)?.ok()?;
    let adapters = pristine.adapters()?.len();
    require(adapters > 0, NotApplicable, "the loader comes without its mock adapter")?;
    ensure_eq("with mocking on, there are other adapters than the mock", 1, adapters)
}
