//! The drivers' status codes, as the spec's.

use std::ffi::{CStr, c_uint};

use urcts_adapter_core::{Error, Result};
use urcts_api::ur_result_t;

use crate::{calls::both, driver::Driver, sys::cuda::CUDA_ERROR_DEVICE_UNAVAILABLE};

/// A `CUresult` or a `hipError_t`.
pub type Status = c_uint;

pub const SUCCESS: Status = both!(CUDA_SUCCESS, hipSuccess);
pub const INVALID_VALUE: Status = both!(CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue);
pub const OUT_OF_MEMORY: Status = both!(CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory);
const NOT_INITIALIZED: Status = both!(CUDA_ERROR_NOT_INITIALIZED, hipErrorNotInitialized);
const DEINITIALIZED: Status = both!(CUDA_ERROR_DEINITIALIZED, hipErrorDeinitialized);
const NO_DEVICE: Status = both!(CUDA_ERROR_NO_DEVICE, hipErrorNoDevice);
pub const INVALID_DEVICE: Status = both!(CUDA_ERROR_INVALID_DEVICE, hipErrorInvalidDevice);
const INVALID_CONTEXT: Status = both!(CUDA_ERROR_INVALID_CONTEXT, hipErrorInvalidContext);
const BAD_ECC: Status = both!(CUDA_ERROR_ECC_UNCORRECTABLE, hipErrorECCNotCorrectable);
const ILLEGAL_ADDRESS: Status = both!(CUDA_ERROR_ILLEGAL_ADDRESS, hipErrorIllegalAddress);
const LAUNCH_TIMEOUT: Status = both!(CUDA_ERROR_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut);
const LAUNCH_FAILED: Status = both!(CUDA_ERROR_LAUNCH_FAILED, hipErrorLaunchFailure);
pub const NOT_SUPPORTED: Status = both!(CUDA_ERROR_NOT_SUPPORTED, hipErrorNotSupported);
pub const NOT_FOUND: Status = both!(CUDA_ERROR_NOT_FOUND, hipErrorNotFound);
pub const NOT_READY: Status = both!(CUDA_ERROR_NOT_READY, hipErrorNotReady);
const LAUNCH_RESOURCES: Status =
    both!(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources);
const TOO_MANY_GROUPS: Status =
    both!(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, hipErrorCooperativeLaunchTooLarge);

/// What to make of particular statuses of a call.
pub trait Outcome<T> {
    /// `None` if the call gave one of `statuses`.
    fn unless(self, statuses: &[Status]) -> Result<Option<T>>;

    /// Reports `status` as `code`.
    fn reporting(self, status: Status, code: ur_result_t) -> Self;
}

impl<T> Outcome<T> for Result<T> {
    fn unless(self, statuses: &[Status]) -> Result<Option<T>> {
        match self {
            Err(error) if statuses.contains(&error.native().cast_unsigned()) => Ok(None),
            other => other.map(Some),
        }
    }

    fn reporting(self, status: Status, code: ur_result_t) -> Self {
        self.map_err(|mut error| {
            if error.native() == status.cast_signed() {
                error.code = code;
            }
            error
        })
    }
}

/// The answer for what a driver lacks.
pub fn unsupported<T>(why: &str) -> Result<T> {
    Err(Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, why))
}

/// The outcome of the driver's `function`.
pub fn check<D: Driver>(driver: &D, function: &str, status: Status) -> Result<()> {
    if status == SUCCESS {
        return Ok(());
    }
    let name = driver.status_name(status);
    // SAFETY: a name that is not null is a string of the library's, which is still loaded.
    let name = if name.is_null() { c"an unknown error" } else { unsafe { CStr::from_ptr(name) } };
    let message = format!("{function} returned {} ({status})", name.to_string_lossy());
    Err(Error::driver(code(status), status.cast_signed(), message))
}

fn code(status: Status) -> ur_result_t {
    match status {
        INVALID_VALUE => ur_result_t::ERROR_INVALID_VALUE,
        // The status does not say whose memory ran out.
        OUT_OF_MEMORY => ur_result_t::ERROR_OUT_OF_RESOURCES,
        LAUNCH_RESOURCES | TOO_MANY_GROUPS => ur_result_t::ERROR_OUT_OF_RESOURCES,
        NOT_INITIALIZED | DEINITIALIZED => ur_result_t::ERROR_UNINITIALIZED,
        NO_DEVICE => ur_result_t::ERROR_DEVICE_NOT_FOUND,
        INVALID_DEVICE => ur_result_t::ERROR_INVALID_DEVICE,
        // HIP has no status of this number.
        CUDA_ERROR_DEVICE_UNAVAILABLE => ur_result_t::ERROR_DEVICE_NOT_AVAILABLE,
        INVALID_CONTEXT => ur_result_t::ERROR_INVALID_CONTEXT,
        // After these, the process can do no more work on the device.
        BAD_ECC | ILLEGAL_ADDRESS | LAUNCH_TIMEOUT | LAUNCH_FAILED => {
            ur_result_t::ERROR_DEVICE_LOST
        }
        NOT_SUPPORTED => ur_result_t::ERROR_UNSUPPORTED_FEATURE,
        _ => ur_result_t::ERROR_ADAPTER_SPECIFIC,
    }
}
