//! Atomic operations. Each is sequentially consistent, whatever order and scope it asks for.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};

use spirv::Op;

use crate::operations::signed;

/// The new value of a cell of so many bits, from the old one and the operands.
pub type Update = fn(u64, [u64; 2], u8) -> u64;

pub fn update(op: Op) -> Option<Update> {
    Some(match op {
        Op::AtomicLoad => |old, _, _| old,
        Op::AtomicStore | Op::AtomicExchange => |_, [new, _], _| new,
        Op::AtomicFlagTestAndSet => |_, _, _| 1,
        Op::AtomicFlagClear => |_, _, _| 0,
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            |old, [new, expected], _| if old == expected { new } else { old }
        }
        Op::AtomicIIncrement => |old, _, _| old.wrapping_add(1),
        Op::AtomicIDecrement => |old, _, _| old.wrapping_sub(1),
        Op::AtomicIAdd => |old, [it, _], _| old.wrapping_add(it),
        Op::AtomicISub => |old, [it, _], _| old.wrapping_sub(it),
        Op::AtomicSMin => {
            |old, [it, _], bits| if signed(it, bits) < signed(old, bits) { it } else { old }
        }
        Op::AtomicSMax => {
            |old, [it, _], bits| if signed(it, bits) > signed(old, bits) { it } else { old }
        }
        Op::AtomicUMin => |old, [it, _], _| old.min(it),
        Op::AtomicUMax => |old, [it, _], _| old.max(it),
        Op::AtomicAnd => |old, [it, _], _| old & it,
        Op::AtomicOr => |old, [it, _], _| old | it,
        Op::AtomicXor => |old, [it, _], _| old ^ it,
        _ => return None,
    })
}

/// Gives the old value.
///
/// # Safety
/// `cell` is valid and aligned for `size` bytes, which is 4 or 8.
pub unsafe fn apply(cell: *mut u8, size: u8, update: Update, operands: [u64; 2]) -> u64 {
    // What would not change is not written, so a load works on memory that is read-only.
    if size == 4 {
        let new = |old: u32| Some(update(old.into(), operands, 32) as u32).filter(|&it| it != old);
        // SAFETY: the caller vouches for the cell.
        let cell = unsafe { AtomicU32::from_ptr(cell.cast()) };
        cell.try_update(SeqCst, SeqCst, new).unwrap_or_else(|old| old).into()
    } else {
        let new = |old| Some(update(old, operands, 64)).filter(|&it| it != old);
        // SAFETY: likewise.
        let cell = unsafe { AtomicU64::from_ptr(cell.cast()) };
        cell.try_update(SeqCst, SeqCst, new).unwrap_or_else(|old| old)
    }
}
