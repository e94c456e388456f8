//! OpenCL's declarations.

#![allow(nonstandard_style, unsafe_op_in_unsafe_fn, unused, clippy::all)]
#![allow(clippy::undocumented_unsafe_blocks)]

include!("generated.rs");

// `cl_khr_kernel_clock` is newer than the headers.
pub const CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR: u32 = 0x1076;
pub const CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR: u32 = 1 << 0;
pub const CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR: u32 = 1 << 1;
pub const CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR: u32 = 1 << 2;

// No published header declares this one.
pub type clGetDeviceFunctionPointerINTEL_fn = Option<
    unsafe extern "C" fn(
        cl_device_id,
        cl_program,
        *const std::ffi::c_char,
        *mut cl_ulong,
    ) -> cl_int,
>;
