//! The calls into OpenCL, in safe terms.

use std::{
    ptr,
    sync::{Mutex, MutexGuard, PoisonError},
};

use urcts_adapter_core::{Error, Result, Timestamps};
use urcts_api::{ur_native_handle_t, ur_result_t};

use crate::{error::check, query::Query, sys::*};

const SONAME: &str = "libOpenCL.so.1";

/// Held while sub-devices are made or released. Unified Runtime lets threads do both at once, and
/// Intel's CPU driver crashes if they do.
fn sub_device_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The loader's function of that name. An old loader lacks the newer ones.
macro_rules! function {
    ($library:expr, $name:ident) => {
        $library.$name.as_ref().map_err(|_| {
            let message = format!("{SONAME} has no {}", stringify!($name));
            Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, message)
        })
    };
}

/// Calls a function that returns a status.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr),*)) => {
        function!($library, $name).and_then(|f| check(stringify!($name), f($($argument),*)))
    };
}

/// The count-then-entries protocol. `get` takes a capacity, an array of that many or null, and a
/// place for the count.
fn list<T: Clone>(
    blank: T,
    get: impl Fn(cl_uint, *mut T, *mut cl_uint) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count = 0;
    get(0, ptr::null_mut(), &mut count)?;
    let mut all = vec![blank; count as usize];
    if count > 0 {
        get(count, all.as_mut_ptr(), &mut count)?;
    }
    all.truncate(count as usize);
    Ok(all)
}

fn pointer_or_null<T>(buffer: &mut [u8]) -> *mut T {
    if buffer.is_empty() { ptr::null_mut() } else { buffer.as_mut_ptr().cast() }
}

/// Opens the loader for good, since drivers keep threads running, and lists its platforms.
pub fn platforms() -> Result<Vec<PlatformId>> {
    let absent = ur_result_t::ERROR_UNINITIALIZED;
    // SAFETY: the library of this name is an OpenCL loader, which is harmless to initialise.
    let library = unsafe { Library::new(SONAME) };
    let library: &Library = Box::leak(Box::new(library.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error);
        Error::new(absent, format!("cannot open the OpenCL loader: {cause}"))
    })?));
    // SAFETY: `list` passes an array of the size that it states.
    let found = list(ptr::null_mut(), |size, all, count| unsafe {
        call!(library, clGetPlatformIDs(size, all, count))
    });
    match found {
        Ok(all) if !all.is_empty() => {
            Ok(all.into_iter().map(|raw| PlatformId { library, raw }).collect())
        }
        Err(error) if error.native() != CL_PLATFORM_NOT_FOUND_KHR => Err(error),
        _ => Err(Error::driver(
            absent,
            CL_PLATFORM_NOT_FOUND_KHR,
            "the OpenCL loader found no driver in /etc/OpenCL/vendors or, if set, OCL_ICD_VENDORS",
        )),
    }
}

/// A platform, which lasts as long as the process.
#[derive(Clone, Copy)]
pub struct PlatformId {
    library: &'static Library,
    raw: cl_platform_id,
}

// SAFETY: OpenCL's calls on platforms are thread-safe.
unsafe impl Send for PlatformId {}
// SAFETY: as for `Send`.
unsafe impl Sync for PlatformId {}

impl Query for PlatformId {
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
        let (capacity, value, mut size) = (value.len(), pointer_or_null(value), 0);
        // SAFETY: the platform is valid, and `value` has room for `capacity` bytes.
        unsafe {
            call!(self.library, clGetPlatformInfo(self.raw, name, capacity, value, &mut size))
        }?;
        Ok(size)
    }
}

impl PlatformId {
    pub fn native(self) -> ur_native_handle_t {
        self.raw as ur_native_handle_t
    }

    /// Its root devices of one type. A type that it does not know has none.
    pub fn devices(self, kind: u32) -> Result<Vec<DeviceId>> {
        // SAFETY: the platform is valid, and `list` passes an array of the size that it states.
        let found = list(ptr::null_mut(), |size, all, count| unsafe {
            call!(self.library, clGetDeviceIDs(self.raw, kind.into(), size, all, count))
        });
        let found = found.or_else(|error| match error.native() {
            CL_DEVICE_NOT_FOUND | CL_INVALID_DEVICE_TYPE => Ok(Vec::new()),
            _ => Err(error),
        });
        Ok(found?.into_iter().map(|raw| DeviceId { platform: self, raw, counted: false }).collect())
    }

