//! The objects that a random sequence has in one context, beside a model of them.
//!
//! An action picks its objects among those that exist, and makes one if there is none. So a sequence
//! stays valid whichever actions are taken out of it.

use std::{ffi::c_void, mem};

use urcts_api::{ur_event_info_t as Info, ur_queue_flags_t as Flags};
use urcts_target::{Fenced, Owned, Reply, os::spoiling_freed_memory};

use crate::fixtures::{
    prelude::*,
    rig::{
        Event, Usm,
        kernel::{Kernel, KernelArg, Launch, words},
        lifetime::retain,
        standard::racing,
        usm_kinds,
    },
    work::{MODES, Waits, is_complete, list},
};

#[derive(Debug, Clone, Copy)]
pub enum Deed {
    NewQueue,
    NewMemory,
    NewKernel,
    /// Releases everything and the context itself, and goes on in a new one.
    NewContext,
    Fill,
    Copy,
    Launch,
    Barrier,
    /// Slow work, so that later commands are still pending at a release.
    Delay,
    Read,
    /// Waits for an event, and sees that it is still the same event.
    Ask,
    /// Retains and releases a queue, some memory and an event.
    Retain,
    ReleaseQueue,
    ReleaseMemory,
    ReleaseKernel,
    ReleaseEvent,
}

#[derive(Debug, Clone, Copy)]
pub struct Action {
    pub deed: Deed,
    pub world: usize,
    /// They choose a queue, two other objects, and a variation.
    pub picks: [usize; 4],
}

const WORDS: usize = 500;
const BYTES: usize = 4 * WORDS;

enum Storage {
    Buffer(Owned<'static, ur_mem_handle_t>),
    Usm(Usm),
}

struct Memory {
    storage: Storage,
    model: Vec<u32>,
    /// The latest command that uses it, for which the next one waits.
    latest: Option<Event>,
}

/// An object, with the name that the log gives it.
type Named<T> = (String, T);

pub struct World {
    cx: Cx,
    context: ur_context_handle_t,
    program: Option<ur_program_handle_t>,
    usm_kinds: Vec<UsmKind>,
    /// What has been done since it was last emptied.
    pub log: Vec<String>,
    objects_made: usize,
    // These are dropped in this order.
    /// Each with the command type that it gave when it was new.
    events: Vec<Named<(Event, u64)>>,
    /// For each released queue, an event after all its commands.
    tails: Vec<Event>,
    kernels: Vec<Named<Kernel>>,
    memory: Vec<Named<Memory>>,
    queues: Vec<Named<Owned<'static, ur_queue_handle_t>>>,
    own_context: Option<Owned<'static, ur_context_handle_t>>,
}

/// Makes a release, and spoils any heap memory that it frees.
fn release<H: Handle>(object: Owned<'_, H>) -> CaseResult {
    spoiling_freed_memory(|| object.release())
}

impl Memory {
    fn argument(&self) -> KernelArg {
        match &self.storage {
            Storage::Buffer(buffer) => (**buffer).into(),
            Storage::Usm(usm) => usm.into(),
        }
    }
}

impl World {
    pub fn new(
        cx: &Cx,
        context: ur_context_handle_t,
        program: Option<ur_program_handle_t>,
    ) -> Step<Self> {
        let usm_kinds = usm_kinds(cx).unless_skipped()?.unwrap_or_default();
        let (log, objects_made, events, tails, kernels, memory, queues, own_context) =
            Default::default();
        Ok(Self {
            cx: *cx,
            context,
            program,
            usm_kinds,
            log,
            objects_made,
            events,
            tails,
            kernels,
            memory,
            queues,
            own_context,
        })
    }

    pub fn in_a_new_context(cx: &Cx) -> Step<Self> {
        let context = cx.new_context(&[cx.device])?;
        let mut world = Self::new(cx, *context, None)?;
        world.own_context = Some(context);
        Ok(world)
    }

