//! The kernels that cases of every group use. Their data is `u32`.
//!
//! | kernel | does |
//! | --- | --- |
//! | `nothing()` | nothing |
//! | `iota(out, first)` | `out[i] = first + i` |
//! | `add(out, in, addend)` | `out[i] = in[i] + addend`; `out` may be `in` |
//! | `slow(out, count, value, rounds)` | spins, then writes `value` to `count` words |

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use urcts_api::*;
use urcts_kernel::{Error, Module, Type};

use super::{
    Event, Rig,
    kernel::{KernelArg, Launch},
    program::{Language, SharedProgram},
};
use crate::outcome::Step;

pub static STANDARD: SharedProgram = SharedProgram::new(standard);

/// How long the slow kernel should last.
const SLOW: Duration = Duration::from_millis(30);
/// Bounds it where the clock misleads: about half a second on a CPU.
const MOST_ROUNDS: u32 = 1 << 28;

/// A module with only `iota`, for a case that builds a program of its own.
pub fn iota(module: &mut Module, _: Language) -> Result<(), Error> {
    module.kernel("iota", |k| {
        let (out, first) = (k.parameter(Type::U32.global()), k.parameter(Type::U32));
        out.store(k.global_id(0), first + k.global_id(0).convert(Type::U32));
    })
}

fn standard(module: &mut Module, language: Language) -> Result<(), Error> {
    module.kernel("nothing", |_| ())?;
    iota(module, language)?;
    module.kernel("add", |k| {
        let [out, input] = [(); 2].map(|()| k.parameter(Type::U32.global()));
        let (addend, i) = (k.parameter(Type::U32), k.global_id(0));
        out.store(i, input.load(i) + addend);
    })?;
    module.kernel("slow", |k| {
        let out = k.parameter(Type::U32.global());
        let [count, value, rounds] = [(); 3].map(|()| k.parameter(Type::U32));
        // Xorshift never reaches zero. No compiler knows that, so the stores wait for the loop.
        let state = k.variable(rounds | 1u32);
        k.for_range(0u32, rounds, |_| {
            let x = state.get();
            let x = x ^ (x << 13u32);
            let x = x ^ (x >> 17u32);
            state.set(x ^ (x << 5u32));
        });
        let value = state.get().eq(0u32).select(!value, value);
        k.for_range(0u32, count, |i| out.store(i, value));
    })
}

/// A check whose failure may come of a race, as with `slow`. How much is wrong is then a matter of
/// chance, so the failure has no extent.
pub fn racing<T>(check: Step<T>) -> Step<T> {
    check.map_err(|mut stop| {
        stop.cause.extent = None;
        stop
    })
}

impl Rig {
    /// Enqueues a kernel that spins for some tens of milliseconds, and only then writes `value` to
    /// the first `count` words of `out`. A verdict must not rely on its still running.
    ///
    /// The first call in a worker builds and times it. To have that done before other commands are
    /// enqueued, call [`Self::slow_rounds`].
    pub fn slow(
        &self,
        queue: ur_queue_handle_t,
        out: impl Into<KernelArg>,
        count: u32,
        value: u32,
        wait: &[ur_event_handle_t],
    ) -> Step<Event> {
        let args = [out.into(), count.into(), value.into(), self.slow_rounds()?.into()];
        let launch = Launch::new(self.kernel(&STANDARD, c"slow")?, &[1], &args);
        self.start(queue, Launch { wait, ..launch })
    }

    /// The rounds with which `slow`, on one work-item, lasts some tens of milliseconds.
    pub fn slow_rounds(&self) -> Step<u32> {
        static ROUNDS: OnceLock<u32> = OnceLock::new();
        if let Some(rounds) = ROUNDS.get() {
            return Ok(*rounds);
        }
        // A queue of its own, where nothing else is waiting.
        let rig = Rig::in_context(self, self.context)?;
        let (kernel, out) = (rig.kernel(&STANDARD, c"slow")?, rig.new_buffer(4)?);
        let time = |rounds: u32| {
            let (args, start) =
                ([out.into(), 1u32.into(), 0u32.into(), rounds.into()], Instant::now());
            rig.run(Launch::new(kernel, &[1], &args)).map(|()| start.elapsed())
        };
        // Load only lengthens a run, so the shortest of a few is believed.
        let (mut rounds, enough) = (1 << 10, SLOW / 8);
        let shortest = loop {
            let mut shortest = Duration::MAX;
            for _ in 0..4 {
                if shortest >= enough {
                    shortest = shortest.min(time(rounds)?);
                }
            }
            if shortest >= enough || rounds >= MOST_ROUNDS {
                break shortest;
            }
            // Aims a little past enough, since every run beyond that is time lost.
            let growth = (1.25 * enough.div_duration_f64(shortest)).min(4.0);
            rounds = (f64::from(rounds) * growth) as u32;
        };
        let scaled = f64::from(rounds) * SLOW.div_duration_f64(shortest);
        Ok(*ROUNDS.get_or_init(|| (scaled as u32).clamp(1, MOST_ROUNDS)))
    }
}
