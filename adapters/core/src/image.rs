//! What follows from an image's format and descriptor.

use std::ffi::c_void;

use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_result_t as Code, *,
};

use crate::{HostData, Image, Result, layout::Layout};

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
