//! The C types that the spec can spell.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A named type with optional `const`, stars and array bounds, such as `const char**`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CType {
    /// The type's name, such as `uint32_t` or `ur_device_handle_t`.
    pub base: String,
    /// Whether the innermost pointee is `const`. Never set on a value type.
    pub is_const: bool,
    /// The number of stars.
    pub pointers: u8,
    /// The array bounds, which apply last.
    pub array: Option<ArrayLength>,
}

/// The bounds of an array type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ArrayLength {
    /// `T[N]`.
    Fixed(usize),
    /// `T[]`, which only an info query can have.
    Open,
}

impl CType {
    /// The plain type `name`.
    pub fn named(name: &str) -> Self {
        Self { base: name.to_owned(), is_const: false, pointers: 0, array: None }
    }

    /// Whether this is a pointer, as opposed to a value or an array.
    pub fn is_pointer(&self) -> bool {
        self.pointers > 0 && self.array.is_none()
    }

    /// Whether this is the named type itself.
    pub fn is_plain(&self) -> bool {
        self.pointers == 0 && self.array.is_none()
    }

    /// Whether this is `const char*`.
    pub fn is_string(&self) -> bool {
        self.is_pointer() && self.pointers == 1 && self.is_const && self.base == "char"
    }

    /// An array's element or a pointer's pointee; a plain type is its own element.
    pub fn element(&self) -> Self {
        let pointers = self.pointers - u8::from(self.is_pointer());
        let is_const = self.is_const && pointers > 0;
        Self { base: self.base.clone(), is_const, pointers, array: None }
    }

    /// The C declaration of `name` with this type.
    pub fn declare(&self, name: &str) -> String {
        let bounds = self.array.map(|extent| extent.to_string()).unwrap_or_default();
        format!("{} {name}{bounds}", Self { array: None, ..self.clone() })
    }
}

impl FromStr for CType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const LONGEST_ARRAY: usize = 1 << 16;
        let malformed = || format!("`{text}` is not a type");
        let (rest, array) = match text.trim().strip_suffix(']').and_then(|t| t.split_once('[')) {
            None => (text, None),
            Some((rest, "")) => (rest, Some(ArrayLength::Open)),
            Some((rest, length)) => match length.parse() {
                Ok(length @ 1..=LONGEST_ARRAY) => (rest, Some(ArrayLength::Fixed(length))),
                _ => return Err(malformed()),
            },
        };
        let name = rest.trim_end_matches(['*', ' ']);
        let pointers = u8::try_from(rest[name.len()..].matches('*').count()).unwrap_or(u8::MAX);
        let words: Vec<_> = name.split_whitespace().collect();
        let (is_const, base) = match words.as_slice() {
            ["const", base @ ..] => (pointers > 0, base.join(" ")),
            base => (false, base.join(" ")),
        };
        if pointers > 4 || !(is_identifier(&base) || Primitive::named(&base).is_some()) {
            return Err(malformed());
        }
        Ok(Self { base, is_const, pointers, array })
    }
}

impl TryFrom<String> for CType {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<CType> for String {
    fn from(ty: CType) -> Self {
        ty.to_string()
    }
}

impl fmt::Display for ArrayLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(length) => write!(f, "[{length}]"),
            Self::Open => f.write_str("[]"),
        }
    }
}

impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let qualifier = if self.is_const { "const " } else { "" };
        write!(f, "{qualifier}{}{}", self.base, "*".repeat(self.pointers.into()))?;
        self.array.map_or(Ok(()), |extent| extent.fmt(f))
    }
}

/// Whether `text` can name something in both C and Rust.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !matches!(text, "_" | "self" | "Self" | "super" | "crate")
}

/// A type built into C, as 64-bit Linux lays it out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Primitive {
    /// Its name in C.
    pub c: &'static str,
    /// Its name in Rust.
    pub rust: &'static str,
    /// Its size in bytes, which is also its alignment.
    pub size: usize,
}

const PRIMITIVES: &[Primitive] = &[
    Primitive { c: "void", rust: "c_void", size: 0 },
    Primitive { c: "bool", rust: "bool", size: 1 },
    Primitive { c: "char", rust: "c_char", size: 1 },
    Primitive { c: "unsigned char", rust: "c_uchar", size: 1 },
    Primitive { c: "int", rust: "c_int", size: 4 },
    Primitive { c: "int8_t", rust: "i8", size: 1 },
    Primitive { c: "int16_t", rust: "i16", size: 2 },
    Primitive { c: "int32_t", rust: "i32", size: 4 },
    Primitive { c: "int64_t", rust: "i64", size: 8 },
    Primitive { c: "uint8_t", rust: "u8", size: 1 },
    Primitive { c: "uint16_t", rust: "u16", size: 2 },
    Primitive { c: "uint32_t", rust: "u32", size: 4 },
    Primitive { c: "uint64_t", rust: "u64", size: 8 },
    Primitive { c: "size_t", rust: "usize", size: 8 },
    Primitive { c: "uintptr_t", rust: "usize", size: 8 },
    Primitive { c: "float", rust: "f32", size: 4 },
    Primitive { c: "double", rust: "f64", size: 8 },
];

impl Primitive {
    /// The primitive that C calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        PRIMITIVES.iter().copied().find(|primitive| primitive.c == name)
    }

    /// The primitive that Rust calls `name`.
    pub fn from_rust(name: &str) -> Option<Self> {
        PRIMITIVES.iter().copied().find(|primitive| primitive.rust == name)
    }
}
