//! What the work-items of a work-group or a sub-group do together. All of them must reach it.

use crate::{
    Builder, Operand, Space, Type, Value,
    ir::{Action, Expression, Operation, Statement, SubGroupQuery},
};

/// Who takes part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// The work-group.
    Work,
    /// The sub-group.
    Sub,
}

/// How two values are combined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in OpenCL C")]
pub enum Combine {
    Add,
    Min,
    Max,
}

/// Whose values are combined, in the order of their local IDs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// Everyone's.
    Reduce,
    /// Those up to the work-item's own.
    Inclusive,
    /// Those before it.
    Exclusive,
}

macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident $query:ident)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Value<'_> {
            self.bind(Type::U32, Expression::Operate(Operation::SubGroup(SubGroupQuery::$query)))
        }
    )*};
}

impl Builder {
    queries! {
        /// The sub-group's place in the work-group, as `u32`.
        sub_group_id Id
        /// The work-item's place in its sub-group, as `u32`.
        sub_group_local_id LocalId
        /// The number of work-items in this sub-group, as `u32`.
        sub_group_size Size
        /// The number of work-items in the launch's largest sub-group, as `u32`.
        max_sub_group_size MaxSize
        /// The number of sub-groups in the work-group, as `u32`.
        sub_group_count Count
    }

    /// Waits for the sub-group, and orders its local and global memory.
    pub fn sub_group_barrier(&self) {
        self.push(Statement::Act(Action::SubGroupBarrier));
    }

    /// Copies `count` elements between global and local memory as a work-group, and waits for the end.
    /// With a `stride`, the elements in global memory are so many apart.
    pub fn async_copy(&self, to: Value, from: Value, count: impl Operand, stride: Option<Value>) {
        let other = match to.ty.space {
            Some(Space::Local) => to.ty.global(),
            _ => to.ty.local(),
        };
        let possible = matches!(to.ty.space, Some(Space::Local | Space::Global));
        self.push(Statement::Act(Action::AsyncCopy {
            to: self.operand(to).only(possible, "an asynchronous copy"),
            from: self.typed(from, other, "a copy's source"),
            count: self.typed(count, Type::U64, "a count"),
            stride: stride.map(|it| self.typed(it, Type::U64, "a stride")),
        }));
    }
}

impl Value<'_> {
    /// A reduction or a scan of a scalar of 32 or 64 bits.
    pub fn combine(self, group: Group, how: Combine, span: Span) -> Self {
        let operation = Operation::Combine { group, how, span, value: self.shareable() };
        self.builder.bind(self.ty, Expression::Operate(operation))
    }

    /// This scalar as the work-item `from`, on which all agree, has it. That is a `u32`, with a lane
    /// for each dimension of a work-group.
    pub fn broadcast(self, group: Group, from: impl Operand) -> Self {
        let from = self.builder.operand(from);
        let lanes = if group == Group::Work { from.ty.lanes.min(3) } else { 1 };
        self.builder.typed(from, Type::U32.vector(lanes), "a local ID");
        let from = if group == Group::Work { from.convert(Type::U64) } else { from }.id;
        let operation = Operation::Broadcast { group, value: self.shareable(), from };
        self.builder.bind(self.ty, Expression::Operate(operation))
    }

    /// Whether this bool holds for any work-item.
    pub fn any(self, group: Group) -> Self {
        self.vote(group, false)
    }

    /// Whether this bool holds for every work-item.
    pub fn all(self, group: Group) -> Self {
        self.vote(group, true)
    }

    fn vote(self, group: Group, all: bool) -> Self {
        let value = self.builder.typed(self, Type::BOOL, "a vote");
        self.builder.bind(Type::BOOL, Expression::Operate(Operation::Vote { group, all, value }))
    }

    fn shareable(self) -> usize {
        self.only(self.ty == Type::of(self.ty.scalar) && self.ty.size() >= 4, "a collective")
    }
}
