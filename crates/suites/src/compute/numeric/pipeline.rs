//! Keeps the device, the bus and the judge busy at once: while one round is judged, the next are
//! computed and copied, each through a queue and memory of its own.

use std::{
    borrow::Cow,
    collections::VecDeque,
    ffi::{CString, c_void},
    slice,
};

use urcts_api::*;
use urcts_numeric::{
    self as numeric, Battery, FILL, Failure, Inputs, Judge, Round, Schedule, Summary,
};
use urcts_target::{
    Fenced, Null,
    outcome::{Accuracy, CaseResult, Ground, Harm, Step, mismatch},
    trace,
};

use super::pinned;
use crate::{
    compute::bench::group_size,
    fixtures::rig::{
        Rig,
        kernel::{KernelArg, Launch},
    },
};

/// The rounds in flight in a full run.
const SLOTS: usize = 3;

/// What one round at a time runs through.
struct Slot {
    queue: ur_queue_handle_t,
    arguments: Vec<ur_mem_handle_t>,
    /// Each launch in turn uses them.
    results: Vec<ur_mem_handle_t>,
    /// A quick run has too few lanes to gain from it.
    pinned: Option<Pinned>,
}

/// Host memory for a round.
struct Pinned {
    /// The start and the size of each argument's room.
    arguments: Vec<(*mut c_void, usize)>,
    /// Room for all the results.
    results: *mut c_void,
}

/// Where a result is copied to.
enum Landing<'r> {
    Fenced(&'r Fenced),
    Pinned(*mut c_void, usize),
}

struct Flight<'r> {
    slot: &'r Slot,
    round: Round<'r>,
    /// For each launch, for each result.
    landings: Vec<Vec<Landing<'r>>>,
}

struct Pipeline<'r> {
    rig: &'r Rig,
    battery: &'r Battery,
    program: ur_program_handle_t,
}

/// `program` has the schedule's kernels.
pub fn run(
    rig: &Rig,
    program: ur_program_handle_t,
    battery: &Battery,
    schedule: &Schedule<'_>,
    is_full: bool,
) -> Step<Accuracy> {
    let pipeline = Pipeline { rig, battery, program };
    let slots =
        (0..if is_full { SLOTS } else { 1 }).map(|index| pipeline.slot(schedule, index, is_full));
    let slots = slots.collect::<Step<Vec<_>>>()?;

    let mut judge = Judge::new(battery);
    let mut portions = schedule.portions().zip(slots.iter().cycle());
    let (mut flights, total) = (VecDeque::new(), schedule.length());
    for done in 1..=total {
        for (portion, slot) in portions.by_ref().take(slots.len() - flights.len()) {
            let room = |&(start, size): &(*mut c_void, usize)| {
                // SAFETY: this is the slot's pinned memory, which the rig keeps, and which has been
                // initialized. The slot's last round has landed and been dropped.
                unsafe { slice::from_raw_parts_mut(start.cast::<u8>(), size) }
            };
            let rooms = slot.pinned.as_ref().map(|it| it.arguments.iter().map(room).collect());
            flights.push_back(pipeline.start(slot, schedule.round(portion, rooms))?);
        }
        let flight = flights.pop_front().expect("the schedule has so many rounds");
        pipeline.land(&flight, |results| judge.check(&flight.round, results))?;
        if is_full {
            if judge.has_failed() && !schedule.is_short() {
                break;
            }
            rig.crash_log.advance(done as u64, total as u64);
        }
    }

    let Summary { inputs, max_ulp, worst_input, failure } = judge.summary();
    let accuracy = Accuracy { inputs, max_ulp, worst_input };
    let Some(failure) = failure else { return Ok(accuracy) };
    let harm = match failure {
        Failure { strays: true, .. } => Harm::Memory,
        // Such results are only less accurate than we expect, and not wrong.
        Failure { is_inferred: true, .. } => Harm::WrongAnswer,
        _ => Harm::WrongData,
    };
    let mut stop = mismatch(&failure.message, &failure.expected, &failure.actual).harming(harm);
    stop.cause.ground =
        Some(if failure.is_inferred { Ground::Inference } else { Ground::Language });
    // A long run ends at its first wrong round, whose count need not grow as a fault spreads.
    stop.cause.extent = schedule.is_short().then_some(failure.wrong);
    (stop.call, stop.harmless, stop.accuracy) = (Some(failure.call.clone()), true, Some(accuracy));
    if trace::is_on() {
        // So that a reproducer has the one launch, and looks at the one result.
        let flight = pipeline.start(&slots[0], schedule.replay(&failure))?;
        let (result, wrong) = failure.bytes;
        pipeline.land(&flight, |results| {
            let read = results[0][result];
            if slots[0].pinned.is_some() {
                trace::read(read.as_ptr() as u64, read);
            }
            stop.rests_on_part(read, wrong);
        })?;
    }
    Err(stop)
}

