//! The largest allocations that are fair to the rest of the machine.

use std::{
    env,
    fs::{self, File, TryLockError},
    thread,
    time::Duration,
};

use urcts_target::Reply;

use crate::{
    compute::execution::prelude::*,
    fixtures::rig::{UsmKind, pattern, same_bytes},
};

/// A kernel touches one word in so many bytes.
const PAGE: u64 = 4096;

/// Waits until no other worker makes such allocations, and keeps them waiting until the rig has freed
/// its memory. The lock is on the program's own file, where the file system has locks.
fn take_a_turn(rig: &Rig) {
    let Ok(program) = env::current_exe().and_then(File::open) else { return };
    let mut pauses = 0;
    while matches!(program.try_lock(), Err(TryLockError::WouldBlock)) {
        // The other case has a timeout of its own.
        pauses += 1;
        rig.crash_log.advance(0, pauses);
        thread::sleep(Duration::from_millis(100));
    }
    rig.keep(program);
}

/// Half of the device's free memory, or a quarter of all if it cannot tell. Where that is the host's
/// memory too, at most a quarter of what this process could still get.
fn budget(rig: &Rig) -> Step<u64> {
    require(is_full(rig), NotApplicable, "only --depth full makes the largest allocations")?;
    take_a_turn(rig);
    let all = rig.number(rig.device, Info::GLOBAL_MEM_SIZE)?;
    let free = rig.optional(rig.device, Info::GLOBAL_MEM_FREE)?;
    let share = free.map_or(all / 4, |free| free.min(all) / 2);
    let is_cpu = rig.named::<_, ur_device_type_t>(rig.device, Info::TYPE)? == ur_device_type_t::CPU;
    let is_hosts = is_cpu || rig.advertises(Info::HOST_UNIFIED_MEMORY)?;
    Ok(if is_hosts { share.min(host_memory() / 4) } else { share })
}

/// What the system has available, within the limit of the container.
fn host_memory() -> u64 {
    let number = |path: &str, label: &str| {
        let text = fs::read_to_string(path).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let available = number("/proc/meminfo", "MemAvailable:").map_or(0, |it| it << 10);
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    limits.iter().filter_map(|path| number(path, "")).fold(available, u64::min)
}

/// Marks the last word of each page of each buffer, and only then reads the marks with another launch.
fn hold_data(rig: &Rig, sizes: &[u64]) -> CaseResult {
    require(
        sizes.first().is_some_and(|&it| it >= PAGE),
        Untested,
        "the device has no free memory",
    )?;
    let kernel = kernel(rig, |k| {
        let [memory, marks] = [(); 2].map(|()| k.parameter(Type::U64.global()));
        let (first, page) = (k.parameter(Type::U64), k.global_id(0));
        let word = memory.element((page + 1u64) * (PAGE / 8) - 1u64);
        k.if_else(
            first.eq(0u64),
            || marks.store(page, word.load(0)),
            || word.store(0, first + page),
        );
    })?;
    let pages: Vec<_> =
        sizes.iter().map(|size| (size / PAGE) as usize).filter(|&it| it > 0).collect();
    let first = |index: usize| (index as u64 + 1) << 40;
    let (mut buffers, steps) = (Vec::new(), 2 * pages.len() as u64);
    for (index, &count) in pages.iter().enumerate() {
        let (buffer, marks) =
            (rig.new_buffer(count * PAGE as usize)?, Data::blank(rig, Type::U64, count)?);
        rig.run(Launch::new(kernel, &[count], &[buffer.into(), marks.arg(), first(index).into()]))?;
        buffers.push((buffer, marks));
        rig.crash_log.advance(index as u64 + 1, steps);
    }
    buffers.into_iter().zip(&pages).enumerate().try_for_each(
        |(index, ((buffer, marks), &count))| {
            rig.run(Launch::new(kernel, &[count], &[buffer.into(), marks.arg(), 0u64.into()]))?;
            rig.crash_log.advance((pages.len() + index + 1) as u64, steps);
            // The sizes follow the free memory, which differs from run to run.
            racing(marks.holds(rig, "a large buffer loses data", (first(index)..).take(count)))
        },
    )
}

/// A buffer of `MAX_MEM_ALLOC_SIZE`, or of half of the free memory if that is less,
/// holds data in every page. It runs only at full depth.
#[case(Compute("memory", "allocations"), Spec)]
fn single(rig: &Rig) -> CaseResult {
    hold_data(rig, &[budget(rig)?.min(rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)?)])
}

