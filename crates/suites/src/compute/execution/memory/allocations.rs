//! The largest allocations that are fair to the rest of the machine.

use std::{
    env,
    fs::{self, File, TryLockError},
    thread,
    time::Duration,
};

use crate::compute::execution::prelude::*;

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
