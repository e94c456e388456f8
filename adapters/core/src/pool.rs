//! USM pools, which cut small allocations out of large blocks of the driver's.

use std::{
    ffi::c_void,
    os::fd::OwnedFd,
    sync::{Arc, Mutex},
};

use urcts_api::{ur_result_t as Code, *};

use crate::{
    Backend, Command, Context, Error, Place, Queue, Result, Usm, UsmKind,
    chain::chained,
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
    pub usage: Arc<Mutex<Usage>>,
    /// Its context's handle, as a number.
    pub context: usize,
    /// `None` for a default pool, which its context keeps.
    _keeps: Option<Arc<ContextObject<B>>>,
}

exposed!(PoolState, ur_usm_pool_handle_t);

/// In bytes.
#[derive(Default)]
pub(crate) struct Usage {
    /// By its blocks.
    pub reserved: Gauge,
    /// By the allocations in them.
    pub used: Gauge,
    /// An enqueued free trims the pool to this, if it is set.
    pub threshold: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Gauge {
    pub current: usize,
    pub highest: usize,
}

impl Gauge {
    fn add(&mut self, bytes: usize) {
        self.current += bytes;
        self.highest = self.highest.max(self.current);
    }
}

struct PoolLimits {
    /// A larger allocation has a block of its own, which is not kept.
    largest_pooled: usize,
    smallest_block: usize,
}

impl Default for PoolLimits {
    fn default() -> Self {
        Self { largest_pooled: 2 << 20, smallest_block: 64 << 10 }
    }
}

/// One allocation of the driver's, cut into slots of one size.
struct Block<B: Backend> {
    driver: <B::Context as Context>::Usm,
    size: usize,
    usage: Arc<Mutex<Usage>>,
    /// The starts of the slots that are not in use.
    free: Mutex<Vec<usize>>,
    slot: usize,
    kind: UsmKind,
    device: Arc<DeviceObject<B>>,
}

impl<B: Backend> Drop for Block<B> {
    fn drop(&mut self) {
        lock(&self.usage).reserved.current -= self.size;
    }
}

/// A part of a block, which is free again once this is dropped.
pub(crate) struct Slot<B: Backend> {
    block: Arc<Block<B>>,
    start: usize,
    size: usize,
}

impl<B: Backend> Usm for Slot<B> {
    fn pointer(&self) -> *mut c_void {
        self.start as *mut c_void
    }

    fn share(&self) -> Result<(OwnedFd, usize)> {
        let (file, offset) = self.block.driver.share()?;
        Ok((file, offset + self.start - self.block.driver.pointer() as usize))
    }
}

impl<B: Backend> Drop for Slot<B> {
    fn drop(&mut self) {
        lock(&self.block.usage).used.current -= self.size;
        lock(&self.block.free).push(self.start);
    }
}

impl<B: Backend> PoolObject<B> {
    pub fn within(&self, context: &ContextObject<B>) -> Result<&Self> {
        let foreign = || Error::new(Code::ERROR_INVALID_CONTEXT, "the pool is of another context");
        (self.context == context.handle().as_ptr() as usize).then_some(self).ok_or_else(foreign)
    }
}

impl<B: Backend> PoolState<B> {
    pub fn plain(context: &ContextObject<B>) -> Self {
        let (blocks, limits, usage) = Default::default();
        let context = context.handle().as_ptr() as usize;
        Self { blocks, zeroes: false, limits, usage, context, _keeps: None }
    }

    /// # Safety
    /// Each struct in the descriptor's chain is of the type that its tag names.
    pub unsafe fn described(context: &ContextObject<B>, description: &ur_usm_pool_desc_t) -> Self {
        // SAFETY: the caller vouches for the chain.
        let given = unsafe { chained::<ur_usm_pool_limits_desc_t>(description.pNext) };
        let limits = given.map_or_else(PoolLimits::default, |given| PoolLimits {
            largest_pooled: given.maxPoolableSize,
            smallest_block: given.minDriverAllocSize,
        });
        let zeroes = description.flags.contains(ur_usm_pool_flags_t::ZERO_INITIALIZE_BLOCK);
        Self { zeroes, limits, _keeps: Some(context.share()), ..Self::plain(context) }
    }

    /// Frees blocks that hold no allocation, as long as `least` bytes stay reserved.
    pub fn trim(&self, least: usize) {
        lock(&self.blocks).retain(|block| {
            let rest = lock(&self.usage).reserved.current - block.size;
            Arc::strong_count(block) > 1 || rest < least
        });
    }

    /// A block with room for slots of `slot` bytes in `size`, or for one.
    fn block(
        &self,
        context: &B::Context,
        kind: UsmKind,
        device: &DeviceObject<B>,
        slot: usize,
        size: usize,
    ) -> Result<Arc<Block<B>>> {
        let size = size.max(slot).checked_next_multiple_of(PAGE);
        // No driver need align to a page, so there is one to spare.
        let whole = size.and_then(|size| size.checked_add(PAGE));
        let (size, whole) = size.zip(whole).ok_or(Code::ERROR_OUT_OF_RESOURCES)?;
        let driver = context.allocate(kind, &device.driver, whole, 0)?;
        let start = (driver.pointer() as usize).next_multiple_of(PAGE);
        if self.zeroes {
            // SAFETY: the range is within the new allocation.
            unsafe { Self::zero(context, device, start, size) }?;
        }
        let free = Mutex::new((0..size / slot).rev().map(|index| start + index * slot).collect());
        lock(&self.usage).reserved.add(size);
        let usage = self.usage.clone();
        Ok(Arc::new(Block { driver, size, usage, free, slot, kind, device: device.share() }))
    }

    /// # Safety
    /// The range is USM that `device` can write, and that nothing else is using.
    unsafe fn zero(
        context: &B::Context,
        device: &DeviceObject<B>,
        start: usize,
        size: usize,
    ) -> Result<()> {
        let queue = context.queue(&device.driver, ur_queue_flags_t(0))?;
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
        context: &B::Context,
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
            lock(&self.usage).used.add(size);
            Some(Slot { block: block.clone(), start, size })
        };
        let first = |block: &Arc<Block<B>>| take(block).expect("a new block has a slot");
        if size > self.limits.largest_pooled {
            return Ok(first(&self.block(context, kind, device, size, size)?));
        }
        let (slot, mut blocks) = (size.max(ALIGNMENT).next_power_of_two(), lock(&self.blocks));
        let suits =
            |it: &&Arc<Block<B>>| it.slot == slot && it.kind == kind && it.device.is(device);
        if let Some(reused) = blocks.iter().filter(suits).find_map(take) {
            return Ok(reused);
        }
        let block = self.block(context, kind, device, slot, self.limits.smallest_block)?;
        blocks.push(block.clone());
        Ok(first(&block))
    }
}
