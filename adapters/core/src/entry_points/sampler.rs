//! A sampler's entry points.

use super::*;
use crate::context::SamplerState;

type SamplerHandle<'a> = Given<'a, ur_sampler_handle_t>;

impl<B: Backend, const CHECKS: bool> SamplerEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urSamplerRetain(handle: SamplerHandle<'_>) -> Result<()> {
        retain::<SamplerState<B>>(handle)
    }

    unsafe fn urSamplerRelease(handle: SamplerHandle<'_>) -> Result<()> {
        release::<SamplerState<B>>(handle)
    }

    unsafe fn urSamplerCreate(
        context: ContextHandle<'_>,
        description: &ur_sampler_desc_t,
        out: Out<'_, ur_sampler_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context).share();
        context.require(ur_device_info_t::IMAGE_SUPPORT)?;
        let settings = Sampling::from(description);
        create(SamplerState { driver: context.driver.sampler(settings)?, settings, context }, out)
    }

    unsafe fn urSamplerGetInfo(
        sampler: SamplerHandle<'_>,
        query: ur_sampler_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let sampler = Object::<SamplerState<B>>::of(sampler);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_sampler_info_t::REFERENCE_COUNT => sampler.references().into(),
                ur_sampler_info_t::CONTEXT => Answer::handle(sampler.context.handle()),
                ur_sampler_info_t::NORMALIZED_COORDS => sampler.settings.normalized.into(),
                ur_sampler_info_t::ADDRESSING_MODE => Answer::of(sampler.settings.addressing),
                ur_sampler_info_t::FILTER_MODE => Answer::of(sampler.settings.filter),
                _ => return Ok(None),
            }))
        })
    }

    unsafe fn urSamplerGetNativeHandle(
        sampler: SamplerHandle<'_>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        native(Object::<SamplerState<B>>::of(sampler).driver.native(), out)
    }

    unsafe fn urSamplerCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        properties: Option<&ur_sampler_native_properties_t>,
        out: Out<'_, ur_sampler_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context).share();
        // SAFETY: the spec has the application pass a live object of this kind.
        let (driver, settings) = unsafe {
            context.driver.adopt_sampler(foreign(native, properties, |p| p.isNativeHandleOwned))
        }?;
        create(SamplerState { driver, settings, context }, out)
    }
}
