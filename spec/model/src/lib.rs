//! One revision of Unified Runtime as data. `urcts-spec` reads it, and exports all of this.
//!
//! It is a crate of its own because workers use it for every call. So it can be optimized, while the
//! much larger readers and generators need not be.

pub mod cases;
pub mod compare;
pub mod condition;
mod ctype;
mod declarations;
mod layout;
mod rule;

pub use ctype::{ArrayLength, CType, Primitive, is_identifier};
pub use declarations::*;
pub use layout::{Layout, Shape};
pub use rule::Rule;
