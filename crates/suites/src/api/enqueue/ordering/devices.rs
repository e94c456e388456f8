//! Commands on one device whose input was written, and whose result is read, on another.

use super::every_command::Commands;
use urcts_target::built;

use crate::fixtures::capabilities::is_core;
use crate::fixtures::scene::{Command, Memory, Scene};
use crate::fixtures::{
    pair::Pair,
    prelude::*,
    rig::image::require_images,
    work::{Delay, IN_ORDER, has_ended},
};

/// The spec moves memory objects between devices, and not USM. A mapping is made before its command.
const ON_OBJECTS: Commands = Commands(|command| {
    let sides = [command.reads, command.writes];
    is_core(&built().functions[command.function])
        && !sides.iter().any(|side| matches!(side, Memory::Usm(_) | Memory::Mapping))
});

/// In a context of two devices, it follows a wait list of the other's events and sees what the other
/// wrote. The other then sees its result, whether it has an event or a later marker stands for it.
#[case(ON_OBJECTS, Spec)]
fn crosses_devices(rig: &Rig, command: &Command) -> CaseResult {
    const EARLY: &str =
        "a command does not follow, or is not seen by, another device of its context";
    let pair = Pair::new(rig)?;
    let [writer, own] = &pair.rigs;
    if [command.reads, command.writes].contains(&Memory::Image) {
        require_images(writer)?;
    }
    let (delay, queue) = (Delay::of_copies(writer)?, own.add_queue(IN_ORDER)?);
    [true, false].into_iter().try_for_each(|has_event| {
        let mut scene = Scene::unprepared(own, command)?;
        // Whatever is slow the first time, such as building a kernel, comes before the delay.
        Scene::ready(own, command)?.submit(own.queue, false, &[])?;
        let made = own.past_event()?;
        writer.urEnqueueEventsWait(writer.queue, 1, &[*made][..], Null)?.ok()?;

        let slow = scene.prepare(&delay, writer.queue)?;
        writer.urQueueFlush(writer.queue)?.ok()?;
        let event = if has_event {
            scene.enqueue(queue, false, &[*slow])?
        } else {
            scene.submit(queue, false, &[*slow])?;
            own.event(|event| own.urEnqueueEventsWait(queue, 0, Null, event))?
        };
        own.urQueueFlush(queue)?.ok()?;
        own.wait(&[*event])?;
        has_ended(own, *slow, EARLY)?;
        writer.urEnqueueEventsWait(writer.queue, 1, &[*event][..], Null)?.ok()?;
        scene.rig = writer;
        scene.has_result(EARLY).during(if has_event { "with an event" } else { "with no event" })
    })
}
