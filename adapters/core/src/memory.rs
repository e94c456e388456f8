//! Buffers and images as objects, and the bounds of what commands do to them.

use std::sync::{Arc, Mutex};

use urcts_api::{ur_mem_flags_t, ur_result_t as Code};

use crate::{
    Backend, Context, Image, Pixel, Place, Result, Strided,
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
            maps: Mutex::default(),
            parent: None,
            context: context.share(),
        }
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
