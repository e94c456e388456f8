//! Which formats and sizes a case takes.

use std::{array, fmt};

use fastrand::Rng;
use urcts_api::{ur_device_info_t as Info, ur_mem_flags_t as Flags};
use urcts_kernel::{Scalar, Shape};
use urcts_numeric::image::{Channel, Order, PixelFormat};
use urcts_target::outcome::{Step, ensure};

use crate::{compute::bench::is_full, fixtures::rig::Rig};

/// One format for each size of pixel but 2, for the sweeps over sizes at quick depth.
const SPREAD: [PixelFormat; 4] = [
    PixelFormat { order: Order::Rgba, channel: Channel::Float },
    PixelFormat { order: Order::Rgba, channel: Channel::Half },
    PixelFormat { order: Order::Rgba, channel: Channel::Unorm8 },
    PixelFormat { order: Order::R, channel: Channel::Unorm8 },
];

/// The bytes of the largest image, of which the host holds several copies.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    /// The format that kernels of every language can read.
    One,
    Formats,
    /// The formats of one kind.
    Kind(Kind),
    Small,
    Pitched,
    Largest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Normalized,
    Packed,
    Srgb,
    Half,
    Float,
    Signed,
    Unsigned,
}

/// One image to check.
#[derive(Debug, Clone, Copy)]
pub struct ImageSpec {
    pub format: PixelFormat,
    pub shape: Shape,
    pub extent: [usize; 3],
    /// If it is made from padded host memory, the flag for that.
    pub from_host: Option<Flags>,
}

impl fmt::Display for ImageSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {:?}", self.format, &self.extent[..self.shape.axes().into()])?;
        self.from_host.map_or(Ok(()), |flag| write!(f, " with {flag:?}"))
    }
}

fn kind(PixelFormat { order, channel }: PixelFormat) -> Kind {
    match (channel, channel.lane()) {
        _ if order == Order::Srgba => Kind::Srgb,
        _ if channel.is_packed() => Kind::Packed,
        (Channel::Half, _) => Kind::Half,
        (Channel::Float, _) => Kind::Float,
        (_, Scalar::I32) => Kind::Signed,
        (_, Scalar::U32) => Kind::Unsigned,
        _ => Kind::Normalized,
    }
}

/// The longest that each axis can be.
fn limits(rig: &Rig, shape: Shape) -> Step<[usize; 3]> {
    let (width, height) = (Info::IMAGE2D_MAX_WIDTH, Info::IMAGE2D_MAX_HEIGHT);
    let queries: &[_] = match shape {
        Shape::Line => &[width],
        Shape::Plane => &[width, height],
        Shape::Volume => {
            &[Info::IMAGE3D_MAX_WIDTH, Info::IMAGE3D_MAX_HEIGHT, Info::IMAGE3D_MAX_DEPTH]
        }
        Shape::Lines => &[width, Info::IMAGE_MAX_ARRAY_SIZE],
        Shape::Planes => &[width, height, Info::IMAGE_MAX_ARRAY_SIZE],
    };
    // Only 2D and 3D images have limits of their own. The others take those of 2D, as in OpenCL, but no
    // more than it requires of any device. Past 2^17, a normalized `f32` cannot name a part of a pixel.
    let most = if matches!(shape, Shape::Plane | Shape::Volume) { 1 << 17 } else { 1 << 14 };
    let mut limits = [1; 3];
    for (limit, &query) in limits.iter_mut().zip(queries) {
        *limit = rig.number(rig.device, query)?.min(most) as usize;
        ensure(*limit > 0, "a device with images allows none", format_args!("{query:?} > 0"), 0)?;
    }
    Ok(limits)
}

/// Every extent whose sides are among `sides`.
fn crossed(sides: &[usize], axes: usize) -> Vec<[usize; 3]> {
    let side = |n: usize, axis: usize| match axis < axes {
        true => sides[n / sides.len().pow(axis as u32) % sides.len()],
        false => 1,
    };
    (0..sides.len().pow(axes as u32)).map(|n| array::from_fn(|axis| side(n, axis))).collect()
}

/// The limits, with the longest side cut by a quarter until the pixels fit.
fn within(mut extent: [usize; 3], pixels: usize) -> [usize; 3] {
    while extent.iter().product::<usize>() > pixels.max(1) {
        let longest = extent.iter_mut().max().expect("there are three");
        *longest = *longest * 3 / 4;
    }
    extent
}

impl Sweep {
    /// As it stands in an ID.
    pub fn name(self) -> String {
        match self {
            Self::Kind(kind) => format!("{kind:?}"),
            _ => format!("{self:?}"),
        }
        .to_lowercase()
    }

    pub fn description(self) -> String {
        match self {
            Self::One => format!("in {}", SPREAD[0]),
            Self::Formats => "in each format that the device creates".into(),
            Self::Kind(_) => format!("in each {} format that the device creates", self.name()),
            Self::Small => "with sides of 1, 2 and 5 pixels, or at full depth of 1 to 8".into(),
            Self::Pitched => "made from host memory with padded rows and slices".into(),
            Self::Largest => {
                "as long as the device allows along each axis in turn, and at full depth also of up to \
                 256 MiB"
                    .into()
            }
        }
    }

    pub fn subjects(
        self,
        rig: &Rig,
        shape: Shape,
        takes: impl Fn(PixelFormat) -> bool,
        numbers: &mut Rng,
    ) -> Step<Vec<ImageSpec>> {
        let (full, limits, axes) = (is_full(rig), limits(rig, shape)?, usize::from(shape.axes()));
        let most_bytes = (rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)? / 4).min(MOST_BYTES);
        let mut subjects = Vec::new();
        for format in PixelFormat::all().filter(|&it| takes(it)) {
            let is_spread = SPREAD.contains(&format);
            // A few hundred pixels, or a few hundred thousand.
            let side = if full { [8192, 400, 56] } else { [256, 16, 6] }[axes - 1];
            let mut any = || array::from_fn(|_| numbers.usize(side..=side * 3 / 2));
            let extents = match self {
                Self::Formats => vec![any()],
                Self::Kind(it) if it == kind(format) => vec![any()],
                Self::One if format == SPREAD[0] => vec![any()],
                Self::One | Self::Kind(_) => continue,
                _ if !full && !is_spread => continue,
                Self::Small if full => crossed(&[1, 2, 3, 4, 5, 6, 7, 8], axes),
                Self::Small => crossed(&[1, 2, 5], axes),
                Self::Pitched => vec![[3, 2, 2], any()],
                Self::Largest => {
                    let long = |axis| {
                        array::from_fn(|it| if it == axis { limits[it] } else { 2 + it % 2 })
                    };
                    let bulk = within(limits, most_bytes as usize / format.size());
                    (0..axes)
                        .map(long)
                        .chain((full && is_spread && axes > 1).then_some(bulk))
                        .collect()
                }
            };
            let from_host: &[_] = match self {
                Self::Pitched => {
                    &[Some(Flags::ALLOC_COPY_HOST_POINTER), Some(Flags::USE_HOST_POINTER)]
                }
                _ => &[None],
            };
            for extent in extents {
                let extent = array::from_fn(|axis| extent[axis].min(limits[axis]));
                subjects.extend(from_host.iter().map(|&from_host| ImageSpec {
                    format,
                    shape,
                    extent,
                    from_host,
                }));
            }
        }
        Ok(subjects)
    }
}
