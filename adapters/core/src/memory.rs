//! Buffers and images, and the bounds of what commands do to them.

use std::{
    cell::UnsafeCell,
    ffi::c_void,
    sync::{Arc, Mutex},
};

use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_result_t as Code, *,
};

use crate::{
    Backend, Context, HostData, Image, Pixel, Place, Result, Strided,
    context::ContextObject,
    object::{Object, exposed},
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

/// Host memory that commands and the application use through its address.
pub(crate) struct Staging(Box<[UnsafeCell<Line>]>);

#[repr(align(128))]
struct Line(#[expect(dead_code, reason = "used through its address")] [u8; 128]);

// SAFETY: Rust code never reads it, and the application orders the commands that do.
unsafe impl Sync for Staging {}

impl Staging {
    pub fn new(size: usize) -> Result<Arc<Self>> {
        let (mut lines, count) = (Vec::new(), size.div_ceil(size_of::<Line>()));
        lines.try_reserve_exact(count).map_err(|_| Code::ERROR_OUT_OF_HOST_MEMORY)?;
        lines.resize_with(count, || UnsafeCell::new(Line([0; 128])));
        Ok(Arc::new(Self(lines.into())))
    }

    /// `size` bytes of `pattern`, over and over.
    pub fn repeating(pattern: &[u8], size: usize) -> Result<Arc<Self>> {
        let staging = Self::new(size)?;
        // SAFETY: it has that many bytes, and nothing else has its address yet.
        let bytes = unsafe { std::slice::from_raw_parts_mut(staging.pointer(), size) };
        bytes
            .chunks_mut(pattern.len())
            .for_each(|chunk| chunk.copy_from_slice(&pattern[..chunk.len()]));
        Ok(staging)
    }

    pub fn pointer(&self) -> *mut u8 {
        UnsafeCell::raw_get(self.0.as_ptr()).cast()
    }
}

/// A box within memory of some layout.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Of its first byte.
    pub offset: usize,
    /// From its first byte to the end of its last.
    pub span: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

pub(crate) fn extent(region: ur_rect_region_t) -> [usize; 3] {
    [region.width, region.height, region.depth].map(|size| size as usize)
}

pub(crate) fn origin(offset: ur_rect_offset_t) -> [usize; 3] {
    [offset.x, offset.y, offset.z].map(|at| at as usize)
}

impl Layout {
    /// A pitch of 0 means no gap. `extent` has no 0 in it.
    pub fn new(
        origin: [usize; 3],
        extent: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<Self> {
        let lay_out = || {
            let row_pitch = if row_pitch == 0 { extent[0] } else { row_pitch };
            let slice_pitch =
                if slice_pitch == 0 { row_pitch.checked_mul(extent[1])? } else { slice_pitch };
            let at = |[x, y, z]: [usize; 3]| {
                z.checked_mul(slice_pitch)?.checked_add(y.checked_mul(row_pitch)?)?.checked_add(x)
            };
            let span = at([extent[0], extent[1] - 1, extent[2] - 1])?;
            (row_pitch >= extent[0]).then_some(Self {
                offset: at(origin)?,
                span,
                row_pitch,
                slice_pitch,
            })
        };
        Ok(lay_out().ok_or(Code::ERROR_INVALID_SIZE)?)
    }

    /// The box in the host memory or the USM at `pointer`.
    pub fn at<'a, C: Context>(self, pointer: *const c_void) -> Strided<'a, C> {
        self.from(Place::Pointer(pointer.cast::<u8>().cast_mut().wrapping_add(self.offset)))
    }

    fn from<C: Context>(self, start: Place<'_, C>) -> Strided<'_, C> {
        Strided { start, row_pitch: self.row_pitch, slice_pitch: self.slice_pitch }
    }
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
        Ok(layout.from(self.range(layout.offset, layout.span)?))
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

impl Image {
    pub(crate) fn read(format: &ur_image_format_t, description: &ur_image_desc_t) -> Result<Self> {
        let ur_image_desc_t { width, height, depth, arraySize: layers, .. } = *description;
        let extent = match description.r#type {
            ur_mem_type_t::IMAGE1D => [width, 1, 1],
            ur_mem_type_t::IMAGE1D_ARRAY => [width, layers, 1],
            ur_mem_type_t::IMAGE2D => [width, height, 1],
            ur_mem_type_t::IMAGE2D_ARRAY => [width, height, layers],
            ur_mem_type_t::IMAGE3D => [width, height, depth],
            _ => return Err(Code::ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR.into()),
        };
        let channels = match format.channelOrder {
            Order::A | Order::R | Order::INTENSITY | Order::LUMINANCE => 1,
            Order::RG | Order::RA | Order::RX => 2,
            Order::RGB | Order::RGX => 3,
            Order::RGBA | Order::BGRA | Order::ARGB | Order::ABGR | Order::RGBX | Order::SRGBA => 4,
            _ => return Err(Code::ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR.into()),
        };
        let pixel = match format.channelType {
            Channel::SNORM_INT8
            | Channel::UNORM_INT8
            | Channel::SIGNED_INT8
            | Channel::UNSIGNED_INT8 => channels,
            Channel::SNORM_INT16
            | Channel::UNORM_INT16
            | Channel::SIGNED_INT16
            | Channel::UNSIGNED_INT16
            | Channel::HALF_FLOAT => 2 * channels,
            Channel::SIGNED_INT32 | Channel::UNSIGNED_INT32 | Channel::FLOAT => 4 * channels,
            Channel::UNORM_SHORT_565 | Channel::UNORM_SHORT_555 => 2,
            Channel::INT_101010 => 4,
            _ => return Err(Code::ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR.into()),
        };
        let bytes = extent.iter().try_fold(pixel, |bytes: usize, size| bytes.checked_mul(*size));
        bytes.filter(|&bytes| bytes > 0).ok_or(Code::ERROR_INVALID_IMAGE_SIZE)?;
        Ok(Self { kind: description.r#type, format: *format, pixel, extent })
    }

    /// Whether a box of pixels lies within it.
    pub(crate) fn holds(&self, origin: [usize; 3], extent: [usize; 3]) -> bool {
        (0..3).all(|at| origin[at].checked_add(extent[at]).is_some_and(|it| it <= self.extent[at]))
    }

    /// Its size with no gaps.
    pub fn bytes(&self) -> usize {
        self.pixel * self.extent.iter().product::<usize>()
    }

    /// The layout in host memory of `extent` of its pixels, at the API's pitches.
    pub(crate) fn host_layout(
        &self,
        extent: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<Layout> {
        let bytes = [extent[0] * self.pixel, extent[1], extent[2]];
        // The layers of a one-dimensional array are a slice pitch apart.
        match self.kind {
            ur_mem_type_t::IMAGE1D_ARRAY if slice_pitch != 0 => {
                Layout::new([0; 3], bytes, slice_pitch, 0)
            }
            _ => Layout::new([0; 3], bytes, row_pitch, slice_pitch),
        }
    }

    pub(crate) fn host_data(
        &self,
        pointer: *mut c_void,
        description: &ur_image_desc_t,
    ) -> Result<Option<HostData>> {
        let Layout { row_pitch, slice_pitch, .. } =
            self.host_layout(self.extent, description.rowPitch, description.slicePitch)?;
        Ok((!pointer.is_null()).then_some(HostData {
            pointer: pointer.cast(),
            row_pitch,
            slice_pitch,
        }))
    }

    /// Sizes that do not apply to its type are 0, as in OpenCL.
    pub(crate) fn info(&self, query: ur_image_info_t) -> Option<usize> {
        use {ur_image_info_t as Info, ur_mem_type_t as Kind};
        let [width, second, third] = self.extent;
        Some(match (query, self.kind) {
            (Info::FORMAT, _) => {
                self.format.channelOrder.0 as usize | (self.format.channelType.0 as usize) << 32
            }
            (Info::ELEMENT_SIZE, _) => self.pixel,
            (Info::ROW_PITCH, _) | (Info::SLICE_PITCH, Kind::IMAGE1D_ARRAY) => width * self.pixel,
            (Info::SLICE_PITCH, Kind::IMAGE2D_ARRAY | Kind::IMAGE3D) => width * self.pixel * second,
            (Info::WIDTH, _) => width,
            (Info::HEIGHT, Kind::IMAGE2D | Kind::IMAGE2D_ARRAY | Kind::IMAGE3D)
            | (Info::ARRAY_SIZE, Kind::IMAGE1D_ARRAY) => second,
            (Info::DEPTH, Kind::IMAGE3D) | (Info::ARRAY_SIZE, Kind::IMAGE2D_ARRAY) => third,
            (
                Info::SLICE_PITCH
                | Info::HEIGHT
                | Info::DEPTH
                | Info::ARRAY_SIZE
                | Info::NUM_MIP_LEVELS
                | Info::NUM_SAMPLES,
                _,
            ) => 0,
            _ => return None,
        })
    }
}

/// The queries that bound each dimension of an image.
pub(crate) fn image_limits(kind: ur_mem_type_t) -> &'static [ur_device_info_t] {
    use ur_device_info_t as Info;
    match kind {
        ur_mem_type_t::IMAGE3D => {
            &[Info::IMAGE3D_MAX_WIDTH, Info::IMAGE3D_MAX_HEIGHT, Info::IMAGE3D_MAX_DEPTH]
        }
        ur_mem_type_t::IMAGE2D_ARRAY => {
            &[Info::IMAGE2D_MAX_WIDTH, Info::IMAGE2D_MAX_HEIGHT, Info::IMAGE_MAX_ARRAY_SIZE]
        }
        ur_mem_type_t::IMAGE2D => &[Info::IMAGE2D_MAX_WIDTH, Info::IMAGE2D_MAX_HEIGHT],
        ur_mem_type_t::IMAGE1D_ARRAY => &[Info::IMAGE2D_MAX_WIDTH, Info::IMAGE_MAX_ARRAY_SIZE],
        _ => &[Info::IMAGE2D_MAX_WIDTH],
    }
}
