//! Command buffers: recording, replaying, ordering and updating.

mod data;
mod dispatch;
mod events;
mod feature;
mod fixtures;
mod kinds;
mod launch;
mod lifetime;
mod native;
mod ordering;
mod replay;
mod revisions;
mod update;

use fixtures::{CommandBuffer, Links, SyncPoint};
use urcts_target::Reply;

use crate::fixtures::{
    prelude::*,
    rig::{
        Event,
        kernel::{Launch, words},
        standard::{STANDARD, racing},
    },
};

/// The words in each buffer of a case with kernels.
const WORDS: usize = 64;

fn zeros(rig: &Rig) -> Step<ur_mem_handle_t> {
    let buffer = rig.buffer(&[0; 4 * WORDS])?;
    rig.finish().map(|()| buffer)
}

/// Compares each word of `buffer` with what `model` makes of its index.
fn holds(
    rig: &Rig,
    buffer: ur_mem_handle_t,
    model: impl Fn(u32) -> u32,
    fault: &str,
) -> CaseResult {
    same_bytes(fault, &words((0..WORDS as u32).map(model)), &rig.read_buffer(buffer, 4 * WORDS)?)
}

/// As [`holds`], where the words show in which order commands ran.
fn ends_as(
    rig: &Rig,
    buffer: ur_mem_handle_t,
    model: impl Fn(u32) -> u32,
    fault: &str,
) -> CaseResult {
    racing(holds(rig, buffer, model, fault))
}

/// The event of slow work in `queue` that sets each word of `data` to `value`.
fn late(rig: &Rig, queue: ur_queue_handle_t, data: ur_mem_handle_t, value: u32) -> Step<Event> {
    let event = rig.slow(queue, data, WORDS as u32, value, &[])?;
    rig.urQueueFlush(queue)?.ok().map(|()| event)
}

impl CommandBuffer<'_> {
    /// Records a launch that adds `addend` to each word of `data`.
    fn add(&self, data: ur_mem_handle_t, addend: u32, after: &[SyncPoint]) -> Step<SyncPoint> {
        let (add, args) =
            (self.rig.kernel(&STANDARD, c"add")?, [data.into(), data.into(), addend.into()]);
        self.record(after, |links| self.launch(Launch::new(add, &[WORDS], &args), &[], links))
    }

    /// Records a launch that spins for a while, and then sets each word of `data` to `value`.
    fn slow(&self, data: ur_mem_handle_t, value: u32, after: &[SyncPoint]) -> Step<SyncPoint> {
        self.record(after, |links| self.slow_launch(data, value, links))
    }

    /// Appends that launch, and leaves the reply to the caller.
    fn slow_launch(&self, data: ur_mem_handle_t, value: u32, links: Links) -> Step<Reply> {
        let (slow, rounds) = (self.rig.kernel(&STANDARD, c"slow")?, self.rig.slow_rounds()?);
        let args = [data.into(), (WORDS as u32).into(), value.into(), rounds.into()];
        self.launch(Launch::new(slow, &[1], &args), &[], links)
    }
}
