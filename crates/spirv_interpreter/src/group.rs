//! Runs a work-group. Its sub-groups take turns from one of its barriers to the next, and so do
//! a sub-group's work-items.

use std::array;

use spirv::Scope;

use crate::{
    Error, LOCAL_ALIGNMENT, Result, SUB_GROUP_SIZE,
    code::{self, Step},
    launch::{Launch, coordinates, product, set},
    machine::{self, Surroundings},
};

const DIVERGED: Error = Error::Fault("a barrier that not the whole group reaches");

/// One thread's room for a group, which serves each of its groups in turn.
pub struct Group<'a> {
    launch: &'a Launch<'a>,
    surroundings: Surroundings<'a>,
    /// What the local and private ranges lie in.
    _memory: Vec<u8>,
    /// Each work-item's registers. Without barriers each ends before the next starts, and one serves all.
    frames: Vec<Vec<u64>>,
    /// The size of the current group, and its local IDs in order.
    size: [usize; 3],
    items: Vec<[usize; 3]>,
}

impl<'a> Group<'a> {
    pub fn new(launch: &'a Launch) -> Self {
        let code = launch.code;
        let count = if code.has_barrier { product(launch.range.local) } else { 1 };
        let arrays = code
            .private_arrays
            .iter()
            .map(|&(register, size)| (register, size.next_multiple_of(8)));
        let private_size = count * arrays.clone().map(|it| it.1).sum::<usize>();
        // Not zero, so that a kernel that counts on zeros goes wrong here too.
        let mut memory = vec![0xcd_u8; launch.local_size + private_size + 2 * LOCAL_ALIGNMENT];
        let base = memory.as_mut_ptr().expose_provenance().next_multiple_of(LOCAL_ALIGNMENT);
        let local = base..base + launch.local_size;
        let start = local.end.next_multiple_of(LOCAL_ALIGNMENT);
        let (mut frames, mut private) = (vec![launch.registers.clone(); count], start..start);
        for frame in &mut frames {
            for &(register, offset) in &launch.local_pointers {
                frame[register as usize] = (base + offset) as u64;
            }
            for (register, size) in arrays.clone() {
                frame[register as usize] = private.end as u64;
                private.end += size;
            }
        }
        let reach = if launch.borrows_local_memory { 0..usize::MAX } else { local.clone() };
        let surroundings =
            Surroundings { local, reach, private, images: &launch.images, printer: launch.printer };
        Self { launch, surroundings, _memory: memory, frames, size: [0; 3], items: Vec::new() }
    }

    /// # Safety
    /// As for [`crate::Kernel::run`].
    pub unsafe fn run(&mut self, id: [usize; 3], size: [usize; 3]) -> Result<()> {
        let code = self.launch.code;
        self.resize(size);
        let mut from = Some(code.entry);
        while let Some(step) = from {
            for sub_group in 0..self.items.len().div_ceil(SUB_GROUP_SIZE) {
                // SAFETY: the caller vouches for what the kernel touches.
                let stop = unsafe { self.run_sub_group(id, sub_group, step) }?;
                if sub_group > 0 && stop != from {
                    return Err(DIVERGED);
                }
                from = stop;
            }
            if let Some(Step::Barrier(_, Some(it))) = from.map(|next| code.steps[next - 1]) {
                it.run(&mut self.frames[..self.items.len()])?;
            }
        }
        Ok(())
    }

    /// Runs one work-item, which has this local and this global ID.
    ///
    /// # Safety
    /// As for [`crate::Kernel::run`].
    pub unsafe fn run_item(&mut self, group: [usize; 3], ids: [[usize; 3]; 2]) -> Result<()> {
        let (Launch { code, range, .. }, frame) = (self.launch, &mut self.frames[0]);
        set(frame, code::LOCAL_SIZE, range.local);
        set(frame, code::GROUP_ID, group);
        set(frame, code::LOCAL_ID, ids[0]);
        set(frame, code::GLOBAL_ID, ids[1]);
        // SAFETY: the ranges lie in `_memory`, and the caller vouches for the rest.
        let barrier = unsafe { machine::resume(code, frame, code.entry, &self.surroundings) }?;
        barrier.map_or(Ok(()), |_| Err(DIVERGED))
    }

    fn resize(&mut self, size: [usize; 3]) {
        if size != self.size {
            self.size = size;
            self.items = (0..product(size)).map(|item| coordinates(item, size)).collect();
            for frame in &mut self.frames {
                set(frame, code::LOCAL_SIZE, size);
                frame[code::SUB_GROUP_COUNT as usize] =
                    product(size).div_ceil(SUB_GROUP_SIZE) as u64;
            }
        }
    }

    /// Runs from `step`. Gives the step after a barrier of the work-group, or nothing at the end.
    ///
    /// # Safety
    /// As for [`crate::Kernel::run`].
    unsafe fn run_sub_group(
        &mut self,
        group: [usize; 3],
        id: usize,
        mut step: usize,
    ) -> Result<Option<usize>> {
        let (code, range) = (self.launch.code, &self.launch.range);
        let (first, last_frame) = (id * SUB_GROUP_SIZE, self.frames.len() - 1);
        let members = first..self.items.len().min(first + SUB_GROUP_SIZE);
        let origin: [_; 3] = array::from_fn(|d| range.offset[d] + group[d] * range.local[d]);
        loop {
            let mut stop = None;
            for index in members.clone() {
                let (frame, item) = (&mut self.frames[index.min(last_frame)], self.items[index]);
                set(frame, code::GROUP_ID, group);
                set(frame, code::LOCAL_ID, item);
                set(frame, code::GLOBAL_ID, array::from_fn(|d| origin[d] + item[d]));
                frame[code::SUB_GROUP_ID as usize] = id as u64;
                frame[code::SUB_GROUP_LOCAL_ID as usize] = (index - first) as u64;
                frame[code::SUB_GROUP_ITEMS as usize] = members.len() as u64;
                // SAFETY: the ranges lie in `_memory`, and the caller vouches for the rest.
                let own = unsafe { machine::resume(code, frame, step, &self.surroundings) }?;
                if index > first && own != stop {
                    return Err(DIVERGED);
                }
                stop = own;
            }
            let Some((next, Step::Barrier(Scope::Subgroup, work))) =
                stop.map(|next| (next, code.steps[next - 1]))
            else {
                return Ok(stop);
            };
            work.map_or(Ok(()), |it| it.run(&mut self.frames[members.clone()]))?;
            step = next;
        }
    }
}
