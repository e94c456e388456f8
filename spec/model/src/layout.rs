//! Sizes and offsets, as a C compiler for 64-bit Linux gives them.

use std::collections::HashMap;

use crate::{Api, ArrayLength, CType, Enum, Primitive, Record, TypeDef};

/// What a type is, once its aliases are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape<'a> {
    /// `void`.
    Void,
    /// `bool` or `ur_bool_t`.
    Bool,
    /// An unsigned integer of so many bytes.
    Unsigned(usize),
    /// A signed integer of so many bytes.
    Signed(usize),
    /// A floating-point number of so many bytes.
    Float(usize),
    /// A data pointer.
    Pointer,
    /// A function pointer.
    Callback,
    /// A handle.
    Handle,
    /// An enumeration or flags.
    Enum(&'a Enum),
    /// A struct or a union.
    Record(&'a Record),
    /// An array.
    Array(ArrayLength),
}

/// Where a type's bytes lie.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    /// `sizeof`.
    pub size: usize,
    /// `alignof`.
    pub align: usize,
    /// `offsetof` each member; empty unless the type is a record.
    pub offsets: Vec<usize>,
}

/// Aliases and records nested deeper than this are taken to contain themselves.
const DEEPEST: usize = 8;
/// No sane argument is larger, and sums of such sizes cannot overflow.
const LARGEST: usize = 1 << 24;

/// Records by name and depth. Without it, nested unions take exponential time.
type Measured = HashMap<(String, usize), Layout>;

impl Api {
    /// What `ty` is, or `None` if it names an unknown type.
    pub fn shape<'a>(&'a self, ty: &CType) -> Option<Shape<'a>> {
        self.follow(ty).map(|(shape, _)| shape)
    }

    /// The shape, and the last alias on the way to it.
    fn follow<'a>(&'a self, ty: &CType) -> Option<(Shape<'a>, CType)> {
        let mut ty = ty;
        for _ in 0..DEEPEST {
            let shape = match (Primitive::named(&ty.base), self.types.get(&ty.base)) {
                (None, None) => return None,
                _ if ty.is_pointer() => Shape::Pointer,
                _ if let Some(extent) = ty.array => Shape::Array(extent),
                _ if matches!(ty.base.as_str(), "bool" | "ur_bool_t") => Shape::Bool,
                (Some(Primitive { c, size, .. }), _) => match c {
                    "void" => Shape::Void,
                    "float" | "double" => Shape::Float(size),
                    _ if c.starts_with("int") || c == "char" => Shape::Signed(size),
                    _ => Shape::Unsigned(size),
                },
                (_, Some(TypeDef::Handle)) => Shape::Handle,
                (_, Some(TypeDef::Callback(_))) => Shape::Callback,
                (_, Some(TypeDef::Enum(enumeration))) => Shape::Enum(enumeration),
                (_, Some(TypeDef::Record(record))) => Shape::Record(record),
                (_, Some(TypeDef::Alias(target))) => {
                    ty = target;
                    continue;
                }
            };
            return Some((shape, ty.clone()));
        }
        None
    }

    /// The layout of `ty`, or `None` if it has no fixed size.
    pub fn layout(&self, ty: &CType) -> Option<Layout> {
        self.layout_within(ty, DEEPEST, &mut Measured::new())
    }

    fn layout_within(&self, ty: &CType, depth: usize, measured: &mut Measured) -> Option<Layout> {
        let depth = depth.checked_sub(1)?;
        let scalar = |size| Layout { size, align: size, offsets: Vec::new() };
        let (shape, ty) = self.follow(ty)?;
        let layout = match shape {
            Shape::Void | Shape::Array(ArrayLength::Open) => return None,
            Shape::Bool => scalar(1),
            Shape::Enum(_) => scalar(4),
            Shape::Pointer | Shape::Callback | Shape::Handle => scalar(8),
            Shape::Unsigned(size) | Shape::Signed(size) | Shape::Float(size) => scalar(size),
            Shape::Array(ArrayLength::Fixed(length)) => {
                let element = self.layout_within(&ty.element(), depth, measured)?;
                Layout { size: element.size * length, offsets: Vec::new(), ..element }
            }
            Shape::Record(_) if let Some(known) = measured.get(&(ty.base.clone(), depth)) => {
                known.clone()
            }
            Shape::Record(record) => {
                let mut whole = Layout { size: 0, align: 1, offsets: Vec::new() };
                for member in &record.members {
                    let part = self.layout_within(&member.ty, depth, measured)?;
                    let at = if record.union { 0 } else { whole.size.next_multiple_of(part.align) };
                    whole.offsets.push(at);
                    whole.size = whole.size.max(at + part.size);
                    whole.align = whole.align.max(part.align);
                }
                whole.size = whole.size.next_multiple_of(whole.align);
                measured.insert((ty.base, depth), whole.clone());
                whole
            }
        };
        (1..=LARGEST).contains(&layout.size).then_some(layout)
    }
}
