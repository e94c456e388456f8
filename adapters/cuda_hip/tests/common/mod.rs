//! An application of the built adapters.

#![allow(dead_code, reason = "each test target uses a part")]

use std::{
    ffi::{CStr, c_char, c_void},
    mem,
    ptr::{self, null_mut},
    thread,
};

use libloading::Library;
use urcts_api::*;
use urcts_testkit::built_library;

/// A function of a library, which stays loaded.
///
/// # Safety
/// `F` is the function's type.
pub unsafe fn symbol<F: Copy>(library: &str, name: &str) -> F {
    // SAFETY: the tests name only drivers and adapters, and the caller vouches for the type.
    unsafe { *Box::leak(Box::new(Library::new(library).unwrap())).get(name).unwrap() }
}

pub type Outcome<T> = Result<T, ur_result_t>;

pub fn outcome(result: ur_result_t) -> Outcome<()> {
    if result == ur_result_t::SUCCESS { Ok(()) } else { Err(result) }
}

/// Calls a slot of a dispatch table.
macro_rules! ur {
    ($slot:expr, $($argument:expr),*) => {
        // SAFETY: the handles are the adapter's own, and each pointer is null or as large as stated.
        $crate::common::outcome(unsafe { $slot.unwrap()($($argument),*) })
    };
}

#[allow(unused_imports, reason = "each test target uses a part")]
pub(crate) use ur;

/// One of an adapter's dispatch tables.
pub fn table<T: Default>(name: &str, getter: &str) -> T {
    type Getter<T> = unsafe extern "C" fn(ur_api_version_t, *mut T) -> ur_result_t;
    let library = built_library(&format!("ur_adapter_{name}"));
    // SAFETY: the tests pair each getter with its table.
    let getter: Getter<T> = unsafe { symbol(library.to_str().unwrap(), getter) };
    let mut table = T::default();
    ur!(Some(getter), ur_api_version_t::CURRENT, &mut table).unwrap();
    table
}

/// One of the adapters, loaded from its shared library.
pub struct Ur {
    pub handle: ur_adapter_handle_t,
    pub adapter: ur_adapter_dditable_t,
    pub platform: ur_platform_dditable_t,
    pub device: ur_device_dditable_t,
}

impl Ur {
    pub fn load(name: &str) -> Self {
        let adapter: ur_adapter_dditable_t = table(name, "urGetAdapterProcAddrTable");
        let mut handle = Handle::from_ptr(null_mut());
        ur!(adapter.pfnGet, 1, &mut handle, null_mut()).unwrap();
        let platform = table(name, "urGetPlatformProcAddrTable");
        Self { handle, adapter, platform, device: table(name, "urGetDeviceProcAddrTable") }
    }

    pub fn platforms(&self) -> Vec<ur_platform_handle_t> {
        let (mut all, mut count) = ([Handle::from_ptr(null_mut()); 2], 9);
        ur!(self.platform.pfnGet, self.handle, 2, all.as_mut_ptr(), &mut count).unwrap();
        all[..count as usize].to_vec()
    }

    pub fn devices(&self) -> Vec<ur_device_handle_t> {
        let (mut all, mut count) = ([Handle::from_ptr(null_mut()); 16], 99);
        let (platform, kind) = (self.platforms()[0], ur_device_type_t::GPU);
        ur!(self.device.pfnGet, platform, kind, 16, all.as_mut_ptr(), &mut count).unwrap();
        all[..count as usize].to_vec()
    }

    /// Checks that there is no platform, and gives what the logger is told about that.
    pub fn why_nothing(&self) -> String {
        unsafe extern "C" fn keep(_: ur_logger_level_t, message: *const c_char, log: *mut c_void) {
            // SAFETY: the message is a string, and `log` is the `String` below.
            unsafe { *log.cast::<String>() += CStr::from_ptr(message).to_str().unwrap() };
        }
        let log = Box::into_raw(Box::<String>::default());
        let set = self.adapter.pfnSetLoggerCallback;
        ur!(set, self.handle, Some(keep), log.cast(), ur_logger_level_t::INFO).unwrap();
        assert_eq!(self.platforms(), []);
        // SAFETY: the string is never freed, and the callback is not running.
        unsafe { mem::take(&mut *log) }
    }

    pub fn bytes(&self, device: ur_device_handle_t, query: ur_device_info_t) -> Outcome<Vec<u8>> {
        let (mut value, mut size) = ([0u8; 512], 0);
        ur!(self.device.pfnGetInfo, device, query, 512, value.as_mut_ptr().cast(), &mut size)?;
        Ok(value[..size].to_vec())
    }

    /// An answer as text: a string as it is, and numbers in decimal with spaces between.
    pub fn show(&self, device: ur_device_handle_t, query: ur_device_info_t) -> String {
        let bytes = match self.bytes(device, query) {
            Ok(bytes) => bytes,
            Err(code) => return code.name().unwrap().into(),
        };
        let declared = query.declared().unwrap();
        if declared.type_name.starts_with("char") {
            return CStr::from_bytes_with_nul(&bytes).unwrap().to_str().unwrap().into();
        }
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        let numbers = bytes.chunks(declared.element_size).map(|bytes| number(bytes).to_string());
        numbers.collect::<Vec<_>>().join(" ")
    }

    /// The device's clock and the host's.
    pub fn timestamps(&self, device: ur_device_handle_t) -> Outcome<(u64, u64)> {
        let mut times = (0, 0);
        ur!(self.device.pfnGetGlobalTimestamps, device, &mut times.0, &mut times.1)?;
        Ok(times)
    }

    pub fn last_error(&self) -> (i32, String) {
        let (mut message, mut code) = (ptr::null(), 0);
        ur!(self.adapter.pfnGetLastError, self.handle, &mut message, &mut code).unwrap();
        // SAFETY: the message is a string until this thread's next error.
        (code, unsafe { CStr::from_ptr(message) }.to_str().unwrap().into())
    }

    /// Checks that the device answers every query that is neither optional nor experimental.
    pub fn assert_complete(&self, device: ur_device_handle_t) {
        for &(name, query) in ur_device_info_t::VALUES {
            let Some(declared) = query.declared() else { continue };
            let may_refuse = declared.optional || name.ends_with("_EXP");
            match self.bytes(device, query) {
                Err(ur_result_t::ERROR_UNSUPPORTED_ENUMERATION) if may_refuse => {}
                answer => assert!(answer.is_ok(), "{name}: {answer:?}"),
            }
        }
    }

    /// Checks the device's clock against bounds that hold however slowly the test runs.
    pub fn assert_clock_keeps_time(&self, device: ur_device_handle_t) {
        let read = || self.timestamps(device).unwrap();
        let (before, first) = (read(), read());
        thread::sleep(std::time::Duration::from_millis(50));
        let (between, last) = (read(), read());
        let (least, most) = (between.1 - first.1, last.1 - before.1);
        let (elapsed, slack) = (last.0 - first.0, most / 1000);
        assert!((least - slack..=most + slack).contains(&elapsed), "{least} {elapsed} {most}");
    }
}
