//! What a kernel asks of its device: printing, and the time.

use crate::{
    Builder, Scope, Type, Value,
    ir::{Expression, Operation, Piece},
};

/// An argument of `printf`.
#[derive(Clone, Copy)]
pub enum Printed<'a> {
    /// A number or a pointer. Nothing is promoted.
    Value(Value<'a>),
    /// A string literal.
    Text(&'a str),
}

impl Builder {
    /// OpenCL's `printf`, which gives an `i32`: 0, or -1 if it fails. The format is not checked.
    pub fn printf(&self, format: &str, arguments: &[Printed]) -> Value<'_> {
        let pieces = [Printed::Text(format)].into_iter().chain(arguments.iter().copied());
        let pieces = pieces.map(|argument| match argument {
            Printed::Value(it) => {
                Piece::Value(self.operand(it).only(it.ty.pointee().is_number(), "printing"))
            }
            Printed::Text(text) => Piece::Text(text.into()),
        });
        self.bind(Type::I32, Expression::Operate(Operation::Print(pieces.collect())))
    }

    /// A `u64` from the clock that the work-items of `scope` share.
    pub fn clock(&self, scope: Scope) -> Value<'_> {
        self.require(scope != Scope::System, || "the system has no clock".into());
        self.bind(Type::U64, Expression::Operate(Operation::Clock(scope)))
    }
}
