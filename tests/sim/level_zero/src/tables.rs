//! The dispatch tables, through which a loader finds the functions.

use std::ffi::c_void;

use crate::{
    command::*, context::*, device::*, driver::*, event::*, image::*, kernel::*, list::*,
    memory::*, module::*, sys::*, sysman::*, virtual_memory::*,
};

/// Each slot is `index => function`, and `since` the minor version that added it. A loader's table
/// ends with the slots of the version that it names.
macro_rules! tables {
    ($($getter:ident { $($index:literal => $function:ident $(since $minor:literal)?,)* })*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $getter(version: u32, table: *mut *const c_void) -> ze_result_t {
            // SAFETY: the loader passes this getter's table, as of `version`.
            unsafe { fill(version, table, &[$(($index, $function as _, 0 $(+ $minor)?)),*]) }
        }
    )*};
}

/// # Safety
/// `table` has room for every slot that is not newer than `version`.
unsafe fn fill(
    version: u32,
    table: *mut *const c_void,
    slots: &[(usize, *const c_void, u32)],
) -> ze_result_t {
    if version >> 16 != 1 {
        return ZE_RESULT_ERROR_UNSUPPORTED_VERSION;
    }
    for &(index, function, since) in slots {
        if since <= api_minor().min(version & 0xffff) {
            // SAFETY: the caller vouches for this slot.
            unsafe { table.add(index).write(function) };
        }
    }
    ZE_RESULT_SUCCESS
}

