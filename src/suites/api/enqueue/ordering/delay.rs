//! Work that takes a while, so that a command that fails to wait for it shows.

use std::{
    cell::{Cell, RefCell},
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use super::work::{DATA, IN_ORDER, SIZE, fill, status};
use crate::outcome::Gap;
use crate::suites::{
    api::prelude::*,
    rig::{Event, kernel::Launch, lifetime::retain, standard::STANDARD},
};

/// Whether any command in this worker has ended while a delay lasted.
static WAS_OVERTAKEN: AtomicBool = AtomicBool::new(false);

/// Keeps a queue busy for some milliseconds.
pub struct Delay<'a> {
    pub rig: &'a Rig,
    means: Means,
    scratch: ur_mem_handle_t,
    /// How many times its shortest it lasts.
    length: Cell<u32>,
    latest: RefCell<Option<Event>>,
    was_too_short: Cell<bool>,
}

enum Means {
    /// With the rounds of the shortest delay.
    Kernel(ur_kernel_handle_t, u32),
    /// For a device that runs no kernels.
    Copies([ur_mem_handle_t; 2]),
}

impl<'a> Delay<'a> {
    /// Cases use hundreds of delays, so the shortest is this fraction of the slow kernel's time.
    const SHORTER: u32 = 10;
    const LENGTHS: [u32; 4] = [1, 4, 16, 40];
    const BYTES: usize = 4 << 20;
    const COPIES: u32 = 6;

    pub fn new(rig: &'a Rig) -> Step<Self> {
        static ROUNDS: OnceLock<Option<u32>> = OnceLock::new();
        let rounds = match ROUNDS.get() {
            Some(known) => *known,
            None => match rig.slow_rounds() {
                Err(stop) if stop.cause.gap == Some(Gap::Internal) => return Err(stop),
                // Copies serve as well, and the cases of programs and kernels judge a failure to run one.
                found => *ROUNDS.get_or_init(|| found.ok()),
            },
        };
        let means = match rounds {
            Some(rounds) => Means::Kernel(rig.kernel(&STANDARD, c"slow")?, rounds / Self::SHORTER),
            None => Means::Copies([rig.new_buffer(Self::BYTES)?, rig.new_buffer(Self::BYTES)?]),
        };
        Ok(Self {
            rig,
            means,
            scratch: rig.new_buffer(SIZE)?,
            length: Cell::new(1),
            latest: RefCell::new(None),
            was_too_short: Cell::new(false),
        })
    }

    /// A delay for a case that has one attempt.
    pub fn long(rig: &'a Rig) -> Step<Self> {
        Ok(Self { length: Cell::new(Self::LENGTHS[2]), ..Self::new(rig)? })
    }

    /// The event of its last command.
    pub fn enqueue(&self, queue: ur_queue_handle_t) -> Step<Event> {
        let (rig, size, length) = (self.rig, Self::BYTES, self.length.get());
        let event = match self.means {
            Means::Kernel(kernel, rounds) => {
                let (out, rounds) = (rig.new_buffer(4)?, rounds * length);
                let args = [out.into(), 1u32.into(), 0u32.into(), rounds.into()];
                rig.start(queue, Launch::new(kernel, &[1], &args))?
            }
            Means::Copies([from, to]) => {
                let filled = rig.event(|event| {
                    rig.urEnqueueMemBufferFill(
                        queue,
                        from,
                        &DATA[..64],
                        64,
                        0,
                        size,
                        0,
                        Null,
                        event,
                    )
                })?;
                (0..Self::COPIES * length).try_fold(filled, |last, _| {
                    rig.event(|event| {
                        rig.urEnqueueMemBufferCopy(
                            queue,
                            from,
                            to,
                            0,
                            0,
                            size,
                            1,
                            &[*last][..],
                            event,
                        )
                    })
                })?
            }
        };
        self.latest.replace(Some(retain(rig, *event)?));
        Ok(event)
    }

    /// Runs `attempt`, and again with a longer delay while [`Self::gauge`] finds it too short. Each
    /// attempt's failure counts, so only the chance to see a fault depends on time.
    pub fn until_telling(&self, attempt: impl Fn() -> Verdict) -> Verdict {
        for length in Self::LENGTHS {
            self.length.set(length);
            attempt()?;
            if !self.was_too_short.take() || !self.can_be_overtaken()? {
                break;
            }
        }
        Ok(())
    }

    /// Notes whether a command enqueued just now had the time to overtake the latest delay: two that
    /// wait for nothing, in the rig's own queue, must end while the delay lasts.
    pub fn gauge(&self) -> Verdict {
        let (rig, Some(latest)) = (self.rig, self.latest.take()) else { return Ok(()) };
        (0..2).try_for_each(|_| rig.wait(&[*fill(rig, rig.queue, self.scratch, &DATA, &[])?]))?;
        if status(rig, *latest)? == ur_event_status_t::COMPLETE {
            self.was_too_short.set(true);
        } else {
            WAS_OVERTAKEN.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Notes whether the latest delay still lasts, for a case that needs no more than that.
    pub fn gauge_now(&self) -> Verdict {
        let Some(latest) = self.latest.take() else { return Ok(()) };
        if status(self.rig, *latest)? == ur_event_status_t::COMPLETE {
            self.was_too_short.set(true);
        }
        Ok(())
    }

    /// On a device that runs one command at a time, no delay is long enough.
    fn can_be_overtaken(&self) -> Step<bool> {
        static WAS_TRIED: AtomicBool = AtomicBool::new(false);
        for _ in 0..3 {
            if WAS_OVERTAKEN.load(Ordering::Relaxed) || WAS_TRIED.load(Ordering::Relaxed) {
                break;
            }
            let queue = self.rig.add_queue(IN_ORDER)?;
            self.length.set(Self::LENGTHS[3]);
            self.enqueue(queue)?;
            self.rig.urQueueFlush(queue)?.ok()?;
            self.gauge()?;
            self.rig.urQueueFinish(queue)?.ok()?;
            self.was_too_short.set(false);
        }
        WAS_TRIED.store(true, Ordering::Relaxed);
        Ok(WAS_OVERTAKEN.load(Ordering::Relaxed))
    }
}
