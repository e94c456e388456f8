//! A kernel's native handle.

use urcts_target::Reply;

use super::fixtures::belongs_to;
use crate::fixtures::{
    prelude::*,
    programs::runs_as_iota,
    rig::{
        lifetime::{self, Native},
        opencl::Class,
        standard::STANDARD,
    },
};

impl Native for ur_kernel_handle_t {
    const OPENCL: Class = Class("Kernel", 0x1192);

    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply> {
        cx.urKernelGetNativeHandle(self, native)
    }

    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply> {
        let properties = [cx.tagged(ur_kernel_native_properties_t {
            isNativeHandleOwned: owned == Some(true),
            ..Default::default()
        })?];
        let properties = owned.map(|_| &properties[..]);
        let context = cx.get(self, ur_kernel_info_t::CONTEXT)?;
        let program = cx.get(self, ur_kernel_info_t::PROGRAM)?;
        cx.urKernelCreateWithNativeHandle(native, context, program, properties, created)
    }
}

/// Every call gives the same native handle, from any thread.
#[case(urKernelGetNativeHandle, Spec)]
fn is_stable(rig: &Rig) -> CaseResult {
    lifetime::native_is_stable(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// A kernel that borrows a native handle runs, and so does the
/// owner after its release.
#[case(urKernelCreateWithNativeHandle, Spec)]
fn round_trip(rig: &Rig) -> CaseResult {
    lifetime::native_round_trip(rig, rig.kernel(&STANDARD, c"iota")?, |kernel| {
        belongs_to(rig, kernel)?;
        runs_as_iota(rig, kernel)
    })
}

/// Without a program it gives a kernel that runs, or
/// `INVALID_NULL_HANDLE`.
#[case(urKernelCreateWithNativeHandle, Spec)]
fn without_a_program(rig: &Rig) -> CaseResult {
    let (native, kernel) = (lifetime::native(rig, rig.kernel(&STANDARD, c"iota")?)?, Out::new());
    let none = ur_program_handle_t::NULL;
    let reply = rig.urKernelCreateWithNativeHandle(native, rig.context, none, Null, &kernel)?;
    if reply.code == Code::ERROR_INVALID_NULL_HANDLE {
        return reply.left_outputs_alone();
    }
    reply.ok_if_supported()?;
    runs_as_iota(rig, *rig.made(&kernel, "phKernel")?)
}

/// The native handle is released if it is owned, and only then.
#[case(urKernelCreateWithNativeHandle, Spec)]
fn ownership(rig: &Rig) -> CaseResult {
    lifetime::native_ownership(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// It may be called from simultaneous threads.
#[case(urKernelCreateWithNativeHandle, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::wraps_among_threads(rig, rig.kernel(&STANDARD, c"iota")?)
}
