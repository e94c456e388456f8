//! The queries that are one query of OpenCL's.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{ur_device_info_t as Info, ur_device_type_t};

use super::{INTEL_ATTRIBUTES, NVIDIA_ATTRIBUTES};
use crate::{
    abilities::Abilities,
    convert,
    extensions::{REQUIRED_SIZE, USM},
    query::Query,
    sys::*,
};
use Source::*;

/// OpenCL's query, by the form of its answer.
pub enum Source {
    Number(cl_uint),
    Boolean(cl_uint),
    Text(cl_uint),
    Sizes(cl_uint),
    Bytes(cl_uint),
    Fp(cl_uint),
    Queue(cl_uint),
    Usm(cl_uint),
    /// The query comes with a feature that the device lacks, so the answer is 0.
    Lacking,
}

impl Source {
    fn given(self, feature: bool) -> Self {
        if feature { self } else { Lacking }
    }

    pub fn read(self, device: &impl Query) -> Result<Answer> {
        Ok(match self {
            Number(name) => device.number(name)?.into(),
            Boolean(name) => device.flag(name)?.into(),
            Text(name) => device.text(name)?.into(),
            Sizes(name) => Answer::List(device.words(name)?),
            Bytes(name) => Answer::list(device.bytes(name)?),
            Fp(name) => convert::FLOATING_POINT.flags(device.number(name)?),
            Queue(name) => convert::QUEUE.flags(device.number(name)?),
            Usm(name) => convert::USM.flags(device.number(name)?),
            Lacking => Answer::Unsigned(0),
        })
    }
}

pub fn source(abilities: &Abilities, query: Info) -> Option<Source> {
    always(query).or_else(|| conditional(abilities, query))
}

