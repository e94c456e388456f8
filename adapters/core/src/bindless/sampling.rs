//! The sampler that is part of a sampled handle.

use urcts_api::{
    ur_image_channel_type_t as Channel, ur_result_t as Code, ur_sampler_filter_mode_t as Filter, *,
};

use super::Part;
use crate::{Backend, Error, MipSampling, Result, Sampling, View, chain::chained};

/// # Safety
/// Each struct in the sampler's chain is of the type that its tag names.
pub(super) unsafe fn view<B: Backend>(part: &Part<B>, sampler: &ur_sampler_desc_t) -> Result<View> {
    let lacking = |why| Err(Error::new(Code::ERROR_UNSUPPORTED_FEATURE, why));
    let invalid = |why| Err(Error::new(Code::ERROR_INVALID_SAMPLER, why));
    let (mut sampling, mut mip) = (Sampling::from(sampler), MipSampling::FIRST);
    // SAFETY: the caller vouches for the chain.
    if let Some(it) = unsafe { chained::<ur_exp_sampler_mip_properties_t>(sampler.pNext) } {
        if it.maxAnisotropy > 1.0 {
            return lacking("there is no anisotropic filtering");
        }
        mip.clamps = [it.minMipmapLevelClamp, it.maxMipmapLevelClamp];
        mip.filter = it.mipFilterMode;
    }
    // SAFETY: as above.
    if let Some(it) = unsafe { chained::<ur_exp_sampler_addr_modes_t>(sampler.pNext) } {
        if it.addrModes != [it.addrModes[0]; 3] {
            return lacking("one addressing mode serves every dimension");
        }
        sampling.addressing = it.addrModes[0];
    }
    let is_integer = matches!(
        part.image().format.channelType,
        Channel::SIGNED_INT8
            | Channel::SIGNED_INT16
            | Channel::SIGNED_INT32
            | Channel::UNSIGNED_INT8
            | Channel::UNSIGNED_INT16
            | Channel::UNSIGNED_INT32
    );
    if sampling.addressing.name().is_none() || mip.filter.name().is_none() {
        Err(Code::ERROR_INVALID_ENUMERATION.into())
    } else if is_integer && [sampling.filter, mip.filter].contains(&Filter::LINEAR) {
        invalid("integers are not filtered")
    } else if !part.is_mipmap() {
        Ok(View::Sampled(part.single()?, sampling))
    } else if !sampling.normalized {
        invalid("a mipmap is sampled with normalized coordinates")
    } else if !(0.0..=mip.clamps[1]).contains(&mip.clamps[0]) {
        invalid("the least level is negative, or above the greatest")
    } else {
        Ok(View::Mipmap(sampling, mip))
    }
}
