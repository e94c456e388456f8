//! The entry points of bindless images, and of the external memory that they can lie in.

use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};

use super::*;
use crate::{
    bindless::{Access, Side},
    chain::chained,
    external::ExternalState,
    usm::Origin,
};

type ExternalHandle<'a> = Given<'a, ur_exp_external_mem_handle_t>;

/// Defines the queries for support of bindless images, given the access that each asks about.
macro_rules! supporting {
    ($($name:ident: $access:expr,)*) => {$(
        unsafe fn $name(
            context: ContextHandle<'_>,
            device: DeviceHandle<'_>,
            description: &ur_image_desc_t,
            format: &ur_image_format_t,
            memory: ur_exp_image_mem_type_t,
            out: Out<'_, ur_bool_t>,
        ) -> Result<()> {
            let (context, device) = (ContextObject::<B>::of(context), Object::of(device));
            out.set(context.supports_image(device, (format, description), memory, $access)?.into());
            Ok(())
        }
    )*};
}

impl<B: Backend, const CHECKS: bool> BindlessEntryPoints for Adapter<B, CHECKS> {
    supporting! {
        urBindlessImagesGetImageMemoryHandleTypeSupportExp: None,
        urBindlessImagesGetImageUnsampledHandleSupportExp: Some(Access::Unsampled),
        urBindlessImagesGetImageSampledHandleSupportExp: Some(Access::Sampled),
    }

    unsafe fn urBindlessImagesImageAllocateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.allocate_image(Object::of(device), format, description).map(|it| out.set(it))
    }

    unsafe fn urBindlessImagesImageFreeExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
    ) -> Result<()> {
        ContextObject::<B>::of(context).free_image(Object::of(device), memory, false)
    }

    unsafe fn urBindlessImagesMipmapFreeExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
    ) -> Result<()> {
        ContextObject::<B>::of(context).free_image(Object::of(device), memory, true)
    }

    unsafe fn urBindlessImagesMipmapGetLevelExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
        level: u32,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.mipmap_level(Object::of(device), memory, level as usize).map(|it| out.set(it))
    }

    unsafe fn urBindlessImagesImageGetInfoExp(
        context: ContextHandle<'_>,
        memory: usize,
        query: ur_image_info_t,
        value: *mut c_void,
        size: Size<'_>,
    ) -> Result<()> {
        let memory = ContextObject::<B>::of(context).image_memory(memory)?;
        // SAFETY: the function has no size, so the application gives room for the whole answer.
        let value = unsafe { unsized_answer(value, query) };
        Reply { value, size }.send(query, || Ok(memory.info(query).map(Answer::from)))
    }

    unsafe fn urBindlessImagesUnsampledImageCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let (context, image) = (ContextObject::<B>::of(context), (format, description));
        // SAFETY: there is no sampler.
        out.set(unsafe { context.create_image_handle(Object::of(device), memory, image, None) }?);
        Ok(())
    }

    unsafe fn urBindlessImagesSampledImageCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        sampler: &ur_sampler_desc_t,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let (context, device) = (ContextObject::<B>::of(context), Object::of(device));
        let image = (format, description);
        // SAFETY: the spec has each struct of a chain be what its tag says.
        out.set(unsafe { context.create_image_handle(device, memory, image, Some(sampler)) }?);
        Ok(())
    }

    unsafe fn urBindlessImagesUnsampledImageHandleDestroyExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        handle: usize,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.destroy_image_handle(Object::of(device), Access::Unsampled, handle)
    }

    unsafe fn urBindlessImagesSampledImageHandleDestroyExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        handle: usize,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.destroy_image_handle(Object::of(device), Access::Sampled, handle)
    }

    /// The direction adds nothing: the back ends find out for themselves where memory is.
    unsafe fn urBindlessImagesImageCopyExp(
        queue: QueueHandle<'_>,
        from: *const c_void,
        to: *mut c_void,
        from_description: &ur_image_desc_t,
        to_description: &ur_image_desc_t,
        from_format: &ur_image_format_t,
        to_format: &ur_image_format_t,
        region: &ur_exp_image_copy_region_t,
        _: ur_exp_image_copy_flags_t,
        types: ur_exp_image_copy_input_types_t,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let side = |place, format, description, offset| Side { place, format, description, offset };
        let sides = [
            side(to.cast_const(), to_format, to_description, region.dstOffset),
            side(from, from_format, from_description, region.srcOffset),
        ];
        let order = Order::new(ur_command_t::MEM_IMAGE_COPY, after, event);
        // SAFETY: the spec has the application's memory last until the command completes.
        unsafe { QueueObject::<B>::of(queue).copy_bindless(sides, region.copyExtent, types, order) }
    }

    unsafe fn urUSMPitchedAllocExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        pool: Option<PoolHandle<'_>>,
        width: usize,
        height: usize,
        _: usize,
        out: PointerOut<'_>,
        pitch_out: Size<'_>,
    ) -> Result<()> {
        let own = DeviceObject::<B>::of(device);
        own.require(ur_device_info_t::BINDLESS_IMAGES_2D_USM_SUPPORT_EXP)?;
        let unit = own.number(ur_device_info_t::IMAGE_PITCH_ALIGN_EXP)? as usize;
        let pitch = width.checked_next_multiple_of(unit).ok_or(Code::ERROR_INVALID_USM_SIZE)?;
        let size = pitch.checked_mul(height.max(1)).ok_or(Code::ERROR_INVALID_USM_SIZE)?;
        usm::allocate::<B>(context, UsmKind::Device, Some(device), description, pool, size, out)?;
        pitch_out.set(pitch);
        Ok(())
    }

    unsafe fn urBindlessImagesSupportsImportingHandleTypeExp(
        device: DeviceHandle<'_>,
        kind: ur_exp_external_mem_type_t,
        out: Out<'_, ur_bool_t>,
    ) -> Result<()> {
        DeviceObject::<B>::of(device).require(IMPORTS)?;
        out.set((kind == ur_exp_external_mem_type_t::OPAQUE_FD).into());
        Ok(())
    }

    /// As in CUDA, an import that succeeds takes the descriptor over.
    unsafe fn urBindlessImagesImportExternalMemoryExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        size: usize,
        kind: ur_exp_external_mem_type_t,
        description: &ur_exp_external_mem_desc_t,
        out: Out<'_, ur_exp_external_mem_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        let device = context.member(DeviceObject::of(device))?;
        device.require(IMPORTS)?;
        // SAFETY: the spec has each struct of a chain be what its tag says.
        let given = unsafe { chained::<ur_exp_file_descriptor_t>(description.pNext) };
        let given = given.filter(|it| it.fd >= 0 && kind == ur_exp_external_mem_type_t::OPAQUE_FD);
        let other = || Error::new(Code::ERROR_INVALID_VALUE, "only an opaque file can be imported");
        let number = given.ok_or_else(other)?.fd;
        // SAFETY: the spec has the application pass an open descriptor.
        let file = unsafe { BorrowedFd::borrow_raw(number) };
        create(ExternalState::import(context, device, file, size)?, out)?;
        // SAFETY: the application has handed it over, and the import has a duplicate.
        drop(unsafe { OwnedFd::from_raw_fd(number) });
        Ok(())
    }

    unsafe fn urBindlessImagesReleaseExternalMemoryExp(
        _: ContextHandle<'_>,
        _: DeviceHandle<'_>,
        external: ExternalHandle<'_>,
    ) -> Result<()> {
        release::<ExternalState<B>>(external)
    }

    unsafe fn urBindlessImagesMapExternalLinearMemoryExp(
        _: ContextHandle<'_>,
        _: DeviceHandle<'_>,
        offset: u64,
        size: u64,
        external: ExternalHandle<'_>,
        out: PointerOut<'_>,
    ) -> Result<()> {
        let (external, size) = (Object::<ExternalState<B>>::of(external), size as usize);
        let memory = external.map(offset as usize, size)?;
        out.set(external.context.list(memory, Origin::External, &external.device, size));
        Ok(())
    }

    unsafe fn urBindlessImagesFreeMappedLinearMemoryExp(
        context: ContextHandle<'_>,
        _: DeviceHandle<'_>,
        pointer: *mut c_void,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.require(IMPORTS)?;
        context.free(pointer, Origin::External)
    }

    unsafe fn urBindlessImagesMapExternalArrayExp(
        _: ContextHandle<'_>,
        _: DeviceHandle<'_>,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        external: ExternalHandle<'_>,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let external = Object::<ExternalState<B>>::of(external);
        external.context.map_image(external, (format, description)).map(|it| out.set(it))
    }
}

const IMPORTS: ur_device_info_t = ur_device_info_t::EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP;
