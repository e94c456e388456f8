//! Runs a range: groups are shared out among threads, and a group's work-items take turns.

use std::{
    array, panic,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use crate::{
    Error, Image, Kernel, LOCAL_ALIGNMENT, MAX_LOCAL_MEMORY, MAX_WORK_GROUP_SIZE, Parameter,
    Result, Sampler,
    code::{self, Code, Register, Step},
    machine,
};

/// The work-items of a launch. In a dimension that is not used, the offset is 0 and the sizes are 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    /// 1, 2 or 3.
    pub dimensions: u32,
    /// The first global ID.
    pub offset: [usize; 3],
    /// The number of work-items, a multiple of `local`. If it is zero, nothing runs.
    pub global: [usize; 3],
    /// The size of a work-group.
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
    /// An image.
    Image(&'a Image),
    /// A sampler.
    Sampler(Sampler),
}

impl Kernel {
    /// Runs the kernel to its end on at most `threads` threads, the caller's among them.
    ///
    /// # Safety
    /// All memory but local that the kernel touches is valid for that, and free of data races.
    pub unsafe fn run(&self, range: &Range, arguments: &[Argument], threads: usize) -> Result<()> {
        let launch = Launch::new(self, range, arguments)?;
        let work = || {
            // SAFETY: the caller vouches for global memory.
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

struct Launch<'a> {
    code: &'a Code,
    range: Range,
    counts: [usize; 3],
    groups: usize,
    group_size: usize,
    registers: Vec<u64>,
    images: Vec<Image>,
    /// The registers that point into local memory, with their offsets.
    local_pointers: Vec<(Register, usize)>,
    local_size: usize,
    /// The first group that no thread has taken.
    next: AtomicUsize,
}

fn product(sizes: [usize; 3]) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}

fn coordinates(index: usize, [x, y, _]: [usize; 3]) -> [usize; 3] {
    [index % x, index / x % y, index / x / y]
}

fn set(registers: &mut [u64], first: Register, values: [usize; 3]) {
    registers[first as usize..][..3].copy_from_slice(&values.map(|value| value as u64));
}

fn check(range: &Range, required: Option<[usize; 3]>) -> Result<()> {
    let Range { dimensions, offset, global, local } = *range;
    let mistake = if !(1..=3).contains(&dimensions)
        || (dimensions as usize..3).any(|d| (offset[d], global[d], local[d]) != (0, 1, 1))
    {
        format!("{range:?} does not have {dimensions} dimensions")
    } else if !(1..=MAX_WORK_GROUP_SIZE).contains(&product(local))
        || (0..3).any(|d| global[d] % local[d] != 0)
    {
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
        check(range, kernel.required_size())?;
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
        for (index, value) in kernel.values.iter().enumerate() {
            let (registers, data) = (&mut registers[value.register as usize..], value.data());
            match (parameters[index], arguments[index]) {
                (Parameter::Local, Argument::Local(size)) => locals.push((value.register, size)),
                (Parameter::Global, Argument::Pointer(pointer)) => {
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
                    let lanes = bytes.chunks(data.lane_size().into()).take(data.lanes.into());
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
        let counts = array::from_fn(|d| range.global[d] / range.local[d]);
        set(&mut registers, code::GLOBAL_SIZE, range.global);
        set(&mut registers, code::LOCAL_SIZE, range.local);
        set(&mut registers, code::GROUP_COUNT, counts);
        set(&mut registers, code::GLOBAL_OFFSET, range.offset);
        registers[code::ITEMS as usize] = product(range.local) as u64;
        registers[code::ONE as usize] = 1;
        registers[code::DIMENSIONS as usize] = range.dimensions.into();
        let (groups, group_size, next) =
            (product(counts), product(range.local), AtomicUsize::new(0));
        Ok(Self {
            code,
            range: *range,
            counts,
            groups,
            group_size,
            registers,
            images,
            local_pointers,
            local_size,
            next,
        })
    }

    /// Runs groups until none is left.
    ///
    /// # Safety
    /// As for [`Kernel::run`].
    unsafe fn work(&self) -> Result<()> {
        // Not zero, so that a kernel that counts on zeros goes wrong here too.
        let mut memory = vec![0xcd_u8; self.local_size + LOCAL_ALIGNMENT];
        let base = memory.as_mut_ptr().expose_provenance().next_multiple_of(LOCAL_ALIGNMENT);
        let local = base..base + self.local_size;
        let mut registers = self.registers.clone();
        for &(register, offset) in &self.local_pointers {
            registers[register as usize] = (base + offset) as u64;
        }
        // Without barriers, each work-item ends before the next starts, and one frame serves all.
        let frame_count = if self.code.has_barrier { self.group_size } else { 1 };
        let mut frames = vec![registers; frame_count];
        let mut private = Vec::new();
        for frame in &mut frames {
            for &(register, size) in &self.code.private_arrays {
                let array = private.push_mut(vec![u64::from_ne_bytes([0xcd; 8]); size.div_ceil(8)]);
                frame[register as usize] = array.as_mut_ptr().expose_provenance() as u64;
            }
        }
        let items: Vec<_> =
            (0..self.group_size).map(|item| coordinates(item, self.range.local)).collect();
        loop {
            let group = self.next.fetch_add(1, Ordering::Relaxed);
            if group >= self.groups {
                return Ok(());
            }
            let group = coordinates(group, self.counts);
            let mut from = Some(self.code.entry);
            while let Some(step) = from {
                for (index, &item) in items.iter().enumerate() {
                    let frame = &mut frames[index.min(frame_count - 1)];
                    set(frame, code::GROUP_ID, group);
                    set(frame, code::LOCAL_ID, item);
                    frame[code::ITEM as usize] = index as u64;
                    set(
                        frame,
                        code::GLOBAL_ID,
                        array::from_fn(|d| {
                            self.range.offset[d] + group[d] * self.range.local[d] + item[d]
                        }),
                    );
                    // SAFETY: `local` lies in `memory`, and the caller vouches for global memory.
                    let stop =
                        unsafe { machine::resume(self.code, frame, step, &local, &self.images) }?;
                    if index > 0 && stop != from {
                        return Err(Error::Fault("a barrier that not the whole group reaches"));
                    }
                    from = stop;
                }
                if let Some(Step::Barrier(Some(it))) = from.map(|next| self.code.steps[next - 1]) {
                    it.run(&mut frames)?;
                }
            }
        }
    }
}
