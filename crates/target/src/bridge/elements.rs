//! Splits today's list of structs, for a revision that takes one struct in each call and a handle beside it.

use std::ptr;

use urcts_spec::{Function, Shape};

use super::Blocks;
use crate::{Arg, built};

pub(super) struct Elements {
    /// The index of the list among today's parameters.
    pub list: usize,
    /// The size of an element.
    size: usize,
    /// Where an element has the handle.
    offset: usize,
}

impl Elements {
    /// `None` unless `list` points to structs whose `member` is a handle.
    pub fn new(ours: &Function, list: &str, member: &str) -> Option<Self> {
        let list = ours.position(list).filter(|&at| ours.params[at].ty.pointers == 1)?;
        let ty = ours.params[list].ty.element();
        let at = built()
            .record(&ty.base)?
            .members
            .iter()
            .position(|it| it.name == member && built().shape(&it.ty) == Some(Shape::Handle))?;
        let layout = built().layout(&ty)?;
        Some(Self { list, size: layout.size, offset: *layout.offsets.get(at)? })
    }

    /// For each element, `args` with a copy of it for the list, and the handle. The copy has null in the
    /// handle's place, so it fits a struct without that member. `None` if there is no element.
    pub fn split<'a>(
        &self,
        args: &[Arg<'a>],
        blocks: &mut Blocks,
    ) -> Option<Vec<(Vec<Arg<'a>>, u64)>> {
        let Arg::Input(start, length) = args[self.list] else { return None };
        let alone = |at: usize| {
            let (copy, mut args) = (blocks.zeros(self.size), args.to_vec());
            // SAFETY: the element lies within the caller's list, and the new block is of its size and
            // aligned for any member. A handle is an initialized word.
            let handle = unsafe {
                ptr::copy_nonoverlapping(start.add(at * self.size), copy, self.size);
                copy.add(self.offset).cast::<u64>().replace(0)
            };
            args[self.list] = Arg::Input(copy, self.size);
            (args, handle)
        };
        (length >= self.size).then(|| (0..length / self.size).map(alone).collect())
    }
}
