//! Bindless images. Their memory is a mipmapped array, even with one level. A sampled handle is a
//! texture object, and an unsampled one a surface object.

use urcts_adapter_core::{self as core, Bindless, ImageHandle, Levels, Result, View};

use crate::{
    context::GpuContext,
    device::GpuDevice,
    driver::Driver,
    image::{Image, Shape},
    memory::GpuMemory,
};

/// A driver's calls. The device is current.
pub trait Mipmaps: Sync {
    /// The handle of a new mipmapped array, whose first level has this shape.
    fn create(&self, shape: &Shape, levels: usize) -> Result<usize>;

    /// The array of one level, which the mipmapped one owns.
    ///
    /// # Safety
    /// The mipmapped array is alive.
    unsafe fn level(&self, mipmap: usize, level: usize) -> Result<usize>;

    /// A new texture or surface object.
    ///
    /// # Safety
    /// The mipmapped array outlives it.
    unsafe fn object(&self, mipmap: usize, shape: &Shape, view: View) -> Result<u64>;

    /// # Safety
    /// This is the last use of what [`Self::object`] gave for `view`.
    unsafe fn destroy_object(&self, object: u64, view: View);

    /// # Safety
    /// This is the last use of the mipmapped array and of its levels.
    unsafe fn destroy(&self, mipmap: usize);
}

struct Mipmap<D: Driver> {
    device: GpuDevice<D>,
    calls: &'static dyn Mipmaps,
    handle: usize,
    shape: Shape,
    levels: Vec<GpuMemory<D>>,
}

struct Object<D: Driver> {
    device: GpuDevice<D>,
    calls: &'static dyn Mipmaps,
    handle: u64,
    view: View,
}

impl<D: Driver> Bindless<Self> for GpuContext<D> {
    fn has_format(&self, image: &core::Image) -> bool {
        Shape::of(image).is_ok()
    }

    fn image_memory(
        &self,
        &device: &GpuDevice<D>,
        levels: &[core::Image],
    ) -> Result<Box<dyn Levels<Self>>> {
        let (calls, shape) = (device.driver.mipmaps()?, Shape::of(&levels[0])?);
        let handle = device.while_current(|| calls.create(&shape, levels.len()))?;
        let mut mipmap = Mipmap { device, calls, handle, shape, levels: Vec::new() };
        for (level, image) in levels.iter().enumerate() {
            // SAFETY: the array lasts as long as `mipmap`.
            let array = device.while_current(|| unsafe { calls.level(handle, level) })?;
            mipmap.levels.push(GpuMemory::Image(Image::borrowing(device, image, array)?));
        }
        Ok(Box::new(mipmap))
    }
}

impl<D: Driver> Levels<GpuContext<D>> for Mipmap<D> {
    fn level(&self, level: usize) -> &GpuMemory<D> {
        &self.levels[level]
    }

    fn handle(&self, view: View) -> Result<Box<dyn ImageHandle>> {
        let Self { device, calls, handle, ref shape, .. } = *self;
        // SAFETY: the core keeps the memory until its handles are dropped.
        let handle = device.while_current(|| unsafe { calls.object(handle, shape, view) })?;
        Ok(Box::new(Object { device, calls, handle, view }))
    }
}

impl<D: Driver> ImageHandle for Object<D> {
    fn value(&self) -> usize {
        self.handle as usize
    }
}

impl<D: Driver> Drop for Mipmap<D> {
    fn drop(&mut self) {
        let _ = self.device.while_current(|| {
            // SAFETY: this is its last use, since dropping a level calls nothing.
            unsafe { self.calls.destroy(self.handle) };
            Ok(())
        });
    }
}

impl<D: Driver> Drop for Object<D> {
    fn drop(&mut self) {
        let _ = self.device.while_current(|| {
            // SAFETY: this is its last use.
            unsafe { self.calls.destroy_object(self.handle, self.view) };
            Ok(())
        });
    }
}
