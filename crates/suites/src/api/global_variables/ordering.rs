//! When a read or a write of a global variable runs, and what its event says.

use urcts_api::ur_event_info_t as Info;
use urcts_target::Fenced;

use self::Direction::{Read, Write};
use super::Variables;
use crate::{
    declare::{Catalogue, Heading, Setting, Subject},
    fixtures::{
        prelude::*,
        rig::{Event, host::poke},
        variables::LARGE,
        work::{Delay, IN_ORDER, Waits, is_complete, list},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

/// The subject of a case that holds for both functions.
struct ReadAndWrite;

impl Subject<fn(&Rig, Direction) -> CaseResult> for ReadAndWrite {
    fn declare(
        self,
        catalogue: &mut Catalogue<'_>,
        heading: Heading<'_>,
        case: fn(&Rig, Direction) -> CaseResult,
    ) {
        for (function, direction) in [
            ("urEnqueueDeviceGlobalVariableRead", Read),
            ("urEnqueueDeviceGlobalVariableWrite", Write),
        ] {
            let body = Rig::body(Box::new(move |rig| case(rig, direction)));
            catalogue.add_api(function, heading, body);
        }
    }
}

/// A copy between the whole of [`LARGE`] and host memory.
struct Transfer<'a> {
    variables: &'a Variables<'a>,
    direction: Direction,
    host: &'a Fenced,
}

impl<'a> Transfer<'a> {
    /// What the host memory holds at first.
    fn own() -> Vec<u8> {
        pattern(1, LARGE.size)
    }

    fn new(variables: &'a Variables<'a>, direction: Direction) -> Self {
        Self { variables, direction, host: variables.rig.host(&Self::own()) }
    }

    fn enqueue(&self, queue: ur_queue_handle_t, blocking: bool, waits: Waits<'_>) -> Step<Event> {
        let (&Variables { rig, program }, (count, waits)) = (self.variables, list(waits));
        let (name, size, host) = (LARGE.name, LARGE.size, self.host);
        rig.event(|event| match self.direction {
            Read => rig.urEnqueueDeviceGlobalVariableRead(
                queue, program, name, blocking, size, 0, host, count, waits, event,
            ),
            Write => rig.urEnqueueDeviceGlobalVariableWrite(
                queue, program, name, blocking, size, 0, host, count, waits, event,
            ),
        })
    }

    /// It must have run by now, after the kernel of [`late_change`].
    fn has_result(&self, message: &str) -> CaseResult {
        let judged = match self.direction {
            Read => same_bytes(message, &LARGE.changed(), &self.host.checked_bytes()?),
            Write => self.variables.holds(LARGE, &Self::own(), message),
        };
        // How many bytes are wrong depends on a race.
        judged.map_err(|mut stop| {
            stop.cause.extent = None;
            stop
        })
    }
}

/// Enqueues slow work, and then a kernel that changes [`LARGE`]. Returns the kernel's event.
fn late_change(
    variables: &Variables<'_>,
    delay: &Delay<'_>,
    queue: ur_queue_handle_t,
) -> Step<Event> {
    let rig = variables.rig;
    let source = rig.buffer(&LARGE.changed())?;
    variables.write(LARGE, 0, &LARGE.initial())?;
    delay.enqueue(queue)?;
    let event = variables.start(queue, "set", LARGE, source)?;
    // OpenCL asks for this before another queue waits, and the spec does not say otherwise.
    rig.urQueueFlush(queue)?.ok().map(|()| event)
}

/// It runs only when an event of another queue in its wait list is complete.
#[case(ReadAndWrite, Spec)]
fn waits_for_its_list(rig: &Rig, direction: Direction) -> CaseResult {
    const EARLY: &str = "a command does not wait for its whole wait list";
    let (variables, delay) = (Variables::new(rig)?, Delay::new(rig)?);
    let (queue, other) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    delay.until_telling(|| {
        let transfer = Transfer::new(&variables, direction);
        let slow = late_change(&variables, &delay, other)?;
        let event = transfer.enqueue(queue, false, &[*slow])?;
        rig.urQueueFlush(queue)?.ok()?;
        delay.gauge()?;
        rig.wait(&[*event, *slow])?;
        transfer.has_result(EARLY)
    })
}

/// When it blocks, it has finished on return. As in OpenCL, a write need only be done with the host's
/// memory.
#[case(ReadAndWrite, Spec)]
fn blocks(rig: &Rig, direction: Direction) -> CaseResult {
    let (variables, delay) = (Variables::new(rig)?, Delay::new(rig)?);
    let queue = rig.add_queue(IN_ORDER)?;
    delay.until_telling(|| {
        let transfer = Transfer::new(&variables, direction);
        let _slow = late_change(&variables, &delay, queue)?;
        delay.gauge()?;
        let _event = transfer.enqueue(queue, true, &[])?;
        if direction == Write {
            // SAFETY: it has this many bytes, in cells. A target that still reads them is at fault.
            unsafe { poke(transfer.host.at(0), &LARGE.initial()) };
            rig.urQueueFinish(queue)?.ok()?;
        }
        transfer.has_result("a blocking command returns before it has finished")?;
        rig.urQueueFinish(queue)?.ok()
    })
}

/// Its event completes, and has the command's type and queue.
#[case(ReadAndWrite, Spec)]
fn event_describes_it(rig: &Rig, direction: Direction) -> CaseResult {
    let variables = Variables::new(rig)?;
    let event = Transfer::new(&variables, direction).enqueue(rig.queue, false, &[])?;
    rig.wait(&[*event])?;
    is_complete(rig, *event, "an event is not complete after a wait for it")?;
    let queue = rig.get(*event, Info::COMMAND_QUEUE)?;
    listing::same("an event names another queue", &[rig.queue], &[queue])?;
    let kind = match direction {
        Read => ur_command_t::DEVICE_GLOBAL_VARIABLE_READ,
        Write => ur_command_t::DEVICE_GLOBAL_VARIABLE_WRITE,
    };
    ensure_eq("an event has another command's type", kind, rig.named(*event, Info::COMMAND_TYPE)?)
}
