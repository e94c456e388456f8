//! A kernel's native handle.

use super::{create::belongs_to, runs_as_iota};
use crate::{
    suites::{
        api::prelude::*,
        rig::{
            lifetime::{self, Native},
            opencl::Class,
            standard::STANDARD,
        },
    },
    target::Reply,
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
pub fn is_stable(rig: &Rig) -> Verdict {
    lifetime::native_is_stable(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// A kernel that borrows a native handle runs, and so does the
/// owner after its release.
#[case(urKernelCreateWithNativeHandle, Spec)]
pub fn round_trip(rig: &Rig) -> Verdict {
    lifetime::native_round_trip(rig, rig.kernel(&STANDARD, c"iota")?, |kernel| {
        belongs_to(rig, kernel)?;
        runs_as_iota(rig, kernel)
    })
}

/// Without a program it gives a kernel that runs, or
/// `INVALID_NULL_HANDLE`.
#[case(urKernelCreateWithNativeHandle, Spec)]
pub fn without_a_program(rig: &Rig) -> Verdict {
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
pub fn ownership(rig: &Rig) -> Verdict {
    lifetime::native_ownership(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// It may be called from simultaneous threads.
#[case(urKernelCreateWithNativeHandle, Spec)]
pub fn simultaneous_calls(rig: &Rig) -> Verdict {
    lifetime::wraps_among_threads(rig, rig.kernel(&STANDARD, c"iota")?)
}
