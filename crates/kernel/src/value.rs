//! Operations on values, and their typing rules.

use std::ops;

use crate::{
    Builder, Literal, Rounding, Scalar, Type,
    ir::{Binary, Expression, Id},
};

/// The result of an expression. It has Rust's arithmetic and bit operators, lane by lane.
#[derive(Clone, Copy)]
pub struct Value<'b> {
    pub(crate) builder: &'b Builder,
    pub(crate) id: Id,
    pub(crate) ty: Type,
}

/// A [`Value`], or a Rust scalar such as `1u32`.
pub trait Operand {
    /// This as a value of the function that `builder` writes.
    fn into_value(self, builder: &Builder) -> Value<'_>;
}

impl Operand for Value<'_> {
    fn into_value(self, builder: &Builder) -> Value<'_> {
        builder.adopt(self)
    }
}

impl<L: Literal> Operand for L {
    fn into_value(self, builder: &Builder) -> Value<'_> {
        builder.constant(self)
    }
}

impl Value<'_> {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// `==`, as bools.
    pub fn eq(self, other: impl Operand) -> Self {
        self.binary(Binary::Eq, other)
    }

    /// `!=`, which holds for a NaN.
    pub fn ne(self, other: impl Operand) -> Self {
        self.binary(Binary::Ne, other)
    }

    /// `<`
    pub fn lt(self, other: impl Operand) -> Self {
        self.binary(Binary::Lt, other)
    }

    /// `<=`
    pub fn le(self, other: impl Operand) -> Self {
        self.binary(Binary::Le, other)
    }

    /// `>`
    pub fn gt(self, other: impl Operand) -> Self {
        self.binary(Binary::Gt, other)
    }

    /// `>=`
    pub fn ge(self, other: impl Operand) -> Self {
        self.binary(Binary::Ge, other)
    }

    /// `then` in the lanes where this bool holds, and `otherwise` in the rest.
    pub fn select(self, then: impl Operand, otherwise: impl Operand) -> Self {
        let b = self.builder;
        let (then, otherwise) = (b.operand(then), b.operand(otherwise));
        then.only(then.ty.space.is_none(), "select");
        let ty = then.ty.vector(self.ty.lanes.max(then.ty.lanes).max(otherwise.ty.lanes));
        let condition = b.typed(self, ty.with(Scalar::Bool), "a condition");
        let [then, otherwise] = [then, otherwise].map(|value| b.typed(value, ty, "select"));
        b.bind(ty, Expression::Select(condition, then, otherwise))
    }

    /// Each lane converted to the scalar type of `to`, as by Rust's `as`. A number is true unless zero.
    pub fn convert(self, to: Type) -> Self {
        let id = self.only(self.ty.space.is_none(), "convert");
        let ty = self.lanewise(to);
        let constant =
            |scalar, bits| self.builder.bind(Type::of(scalar), Expression::Constant(bits));
        match (self.ty.scalar, ty.scalar) {
            (from, to) if from == to => self,
            (from, Scalar::Bool) => self.ne(constant(from, 0)),
            (Scalar::Bool, to) if to.is_float() => self.convert(Type::U32).convert(ty),
            (Scalar::Bool, to) => self.select(constant(to, 1), constant(to, 0)),
            _ => self.builder.bind(ty, Expression::Convert(id)),
        }
    }

    /// OpenCL's `convert_T[_sat][_rtX]`, lane by lane. With no rounding given, a float becomes an
    /// integer toward zero, and anything becomes the nearest float. Only a conversion to an integer
    /// can saturate: it then gives the nearest value in range, and 0 for a NaN.
    pub fn convert_with(self, to: Type, rounding: Option<Rounding>, saturate: bool) -> Self {
        let ty = self.lanewise(to);
        let possible = self.ty.is_number() && ty.is_number() && !(saturate && ty.scalar.is_float());
        let kind = if saturate { "saturating conversion" } else { "conversion" };
        let value = self.only(possible, &format!("{kind} to {to}"));
        self.builder.bind(ty, Expression::ConvertWith { value, rounding, saturate })
    }

    /// The bits of each lane as the scalar type of `to`, which has the same size.
    pub fn bitcast(self, to: Type) -> Self {
        let ty = self.lanewise(to);
        let possible = self.ty.is_number() && ty.is_number() && ty.size() == self.ty.size();
        self.builder.bind(ty, Expression::Bitcast(self.only(possible, &format!("bitcast to {to}"))))
    }

    /// This scalar in each of `lanes` lanes.
    pub fn splat(self, lanes: u8) -> Self {
        self.only(self.ty == Type::of(self.ty.scalar), "splat");
        if lanes == 1 { self } else { self.builder.vector(&vec![self; lanes.into()]) }
    }

    /// One lane. A scalar is its own lane 0.
    pub fn lane(self, lane: u8) -> Self {
        let id =
            self.only(self.ty.space.is_none() && lane < self.ty.lanes, &format!("lane {lane}"));
        if self.ty.lanes == 1 {
            self
        } else {
            self.builder.bind(self.ty.vector(1), Expression::Lane(id, lane))
        }
    }

    /// These lanes of a vector, as in `v.s310`. One of them is a scalar.
    pub fn swizzle(self, lanes: &[u8]) -> Self {
        if let [lane] = *lanes {
            return self.lane(lane);
        }
        let is_vector = self.ty.space.is_none() && self.ty.lanes > 1;
        let fits = lanes.len() <= 16 && lanes.iter().all(|&lane| lane < self.ty.lanes);
        let id = self.only(is_vector && fits, &format!("the swizzle {lanes:?}"));
        self.builder.bind(self.ty.vector(lanes.len() as u8), Expression::Swizzle(id, lanes.into()))
    }

    fn lanewise(self, to: Type) -> Type {
        let ty = self.ty.with(to.scalar);
        self.only(to == ty || to == ty.vector(1), &format!("conversion to {to}"));
        ty
    }

    pub(crate) fn only(self, defined: bool, operation: &str) -> Id {
        self.builder.require(defined, || format!("{operation} is not defined for {}", self.ty));
        self.builder.adopt(self).id
    }

    fn binary(self, op: Binary, other: impl Operand) -> Self {
        use Binary::*;
        let (b, scalar, name) = (self.builder, self.ty.scalar, format!("{op:?}").to_lowercase());
        let defined = match op {
            Add | Sub | Mul | Div | Lt | Le | Gt | Ge => scalar != Scalar::Bool,
            Rem | Shl | Shr => scalar.is_integer(),
            And | Or | Xor => !scalar.is_float(),
            Eq | Ne => true,
        };
        self.only(defined && self.ty.space.is_none(), &name);
        let mut other = b.operand(other);
        if matches!(op, Shl | Shr) && other.ty.scalar.is_integer() {
            let mask = Expression::Constant(scalar.size() as u64 * 8 - 1);
            other = other.convert(Type::of(scalar)) & b.bind(Type::of(scalar), mask);
        }
        let ty = self.ty.vector(self.ty.lanes.max(other.ty.lanes));
        let expression =
            Expression::Binary(op, b.typed(self, ty, &name), b.typed(other, ty, &name));
        b.bind(if op.compares() { ty.with(Scalar::Bool) } else { ty }, expression)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        impl<O: Operand> ops::$trait<O> for Value<'_> {
            type Output = Self;
            fn $method(self, other: O) -> Self {
                self.binary(Binary::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Rem,
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Shl shl Shl, Shr shr Shr,
}

impl ops::Neg for Value<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.builder.bind(self.ty, Expression::Negate(self.only(self.ty.is_number(), "neg")))
    }
}

impl ops::Not for Value<'_> {
    type Output = Self;
    fn not(self) -> Self {
        let id = self.only(self.ty.space.is_none() && !self.ty.scalar.is_float(), "not");
        self.builder.bind(self.ty, Expression::Not(id))
    }
}
