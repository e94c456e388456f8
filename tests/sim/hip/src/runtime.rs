//! What HIP has and the CUDA driver has not: an implicit start, and a current device.

use std::{
    cell::Cell,
    env,
    ffi::{CStr, c_char, c_int, c_uint},
    ptr,
    sync::LazyLock,
};

use crate::sys::{cuda::LibCuda, hip::*};

pub type Result<T = ()> = std::result::Result<T, hipError_t>;

pub fn check(status: c_uint) -> Result {
    if status == hipSuccess { Ok(()) } else { Err(status) }
}

pub fn status(body: impl FnOnce() -> Result) -> hipError_t {
    body().err().unwrap_or(hipSuccess)
}

pub fn version() -> c_int {
    match env::var("URCTS_SIM_HIP_VERSION").as_deref() {
        Ok("5") => 50_221_153,
        Ok("6") | Err(_) => 60_342_134,
        Ok("7") => 70_000_000,
        Ok(other) => panic!("there is no simulation of HIP {other}"),
    }
}

/// The started driver.
pub fn cuda() -> Result<&'static LibCuda> {
    // SAFETY: the soname is that of the library which the declarations describe.
    static CUDA: LazyLock<Option<LibCuda>> =
        LazyLock::new(|| unsafe { LibCuda::new("libcuda.so.1") }.ok());
    let cuda = CUDA.as_ref().ok_or(hipErrorNoDevice)?;
    // SAFETY: it may be called any number of times.
    check(unsafe { cuda.cuInit(0) }).map(|()| cuda)
}

thread_local! {
    static DEVICE: Cell<c_int> = const { Cell::new(0) };
}

/// Makes one driver call in the primary context of this thread's device.
pub fn on_device(call: impl FnOnce(&LibCuda) -> c_uint) -> hipError_t {
    status(|| {
        let (cuda, mut context) = (cuda()?, ptr::null_mut());
        // SAFETY: `context` is writable, and is never released.
        unsafe {
            check(cuda.cuDevicePrimaryCtxRetain(&mut context, DEVICE.get()))?;
            check(cuda.cuCtxPushCurrent_v2(context))?;
            check(call(cuda)).and(check(cuda.cuCtxPopCurrent_v2(&mut context)))
        }
    })
}

fn put(out: Option<&mut c_int>, value: c_int) -> Result {
    out.map(|out| *out = value).ok_or(hipErrorInvalidValue)
}

#[unsafe(no_mangle)]
extern "C" fn hipInit(flags: c_uint) -> hipError_t {
    match cuda() {
        // As the real 5.2 answers with no GPU.
        Err(code) if code == hipErrorNoDevice && version() < 60_000_000 => hipErrorInvalidDevice,
        Err(code) => code,
        Ok(_) if flags != 0 => hipErrorInvalidValue,
        Ok(_) => hipSuccess,
    }
}

#[unsafe(no_mangle)]
extern "C" fn hipRuntimeGetVersion(out: Option<&mut c_int>) -> hipError_t {
    status(|| put(out, version()))
}

#[unsafe(no_mangle)]
extern "C" fn hipGetDevice(out: Option<&mut c_int>) -> hipError_t {
    status(|| cuda().and_then(|_| put(out, DEVICE.get())))
}

#[unsafe(no_mangle)]
extern "C" fn hipSetDevice(ordinal: c_int) -> hipError_t {
    status(|| {
        let mut device = 0;
        // SAFETY: `device` is writable.
        check(unsafe { cuda()?.cuDeviceGet(&mut device, ordinal) }).map(|()| DEVICE.set(device))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipGetErrorName(code: hipError_t) -> *const c_char {
    const NAMES: [(hipError_t, &CStr); 9] = [
        (hipSuccess, c"hipSuccess"),
        (hipErrorInvalidValue, c"hipErrorInvalidValue"),
        (hipErrorOutOfMemory, c"hipErrorOutOfMemory"),
        (hipErrorNotInitialized, c"hipErrorNotInitialized"),
        (hipErrorNoDevice, c"hipErrorNoDevice"),
        (hipErrorInvalidDevice, c"hipErrorInvalidDevice"),
        (hipErrorInvalidHandle, c"hipErrorInvalidHandle"),
        (hipErrorIllegalAddress, c"hipErrorIllegalAddress"),
        (hipErrorNotSupported, c"hipErrorNotSupported"),
    ];
    NAMES.iter().find(|(known, _)| *known == code).map_or(c"hipErrorUnknown", |n| n.1).as_ptr()
}
