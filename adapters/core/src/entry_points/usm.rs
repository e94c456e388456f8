//! The USM entry points.

use super::*;
use crate::{
    pool::{PoolObject, PoolState},
    usm::Origin,
};

pub(super) fn allocate<B: Backend>(
    context: ContextHandle<'_>,
    kind: UsmKind,
    device: Option<DeviceHandle<'_>>,
    description: Option<&ur_usm_desc_t>,
    pool: Option<PoolHandle<'_>>,
    size: usize,
    out: Out<'_, *mut c_void>,
) -> Result<()> {
    let context = ContextObject::<B>::of(context);
    let device = context.member(device.map_or(&*context.devices[0], DeviceObject::of))?;
    let pool = pool.map(|pool| PoolObject::of(pool).within(context)).transpose()?;
    out.set(context.allocate(
        kind,
        device,
        pool,
        size,
        description.map_or(0, |description| description.align),
    )?);
    Ok(())
}

impl<B: Backend, const CHECKS: bool> UsmEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urUSMHostAlloc(
        context: ContextHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        pool: Option<PoolHandle<'_>>,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        allocate::<B>(context, UsmKind::Host, None, description, pool, size, out)
    }

    unsafe fn urUSMDeviceAlloc(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        pool: Option<PoolHandle<'_>>,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        allocate::<B>(context, UsmKind::Device, Some(device), description, pool, size, out)
    }

    unsafe fn urUSMSharedAlloc(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: Option<&ur_usm_desc_t>,
        pool: Option<PoolHandle<'_>>,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        allocate::<B>(context, UsmKind::Shared, Some(device), description, pool, size, out)
    }

    unsafe fn urUSMFree(context: ContextHandle<'_>, pointer: *mut c_void) -> Result<()> {
        ContextObject::<B>::of(context).free(pointer, Origin::Allocated)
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
        let found = ContextObject::<B>::of(context).allocation(pointer, |start, own| {
            (own.kind, start, own.size, own.pool, own.device.handle())
        });
        Reply { value, size }.send(query, || {
            Ok(Some(match (query, found) {
                (Info::TYPE, None) => Answer::of(Type::UNKNOWN),
                (_, None) => return Err(Code::ERROR_INVALID_MEM_OBJECT.into()),
                (Info::TYPE, Some((UsmKind::Host, ..))) => Answer::of(Type::HOST),
                (Info::TYPE, Some((UsmKind::Device, ..))) => Answer::of(Type::DEVICE),
                (Info::TYPE, Some((UsmKind::Shared, ..))) => Answer::of(Type::SHARED),
                (Info::BASE_PTR, Some((_, start, ..))) => start.into(),
                (Info::SIZE, Some((_, _, size, ..))) => size.into(),
                (Info::POOL, Some((.., pool, _))) => pool.unwrap_or(0).into(),
                (Info::DEVICE, Some((UsmKind::Host, ..))) => {
                    Answer::handle(ur_device_handle_t::NULL)
                }
                (Info::DEVICE, Some((.., device))) => Answer::handle(device),
                _ => return Ok(None),
            }))
        })
    }

    unsafe fn urUSMPoolCreate(
        context: ContextHandle<'_>,
        description: &ur_usm_pool_desc_t,
        out: Out<'_, ur_usm_pool_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.require(ur_device_info_t::USM_POOL_SUPPORT)?;
        // SAFETY: the spec has each struct of a chain be what its tag says.
        create(unsafe { PoolState::described(context, description) }, out)
    }

    unsafe fn urUSMPoolRetain(pool: PoolHandle<'_>) -> Result<()> {
        retain::<PoolState<B>>(pool)
    }

    unsafe fn urUSMPoolRelease(pool: PoolHandle<'_>) -> Result<()> {
        release::<PoolState<B>>(pool)
    }

    unsafe fn urUSMPoolGetInfo(
        pool: PoolHandle<'_>,
        query: ur_usm_pool_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let pool = PoolObject::<B>::of(pool);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_usm_pool_info_t::REFERENCE_COUNT => pool.references().into(),
                ur_usm_pool_info_t::CONTEXT => pool.context.into(),
                _ => return Ok(None),
            }))
        })
    }
}
