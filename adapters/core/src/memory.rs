//! Buffers and images as objects, and the bounds of what commands do to them.

use std::sync::{Arc, Mutex, OnceLock};

use urcts_api::{ur_mem_flags_t, ur_result_t as Code};

use crate::{
    Backend, Context, Image, Pixel, Place, Result, Strided, Usm,
    context::ContextObject,
    layout::Layout,
    object::{Object, exposed},
    staging::Staging,
};

pub(crate) type MemoryObject<B> = Object<MemoryState<B>>;

pub(crate) struct MemoryState<B: Backend> {
    pub driver: <B::Context as Context>::Memory,
    pub size: usize,
    pub flags: ur_mem_flags_t,
    pub image: Option<Image>,
    /// With `USE_HOST_POINTER`, the address at which it is mapped.
    pub host: Option<usize>,
    /// With `ALLOC_HOST_POINTER`, what the back end has given for that at the first map.
    pub pinned: OnceLock<Option<Box<dyn Usm>>>,
    pub maps: Mutex<Vec<Map>>,
    pub parent: Option<Arc<MemoryObject<B>>>,
    pub context: Arc<ContextObject<B>>,
}

exposed!(MemoryState, ur_mem_handle_t);

/// A mapped range. Mapping copies it to the host, and unmapping copies it back if it may have changed.
pub(crate) struct Map {
    pub pointer: usize,
    pub offset: usize,
    pub size: usize,
    pub written: bool,
    pub staging: Option<Arc<Staging>>,
}

impl<B: Backend> MemoryState<B> {
    pub fn new(
        context: &ContextObject<B>,
        driver: <B::Context as Context>::Memory,
        size: usize,
        flags: ur_mem_flags_t,
    ) -> Self {
        Self {
            driver,
            size,
            flags,
            image: None,
            host: None,
            pinned: OnceLock::new(),
            maps: Mutex::default(),
            parent: None,
            context: context.share(),
        }
    }

    /// The address at which all of a buffer is mapped, unless each map needs memory of its own.
    pub fn home(&self, device: &B::Device) -> Option<usize> {
        let is_pinned =
            self.flags.contains(ur_mem_flags_t::ALLOC_HOST_POINTER) && self.parent.is_none();
        let pin = || is_pinned.then(|| self.context.driver.pinned(device, self.size)).flatten();
        self.host.or_else(|| Some(self.pinned.get_or_init(pin).as_ref()?.pointer() as usize))
    }

    /// A range of a buffer.
    pub fn range(&self, offset: usize, size: usize) -> Result<Place<'_, B::Context>> {
        if self.image.is_some() {
            return Err(Code::ERROR_INVALID_MEM_OBJECT.into());
        }
        let fits = offset.checked_add(size).is_some_and(|end| end <= self.size);
        Ok(fits.then_some(Place::Buffer(&self.driver, offset)).ok_or(Code::ERROR_INVALID_SIZE)?)
    }

    /// A box of a buffer.
    pub fn strided(&self, layout: Layout) -> Result<Strided<'_, B::Context>> {
        Ok(layout.starting(self.range(layout.offset, layout.span)?))
    }

    /// The first pixel of a box of an image.
    pub fn pixel(&self, origin: [usize; 3], extent: [usize; 3]) -> Result<Pixel<'_, B::Context>> {
        let description = self.image.as_ref().ok_or(Code::ERROR_INVALID_MEM_OBJECT)?;
        Ok(description
            .holds(origin, extent)
            .then_some(Pixel { image: &self.driver, description, origin })
            .ok_or(Code::ERROR_INVALID_SIZE)?)
    }
}
