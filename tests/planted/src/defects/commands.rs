//! Faults in ordering and in events, at every command that can have them.

use super::prelude::*;
use crate::shims::FUNCTIONS;

const WAITS: &str = "numEventsInWaitList";
const LIST: &str = "phEventWaitList";
const EVENT: &str = "phEvent";
const MARKER: &str = "urEnqueueEventsWait";
const BARRIER: &str = "urEnqueueEventsWaitWithBarrier";

/// The sound library has no pipes, and other files have the defects of the rest.
pub fn is_command(function: &&Function) -> bool {
    let absent = ["Pipe", "GlobalVariable", "CommandBuffer"];
    (function.name.starts_with("urEnqueue") || function.name == "urBindlessImagesImageCopyExp")
        && !absent.iter().any(|part| function.name.contains(part))
}

pub fn all() -> Vec<Defect> {
    let mut all = markers();
    for function in FUNCTIONS.iter().filter(is_command) {
        let name = function.name;
        all.extend(of_events(name));
        if function.params.contains(&LIST) {
            // A timestamp has no use without its event.
            all.extend(of_wait_lists(name).into_iter().take(if name.contains("Timestamp") {
                1
            } else {
                2
            }));
        } else {
            all.push(needs(name, EVENT).caught_by("needs_no_event"));
        }
        let blocking = function.params.iter().find(|param| param.starts_with("blocking"));
        all.extend(
            blocking.map(|b| misreads(name, "never-blocks", b, |_| 0).caught_by("blocks").race()),
        );
    }
    all
}

pub fn unlisted(call: &Call) -> Done {
    call.with(WAITS, 0).with(LIST, 0).forward()
}

/// Makes the call in a new queue, which is never released.
pub fn elsewhere(call: &Call) -> Done {
    call.with("hQueue", another_queue(call)?).forward()
}

/// A new queue like that of the call.
pub fn another_queue(call: &Call) -> Result<u64, Code> {
    let context = call.related("urQueueGetInfo", ur_queue_info_t::CONTEXT)?;
    let (device, mut queue) = (call.related("urQueueGetInfo", ur_queue_info_t::DEVICE)?, 0u64);
    call.other("urQueueCreate", &[context, device, 0, out(&mut queue)]).forward().map(|()| queue)
}

fn of_wait_lists(function: &'static str) -> [Defect; 2] {
    [
        misreads(function, "waits-for-two-events-at-most", WAITS, |count| count.min(2))
            .caught_by("waits_for_its_list")
            .race(),
        defect(function, "waits-only-if-it-has-an-event", |c| match c.arg(EVENT) {
            0 => unlisted(c),
            _ => c.forward(),
        })
        .caught_by("needs_no_event")
        .race(),
    ]
}

/// The event of the latest such command answers `query` of `getter` with `number`.
fn event_says(
    function: &'static str,
    name: &str,
    getter: &'static str,
    query: Option<u64>,
    number: u64,
) -> Defect {
    let hook = move |c: &Call| match c.is(function) {
        true => mark(c, EVENT),
        false if is_marked(c.words[0]) && query.is_none_or(|query| query == c.arg(QUERY)) => {
            c.reply_number(number)
        }
        false => c.forward(),
    };
    defect(function, name, hook).also(getter)
}

fn of_events(function: &'static str) -> [Defect; 4] {
    let status = Some(word(ur_event_info_t::COMMAND_EXECUTION_STATUS));
    let pending = word(ur_event_status_t::SUBMITTED);
    let stand_in = if function == MARKER { BARRIER } else { MARKER };
    [
        defect(function, "leaves-its-queue", elsewhere).caught_by("keeps_its_place").race(),
        defect(function, "gives-the-event-of-a-marker", move |c| {
            c.with(EVENT, out(&mut 0u64)).forward()?;
            c.other(stand_in, &[c.words[0], 0, 0, c.arg(EVENT)]).forward()
        })
        .caught_by("event_describes_it")
        .saying("another command's type"),
        event_says(function, "never-signals", "urEventGetInfo", status, pending)
            .caught_by("event_completes"),
        event_says(function, "has-earlier-times", "urEventGetProfilingInfo", None, 0)
            .caught_by("has_its_own_times"),
    ]
}

fn markers() -> Vec<Defect> {
    let idle = |function| {
        defect(function, "takes-an-empty-list-for-nothing", |c| match c.arg(WAITS) {
            0 => elsewhere(c),
            _ => c.forward(),
        })
    };
    let deaf = |function| defect(function, "drops-the-wait-list", unlisted);
    vec![
        idle(MARKER).caught_by("empty_list_waits_for_all").race(),
        idle(BARRIER).caught_by("empty_list_covers_the_queue").race(),
        idle("urEnqueueEventsWaitWithBarrierExt").caught_by("is_a_barrier").race(),
        deaf(MARKER).caught_by("holds_back_an_in_order_queue").race(),
        deaf(BARRIER).caught_by("holds_back_later_commands").race(),
        deaf(LAUNCH).caught_by("reads_after_its_wait_list").race(),
        defect(BARRIER, "lets-reads-pass", |c| match c.is(BARRIER) || c.arg("blockingRead") != 0 {
            true => c.forward(),
            false => elsewhere(c),
        })
        .also("urEnqueueMemBufferRead")
        .caught_by("divides_an_out_of_order_queue")
        .race(),
        misreads(MARKER, "has-room-for-64-events", WAITS, |count| count.min(64))
            .caught_by("relays_a_long_list")
            .race(),
    ]
}
