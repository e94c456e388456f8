//! Level Zero's result codes as UR's.

use urcts_adapter_core::{Backend, Error, Result};
use urcts_api::{ur_logger_level_t, ur_result_t};

use crate::{LevelZero, sys};

macro_rules! codes {
    ($($ze:ident => $ur:ident,)*) => {
        &[$((sys::$ze, stringify!($ze), ur_result_t::$ur)),*]
    };
}

const CODES: &[(sys::ze_result_t, &str, ur_result_t)] = codes! {
    ZE_RESULT_ERROR_DEVICE_LOST => ERROR_DEVICE_LOST,
    ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY => ERROR_OUT_OF_HOST_MEMORY,
    ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY => ERROR_OUT_OF_DEVICE_MEMORY,
    ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET => ERROR_DEVICE_REQUIRES_RESET,
    ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE => ERROR_DEVICE_IN_LOW_POWER_STATE,
    ZE_RESULT_ERROR_UNINITIALIZED => ERROR_UNINITIALIZED,
    ZE_RESULT_ERROR_UNSUPPORTED_VERSION => ERROR_UNSUPPORTED_VERSION,
    ZE_RESULT_ERROR_UNSUPPORTED_FEATURE => ERROR_UNSUPPORTED_FEATURE,
    ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION => ERROR_UNSUPPORTED_ENUMERATION,
    ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_NOT_AVAILABLE => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_UNKNOWN => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_MODULE_BUILD_FAILURE => ERROR_PROGRAM_BUILD_FAILURE,
    ZE_RESULT_ERROR_MODULE_LINK_FAILURE => ERROR_PROGRAM_LINK_FAILURE,
    ZE_RESULT_ERROR_INVALID_NATIVE_BINARY => ERROR_INVALID_NATIVE_BINARY,
    ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED => ERROR_INVALID_PROGRAM_EXECUTABLE,
    ZE_RESULT_ERROR_INVALID_KERNEL_NAME => ERROR_INVALID_KERNEL_NAME,
    ZE_RESULT_ERROR_INVALID_FUNCTION_NAME => ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE,
    ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX => ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
    ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE => ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
    ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION => ERROR_INVALID_WORK_GROUP_SIZE,
    ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT => ERROR_UNSUPPORTED_IMAGE_FORMAT,
    ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT => ERROR_INVALID_VALUE,
    ZE_RESULT_ERROR_UNSUPPORTED_SIZE => ERROR_INVALID_SIZE,
    ZE_RESULT_ERROR_OVERLAPPING_REGIONS => ERROR_INVALID_VALUE,
    // These are about the adapter's arguments, and UR's like-named codes would blame the caller's.
    ZE_RESULT_ERROR_INVALID_ARGUMENT => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_INVALID_NULL_HANDLE => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_INVALID_NULL_POINTER => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_INVALID_SIZE => ERROR_ADAPTER_SPECIFIC,
    ZE_RESULT_ERROR_INVALID_ENUMERATION => ERROR_ADAPTER_SPECIFIC,
};

/// What it means that `function` returned `result`.
pub fn check(function: &str, result: sys::ze_result_t) -> Result<()> {
    if result == sys::ZE_RESULT_SUCCESS {
        return Ok(());
    }
    let (name, code) = match CODES.iter().find(|known| known.0 == result) {
        Some(&(_, name, code)) => (name.to_owned(), code),
        None => (format!("{result:#x}"), ur_result_t::ERROR_ADAPTER_SPECIFIC),
    };
    Err(Error::driver(code, result as i32, format!("{function} returned {name}")))
}

/// The failure of a function that is newer than the loader.
pub fn missing(function: &str) -> Error {
    let message = format!("the Level Zero loader has no {function}");
    Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, message)
}

/// `error`, with what it means to a user in front.
pub fn explained(meaning: &str, error: Error) -> Error {
    Error::driver(error.code, error.native(), format!("{meaning}: {error}"))
}

/// `error` under the code `to`, if it has the code `from`.
pub fn recoded(mut error: Error, from: ur_result_t, to: ur_result_t) -> Error {
    if error.code == from {
        error.code = to;
    }
    error
}

/// `None` where the driver cannot tell, or may not tell this user.
pub fn if_known<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    result.or_else(|error| match error.native() as sys::ze_result_t {
        sys::ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS
        | sys::ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE => Ok(None),
        _ if error.code == ur_result_t::ERROR_UNSUPPORTED_FEATURE => Ok(None),
        _ => Err(error),
    })
}

/// The drivers or devices that answered, so that a broken one does not hide the rest. With none,
/// the error is the first failure, or else `nothing`.
pub fn working<T>(all: impl Iterator<Item = Result<T>>, nothing: &str) -> Result<Vec<T>> {
    let (found, failed): (Vec<_>, Vec<_>) = all.partition(Result::is_ok);
    if found.is_empty() {
        let failure = failed.into_iter().find_map(Result::err);
        return Err(failure.unwrap_or(Error::new(ur_result_t::ERROR_DEVICE_NOT_FOUND, nothing)));
    }
    for error in failed.into_iter().filter_map(Result::err) {
        LevelZero::state().log(ur_logger_level_t::WARN, format_args!("not listed: {error}"));
    }
    found.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_device_does_not_hide_the_rest() {
        let all = [Ok(1), Err(ur_result_t::ERROR_DEVICE_LOST.into()), Ok(3)];
        assert_eq!(working(all.into_iter(), "none"), Ok(vec![1, 3]));
    }
}
