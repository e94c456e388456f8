//! A binary that is loaded on one device.

use std::{
    ffi::{CStr, c_char, c_uint, c_void},
    ptr,
};

use urcts_adapter_core::{Error, Foreign, Result};
use urcts_api::ur_result_t as Code;

use crate::{
    calls::{Bits, both, call},
    device::{GpuDevice, string},
    driver::Driver,
    signatures::{self, Signatures},
    status::{NOT_FOUND, Outcome},
};

/// PTX is a C string, and the other formats ignore what follows them.
pub fn terminated(binary: &[u8]) -> Vec<u8> {
    [binary, &[0]].concat()
}

/// Where the driver's compiler writes its errors.
pub struct Log {
    text: Vec<c_char>,
    options: [c_uint; 2],
    values: [*mut c_void; 2],
}

impl Log {
    pub fn new() -> Self {
        let mut text = vec![0; 16 << 10];
        let options = [
            both!(CU_JIT_ERROR_LOG_BUFFER, hipJitOptionErrorLogBuffer),
            both!(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, hipJitOptionErrorLogBufferSizeBytes),
        ];
        Self { values: [text.as_mut_ptr().cast(), Bits::of(text.len())], options, text }
    }

    /// The three arguments that ask for it, which are good while it stays in place.
    pub fn options(&mut self) -> (c_uint, *mut c_uint, *mut *mut c_void) {
        (self.options.len() as c_uint, self.options.as_mut_ptr(), self.values.as_mut_ptr())
    }

    /// `error` with the log, and as `code` unless the fault is not the binary's.
    pub fn explain(&self, error: &Error, code: Code) -> Error {
        let other = [Code::ERROR_OUT_OF_RESOURCES, Code::ERROR_DEVICE_LOST].contains(&error.code);
        let message = format!("{error}\n{}", string(&self.text));
        Error::driver(if other { error.code } else { code }, error.native(), message.trim_end())
    }
}

pub struct Module<D: Driver> {
    pub(crate) device: GpuDevice<D>,
    pub(crate) raw: *mut D::Module,
    /// What its binary says, which counts where the driver does not.
    pub(crate) signatures: Option<Signatures>,
    owned: bool,
}

// SAFETY: both drivers let any threads use a module, at the same time too.
unsafe impl<D: Driver> Send for Module<D> {}
// SAFETY: as above.
unsafe impl<D: Driver> Sync for Module<D> {}

impl<D: Driver> Module<D> {
    pub(crate) fn load(device: GpuDevice<D>, binary: &[u8]) -> Result<Self> {
        let (image, mut log, mut raw) = (terminated(binary), Log::new(), ptr::null_mut());
        let ((count, options, values), start) = (log.options(), image.as_ptr().cast());
        // SAFETY: `raw` is writable, and the log and the image outlive the call.
        let loaded = device.while_current(|| unsafe {
            call!(device.driver, module_load(&mut raw, start, count, options, values))
        });
        loaded.map_err(|error| log.explain(&error, Code::ERROR_PROGRAM_BUILD_FAILURE))?;
        Ok(Self { device, raw, signatures: signatures::read(binary), owned: true })
    }

    pub(crate) fn adopt(device: GpuDevice<D>, module: Foreign) -> Self {
        Self {
            device,
            raw: module.native() as *mut D::Module,
            signatures: None,
            owned: module.is_owned(),
        }
    }

    /// The name and the handle of each kernel, if the driver can list them.
    pub(crate) fn functions(&self) -> Result<Option<Vec<(String, usize)>>> {
        // SAFETY: the module is loaded.
        self.device.while_current(|| unsafe { self.device.driver.functions(self.raw) })
    }

    /// The names of its kernels, if the driver or the binary tells them.
    pub(crate) fn names(&self) -> Result<Option<Vec<String>>> {
        let listed = self.functions()?.map(|all| all.into_iter().map(|(name, _)| name).collect());
        Ok(listed.or_else(|| Some(self.signatures.as_ref()?.keys().cloned().collect())))
    }

    /// The device must be current.
    pub(crate) fn function(&self, name: &CStr) -> Result<Option<*mut D::Function>> {
        let (driver, mut function) = (self.device.driver, ptr::null_mut());
        // SAFETY: `function` is writable, and the module is loaded.
        let found =
            unsafe { call!(driver, module_function(&mut function, self.raw, name.as_ptr())) };
        found.map(|()| function).unless(&[NOT_FOUND])
    }

    pub(crate) fn variable(&self, name: &CStr) -> Result<(*mut c_void, usize)> {
        let (mut start, mut size) = (D::Address::of(0), 0);
        // SAFETY: both are writable, and the module is loaded.
        self.device.while_current(|| unsafe {
            call!(
                self.device.driver,
                module_variable(&mut start, &mut size, self.raw, name.as_ptr())
            )
            .reporting(NOT_FOUND, Code::ERROR_INVALID_VALUE)
        })?;
        Ok((Bits::of(start.bits()), size))
    }
}

impl<D: Driver> Drop for Module<D> {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the module is loaded, and this is its last use.
            let unload = || unsafe { call!(self.device.driver, module_unload(self.raw)) };
            let _ = self.device.while_current(unload);
        }
    }
}