    pub fn perform(&mut self, &Action { deed, picks: [q, a, b, how], .. }: &Action) -> CaseResult {
        let cx = self.cx;
        match deed {
            Deed::NewQueue => self.new_queue(how),
            Deed::NewMemory => self.new_memory(q, how),
            Deed::NewKernel => self.new_kernel(),
            Deed::NewContext => {
                self.log.push("release everything, and create a new context".to_owned());
                self.check()?;
                let log = mem::take(&mut self.log);
                // The old one goes first, so that the new one may get its addresses.
                drop(mem::replace(self, Self::new(&cx, self.context, None)?));
                *self = Self::in_a_new_context(&cx)?;
                self.log = log;
                Ok(())
            }
            Deed::Fill => self.some_memory(q, a).and_then(|to| self.fill(q, to, how)),
            Deed::Copy => self.copy(q, a, b, how),
            Deed::Launch => self.launch(q, a, b, how),
            Deed::Barrier => {
                let used = self.some_memory(q, a)?;
                self.enqueue("barrier for", q, &[used], 0, |queue, waits, event| {
                    let (count, waits) = list(waits);
                    cx.urEnqueueEventsWaitWithBarrier(queue, count, waits, event)
                })
            }
            Deed::Delay => self.delay(q),
            Deed::Read => self.some_memory(q, a).and_then(|from| self.read(q, from)),
            Deed::Ask if !self.events.is_empty() => self.ask(a % self.events.len()),
            Deed::Retain => {
                let (at, queue) = (self.some_memory(q, a)?, self.some_queue(q)?);
                let ((queue_name, queue), (name, memory)) = (&self.queues[queue], &self.memory[at]);
                self.log.push(format!("retain and release {queue_name}, {name} and its event"));
                release(retain(&cx, **queue)?)?;
                memory.latest.iter().try_for_each(|event| release(retain(&cx, **event)?))?;
                let Storage::Buffer(buffer) = &memory.storage else { return Ok(()) };
                // Its own cases judge an adapter that cannot retain a buffer.
                retain(&cx, **buffer).map_or(Ok(()), release)
            }
            Deed::ReleaseQueue if let Some(queue) = take(&mut self.queues, q, &mut self.log) => {
                let tail = Out::new();
                cx.urEnqueueEventsWaitWithBarrier(*queue, 0, Null, &tail)?.ok()?;
                self.tails.push(cx.made(&tail, "phEvent")?);
                cx.urQueueFlush(*queue)?.ok()?;
                release(queue)
            }
            Deed::ReleaseMemory if let Some(memory) = take(&mut self.memory, a, &mut self.log) => {
                match memory.storage {
                    Storage::Buffer(buffer) => release(buffer),
                    // No command may still be using USM that is freed.
                    Storage::Usm(_) => memory.latest.iter().try_for_each(|it| wait(&cx, it)),
                }
            }
            Deed::ReleaseKernel => {
                take(&mut self.kernels, a, &mut self.log).map_or(Ok(()), release)
            }
            Deed::ReleaseEvent => {
                take(&mut self.events, a, &mut self.log).map_or(Ok(()), |(event, _)| release(event))
            }
            Deed::Ask | Deed::ReleaseQueue | Deed::ReleaseMemory => Ok(()),
        }
    }

    /// Compares all that exists with its model.
    pub fn check(&mut self) -> CaseResult {
        (0..self.memory.len()).try_for_each(|at| self.read(at, at))?;
        (0..self.events.len()).try_for_each(|at| self.ask(at))
    }

    fn name(&mut self, letter: char) -> String {
        self.objects_made += 1;
        format!("{letter}{}", self.objects_made)
    }

    fn new_queue(&mut self, how: usize) -> CaseResult {
        let mut flags = MODES[how % MODES.len()];
        flags = flags | Flags::PROFILING_ENABLE.when(how.is_multiple_of(3));
        let name = self.name('q');
        let queue = match self.cx.new_queue(self.context, flags).unless_skipped()? {
            Some(queue) => queue,
            None => {
                flags = Flags(0);
                self.cx.new_queue(self.context, flags)?
            }
        };
        self.log.push(format!("{name} = a queue with flags {flags:?}"));
        self.queues.push((name, queue));
        Ok(())
    }

    fn new_memory(&mut self, q: usize, how: usize) -> CaseResult {
        let (cx, name) = (self.cx, self.name('m'));
        let storage = match self.usm_kinds.get(how % 6) {
            Some(&kind) => {
                self.log.push(format!("{name} = {kind:?} USM"));
                Storage::Usm(cx.allocate(self.context, kind, BYTES)?)
            }
            None => {
                self.log.push(format!("{name} = a buffer"));
                Storage::Buffer(cx.create_buffer(self.context, BYTES)?)
            }
        };
        self.memory.push((name, Memory { storage, model: Vec::new(), latest: None }));
        self.fill(q, self.memory.len() - 1, how)
    }

