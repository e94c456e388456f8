//! A module for each experimental feature: what a device needs for it, its valid calls, its fixtures and
//! its written cases. See [`Feature`](crate::fixtures::feature::Feature).

mod async_alloc;
mod bindless_images;
mod command_buffer;
mod device_wait;
mod dynamic_link;
mod enqueue_timestamp_recording;
mod graph;
mod host_task;
mod inter_process_communication;
mod low_power_events;
mod memory_export;
mod multi_device_compile;
mod native_enqueue;
mod reusable_events;
mod usm_context_memcpy;
mod usm_host_alloc_register;
mod usm_import_release;
mod usm_p2p;

/// What the files of a feature import.
mod prelude {
    pub use std::ffi::c_void;

    pub use linkme::distributed_slice;
    pub use urcts_api::ur_device_info_t as Info;
    pub use urcts_spec::Field;

    pub use crate::fixtures::{
        capabilities::{
            Functions::{All, Named},
            *,
        },
        feature::{FEATURES, Feature},
        prelude::*,
        scene::{Command, EXPERIMENTAL_COMMANDS, Memory},
        valid_call::{HandleParam, Object, ValidCall, ValidCalls, Value, objects},
    };
}
