//! Runs a range, whose groups are shared out among threads.

use std::{
    array, panic,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use crate::{
    Error, Image, Kernel, LOCAL_ALIGNMENT, MAX_LOCAL_MEMORY, MAX_WORK_GROUP_SIZE, Parameter,
    Result, SUB_GROUP_SIZE, Sampler,
    code::{self, Code, Register},
    group::Group,
    machine,
    print::{Printer, to_standard_output},
};

/// The work-items of a launch. In a dimension that is not used, the offset is 0 and the sizes are 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    /// 1, 2 or 3.
    pub dimensions: u32,
    /// The first global ID.
    pub offset: [usize; 3],
    /// The number of work-items. If it is zero, nothing runs.
    pub global: [usize; 3],
    /// The size of a work-group. Where it does not divide `global`, the last is smaller.
    pub local: [usize; 3],
}

/// What is passed for a [`Parameter`].
#[derive(Debug, Clone, Copy)]
pub enum Argument<'a> {
    /// A value, or the eight bytes of a pointer to global memory.
    Bytes(&'a [u8]),
    /// A pointer to global memory.
    Pointer(*mut u8),
    /// This many bytes of local memory.
    Local(usize),
    /// Local memory that the caller has set aside for the group. Its bounds are not checked.
    LocalAt(*mut u8),
    /// An image.
    Image(&'a Image),
    /// A sampler.
    Sampler(Sampler),
}

/// A part of a range, for a caller that shares out the work itself. The kernel sees these numbers as
/// they are, whether or not they fit the range.
#[derive(Debug, Clone, Copy)]
pub struct Part {
    /// The number of work-groups.
    pub counts: [usize; 3],
    /// The ID of a work-group, which has the range's whole local size.
    pub group: [usize; 3],
    /// The local and the global ID of its only work-item that is to run. Not for a kernel that
    /// [has a barrier](Kernel::has_barrier).
    pub item: Option<[[usize; 3]; 2]>,
}

impl Kernel {
    /// Runs a part of the range on the caller's thread.
    ///
    /// # Safety
    /// As for [`Self::run`], and each [`Argument::LocalAt`] is valid for what the kernel does with it.
    pub unsafe fn run_part(&self, range: &Range, arguments: &[Argument], part: Part) -> Result<()> {
        if !(1..=MAX_WORK_GROUP_SIZE).contains(&product(range.local)) {
            return Err(Error::Range(format!("there is no group of {:?}", range.local)));
        }
        let mut launch = Launch::new(self, range, arguments)?;
        set(&mut launch.registers, code::GROUP_COUNT, part.counts);
        let mut group = Group::new(&launch);
        // SAFETY: the caller vouches for what the kernel touches.
        unsafe {
            match part.item {
                Some(item) => group.run_item(part.group, item),
                None => group.run(part.group, range.local),
            }
        }
    }

    /// Runs the kernel to its end on at most `threads` threads, the caller's among them.
    ///
    /// # Safety
    /// The kernel keeps within its private arrays, and all other memory that it touches, images and
    /// bindless handles included, is valid for that and free of data races. Only accesses through
    /// local pointers are checked: a generic one is trusted, wherever it points.
    pub unsafe fn run(&self, range: &Range, arguments: &[Argument], threads: usize) -> Result<()> {
        // SAFETY: the caller vouches for the same.
        unsafe { self.run_printing(range, arguments, threads, &to_standard_output) }
    }

    /// As [`Self::run`], but `printer` gets what the kernel prints.
    ///
    /// # Safety
    /// As for [`Self::run`].
    pub unsafe fn run_printing(
        &self,
        range: &Range,
        arguments: &[Argument],
        threads: usize,
        printer: Printer<'_>,
    ) -> Result<()> {
        check(range, self.required_size())?;
        let launch = Launch { printer, ..Launch::new(self, range, arguments)? };
        let work = || {
            // SAFETY: the caller vouches for what the kernel touches.
            unsafe { launch.work() }
                .inspect_err(|_| launch.next.store(launch.groups, Ordering::Relaxed))
        };
        thread::scope(|scope| {
            // Should the system refuse a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..threads.min(launch.groups)).filter_map(spawn).collect();
            let results = helpers
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
            results.fold(work(), Result::and)
        })
    }
}

pub(crate) struct Launch<'a> {
    pub code: &'a Code,
    pub range: Range,
    counts: [usize; 3],
    groups: usize,
    pub registers: Vec<u64>,
    pub images: Vec<Image>,
    pub printer: Printer<'a>,
    /// The registers that point into local memory, with their offsets.
    pub local_pointers: Vec<(Register, usize)>,
    pub local_size: usize,
    /// Whether some local memory is the caller's.
    pub borrows_local_memory: bool,
    /// The first group that no thread has taken.
    next: AtomicUsize,
}

pub(crate) fn product(sizes: [usize; 3]) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}

pub(crate) fn coordinates(index: usize, [x, y, _]: [usize; 3]) -> [usize; 3] {
    [index % x, index / x % y, index / x / y]
}