/// What every device since OpenCL 1.1 answers.
fn always(query: Info) -> Option<Source> {
    Some(match query {
        Info::NAME => Text(CL_DEVICE_NAME),
        Info::VENDOR => Text(CL_DEVICE_VENDOR),
        Info::VENDOR_ID => Number(CL_DEVICE_VENDOR_ID),
        Info::VERSION => Text(CL_DEVICE_VERSION),
        Info::DRIVER_VERSION => Text(CL_DRIVER_VERSION),
        Info::PROFILE => Text(CL_DEVICE_PROFILE),
        Info::EXTENSIONS => Text(CL_DEVICE_EXTENSIONS),
        Info::AVAILABLE => Boolean(CL_DEVICE_AVAILABLE),
        Info::COMPILER_AVAILABLE => Boolean(CL_DEVICE_COMPILER_AVAILABLE),
        Info::ENDIAN_LITTLE => Boolean(CL_DEVICE_ENDIAN_LITTLE),
        Info::ADDRESS_BITS => Number(CL_DEVICE_ADDRESS_BITS),
        Info::MAX_COMPUTE_UNITS => Number(CL_DEVICE_MAX_COMPUTE_UNITS),
        Info::MAX_CLOCK_FREQUENCY => Number(CL_DEVICE_MAX_CLOCK_FREQUENCY),
        Info::MAX_WORK_ITEM_DIMENSIONS => Number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
        Info::MAX_WORK_ITEM_SIZES => Sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES),
        Info::MAX_WORK_GROUP_SIZE => Number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
        Info::MAX_PARAMETER_SIZE => Number(CL_DEVICE_MAX_PARAMETER_SIZE),
        Info::PROFILING_TIMER_RESOLUTION => Number(CL_DEVICE_PROFILING_TIMER_RESOLUTION),
        // OpenCL 2.0 renamed the query and kept its value.
        Info::QUEUE_PROPERTIES | Info::QUEUE_ON_HOST_PROPERTIES => {
            Queue(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)
        }

        Info::SINGLE_FP_CONFIG => Fp(CL_DEVICE_SINGLE_FP_CONFIG),
        Info::PREFERRED_VECTOR_WIDTH_CHAR => Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR),
        Info::PREFERRED_VECTOR_WIDTH_SHORT => Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT),
        Info::PREFERRED_VECTOR_WIDTH_INT => Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT),
        Info::PREFERRED_VECTOR_WIDTH_HALF => Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF),
        Info::PREFERRED_VECTOR_WIDTH_FLOAT => Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT),
        Info::PREFERRED_VECTOR_WIDTH_DOUBLE => Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE),
        Info::NATIVE_VECTOR_WIDTH_CHAR => Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR),
        Info::NATIVE_VECTOR_WIDTH_SHORT => Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT),
        Info::NATIVE_VECTOR_WIDTH_INT => Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT),
        Info::NATIVE_VECTOR_WIDTH_HALF => Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF),
        Info::NATIVE_VECTOR_WIDTH_FLOAT => Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
        Info::NATIVE_VECTOR_WIDTH_DOUBLE => Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE),
        // OpenCL's `long` is 64 bits wide, as `long long` is.
        Info::PREFERRED_VECTOR_WIDTH_LONG | Info::PREFERRED_VECTOR_WIDTH_LONG_LONG => {
            Number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG)
        }
        Info::NATIVE_VECTOR_WIDTH_LONG | Info::NATIVE_VECTOR_WIDTH_LONG_LONG => {
            Number(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG)
        }

        Info::GLOBAL_MEM_SIZE => Number(CL_DEVICE_GLOBAL_MEM_SIZE),
        Info::GLOBAL_MEM_CACHE_SIZE => Number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        Info::GLOBAL_MEM_CACHELINE_SIZE => Number(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
        Info::LOCAL_MEM_SIZE => Number(CL_DEVICE_LOCAL_MEM_SIZE),
        Info::MAX_MEM_ALLOC_SIZE => Number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        Info::MAX_CONSTANT_BUFFER_SIZE => Number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        Info::MAX_CONSTANT_ARGS => Number(CL_DEVICE_MAX_CONSTANT_ARGS),
        Info::MEM_BASE_ADDR_ALIGN => Number(CL_DEVICE_MEM_BASE_ADDR_ALIGN),
        Info::ERROR_CORRECTION_SUPPORT => Boolean(CL_DEVICE_ERROR_CORRECTION_SUPPORT),
        Info::HOST_UNIFIED_MEMORY => Boolean(CL_DEVICE_HOST_UNIFIED_MEMORY),

        Info::IMAGE_SUPPORT => Boolean(CL_DEVICE_IMAGE_SUPPORT),
        Info::MAX_READ_IMAGE_ARGS => Number(CL_DEVICE_MAX_READ_IMAGE_ARGS),
        Info::MAX_WRITE_IMAGE_ARGS => Number(CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
        Info::MAX_SAMPLERS => Number(CL_DEVICE_MAX_SAMPLERS),
        Info::IMAGE2D_MAX_WIDTH => Number(CL_DEVICE_IMAGE2D_MAX_WIDTH),
        Info::IMAGE2D_MAX_HEIGHT => Number(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
        Info::IMAGE3D_MAX_WIDTH => Number(CL_DEVICE_IMAGE3D_MAX_WIDTH),
        Info::IMAGE3D_MAX_HEIGHT => Number(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
        Info::IMAGE3D_MAX_DEPTH => Number(CL_DEVICE_IMAGE3D_MAX_DEPTH),
        _ => return None,
    })
}

/// What needs a later version or an extension.
fn conditional(abilities: &Abilities, query: Info) -> Option<Source> {
    let has = |extension| abilities.has(extension);
    let (v1_2, v2_0) = (abilities.version >= (1, 2), abilities.version >= (2, 0));
    let usm = |name| Usm(name).given(has(USM));
    let intel_gpu = abilities.kind == ur_device_type_t::GPU && has(INTEL_ATTRIBUTES);
    Some(match query {
        Info::HALF_FP_CONFIG => Fp(CL_DEVICE_HALF_FP_CONFIG).given(has("cl_khr_fp16")),
        Info::DOUBLE_FP_CONFIG => Fp(CL_DEVICE_DOUBLE_FP_CONFIG).given(v1_2 || has("cl_khr_fp64")),
        Info::LINKER_AVAILABLE => Boolean(CL_DEVICE_LINKER_AVAILABLE).given(v1_2),
        Info::PREFERRED_INTEROP_USER_SYNC => {
            Boolean(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC).given(v1_2)
        }
        Info::PRINTF_BUFFER_SIZE => Number(CL_DEVICE_PRINTF_BUFFER_SIZE).given(v1_2),
        Info::IMAGE_MAX_BUFFER_SIZE => Number(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE).given(v1_2),
        Info::IMAGE_MAX_ARRAY_SIZE => Number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE).given(v1_2),
        Info::MAX_READ_WRITE_IMAGE_ARGS => Number(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS).given(v2_0),
        Info::QUEUE_ON_DEVICE_PROPERTIES => Queue(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES).given(v2_0),
        Info::IL_VERSION if abilities.knows_il() => Text(CL_DEVICE_IL_VERSION),
        Info::UUID if has("cl_khr_device_uuid") => Bytes(CL_DEVICE_UUID_KHR),

        Info::USM_HOST_SUPPORT => usm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL),
        Info::USM_DEVICE_SUPPORT => usm(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL),
        Info::USM_SINGLE_SHARED_SUPPORT => {
            usm(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)
        }
        Info::USM_CROSS_SHARED_SUPPORT => usm(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL),
        Info::USM_SYSTEM_SHARED_SUPPORT => usm(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL),

        Info::SUB_GROUP_SIZES_INTEL if has(REQUIRED_SIZE) => Sizes(CL_DEVICE_SUB_GROUP_SIZES_INTEL),
        Info::DEVICE_ID if has(INTEL_ATTRIBUTES) => Number(CL_DEVICE_ID_INTEL),
        Info::IP_VERSION if has(INTEL_ATTRIBUTES) => Number(CL_DEVICE_IP_VERSION_INTEL),
        // Intel's GPU driver counts each execution unit as a compute unit.
        Info::GPU_EU_COUNT if intel_gpu => Number(CL_DEVICE_MAX_COMPUTE_UNITS),
        Info::GPU_EU_SLICES if intel_gpu => Number(CL_DEVICE_NUM_SLICES_INTEL),
        Info::GPU_SUBSLICES_PER_SLICE if intel_gpu => {
            Number(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL)
        }
        Info::GPU_EU_COUNT_PER_SUBSLICE if intel_gpu => {
            Number(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL)
        }
        Info::GPU_HW_THREADS_PER_EU if intel_gpu => Number(CL_DEVICE_NUM_THREADS_PER_EU_INTEL),
        Info::MAX_REGISTERS_PER_WORK_GROUP if has(NVIDIA_ATTRIBUTES) => {
            Number(CL_DEVICE_REGISTERS_PER_BLOCK_NV)
        }
        _ => return None,
    })
}
