//! Sharing memory and events with another process.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature::new(
    "exp_inter_process_communication",
    &[
        (
            queried("IPC of memory", Info::IPC_MEMORY_SUPPORT_EXP),
            Named(&[
                "urIPCGetMemHandleExp",
                "urIPCPutMemHandleExp",
                "urIPCOpenMemHandleExp",
                "urIPCCloseMemHandleExp",
            ]),
        ),
        (
            queried("IPC of physical memory", Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP),
            Named(&[
                "urIPCGetPhysMemHandleExp",
                "urIPCPutPhysMemHandleExp",
                "urIPCOpenPhysMemHandleExp",
                "urIPCClosePhysMemHandleExp",
            ]),
        ),
        (
            queried("IPC of events", Info::IPC_EVENT_SUPPORT_EXP),
            Named(&["urIPCGetEventHandleExp", "urIPCPutEventHandleExp", "urIPCOpenEventHandleExp"]),
        ),
    ],
);
