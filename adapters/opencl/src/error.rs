//! OpenCL's status codes as Unified Runtime's.

use urcts_adapter_core::{Error, Result};
use urcts_api::ur_result_t;

use crate::sys::{self, cl_int};

macro_rules! codes {
    ($($status:ident => $code:ident,)*) => {
        /// Each status that has a counterpart, with its name.
        const CODES: &[(cl_int, &str, ur_result_t)] =
            &[$((sys::$status, stringify!($status), ur_result_t::$code)),*];
    };
}

codes! {
    CL_DEVICE_NOT_FOUND => ERROR_DEVICE_NOT_FOUND,
    CL_DEVICE_NOT_AVAILABLE => ERROR_DEVICE_NOT_AVAILABLE,
    CL_COMPILER_NOT_AVAILABLE => ERROR_COMPILER_NOT_AVAILABLE,
    CL_LINKER_NOT_AVAILABLE => ERROR_COMPILER_NOT_AVAILABLE,
    CL_MEM_OBJECT_ALLOCATION_FAILURE => ERROR_MEM_OBJECT_ALLOCATION_FAILURE,
    CL_OUT_OF_RESOURCES => ERROR_OUT_OF_RESOURCES,
    CL_OUT_OF_HOST_MEMORY => ERROR_OUT_OF_HOST_MEMORY,
    CL_PROFILING_INFO_NOT_AVAILABLE => ERROR_PROFILING_INFO_NOT_AVAILABLE,
    CL_MEM_COPY_OVERLAP => ERROR_OVERLAPPING_REGIONS,
    CL_IMAGE_FORMAT_NOT_SUPPORTED => ERROR_UNSUPPORTED_IMAGE_FORMAT,
    CL_BUILD_PROGRAM_FAILURE => ERROR_PROGRAM_BUILD_FAILURE,
    CL_COMPILE_PROGRAM_FAILURE => ERROR_PROGRAM_BUILD_FAILURE,
    CL_INVALID_BUILD_OPTIONS => ERROR_PROGRAM_BUILD_FAILURE,
    CL_INVALID_COMPILER_OPTIONS => ERROR_PROGRAM_BUILD_FAILURE,
    CL_INVALID_LINKER_OPTIONS => ERROR_PROGRAM_LINK_FAILURE,
    CL_LINK_PROGRAM_FAILURE => ERROR_PROGRAM_LINK_FAILURE,
    CL_MISALIGNED_SUB_BUFFER_OFFSET => ERROR_MISALIGNED_SUB_BUFFER_OFFSET,
    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => ERROR_IN_EVENT_LIST_EXEC_STATUS,
    CL_DEVICE_PARTITION_FAILED => ERROR_DEVICE_PARTITION_FAILED,
    CL_INVALID_DEVICE_PARTITION_COUNT => ERROR_INVALID_DEVICE_PARTITION_COUNT,
    CL_INVALID_VALUE => ERROR_INVALID_VALUE,
    CL_INVALID_DEVICE_TYPE => ERROR_INVALID_ENUMERATION,
    CL_INVALID_PLATFORM => ERROR_INVALID_PLATFORM,
    CL_INVALID_DEVICE => ERROR_INVALID_DEVICE,
    CL_INVALID_CONTEXT => ERROR_INVALID_CONTEXT,
    CL_INVALID_QUEUE_PROPERTIES => ERROR_INVALID_QUEUE_PROPERTIES,
    CL_INVALID_COMMAND_QUEUE => ERROR_INVALID_QUEUE,
    CL_INVALID_HOST_PTR => ERROR_INVALID_HOST_PTR,
    CL_INVALID_MEM_OBJECT => ERROR_INVALID_MEM_OBJECT,
    CL_INVALID_BUFFER_SIZE => ERROR_INVALID_BUFFER_SIZE,
    CL_INVALID_IMAGE_FORMAT_DESCRIPTOR => ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
    CL_INVALID_IMAGE_DESCRIPTOR => ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
    CL_IMAGE_FORMAT_MISMATCH => ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
    CL_INVALID_IMAGE_SIZE => ERROR_INVALID_IMAGE_SIZE,
    CL_INVALID_SAMPLER => ERROR_INVALID_SAMPLER,
    CL_INVALID_BINARY => ERROR_INVALID_BINARY,
    CL_INVALID_PROGRAM => ERROR_INVALID_PROGRAM,
    CL_INVALID_PROGRAM_EXECUTABLE => ERROR_INVALID_PROGRAM_EXECUTABLE,
    CL_INVALID_SPEC_ID => ERROR_INVALID_SPEC_ID,
    CL_INVALID_KERNEL => ERROR_INVALID_KERNEL,
    CL_INVALID_KERNEL_NAME => ERROR_INVALID_KERNEL_NAME,
    CL_INVALID_KERNEL_ARGS => ERROR_INVALID_KERNEL_ARGS,
    CL_INVALID_ARG_INDEX => ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
    CL_INVALID_ARG_SIZE => ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
    CL_INVALID_ARG_VALUE => ERROR_INVALID_VALUE,
    CL_INVALID_GLOBAL_OFFSET => ERROR_INVALID_VALUE,
    CL_INVALID_GLOBAL_WORK_SIZE => ERROR_INVALID_VALUE,
    CL_INVALID_WORK_DIMENSION => ERROR_INVALID_WORK_DIMENSION,
    CL_INVALID_WORK_GROUP_SIZE => ERROR_INVALID_WORK_GROUP_SIZE,
    CL_INVALID_WORK_ITEM_SIZE => ERROR_INVALID_WORK_ITEM_SIZE,
    CL_INVALID_EVENT => ERROR_INVALID_EVENT,
    CL_INVALID_EVENT_WAIT_LIST => ERROR_INVALID_EVENT_WAIT_LIST,
    CL_INVALID_OPERATION => ERROR_INVALID_OPERATION,
}

