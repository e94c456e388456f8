//! The calls on platforms and devices, in safe terms.

use std::{
    collections::HashSet,
    ffi::{CStr, c_void},
    ptr,
    sync::{Mutex, MutexGuard},
};

use urcts_adapter_core::{Error, Result, Timestamps, lock};
use urcts_api::{ur_native_handle_t, ur_result_t};

use crate::{
    handle::Handle,
    image,
    loader::{call, counted, create, function, get_info, list},
    query::Query,
    sys::*,
};

/// Held while sub-devices are made or released. Unified Runtime lets threads do both at once, and
/// Intel's CPU driver crashes if they do.
fn sub_device_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    lock(&LOCK)
}

/// A context on `devices`, which are of one platform.
pub fn context(devices: &[&DeviceId]) -> Result<Handle<_cl_context>> {
    let platform = devices.first().ok_or(ur_result_t::ERROR_INVALID_SIZE)?.platform;
    let properties = [CL_CONTEXT_PLATFORM as isize, platform.raw as isize, 0];
    let mut devices: Vec<_> = devices.iter().map(|device| device.raw).collect();
    // OpenCL ignores a repeated device, and NVIDIA's driver refuses it.
    let mut seen = HashSet::new();
    devices.retain(|&device| seen.insert(device));
    let (properties, (count, devices)) = (properties.as_ptr(), counted(&devices));
    // SAFETY: the properties end in zero, and the devices are alive.
    unsafe {
        create!(clCreateContext(properties, count, devices, None, ptr::null_mut()))
            .map(|context| Handle::new(context))
    }
}

/// The loader's platforms.
pub fn platforms() -> Result<Vec<PlatformId>> {
    // SAFETY: `list` passes an array of the size that it states.
    let found = list(ptr::null_mut(), |size, all, count| unsafe {
        call!(clGetPlatformIDs(size, all, count))
    });
    match found {
        Ok(all) if !all.is_empty() => Ok(all.into_iter().map(|raw| PlatformId { raw }).collect()),
        Err(error) if error.native() != CL_PLATFORM_NOT_FOUND_KHR => Err(error),
        _ => Err(Error::driver(
            ur_result_t::ERROR_UNINITIALIZED,
            CL_PLATFORM_NOT_FOUND_KHR,
            "the OpenCL loader found no driver in /etc/OpenCL/vendors or, if set, OCL_ICD_VENDORS",
        )),
    }
}

/// A platform, which lasts as long as the process.
#[derive(Clone, Copy)]
pub struct PlatformId {
    raw: cl_platform_id,
}

// SAFETY: OpenCL's calls on platforms are thread-safe.
unsafe impl Send for PlatformId {}
// SAFETY: as for `Send`.
unsafe impl Sync for PlatformId {}

impl Query for PlatformId {
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
        // SAFETY: the platform is valid.
        unsafe { get_info!(clGetPlatformInfo(self.raw, name), value) }
    }
}

impl PlatformId {
    pub fn native(self) -> ur_native_handle_t {
        self.raw as ur_native_handle_t
    }

    /// The address of an extension's function, or null.
    pub fn address(self, name: &CStr) -> Result<*mut c_void> {
        let find = function!(clGetExtensionFunctionAddressForPlatform)?;
        // SAFETY: the platform is valid.
        Ok(unsafe { find(self.raw, name.as_ptr()) })
    }

    /// Its root devices of one type. A type that it does not know has none.
    pub fn devices(self, kind: u32) -> Result<Vec<DeviceId>> {
        // SAFETY: the platform is valid, and `list` passes an array of the size that it states.
        let found = list(ptr::null_mut(), |size, all, count| unsafe {
            call!(clGetDeviceIDs(self.raw, kind.into(), size, all, count))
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
        unsafe { call!(clRetainDevice(device.raw)) }?;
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
        // SAFETY: the device is alive.
        unsafe { get_info!(clGetDeviceInfo(self.raw, name), value) }
    }
}

impl DeviceId {
    /// # Safety
    /// `native` is an OpenCL device that outlives the result.
    pub unsafe fn borrowed(native: ur_native_handle_t) -> Result<Self> {
        let platform = PlatformId { raw: ptr::null_mut() };
        let mut device = Self { platform, raw: native as cl_device_id, counted: false };
        device.platform.raw = device.number(CL_DEVICE_PLATFORM)? as cl_platform_id;
        Ok(device)
    }

    pub fn raw(&self) -> cl_device_id {
        self.raw
    }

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
            call!(clCreateSubDevices(self.raw, how, size, all, count))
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
        let _ = unsafe { call!(clReleaseDevice(self.raw)) };
    }

    pub fn timers(&self) -> Result<Timestamps> {
        let (mut device, mut host) = (0, 0);
        // SAFETY: the device is alive, and both outputs are writable.
        unsafe { call!(clGetDeviceAndHostTimer(self.raw, &mut device, &mut host)) }?;
        Ok(Timestamps { device, host })
    }

    /// The formats of the 2D images that its kernels can read. Only a context can tell.
    pub fn image_formats(&self) -> Result<Vec<cl_image_format>> {
        image::formats(&context(&[self])?, CL_MEM_READ_ONLY.into(), CL_MEM_OBJECT_IMAGE2D)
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