    fn new_kernel(&mut self) -> CaseResult {
        let (name, program) =
            (self.name('k'), self.program.expect("a sequence with kernels has one"));
        self.log.push(format!("{name} = a kernel"));
        self.kernels.push((name, self.cx.new_kernel(program, c"add")?));
        Ok(())
    }

    fn some_queue(&mut self, pick: usize) -> Step<usize> {
        if self.queues.is_empty() {
            self.new_queue(pick)?;
        }
        Ok(pick % self.queues.len())
    }

    fn some_memory(&mut self, q: usize, pick: usize) -> Step<usize> {
        if self.memory.is_empty() {
            self.new_memory(q, pick)?;
        }
        Ok(pick % self.memory.len())
    }

    /// Enqueues a command behind the latest ones that use its memory. One in three has no event, and a
    /// barrier after it stands for it.
    fn enqueue(
        &mut self,
        words: &str,
        q: usize,
        uses: &[usize],
        how: usize,
        call: impl FnOnce(ur_queue_handle_t, Waits<'_>, Option<&Out<ur_event_handle_t>>) -> Step<Reply>,
    ) -> CaseResult {
        let (cx, q, name, has_event) = (self.cx, self.some_queue(q)?, self.name('e'), how % 3 != 2);
        let (queue_name, queue) = (&self.queues[q].0, *self.queues[q].1);
        let used: Vec<_> = uses.iter().map(|&at| self.memory[at].0.as_str()).collect();
        let barrier = if has_event { "" } else { "a barrier after " };
        self.log.push(format!("{name} = {barrier}{words} {} on {queue_name}", used.join(" to ")));

        let latest = uses.iter().filter_map(|&at| self.memory[at].1.latest.as_deref().copied());
        let (mut waits, out) = (latest.collect::<Vec<_>>(), Out::new());
        waits.dedup();
        call(queue, &waits, has_event.then_some(&out))?.ok()?;
        if !has_event {
            cx.urEnqueueEventsWaitWithBarrier(queue, 0, Null, &out)?.ok()?;
        }
        let event: Event = cx.made(&out, "phEvent")?;
        // As in OpenCL, a command need not start until its queue is flushed.
        cx.urQueueFlush(queue)?.ok()?;
        for &at in uses {
            self.memory[at].1.latest.replace(retain(&cx, *event)?).map_or(Ok(()), release)?;
        }
        let kind = cx.number(*event, Info::COMMAND_TYPE)?;
        self.events.push((name, (event, kind)));
        Ok(())
    }

    fn fill(&mut self, q: usize, to: usize, how: usize) -> CaseResult {
        let (cx, value) = (self.cx, (self.objects_made << 16 | how) as u32);
        let (unit, target) = (&value.to_le_bytes()[..], self.memory[to].1.argument());
        self.memory[to].1.model = vec![value; WORDS];
        self.enqueue("fill of", q, &[to], how, |queue, waits, event| {
            let (count, waits) = list(waits);
            match target {
                KernelArg::Buffer(buffer, _) => {
                    cx.urEnqueueMemBufferFill(queue, buffer, unit, 4, 0, BYTES, count, waits, event)
                }
                _ => cx.urEnqueueUSMFill(
                    queue,
                    pointer(&target),
                    4,
                    unit,
                    BYTES,
                    count,
                    waits,
                    event,
                ),
            }
        })
    }

    /// Does nothing unless it has picked two buffers, or two allocations.
    fn copy(&mut self, q: usize, a: usize, b: usize, how: usize) -> CaseResult {
        let (cx, from, to) = (self.cx, self.some_memory(q, a)?, self.some_memory(q, b)?);
        let [source, target] = [from, to].map(|at| self.memory[at].1.argument());
        if from == to || mem::discriminant(&source) != mem::discriminant(&target) {
            return Ok(());
        }
        self.memory[to].1.model = self.memory[from].1.model.clone();
        self.enqueue("copy from", q, &[from, to], how, |queue, waits, event| {
            let (count, waits) = list(waits);
            match (&source, &target) {
                (&KernelArg::Buffer(from, _), &KernelArg::Buffer(to, _)) => {
                    cx.urEnqueueMemBufferCopy(queue, from, to, 0, 0, BYTES, count, waits, event)
                }
                _ => {
                    let (from, to) = (pointer(&source), pointer(&target));
                    cx.urEnqueueUSMMemcpy(queue, false, to, from, BYTES, count, waits, event)
                }
            }
        })
    }

    fn launch(&mut self, q: usize, a: usize, b: usize, how: usize) -> CaseResult {
        let (cx, from, to) = (self.cx, self.some_memory(q, a)?, self.some_memory(q, b)?);
        if self.kernels.is_empty() {
            self.new_kernel()?;
        }
        let (name, kernel) = &self.kernels[how / 3 % self.kernels.len()];
        let (words, kernel, addend) = (format!("launch of {name} from"), **kernel, how as u32);
        let args = [self.memory[to].1.argument(), self.memory[from].1.argument(), addend.into()];
        let sums = self.memory[from].1.model.iter().map(|word| word.wrapping_add(addend));
        self.memory[to].1.model = sums.collect();
        self.enqueue(&words, q, &[from, to], how, |queue, wait, event| {
            cx.launch(queue, Launch { wait, ..Launch::new(kernel, &[WORDS], &args) }, event)
        })
    }

    fn delay(&mut self, q: usize) -> CaseResult {
        const LARGE: usize = 2 << 20;
        let (cx, q, unit) = (self.cx, self.some_queue(q)?, &[1u8; 64][..]);
        let ((name, queue), ballast) = (&self.queues[q], cx.create_buffer(self.context, LARGE)?);
        self.log.push(format!("slow work on {name}"));
        for _ in 0..4 {
            cx.urEnqueueMemBufferFill(**queue, *ballast, unit, 64, 0, LARGE, 0, Null, Null)?
                .ok()?;
        }
        ballast.release()
    }

    fn read(&mut self, q: usize, from: usize) -> CaseResult {
        let (cx, source) = (self.cx, self.memory[from].1.argument());
        // If a call fails, the target may write it at any time.
        let host = mem::ManuallyDrop::new(Fenced::new(BYTES, Fenced::FILL));
        self.enqueue("read of", q, &[from], 0, |queue, waits, event| {
            let (count, waits) = list(waits);
            match source {
                KernelArg::Buffer(buffer, _) => cx.urEnqueueMemBufferRead(
                    queue, buffer, false, 0, BYTES, &*host, count, waits, event,
                ),
                _ => cx.urEnqueueUSMMemcpy(
                    queue,
                    false,
                    &*host,
                    pointer(&source),
                    BYTES,
                    count,
                    waits,
                    event,
                ),
            }
        })?;
        let memory = &self.memory[from].1;
        memory.latest.iter().try_for_each(|event| wait(&cx, event))?;
        let (model, read) = (words(memory.model.clone()), mem::ManuallyDrop::into_inner(host));
        racing(same_bytes("memory differs from its model", &model, &read.checked_bytes()?))
    }

    fn ask(&mut self, at: usize) -> CaseResult {
        const CHANGED: &str = "an event that is held changes";
        let (cx, (name, (event, kind))) = (&self.cx, &self.events[at]);
        self.log.push(format!("wait for {name}"));
        wait(cx, event)?;
        is_complete(cx, **event, "an event is not complete after a wait for it")?;
        ensure_eq(CHANGED, *kind, cx.number(**event, Info::COMMAND_TYPE)?).harming(Harm::Memory)?;
        listing::same(CHANGED, &[self.context], &[cx.get(**event, Info::CONTEXT)?])
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // Other cases judge these calls.
        self.tails.iter().for_each(|tail| drop(wait(&self.cx, tail)));
        self.queues.iter().for_each(|(_, queue)| drop(self.cx.urQueueFinish(**queue)));
    }
}

/// Takes the picked object out of `all`, for its release.
fn take<T>(all: &mut Vec<Named<T>>, pick: usize, log: &mut Vec<String>) -> Option<T> {
    let (name, object) = all.swap_remove(pick.checked_rem(all.len())?);
    log.push(format!("release {name}"));
    Some(object)
}

fn wait(cx: &Cx, event: &Event) -> CaseResult {
    cx.urEventWait(1, &[**event][..])?.ok()
}

fn pointer(memory: &KernelArg) -> *mut c_void {
    let KernelArg::Pointer(pointer) = *memory else { unreachable!("it is USM") };
    pointer
}
