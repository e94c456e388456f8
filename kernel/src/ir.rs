//! What the builder records and the lowerings read. It is well typed by construction.

use crate::{Signature, Type};

/// An index into [`Definition::values`]. Each value is assigned once.
pub type Id = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
}

impl Binary {
    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Query {
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    LocalSize,
    GroupCount,
    GlobalOffset,
    Dimensions,
}

#[derive(Debug, Clone)]
pub enum Expression {
    Parameter(usize),
    Constant(u64),
    Specialization { id: u32, default: u64 },
    LocalArray { length: u32 },
    Query(Query, u32),
    Binary(Binary, Id, Id),
    Negate(Id),
    Not(Id),
    Select(Id, Id, Id),
    Convert(Id),
    Bitcast(Id),
    Address(Id),
    Vector(Vec<Id>),
    Lane(Id, u8),
    Element(Id, Id),
    Load(Id),
    AtomicAdd(Id, Id),
    Get(usize),
    Call(usize, Vec<Id>),
}

#[derive(Debug, Clone)]
pub enum Statement {
    Let(Id, Expression),
    Set(usize, Id),
    Store(Id, Id),
    Call(usize, Vec<Id>),
    Barrier,
    If(Id, Vec<Statement>, Vec<Statement>),
    While { header: Vec<Statement>, condition: Id, body: Vec<Statement> },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Kernel,
    Helper,
    Export,
    Import,
}

#[derive(Debug, Clone, Default)]
pub struct Definition {
    pub kind: Kind,
    pub signature: Signature,
    pub values: Vec<Type>,
    pub variables: Vec<Type>,
    pub body: Vec<Statement>,
    pub returned: Option<Id>,
}