tables! {
    zeGetGlobalProcAddrTable {
        0 => zeInit,
        1 => zeInitDrivers since 10,
    }
    zeGetDriverProcAddrTable {
        0 => zeDriverGet,
        1 => zeDriverGetApiVersion,
        2 => zeDriverGetProperties,
        4 => zeDriverGetExtensionProperties,
        5 => zeDriverGetExtensionFunctionAddress since 1,
    }
    zeGetDeviceProcAddrTable {
        0 => zeDeviceGet,
        1 => zeDeviceGetSubDevices,
        2 => zeDeviceGetProperties,
        3 => zeDeviceGetComputeProperties,
        4 => zeDeviceGetModuleProperties,
        5 => zeDeviceGetCommandQueueGroupProperties,
        6 => zeDeviceGetMemoryProperties,
        7 => zeDeviceGetMemoryAccessProperties,
        8 => zeDeviceGetCacheProperties,
        9 => zeDeviceGetImageProperties,
        11 => zeDeviceGetP2PProperties,
        12 => zeDeviceCanAccessPeer,
        13 => zeDeviceGetStatus,
        14 => zeDeviceGetGlobalTimestamps since 1,
        17 => zeDevicePciGetPropertiesExt since 3,
        18 => zeDeviceGetRootDevice since 7,
        21 => zeDeviceGetVectorWidthPropertiesExt since 13,
        22 => zeDeviceSynchronize since 14,
    }
    zeGetContextProcAddrTable {
        0 => zeContextCreate,
        1 => zeContextDestroy,
        4 => zeContextMakeMemoryResident,
        5 => zeContextEvictMemory,
        6 => zeContextMakeImageResident,
    }
    zeGetCommandListProcAddrTable {
        0 => zeCommandListCreate,
        1 => zeCommandListCreateImmediate,
        2 => zeCommandListDestroy,
        3 => zeCommandListClose,
        4 => zeCommandListReset,
        5 => zeCommandListAppendWriteGlobalTimestamp,
        6 => zeCommandListAppendBarrier,
        8 => zeCommandListAppendMemoryCopy,
        9 => zeCommandListAppendMemoryFill,
        10 => zeCommandListAppendMemoryCopyRegion,
        13 => zeCommandListAppendImageCopyRegion,
        14 => zeCommandListAppendImageCopyToMemory,
        15 => zeCommandListAppendImageCopyFromMemory,
        16 => zeCommandListAppendMemoryPrefetch,
        17 => zeCommandListAppendMemAdvise,
        18 => zeCommandListAppendSignalEvent,
        19 => zeCommandListAppendWaitOnEvents,
        20 => zeCommandListAppendEventReset,
        21 => zeCommandListAppendQueryKernelTimestamps,
        22 => zeCommandListAppendLaunchKernel,
        23 => zeCommandListAppendLaunchCooperativeKernel,
        26 => zeCommandListAppendImageCopyToMemoryExt since 3,
        27 => zeCommandListAppendImageCopyFromMemoryExt since 3,
        28 => zeCommandListHostSynchronize since 6,
        33 => zeCommandListIsImmediate since 9,
        37 => zeCommandListAppendLaunchKernelWithArguments since 14,
    }
    zeGetCommandListExpProcAddrTable {
        1 => zeCommandListImmediateAppendCommandListsExp since 9,
    }
    zeGetCommandQueueProcAddrTable {
        0 => zeCommandQueueCreate,
        1 => zeCommandQueueDestroy,
        2 => zeCommandQueueExecuteCommandLists,
        3 => zeCommandQueueSynchronize,
    }
    zeGetFenceProcAddrTable {
        0 => zeFenceCreate,
        1 => zeFenceDestroy,
        2 => zeFenceHostSynchronize,
        3 => zeFenceQueryStatus,
        4 => zeFenceReset,
    }
    zeGetImageProcAddrTable {
        1 => zeImageCreate,
        2 => zeImageDestroy,
    }
    zeGetEventPoolProcAddrTable {
        0 => zeEventPoolCreate,
        1 => zeEventPoolDestroy,
    }
    zeGetEventProcAddrTable {
        0 => zeEventCreate,
        1 => zeEventDestroy,
        2 => zeEventHostSignal,
        3 => zeEventHostSynchronize,
        4 => zeEventQueryStatus,
        5 => zeEventHostReset,
        6 => zeEventQueryKernelTimestamp,
    }
    zeGetModuleProcAddrTable {
        0 => zeModuleCreate,
        1 => zeModuleDestroy,
        2 => zeModuleDynamicLink,
        3 => zeModuleGetNativeBinary,
        4 => zeModuleGetGlobalPointer,
        5 => zeModuleGetKernelNames,
        6 => zeModuleGetProperties,
        7 => zeModuleGetFunctionPointer,
    }
    zeGetModuleBuildLogProcAddrTable {
        0 => zeModuleBuildLogDestroy,
        1 => zeModuleBuildLogGetString,
    }
    zeGetKernelProcAddrTable {
        0 => zeKernelCreate,
        1 => zeKernelDestroy,
        2 => zeKernelSetCacheConfig,
        3 => zeKernelSetGroupSize,
        4 => zeKernelSuggestGroupSize,
        5 => zeKernelSuggestMaxCooperativeGroupCount,
        6 => zeKernelSetArgumentValue,
        7 => zeKernelSetIndirectAccess,
        9 => zeKernelGetSourceAttributes,
        10 => zeKernelGetProperties,
        11 => zeKernelGetName,
    }
    zeGetKernelExpProcAddrTable {
        0 => zeKernelSetGlobalOffsetExp since 1,
    }
    zeGetSamplerProcAddrTable {
        0 => zeSamplerCreate,
        1 => zeSamplerDestroy,
    }
    zeGetPhysicalMemProcAddrTable {
        0 => zePhysicalMemCreate,
        1 => zePhysicalMemDestroy,
    }
    zeGetMemProcAddrTable {
        0 => zeMemAllocShared,
        1 => zeMemAllocDevice,
        2 => zeMemAllocHost,
        3 => zeMemFree,
        4 => zeMemGetAllocProperties,
        5 => zeMemGetAddressRange,
        9 => zeMemFreeExt since 3,
    }
    zeGetVirtualMemProcAddrTable {
        0 => zeVirtualMemReserve,
        1 => zeVirtualMemFree,
        2 => zeVirtualMemQueryPageSize,
        3 => zeVirtualMemMap,
        4 => zeVirtualMemUnmap,
        5 => zeVirtualMemSetAccessAttribute,
        6 => zeVirtualMemGetAccessAttribute,
    }
    zesGetGlobalProcAddrTable {
        0 => zesInit since 5,
    }
    zesGetDriverProcAddrTable {
        2 => zesDriverGet since 5,
    }
    zesGetDriverExpProcAddrTable {
        0 => zesDriverGetDeviceByUuidExp since 9,
    }
    zesGetDeviceProcAddrTable {
        12 => zesDeviceEnumFans,
        14 => zesDeviceEnumFrequencyDomains,
        16 => zesDeviceEnumMemoryModules,
        19 => zesDeviceGetCardPowerDomain,
    }
    zesGetMemoryProcAddrTable {
        0 => zesMemoryGetProperties,
        1 => zesMemoryGetState,
    }
    zesGetFrequencyProcAddrTable {
        0 => zesFrequencyGetProperties,
        4 => zesFrequencyGetState,
    }
    zesGetFanProcAddrTable {
        5 => zesFanGetState,
    }
    zesGetPowerProcAddrTable {
        0 => zesPowerGetProperties,
    }

    // Loader 1.8 refuses a driver that lacks any of these.
    zesGetDiagnosticsProcAddrTable {}
    zesGetEngineProcAddrTable {} zesGetFabricPortProcAddrTable {} zesGetFirmwareProcAddrTable {}
    zesGetLedProcAddrTable {} zesGetPerformanceFactorProcAddrTable {} zesGetPsuProcAddrTable {}
    zesGetRasProcAddrTable {} zesGetSchedulerProcAddrTable {} zesGetStandbyProcAddrTable {}
    zesGetTemperatureProcAddrTable {} zetGetCommandListProcAddrTable {}
    zetGetContextProcAddrTable {} zetGetDebugProcAddrTable {} zetGetDeviceProcAddrTable {}
    zetGetKernelProcAddrTable {} zetGetMetricProcAddrTable {} zetGetMetricGroupProcAddrTable {}
    zetGetMetricQueryProcAddrTable {} zetGetMetricQueryPoolProcAddrTable {}
    zetGetMetricStreamerProcAddrTable {} zetGetModuleProcAddrTable {}
    zetGetTracerExpProcAddrTable {}
}
