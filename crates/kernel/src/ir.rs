//! What the builder records and the lowerings read. It is well typed by construction.

use std::collections::BTreeMap;

use crate::{
    Access, Array, Atomic, Builtin, Combine, Group, Order, Rounding, Sampling, Scalar, Scope,
    Shape, Signature, Span, Type,
};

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
    Gt,
    Ge,
}

impl Binary {
    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Query {
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    LocalSize,
    EnqueuedLocalSize,
    GroupCount,
    GlobalOffset,
    Dimensions,
}

/// Where `vload`, `vstore` and their kin find the lanes of a vector, among scalars in memory.
#[derive(Debug, Clone, Copy)]
pub struct Packed {
    pub pointer: Id,
    /// A `u64`, which counts vectors.
    pub offset: Id,
    /// Whether memory holds halves, and the lanes are wider.
    pub half: bool,
    /// Whether three lanes take the room of four. Never set for a scalar.
    pub aligned: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum SubGroupQuery {
    Id,
    LocalId,
    Size,
    MaxSize,
    Count,
}

#[derive(Debug, Clone)]
pub struct AtomicAccess {
    pub pointer: Id,
    pub operands: Vec<Id>,
    /// Absent for a function of OpenCL C 1.2.
    pub ordering: Option<(Order, Scope)>,
}

/// The format of `printf`, or an argument.
#[derive(Debug, Clone)]
pub enum Piece {
    Value(Id),
    Text(String),
}

/// A parameter that is no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opaque {
    Image(Shape, Access),
    Sampler,
}

#[derive(Debug, Clone, Copy)]
pub enum SamplerSource {
    Parameter(usize),
    Constant(Sampling),
}

#[derive(Debug, Clone, Copy)]
pub enum ImageQuery {
    Size(u8),
    Order,
    Format,
}

/// A place in a bindless image.
#[derive(Debug, Clone, Copy)]
pub struct Pixel {
    pub handle: Id,
    pub shape: Shape,
    pub at: Id,
}

/// An expression that reaches beyond its operands: to storage, to other work-items or to the device.
/// An image is the index of its parameter.
#[derive(Debug, Clone)]
pub enum Operation {
    Atomic(Atomic, AtomicAccess),
    /// A flag's one operand is what it then holds, for the languages that have no flags.
    SetFlag(AtomicAccess),
    Combine {
        group: Group,
        how: Combine,
        span: Span,
        value: Id,
    },
    Broadcast {
        group: Group,
        value: Id,
        from: Id,
    },
    Vote {
        group: Group,
        all: bool,
        value: Id,
    },
    SubGroup(SubGroupQuery),
    Array(Array),
    PrivateArray {
        length: u32,
    },
    Generic(Id),
    /// To another type in the same space.
    Cast(Id),
    /// From the generic space to that of the result.
    Narrow(Id),
    IsNull(Id),
    Member {
        parameter: usize,
        index: u32,
    },
    Pointer(Id),
    Print(Vec<Piece>),
    Clock(Scope),
    ReadImage {
        image: usize,
        sampler: Option<SamplerSource>,
        at: Id,
    },
    QueryImage {
        image: usize,
        what: ImageQuery,
    },
    /// With a level, it samples.
    ReadBindless {
        pixel: Pixel,
        level: Option<Id>,
    },
}

/// As an [`Operation`], with no result.
#[derive(Debug, Clone)]
pub enum Action {
    AtomicStore(AtomicAccess),
    ClearFlag(AtomicAccess),
    Fence(Order, Scope),
    SubGroupBarrier,
    AsyncCopy { to: Id, from: Id, count: Id, stride: Option<Id> },
    WriteImage { image: usize, at: Id, texel: Id },
    WriteBindless { pixel: Pixel, texel: Id },
}

/// Where a built-in leaves its second result.
#[derive(Debug, Clone, Copy)]
pub enum Output {
    Variable(usize),
    Pointer(Id),
}

#[derive(Debug, Clone)]
pub enum Expression {
    Parameter(usize),
    Constant(u64),
    Specialization {
        id: u32,
        default: u64,
    },
    LocalArray {
        length: u32,
    },
    Query(Query, u32),
    Binary(Binary, Id, Id),
    Negate(Id),
    Not(Id),
    Select(Id, Id, Id),
    Convert(Id),
    ConvertWith {
        value: Id,
        rounding: Option<Rounding>,
        saturate: bool,
    },
    Bitcast(Id),
    Address(Id),
    Vector(Vec<Id>),
    Lane(Id, u8),
    Swizzle(Id, Vec<u8>),
    Element(Id, Id),
    Load(Id),
    LoadPacked(Packed),
    Builtin {
        which: Builtin,
        arguments: Vec<Id>,
        output: Option<Output>,
    },
    /// Statements of OpenCL C, and their operands.
    Verbatim(String, Vec<Id>),
    Operate(Operation),
    Get(usize),
    Call(usize, Vec<Id>),
}

#[derive(Debug, Clone)]
pub enum Statement {
    Let(Id, Expression),
    Set(usize, Id),
    Store(Id, Id),
    StorePacked(Packed, Id, Option<Rounding>),
    Call(usize, Vec<Id>),
    Barrier,
    Act(Action),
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
    /// What some of the parameters really are, by index.
    pub opaque: BTreeMap<usize, Opaque>,
    /// The members of the parameters that are structures, by index.
    pub structures: BTreeMap<usize, Vec<Type>>,
    pub values: Vec<Type>,
    pub variables: Vec<Type>,
    pub body: Vec<Statement>,
    pub returned: Option<Id>,
}

impl Definition {
    pub fn shape(&self, image: usize) -> Shape {
        match self.opaque[&image] {
            Opaque::Image(shape, _) => shape,
            Opaque::Sampler => unreachable!("only an image has a shape"),
        }
    }

    /// Whether it has halves themselves, and not merely pointers to them.
    pub fn holds_halves(&self) -> bool {
        self.values.iter().any(|ty| ty.scalar == Scalar::F16 && ty.space.is_none())
    }
}
