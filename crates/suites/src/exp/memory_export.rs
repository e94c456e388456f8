//! Device memory that another API can import.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature::new(
    "exp_memory_export",
    &[(queried("export of memory", Info::MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP), All)],
);
