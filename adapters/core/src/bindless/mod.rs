//! Bindless images: their memory, its levels, and the handles that kernels take.
//!
//! The API passes all of these as plain numbers, so a context looks them up, and refuses a stray one.

mod copy;
mod linear;
mod sampling;

use std::{collections::BTreeMap, ptr, sync::Arc};

pub(crate) use copy::Side;
use urcts_api::{ur_device_info_t as Info, ur_mem_type_t as Kind, ur_result_t as Code, *};

use crate::{
    Backend, Bindless, Context, Error, Image, ImageHandle, Levels, Result, Usm, View,
    context::ContextState, device::DeviceObject, image::image_limits, lock,
};

/// A context's bindless images. Members are dropped in this order.
pub(crate) struct Images<B: Backend> {
    handles: BTreeMap<Key, Live<B>>,
    /// Whole allocations and the levels of mipmaps, by their handles.
    memory: BTreeMap<usize, Part<B>>,
}

/// A handle's device, its kind and its value.
type Key = (usize, Access, usize);

/// A handle, which is dropped before the memory that it keeps.
type Live<B> = (Box<dyn ImageHandle>, Arc<Store<B>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Sampled,
    Unsampled,
}

/// One allocation.
struct Store<B: Backend> {
    driver: Box<dyn Levels<B::Context>>,
    /// The mapping of external memory that it lies in.
    _backing: Option<Box<dyn Usm>>,
    levels: Vec<Image>,
    device: Arc<DeviceObject<B>>,
}

/// What a handle of image memory stands for.
pub(crate) struct Part<B: Backend> {
    store: Arc<Store<B>>,
    /// `None` for the whole allocation.
    level: Option<usize>,
}

fn invalid(why: &str) -> Error {
    Error::new(Code::ERROR_INVALID_VALUE, why)
}

