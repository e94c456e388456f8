//! A sampler's native handle.

use urcts_target::Reply;

use super::{ANY, is_reported};
use crate::fixtures::{
    prelude::*,
    rig::{
        lifetime::{self, Native},
        opencl::Class,
    },
};

impl Native for ur_sampler_handle_t {
    const OPENCL: Class = Class("Sampler", 0x1150);

    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply> {
        cx.urSamplerGetNativeHandle(self, native)
    }

    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply> {
        let properties = [cx.tagged(ur_sampler_native_properties_t {
            isNativeHandleOwned: owned == Some(true),
            ..Default::default()
        })?];
        let context = cx.get(self, ur_sampler_info_t::CONTEXT)?;
        cx.urSamplerCreateWithNativeHandle(native, context, owned.map(|_| &properties[..]), created)
    }
}

/// Every call gives the same native handle, from any thread.
#[case(urSamplerGetNativeHandle, Spec)]
fn is_stable(rig: &Rig) -> CaseResult {
    lifetime::native_is_stable(rig, *rig.new_sampler(rig.context, ANY)?)
}

/// A sampler that borrows a native handle has its mode, and so
/// has the owner after its release.
#[case(urSamplerCreateWithNativeHandle, Spec)]
fn round_trip(rig: &Rig) -> CaseResult {
    let sampler = rig.new_sampler(rig.context, ANY)?;
    lifetime::native_round_trip(rig, *sampler, |sampler| is_reported(rig, ANY, sampler))
}

/// The native handle is released if it is owned, and only then.
#[case(urSamplerCreateWithNativeHandle, Spec)]
fn ownership(rig: &Rig) -> CaseResult {
    lifetime::native_ownership(rig, *rig.new_sampler(rig.context, ANY)?)
}

/// It may be called from simultaneous threads.
#[case(urSamplerCreateWithNativeHandle, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::wraps_among_threads(rig, *rig.new_sampler(rig.context, ANY)?)
}
