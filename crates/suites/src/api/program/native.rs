//! A program's native handle.

use urcts_target::Reply;

use super::{fixtures::belongs_to, runs_iota};
use crate::fixtures::{
    prelude::*,
    programs::executable,
    rig::{
        lifetime::{self, Native},
        opencl::Class,
        standard::STANDARD,
    },
};

impl Native for ur_program_handle_t {
    const OPENCL: Class = Class("Program", 0x1160);

    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply> {
        cx.urProgramGetNativeHandle(self, native)
    }

    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply> {
        let properties = [cx.tagged(ur_program_native_properties_t {
            isNativeHandleOwned: owned == Some(true),
            ..Default::default()
        })?];
        let context = cx.get(self, ur_program_info_t::CONTEXT)?;
        cx.urProgramCreateWithNativeHandle(native, context, owned.map(|_| &properties[..]), created)
    }
}

/// Every call gives the same native handle, from any thread.
#[case(urProgramGetNativeHandle, Spec)]
fn is_stable(rig: &Rig) -> CaseResult {
    lifetime::native_is_stable(rig, rig.program(&STANDARD)?)
}

/// A program that borrows an executable's native handle runs, and
/// so does the owner after its release.
#[case(urProgramCreateWithNativeHandle, Spec)]
fn round_trip(rig: &Rig) -> CaseResult {
    lifetime::native_round_trip(rig, *executable(rig)?, |program| {
        belongs_to(rig, program)?;
        runs_iota(rig, program)
    })
}

/// The native handle is released if it is owned, and only then.
#[case(urProgramCreateWithNativeHandle, Spec)]
fn ownership(rig: &Rig) -> CaseResult {
    lifetime::native_ownership(rig, *executable(rig)?)
}

/// It may be called from simultaneous threads.
#[case(urProgramCreateWithNativeHandle, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::wraps_among_threads(rig, *executable(rig)?)
}
