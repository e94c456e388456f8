//! Releases that harm a command which has not run yet.

use std::sync::Mutex;

use super::{commands::elsewhere, prelude::*};

pub fn all() -> Vec<Defect> {
    vec![
        reuses_a_buffer().caught_by("spares_commands_in_flight").race(),
        cancels_a_launch().caught_by("launches_outlive_it").race(),
        ends_a_wait().caught_by("leaves_the_command_running").race(),
    ]
}

/// Zeroes the first word of `buffer`.
fn clearing(call: &Call, queue: u64, buffer: u64) -> Call {
    static ZERO: u32 = 0;
    call.other(
        "urEnqueueMemBufferWrite",
        &[queue, buffer, 1, 0, 4, word(std::ptr::from_ref(&ZERO)), 0, 0, 0],
    )
}

/// The source of a copy is someone else's as soon as it is released.
fn reuses_a_buffer() -> Defect {
    static COPY: Mutex<[u64; 2]> = Mutex::new([0; 2]);
    let hook = |c: &Call| {
        let mut copy = COPY.lock().unwrap();
        match *copy {
            _ if !c.is("urMemRelease") => *copy = [c.arg("hQueue"), c.arg("hBufferSrc")],
            [queue, source] if source == c.words[0] => elsewhere(&clearing(c, queue, source))?,
            _ => {}
        }
        c.forward()
    };
    defect("urMemRelease", "reuses-the-storage-at-once", hook).also("urEnqueueMemBufferCopy")
}

/// A launch that is still in its queue leaves no result.
fn cancels_a_launch() -> Defect {
    static LAST: Mutex<[u64; 3]> = Mutex::new([0; 3]);
    let hook = |c: &Call| {
        let mut last = LAST.lock().unwrap();
        let [queue, kernel, buffer] = *last;
        if c.is(LAUNCH) {
            let first = c.read::<ur_exp_kernel_arg_properties_t>("pArgs", 0);
            // SAFETY: any word of the union is a number, and the first is the buffer.
            let buffer = first.map_or(0, |first| word(unsafe { first.value.memObjTuple.hMem }));
            *last = [c.arg("hQueue"), c.arg("hKernel"), buffer];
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
