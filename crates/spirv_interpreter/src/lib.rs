//! Runs OpenCL-flavoured SPIR-V on the CPU. It covers what `urcts-kernel` emits, and refuses every
//! other instruction by name.
//!
//! ```
//! use urcts_spirv_interpreter::{Argument, Module, Program, Range};
//!
//! # let mut source = urcts_kernel::Module::new();
//! # source.kernel("scale", |k| {
//! #     let data = k.parameter(urcts_kernel::Type::U32.global());
//! #     let factor = k.parameter(urcts_kernel::Type::U32) * k.specialization_constant(7, 1u32);
//! #     data.store(k.global_id(0), data.load(k.global_id(0)) * factor);
//! # })?;
//! # let binary = source.spirv();
//! // scale(data, factor): data[i] *= factor * (specialization constant 7)
//! let mut module = Module::parse(&binary)?;
//! module.specialize(7, &10u32.to_ne_bytes())?;
//! let program = Program::link(&[&module])?;
//! let kernel = program.kernel("scale").unwrap();
//!
//! let mut data = [1u32, 2, 3, 4];
//! let factor = 3u32.to_ne_bytes();
//! let arguments = [Argument::Pointer(data.as_mut_ptr().cast()), Argument::Bytes(&factor)];
//! let range = Range { dimensions: 1, offset: [0; 3], global: [4, 1, 1], local: [2, 1, 1] };
//! // SAFETY: the kernel touches one element of `data` for each work-item.
//! unsafe { kernel.run(&range, &arguments, 2) }?;
//! assert_eq!(data, [30, 60, 90, 120]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod code;
mod collective;
mod decode;
mod group;
mod image;
mod instruction;
mod launch;
mod machine;
mod module;
mod operations;
mod print;
mod program;
mod types;

pub use image::{Bindless, Format, Image, Mipmap, Sampler, Shape, Swizzle};
pub use launch::{Argument, Part, Range};
pub use module::Module;
pub use print::{Printer, to_standard_output};
pub use program::{Kernel, Parameter, Program, Variable};
pub use spirv::{ImageChannelDataType, ImageChannelOrder, SamplerAddressingMode};

/// The alignment of each local array and local argument, in bytes.
pub const LOCAL_ALIGNMENT: usize = 128;

/// The most work-items that a group can have.
pub const MAX_WORK_GROUP_SIZE: usize = 1 << 16;

/// The work-items in a sub-group. The last of a work-group may have fewer.
pub const SUB_GROUP_SIZE: usize = 32;

/// The most local memory that a group can have, in bytes.
pub const MAX_LOCAL_MEMORY: usize = 1 << 26;

/// What went wrong. Its text serves as a build log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The binary is not valid SPIR-V.
    #[error("malformed SPIR-V: {0}")]
    Malformed(String),
    /// The module uses something that is not implemented.
    #[error("unsupported SPIR-V: {0}")]
    Unsupported(String),
    /// A symbol is missing, defined twice, or of another type.
    #[error("cannot link: {0}")]
    Link(String),
    /// No specialization constant has this ID.
    #[error("there is no specialization constant {0}")]
    UnknownConstant(u32),
    /// A value is not of its specialization constant's size.
    #[error("specialization constant {id} has {size} bytes")]
    ConstantSize {
        /// Its ID.
        id: u32,
        /// Its size.
        size: usize,
    },
    /// The range does not suit the kernel.
    #[error("invalid range: {0}")]
    Range(String),
    /// The arguments do not suit the kernel.
    #[error("invalid arguments: {0}")]
    Arguments(String),
    /// The kernel did something undefined, and was stopped.
    #[error("the kernel faulted: {0}")]
    Fault(&'static str),
}

type Result<T, E = Error> = std::result::Result<T, E>;

fn malformed<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Malformed(reason.into()))
}

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Unsupported(what.into()))
}
