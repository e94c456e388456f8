//! Records a script in a command buffer, and compares each replay with the model.

use urcts_target::{
    Reply,
    outcome::{CaseResult, Step, StepExt},
};

use super::fixtures::{CommandBuffer, Kind, Links, SyncPoint, append};
use crate::fixtures::{
    rig::{
        Rig,
        image::{origin, region},
        pattern,
        standard::racing,
    },
    script::{Action, At, Command, Script, model::Model, storage::Memory},
};

impl Script {
    /// Only the commands count, and none is a map, on an image, or a rectangle of USM. In a graph,
    /// each waits just for those with which it shares memory that one of them writes.
    pub fn replay(&self, rig: &Rig, kind: Kind) -> CaseResult {
        let buffer = rig.command_buffer(kind)?;
        let (mut model, mut memory) = (Model::new(&self.places), Vec::new());
        for (index, place) in self.places.iter().enumerate() {
            memory.push(place.make(rig, model.read(At(index, 0), place.size()), &memory)?);
        }
        rig.finish()?;
        let mut recorded = Vec::<([usize; 2], SyncPoint)>::new();
        for action in &self.actions {
            let [reads, writes] = action.command.places().map(|it| self.places[it].store(it).0);
            let conflicts =
                recorded.iter().filter(|(uses, _)| uses.contains(&writes) || uses[1] == reads);
            let after: Vec<_> = conflicts.map(|(_, point)| *point).collect();
            let point = buffer.record(&after, |links| record(buffer, &memory, action, links))?;
            recorded.push(([reads, writes], point));
        }
        buffer.finalize()?;
        for runs in 0..3 {
            if runs > 0 {
                buffer.run()?;
                self.actions.iter().for_each(|action| model.apply(action));
            }
            for (place, memory) in memory.iter().enumerate() {
                let checked = model.check(place, &memory.read(rig)?);
                let checked = if self.actions.len() > 1 { racing(checked) } else { checked };
                checked.during(format_args!("checking m{place} after {runs} runs"))?;
            }
        }
        Ok(())
    }

    /// Its commands, for a failure of [`Self::replay`].
    pub fn recorded(&self) -> String {
        let places = self.places.iter().enumerate().map(|(at, place)| format!("m{at} = {place}"));
        let commands = self.actions.iter().map(|action| action.command.to_string());
        places.chain(commands).collect::<Vec<_>>().join("; ")
    }
}

#[rustfmt::skip]
fn record(buffer: CommandBuffer, memory: &[Memory], action: &Action, links: Links) -> Step<Reply> {
    let [source, target] = action.command.places().map(|place| memory[place]);
    let objects = [source, target].map(|memory| matches!(memory, Memory::Buffer(..)));
    let address = |At(place, offset)| memory[place].at(offset);
    let unit_of = |size| &buffer.rig.keep(pattern(action.salt, size))[..];
    match action.command {
        Command::Copy { from, to, size } => match objects {
            [true, true] => append!(buffer, urCommandBufferAppendMemBufferCopyExp(
                source.handle(), target.handle(), from.1, to.1, size), links),
            [true, false] => append!(buffer, urCommandBufferAppendMemBufferReadExp(
                source.handle(), from.1, size, address(to)), links),
            [false, true] => append!(buffer, urCommandBufferAppendMemBufferWriteExp(
                target.handle(), to.1, size, address(from)), links),
            [false, false] => append!(buffer, urCommandBufferAppendUSMMemcpyExp(
                address(to), address(from), size), links),
        },
        Command::CopyRect { from, to, region: extent } => {
            let (from_at, to_at, all) = (origin(from.origin), origin(to.origin), region(extent));
            let ([from_row, from_slice], [to_row, to_slice]) = (from.pitches, to.pitches);
            match objects {
                [true, true] => append!(buffer, urCommandBufferAppendMemBufferCopyRectExp(
                    source.handle(), target.handle(), from_at, to_at, all,
                    from_row, from_slice, to_row, to_slice), links),
                [true, false] => append!(buffer, urCommandBufferAppendMemBufferReadRectExp(
                    source.handle(), from_at, to_at, all,
                    from_row, from_slice, to_row, to_slice, target.at(0)), links),
                _ => append!(buffer, urCommandBufferAppendMemBufferWriteRectExp(
                    target.handle(), to_at, from_at, all,
                    to_row, to_slice, from_row, from_slice, source.at(0)), links),
            }
        }
        Command::Fill { to, unit, size } if objects[1] => append!(buffer,
            urCommandBufferAppendMemBufferFillExp(target.handle(), unit_of(unit), unit, to.1, size),
            links),
        Command::Fill { to, unit, size } => append!(buffer,
            urCommandBufferAppendUSMFillExp(address(to), unit_of(unit), unit, size), links),
        Command::Prefetch { at, size, flags } => append!(buffer,
            urCommandBufferAppendUSMPrefetchExp(address(at), size, flags), links),
        Command::Map { .. } | Command::FillRect { .. } => unreachable!("it cannot be recorded"),
    }
}
