//! Bindless images, which a kernel reaches through a handle that is an ordinary `u64`.

use crate::{
    Builder, Operand, Shape, Type, Value,
    ir::{Action, Expression, Id, Operation, Pixel, Statement},
};

/// The image behind a handle. OpenCL C and HIP have none.
///
/// A texel is four lanes of `f32`, `i32` or `u32`. On CUDA only sampling converts, so an image that is
/// fetched or written must have four channels of just that type.
#[derive(Clone, Copy)]
pub struct Bindless<'b> {
    builder: &'b Builder,
    handle: Id,
    shape: Shape,
}

impl Builder {
    /// The image that a sampled or an unsampled handle stands for. It has no layers.
    pub fn bindless(&self, handle: impl Operand, shape: Shape) -> Bindless<'_> {
        self.require(!shape.is_array(), || "a bindless image has no layers".into());
        Bindless { builder: self, handle: self.typed(handle, Type::U64, "a handle"), shape }
    }
}

impl<'b> Bindless<'b> {
    /// Through a sampled handle, the texel of `lane`s at these `f32` coordinates and this `f32` level.
    pub fn sample(self, at: impl Operand, level: impl Operand, lane: Type) -> Value<'b> {
        let level = Some(self.builder.typed(level, Type::F32, "a level"));
        self.read(self.pixel(at, Type::F32), level, lane)
    }

    /// Through an unsampled handle, the texel of `lane`s at these `i32` coordinates.
    pub fn fetch(self, at: impl Operand, lane: Type) -> Value<'b> {
        self.read(self.pixel(at, Type::I32), None, lane)
    }

    /// Through an unsampled handle, writes a texel at these `i32` coordinates.
    pub fn write(self, at: impl Operand, texel: Value) {
        let texel = self.builder.typed(texel, self.texel(texel.ty.vector(1)), "a write");
        let pixel = self.pixel(at, Type::I32);
        self.builder.push(Statement::Act(Action::WriteBindless { pixel, texel }));
    }

    fn read(self, pixel: Pixel, level: Option<Id>, lane: Type) -> Value<'b> {
        let operation = Operation::ReadBindless { pixel, level };
        self.builder.bind(self.texel(lane), Expression::Operate(operation))
    }

    fn pixel(self, at: impl Operand, scalar: Type) -> Pixel {
        let Self { builder, handle, shape } = self;
        Pixel { handle, shape, at: builder.typed(at, scalar.vector(shape.lanes()), "a coordinate") }
    }

    fn texel(self, lane: Type) -> Type {
        let possible = [Type::F32, Type::I32, Type::U32].contains(&lane);
        self.builder.require(possible, || format!("no bindless texel has lanes of {lane}"));
        lane.vector(4)
    }
}
