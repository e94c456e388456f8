//! The adapter, called through its dispatch tables.

// Each call is on a live handle, with buffers of the sizes that it states.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::{
    ffi::{CStr, c_void},
    ptr::{null, null_mut},
};

use urcts_adapter_core::Adapter;
use urcts_api::*;
use urcts_opencl::OpenCl;

use crate::cl;

pub type Result<T> = std::result::Result<T, ur_result_t>;

static TABLES: ur_dditable_t = entry::tables::<Adapter<OpenCl>>();

macro_rules! call {
    ($table:ident.$slot:ident($($argument:expr),*)) => {
        match unsafe { TABLES.$table.$slot.unwrap()($($argument),*) } {
            ur_result_t::SUCCESS => Ok(()),
            code => Err(code),
        }
    };
}

fn handles<H: Handle>(get: impl Fn(u32, *mut H, *mut u32) -> Result<()>) -> Result<Vec<H>> {
    let mut count = 0;
    get(0, null_mut(), &mut count)?;
    let mut all = vec![H::from_ptr(null_mut()); count as usize];
    if count > 0 {
        get(count, all.as_mut_ptr(), null_mut())?;
    }
    Ok(all)
}

fn bytes(get: impl Fn(usize, *mut c_void, *mut usize) -> Result<()>) -> Result<Vec<u8>> {
    let mut size = 0;
    get(0, null_mut(), &mut size)?;
    let mut value = vec![0u8; size + 1];
    get(size + 1, value.as_mut_ptr().cast(), null_mut())?;
    value.pop();
    Ok(value)
}

fn adapter() -> ur_adapter_handle_t {
    handles(|room, all, count| call!(Adapter.pfnGet(room, all, count))).unwrap()[0]
}

/// The driver's status and the message of this thread's last error.
pub fn last_error() -> (i32, String) {
    let (mut text, mut status) = (null(), 0);
    call!(Adapter.pfnGetLastError(adapter(), &mut text, &mut status)).unwrap();
    (status, unsafe { CStr::from_ptr(text) }.to_string_lossy().into())
}

