//! CUDA's linker, and what its newer drivers tell about kernels.

use std::{ffi::CStr, ptr, slice};

use urcts_adapter_core::Result;
use urcts_api::ur_result_t;

use super::CudaDriver;
use crate::{
    calls::{call, entry},
    module::{Log, terminated},
    status::{INVALID_VALUE, Outcome},
    sys::{cuda::*, cuda_12_4::LibCuda12_4},
};

fn input_type(binary: &[u8]) -> CUjitInputType {
    match binary {
        [0x7f, b'E', b'L', b'F', ..] => CU_JIT_INPUT_CUBIN,
        [0x50, 0xed, 0x55, 0xba, ..] => CU_JIT_INPUT_FATBINARY,
        _ => CU_JIT_INPUT_PTX,
    }
}

/// A cubin for the current device.
pub fn link(driver: &CudaDriver, binaries: &[Vec<u8>]) -> Result<Vec<u8>> {
    let (library, mut log, mut state) = (&driver.library, Log::new(), ptr::null_mut());
    let mut inputs: Vec<_> = binaries.iter().map(|binary| terminated(binary)).collect();
    let (count, options, values) = log.options();
    // SAFETY: the log and the inputs outlive the state, which owns the cubin until it is destroyed.
    unsafe {
        call!(driver, [entry!(library.cuLinkCreate_v2)](count, options, values, &mut state))?;
        let add = |input: &mut Vec<u8>| {
            let (kind, size, data) = (input_type(input), input.len(), input.as_mut_ptr().cast());
            let (add, name) = (entry!(library.cuLinkAddData_v2), c"program".as_ptr());
            call!(driver, [add](state, kind, data, size, name, 0, ptr::null_mut(), ptr::null_mut()))
        };
        let (mut cubin, mut size) = (ptr::null_mut(), 0);
        let linked = inputs.iter_mut().try_for_each(add).and_then(|()| {
            call!(driver, [entry!(library.cuLinkComplete)](state, &mut cubin, &mut size))?;
            Ok(slice::from_raw_parts(cubin.cast::<u8>(), size).to_vec())
        });
        library.cuLinkDestroy(state);
        linked.map_err(|error| log.explain(&error, ur_result_t::ERROR_PROGRAM_LINK_FAILURE))
    }
}

/// The name and the handle of each kernel.
///
/// # Safety
/// The module is loaded.
pub unsafe fn list(
    driver: &CudaDriver,
    newer: &LibCuda12_4,
    module: CUmodule,
) -> Result<Vec<(String, usize)>> {
    let mut count = 0;
    // SAFETY: the array has `count` places, and a name lasts as long as its module.
    unsafe {
        call!(driver, [entry!(newer.cuModuleGetFunctionCount)](&mut count, module))?;
        let mut functions = vec![ptr::null_mut(); count as usize];
        if count > 0 {
            let enumerate = entry!(newer.cuModuleEnumerateFunctions);
            call!(driver, [enumerate](functions.as_mut_ptr(), count, module))?;
        }
        let named = |function: CUfunction| {
            let mut name = ptr::null();
            call!(driver, [entry!(newer.cuFuncGetName)](&mut name, function))?;
            Ok((CStr::from_ptr(name).to_string_lossy().into_owned(), function as usize))
        };
        functions.into_iter().map(named).collect()
    }
}

/// The size of each parameter. The driver has no count, and refuses the index after the last.
///
/// # Safety
/// The function's module is loaded.
pub unsafe fn parameters(
    driver: &CudaDriver,
    newer: &LibCuda12_4,
    function: CUfunction,
) -> Result<Vec<usize>> {
    let size_of = |index| {
        let (get, mut offset, mut size) = (entry!(newer.cuFuncGetParamInfo), 0, 0);
        // SAFETY: both are writable, and the caller vouches for the function.
        let found = unsafe { call!(driver, [get](function, index, &mut offset, &mut size)) };
        found.map(|()| size).unless(&[INVALID_VALUE]).transpose()
    };
    (0..).map_while(size_of).collect()
}
