//! Kernels described once in Rust, and lowered to SPIR-V, OpenCL C, CUDA and HIP.
//!
//! ```
//! use urcts_kernel::{Module, Type};
//!
//! let mut module = Module::new();
//! let square = module.function("square", |f| {
//!     let x = f.parameter(Type::U32);
//!     x * x
//! })?;
//! // out[i] = the sum of the squares below `count`, for even i
//! module.kernel("sum", |k| {
//!     let out = k.parameter(Type::U32.global());
//!     let count = k.parameter(Type::U32);
//!     let i = k.global_id(0);
//!     let sum = k.variable(0u32);
//!     k.for_range(0u32, count, |n| sum.set(sum.get() + k.call(&square, &[n])));
//!     k.if_then((i % 2u64).eq(0u64), || out.store(i, sum.get()));
//! })?;
//!
//! let binary: Vec<u8> = module.spirv();
//! let sources = [module.opencl_c()?, module.cuda()?, module.hip()?];
//! # Ok::<(), urcts_kernel::Error>(())
//! ```
//!
//! Nothing converts implicitly, except that a scalar operand is repeated to fill a vector. Integers
//! wrap, shift counts are taken modulo the width, and floating-point operations are not fused.
//! Integer division by zero, `MIN / -1`, and a float converted to an integer that cannot hold it
//! are undefined. A vector of three lanes takes the room of four.
//!
//! [`Builder::builtin`] calls the built-in functions of OpenCL C.

mod atomic;
mod bindless;
mod builder;
mod builtin;
mod group;
mod image;
mod ir;
mod memory;
mod module;
pub mod rtc;
mod services;
mod source;
mod spirv;
mod storage;
mod types;
mod value;
mod verbatim;

pub use atomic::{Atomic, Order, Scope};
pub use bindless::Bindless;
pub use builder::{Builder, Variable};
pub use builtin::{Builtin, Overload};
pub use group::{Combine, Group, Span};
pub use image::{Access, Addressing, Image, Sampler, Sampling, Shape};
pub use module::{Function, Module, Signature};
pub use services::Printed;
pub use storage::Array;
pub use types::{Literal, Rounding, Scalar, Space, Type};
pub use value::{Operand, Value};

/// Why a kernel cannot be described or lowered.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The description breaks a rule.
    #[error("`{function}` is ill-formed: {reason}")]
    IllFormed {
        /// The kernel, function or variable.
        function: String,
        /// The first rule that it breaks.
        reason: String,
    },
    /// The language lacks something that the module uses.
    #[error("{language} cannot express {what}")]
    Inexpressible {
        /// The language asked for.
        language: &'static str,
        /// What it lacks.
        what: String,
    },
}
