//! Runs a script, and compares all of its memory with the model.

use std::{collections::HashMap, ffi::c_void};

use urcts_api::{ur_map_flags_t as Map, *};

use super::{Action, At, Command, Place, Script, Wait, enqueue::Call, model::Model, place::Memory};
use crate::{
    outcome::{Step, StepExt, Verdict},
    suites::rig::{Rig, host, pattern, same_bytes, standard::racing},
    target::{Null, Out, Reply},
};

/// A command that later ones may have to wait for, with the stores that it uses.
struct Pending {
    queue: usize,
    event: ur_event_handle_t,
    reads: usize,
    writes: usize,
}

struct Run<'a> {
    rig: &'a Rig,
    places: &'a [Place],
    memory: Vec<Memory<'a>>,
    model: Model<'a>,
    queues: Vec<ur_queue_handle_t>,
    /// Whether there is one command, which needs no event unless the host waits for it.
    is_alone: bool,
    pending: Vec<Pending>,
    /// By queue, the buffer that its slow work fills.
    ballast: HashMap<usize, ur_mem_handle_t>,
}

const OUT_OF_ORDER: usize = 2;

impl Script {
    /// Runs it on new memory.
    pub fn run(&self, rig: &Rig) -> Verdict {
        let queues = self.actions.iter().map(|action| action.queue + 1).max().unwrap_or(1);
        let mut run = Run::new(rig, self, queues)?;
        let verdict = (self.actions.iter().try_for_each(|action| run.perform(action)))
            .and_then(|()| run.queues.iter().try_for_each(|&queue| rig.urQueueFinish(queue)?.ok()))
            .and_then(|()| run.check_all());
        if self.actions.len() > 1 { racing(verdict) } else { verdict }
    }

    /// As [`Self::run`], and a failure shows the script.
    pub fn run_shown(&self, rig: &Rig) -> Verdict {
        self.run(rig).during(format_args!("in: {self}"))
    }

    /// Runs `commands` once for each way of waiting for them.
    pub fn check(rig: &Rig, places: &[Place], commands: &[Command]) -> Verdict {
        let can_block = commands.iter().any(|command| command.can_block(places));
        Wait::ALL
            .into_iter()
            .filter(|&wait| can_block || wait != Wait::Blocking)
            .try_for_each(|wait| Self::new(places, commands, wait).run_shown(rig))
    }
}

/// The size of a buffer that is slow to fill.
const BALLAST: usize = 2 << 20;

/// Gives the rig's queue some milliseconds of work, so that the next command has to wait.
pub fn backlog(rig: &Rig) -> Verdict {
    fill_ballast(rig, rig.queue, rig.new_buffer(BALLAST)?, 32)
}

fn fill_ballast(
    rig: &Rig,
    queue: ur_queue_handle_t,
    buffer: ur_mem_handle_t,
    times: usize,
) -> Verdict {
    let unit: &'static [u8] = &[1; 64];
    (0..times).try_for_each(|_| {
        rig.urEnqueueMemBufferFill(queue, buffer, unit, unit.len(), 0, BALLAST, 0, Null, Null)?.ok()
    })
}

impl<'a> Run<'a> {
    fn new(rig: &'a Rig, script: &'a Script, queue_count: usize) -> Step<Self> {
        let (places, is_alone) = (&script.places[..], script.actions.len() == 1);
        let (model, mut memory) = (Model::new(places), Vec::new());
        for (index, place) in places.iter().enumerate() {
            memory.push(place.make(rig, model.read(At(index, 0), place.size()), &memory)?);
        }
        let mut queues = vec![rig.queue];
        for index in 1..queue_count {
            let flags = ur_queue_flags_t::OUT_OF_ORDER_EXEC_MODE_ENABLE;
            let unordered = (index == OUT_OF_ORDER).then(|| rig.add_queue(flags).unless_skipped());
            let unordered = unordered.transpose()?.flatten();
            queues.push(unordered.map_or_else(|| rig.add_queue(ur_queue_flags_t(0)), Ok)?);
        }
        Ok(Self {
            rig,
            places,
            memory,
            model,
            queues,
            is_alone,
            pending: Vec::new(),
            ballast: HashMap::new(),
        })
    }

    fn call(
        &self,
        action: &Action,
        after: &[ur_event_handle_t],
        event: Option<&Out<ur_event_handle_t>>,
        mapped: &Out<*mut c_void>,
    ) -> Step<Reply> {
        let (rig, places, queue) = (self.rig, self.places, self.queues[action.queue]);
        Call { rig, places, memory: &self.memory, queue, after, event, mapped }.make(action)
    }

    /// Enqueues a command of `action`, and waits for its event if the action says so.
    fn submit(
        &self,
        action: &Action,
        enqueue: impl FnOnce(Option<&Out<ur_event_handle_t>>) -> Step<Reply>,
    ) -> Step<Option<ur_event_handle_t>> {
        if action.wait != Wait::Event && self.is_alone {
            return enqueue(None)?.ok().map(|()| None);
        }
        let event = **self.rig.keep(self.rig.event(|event| enqueue(Some(event)))?);
        if action.wait == Wait::Event {
            self.rig.wait(&[event])?;
        }
        Ok(Some(event))
    }

