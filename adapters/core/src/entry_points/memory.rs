//! The entry points of buffers and images.

use super::*;
use crate::image::image_limits;

impl<B: Backend, const CHECKS: bool> MemoryEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urMemRetain(handle: MemoryHandle<'_>) -> Result<()> {
        retain::<MemoryState<B>>(handle)
    }

    unsafe fn urMemRelease(handle: MemoryHandle<'_>) -> Result<()> {
        release::<MemoryState<B>>(handle)
    }

    unsafe fn urMemBufferCreate(
        context: ContextHandle<'_>,
        flags: ur_mem_flags_t,
        size: usize,
        properties: Option<&ur_buffer_properties_t>,
        out: Out<'_, ur_mem_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        if size as u64 > context.least(ur_device_info_t::MAX_MEM_ALLOC_SIZE)? {
            return Err(Code::ERROR_INVALID_BUFFER_SIZE.into());
        }
        let pointer = properties
            .map(|properties| properties.pHost.cast::<u8>())
            .filter(|pointer| !pointer.is_null());
        let data = pointer.map(|pointer| HostData { pointer, row_pitch: size, slice_pitch: size });
        // SAFETY: the spec has `pHost` hold the buffer's size.
        let driver = unsafe { context.driver.buffer(flags, size, data) }?;
        let host = pointer
            .filter(|_| flags.contains(ur_mem_flags_t::USE_HOST_POINTER))
            .map(|pointer| pointer as usize);
        create(MemoryState { host, ..MemoryState::new(context, driver, size, flags) }, out)
    }

    unsafe fn urMemBufferPartition(
        buffer: MemoryHandle<'_>,
        flags: ur_mem_flags_t,
        _: ur_buffer_create_type_t,
        region: &ur_buffer_region_t,
        out: Out<'_, ur_mem_handle_t>,
    ) -> Result<()> {
        use ur_mem_flags_t as Flags;
        let whole = MemoryObject::<B>::of(buffer);
        if whole.image.is_some() || whole.parent.is_some() {
            return Err(Code::ERROR_INVALID_MEM_OBJECT.into());
        }
        whole.range(region.origin, region.size).map_err(|_| Code::ERROR_INVALID_BUFFER_SIZE)?;
        let widens = |only: Flags, other: Flags| {
            whole.flags.contains(only) && flags.0 & (other | Flags::READ_WRITE).0 != 0
        };
        if widens(Flags::READ_ONLY, Flags::WRITE_ONLY)
            || widens(Flags::WRITE_ONLY, Flags::READ_ONLY)
        {
            return Err(Error::new(
                Code::ERROR_INVALID_VALUE,
                "a sub-buffer cannot have more access than its buffer",
            ));
        }
        let part = MemoryState::new(
            &whole.context,
            whole.driver.part(flags, region.origin, region.size)?,
            region.size,
            flags,
        );
        create(
            MemoryState {
                host: whole.host.map(|host| host + region.origin),
                parent: Some(whole.share()),
                ..part
            },
            out,
        )
    }

    unsafe fn urMemImageCreate(
        context: ContextHandle<'_>,
        flags: ur_mem_flags_t,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        host: *mut c_void,
        out: Out<'_, ur_mem_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.require(ur_device_info_t::IMAGE_SUPPORT)?;
        let image = Image::read(format, description)?;
        for (size, limit) in image.extent.into_iter().zip(image_limits(image.kind)) {
            if size as u64 > context.least(*limit)? {
                return Err(Code::ERROR_INVALID_IMAGE_SIZE.into());
            }
        }
        // SAFETY: the spec has `pHost` cover the image at its pitches.
        let driver =
            unsafe { context.driver.image(flags, &image, image.host_data(host, description)?) }?;
        create(
            MemoryState {
                image: Some(image),
                ..MemoryState::new(context, driver, image.bytes(), flags)
            },
            out,
        )
    }

    unsafe fn urMemGetNativeHandle(
        memory: MemoryHandle<'_>,
        _: Option<DeviceHandle<'_>>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        native(MemoryObject::<B>::of(memory).driver.native(), out)
    }

    unsafe fn urMemBufferCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        properties: Option<&ur_mem_native_properties_t>,
        out: Out<'_, ur_mem_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        // SAFETY: the spec has the application pass a live object of this kind.
        let (driver, size) = unsafe {
            context.driver.adopt_buffer(foreign(native, properties, |p| p.isNativeHandleOwned))
        }?;
        create(MemoryState::new(context, driver, size, ur_mem_flags_t::READ_WRITE), out)
    }

    unsafe fn urMemImageCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        properties: Option<&ur_mem_native_properties_t>,
        out: Out<'_, ur_mem_handle_t>,
    ) -> Result<()> {
        let (context, image) = (ContextObject::<B>::of(context), Image::read(format, description)?);
        // SAFETY: the spec has the application pass a live object of this kind.
        let driver = unsafe {
            context
                .driver
                .adopt_image(foreign(native, properties, |p| p.isNativeHandleOwned), &image)
        }?;
        create(
            MemoryState {
                image: Some(image),
                ..MemoryState::new(context, driver, image.bytes(), ur_mem_flags_t::READ_WRITE)
            },
            out,
        )
    }

    unsafe fn urMemGetInfo(
        memory: MemoryHandle<'_>,
        query: ur_mem_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let memory = MemoryObject::<B>::of(memory);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_mem_info_t::SIZE => memory.size.into(),
                ur_mem_info_t::CONTEXT => Answer::handle(memory.context.handle()),
                ur_mem_info_t::REFERENCE_COUNT => memory.references().into(),
                _ => return Ok(None),
            }))
        })
    }

    unsafe fn urMemImageGetInfo(
        memory: MemoryHandle<'_>,
        query: ur_image_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let memory = MemoryObject::<B>::of(memory);
        memory.context.require(ur_device_info_t::IMAGE_SUPPORT)?;
        let image = memory.image.ok_or(Code::ERROR_INVALID_MEM_OBJECT)?;
        Reply { value, size }.send(query, || Ok(image.info(query).map(Answer::from)))
    }
}
