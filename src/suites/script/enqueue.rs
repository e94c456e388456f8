//! The call that a command stands for.

use std::ffi::c_void;

use urcts_api::*;

use super::{
    Action, At, Command, Place, Wait,
    model::{row_bytes, row_start},
    place::Memory,
};
use crate::{
    outcome::Step,
    suites::rig::{
        Rig,
        image::{origin, region},
        pattern,
    },
    target::{Out, Reply},
};

/// What a call takes besides its command.
pub(super) struct Call<'a> {
    pub rig: &'a Rig,
    pub places: &'a [Place],
    pub memory: &'a [Memory<'a>],
    pub queue: ur_queue_handle_t,
    pub after: &'a [ur_event_handle_t],
    pub event: Option<&'a Out<ur_event_handle_t>>,
    pub mapped: &'a Out<*mut c_void>,
}

impl Call<'_> {
    #[rustfmt::skip]
    pub fn make(&self, action: &Action) -> Step<Reply> {
        let Self { rig, places, memory, queue, after, event, mapped } = *self;
        let (count, list) = (after.len() as u32, (!after.is_empty()).then_some(after));
        let blocking = action.wait == Wait::Blocking;
        let [source, target] = action.command.places().map(|place| memory[place]);
        let objects = action.command.places().map(|place| places[place].is_object());
        let address = |At(place, offset)| memory[place].at(offset);
        let unit_of = |size| &rig.keep(pattern(action.salt, size))[..];

        match action.command {
            Command::Copy { from, to, size } => match objects {
                [true, true] => rig.urEnqueueMemBufferCopy(
                    queue, source.handle(), target.handle(), from.1, to.1, size, count, list, event),
                [true, false] => rig.urEnqueueMemBufferRead(
                    queue, source.handle(), blocking, from.1, size, address(to), count, list, event),
                [false, true] => rig.urEnqueueMemBufferWrite(
                    queue, target.handle(), blocking, to.1, size, address(from), count, list, event),
                [false, false] => rig.urEnqueueUSMMemcpy(
                    queue, blocking, address(to), address(from), size, count, list, event),
            },
            Command::CopyRect { from, to, region: extent } => {
                let (from_origin, to_origin) = (origin(from.origin), origin(to.origin));
                let ([from_row, from_slice], [to_row, to_slice]) = (from.pitches, to.pitches);
                let (all, slice) = (region(extent), [row_bytes(places, &action.command), extent[1]]);
                // For the functions that take an address and no origin.
                let corner = |side| address(row_start(places, side, slice, [0, 0]));
                match (source, target) {
                    (Memory::Image(source, _), Memory::Image(target, _)) => rig.urEnqueueMemImageCopy(
                        queue, source, target, from_origin, to_origin, all, count, list, event),
                    (Memory::Image(source, _), _) => rig.urEnqueueMemImageRead(
                        queue, source, blocking, from_origin, all, to_row, to_slice, corner(to),
                        count, list, event),
                    (_, Memory::Image(target, _)) => rig.urEnqueueMemImageWrite(
                        queue, target, blocking, to_origin, all, from_row, from_slice, corner(from),
                        count, list, event),
                    (Memory::Buffer(source, _), Memory::Buffer(target, _)) => rig.urEnqueueMemBufferCopyRect(
                        queue, source, target, from_origin, to_origin, all,
                        from_row, from_slice, to_row, to_slice, count, list, event),
                    (Memory::Buffer(source, _), _) => rig.urEnqueueMemBufferReadRect(
                        queue, source, blocking, from_origin, to_origin, all,
                        from_row, from_slice, to_row, to_slice, target.at(0), count, list, event),
                    (_, Memory::Buffer(target, _)) => rig.urEnqueueMemBufferWriteRect(
                        queue, target, blocking, to_origin, from_origin, all,
                        to_row, to_slice, from_row, from_slice, source.at(0), count, list, event),
                    _ => rig.urEnqueueUSMMemcpy2D(
                        queue, blocking, corner(to), to_row, corner(from), from_row,
                        extent[0], extent[1], count, list, event),
                }
            }
            Command::Fill { to, unit, size } if objects[1] => rig.urEnqueueMemBufferFill(
                queue, target.handle(), unit_of(unit), unit, to.1, size, count, list, event),
            Command::Fill { to, unit, size } => rig.urEnqueueUSMFill(
                queue, address(to), unit, unit_of(unit), size, count, list, event),
            Command::FillRect { to, pitch, unit, width, height } => rig.urEnqueueUSMFill2D(
                queue, address(to), pitch, unit, unit_of(unit), width, height, count, list, event),
            Command::Map { at, size, flags } => rig.urEnqueueMemBufferMap(
                queue, target.handle(), blocking, flags, at.1, size, count, list, event, mapped),
            Command::Prefetch { at, size, flags } => rig.urEnqueueUSMPrefetch(
                queue, address(at), size, flags, count, list, event),
        }
    }
}
