//! The functions of extensions, which each driver gives out itself.

use std::{
    ffi::{CString, c_void},
    mem,
};

use urcts_adapter_core::Result;

use crate::{
    abilities::Abilities,
    driver::PlatformId,
    recording::{self, declared},
    sys::*,
};

pub const REQUIRED_SIZE: &str = "cl_intel_required_subgroup_size";
pub const USM: &str = "cl_intel_unified_shared_memory";

macro_rules! extensions {
    ($($name:ident: $signature:ty, $extension:expr;)*) => {
        /// Each function, if a device of the context has its extension.
        #[allow(non_snake_case)]
        pub struct Extensions {
            $(pub $name: $signature,)*
        }

        impl Extensions {
            pub fn find(platform: PlatformId, devices: &[Abilities]) -> Result<Self> {
                // An address alone does not show that the function works.
                let address = |name: &str, extension: Option<&str>| {
                    if extension.is_some_and(|name| !devices.iter().any(|d| d.has(name))) {
                        return Ok(std::ptr::null_mut());
                    }
                    platform.address(&CString::new(name).unwrap_or_default())
                };
                Ok(Self {
                    // SAFETY: the address is null, or that of the function with this signature.
                    $($name: unsafe {
                        let address = address(stringify!($name), $extension.into())?;
                        mem::transmute::<*mut c_void, $signature>(address)
                    },)*
                })
            }
        }
    };
}

extensions! {
    clHostMemAllocINTEL: clHostMemAllocINTEL_fn, USM;
    clDeviceMemAllocINTEL: clDeviceMemAllocINTEL_fn, USM;
    clSharedMemAllocINTEL: clSharedMemAllocINTEL_fn, USM;
    clMemBlockingFreeINTEL: clMemBlockingFreeINTEL_fn, USM;
    clSetKernelArgMemPointerINTEL: clSetKernelArgMemPointerINTEL_fn, USM;
    clEnqueueMemFillINTEL: clEnqueueMemFillINTEL_fn, USM;
    clEnqueueMemcpyINTEL: clEnqueueMemcpyINTEL_fn, USM;
    clCreateProgramWithILKHR: clCreateProgramWithILKHR_fn, "cl_khr_il_program";
    clCreateCommandBufferKHR: declared::Create, recording::EXTENSION;
    clFinalizeCommandBufferKHR: declared::Unary, recording::EXTENSION;
    clReleaseCommandBufferKHR: declared::Unary, recording::EXTENSION;
    clEnqueueCommandBufferKHR: declared::Enqueue, recording::EXTENSION;
    clCommandCopyBufferKHR: declared::CopyBuffer, recording::EXTENSION;
    clCommandFillBufferKHR: declared::FillBuffer, recording::EXTENSION;
    clCommandNDRangeKernelKHR: declared::Launch, recording::EXTENSION;
    // Intel's drivers have it under no extension's name.
    clGetDeviceFunctionPointerINTEL: clGetDeviceFunctionPointerINTEL_fn, None;
}
