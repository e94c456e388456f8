//! The entry points of enqueued allocations and frees, and of their pools.

use ur_usm_pool_info_t as Info;

use super::*;
use crate::{
    lock,
    pool::{PoolObject, PoolState},
    usm::Origin,
};

const SUPPORT: ur_device_info_t = ur_device_info_t::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP;

/// Defines allocating functions. The memory is there at once, so a marker stands for the command.
macro_rules! allocating {
    ($($name:ident: $kind:ident, $command:ident;)*) => {$(
        unsafe fn $name(
            queue: QueueHandle<'_>,
            pool: Option<PoolHandle<'_>>,
            size: usize,
            _: Option<&ur_exp_async_usm_alloc_properties_t>,
            _: u32,
            after: WaitList<'_>,
            out: PointerOut<'_>,
            event: EventOut<'_>,
        ) -> Result<()> {
            let order = Order::new(ur_command_t::$command, after, event);
            allocate(QueueObject::<B>::of(queue), pool, UsmKind::$kind, size, order).map(|it| out.set(it))
        }
    )*};
}

fn allocate<B: Backend>(
    queue: &QueueObject<B>,
    pool: Option<PoolHandle<'_>>,
    kind: UsmKind,
    size: usize,
    order: Order<'_>,
) -> Result<*mut c_void> {
    let (context, device) = (&queue.context, &queue.device);
    device.require(SUPPORT)?;
    let pool = match pool {
        Some(pool) => PoolObject::of(pool).within(context)?.share(),
        None => context.device_pools(device, |pools| pools.current()),
    };
    let allocation = context.new_allocation(kind, device, Some(&pool), size, 0)?;
    queue.marker(order).map(|()| context.insert(allocation))
}

/// The context and the device, if that has such pools.
fn place<'a, B: Backend>(
    context: ContextHandle<'a>,
    device: DeviceHandle<'a>,
) -> Result<(&'a ContextObject<B>, &'a DeviceObject<B>)> {
    let context = ContextObject::<B>::of(context);
    let device = context.member(DeviceObject::of(device))?;
    device.require(SUPPORT).map(|()| (context, device))
}

impl<B: Backend, const CHECKS: bool> AsyncAllocEntryPoints for Adapter<B, CHECKS> {
    allocating! {
        urEnqueueUSMDeviceAllocExp: Device, ENQUEUE_USM_DEVICE_ALLOC_EXP;
        urEnqueueUSMSharedAllocExp: Shared, ENQUEUE_USM_SHARED_ALLOC_EXP;
        urEnqueueUSMHostAllocExp: Host, ENQUEUE_USM_HOST_ALLOC_EXP;
    }

    /// The command holds the allocation, so its pool gets it back only once the command is over.
    unsafe fn urEnqueueUSMFreeExp(
        queue: QueueHandle<'_>,
        pool: Option<PoolHandle<'_>>,
        pointer: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let queue = QueueObject::<B>::of(queue);
        let (context, device) = (&queue.context, &queue.device);
        device.require(SUPPORT)?;
        let freed = Arc::new(context.remove(pointer, Origin::Allocated)?);
        let order = Order::new(ur_command_t::ENQUEUE_USM_FREE_EXP, after, event);
        if let Err(error) = queue.marker(order.holding(freed.clone())) {
            Arc::into_inner(freed).map(|allocation| context.insert(allocation));
            return Err(error);
        }
        let current = || context.device_pools(device, |pools| pools.current());
        let pool = pool.map_or_else(current, |pool| PoolObject::of(pool).share());
        let threshold = lock(&pool.usage).threshold;
        threshold.inspect(|&least| pool.trim(least));
        Ok(())
    }

