//! Images as Unified Runtime describes them, and making, writing and reading one. What their pixels mean
//! is in `urcts_numeric::image`.

use std::fmt;

use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_mem_type_t as Type, *,
};

use super::Rig;
use crate::{
    outcome::{Optional, Step, Verdict, require},
    suites::Cx,
    target::{Fenced, Null, Out, Reply},
};

/// The channel types that every adapter has with `RGBA`, and that SYCL can give a bindless image, with their bytes.
pub const CHANNELS: [(Channel, usize); 12] = [
    (Channel::UNSIGNED_INT8, 1),
    (Channel::UNSIGNED_INT16, 2),
    (Channel::UNSIGNED_INT32, 4),
    (Channel::SIGNED_INT8, 1),
    (Channel::SIGNED_INT16, 2),
    (Channel::SIGNED_INT32, 4),
    (Channel::UNORM_INT8, 1),
    (Channel::UNORM_INT16, 2),
    (Channel::SNORM_INT8, 1),
    (Channel::SNORM_INT16, 2),
    (Channel::HALF_FLOAT, 2),
    (Channel::FLOAT, 4),
];

#[derive(Debug, Clone, Copy)]
pub struct Image {
    pub kind: Type,
    /// As commands count it: an array's layers are the dimension after its last.
    pub extent: [usize; 3],
    pub format: ur_image_format_t,
    /// The bytes in a pixel.
    pub element: usize,
}

impl Image {
    pub const LINE: Self = Self::new(Type::IMAGE1D, [13, 1, 1]);
    pub const PLANE: Self = Self::new(Type::IMAGE2D, [13, 7, 1]);
    pub const VOLUME: Self = Self::new(Type::IMAGE3D, [13, 7, 5]);
    /// One of each type.
    pub const ALL: [Self; 5] = [
        Self::LINE,
        Self::PLANE,
        Self::VOLUME,
        Self::new(Type::IMAGE1D_ARRAY, [13, 7, 1]),
        Self::new(Type::IMAGE2D_ARRAY, [13, 7, 5]),
    ];

    const fn new(kind: Type, extent: [usize; 3]) -> Self {
        let format =
            ur_image_format_t { channelOrder: Order::RGBA, channelType: Channel::UNSIGNED_INT8 };
        Self { kind, extent, format, element: 4 }
    }

    pub fn with_format(self, order: Order, channel: Channel, element: usize) -> Self {
        let format = ur_image_format_t { channelOrder: order, channelType: channel };
        Self { format, element, ..self }
    }

    pub fn size(&self) -> usize {
        self.extent.iter().product::<usize>() * self.element
    }

    /// The pitches of host memory that holds `region`, with spare pixels in a row and spare rows in
    /// a slice. The OpenCL analogues want no slice pitch for an image without slices, and step
    /// through a 1D array by the slice pitch.
    pub fn pitches(&self, region: [usize; 3], spare: [usize; 2]) -> [usize; 2] {
        let row = (region[0] + spare[0]) * self.element;
        match self.kind {
            Type::IMAGE1D | Type::IMAGE2D => [row, 0],
            Type::IMAGE1D_ARRAY => [row, row],
            _ => [row, row * (region[1] + spare[1])],
        }
    }

    /// The format and the descriptor, as the target's revision numbers them.
    pub fn describe(
        &self,
        cx: &Cx,
        pitches: [usize; 2],
    ) -> Step<([ur_image_format_t; 1], [ur_image_desc_t; 1])> {
        let [width, height, depth, layers] = match (self.kind, self.extent) {
            (Type::IMAGE1D_ARRAY, [width, layers, _]) => [width, 1, 1, layers],
            (Type::IMAGE2D_ARRAY, [width, height, layers]) => [width, height, 1, layers],
            (_, [width, height, depth]) => [width, height, depth, 1],
        };
        let format = ur_image_format_t {
            channelOrder: Order(cx.translate(Order::NAME, self.format.channelOrder.0)?),
            channelType: Channel(cx.translate(Channel::NAME, self.format.channelType.0)?),
        };
        let descriptor = cx.tagged(ur_image_desc_t {
            r#type: Type(cx.translate(Type::NAME, self.kind.0)?),
            width,
            height,
            depth,
            arraySize: layers,
            rowPitch: pitches[0],
            slicePitch: pitches[1],
            ..Default::default()
        })?;
        Ok(([format], [descriptor]))
    }

    /// Calls `urMemImageCreate`. The rig keeps an image that comes of it, which is null if none does.
    pub fn try_create(
        &self,
        rig: &Rig,
        flags: ur_mem_flags_t,
        host: Option<&Fenced>,
        pitches: [usize; 2],
    ) -> Step<(Reply, ur_mem_handle_t)> {
        let ((format, descriptor), out) = (self.describe(rig, pitches)?, Out::new());
        let reply =
            rig.urMemImageCreate(rig.context, flags, &format[..], &descriptor[..], host, &out)?;
        if reply.code != ur_result_t::SUCCESS {
            return Ok((reply, ur_mem_handle_t::NULL));
        }
        Ok((reply, **rig.keep(rig.made(&out, "phMem")?)))
    }

    /// An image with undefined content; a skip if the device has no images.
    pub fn create(&self, rig: &Rig, flags: ur_mem_flags_t) -> Step<ur_mem_handle_t> {
        require_images(rig)?;
        let (reply, image) = self.try_create(rig, flags, None, [0; 2])?;
        reply.ok().map(|()| image)
    }

    /// An image that holds `bytes`.
    pub fn holding(&self, rig: &Rig, bytes: &[u8]) -> Step<ur_mem_handle_t> {
        let image = self.create(rig, ur_mem_flags_t::READ_WRITE)?;
        self.write(rig, image, rig.host(bytes)).map(|()| image)
    }

    pub fn write(&self, rig: &Rig, image: ur_mem_handle_t, host: &Fenced) -> Verdict {
        let (start, all) = (origin([0; 3]), region(self.extent));
        let [row, slice] = self.pitches(self.extent, [0; 2]);
        let queue = rig.queue;
        rig.urEnqueueMemImageWrite(
            queue, image, true, start, all, row, slice, host, 0, Null, Null,
        )?
        .ok()?;
        rig.finish()
    }

    pub fn read(&self, rig: &Rig, image: ur_mem_handle_t) -> Step<Vec<u8>> {
        let (start, all) = (origin([0; 3]), region(self.extent));
        let [row, slice] = self.pitches(self.extent, [0; 2]);
        let (queue, host) = (rig.queue, rig.blank(self.size()));
        rig.urEnqueueMemImageRead(queue, image, true, start, all, row, slice, host, 0, Null, Null)?
            .ok()?;
        rig.finish()?;
        host.checked_bytes()
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ur_image_format_t { channelOrder: order, channelType: channel } = self.format;
        write!(f, "{:?} of {:?}, {order:?}, {channel:?}", self.kind, self.extent)
    }
}

pub fn has_images(cx: &Cx) -> Step<bool> {
    Ok(cx.number(cx.device, ur_device_info_t::IMAGE_SUPPORT)? != 0)
}

pub fn require_images(cx: &Cx) -> Verdict {
    require(has_images(cx)?, Optional, "the device has no images")
}

pub fn origin([x, y, z]: [usize; 3]) -> ur_rect_offset_t {
    ur_rect_offset_t { x: x as u64, y: y as u64, z: z as u64 }
}

pub fn region([width, height, depth]: [usize; 3]) -> ur_rect_region_t {
    ur_rect_region_t { width: width as u64, height: height as u64, depth: depth as u64 }
}
