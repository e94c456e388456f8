//! The types of values in kernels.

use std::fmt;

/// The type of one lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as in Rust")]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// All but `Bool`.
    pub const NUMBERS: [Self; 11] = {
        use Scalar::*;
        [I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    /// The size in bytes. A bool counts as one, though it cannot be in memory.
    #[inline]
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Whether this is a floating-point type.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether this is an integer type.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    /// Whether this is a signed integer type.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The signed integer of the same size.
    pub const fn signed(self) -> Self {
        match self.size() {
            1 => Self::I8,
            2 => Self::I16,
            4 => Self::I32,
            _ => Self::I64,
        }
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        match self.size() {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }
}

/// Which neighbour a conversion takes when its type cannot hold the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// The nearer, or on a tie the even one: `_rte`.
    Nearest,
    /// The one nearer to zero: `_rtz`.
    Zero,
    /// The greater: `_rtp`.
    Up,
    /// The lesser: `_rtn`.
    Down,
}

/// The memory that a pointer points into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// Buffers and USM.
    Global,
    /// Shared by one work-group.
    Local,
    /// Read-only: buffers, and arrays at program scope.
    Constant,
    /// A work-item's own.
    Private,
    /// Global, local or private, as is known only at run time.
    Generic,
}

/// A scalar, a vector, or a pointer to either: `Type::F32.vector(4).global()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    /// The type of each lane.
    pub scalar: Scalar,
    /// 1 for a scalar, or else 2, 3, 4, 8 or 16.
    pub lanes: u8,
    /// Set for a pointer.
    pub space: Option<Space>,
}

impl Type {
    /// The 16-bit float. Its constants come from [`crate::Builder::bits`].
    pub const F16: Self = Self::of(Scalar::F16);

    /// A scalar.
    pub const fn of(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1, space: None }
    }

    /// With this many lanes. One lane is a scalar.
    pub const fn vector(self, lanes: u8) -> Self {
        Self { lanes, ..self }
    }

    /// A pointer to this in global memory.
    pub const fn global(self) -> Self {
        Self { space: Some(Space::Global), ..self }
    }

    /// A pointer to this in local memory.
    pub const fn local(self) -> Self {
        Self { space: Some(Space::Local), ..self }
    }

    /// A pointer to this in any space.
    pub const fn pointer(self, space: Space) -> Self {
        Self { space: Some(space), ..self }
    }

    /// What a pointer points to.
    pub const fn pointee(self) -> Self {
        Self { space: None, ..self }
    }

    /// The size in bytes, padding included.
    pub const fn size(self) -> usize {
        match self.space {
            Some(_) => 8,
            None => self.scalar.size() * (self.lanes as usize).next_power_of_two(),
        }
    }

    pub(crate) const fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub(crate) fn exists(self) -> bool {
        matches!(self.lanes, 1..=4 | 8 | 16)
            && (self.space.is_none() || self.scalar != Scalar::Bool)
    }

    pub(crate) fn is_number(self) -> bool {
        self.space.is_none() && self.scalar != Scalar::Bool
    }

    pub(crate) fn is_scalar_integer(self) -> bool {
        self == Self::of(self.scalar) && self.scalar.is_integer()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = self.space.map_or(String::new(), |space| format!("*{space:?} "));
        let lanes = if self.lanes == 1 { String::new() } else { format!("x{}", self.lanes) };
        f.write_str(&format!("{space}{:?}{lanes}", self.scalar).to_lowercase())
    }
}

/// A Rust scalar that kernels have too.
pub trait Literal: Copy {
    /// Its type in a kernel.
    const TYPE: Type;
    /// Its bits, extended with zeros.
    fn bits(self) -> u64;
}

macro_rules! literals {
    ($($rust:ident $name:ident $scalar:ident $bits:expr;)*) => {$(
        impl Type {
            #[doc = concat!("The scalar `", stringify!($rust), "`.")]
            pub const $name: Self = Self::of(Scalar::$scalar);
        }

        impl Literal for $rust {
            const TYPE: Type = Type::$name;
            fn bits(self) -> u64 {
                $bits(self).into()
            }
        }
    )*};
}

literals! {
    bool BOOL Bool u8::from;
    i8 I8 I8 i8::cast_unsigned;
    u8 U8 U8 u8::from;
    i16 I16 I16 i16::cast_unsigned;
    u16 U16 U16 u16::from;
    i32 I32 I32 i32::cast_unsigned;
    u32 U32 U32 u32::from;
    i64 I64 I64 i64::cast_unsigned;
    u64 U64 U64 u64::from;
    f32 F32 F32 f32::to_bits;
    f64 F64 F64 f64::to_bits;
}
