//! Start-up, and the `zeDriver` functions.

use std::{
    ffi::{CStr, c_char, c_void},
    ptr,
};

use crate::{
    abi::{Array, Outcome, entry_points, name, require},
    event::zexCounterBasedEventCreate2,
    machine::{MACHINE, Machine},
    sys::*,
    sysman,
};

const BUILD: u32 = 36300;

/// With the minor number of each one's version.
const EXTENSIONS: [(&CStr, u32); 17] = [
    (ZE_BFLOAT16_CONVERSIONS_EXT_NAME, 0),
    (ZE_CACHELINE_SIZE_EXT_NAME, 0),
    (ZE_DEVICE_IP_VERSION_EXT_NAME, 0),
    (ZE_DEVICE_LUID_EXT_NAME, 0),
    (ZE_DEVICE_MEMORY_PROPERTIES_EXT_NAME, 0),
    (ZE_DEVICE_VECTOR_SIZES_EXT_NAME, 0),
    (ZE_EU_COUNT_EXT_NAME, 0),
    (ZE_GLOBAL_OFFSET_EXP_NAME, 0),
    (ZE_MODULE_PROGRAM_EXP_NAME, 0),
    (ZE_INTEL_XE_DEVICE_PROPERTIES_EXP_NAME, 0),
    (ZE_PCI_PROPERTIES_EXT_NAME, 0),
    (c"ZE_experimental_bindless_image", 0),
    (c"ZE_experimental_immediate_command_list_append", 0),
    (c"ZE_experimental_mutable_command_list", 1),
    (c"ZE_extension_external_semaphores", 0),
    (c"ZE_intel_experimental_device_block_array_properties", 0),
    (c"ZE_intel_get_driver_version_string", 0),
];

pub fn api_minor() -> u32 {
    if MACHINE.old { 1 } else { 14 }
}

fn start(wants_gpus: bool) -> Outcome {
    sysman::start_if_legacy();
    wants_gpus.then_some(()).ok_or(ZE_RESULT_ERROR_UNINITIALIZED)
}

entry_points! {
    fn zeInit(flags: ze_init_flag_t) {
        start(flags == 0 || flags & ZE_INIT_FLAG_GPU_ONLY != 0)
    }

    fn zeInitDrivers(
        count: &mut u32,
        out: Array<*const Machine>,
        kinds: &ze_init_driver_type_desc_t,
    ) {
        start(kinds.flags & ZE_INIT_DRIVER_TYPE_FLAG_GPU != 0)?;
        out.handles(count, [&*MACHINE])
    }

    fn zeDriverGet(count: &mut u32, out: Array<*const Machine>) {
        out.handles(count, [&*MACHINE])
    }

    fn zeDriverGetApiVersion(_driver: &Machine, out: &mut u32) {
        *out = 1 << 16 | api_minor();
        Ok(())
    }

    fn zeDriverGetProperties(_driver: &Machine, out: &mut ze_driver_properties_t) {
        out.uuid.id = *b"urcts simulation";
        out.driverVersion = 0x0103_0000 + BUILD;
        Ok(())
    }

    fn zeDriverGetExtensionProperties(
        driver: &Machine,
        count: &mut u32,
        out: Array<ze_driver_extension_properties_t>,
    ) {
        out.fill(count, EXTENSIONS.iter().filter(|_| !driver.old), |out, (extension, minor)| {
            out.name = name(&extension.to_string_lossy());
            out.version = 1 << 16 | minor;
        })
    }

    fn zeDriverGetExtensionFunctionAddress(
        driver: &Machine,
        function: *const c_char,
        out: &mut *const c_void,
    ) {
        // SAFETY: the caller names the function with a terminated string.
        *out = match unsafe { CStr::from_ptr(function) }.to_bytes() {
            _ if driver.old => ptr::null(),
            b"zeIntelGetDriverVersionString" => zeIntelGetDriverVersionString as _,
            b"zexCounterBasedEventCreate2" => zexCounterBasedEventCreate2 as _,
            _ => ptr::null(),
        };
        require(!out.is_null(), ZE_RESULT_ERROR_INVALID_ARGUMENT)
    }

    fn zeIntelGetDriverVersionString(_driver: &Machine, out: Array<u8>, size: &mut usize) {
        out.bytes(size, format!("1.{}.{BUILD}", api_minor()).bytes())
    }
}