    fn perform(&mut self, action: &Action) -> Verdict {
        let [from, to] = action.command.places();
        let is_host = |place: usize| matches!(self.places[place], Place::Host(_));
        let blocks = action.wait == Wait::Blocking && action.command.can_block(self.places);
        let is_done = blocks || action.wait == Wait::Event;
        let (reuses_source, shows_result) = (is_done && is_host(from), is_done && is_host(to));

        let [reads, writes] = [from, to].map(|place| self.places[place].store(place).0);

        if is_host(from) {
            self.settle(from)?;
        }
        if action.is_delayed && action.queue != OUT_OF_ORDER {
            self.delay(action.queue)?;
        }
        let (after, mapped) = (self.wait_list(action.queue, reads, writes)?, Out::new());
        let mut event = self.submit(action, |event| self.call(action, &after, event, &mapped))?;
        self.model.apply(action);

        if let Command::Map { at, size, flags } = action.command {
            let (rig, queue) = (self.rig, self.queues[action.queue]);
            if !is_done {
                rig.urQueueFinish(queue)?.ok()?;
            }
            let (buffer, start) = (self.memory[to].handle(), host::address(&mapped, "ppRetMap")?);
            let used = self.use_mapping(start, at, size, flags, action.salt);
            let (count, list) =
                (event.iter().len() as u32, event.as_ref().map(std::slice::from_ref));
            event = self.submit(action, |out| {
                rig.urEnqueueMemUnmap(queue, buffer, start, count, list, out)
            })?;
            used?;
        }
        if shows_result {
            let bytes = self.memory[to].read(self.rig)?;
            self.model.check(to, &bytes).during(format_args!("in m{to}, straight afterwards"))?;
        }
        if reuses_source {
            let other = pattern(!action.salt, self.places[from].size());
            // SAFETY: this is the script's own memory, and every command that uses it is done with it.
            unsafe { host::poke(self.memory[from].at(0), &other) };
            self.model.write(At(from, 0), &other);
        }
        self.pending.extend(event.map(|event| Pending {
            queue: action.queue,
            event,
            reads,
            writes,
        }));
        Ok(())
    }

    fn delay(&mut self, queue: usize) -> Verdict {
        let buffer = self
            .ballast
            .get(&queue)
            .map_or_else(|| self.rig.new_buffer(BALLAST), |&own| Ok(own))?;
        self.ballast.insert(queue, buffer);
        fill_ballast(self.rig, self.queues[queue], buffer, 4)
    }

    /// Waits for the commands that use host memory. A driver may take its copy of a source during
    /// the call, ahead of the commands before it.
    fn settle(&self, place: usize) -> Verdict {
        let users = self.pending.iter().filter(|one| [one.reads, one.writes].contains(&place));
        users.map(|one| one.event).try_for_each(|event| self.rig.wait(&[event]))
    }

    /// The events that a command on `queue` needs, besides the order of the queue itself.
    fn wait_list(&self, queue: usize, reads: usize, writes: usize) -> Step<Vec<ur_event_handle_t>> {
        let (mut list, mut open) = (Vec::new(), vec![reads, writes]);
        for earlier in self.pending.iter().rev() {
            let conflicts = open.contains(&earlier.writes)
                || (earlier.reads == writes && open.contains(&writes));
            if conflicts && (earlier.queue != queue || queue == OUT_OF_ORDER) {
                // As in OpenCL, a command need not start until its queue is flushed.
                self.rig.urQueueFlush(self.queues[earlier.queue])?.ok()?;
                list.push(earlier.event);
            }
            // The latest write to a store has itself waited for all that came before it.
            open.retain(|store| *store != earlier.writes);
        }
        Ok(list)
    }

    fn use_mapping(
        &mut self,
        start: *mut c_void,
        at: At,
        size: usize,
        flags: Map,
        salt: u64,
    ) -> Verdict {
        if flags.0 & Map::READ.0 != 0 {
            // SAFETY: the range is mapped for reading, and the map is complete.
            let seen = unsafe { host::peek(start, size) };
            same_bytes("mapped memory differs from the buffer", self.model.read(at, size), &seen)?;
        }
        if flags != Map::READ {
            // Unless the mapping discards them, the bytes that the host leaves alone must survive.
            let spared = if flags == Map::WRITE_INVALIDATE_REGION { 0 } else { size / 3 };
            let bytes = pattern(salt, size - spared);
            // SAFETY: the range is mapped for writing, and the map is complete.
            unsafe { host::poke(start.wrapping_byte_add(spared), &bytes) };
            self.model.write(At(at.0, at.1 + spared), &bytes);
        }
        Ok(())
    }

    fn check_all(&self) -> Verdict {
        self.memory.iter().enumerate().try_for_each(|(place, memory)| {
            let checked = memory.read(self.rig).and_then(|bytes| self.model.check(place, &bytes));
            checked.during(format_args!("checking m{place}"))
        })
    }
}
