//! Queries that ask whether the adapter has a feature. A back end that is silent on one lacks it.

use urcts_api::{Enumeration, InfoQuery, ur_device_info_t as Info};

use crate::Answer;

pub(crate) fn absent(query: Info) -> Option<Answer> {
    Some(match query {
        Info::VIRTUAL_MEMORY_SUPPORT
        | Info::ESIMD_SUPPORT
        | Info::GLOBAL_VARIABLE_SUPPORT
        | Info::KERNEL_SET_SPECIALIZATION_CONSTANTS
        | Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS
        | Info::USE_NATIVE_ASSERT
        | Info::ASYNC_BARRIER
        | Info::MEM_CHANNEL_SUPPORT
        | Info::HOST_PIPE_READ_WRITE_SUPPORT
        | Info::BUILD_ON_SUBDEVICE
        | Info::KERNEL_LAUNCH_CAPABILITIES
        | Info::_2D_BLOCK_ARRAY_CAPABILITIES_EXP
        | Info::PARTITION_MAX_SUB_DEVICES
        | Info::PARTITION_AFFINITY_DOMAIN => Answer::Unsigned(0),
        Info::SUPPORTED_PARTITIONS => Answer::List(Vec::new()),
        Info::MAX_COMPUTE_QUEUE_INDICES => Answer::Unsigned(1),
        _ if query.name()?.ends_with("_EXP") && query.declared()?.type_name == "ur_bool_t" => {
            false.into()
        }
        _ => return None,
    })
}
