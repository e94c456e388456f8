//! A finalized command buffer's commands, ready to be enqueued.

use std::sync::Arc;

use super::Step;
use crate::{Backend, Command, Context, Event, Queue, Recording, Result, queue::DriverEvent};

/// It never changes. An update makes another, so a run in flight keeps the commands that it had.
pub(crate) struct Replay<B: Backend> {
    /// Each with the index of its last step. First, since they use what the steps keep alive.
    parts: Vec<(usize, Part<B>)>,
    /// There is no step, or the last has events, so a marker stands for the whole run.
    needs_a_marker: bool,
    steps: Vec<Arc<Step<B>>>,
}

enum Part<B: Backend> {
    /// Consecutive steps, in a command buffer of the driver's.
    Recorded(Box<dyn Recording<B::Context>>),
    /// A step that is enqueued anew each time.
    Plain,
}

impl<B: Backend> Replay<B> {
    /// A step that `has_events` stays out of the driver's command buffers, whose commands have none.
    pub fn new(
        context: &B::Context,
        device: &B::Device,
        steps: &[Arc<Step<B>>],
        has_events: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let needs_a_marker = steps.len().checked_sub(1).is_none_or(&has_events);
        let Some(recorder) = context.recorder() else {
            let parts = (0..steps.len()).map(|at| (at, Part::Plain)).collect();
            return Ok(Self { parts, needs_a_marker, steps: steps.to_vec() });
        };
        let arguments: Vec<_> = steps.iter().map(|step| step.arguments()).collect();
        let command = |at: usize| steps[at].command(&arguments[at]);
        let taken =
            (0..steps.len()).map(|at| Ok((at, !has_events(at) && recorder.takes(&command(at))?)));
        let taken = taken.collect::<Result<Vec<_>>>()?;
        let parts = taken.chunk_by(|a, b| a.1 && b.1).map(|run| match *run {
            [(at, false)] => Ok((at, Part::Plain)),
            _ => {
                let commands = run.iter().map(|&(at, _)| command(at)).collect();
                // SAFETY: the steps outlive the parts, and the spec has the application keep its
                // pointers good while the command buffer runs.
                let recording = unsafe { recorder.record(device, commands) }?;
                Ok((run[run.len() - 1].0, Part::Recorded(recording)))
            }
        });
        Ok(Self { parts: parts.collect::<Result<_>>()?, needs_a_marker, steps: steps.to_vec() })
    }

    /// Enqueues each part behind the one before and its step's `waits`, and gives the last event. `ends`
    /// takes the others, each with the step that it ends.
    pub fn enqueue(
        &self,
        queue: &<B::Context as Context>::Queue,
        after: &[&DriverEvent<B>],
        waits: &[Vec<Arc<DriverEvent<B>>>],
        ends: &mut Vec<(usize, Arc<DriverEvent<B>>)>,
    ) -> Result<DriverEvent<B>> {
        // SAFETY: as in `new`; the caller keeps `self` until the run is over.
        let plain = |command: Command<'_, B::Context>, after: &[&DriverEvent<B>]| unsafe {
            queue.enqueue(command, after)
        };
        let one = |part: Option<&(usize, Part<B>)>, before: Option<&DriverEvent<B>>| {
            let mut after = before.map_or_else(|| after.to_vec(), |it| vec![it]);
            after.extend(part.into_iter().flat_map(|(at, _)| &waits[*at]).map(|it| &**it));
            let event = match part {
                Some((_, Part::Recorded(recording))) => recording.enqueue(queue, &after),
                Some((at, Part::Plain)) => {
                    plain(self.steps[*at].command(&self.steps[*at].arguments()), &after)
                }
                None => plain(Command::Marker, &after),
            };
            // After a failure nothing keeps the earlier parts' memory alive.
            event.inspect_err(|_| drop(before.map(Event::wait)))
        };
        let (early, last) =
            self.parts.split_at(self.parts.len() - usize::from(!self.needs_a_marker));
        for part in early {
            let end = one(Some(part), ends.last().map(|(_, event)| &**event))?;
            ends.push((part.0, Arc::new(end)));
        }
        one(last.first(), ends.last().map(|(_, event)| &**event))
    }
}