/// Buffers that together take half of the free memory hold data in every page. It
/// runs only at full depth.
#[case(Compute("memory", "allocations"), Spec)]
fn total(rig: &Rig) -> CaseResult {
    let budget = budget(rig)?;
    let size =
        rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)?.min(budget / 8).max(budget / 1024).max(1);
    hold_data(rig, &vec![size; (budget / size) as usize])
}

/// Past any offset or size of 32 bits.
const HUGE: usize = (4 << 30) + (64 << 10);
const SAMPLE: usize = 256;

/// Fills memory of [`HUGE`] bytes, and samples it on either side of each limit of 32 bits. Then it moves
/// some bytes to the far end and back.
fn reaches_its_end(
    fill: impl Fn(&[u8], usize, usize) -> Step<Reply>,
    copy: impl Fn(usize, usize) -> Step<Reply>,
    read: impl Fn(usize) -> Step<Vec<u8>>,
) -> CaseResult {
    const WRONG: &str = "a command misses its range in memory of over 4 GiB";
    let (unit, far) = (pattern(1, 16), HUGE - SAMPLE);
    fill(&unit, 0, HUGE)?.ok()?;
    for offset in [0, (2 << 30) - SAMPLE / 2, (4 << 30) - SAMPLE / 2, far] {
        same_bytes(WRONG, &unit.repeat(SAMPLE / 16), &read(offset)?)?;
    }
    let marks = [0x3c; SAMPLE];
    fill(&marks[..4], far, SAMPLE)?.ok()?;
    same_bytes(WRONG, &unit.repeat(SAMPLE / 16), &read(far % (4 << 30))?)?;
    copy(far, 0)?.ok()?;
    same_bytes(WRONG, &marks, &read(0)?)
}

fn require_room(rig: &Rig) -> CaseResult {
    let room = budget(rig)?.min(rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)?);
    require(room >= HUGE as u64, NotApplicable, "the device has no room for over 4 GiB at once")
}

/// Fills, copies and reads reach past 4 GiB in a buffer. It runs only at full depth.
#[case(Compute("memory", "allocations"), Spec)]
fn buffer_past_4_gib(rig: &Rig) -> CaseResult {
    require_room(rig)?;
    let (queue, it) = (rig.queue, rig.new_buffer(HUGE)?);
    reaches_its_end(
        |unit, at, size| {
            rig.urEnqueueMemBufferFill(queue, it, unit, unit.len(), at, size, 0, Null, Null)
        },
        |from, to| rig.urEnqueueMemBufferCopy(queue, it, it, from, to, SAMPLE, 0, Null, Null),
        |at| {
            let host = rig.blank(SAMPLE);
            rig.urEnqueueMemBufferRead(queue, it, true, at, SAMPLE, host, 0, Null, Null)?.ok()?;
            host.checked_bytes()
        },
    )
}

/// Fills and copies reach past 4 GiB in device USM. It runs only at full depth.
#[case(Compute("memory", "allocations"), Spec)]
fn usm_past_4_gib(rig: &Rig) -> CaseResult {
    require_room(rig)?;
    let (queue, it) = (rig.queue, rig.new_usm(UsmKind::Device, HUGE)?);
    reaches_its_end(
        |unit, at, size| {
            rig.urEnqueueUSMFill(queue, it.at(at), unit.len(), unit, size, 0, Null, Null)
        },
        |from, to| {
            rig.urEnqueueUSMMemcpy(queue, false, it.at(to), it.at(from), SAMPLE, 0, Null, Null)
        },
        |at| {
            let host = rig.blank(SAMPLE);
            rig.urEnqueueUSMMemcpy(queue, true, host, it.at(at), SAMPLE, 0, Null, Null)?.ok()?;
            host.checked_bytes()
        },
    )
}