pub(crate) fn set(registers: &mut [u64], first: Register, values: [usize; 3]) {
    registers[first as usize..][..3].copy_from_slice(&values.map(|value| value as u64));
}

fn check(range: &Range, required: Option<[usize; 3]>) -> Result<()> {
    let Range { dimensions, offset, global, local } = *range;
    let mistake = if !(1..=3).contains(&dimensions)
        || (dimensions as usize..3).any(|d| (offset[d], global[d], local[d]) != (0, 1, 1))
    {
        format!("{range:?} does not have {dimensions} dimensions")
    } else if !(1..=MAX_WORK_GROUP_SIZE).contains(&product(local)) {
        format!("{global:?} cannot be split into groups of {local:?}")
    } else if product(global) > isize::MAX as usize
        || (0..3).any(|d| offset[d].checked_add(global[d]).is_none())
    {
        format!("{range:?} is too large")
    } else if let Some(required) = required.filter(|&required| required != local) {
        format!("the kernel requires groups of {required:?}, not {local:?}")
    } else {
        return Ok(());
    };
    Err(Error::Range(mistake))
}

impl<'a> Launch<'a> {
    fn new(kernel: &'a Kernel, range: &Range, arguments: &[Argument]) -> Result<Self> {
        let (code, parameters) = (&*kernel.code, kernel.parameters());
        if arguments.len() != parameters.len() {
            return Err(Error::Arguments(format!(
                "{} are needed, not {}",
                parameters.len(),
                arguments.len()
            )));
        }
        let (mut registers, mut locals) = (code.registers.clone(), code.local_arrays.clone());
        let mut images = Vec::new();
        for (index, &register) in kernel.registers.iter().enumerate() {
            let registers = &mut registers[register as usize..];
            match (parameters[index], arguments[index]) {
                (Parameter::Local, Argument::Local(size)) => locals.push((register, size)),
                (Parameter::Global, Argument::Pointer(pointer))
                | (Parameter::Local, Argument::LocalAt(pointer)) => {
                    registers[0] = pointer.expose_provenance() as u64
                }
                (Parameter::Image(shape), Argument::Image(image)) if image.shape == shape => {
                    registers[0] = images.len() as u64;
                    images.push(*image);
                }
                (Parameter::Sampler, Argument::Sampler(sampler)) => registers[0] = sampler.bits(),
                (it @ (Parameter::Value(_) | Parameter::Global), Argument::Bytes(bytes))
                    if bytes.len() == it.size() =>
                {
                    let lanes = kernel.layouts[index].iter().flat_map(|&(offset, data)| {
                        bytes[offset..].chunks(data.lane_size().into()).take(data.lanes.into())
                    });
                    registers
                        .iter_mut()
                        .zip(lanes)
                        .for_each(|(register, lane)| *register = machine::from_bytes(lane));
                }
                (parameter, argument) => {
                    return Err(Error::Arguments(format!(
                        "number {index} is {argument:?}, for {parameter:?}"
                    )));
                }
            }
        }
        let (mut local_pointers, mut local_size) = (Vec::new(), 0usize);
        for (register, size) in locals {
            let offset = local_size.next_multiple_of(LOCAL_ALIGNMENT);
            local_pointers.push((register, offset));
            local_size = offset.saturating_add(size);
            if local_size > MAX_LOCAL_MEMORY {
                return Err(Error::Arguments(format!(
                    "local memory exceeds {MAX_LOCAL_MEMORY} bytes"
                )));
            }
        }
        let counts = array::from_fn(|d| range.global[d].div_ceil(range.local[d]));
        set(&mut registers, code::GLOBAL_SIZE, range.global);
        set(&mut registers, code::ENQUEUED_SIZE, range.local);
        set(&mut registers, code::GROUP_COUNT, counts);
        set(&mut registers, code::GLOBAL_OFFSET, range.offset);
        registers[code::SUB_GROUP_MOST_ITEMS as usize] =
            product(range.local).min(SUB_GROUP_SIZE) as u64;
        registers[code::DIMENSIONS as usize] = range.dimensions.into();
        let (groups, next) = (product(counts), AtomicUsize::new(0));
        Ok(Self {
            code,
            range: *range,
            counts,
            groups,
            registers,
            images,
            printer: &to_standard_output,
            local_pointers,
            local_size,
            borrows_local_memory: arguments.iter().any(|it| matches!(it, Argument::LocalAt(_))),
            next,
        })
    }

    /// Runs groups until none is left.
    ///
    /// # Safety
    /// As for [`Kernel::run`].
    unsafe fn work(&self) -> Result<()> {
        let mut group = Group::new(self);
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.groups {
                return Ok(());
            }
            let (id, Range { global, local, .. }) = (coordinates(index, self.counts), self.range);
            let size = array::from_fn(|d| local[d].min(global[d] - id[d] * local[d]));
            // SAFETY: the caller vouches for what the kernel touches.
            unsafe { group.run(id, size) }?;
        }
    }
}
