//! Steps one work-item.

use std::{
    ops::Range,
    ptr,
    sync::{
        LazyLock,
        atomic::{Ordering, fence},
    },
    time::Instant,
};

use spirv::StorageClass;

use crate::{
    Error, Image, Result, atomic,
    code::{self, Access, Code, Step},
    operations::signed,
    print::{Printer, print},
};

const _: () = assert!(cfg!(target_endian = "little") && usize::BITS == 64);

/// When the kernels' clock was first read.
static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Up to eight bytes as a register holds them.
pub fn from_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// What a thread's work-items share.
pub struct Surroundings<'a> {
    pub local: Range<usize>,
    /// What a local pointer may point to.
    pub reach: Range<usize>,
    /// Where all their private arrays lie.
    pub private: Range<usize>,
    pub images: &'a [Image],
    pub printer: Printer<'a>,
}

/// Runs from the step `next`. Gives the step after a barrier, or nothing once the work-item ends.
///
/// # Safety
/// `local` is memory of the caller's own, and all other memory that the code touches is valid.
#[inline]
pub unsafe fn resume(
    code: &Code,
    registers: &mut [u64],
    mut next: usize,
    Surroundings { local, reach, private, images, printer }: &Surroundings,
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
                let start = locate(r!(access.pointer), access, reach)?;
                for lane in 0..usize::from(access.lanes) {
                    // SAFETY: `locate` has checked a local pointer, and the caller vouches for others.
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
                let start = locate(r!(access.pointer), access, reach)?;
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
            Step::Atomic { to, operands, access, update } => {
                let (cell, operands) =
                    (locate(r!(access.pointer), access, reach)?, operands.map(|it| r!(it)));
                // SAFETY: as for a load; the access is to one aligned lane of 32 or 64 bits.
                r!(to) = unsafe { atomic::apply(cell, access.lane_size, update, operands) };
            }
            Step::Fence => fence(Ordering::SeqCst),
            Step::GroupCopy { to, from, count, stride } => {
                let size = u64::from(to.lane_size * to.lanes.next_power_of_two());
                let leads = r!(code::SUB_GROUP_ID) == 0 && r!(code::SUB_GROUP_LOCAL_ID) == 0;
                for index in 0..if leads { r!(count) } else { 0 } {
                    let [target, source] = [to, from].map(|side| {
                        let index = index.wrapping_mul(if side.local { 1 } else { r!(stride) });
                        let whole = Access { lanes: side.lanes.next_power_of_two(), ..side };
                        locate(
                            r!(side.pointer).wrapping_add(index.wrapping_mul(size)),
                            whole,
                            reach,
                        )
                    });
                    // SAFETY: as for a load.
                    unsafe { ptr::copy(source?, target?, size as usize) };
                }
            }
            Step::Narrow { to, pointer, class } => {
                let own = match r!(pointer) as usize {
                    address if local.contains(&address) => StorageClass::Workgroup,
                    address if private.contains(&address) => StorageClass::Function,
                    _ => StorageClass::CrossWorkgroup,
                };
                r!(to) = if own == class { r!(pointer) } else { 0 };
            }
            Step::Print { to, call } => {
                // SAFETY: the caller vouches for the strings, as for all that the code reads.
                let printed = unsafe { print(&code.prints[call as usize], registers) };
                r!(to) =
                    if printed.is_some_and(|text| printer(&text)) { 0 } else { u32::MAX.into() };
            }
            Step::Clock(to) => r!(to) = EPOCH.elapsed().as_nanos() as u64,
            // SAFETY: the caller vouches for the images.
            Step::Image(ref it) => unsafe { it.run(registers, images) }?,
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
            Step::Barrier(..) => return Ok(Some(next)),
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
