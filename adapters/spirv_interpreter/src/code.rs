//! The register form. A register holds one lane, extended with zeros to 64 bits.
//!
//! SPIR-V has no recursion, so each value of each function has fixed registers, and a work-item's
//! whole state is one array of them. A value that is merely part of another shares its registers.

use crate::operations::Operands;

pub type Register = u32;

// The first registers describe the work-item. All but the last take three.
pub const GLOBAL_ID: Register = 0;
pub const LOCAL_ID: Register = 3;
pub const GROUP_ID: Register = 6;
pub const GLOBAL_SIZE: Register = 9;
pub const LOCAL_SIZE: Register = 12;
pub const GROUP_COUNT: Register = 15;
pub const GLOBAL_OFFSET: Register = 18;
pub const DIMENSIONS: Register = 21;
pub const RESERVED: usize = 22;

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
    AtomicAdd {
        to: Register,
        value: Register,
        access: Access,
    },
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
    Barrier,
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
    pub has_barrier: bool,
}

/// What a link register holds unless its function was called: the work-item ends on returning.
pub const FINISHED: u64 = u64::MAX;
