//! Releases that harm a command which has not run yet.

use std::sync::Mutex;

use super::{commands::elsewhere, prelude::*};

/// The commands whose second parameter is a memory object that they read.
const READERS: [&str; 6] = [
    "urEnqueueMemBufferRead",
    "urEnqueueMemBufferReadRect",
    "urEnqueueMemBufferCopy",
    "urEnqueueMemBufferCopyRect",
    "urEnqueueMemImageRead",
    "urEnqueueMemImageCopy",
];

pub fn all() -> Vec<Defect> {
    let readers = READERS.into_iter().chain([LAUNCH]);
    let others = [
        reuses_the_source("urEnqueueMemBufferCopy", "reuses-the-storage-at-once")
            .caught_by("urMemRelease/spares_commands_in_flight"),
        cancels_a_launch().caught_by("launches_outlive_it"),
        ends_a_wait().caught_by("leaves_the_command_running"),
    ];
    let each =
        readers.map(|it| reuses_the_source(it, "loses-its-source").caught_by("keeps_its_source"));
    let running = reuses_the_source(LAUNCH, "loses-its-buffer-while-it-runs")
        .caught_by("keeps_its_buffer_while_it_runs");
    each.chain(others).chain([running]).map(Defect::race).collect()
}

/// Zeroes the first word of `buffer`.
fn clearing(call: &Call, queue: u64, buffer: u64) -> Call {
    static ZERO: u32 = 0;
    call.other(
        "urEnqueueMemBufferWrite",
        &[queue, buffer, 1, 0, 4, word(std::ptr::from_ref(&ZERO)), 0, 0, 0],
    )
}

/// The source of a command is someone else's as soon as it is released.
fn reuses_the_source(function: &'static str, name: &str) -> Defect {
    static LATEST: Mutex<[u64; 2]> = Mutex::new([0; 2]);
    static PIXEL: [ur_rect_region_t; 2] = [
        ur_rect_region_t { width: 0, height: 0, depth: 0 },
        ur_rect_region_t { width: 1, height: 1, depth: 1 },
    ];
    let hook = move |c: &Call| {
        let mut latest = LATEST.lock().unwrap();
        match *latest {
            _ if c.is(LAUNCH) => *latest = [c.words[0], buffer_argument(c, 1)],
            _ if c.is(function) => *latest = [c.words[0], c.words[1]],
            [queue, source] if source == c.words[0] && function.contains("Image") => {
                let [zeros, one] = PIXEL.each_ref().map(|it| word(std::ptr::from_ref(it)));
                elsewhere(&c.other(
                    "urEnqueueMemImageWrite",
                    &[queue, source, 1, zeros, one, 0, 0, zeros, 0, 0, 0],
                ))?;
            }
            [queue, source] if source == c.words[0] => elsewhere(&clearing(c, queue, source))?,
            _ => {}
        }
        c.forward()
    };
    defect(function, name, hook).also("urMemRelease")
}

fn buffer_argument(launch: &Call, index: isize) -> u64 {
    let is_given = index < launch.arg("numArgs") as isize;
    let argument = is_given.then(|| launch.read::<ur_exp_kernel_arg_properties_t>("pArgs", index));
    // SAFETY: any word of the union is a number, and the first is the buffer.
    argument.flatten().map_or(0, |it| word(unsafe { it.value.memObjTuple.hMem }))
}

/// A launch that is still in its queue leaves no result.
fn cancels_a_launch() -> Defect {
    static LAST: Mutex<[u64; 3]> = Mutex::new([0; 3]);
    let hook = |c: &Call| {
        let mut last = LAST.lock().unwrap();
        let [queue, kernel, buffer] = *last;
        if c.is(LAUNCH) {
            *last = [c.arg("hQueue"), c.arg("hKernel"), buffer_argument(c, 0)];
        } else if kernel == c.words[0] {
            let (mut is_empty, query) = (0u8, word(ur_queue_info_t::EMPTY));
            c.other("urQueueGetInfo", &[queue, query, 1, out(&mut is_empty), 0]).forward()?;
            if is_empty == 0 {
                clearing(c, queue, buffer).forward()?;
            }
        }
        c.forward()
    };
    defect("urKernelRelease", "cancels-its-launch", hook).also(LAUNCH)
}

/// A read that waits for an event goes ahead when that event is released.
fn ends_a_wait() -> Defect {
    const READ: &str = "urEnqueueMemBufferRead";
    static WAITING: Mutex<Option<(u64, Vec<u64>)>> = Mutex::new(None);
    let hook = |c: &Call| {
        if !c.is(READ) {
            let due = WAITING.lock().unwrap().take_if(|(event, _)| *event == c.words[0]);
            return due
                .map_or(Ok(()), |(_, words)| elsewhere(&c.other(READ, &words)))
                .and(c.forward());
        }
        let Some(event) = c.read("phEventWaitList", 0) else { return c.forward() };
        let unlisted = c.with("numEventsInWaitList", 0).with("phEventWaitList", 0);
        *WAITING.lock().unwrap() =
            Some((event, unlisted.with("blockingRead", 1).with("phEvent", 0).words));
        let marker =
            ["hQueue", "numEventsInWaitList", "phEventWaitList", "phEvent"].map(|it| c.arg(it));
        c.other("urEnqueueEventsWait", &marker).forward()
    };
    defect("urEventRelease", "ends-the-waits-for-it", hook).also(READ)
}
