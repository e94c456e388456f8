//! A device's number types.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{ur_device_fp_capability_flags_t as Fp, ur_device_info_t as Info};

use super::{flags, known};
use crate::{device::ZeDevice, error::if_known, sys::*};

const FP: &[(u32, Fp)] = &[
    (ZE_DEVICE_FP_FLAG_DENORM, Fp::DENORM),
    (ZE_DEVICE_FP_FLAG_INF_NAN, Fp::INF_NAN),
    (ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST, Fp::ROUND_TO_NEAREST),
    (ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO, Fp::ROUND_TO_ZERO),
    (ZE_DEVICE_FP_FLAG_ROUND_TO_INF, Fp::ROUND_TO_INF),
    (ZE_DEVICE_FP_FLAG_FMA, Fp::FMA),
    (ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT, Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT),
    (ZE_DEVICE_FP_FLAG_SOFT_FLOAT, Fp::SOFT_FLOAT),
];

/// In the order of the driver's arrays of widths.
#[derive(Clone, Copy)]
enum Scalar {
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Half,
}

/// What Intel's GPU driver reports for every generation, preferred and native alike. Its older
/// releases say so only through OpenCL.
const INTEL_WIDTHS: [u32; 7] = [16, 8, 4, 1, 1, 1, 8];

pub fn answer(device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
    let config = |set| Ok(Some(flags(set, FP).into()));
    let preferred = |scalar| width(device, scalar, |widths| widths.preferred);
    let native = |scalar| width(device, scalar, |widths| widths.native);
    match query {
        Info::HALF_FP_CONFIG => config(device.module.fp16flags),
        Info::SINGLE_FP_CONFIG => config(device.module.fp32flags),
        Info::DOUBLE_FP_CONFIG => config(device.module.fp64flags),
        Info::BFLOAT16_CONVERSIONS_NATIVE => {
            Ok(Some(device.driver.has(ZE_BFLOAT16_CONVERSIONS_EXT_NAME).into()))
        }
        Info::PREFERRED_VECTOR_WIDTH_CHAR => preferred(Scalar::Char),
        Info::PREFERRED_VECTOR_WIDTH_SHORT => preferred(Scalar::Short),
        Info::PREFERRED_VECTOR_WIDTH_INT => preferred(Scalar::Int),
        Info::PREFERRED_VECTOR_WIDTH_LONG | Info::PREFERRED_VECTOR_WIDTH_LONG_LONG => {
            preferred(Scalar::Long)
        }
        Info::PREFERRED_VECTOR_WIDTH_FLOAT => preferred(Scalar::Float),
        Info::PREFERRED_VECTOR_WIDTH_DOUBLE => preferred(Scalar::Double),
        Info::PREFERRED_VECTOR_WIDTH_HALF => preferred(Scalar::Half),
        Info::NATIVE_VECTOR_WIDTH_CHAR => native(Scalar::Char),
        Info::NATIVE_VECTOR_WIDTH_SHORT => native(Scalar::Short),
        Info::NATIVE_VECTOR_WIDTH_INT => native(Scalar::Int),
        Info::NATIVE_VECTOR_WIDTH_LONG | Info::NATIVE_VECTOR_WIDTH_LONG_LONG => {
            native(Scalar::Long)
        }
        Info::NATIVE_VECTOR_WIDTH_FLOAT => native(Scalar::Float),
        Info::NATIVE_VECTOR_WIDTH_DOUBLE => native(Scalar::Double),
        Info::NATIVE_VECTOR_WIDTH_HALF => native(Scalar::Half),
        _ => Ok(None),
    }
}

fn width(
    device: &ZeDevice,
    scalar: Scalar,
    pick: fn(ze_device_vector_width_properties_ext_t) -> [u32; 7],
) -> Result<Option<Answer>> {
    match scalar {
        Scalar::Double if device.module.fp64flags == 0 => return Ok(Some(0u32.into())),
        Scalar::Half if device.module.fp16flags == 0 => return Ok(Some(0u32.into())),
        _ => {}
    }
    // The driver may have the extension and the loader not yet.
    let told = if_known(device.with(ZE_DEVICE_VECTOR_SIZES_EXT_NAME, || device.vector_widths()))?;
    let widest = told.into_iter().flatten().max_by_key(|widths| widths.vector_width_size);
    let widths = known!(widest.map(pick).or(device.is_intel_gpu().then_some(INTEL_WIDTHS)));
    // Intel's driver leaves double's widths unwritten; a type that exists has a lane at least.
    Ok(Some(widths[scalar as usize].max(1).into()))
}
