//! Steps one work-item.

use std::{
    ops::Range,
    ptr,
    sync::atomic::{AtomicU32, Ordering},
};

use crate::{
    Error, Result,
    code::{self, Access, Code, Step},
    operations::signed,
};

const _: () = assert!(cfg!(target_endian = "little") && usize::BITS == 64);

/// Up to eight bytes as a register holds them.
pub fn from_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// Runs from the step `next`. Gives the step after a barrier, or nothing once the work-item ends.
///
/// # Safety
/// `local` is memory of the caller's own, and the global memory that the code touches is valid.
#[inline]
pub unsafe fn resume(
    code: &Code,
    registers: &mut [u64],
    mut next: usize,
    local: &Range<usize>,
) -> Result<Option<usize>> {
    macro_rules! r {
        ($register:expr) => {
            registers[$register as usize]
        };
    }
    loop {
        let step = &code.steps[next];
        next += 1;
        match *step {
            Step::Compute { run, ref operands } => run(registers, operands),
            Step::Copy { to, from, lanes: 1 } => r!(to) = r!(from),
            Step::Copy { to, from, lanes } => {
                registers.copy_within(from as usize..from as usize + lanes as usize, to as usize)
            }
            Step::Element { to, pointer, index, index_bits, stride } => {
                r!(to) = r!(pointer)
                    .wrapping_add_signed(signed(r!(index), index_bits).wrapping_mul(stride.into()));
            }
            Step::Load { to, access } => {
                let start = locate(r!(access.pointer), access, local)?;
                for lane in 0..usize::from(access.lanes) {
                    // SAFETY: `locate` has checked local memory, and the caller vouches for global.
                    r!(to as usize + lane) = unsafe {
                        match access.lane_size {
                            1 => start.add(lane).read().into(),
                            2 => start.cast::<u16>().add(lane).read().into(),
                            4 => start.cast::<u32>().add(lane).read().into(),
                            _ => start.cast::<u64>().add(lane).read(),
                        }
                    };
                }
            }
            Step::Store { from, access } => {
                let start = locate(r!(access.pointer), access, local)?;
                for lane in 0..usize::from(access.lanes) {
                    let value = r!(from as usize + lane);
                    // SAFETY: as for a load.
                    unsafe {
                        match access.lane_size {
                            1 => start.add(lane).write(value as u8),
                            2 => start.cast::<u16>().add(lane).write(value as u16),
                            4 => start.cast::<u32>().add(lane).write(value as u32),
                            _ => start.cast::<u64>().add(lane).write(value),
                        }
                    }
                }
            }
            Step::AtomicAdd { to, value, access } => {
                // SAFETY: as for a load; the access is to one aligned 32-bit lane.
                let target = unsafe {
                    AtomicU32::from_ptr(locate(r!(access.pointer), access, local)?.cast())
                };
                r!(to) = target.fetch_add(r!(value) as u32, Ordering::SeqCst).into();
            }
            Step::Jump(label) => next = code.labels[label as usize],
            Step::Branch { condition, yes, no } => {
                next = code.labels[if r!(condition) != 0 { yes } else { no } as usize]
            }
            Step::Call { label, link } => {
                r!(link) = next as u64;
                next = code.labels[label as usize];
            }
            Step::Return { link } if r!(link) == code::FINISHED => return Ok(None),
            Step::Return { link } => next = r!(link) as usize,
            Step::Barrier => return Ok(Some(next)),
        }
    }
}

fn locate(address: u64, access: Access, local: &Range<usize>) -> Result<*mut u8> {
    let (address, lane_size) = (address as usize, usize::from(access.lane_size));
    let end = address.saturating_add(lane_size * usize::from(access.lanes));
    if access.local && (address < local.start || end > local.end) {
        Err(Error::Fault("an access outside local memory"))
    } else if address < 4096 {
        Err(Error::Fault("an access through a null pointer"))
    } else if address & (lane_size - 1) != 0 {
        Err(Error::Fault("a misaligned access"))
    } else {
        Ok(ptr::with_exposed_provenance_mut(address))
    }
}