/// The outcome of a call to `function`.
pub fn check(function: &str, status: cl_int) -> Result<()> {
    if status == sys::CL_SUCCESS as cl_int {
        return Ok(());
    }
    let (code, text) = match CODES.iter().find(|(known, ..)| *known == status) {
        Some(&(_, name, code)) => (code, format!("{function} returned {name} ({status})")),
        None => (ur_result_t::ERROR_ADAPTER_SPECIFIC, format!("{function} returned {status}")),
    };
    Err(Error::driver(code, status, text))
}

/// Gives `status` the code that it stands for at one call, where that is not its usual one.
pub fn meaning(status: cl_int, code: ur_result_t) -> impl Fn(Error) -> Error {
    move |mut error| {
        if error.native() == status {
            error.code = code;
        }
        error
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(-6, ur_result_t::ERROR_OUT_OF_HOST_MEMORY, "clX returned CL_OUT_OF_HOST_MEMORY (-6)")]
    #[case(-36, ur_result_t::ERROR_INVALID_QUEUE, "clX returned CL_INVALID_COMMAND_QUEUE (-36)")]
    #[case(-9999, ur_result_t::ERROR_ADAPTER_SPECIFIC, "clX returned -9999")]
    fn a_failure_keeps_the_drivers_status(
        #[case] status: cl_int,
        #[case] code: ur_result_t,
        #[case] message: &str,
    ) {
        assert_eq!(check("clX", status), Err(Error::driver(code, status, message)));
    }

    #[test]
    fn a_status_maps_to_the_code_of_the_same_name() {
        use urcts_api::Enumeration;
        let mut compared = 0;
        for &(status, name, _) in CODES {
            let wanted = name.replacen("CL_", "ERROR_", 1);
            if let Some((_, code)) = ur_result_t::VALUES.iter().find(|(name, _)| *name == wanted) {
                assert_eq!(check("clX", status).unwrap_err().code, *code, "{name}");
                compared += 1;
            }
        }
        assert!(compared > 25);
    }

    #[test]
    fn a_meaning_applies_to_its_status_alone() {
        let unsupported = ur_result_t::ERROR_UNSUPPORTED_FEATURE;
        let code = |status| {
            let error = meaning(-59, unsupported)(check("clX", status).unwrap_err());
            (error.code, error.native())
        };
        assert_eq!(code(-59), (unsupported, -59));
        assert_eq!(code(-5), (ur_result_t::ERROR_OUT_OF_RESOURCES, -5));
    }
}
