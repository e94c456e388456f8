//! What a launch holds on to while it runs. An adapter that waits for a launch's list within the call
//! leaves nothing else pending.

use urcts_kernel::Type;
use urcts_target::os::spoiling_freed_memory;

use crate::fixtures::{
    prelude::*,
    programs::holds,
    rig::{
        kernel::{Launch, words},
        lifetime::after_release,
        program::SharedProgram,
        standard::{after_spinning, racing},
    },
    work::{MAY_DEFER, in_each_queue},
};

/// `late(out, in, addend, rounds)`: each work-item spins, and then sets `out[i] = in[0] + addend + i`.
static LATE: SharedProgram = SharedProgram::new(|module, _| {
    module.kernel("late", |k| {
        let [out, input] = [(); 2].map(|()| k.parameter(Type::U32.global()));
        let [addend, rounds] = [(); 2].map(|()| k.parameter(Type::U32));
        let [i, zero] = [0, 1].map(|dimension| k.global_id(dimension).convert(Type::U32));
        out.store(i, input.load(after_spinning(k, rounds, zero)) + addend + i);
    })
});

/// Enough for each thread of most CPUs.
const ITEMS: u32 = 64;

/// The rounds with which a whole launch lasts as long as `slow` does, however many work-items run at once.
fn slow_rounds(rig: &Rig) -> Step<u32> {
    let units = rig.number(rig.device, ur_device_info_t::MAX_COMPUTE_UNITS)?;
    Ok(rig.slow_rounds()? / ITEMS * units.clamp(1, ITEMS.into()) as u32)
}

/// Launches `late` from `input` to `out`.
fn start(
    rig: &Rig,
    (queue, kernel): (ur_queue_handle_t, ur_kernel_handle_t),
    input: ur_mem_handle_t,
    [addend, rounds]: [u32; 2],
    out: ur_mem_handle_t,
) -> CaseResult {
    let args = [out.into(), input.into(), addend.into(), rounds.into()];
    let launch = Launch { local: Some(&[1]), ..Launch::new(kernel, &[ITEMS as usize], &args) };
    rig.launch(queue, launch, None)?.ok()
}

/// A buffer with 1,000 in each word.
fn thousands(rig: &Rig) -> Step<ur_mem_handle_t> {
    rig.buffer(&words([1000; ITEMS as usize]))
}

/// A launch that is running, or is next to run, keeps its arguments when its kernel is launched with others.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn keeps_its_arguments_while_it_runs(rig: &Rig) -> CaseResult {
    let (kernel, rounds) = (rig.kernel(&LATE, c"late")?, slow_rounds(rig)?);
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let (input, mut launches) = (thousands(rig)?, Vec::new());
        // The first keeps a CPU's threads busy, so that the second has not started when the third comes.
        for values in [[100, rounds], [200, 0], [300, 0]] {
            launches.push((values, thousands(rig)?));
        }
        for &(values, out) in &launches {
            start(rig, (queue, kernel), input, values, out)?;
        }
        rig.urQueueFinish(queue)?.ok()?;
        launches.into_iter().try_for_each(|([addend, _], out)| {
            racing(holds(rig, out, (0..ITEMS).map(|i| 1000 + addend + i)))
        })
    })
}

/// A launch that is running still reads a buffer that has been released, as with `clReleaseMemObject`.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn keeps_its_buffer_while_it_runs(rig: &Rig) -> CaseResult {
    let (kernel, rounds) = (rig.kernel(&LATE, c"late")?, slow_rounds(rig)?);
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let (owner, out) = (Rig::new(rig)?, thousands(rig)?);
        start(rig, (queue, kernel), thousands(&owner)?, [100, rounds], out)?;
        rig.crash_log.leave_to_chance();
        spoiling_freed_memory(|| drop(owner));
        // New memory may take the place of the old.
        rig.buffer(&[0x17; 4 * ITEMS as usize])?;
        rig.urQueueFinish(queue)?.ok()?;
        let message = "a command loses its buffer to a release, unlike with clReleaseMemObject";
        let seen = rig.read_buffer(out, 4 * ITEMS as usize)?;
        racing(same_bytes(message, &words(1100..1100 + ITEMS), &seen)).map_err(after_release)
    })
}