    unsafe fn urUSMPoolCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: &ur_usm_pool_desc_t,
        out: Out<'_, ur_usm_pool_handle_t>,
    ) -> Result<()> {
        let (context, _) = place::<B>(context, device)?;
        // SAFETY: the spec has each struct of a chain be what its tag says.
        create(unsafe { PoolState::described(context, description) }, out)
    }

    unsafe fn urUSMPoolDestroyExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        pool: PoolHandle<'_>,
    ) -> Result<()> {
        place::<B>(context, device)?;
        release::<PoolState<B>>(pool)
    }

    unsafe fn urUSMPoolGetDefaultDevicePoolExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        out: Out<'_, ur_usm_pool_handle_t>,
    ) -> Result<()> {
        let (context, device) = place::<B>(context, device)?;
        out.set(context.device_pools(device, |pools| pools.default.handle()));
        Ok(())
    }

    unsafe fn urUSMPoolGetDevicePoolExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        out: Out<'_, ur_usm_pool_handle_t>,
    ) -> Result<()> {
        let (context, device) = place::<B>(context, device)?;
        out.set(context.device_pools(device, |pools| pools.current()).handle());
        Ok(())
    }

    unsafe fn urUSMPoolSetDevicePoolExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        pool: PoolHandle<'_>,
    ) -> Result<()> {
        let (context, device) = place::<B>(context, device)?;
        let chosen = Arc::downgrade(&PoolObject::of(pool).within(context)?.share());
        context.device_pools(device, |pools| pools.chosen = chosen);
        Ok(())
    }

    unsafe fn urUSMPoolTrimToExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        pool: PoolHandle<'_>,
        least: usize,
    ) -> Result<()> {
        let (context, _) = place::<B>(context, device)?;
        PoolObject::of(pool).within(context).map(|pool| pool.trim(least))
    }

    unsafe fn urUSMPoolGetInfoExp(
        pool: PoolHandle<'_>,
        query: Info,
        value: *mut c_void,
        size: Size<'_>,
    ) -> Result<()> {
        let pool = PoolObject::<B>::of(pool);
        // SAFETY: the function has no size, so the application gives room for the whole answer.
        let value = unsafe { unsized_answer(value, query) };
        Reply { value, size }.send(query, || {
            let usage = lock(&pool.usage);
            Ok(Some(match query {
                Info::REFERENCE_COUNT => pool.references().into(),
                Info::CONTEXT => pool.context.into(),
                Info::RELEASE_THRESHOLD_EXP => usage.threshold.unwrap_or(usize::MAX).into(),
                Info::RESERVED_CURRENT_EXP => usage.reserved.current.into(),
                Info::RESERVED_HIGH_EXP => usage.reserved.highest.into(),
                Info::USED_CURRENT_EXP => usage.used.current.into(),
                Info::USED_HIGH_EXP => usage.used.highest.into(),
                _ => return Ok(None),
            }))
        })
    }

    /// A high-water mark can only be reset.
    unsafe fn urUSMPoolSetInfoExp(
        pool: PoolHandle<'_>,
        query: Info,
        value: *mut c_void,
        size: usize,
    ) -> Result<()> {
        // SAFETY: the spec has the value hold its size.
        let bytes = unsafe { entry::slice(value.cast::<u8>(), size) };
        let value = usize::from_ne_bytes(bytes.try_into().map_err(|_| Code::ERROR_INVALID_SIZE)?);
        let mut usage = lock(&PoolObject::<B>::of(pool).usage);
        match (query, value) {
            (Info::RELEASE_THRESHOLD_EXP, _) => usage.threshold = Some(value),
            (Info::RESERVED_HIGH_EXP, 0) => usage.reserved.highest = usage.reserved.current,
            (Info::USED_HIGH_EXP, 0) => usage.used.highest = usage.used.current,
            (Info::RESERVED_HIGH_EXP | Info::USED_HIGH_EXP, _) => {
                return Err(Error::new(Code::ERROR_INVALID_VALUE, "the mark can only be set to 0"));
            }
            _ => return Err(Code::ERROR_UNSUPPORTED_ENUMERATION.into()),
        }
        Ok(())
    }
}
