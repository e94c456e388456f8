//! The entry points of virtual and physical memory.

use std::ops::Range;

use super::*;
use crate::{
    context::{Mapping, PhysicalState},
    lock,
};

type PhysicalHandle<'a> = Given<'a, ur_physical_mem_handle_t>;

impl<B: Backend, const CHECKS: bool> VirtualMemoryEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urPhysicalMemRetain(handle: PhysicalHandle<'_>) -> Result<()> {
        retain::<PhysicalState<B>>(handle)
    }

    unsafe fn urPhysicalMemRelease(handle: PhysicalHandle<'_>) -> Result<()> {
        release::<PhysicalState<B>>(handle)
    }

    unsafe fn urVirtualMemGranularityGetInfo(
        context: ContextHandle<'_>,
        device: Option<DeviceHandle<'_>>,
        bytes: usize,
        query: ur_virtual_mem_granularity_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let context = supporting::<B>(context)?;
        let device = context.member(device.map_or(&*context.devices[0], DeviceObject::of))?;
        let (least, recommended) = context.driver.granularity(&device.driver, bytes)?;
        let granularity =
            if query == ur_virtual_mem_granularity_info_t::MINIMUM { least } else { recommended };
        Reply { value, size }.send(query, || Ok(Some(granularity.into())))
    }

    unsafe fn urVirtualMemReserve(
        context: ContextHandle<'_>,
        hint: *const c_void,
        size: usize,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        let context = supporting::<B>(context)?;
        let start = context.driver.reserve(hint, size)?;
        lock(&context.reservations).insert(start as usize, size);
        out.set(start);
        Ok(())
    }

    unsafe fn urVirtualMemFree(
        context: ContextHandle<'_>,
        start: *const c_void,
        size: usize,
    ) -> Result<()> {
        let context = supporting::<B>(context)?;
        if lock(&context.reservations).get(&(start as usize)) != Some(&size) {
            return Err(Error::new(
                Code::ERROR_INVALID_VALUE,
                "the range is not one that was reserved",
            ));
        }
        change(context, start, size, Change::Free)?;
        lock(&context.reservations).remove(&(start as usize));
        forget_mappings(context, start, size);
        Ok(())
    }

    unsafe fn urVirtualMemMap(
        context: ContextHandle<'_>,
        start: *const c_void,
        size: usize,
        physical: PhysicalHandle<'_>,
        offset: usize,
        access: ur_virtual_mem_access_flags_t,
    ) -> Result<()> {
        let (context, physical) =
            (supporting::<B>(context)?, Object::<PhysicalState<B>>::of(physical));
        offset
            .checked_add(size)
            .filter(|&end| end <= physical.size)
            .ok_or(Code::ERROR_INVALID_SIZE)?;
        let (from, end) = (start as usize, (start as usize).saturating_add(size));
        let last = lock(&context.mappings).range(..end).next_back().map(|(at, it)| at + it.size);
        if last.is_some_and(|last| last > from) {
            return Err(Error::new(Code::ERROR_INVALID_VALUE, "a part of the range is mapped"));
        }
        change(context, start, size, Change::Map(&physical.driver, offset, access))?;
        let mapping = Mapping {
            size,
            access: [(start as usize, access)].into(),
            physical: physical.driver.clone(),
            offset,
        };
        lock(&context.mappings).insert(start as usize, mapping);
        Ok(())
    }

    unsafe fn urVirtualMemUnmap(
        context: ContextHandle<'_>,
        start: *const c_void,
        size: usize,
    ) -> Result<()> {
        let context = supporting::<B>(context)?;
        change(context, start, size, Change::Unmap).map(|()| forget_mappings(context, start, size))
    }

    unsafe fn urVirtualMemSetAccess(
        context: ContextHandle<'_>,
        start: *const c_void,
        size: usize,
        access: ur_virtual_mem_access_flags_t,
    ) -> Result<()> {
        let context = supporting::<B>(context)?;
        // A host task may ask about the mappings, so the wait comes before the lock.
        context.queues.finish()?;
        let (start, end) = (start as usize, (start as usize).saturating_add(size));
        let mut mappings = lock(&context.mappings);
        let parts = mappings.range_mut(..end).filter(|(first, it)| *first + it.size > start);
        let parts: Vec<_> = parts.collect();
        let within = |first: usize, it: &Mapping<B>| start.max(first)..end.min(first + it.size);
        if parts.iter().map(|(first, it)| within(**first, it).len()).sum::<usize>() != size {
            return Err(Error::new(Code::ERROR_INVALID_VALUE, "a part of the range is not mapped"));
        }
        for (&first, mapping) in parts {
            let Range { start: from, end: to } = within(first, mapping);
            let part = Change::Access(&*mapping.physical, mapping.offset + from - first, access);
            // SAFETY: it is mapped and idle, and the spec has the application keep to its access.
            unsafe { context.driver.change(from as _, to - from, part) }?;
            let beyond = mapping.access.range(..=end).next_back().map(|(_, &access)| (end, access));
            mapping.access.retain(|at, _| !(start..end).contains(at));
            mapping.access.extend(beyond.into_iter().chain([(from, access)]));
        }
        Ok(())
    }

    unsafe fn urVirtualMemGetInfo(
        context: ContextHandle<'_>,
        start: *const c_void,
        _: usize,
        query: ur_virtual_mem_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let (mappings, start) = (lock(&supporting::<B>(context)?.mappings), start as usize);
        let mapping = mappings
            .range(..=start)
            .next_back()
            .filter(|(first, mapping)| start - *first < mapping.size);
        let access = mapping.and_then(|(_, mapping)| mapping.access.range(..=start).next_back());
        let access = access.map_or(ur_virtual_mem_access_flags_t::NONE, |(_, &access)| access);
        Reply { value, size }.send(query, || Ok(Some(Answer::of(access))))
    }

    unsafe fn urPhysicalMemCreate(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        size: usize,
        properties: Option<&ur_physical_mem_properties_t>,
        out: Out<'_, ur_physical_mem_handle_t>,
    ) -> Result<()> {
        let context = supporting::<B>(context)?.share();
        let device = context.member(DeviceObject::of(device))?.share();
        if size == 0 || !size.is_multiple_of(context.driver.granularity(&device.driver, size)?.0) {
            return Err(Code::ERROR_INVALID_SIZE.into());
        }
        let flags = properties.map_or(ur_physical_mem_flags_t(0), |properties| properties.flags);
        if flags.contains(ur_physical_mem_flags_t::ENABLE_IPC) {
            device.require(ur_device_info_t::IPC_PHYSICAL_MEMORY_SUPPORT_EXP)?;
        }
        let driver = Arc::new(context.driver.physical(&device.driver, size)?);
        create(PhysicalState { driver, size, flags, device, context }, out)
    }

    unsafe fn urPhysicalMemGetInfo(
        physical: PhysicalHandle<'_>,
        query: ur_physical_mem_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        use {ur_physical_mem_info_t as Info, ur_physical_mem_properties_t as Properties};
        let physical = Object::<PhysicalState<B>>::of(physical);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                Info::CONTEXT => Answer::handle(physical.context.handle()),
                Info::DEVICE => Answer::handle(physical.device.handle()),
                Info::SIZE => physical.size.into(),
                Info::REFERENCE_COUNT => physical.references().into(),
                Info::PROPERTIES => {
                    let mut bytes = vec![0; size_of::<Properties>()];
                    bytes[..4].copy_from_slice(&Properties::STYPE.0.to_le_bytes());
                    bytes[std::mem::offset_of!(Properties, flags)..][..4]
                        .copy_from_slice(&physical.flags.0.to_le_bytes());
                    Answer::Bytes(bytes)
                }
                _ => return Ok(None),
            }))
        })
    }
}

