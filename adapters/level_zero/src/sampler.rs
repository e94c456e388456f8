//! Samplers. The driver cannot tell a sampler's settings, so a foreign one cannot be wrapped.

use std::ptr;

use urcts_adapter_core::{Native, Result, Sampling};
use urcts_api::{ur_sampler_addressing_mode_t as Mode, ur_sampler_filter_mode_t as Filter};

use crate::{
    context::Shared,
    handle::{Handle, create},
    per_device::PerDevice,
    sys::*,
};

pub struct ZeSampler(pub(crate) PerDevice<Handle<_ze_sampler_handle_t>>);

impl ZeSampler {
    pub(crate) fn new(context: &Shared, settings: Sampling) -> Result<Self> {
        // Intel's drivers had the two ways to clamp the wrong way round before 1.3.
        let swapped = context.devices[0].driver.api_version < ZE_API_VERSION_1_3;
        let description = &ze_sampler_desc_t {
            stype: ZE_STRUCTURE_TYPE_SAMPLER_DESC,
            pNext: ptr::null(),
            addressMode: match (settings.addressing, swapped) {
                (Mode::CLAMP_TO_EDGE, false) | (Mode::CLAMP, true) => ZE_SAMPLER_ADDRESS_MODE_CLAMP,
                (Mode::CLAMP_TO_EDGE | Mode::CLAMP, _) => ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                (Mode::REPEAT, _) => ZE_SAMPLER_ADDRESS_MODE_REPEAT,
                (Mode::MIRRORED_REPEAT, _) => ZE_SAMPLER_ADDRESS_MODE_MIRROR,
                _ => ZE_SAMPLER_ADDRESS_MODE_NONE,
            },
            filterMode: match settings.filter {
                Filter::LINEAR => ZE_SAMPLER_FILTER_MODE_LINEAR,
                _ => ZE_SAMPLER_FILTER_MODE_NEAREST,
            },
            isNormalized: settings.normalized.into(),
        };
        let (loader, handle) = (context.loader, context.handle.raw);
        // SAFETY: the handles are live, and the description is tagged.
        PerDevice::new(&context.devices, |device| unsafe {
            create!(loader, zeSamplerCreate(handle, device.handle, description), zeSamplerDestroy)
        })
        .map(Self)
    }
}

impl Native for ZeSampler {
    fn native(&self) -> Option<usize> {
        self.0.first().native()
    }
}
