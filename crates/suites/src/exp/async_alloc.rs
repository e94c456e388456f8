//! Allocating and freeing USM in a queue, and the pools for that.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature::new(
    "exp_async_alloc",
    &[
        (HOST_USM, Named(&["urEnqueueUSMHostAllocExp"])),
        (DEVICE_USM, Named(&["urEnqueueUSMDeviceAllocExp"])),
        (SHARED_USM, Named(&["urEnqueueUSMSharedAllocExp"])),
        (
            USM_POOLS,
            Named(&[
                "urUSMPoolCreateExp",
                "urUSMPoolDestroyExp",
                "urUSMPoolGetDefaultDevicePoolExp",
                "urUSMPoolGetInfoExp",
                "urUSMPoolSetInfoExp",
                "urUSMPoolSetDevicePoolExp",
                "urUSMPoolGetDevicePoolExp",
                "urUSMPoolTrimToExp",
            ]),
        ),
        (queried("asynchronous allocation", Info::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP), All),
    ],
);
