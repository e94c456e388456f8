//! The functions that are CUDA's under another name.

use std::ffi::{c_char, c_int, c_uint};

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
}
