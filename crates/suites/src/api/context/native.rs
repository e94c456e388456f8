//! A context's native handle.

use urcts_target::Reply;

use super::{fixtures::has_devices, works};
use crate::fixtures::{
    prelude::*,
    rig::{
        lifetime::{self, Native},
        opencl::Class,
    },
};

impl Native for ur_context_handle_t {
    const OPENCL: Class = Class("Context", 0x1080);

    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply> {
        cx.urContextGetNativeHandle(self, native)
    }

    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply> {
        let properties = [cx.tagged(ur_context_native_properties_t {
            isNativeHandleOwned: owned == Some(true),
            ..Default::default()
        })?];
        let (devices, properties) = ([cx.device], owned.map(|_| &properties[..]));
        cx.urContextCreateWithNativeHandle(native, cx.adapter, 1, &devices[..], properties, created)
    }
}

/// Every call gives the same native handle, from any thread.
#[case(urContextGetNativeHandle, Spec)]
fn is_stable(rig: &Rig) -> CaseResult {
    lifetime::native_is_stable(rig, rig.context)
}

/// A context that borrows a native handle has the device and
/// works, and so does the owner after its release.
#[case(urContextCreateWithNativeHandle, Spec)]
fn round_trip(cx: &Cx) -> CaseResult {
    lifetime::native_round_trip(cx, *cx.new_context(&[cx.device])?, |context| {
        has_devices(cx, context, &[cx.device])?;
        works(cx, context)
    })
}

/// The list of devices is optional.
#[case(urContextCreateWithNativeHandle, Spec)]
fn without_devices(cx: &Cx) -> CaseResult {
    let (context, created) = (cx.new_context(&[cx.device])?, Out::new());
    let native = lifetime::native(cx, *context)?;
    cx.urContextCreateWithNativeHandle(native, cx.adapter, 0, Null, Null, &created)?
        .ok_if_supported()?;
    let created = cx.made(&created, "phContext")?;
    let actual = lifetime::native(cx, *created)?;
    listing::same("the new object has another native handle", &[native], &[actual])
}

/// The native handle is released if it is owned, and only then.
#[case(urContextCreateWithNativeHandle, Spec)]
fn ownership(cx: &Cx) -> CaseResult {
    lifetime::native_ownership(cx, *cx.new_context(&[cx.device])?)
}

/// It may be called from simultaneous threads.
#[case(urContextCreateWithNativeHandle, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    lifetime::wraps_among_threads(cx, *cx.new_context(&[cx.device])?)
}
