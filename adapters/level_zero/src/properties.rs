//! The driver's descriptions of a device, read when they are asked for.

use std::{ffi::CStr, ptr};

use urcts_adapter_core::Result;
use urcts_api::ur_result_t;

use crate::{
    device::ZeDevice,
    loader::{blank, call, filled, list},
    sys::*,
};

/// Methods for the functions that fill one struct.
macro_rules! single {
    ($($name:ident: $function:ident, $type:ident, $tag:ident;)*) => {$(
        pub(crate) fn $name(&self) -> Result<$type> {
            // SAFETY: the handle is the driver's, and the output is writable and tagged.
            filled(blank!($type, $tag), |out| unsafe {
                call!(self.driver.loader, $function(self.handle, out))
            })
        }
    )*};
}

/// Methods for the functions that fill an array.
macro_rules! several {
    ($($name:ident: $function:ident, $type:ident, $tag:ident;)*) => {$(
        pub(crate) fn $name(&self) -> Result<Vec<$type>> {
            // SAFETY: the handle is the driver's, and `list` gives `count` tagged items.
            list(blank!($type, $tag), |count, out| unsafe {
                call!(self.driver.loader, $function(self.handle, count, out))
            })
        }
    )*};
}

/// Methods for the structs that extend `ze_device_properties_t`. Without the extension, `None`.
macro_rules! chained {
    ($($name:ident: $extension:ident, $type:ident, $tag:ident;)*) => {$(
        pub(crate) fn $name(&self) -> Result<Option<$type>> {
            self.with($extension, || filled(blank!($type, $tag), |next| {
                let mut core = self.core;
                core.pNext = ptr::from_mut(next).cast();
                // SAFETY: the handle is the driver's, and both structs are writable and tagged.
                unsafe { call!(self.driver.loader, zeDeviceGetProperties(self.handle, &mut core)) }
            }))
        }
    )*};
}

/// Methods for the structs that extend each item of an array. Without the extension, empty.
macro_rules! chained_to_each {
    ($($name:ident: $items:ident, $function:ident, $extension:ident,
        $type:ident, $tag:ident;)*) => {$(
        pub(crate) fn $name(&self) -> Result<Vec<$type>> {
            let mut items = self.with($extension, || self.$items())?.unwrap_or_default();
            let mut all = vec![blank!($type, $tag); items.len()];
            for (item, next) in items.iter_mut().zip(&mut all) {
                item.pNext = ptr::from_mut(next).cast();
            }
            let (mut count, out) = (items.len() as u32, items.as_mut_ptr());
            if count > 0 {
                // SAFETY: the handle is the driver's, and there are `count` writable, tagged pairs.
                unsafe { call!(self.driver.loader, $function(self.handle, &mut count, out)) }?;
            }
            Ok(all)
        }
    )*};
}

impl ZeDevice {
    single! {
        compute: zeDeviceGetComputeProperties, ze_device_compute_properties_t,
            ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES;
        access: zeDeviceGetMemoryAccessProperties, ze_device_memory_access_properties_t,
            ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES;
        images: zeDeviceGetImageProperties, ze_device_image_properties_t,
            ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES;
        pci: zeDevicePciGetPropertiesExt, ze_pci_ext_properties_t,
            ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES;
    }

    several! {
        memories: zeDeviceGetMemoryProperties, ze_device_memory_properties_t,
            ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES;
        caches: zeDeviceGetCacheProperties, ze_device_cache_properties_t,
            ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES;
        queue_groups: zeDeviceGetCommandQueueGroupProperties, ze_command_queue_group_properties_t,
            ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
        vector_widths: zeDeviceGetVectorWidthPropertiesExt, ze_device_vector_width_properties_ext_t,
            ZE_STRUCTURE_TYPE_DEVICE_VECTOR_WIDTH_PROPERTIES_EXT;
    }

    chained! {
        eu_count: ZE_EU_COUNT_EXT_NAME, ze_eu_count_ext_t, ZE_STRUCTURE_TYPE_EU_COUNT_EXT;
        ip: ZE_DEVICE_IP_VERSION_EXT_NAME, ze_device_ip_version_ext_t,
            ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT;
        luid: ZE_DEVICE_LUID_EXT_NAME, ze_device_luid_ext_properties_t,
            ZE_STRUCTURE_TYPE_DEVICE_LUID_EXT_PROPERTIES;
        xe: ZE_INTEL_XE_DEVICE_PROPERTIES_EXP_NAME, ze_intel_xe_device_exp_properties_t,
            ZE_STRUCTURE_TYPE_INTEL_XE_DEVICE_EXP_PROPERTIES;
    }

    chained_to_each! {
        bandwidths: memories, zeDeviceGetMemoryProperties, ZE_DEVICE_MEMORY_PROPERTIES_EXT_NAME,
            ze_device_memory_ext_properties_t, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_EXT_PROPERTIES;
        cache_lines: caches, zeDeviceGetCacheProperties, ZE_CACHELINE_SIZE_EXT_NAME,
            ze_device_cache_line_size_ext_t, ZE_STRUCTURE_TYPE_DEVICE_CACHELINE_SIZE_EXT;
    }

    /// The first group of engines that runs kernels, and its ordinal.
    pub(crate) fn compute_group(
        &self,
    ) -> Result<Option<(u32, ze_command_queue_group_properties_t)>> {
        let mut groups = (0..).zip(self.queue_groups()?);
        Ok(groups
            .find(|(_, group)| group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE != 0))
    }

    /// What `read` finds, if the driver has `extension`.
    pub(crate) fn with<T>(
        &self,
        extension: &CStr,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        self.driver.has(extension).then(read).transpose()
    }

    /// False once the device is lost.
    pub(crate) fn is_available(&self) -> Result<bool> {
        // SAFETY: the handle is the driver's.
        match unsafe { call!(self.driver.loader, zeDeviceGetStatus(self.handle)) } {
            Err(error) if error.code == ur_result_t::ERROR_DEVICE_LOST => Ok(false),
            status => status.map(|()| true),
        }
    }
}