/// What the adapter logs during `body`.
pub fn log(body: impl FnOnce()) -> String {
    unsafe extern "C" fn append(
        _: ur_logger_level_t,
        text: *const std::ffi::c_char,
        log: *mut c_void,
    ) {
        unsafe { *log.cast::<String>() += &CStr::from_ptr(text).to_string_lossy() };
    }
    let (mut log, level) = (String::new(), ur_logger_level_t::INFO);
    call!(Adapter.pfnSetLoggerCallback(adapter(), Some(append), (&raw mut log).cast(), level))
        .unwrap();
    body();
    call!(Adapter.pfnSetLoggerCallbackLevel(adapter(), ur_logger_level_t::QUIET)).unwrap();
    log
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Platform(ur_platform_handle_t);

pub fn platforms() -> Vec<Platform> {
    let all = handles(|room, all, count| call!(Platform.pfnGet(adapter(), room, all, count)));
    all.unwrap().into_iter().map(Platform).collect()
}

impl Platform {
    pub fn from_native(native: cl::Platform) -> Result<Self> {
        let (native, mut handle) = (native.0 as usize, ur_platform_handle_t::NULL);
        call!(Platform.pfnCreateWithNativeHandle(native, adapter(), null(), &mut handle))?;
        Ok(Self(handle))
    }

    pub fn info(self, query: ur_platform_info_t) -> Result<Vec<u8>> {
        bytes(|room, value, size| call!(Platform.pfnGetInfo(self.0, query, room, value, size)))
    }

    pub fn option(self, frontend: &CStr) -> Result<&'static CStr> {
        let mut option = null();
        call!(Platform.pfnGetBackendOption(self.0, frontend.as_ptr(), &mut option))?;
        Ok(unsafe { CStr::from_ptr(option) })
    }

    pub fn devices(self, kind: ur_device_type_t) -> Vec<Device> {
        let all = handles(|room, all, count| call!(Device.pfnGet(self.0, kind, room, all, count)));
        all.unwrap().into_iter().map(Device).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Device(ur_device_handle_t);

impl Device {
    pub fn from_native(native: cl::Device, owned: bool) -> Result<Self> {
        let how =
            ur_device_native_properties_t { isNativeHandleOwned: owned, ..Default::default() };
        let mut handle = ur_device_handle_t::NULL;
        call!(Device.pfnCreateWithNativeHandle(native.0, adapter(), &how, &mut handle))?;
        Ok(Self(handle))
    }

    pub fn native(self) -> cl::Device {
        let mut native = 0;
        call!(Device.pfnGetNativeHandle(self.0, &mut native)).unwrap();
        cl::Device(native)
    }

    pub fn info(self, query: ur_device_info_t) -> Result<Vec<u8>> {
        bytes(|room, value, size| call!(Device.pfnGetInfo(self.0, query, room, value, size)))
    }

    pub fn number(self, query: ur_device_info_t) -> u64 {
        cl::number(&self.info(query).unwrap())
    }

    /// An array of 32-bit values.
    pub fn list(self, query: ur_device_info_t) -> Vec<u32> {
        self.info(query).unwrap().chunks(4).map(|value| cl::number(value) as u32).collect()
    }

    pub fn parent(self) -> Self {
        Self(ur_device_handle_t(self.number(ur_device_info_t::PARENT_DEVICE) as *mut c_void))
    }

    pub fn release(self) {
        call!(Device.pfnRelease(self.0)).unwrap();
    }

    pub fn context(self) -> Context {
        let mut handle = ur_context_handle_t::NULL;
        call!(Context.pfnCreate(1, &self.0, null(), &mut handle)).unwrap();
        Context(handle)
    }

    /// Splits it with one property for each of `values`.
    pub fn split(self, kind: u32, values: &[u32]) -> Result<Vec<Self>> {
        let property = |&count| ur_device_partition_property_t {
            r#type: ur_device_partition_t(kind),
            value: ur_device_partition_value_t { count },
        };
        let list: Vec<_> = values.iter().map(property).collect();
        let how = ur_device_partition_properties_t {
            pProperties: list.as_ptr(),
            PropCount: list.len(),
            ..Default::default()
        };
        let all =
            handles(|room, all, count| call!(Device.pfnPartition(self.0, &how, room, all, count)));
        Ok(all?.into_iter().map(Self).collect())
    }

    pub fn select(self, targets: &[&'static CStr]) -> Result<&'static CStr> {
        let binary = |target: &&CStr| ur_device_binary_t {
            pDeviceTargetSpec: target.as_ptr(),
            ..Default::default()
        };
        let (binaries, mut index) = (targets.iter().map(binary).collect::<Vec<_>>(), 0);
        call!(Device.pfnSelectBinary(self.0, binaries.as_ptr(), targets.len() as u32, &mut index))?;
        Ok(targets[index as usize])
    }

    /// Its clock and the host's.
    pub fn timestamps(self) -> Result<[u64; 2]> {
        let (mut device, mut host) = (0, 0);
        call!(Device.pfnGetGlobalTimestamps(self.0, &mut device, &mut host))?;
        Ok([device, host])
    }
}

#[derive(Clone, Copy)]
pub struct Context(ur_context_handle_t);

impl Context {
    pub fn queue(self, device: Device, flags: ur_queue_flags_t) -> Result<Queue> {
        let how = ur_queue_properties_t { flags, ..Default::default() };
        let mut handle = ur_queue_handle_t::NULL;
        call!(Queue.pfnCreate(self.0, device.0, &how, &mut handle))?;
        Ok(Queue(handle))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Queue(ur_queue_handle_t);

impl Queue {
    pub fn release(self) {
        call!(Queue.pfnRelease(self.0)).unwrap();
    }
}
