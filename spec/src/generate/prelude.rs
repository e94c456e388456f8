
use core::{ffi::*, fmt};

/// An enumeration or a set of flags. Any 32 bits are a value, so a stray one from C is harmless.
pub trait Enumeration: Copy + Eq + fmt::Debug + Send + Sync + 'static {
    /// The type's name in C.
    const NAME: &'static str;
    /// What the C names of its values start with.
    const PREFIX: &'static str;
    /// Its named values, without the prefix.
    const VALUES: &'static [(&'static str, Self)];

    /// The value with these bits.
    fn from_raw(raw: u32) -> Self;

    /// Its bits.
    fn raw(self) -> u32;

    /// Its name without the prefix, if it has one.
    fn name(self) -> Option<&'static str> {
        Self::VALUES.iter().find(|(_, value)| *value == self).map(|(name, _)| *name)
    }
}

/// An enumeration whose values are info queries.
pub trait InfoQuery: Enumeration {
    /// What the spec declares the answer to be.
    fn declared(self) -> Option<Declared>;
}

/// The declared answer to an info query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Declared {
    /// The C type.
    pub type_name: &'static str,
    /// The size of one element in bytes.
    pub element_size: usize,
    /// The number of elements, unless the adapter chooses it.
    pub count: Option<usize>,
    /// Whether an adapter may refuse the query.
    pub optional: bool,
}

/// A handle to one of an adapter's objects.
pub trait Handle: Copy + Eq + fmt::Debug + Send + Sync + 'static {
    /// The type's name in C.
    const NAME: &'static str;

    /// The handle with this address.
    fn from_ptr(pointer: *mut c_void) -> Self;

    /// Its address.
    fn as_ptr(self) -> *mut c_void;
}

/// A struct that starts with a type tag. Its `Default` sets the tag.
pub trait Tagged: Default {
    /// The tag.
    const STYPE: ur_structure_type_t;

    /// Where the tag is kept.
    fn stype(&mut self) -> &mut ur_structure_type_t;
}

fn write_enum<T: Enumeration>(value: T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match value.name() {
        Some(name) => write!(f, "{}{name}", T::PREFIX),
        None => write!(f, "{:#x}", value.raw()),
    }
}

fn write_flags<T: Enumeration>(value: T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (mut rest, mut separator) = (value.raw(), "");
    for (name, flag) in T::VALUES {
        if flag.raw() != 0 && rest & flag.raw() == flag.raw() {
            write!(f, "{separator}{}{name}", T::PREFIX)?;
            (rest, separator) = (rest & !flag.raw(), " | ");
        }
    }
    if rest != 0 || value.raw() == 0 { write!(f, "{separator}{rest:#x}") } else { Ok(()) }
}

macro_rules! enumeration {
    ($name:ident, $prefix:literal, $write:ident) => {
        impl Enumeration for $name {
            const NAME: &'static str = stringify!($name);
            const PREFIX: &'static str = $prefix;
            const VALUES: &'static [(&'static str, Self)] = Self::NAMED;

            fn from_raw(raw: u32) -> Self {
                Self(raw)
            }

            fn raw(self) -> u32 {
                self.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                $write(*self, f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                $write(*self, f)
            }
        }
    };
}

macro_rules! flags {
    ($name:ident, $prefix:literal, $mask:literal) => {
        enumeration!($name, $prefix, write_flags);

        impl $name {
            /// The bits that are not legal.
            pub const MASK: u32 = $mask;

            /// Whether every flag of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// These flags if `wanted`, and otherwise none.
            pub const fn when(self, wanted: bool) -> Self {
                if wanted { self } else { Self(0) }
            }
        }

        impl core::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

macro_rules! handle {
    ($name:ident) => {
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub *mut c_void);

        impl $name {
            pub const NULL: Self = Self(core::ptr::null_mut());
        }

        // SAFETY: a handle is only an address, and nothing here reads through it.
        unsafe impl Send for $name {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $name {}

        impl Handle for $name {
            const NAME: &'static str = stringify!($name);

            fn from_ptr(pointer: *mut c_void) -> Self {
                Self(pointer)
            }

            fn as_ptr(self) -> *mut c_void {
                self.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                if self.0.is_null() { f.write_str("NULL") } else { write!(f, "{:p}", self.0) }
            }
        }
    };
}

