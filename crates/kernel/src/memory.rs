//! Operations on pointers, and their typing rules.

use crate::{
    Atomic, Operand, Rounding, Scalar, Space, Type, Value,
    ir::{Expression, Packed, Statement},
};

impl Value<'_> {
    /// This pointer's address, as `u64`.
    pub fn address(self) -> Self {
        self.builder
            .bind(Type::U64, Expression::Address(self.only(self.ty.space.is_some(), "address")))
    }

    /// This pointer, advanced by `index` elements. The index may be any integer.
    pub fn element(self, index: impl Operand) -> Self {
        let index = self.builder.operand(index);
        index.only(index.ty.is_scalar_integer(), "use as an index");
        let pointer = self.only(self.ty.space.is_some(), "indexing");
        self.builder.bind(self.ty, Expression::Element(pointer, index.convert(Type::I64).id))
    }

    /// `self[index]`
    pub fn load(self, index: impl Operand) -> Self {
        self.builder.bind(self.ty.pointee(), Expression::Load(self.element(index).id))
    }

    /// `self[index] = value`
    pub fn store(self, index: impl Operand, value: impl Operand) {
        self.only(self.ty.space != Some(Space::Constant), "a store");
        let pointer = self.element(index).id;
        self.builder.push(Statement::Store(
            pointer,
            self.builder.typed(value, self.ty.pointee(), "a store"),
        ));
    }

    /// Adds to `self[index]`, a global 32-bit integer, with relaxed order. Gives the old value.
    pub fn atomic_add(self, index: impl Operand, value: impl Operand) -> Self {
        self.only([Type::U32.global(), Type::I32.global()].contains(&self.ty), "atomic_add");
        let value = self.builder.typed(value, self.ty.pointee(), "atomic_add");
        self.element(index).atomic(
            Atomic::Add,
            &[Self { id: value, ty: self.ty.pointee(), ..self }],
            None,
        )
    }

    /// `vloadN`: the `lanes` scalars from `self[offset * lanes]` on. One lane is a plain load.
    pub fn vload(self, lanes: u8, offset: impl Operand) -> Self {
        let from = self.packed("vload", offset, false, false);
        if lanes == 1 {
            return self.load(Self { id: from.offset, ty: Type::U64, ..self });
        }
        self.builder.bind(self.ty.pointee().vector(lanes), Expression::LoadPacked(from))
    }

    /// `vstoreN`, the reverse of [`Self::vload`].
    pub fn vstore(self, offset: impl Operand, value: impl Operand) {
        let (to, value) =
            (self.packed("vstore", offset, false, false), self.builder.operand(value));
        let id = self.builder.typed(value, self.ty.pointee().vector(value.ty.lanes), "vstore");
        match value.ty.lanes {
            1 => self.store(Self { id: to.offset, ty: Type::U64, ..self }, value),
            _ => self.builder.push(Statement::StorePacked(to, id, None)),
        }
    }

    /// `vload_halfN`, or if `aligned` then `vloada_halfN`: halves, as `f32`. For the latter the
    /// address is aligned as for a vector of halves, and three lanes take the room of four.
    ///
    /// With [`Self::vstore_half`], it needs no support for half arithmetic.
    pub fn vload_half(self, lanes: u8, aligned: bool, offset: impl Operand) -> Self {
        let from = self.packed("vload_half", offset, true, aligned && lanes > 1);
        self.builder.bind(Type::F32.vector(lanes), Expression::LoadPacked(from))
    }

    /// `vstore[a]_halfN[_rtX]`, the reverse of [`Self::vload_half`], from `f32` or `f64`.
    pub fn vstore_half(
        self,
        aligned: bool,
        rounding: Option<Rounding>,
        offset: impl Operand,
        value: impl Operand,
    ) {
        let value = self.builder.operand(value);
        let to = self.packed("vstore_half", offset, true, aligned && value.ty.lanes > 1);
        let wide = [Type::F32, Type::F64].contains(&value.ty.vector(1));
        self.builder.push(Statement::StorePacked(
            to,
            value.only(wide, "storing as half"),
            rounding,
        ));
    }

    fn packed(self, operation: &str, offset: impl Operand, half: bool, aligned: bool) -> Packed {
        let to_scalars = self.ty.space.is_some() && self.ty.lanes == 1;
        let pointer = self.only(to_scalars && (!half || self.ty.scalar == Scalar::F16), operation);
        let offset = self.builder.operand(offset);
        offset.only(offset.ty.is_scalar_integer(), "use as an offset");
        Packed { pointer, offset: offset.convert(Type::U64).id, half, aligned }
    }
}
