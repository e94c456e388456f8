//! A finalized command buffer's commands, ready to be enqueued.

use std::sync::Arc;

use super::Step;
use crate::{
    Backend, Command, Context, Event, Queue, Recording, Result,
    queue::{DriverEvent, Held},
};

/// It never changes. An update makes another, so a run in flight keeps the commands that it had.
pub(crate) struct Replay<B: Backend> {
    /// First, since they use what the steps keep alive.
    parts: Vec<Part<B>>,
    steps: Vec<Arc<Step<B>>>,
}

enum Part<B: Backend> {
    /// Consecutive steps, in a command buffer of the driver's.
    Recorded(Box<dyn Recording<B::Context>>),
    /// The index of a step that is enqueued anew each time.
    Plain(usize),
}

impl<B: Backend> Replay<B> {
    pub fn new(context: &B::Context, device: &B::Device, steps: &[Arc<Step<B>>]) -> Result<Self> {
        let Some(recorder) = context.recorder() else {
            let parts = (0..steps.len()).map(Part::Plain).collect();
            return Ok(Self { parts, steps: steps.to_vec() });
        };
        let arguments: Vec<_> = steps.iter().map(|step| step.arguments()).collect();
        let command = |at: usize| steps[at].command(&arguments[at]);
        let taken = (0..steps.len()).map(|at| Ok((at, recorder.takes(&command(at))?)));
        let taken = taken.collect::<Result<Vec<_>>>()?;
        let parts = taken.chunk_by(|a, b| a.1 && b.1).map(|run| match *run {
            [(at, false)] => Ok(Part::Plain(at)),
            _ => {
                let commands = run.iter().map(|&(at, _)| command(at)).collect();
                // SAFETY: the steps outlive the parts, and the spec has the application keep its
                // pointers good while the command buffer runs.
                unsafe { recorder.record(device, commands) }.map(Part::Recorded)
            }
        });
        Ok(Self { parts: parts.collect::<Result<_>>()?, steps: steps.to_vec() })
    }

    /// Enqueues each part behind the one before, and gives the last event. `held` takes the others.
    pub fn enqueue(
        &self,
        queue: &<B::Context as Context>::Queue,
        after: &[&DriverEvent<B>],
        held: &mut Vec<Held>,
    ) -> Result<DriverEvent<B>> {
        // SAFETY: as in `new`; the caller keeps `self` until the run is over.
        let plain = |command: Command<'_, B::Context>, after: &[&DriverEvent<B>]| unsafe {
            queue.enqueue(command, after)
        };
        let one = |part: &Part<B>, after: &[&DriverEvent<B>]| match part {
            Part::Recorded(recording) => recording.enqueue(queue, after),
            Part::Plain(at) => plain(self.steps[*at].command(&self.steps[*at].arguments()), after),
        };
        let Some((first, rest)) = self.parts.split_first() else {
            return plain(Command::Marker, after);
        };
        rest.iter().try_fold(one(first, after)?, |last, part| {
            // After a failure nothing keeps the earlier parts' memory alive.
            let next = one(part, &[&last]).inspect_err(|_| drop(last.wait()));
            held.push(Arc::new(last));
            next
        })
    }
}
