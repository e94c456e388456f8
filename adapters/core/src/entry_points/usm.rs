//! The USM entry points. There are no pools.

use super::*;
use crate::object::lock;

type Pool<'a> = Option<Given<'a, ur_usm_pool_handle_t>>;

fn allocate<B: Backend>(
    context: ContextHandle<'_>,
    kind: UsmKind,
    device: Option<DeviceHandle<'_>>,
    description: Option<&ur_usm_desc_t>,
    size: usize,
    out: Out<'_, *mut c_void>,
) -> Result<()> {
    let context = ContextObject::<B>::of(context);
    let device = context.member(device.map_or(&*context.devices[0], DeviceObject::of))?;
    out.set(context.allocate(
        kind,
        device,
        size,
        description.map_or(0, |description| description.align),
    )?);
    Ok(())
}

impl<B: Backend, const CHECKS: bool> UsmEntryPoints for Adapter<B, CHECKS> {
    fn urUSMHostAlloc(
        context: ContextHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        _: Pool<'_>,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        allocate::<B>(context, UsmKind::Host, None, description, size, out)
    }

    fn urUSMDeviceAlloc(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        _: Pool<'_>,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        allocate::<B>(context, UsmKind::Device, Some(device), description, size, out)
    }

    fn urUSMSharedAlloc(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        _: Pool<'_>,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        allocate::<B>(context, UsmKind::Shared, Some(device), description, size, out)
    }

    unsafe fn urUSMFree(context: ContextHandle<'_>, pointer: *mut c_void) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.finish()?;
        let freed = lock(&context.allocations).remove(&(pointer as usize));
        freed.map(drop).ok_or_else(|| {
            Error::new(Code::ERROR_INVALID_MEM_OBJECT, "no allocation of the context starts there")
        })
    }

    unsafe fn urUSMGetMemAllocInfo(
        context: ContextHandle<'_>,
        pointer: *const c_void,
        query: ur_usm_alloc_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        use {ur_usm_alloc_info_t as Info, ur_usm_type_t as Type};
        let found = ContextObject::<B>::of(context)
            .allocation(pointer, |start, own| (own.kind, start, own.size, own.device.handle()));
        Reply { value, size }.send(query, || {
            Ok(Some(match (query, found) {
                (Info::TYPE, None) => Answer::of(Type::UNKNOWN),
                (_, None) => return Err(Code::ERROR_INVALID_MEM_OBJECT.into()),
                (Info::TYPE, Some((UsmKind::Host, ..))) => Answer::of(Type::HOST),
                (Info::TYPE, Some((UsmKind::Device, ..))) => Answer::of(Type::DEVICE),
                (Info::TYPE, Some((UsmKind::Shared, ..))) => Answer::of(Type::SHARED),
                (Info::BASE_PTR, Some((_, start, ..))) => start.into(),
                (Info::SIZE, Some((_, _, size, _))) => size.into(),
                (Info::DEVICE, Some((UsmKind::Host, ..))) => {
                    Answer::handle(ur_device_handle_t::NULL)
                }
                (Info::DEVICE, Some((.., device))) => Answer::handle(device),
                _ => return Ok(None),
            }))
        })
    }
}
