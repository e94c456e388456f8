//! A platform's native handle.

use crate::fixtures::prelude::*;

impl Cx {
    /// A skip if the adapter has no native handles.
    pub fn native_platform(&self, platform: ur_platform_handle_t) -> Step<ur_native_handle_t> {
        let native = Out::new();
        self.urPlatformGetNativeHandle(platform, &native)?.ok_if_supported()?;
        native.get("phNativePlatform")
    }
}

fn wrap(cx: &Cx, with_properties: bool) -> Step<ur_platform_handle_t> {
    let (native, platform) = (cx.native_platform(cx.platform)?, Out::<ur_platform_handle_t>::new());
    let properties = [cx.tagged(ur_platform_native_properties_t::default())?];
    let properties = with_properties.then_some(&properties[..]);
    cx.urPlatformCreateWithNativeHandle(native, cx.adapter, properties, &platform)?
        .ok_if_supported()?;
    let platform = platform.get("phPlatform")?;
    ensure(!platform.0.is_null(), "the call succeeds with a null handle", "a handle", platform)
        .showing(Symptom::NoOutput)?;
    Ok(platform)
}

/// Every call gives the same native handle, from any thread.
#[case(urPlatformGetNativeHandle, Spec)]
fn is_stable(cx: &Cx) -> CaseResult {
    threads::agree(|| cx.native_platform(cx.platform))
}

/// With or without properties, the result is the platform that
/// the native handle came from: it has that native handle and gives the same answers.
#[case(urPlatformCreateWithNativeHandle, Spec)]
fn round_trip(cx: &Cx) -> CaseResult {
    for with_properties in [false, true] {
        let platform = wrap(cx, with_properties)?;
        let (expected, actual) = (cx.native_platform(cx.platform)?, cx.native_platform(platform)?);
        listing::same("the new platform has another native handle", &[expected], &[actual])?;
        let alike = cx.steady_answers(platform)? == cx.steady_answers(cx.platform)?;
        ensure(alike, "the new platform gives other answers", "the same answers", "others")?;
    }
    Ok(())
}

/// It may be called from simultaneous threads.
#[case(urPlatformCreateWithNativeHandle, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| cx.native_platform(wrap(cx, false)?))
}
