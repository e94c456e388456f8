//! Nothing can run device code here. The driver poses as one whose compiler is not installed, so no
//! module loads and no handle of a module or a function is valid.

use crate::{context::current, status::*};

const JIT_COMPILER_NOT_FOUND: std::ffi::c_uint = 221;

/// The caller clears the arguments away, so those that are not read need not be declared.
macro_rules! refuse {
    ($status:ident: $($name:ident)*) => {
        export! { $(fn $name() { current().and(Err($status)) })* }
    };
}

refuse!(JIT_COMPILER_NOT_FOUND: cuModuleLoadDataEx cuLinkCreate_v2);
refuse!(INVALID_HANDLE: cuModuleUnload cuModuleGetFunction cuModuleGetGlobal_v2);
refuse!(INVALID_HANDLE: cuLinkAddData_v2 cuLinkComplete cuLinkDestroy);
refuse!(INVALID_HANDLE: cuFuncGetAttribute cuOccupancyMaxActiveBlocksPerMultiprocessor);
refuse!(INVALID_HANDLE: cuLaunchKernel cuLaunchCooperativeKernel);
