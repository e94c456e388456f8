//! Samplers.

use urcts_adapter_core::{Foreign, Result, Sampling};
use urcts_api::ur_result_t as Code;

use crate::{
    context::OpenClContext,
    convert::{ADDRESSING, FILTER},
    handle::Handle,
    loader::create,
    query::Query,
    sys::*,
};

pub type OpenClSampler = Handle<_cl_sampler>;

pub fn new(context: &OpenClContext, settings: Sampling) -> Result<OpenClSampler> {
    let modes = ADDRESSING.native(settings.addressing).zip(FILTER.native(settings.filter));
    let (addressing, filter) = modes.ok_or(Code::ERROR_INVALID_ENUMERATION)?;
    let (context, normalized) = (context.raw(), settings.normalized.into());
    // SAFETY: the context is alive.
    unsafe { Ok(Handle::new(create!(clCreateSampler(context, normalized, addressing, filter))?)) }
}

pub fn adopt(sampler: Foreign) -> Result<(OpenClSampler, Sampling)> {
    Handle::adopt(sampler, |sampler| {
        let addressing = ADDRESSING.enumerator(sampler.number(CL_SAMPLER_ADDRESSING_MODE)?);
        let filter = FILTER.enumerator(sampler.number(CL_SAMPLER_FILTER_MODE)?);
        let (addressing, filter) = addressing.zip(filter).ok_or(Code::ERROR_INVALID_SAMPLER)?;
        let normalized = sampler.flag(CL_SAMPLER_NORMALIZED_COORDS)?;
        Ok((sampler, Sampling { normalized, addressing, filter }))
    })
}