    /// Takes a reference to `native` if it is a sub-device of this platform.
    ///
    /// # Safety
    /// `native` is null or a live OpenCL device, of any platform.
    pub unsafe fn sub_device(self, native: ur_native_handle_t) -> Result<Option<DeviceId>> {
        let mut device = DeviceId { platform: self, raw: native as cl_device_id, counted: false };
        if native == 0
            || device.number(CL_DEVICE_PLATFORM)? != self.native() as u64
            || !device.flag(CL_DEVICE_PARENT_DEVICE)?
        {
            return Ok(None);
        }
        // SAFETY: the caller vouches for the device.
        unsafe { call!(self.library, clRetainDevice(device.raw)) }?;
        device.counted = true;
        Ok(Some(device))
    }
}

/// A root device, or one reference to a sub-device.
pub struct DeviceId {
    platform: PlatformId,
    raw: cl_device_id,
    counted: bool,
}

// SAFETY: OpenCL's calls on devices are thread-safe, given `sub_device_lock`.
unsafe impl Send for DeviceId {}
// SAFETY: as for `Send`.
unsafe impl Sync for DeviceId {}

impl Query for DeviceId {
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
        let library = self.platform.library;
        let (capacity, value, mut size) = (value.len(), pointer_or_null(value), 0);
        // SAFETY: the device is alive, and `value` has room for `capacity` bytes.
        unsafe { call!(library, clGetDeviceInfo(self.raw, name, capacity, value, &mut size)) }?;
        Ok(size)
    }
}

impl DeviceId {
    pub fn platform(&self) -> PlatformId {
        self.platform
    }

    pub fn native(&self) -> ur_native_handle_t {
        self.raw as ur_native_handle_t
    }

    /// Splits it as `properties` say. Their terminator is added here.
    pub fn split(&self, properties: &[cl_device_partition_property]) -> Result<Vec<Self>> {
        let (platform, properties) = (self.platform, [properties, &[0]].concat());
        let (how, _alone) = (properties.as_ptr(), sub_device_lock());
        // SAFETY: the device is alive, the properties end in zero, and `list` passes an array of
        // the size that it states.
        let parts = list(ptr::null_mut(), |size, all, count| unsafe {
            call!(platform.library, clCreateSubDevices(self.raw, how, size, all, count))
        })?;
        Ok(parts.into_iter().map(|raw| Self { platform, raw, counted: true }).collect())
    }

    /// Drops one reference in the driver. A failure leaves nothing to undo.
    ///
    /// # Safety
    /// The caller owns that reference.
    pub unsafe fn release(&self) {
        let _alone = sub_device_lock();
        // SAFETY: the reference keeps the device alive until this call.
        let _ = unsafe { call!(self.platform.library, clReleaseDevice(self.raw)) };
    }

    pub fn timers(&self) -> Result<Timestamps> {
        let (library, mut device, mut host) = (self.platform.library, 0, 0);
        // SAFETY: the device is alive, and both outputs are writable.
        unsafe { call!(library, clGetDeviceAndHostTimer(self.raw, &mut device, &mut host)) }?;
        Ok(Timestamps { device, host })
    }

    /// The formats of the 2D images that its kernels can read. Only a context can tell.
    pub fn image_formats(&self) -> Result<Vec<cl_image_format>> {
        let library = self.platform.library;
        let properties = [CL_CONTEXT_PLATFORM as isize, self.platform.raw as isize, 0];
        let (create, mut status) = (function!(library, clCreateContext)?, 0);
        // SAFETY: the properties end in zero, and the list is of one live device.
        let context = unsafe {
            create(properties.as_ptr(), 1, &self.raw, None, ptr::null_mut(), &mut status)
        };
        check("clCreateContext", status)?;
        let blank = cl_image_format { image_channel_order: 0, image_channel_data_type: 0 };
        let (access, shape) = (CL_MEM_READ_ONLY.into(), CL_MEM_OBJECT_IMAGE2D);
        // SAFETY: the context is alive, and `list` passes an array of the size that it states.
        let formats = list(blank, |size, all, count| unsafe {
            call!(library, clGetSupportedImageFormats(context, access, shape, size, all, count))
        });
        // SAFETY: this is the only reference, and the context is not used again.
        unsafe { call!(library, clReleaseContext(context)) }.and(formats)
    }
}

impl Drop for DeviceId {
    fn drop(&mut self) {
        if self.counted {
            // SAFETY: a counted device owns one reference.
            unsafe { self.release() };
        }
    }
}
