//! The register form. A register holds one lane, extended with zeros to 64 bits.
//!
//! SPIR-V has no recursion, so each value of each function has fixed registers, and a work-item's
//! whole state is one array of them. A value that is merely part of another shares its registers.

use std::sync::{Arc, atomic::AtomicU64};

use spirv::{Scope, StorageClass};

use crate::{atomic::Update, collective::Collective, decode::Value, image, operations::Operands};

pub type Register = u32;

// The first registers describe the work-item. Those before `DIMENSIONS` take three each.
pub const GLOBAL_ID: Register = 0;
pub const LOCAL_ID: Register = 3;
pub const GROUP_ID: Register = 6;
pub const GLOBAL_SIZE: Register = 9;
pub const LOCAL_SIZE: Register = 12;
pub const GROUP_COUNT: Register = 15;
pub const GLOBAL_OFFSET: Register = 18;
pub const ENQUEUED_SIZE: Register = 21;
pub const DIMENSIONS: Register = 24;
pub const SUB_GROUP_ID: Register = 25;
pub const SUB_GROUP_LOCAL_ID: Register = 26;
pub const SUB_GROUP_ITEMS: Register = 27;
pub const SUB_GROUP_MOST_ITEMS: Register = 28;
pub const SUB_GROUP_COUNT: Register = 29;
pub const ZERO: Register = 30;
pub const RESERVED: usize = 31;

/// The memory of an array at program scope.
pub type Storage = Arc<[AtomicU64]>;

/// Consecutive lanes in memory.
#[derive(Debug, Clone, Copy)]
pub struct Access {
    pub pointer: Register,
    pub lane_size: u8,
    pub lanes: u8,
    pub local: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Step {
    Compute {
        run: fn(&mut [u64], &Operands),
        operands: Operands,
    },
    Copy {
        to: Register,
        from: Register,
        lanes: u8,
    },
    Element {
        to: Register,
        pointer: Register,
        index: Register,
        index_bits: u8,
        stride: u8,
    },
    Load {
        to: Register,
        access: Access,
    },
    Store {
        from: Register,
        access: Access,
    },
    Atomic {
        to: Register,
        operands: [Register; 2],
        access: Access,
        update: Update,
    },
    Fence,
    /// The group's first work-item makes it. The stride is that of global memory.
    GroupCopy {
        to: Access,
        from: Access,
        count: Register,
        stride: Register,
    },
    /// A generic pointer, or null unless it points into memory of that class.
    Narrow {
        to: Register,
        pointer: Register,
        class: StorageClass,
    },
    /// The call is an index into [`Code::prints`].
    Print {
        to: Register,
        call: u32,
    },
    Clock(Register),
    Image(image::Use),
    /// Jumps name labels, which are indexes into [`Code::labels`].
    Jump(u32),
    Branch {
        condition: Register,
        yes: u32,
        no: u32,
    },
    Call {
        label: u32,
        link: Register,
    },
    Return {
        link: Register,
    },
    /// The work-group or the sub-group meets, and may compute something together.
    Barrier(Scope, Option<Collective>),
}

/// A kernel and all that it calls.
#[derive(Debug, Default)]
pub struct Code {
    pub steps: Vec<Step>,
    pub labels: Vec<usize>,
    pub entry: usize,
    /// The registers as a work-item starts, constants included.
    pub registers: Vec<u64>,
    /// The register that points to each local array, and the array's size in bytes.
    pub local_arrays: Vec<(Register, usize)>,
    /// Likewise for private arrays.
    pub private_arrays: Vec<(Register, usize)>,
    /// What constant registers point into.
    pub storage: Vec<Storage>,
    /// The arguments of each call to `printf`.
    pub prints: Vec<Vec<Value>>,
    pub has_barrier: bool,
}

/// What a link register holds unless its function was called: the work-item ends on returning.
pub const FINISHED: u64 = u64::MAX;
