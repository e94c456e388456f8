//! Images and samplers, and their typing rules.

use crate::{
    Builder, Operand, Scalar, Type, Value,
    ir::{Action, Expression, ImageQuery, Opaque, Operation, SamplerSource, Statement},
};

/// The dimensions of an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `image1d_t`
    Line,
    /// `image2d_t`
    Plane,
    /// `image3d_t`
    Volume,
    /// `image1d_array_t`
    Lines,
    /// `image2d_array_t`
    Planes,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 5] = [Self::Line, Self::Plane, Self::Volume, Self::Lines, Self::Planes];

    /// How many coordinates name a pixel. An array's layer is the last.
    pub const fn axes(self) -> u8 {
        match self {
            Self::Line => 1,
            Self::Plane | Self::Lines => 2,
            Self::Volume | Self::Planes => 3,
        }
    }

    /// The lanes of a coordinate. The fourth is ignored.
    pub const fn lanes(self) -> u8 {
        self.axes().next_power_of_two()
    }

    /// Whether it has layers.
    pub const fn is_array(self) -> bool {
        matches!(self, Self::Lines | Self::Planes)
    }
}

/// What a kernel may do with an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    /// Read it, with a sampler or without.
    Read,
    /// Write it.
    Write,
    /// Write it, and read it without a sampler.
    ReadWrite,
}

/// What lies beyond an image's edge, numbered as in SPIR-V and Unified Runtime.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Addressing {
    /// Something undefined.
    None,
    /// The nearest pixel.
    ClampToEdge,
    /// The border colour.
    Clamp,
    /// The image again.
    Repeat,
    /// The image again, reflected.
    MirroredRepeat,
}

/// A sampler's settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Whether coordinates count in images, and not in pixels.
    pub normalized: bool,
    /// What lies beyond the edges.
    pub addressing: Addressing,
    /// Whether the nearest pixels are blended.
    pub linear: bool,
}

impl Sampling {
    /// Each that OpenCL defines: the repeating modes need normalized coordinates.
    pub fn all() -> impl Iterator<Item = Self> {
        use Addressing::*;
        let normalized = [None, ClampToEdge, Clamp, Repeat, MirroredRepeat].map(|it| (true, it));
        let modes = [None, ClampToEdge, Clamp].map(|it| (false, it)).into_iter().chain(normalized);
        modes.flat_map(|(normalized, addressing)| {
            [false, true].map(|linear| Self { normalized, addressing, linear })
        })
    }
}

/// An image that a kernel was given.
///
/// A texel is four lanes of `f32`, `f16`, `i32` or `u32`. On CUDA nothing is converted, so the image
/// must have four channels of just that type.
#[derive(Clone, Copy)]
pub struct Image<'b> {
    builder: &'b Builder,
    parameter: usize,
    shape: Shape,
    access: Access,
}

/// A sampler, for [`Image::sample`] in the same kernel.
#[derive(Clone, Copy)]
pub struct Sampler<'b> {
    builder: &'b Builder,
    source: SamplerSource,
}

impl Builder {
    /// Adds an image as the kernel's next parameter. Its signature shows a `u64`.
    pub fn image(&self, shape: Shape, access: Access) -> Image<'_> {
        let parameter = self.opaque_parameter(Type::U64, Opaque::Image(shape, access));
        Image { builder: self, parameter, shape, access }
    }

    /// Adds a sampler as the kernel's next parameter. Its signature shows a `u32`.
    pub fn sampler(&self) -> Sampler<'_> {
        let parameter = self.opaque_parameter(Type::U32, Opaque::Sampler);
        Sampler { builder: self, source: SamplerSource::Parameter(parameter) }
    }

    /// A sampler that is part of the program.
    pub fn constant_sampler(&self, settings: Sampling) -> Sampler<'_> {
        self.require(Sampling::all().any(|it| it == settings), || {
            format!("there is no sampler with {settings:?}")
        });
        Sampler { builder: self, source: SamplerSource::Constant(settings) }
    }
}

impl<'b> Image<'b> {
    /// The texel of `lane`s at these `f32` or `i32` coordinates.
    pub fn sample(self, sampler: Sampler, at: Value, lane: Type) -> Value<'b> {
        self.builder.require(std::ptr::eq(self.builder, sampler.builder), || {
            "a sampler is used outside its kernel".into()
        });
        self.allows(self.access == Access::Read, "sampled");
        let scalar = if at.ty.scalar.is_float() { Type::F32 } else { Type::I32 };
        let at = self.builder.typed(at, scalar.vector(self.shape.lanes()), "a coordinate");
        let (image, sampler) = (self.parameter, Some(sampler.source));
        self.operate(self.texel(lane), Operation::ReadImage { image, sampler, at })
    }

    /// The texel of `lane`s at these `i32` coordinates, which lie inside the image.
    pub fn read(self, at: impl Operand, lane: Type) -> Value<'b> {
        self.allows(self.access != Access::Write, "read");
        let (image, at) = (self.parameter, self.pixel(at));
        self.operate(self.texel(lane), Operation::ReadImage { image, sampler: None, at })
    }

    /// Writes a texel at these `i32` coordinates, which lie inside the image.
    pub fn write(self, at: impl Operand, texel: Value) {
        self.allows(self.access != Access::Read, "written");
        let texel = self.builder.typed(texel, self.texel(texel.ty.vector(1)), "a write");
        let action = Action::WriteImage { image: self.parameter, at: self.pixel(at), texel };
        self.builder.push(Statement::Act(action));
    }

    /// The pixels or layers along an axis, as `i32`.
    pub fn size(self, axis: u8) -> Value<'b> {
        self.builder.require(axis < self.shape.axes(), || format!("there is no axis {axis}"));
        self.query(ImageQuery::Size(axis))
    }

    /// The order of the channels as SPIR-V numbers it, as `i32`. CUDA lacks it.
    pub fn channel_order(self) -> Value<'b> {
        self.query(ImageQuery::Order)
    }

    /// The type of the channels as SPIR-V numbers it, as `i32`. CUDA lacks it.
    pub fn channel_type(self) -> Value<'b> {
        self.query(ImageQuery::Format)
    }

    fn query(self, what: ImageQuery) -> Value<'b> {
        self.operate(Type::I32, Operation::QueryImage { image: self.parameter, what })
    }

    fn operate(self, ty: Type, operation: Operation) -> Value<'b> {
        self.builder.bind(ty, Expression::Operate(operation))
    }

    fn allows(self, allowed: bool, done: &str) {
        self.builder
            .require(allowed, || format!("an image for {:?} cannot be {done}", self.access));
    }

    fn pixel(self, at: impl Operand) -> usize {
        self.builder.typed(at, Type::I32.vector(self.shape.lanes()), "a coordinate")
    }

    fn texel(self, lane: Type) -> Type {
        let possible = [Scalar::F16, Scalar::F32, Scalar::I32, Scalar::U32].map(Type::of);
        self.builder.require(possible.contains(&lane), || format!("no texel has lanes of {lane}"));
        lane.vector(4)
    }
}
