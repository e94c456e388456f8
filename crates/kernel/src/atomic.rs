//! Atomic operations and fences.

use crate::{
    Builder, Operand, Space, Type, Value,
    ir::{Action, AtomicAccess, Expression, Operation, Statement},
};

/// What an atomic operation does to its cell. Each gives the old value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in OpenCL C")]
pub enum Atomic {
    Load,
    Increment,
    Decrement,
    Exchange,
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Takes the expected value and then the new one. It is strong, and relaxed when it fails.
    CompareExchange,
    /// Likewise but weak, and so tried again whenever it fails although the values are equal.
    CompareExchangeWeak,
}

impl Atomic {
    /// How many operands it takes.
    pub fn operands(self) -> usize {
        match self {
            Self::Load | Self::Increment | Self::Decrement => 0,
            Self::CompareExchange | Self::CompareExchangeWeak => 2,
            _ => 1,
        }
    }
}

/// A memory order of C11.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in Rust")]
pub enum Order {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// The work-items among which an operation is atomic and ordered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in Unified Runtime")]
pub enum Scope {
    SubGroup,
    WorkGroup,
    Device,
    System,
}

impl Builder {
    /// `atomic_work_item_fence`, for local and global memory.
    pub fn fence(&self, order: Order, scope: Scope) {
        self.require(order != Order::Relaxed, || "a fence cannot be relaxed".into());
        self.push(Statement::Act(Action::Fence(order, scope)));
    }
}

impl Value<'_> {
    /// Operates on the 32- or 64-bit integer that this points to, in global or local memory. With an
    /// `ordering` it is a function of C11, and without one a relaxed function of OpenCL C 1.2.
    /// A float can be loaded and exchanged, which without an `ordering` holds only for `f32`.
    pub fn atomic(self, op: Atomic, operands: &[Value], ordering: Option<(Order, Scope)>) -> Self {
        let exists = match (op, ordering) {
            (Atomic::Load, None | Some((Order::Release | Order::AcqRel, _))) => false,
            (Atomic::Increment | Atomic::Decrement, Some(_)) => false,
            (Atomic::CompareExchangeWeak, None) => false,
            _ => operands.len() == op.operands(),
        };
        let moves = matches!(op, Atomic::Load | Atomic::Exchange)
            && (ordering.is_some() || self.ty.pointee() == Type::F32);
        self.only(moves || !self.ty.scalar.is_float(), "this atomic operation");
        self.builder.require(exists, || {
            format!("there is no atomic {op:?} of {} operands with {ordering:?}", operands.len())
        });
        let access = self.atomic_access(operands, ordering);
        self.builder.bind(self.ty.pointee(), Expression::Operate(Operation::Atomic(op, access)))
    }

    /// `atomic_store_explicit`, to what this points to.
    pub fn atomic_store(self, value: impl Operand, order: Order, scope: Scope) {
        self.builder
            .push(Statement::Act(Action::AtomicStore(self.store_access(value, order, scope))));
    }

    /// `atomic_flag_test_and_set_explicit`, on the `u32` that this points to, which is clear if it starts
    /// as 0. Gives whether it was set.
    pub fn test_and_set(self, order: Order, scope: Scope) -> Self {
        let access = self.atomic_access(&[self.builder.constant(1u32)], Some((order, scope)));
        self.builder.bind(Type::BOOL, Expression::Operate(Operation::SetFlag(access)))
    }

    /// `atomic_flag_clear_explicit`, the reverse of [`Self::test_and_set`].
    pub fn clear_flag(self, order: Order, scope: Scope) {
        self.builder.push(Statement::Act(Action::ClearFlag(self.store_access(0u32, order, scope))));
    }

    fn store_access(self, value: impl Operand, order: Order, scope: Scope) -> AtomicAccess {
        let acquires = matches!(order, Order::Acquire | Order::AcqRel);
        self.builder.require(!acquires, || "a store cannot acquire".into());
        self.atomic_access(&[self.builder.operand(value)], Some((order, scope)))
    }

    fn atomic_access(self, operands: &[Value], ordering: Option<(Order, Scope)>) -> AtomicAccess {
        let cell = self.ty.pointee();
        let possible = matches!(self.ty.space, Some(Space::Global | Space::Local))
            && cell.lanes == 1
            && cell.size() >= 4;
        let pointer = self.only(possible, "an atomic operation");
        let operands = operands.iter().map(|&it| self.builder.typed(it, cell, "an atomic operand"));
        AtomicAccess { pointer, operands: operands.collect(), ordering }
    }
}