/// As [`Image::read`]. A cubemap is kept as an array of its faces.
fn read(format: &ur_image_format_t, description: &ur_image_desc_t) -> Result<Image> {
    if description.r#type != Kind::IMAGE_CUBEMAP_EXP {
        return Image::read(format, description);
    }
    if description.width != description.height || description.arraySize != 6 {
        return Err(Error::new(Code::ERROR_INVALID_IMAGE_SIZE, "a cubemap has six square faces"));
    }
    Image::read(format, &ur_image_desc_t { r#type: Kind::IMAGE2D_ARRAY, ..*description })
}

impl<B: Backend> Default for Images<B> {
    fn default() -> Self {
        Self { handles: BTreeMap::new(), memory: BTreeMap::new() }
    }
}

impl<B: Backend> Part<B> {
    /// An address that the store owns, so no other part has it.
    fn handle(&self) -> usize {
        let of_level = |level: usize| ptr::from_ref(&self.store.levels[level]).addr();
        self.level.map_or(Arc::as_ptr(&self.store).addr(), of_level)
    }

    fn is_mipmap(&self) -> bool {
        self.level.is_none() && self.store.levels.len() > 1
    }

    /// Of a mipmap, the first level.
    fn image(&self) -> &Image {
        &self.store.levels[self.level.unwrap_or(0)]
    }

    /// Its level's number, unless it has several.
    fn single(&self) -> Result<usize> {
        match self.is_mipmap() {
            true => Err(invalid("this needs one level of the mipmap, and not the whole")),
            false => Ok(self.level.unwrap_or(0)),
        }
    }

    fn on(self, device: &DeviceObject<B>) -> Result<Self> {
        let elsewhere = || invalid("the image memory is another device's");
        self.store.device.is(device).then_some(self).ok_or_else(elsewhere)
    }

    /// Refuses a format or a size that is not its own.
    fn is_described_by(&self, given: &Image) -> Result<()> {
        let facts =
            |it: &Image| (it.kind, it.extent, it.format.channelOrder, it.format.channelType);
        let differs = || invalid("the format or the descriptor is not that of the image memory");
        (facts(self.image()) == facts(given)).then_some(()).ok_or_else(differs)
    }

    pub fn info(&self, query: ur_image_info_t) -> Option<usize> {
        match query {
            ur_image_info_t::NUM_MIP_LEVELS if self.is_mipmap() => Some(self.store.levels.len()),
            // The layout is the driver's secret.
            ur_image_info_t::ROW_PITCH | ur_image_info_t::SLICE_PITCH => None,
            _ => self.image().info(query),
        }
    }
}

impl<B: Backend> ContextState<B> {
    fn bindless(&self) -> Result<&dyn Bindless<B::Context>> {
        self.require(Info::BINDLESS_IMAGES_SUPPORT_EXP)?;
        Ok(self.driver.bindless().ok_or(Code::ERROR_UNSUPPORTED_FEATURE)?)
    }

    pub fn image_memory(&self, handle: usize) -> Result<Part<B>> {
        self.bindless()?;
        let images = lock(&self.images);
        let part = images.memory.get(&handle);
        let part = part.ok_or_else(|| invalid("the context has no such image memory"))?;
        Ok(Part { store: part.store.clone(), level: part.level })
    }

    /// The levels of an image that `device` can hold.
    fn levels(
        &self,
        device: &DeviceObject<B>,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
    ) -> Result<Vec<Image>> {
        let driver = self.bindless()?;
        let layers = match description.r#type {
            Kind::IMAGE1D | Kind::IMAGE2D | Kind::IMAGE3D => None,
            Kind::IMAGE1D_ARRAY | Kind::IMAGE2D_ARRAY => Some(Info::IMAGE_ARRAY_SUPPORT_EXP),
            Kind::IMAGE_CUBEMAP_EXP => Some(Info::CUBEMAP_SUPPORT_EXP),
            _ => return Err(Code::ERROR_UNSUPPORTED_FEATURE.into()),
        };
        if let Some(feature) = layers {
            device.require(feature)?;
            if description.numMipLevel > 1 {
                let why = "an image with layers or faces has one level";
                return Err(Error::new(Code::ERROR_UNSUPPORTED_FEATURE, why));
            }
        }
        let first = read(format, description)?;
        if !driver.has_format(&first) {
            return Err(Code::ERROR_UNSUPPORTED_IMAGE_FORMAT.into());
        }
        for (size, limit) in first.extent.into_iter().zip(image_limits(first.kind)) {
            if size as u64 > device.number(*limit)? {
                return Err(Code::ERROR_INVALID_IMAGE_SIZE.into());
            }
        }
        let count = description.numMipLevel.max(1);
        if first.extent.iter().all(|size| size.ilog2() + 1 < count) {
            let why = "the image is down to one pixel before its last level";
            return Err(Error::new(Code::ERROR_INVALID_IMAGE_SIZE, why));
        }
        let level = |n: u32| Image { extent: first.extent.map(|size| (size >> n).max(1)), ..first };
        Ok((0..count).map(level).collect())
    }

    /// Whether there can be such memory or, given an `access`, such a handle.
    pub fn supports_image(
        &self,
        device: &DeviceObject<B>,
        (format, description): (&ur_image_format_t, &ur_image_desc_t),
        memory: ur_exp_image_mem_type_t,
        access: Option<Access>,
    ) -> Result<bool> {
        self.bindless()?;
        let levels = self.levels(self.member(device)?, format, description);
        let Ok(levels) = levels else { return Ok(false) };
        match memory {
            ur_exp_image_mem_type_t::OPAQUE_HANDLE => {
                Ok(levels.len() == 1 || access != Some(Access::Unsampled))
            }
            _ => linear::may_lie_in_usm(device, &levels),
        }
    }

    pub fn allocate_image(
        &self,
        device: &DeviceObject<B>,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
    ) -> Result<usize> {
        let levels = self.levels(self.member(device)?, format, description)?;
        let driver = self.bindless()?.image_memory(&device.driver, &levels)?;
        let store = Arc::new(Store { driver, _backing: None, levels, device: device.share() });
        Ok(self.register(Part { store, level: None }))
    }

    fn register(&self, part: Part<B>) -> usize {
        let handle = part.handle();
        lock(&self.images).memory.insert(handle, part);
        handle
    }

    pub fn mipmap_level(&self, device: &DeviceObject<B>, whole: usize, n: usize) -> Result<usize> {
        let whole = self.image_memory(whole)?.on(device)?;
        if !whole.is_mipmap() || n >= whole.store.levels.len() {
            return Err(invalid("the image memory has no such level"));
        }
        Ok(self.register(Part { level: Some(n), ..whole }))
    }

    /// A command in flight, or an image handle, keeps the memory itself.
    pub fn free_image(&self, device: &DeviceObject<B>, handle: usize, mipmap: bool) -> Result<()> {
        let whole = self.image_memory(handle)?.on(device)?;
        if whole.level.is_some() || whole.is_mipmap() != mipmap {
            return Err(invalid("a mipmap is freed as a whole, and by its own function"));
        }
        lock(&self.images).memory.retain(|_, part| !Arc::ptr_eq(&part.store, &whole.store));
        Ok(())
    }

    /// A sampled handle if there is a `sampler`, and otherwise an unsampled one.
    ///
    /// # Safety
    /// Each struct in the sampler's chain is of the type that its tag names.
    pub unsafe fn create_image_handle(
        &self,
        device: &DeviceObject<B>,
        memory: usize,
        (format, description): (&ur_image_format_t, &ur_image_desc_t),
        sampler: Option<&ur_sampler_desc_t>,
    ) -> Result<usize> {
        let part = match self.allocation(memory as _, |_, _| ()) {
            Some(()) => self.image_in_usm(device, memory, (format, description))?,
            None => self.image_memory(memory)?.on(device)?,
        };
        part.is_described_by(&read(format, description)?)?;
        let (access, view) = match sampler {
            // SAFETY: the caller vouches for the chain.
            Some(sampler) => (Access::Sampled, unsafe { sampling::view(&part, sampler) }?),
            None => (Access::Unsampled, View::Unsampled(part.single()?)),
        };
        let handle = part.store.driver.handle(view)?;
        let value = handle.value();
        lock(&self.images).handles.insert(key(device, access, value), (handle, part.store));
        Ok(value)
    }

    /// A launch has the handle only as a number, so it waits for every command.
    pub fn destroy_image_handle(
        &self,
        device: &DeviceObject<B>,
        access: Access,
        value: usize,
    ) -> Result<()> {
        self.bindless()?;
        self.queues.finish()?;
        let known = lock(&self.images).handles.remove(&key(device, access, value));
        known.map(drop).ok_or_else(|| invalid("the device has no such image handle"))
    }
}

fn key<B: Backend>(device: &DeviceObject<B>, access: Access, value: usize) -> Key {
    (ptr::from_ref(device).addr(), access, value)
}
