//! The functions that are CUDA's under another name.

use std::ffi::{c_char, c_int, c_uint, c_void};

use crate::{
    runtime::{cuda, on_device},
    sys::{cuda::*, hip::hipError_t},
};

fn anywhere(call: impl FnOnce(&LibCuda) -> c_uint) -> hipError_t {
    cuda().map_or_else(|code| code, call)
}

macro_rules! forward {
    ($($place:ident $hip:ident = $cuda:ident($($parameter:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $hip($($parameter: $type),*) -> hipError_t {
            // SAFETY: the two functions have one contract, which the caller keeps.
            $place(|cuda| unsafe { cuda.$cuda($($parameter),*) })
        }
    )*};
}

forward! {
    anywhere hipGetDeviceCount = cuDeviceGetCount(count: *mut c_int);
    anywhere hipDeviceGet = cuDeviceGet(device: *mut c_int, ordinal: c_int);
    anywhere hipDeviceGetName = cuDeviceGetName(text: *mut c_char, len: c_int, device: c_int);
    anywhere hipDeviceGetPCIBusId = cuDeviceGetPCIBusId(text: *mut c_char, len: c_int, device: c_int);
    anywhere hipDeviceGetUuid = cuDeviceGetUuid_v2(uuid: *mut CUuuid, device: c_int);
    anywhere hipDeviceTotalMem = cuDeviceTotalMem_v2(bytes: *mut usize, device: c_int);
    on_device hipMemGetInfo = cuMemGetInfo_v2(free: *mut usize, total: *mut usize);
    on_device hipStreamCreateWithFlags = cuStreamCreate(stream: *mut CUstream, flags: c_uint);
    on_device hipStreamDestroy = cuStreamDestroy_v2(stream: CUstream);
    on_device hipEventCreateWithFlags = cuEventCreate(event: *mut CUevent, flags: c_uint);
    on_device hipEventDestroy = cuEventDestroy_v2(event: CUevent);
    on_device hipEventRecord = cuEventRecord(event: CUevent, stream: CUstream);
    on_device hipEventSynchronize = cuEventSynchronize(event: CUevent);
    on_device hipEventElapsedTime = cuEventElapsedTime(ms: *mut f32, start: CUevent, end: CUevent);
    on_device hipEventQuery = cuEventQuery(event: CUevent);
    on_device hipStreamSynchronize = cuStreamSynchronize(stream: CUstream);
    on_device hipStreamWaitEvent = cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: c_uint);
    on_device hipStreamAddCallback = cuStreamAddCallback(
        stream: CUstream, callback: CUstreamCallback, data: *mut c_void, flags: c_uint
    );
    on_device hipMalloc = cuMemAlloc_v2(start: *mut u64, size: usize);
    on_device hipMallocManaged = cuMemAllocManaged(start: *mut u64, size: usize, flags: c_uint);
    on_device hipHostMalloc = cuMemHostAlloc(start: *mut *mut c_void, size: usize, flags: c_uint);
    on_device hipFree = cuMemFree_v2(start: u64);
    on_device hipHostFree = cuMemFreeHost(start: *mut c_void);
    on_device hipMemGetAddressRange = cuMemGetAddressRange_v2(start: *mut u64, size: *mut usize, at: u64);
    on_device hipMemsetD8Async = cuMemsetD8Async(to: u64, value: u8, count: usize, stream: CUstream);
    on_device hipMemsetD16Async = cuMemsetD16Async(to: u64, value: u16, count: usize, stream: CUstream);
    on_device hipMemsetD32Async = cuMemsetD32Async(to: u64, value: u32, count: usize, stream: CUstream);
    on_device hipMemPrefetchAsync = cuMemPrefetchAsync(at: u64, size: usize, to: c_int, stream: CUstream);
    on_device hipMemAdvise = cuMemAdvise(at: u64, size: usize, advice: c_uint, device: c_int);
    on_device hipModuleLoadDataEx = cuModuleLoadDataEx(
        module: *mut CUmodule, image: *const c_void, count: c_uint, options: *mut c_uint,
        values: *mut *mut c_void
    );
    on_device hipModuleUnload = cuModuleUnload(module: CUmodule);
    on_device hipModuleGetFunction = cuModuleGetFunction(
        function: *mut CUfunction, module: CUmodule, name: *const c_char
    );
    on_device hipModuleGetGlobal = cuModuleGetGlobal_v2(
        start: *mut u64, size: *mut usize, module: CUmodule, name: *const c_char
    );
    on_device hipFuncGetAttribute = cuFuncGetAttribute(value: *mut c_int, which: c_uint, of: CUfunction);
    on_device hipModuleLaunchKernel = cuLaunchKernel(
        function: CUfunction, x: c_uint, y: c_uint, z: c_uint, i: c_uint, j: c_uint, k: c_uint,
        shared: c_uint, stream: CUstream, values: *mut *mut c_void, extra: *mut *mut c_void
    );
}
