//! USM pools, which cut small allocations out of large blocks of the driver's.

use std::{
    ffi::c_void,
    sync::{Arc, Mutex},
};

use urcts_api::{ur_result_t as Code, *};

use crate::{
    Backend, Command, Context, Error, Place, Queue, Result, Usm, UsmKind,
    context::ContextObject,
    device::DeviceObject,
    lock,
    object::{Object, exposed},
    staging::Staging,
};

/// The size of the widest vector, to which every slot is aligned.
const ALIGNMENT: usize = 128;
/// A block's slots are on pages of this size that hold nothing else.
const PAGE: usize = 4096;

pub(crate) type PoolObject<B> = Object<PoolState<B>>;

/// Members are dropped in this order.
pub(crate) struct PoolState<B: Backend> {
    /// The blocks that it keeps for reuse.
    blocks: Mutex<Vec<Arc<Block<B>>>>,
    zeroes: bool,
    limits: PoolLimits,
    pub context: Arc<ContextObject<B>>,
}

exposed!(PoolState, ur_usm_pool_handle_t);

pub(crate) struct PoolLimits {
    /// A larger allocation has a block of its own, which is not kept.
    pub largest_pooled: usize,
    pub smallest_block: usize,
}

impl Default for PoolLimits {
    fn default() -> Self {
        Self { largest_pooled: 2 << 20, smallest_block: 64 << 10 }
    }
}

/// One allocation of the driver's, cut into slots of one size.
struct Block<B: Backend> {
    _driver: <B::Context as Context>::Usm,
    /// The starts of the slots that are not in use.
    free: Mutex<Vec<usize>>,
    slot: usize,
    kind: UsmKind,
    device: Arc<DeviceObject<B>>,
}

/// A part of a block, which is free again once this is dropped.
pub(crate) struct Slot<B: Backend> {
    block: Arc<Block<B>>,
    start: usize,
}

impl<B: Backend> Usm for Slot<B> {
    fn pointer(&self) -> *mut c_void {
        self.start as *mut c_void
    }
}

impl<B: Backend> Drop for Slot<B> {
    fn drop(&mut self) {
        lock(&self.block.free).push(self.start);
    }
}

impl<B: Backend> PoolState<B> {
    pub fn new(
        context: Arc<ContextObject<B>>,
        flags: ur_usm_pool_flags_t,
        limits: PoolLimits,
    ) -> Self {
        let zeroes = flags.contains(ur_usm_pool_flags_t::ZERO_INITIALIZE_BLOCK);
        Self { blocks: Mutex::default(), zeroes, limits, context }
    }

    /// A block with room for slots of `slot` bytes in `size`, or for one.
    fn block(
        &self,
        kind: UsmKind,
        device: &DeviceObject<B>,
        slot: usize,
        size: usize,
    ) -> Result<Arc<Block<B>>> {
        let size = size.max(slot).checked_next_multiple_of(PAGE);
        // No driver need align to a page, so there is one to spare.
        let whole = size.and_then(|size| size.checked_add(PAGE));
        let (size, whole) = size.zip(whole).ok_or(Code::ERROR_OUT_OF_RESOURCES)?;
        let driver = self.context.driver.allocate(kind, &device.driver, whole, 0)?;
        let start = (driver.pointer() as usize).next_multiple_of(PAGE);
        if self.zeroes {
            // SAFETY: the range is within the new allocation.
            unsafe { self.zero(device, start, size) }?;
        }
        let free = Mutex::new((0..size / slot).rev().map(|index| start + index * slot).collect());
        Ok(Arc::new(Block { _driver: driver, free, slot, kind, device: device.share() }))
    }

    /// # Safety
    /// The range is USM that `device` can write, and that nothing else is using.
    unsafe fn zero(&self, device: &DeviceObject<B>, start: usize, size: usize) -> Result<()> {
        let queue = self.context.driver.queue(&device.driver, ur_queue_flags_t(0))?;
        let to = Place::Pointer(start as *mut u8);
        let zeros = (!queue.fills(1)).then(|| Staging::repeating(&[0], size)).transpose()?;
        let command = match &zeros {
            Some(zeros) => Command::Copy { to, from: Place::Pointer(zeros.pointer()), size },
            None => Command::Fill { to, pattern: &[0], size },
        };
        // SAFETY: the caller vouches for the range, and the zeros last until the queue is finished.
        let _event = unsafe { queue.enqueue(command, &[]) }?;
        queue.finish()
    }

    pub fn allocate(
        &self,
        kind: UsmKind,
        device: &DeviceObject<B>,
        size: usize,
        alignment: usize,
    ) -> Result<Slot<B>> {
        if alignment > ALIGNMENT {
            return Err(Error::new(
                Code::ERROR_INVALID_VALUE,
                "the alignment exceeds the widest type",
            ));
        }
        let take = |block: &Arc<Block<B>>| {
            let start = lock(&block.free).pop()?;
            Some(Slot { block: block.clone(), start })
        };
        let first = |block: &Arc<Block<B>>| take(block).expect("a new block has a slot");
        if size > self.limits.largest_pooled {
            return Ok(first(&self.block(kind, device, size, size)?));
        }
        let (slot, mut blocks) = (size.max(ALIGNMENT).next_power_of_two(), lock(&self.blocks));
        let suits =
            |it: &&Arc<Block<B>>| it.slot == slot && it.kind == kind && it.device.is(device);
        if let Some(reused) = blocks.iter().filter(suits).find_map(take) {
            return Ok(reused);
        }
        let block = self.block(kind, device, slot, self.limits.smallest_block)?;
        blocks.push(block.clone());
        Ok(first(&block))
    }
}