impl<'r> Pipeline<'r> {
    fn slot(&self, schedule: &Schedule<'_>, index: usize, is_full: bool) -> Step<Slot> {
        let (rig, [drawn, one, all]) = (self.rig, schedule.capacity());
        let buffer = |bytes: usize| rig.new_buffer(bytes.next_multiple_of(4));
        let element: usize = self.battery.results().map(|it| it.size()).sum();
        let room = |size: usize| {
            let start = pinned::allocate(rig, size)?;
            // SAFETY: the host may write so many bytes of pinned memory, and no command uses them yet.
            unsafe { start.write_bytes(0, size) };
            Ok((start, size))
        };
        let pinned = || {
            let arguments = self.battery.arguments().map(|it| room(drawn * it.size()));
            let arguments = arguments.collect::<Step<_>>()?;
            pinned::allocate(rig, all * element).map(|results| Pinned { arguments, results })
        };
        Ok(Slot {
            queue: if index == 0 { rig.queue } else { rig.add_queue(ur_queue_flags_t(0))? },
            arguments: self
                .battery
                .arguments()
                .map(|it| buffer(drawn * it.size()))
                .collect::<Step<_>>()?,
            results: self
                .battery
                .results()
                .map(|it| buffer(one * it.size()))
                .collect::<Step<_>>()?,
            pinned: is_full.then(pinned).transpose()?,
        })
    }

    fn start(&self, slot: &'r Slot, round: Round<'r>) -> Step<Flight<'r>> {
        trace::start_trial();
        let (rig, queue) = (self.rig, slot.queue);
        let (name, mut common): (_, Vec<KernelArg>) = match &round.inputs {
            Inputs::Count(first) => (numeric::SWEEP_KERNEL, vec![(*first).into()]),
            Inputs::Arrays(arrays) => {
                for (&buffer, bytes) in slot.arguments.iter().zip(arrays) {
                    let size = bytes.len();
                    match bytes {
                        // The rig keeps pinned memory until the queue has finished.
                        Cow::Borrowed(pinned) => {
                            let start = pinned.as_ptr().cast::<c_void>().cast_mut();
                            rig.urEnqueueMemBufferWrite(
                                queue, buffer, false, 0, size, start, 0, Null, Null,
                            )
                        }
                        Cow::Owned(own) => rig.urEnqueueMemBufferWrite(
                            queue,
                            buffer,
                            true,
                            0,
                            size,
                            &own[..],
                            0,
                            Null,
                            Null,
                        ),
                    }?
                    .ok()?;
                }
                (numeric::SAMPLE_KERNEL, slot.arguments.iter().map(|&it| it.into()).collect())
            }
        };
        common.extend(slot.results.iter().map(|&it| KernelArg::from(it)));
        let kernel =
            **rig.keep(rig.new_kernel(self.program, &CString::new(name).unwrap_or_default())?);

        // The same for every launch, since some drivers compile a kernel again for each size.
        let group = group_size(rig, kernel, numeric::GROUP_SIZE)?;
        let (mut landings, mut free) = (Vec::new(), slot.pinned.as_ref().map(|it| it.results));
        for launch in &round.launches {
            let results = || {
                slot.results
                    .iter()
                    .zip(self.battery.results())
                    .map(|(&buffer, it)| (buffer, launch.elements * it.size()))
            };
            // Or else what the last launch left would pass for a lane that this one does not write.
            for (buffer, size) in results() {
                rig.urEnqueueMemBufferFill(
                    queue,
                    buffer,
                    &[FILL; 4][..],
                    4,
                    0,
                    size.next_multiple_of(4),
                    0,
                    Null,
                    Null,
                )?
                .ok()?;
            }
            let args = [&common[..], &[launch.body.into(), launch.items.into()]].concat();
            let (global, local) = ([(launch.items as usize).next_multiple_of(group)], [group]);
            rig.launch(
                queue,
                Launch { local: Some(&local), ..Launch::new(kernel, &global, &args) },
                None,
            )?
            .ok()?;
            let read = |(buffer, size): (_, usize)| {
                let (reply, landing) = match free {
                    Some(start) => {
                        free = Some(start.wrapping_byte_add(size));
                        (
                            rig.urEnqueueMemBufferRead(
                                queue, buffer, false, 0, size, start, 0, Null, Null,
                            ),
                            Landing::Pinned(start, size),
                        )
                    }
                    None => {
                        let host = rig.blank(size);
                        (
                            rig.urEnqueueMemBufferRead(
                                queue, buffer, false, 0, size, host, 0, Null, Null,
                            ),
                            Landing::Fenced(host),
                        )
                    }
                };
                reply?.ok().map(|()| landing)
            };
            landings.push(results().map(read).collect::<Step<_>>()?);
        }
        rig.urQueueFlush(queue)?.ok()?;
        Ok(Flight { slot, round, landings })
    }

    fn land(&self, flight: &Flight<'_>, look: impl FnOnce(&[Vec<&[u8]>])) -> CaseResult {
        self.rig.urQueueFinish(flight.slot.queue)?.ok()?;
        let bytes = |landing: &Landing<'_>| match *landing {
            Landing::Fenced(host) => host.checked_bytes().map(Cow::Owned),
            Landing::Pinned(start, size) => {
                // SAFETY: this lies within the slot's pinned memory, which the rig keeps. The finished read has
                // filled it, and the slot gets no other round until this one is judged.
                Ok(Cow::Borrowed(unsafe { slice::from_raw_parts(start.cast::<u8>(), size) }))
            }
        };
        let held = flight
            .landings
            .iter()
            .map(|launch| launch.iter().map(bytes).collect())
            .collect::<Step<Vec<Vec<_>>>>()?;
        let results: Vec<Vec<_>> =
            held.iter().map(|launch| launch.iter().map(|it| &it[..]).collect()).collect();
        look(&results);
        Ok(())
    }
}