fn supporting<B: Backend>(context: ContextHandle<'_>) -> Result<&ContextObject<B>> {
    having(context, ur_device_info_t::VIRTUAL_MEMORY_SUPPORT)
}

fn change<B: Backend>(
    context: &ContextObject<B>,
    start: *const c_void,
    size: usize,
    change: Change<'_, <B::Context as Context>::Physical>,
) -> Result<()> {
    let reserved = lock(&context.reservations)
        .range(..=start as usize)
        .next_back()
        .map(|(first, size)| first + size);
    if reserved.is_none_or(|end| (start as usize).saturating_add(size) > end) {
        return Err(Error::new(
            Code::ERROR_INVALID_VALUE,
            "the range is not within a reserved one",
        ));
    }
    context.queues.finish()?;
    // SAFETY: no command is using the range, and the spec has the application keep to its access.
    unsafe { context.driver.change(start, size, change) }
}

/// What a mapping has before and after the range stays.
fn forget_mappings<B: Backend>(context: &ContextObject<B>, start: *const c_void, size: usize) {
    let (mut mappings, start, end) =
        (lock(&context.mappings), start as usize, start as usize + size);
    let cut: Vec<_> = mappings.extract_if(..end, |first, it| first + it.size > start).collect();
    for (first, mapping) in cut {
        for (from, to) in [(first, start), (end, first + mapping.size)] {
            if from < to {
                let (access, physical) = (mapping.access.clone(), mapping.physical.clone());
                let offset = mapping.offset + from - first;
                mappings.insert(from, Mapping { size: to - from, access, physical, offset });
            }
        }
    }
}
