//! What holds for every row of [`super::commands`], and for the commands of experimental features.

use urcts_api::ur_event_info_t as Info;
use urcts_target::built;

use crate::fixtures::scene::{Command, EXPERIMENTAL_COMMANDS, Scene};
use crate::{
    declare::{Catalogue, Heading, Setting, Subject},
    fixtures::{
        prelude::*,
        profiling::Times,
        work::{
            Delay, IN_ORDER, MODES, OUT_OF_ORDER, has_ended, in_each_queue, is_complete, quick,
        },
    },
};

/// The commands for which this is true.
pub struct Commands(pub fn(&Command) -> bool);

const EVERY_COMMAND: Commands = Commands(|_| true);
const BLOCKING: Commands = Commands(|command| has_parameter(command, "blocking"));
pub const WITH_A_WAIT_LIST: Commands =
    Commands(|command| has_parameter(command, "phEventWaitList"));
const WITH_AN_OPTIONAL_EVENT: Commands = Commands(has_an_optional_event);

fn has_an_optional_event(command: &Command) -> bool {
    let params = &built().functions[command.function].params;
    params.iter().any(|param| param.name == "phEvent" && param.notes.optional)
}

fn has_parameter(command: &Command, start: &str) -> bool {
    built().functions[command.function].params.iter().any(|param| param.name.starts_with(start))
}

impl Subject<fn(&Rig, &Command) -> CaseResult> for Commands {
    fn declare(
        self,
        catalogue: &mut Catalogue<'_>,
        heading: Heading<'_>,
        case: fn(&Rig, &Command) -> CaseResult,
    ) {
        for command in super::commands::ALL.into_iter().filter(|command| self.0(command)) {
            let body = Rig::body(Box::new(move |rig| case(rig, command)));
            catalogue.add_api(command.function, heading, body);
        }
        for command in EXPERIMENTAL_COMMANDS.iter().filter(|command| self.0(command)) {
            let check = move |cx: &Cx| {
                cx.require_for(command.function)?;
                case(&Rig::new(cx)?, command)
            };
            catalogue.add_api(command.function, heading, Cx::body(Box::new(check)));
        }
    }
}

/// It runs only when every event of its wait list is
/// complete, be that of another queue or of its own out-of-order queue.
#[case(WITH_A_WAIT_LIST, Spec)]
fn waits_for_its_list(rig: &Rig, command: &Command) -> CaseResult {
    const EARLY: &str = "a command does not wait for its whole wait list";
    let delay = Delay::new(rig)?;
    let (own, other) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    let unordered = rig.add_queue(OUT_OF_ORDER).unless_skipped()?;
    let middle = unordered.map_or((other, own), |queue| (queue, queue));
    for (position, (busy, queue)) in [(other, own), middle, (other, own)].into_iter().enumerate() {
        delay.until_telling(|| {
            let scene = Scene::unprepared(rig, command)?;
            let done = [quick(rig, rig.queue)?, quick(rig, queue)?];
            rig.finish()?;
            let slow = scene.prepare(&delay, busy)?;
            // OpenCL asks for this before another queue waits, and the spec does not say otherwise.
            rig.urQueueFlush(busy)?.ok()?;
            let mut waits = vec![*done[0], *done[1]];
            waits.insert(position, *slow);
            let event = scene.enqueue(queue, false, &waits)?;
            rig.urQueueFlush(queue)?.ok()?;
            delay.gauge()?;
            rig.wait(&[*event])?;
            has_ended(rig, *slow, EARLY)
                .and_then(|()| scene.has_result(EARLY))
                .during(format_args!("with slow work as event {} of 3", position + 1))
        })?;
    }
    Ok(())
}

/// In an in-order queue it runs after the earlier commands, and a later one ends
/// after it.
#[case(EVERY_COMMAND, Spec)]
fn keeps_its_place(rig: &Rig, command: &Command) -> CaseResult {
    const EARLY: &str = "a command overtakes another in an in-order queue";
    let delay = Delay::new(rig)?;
    let (queue, done) = (rig.add_queue(IN_ORDER)?, quick(rig, rig.queue)?);
    // A wait list adds to the queue's order, and does not replace it.
    [&[][..], &[*done]].into_iter().try_for_each(|waits| {
        delay.until_telling(|| {
            let scene = Scene::unprepared(rig, command)?;
            let slow = scene.prepare(&delay, queue)?;
            let (event, later) = (scene.enqueue(queue, false, waits)?, quick(rig, queue)?);
            rig.urQueueFlush(queue)?.ok()?;
            delay.gauge()?;
            rig.wait(&[if waits.is_empty() { *event } else { *later }])?;
            has_ended(rig, *event, EARLY)?;
            has_ended(rig, *slow, EARLY)?;
            scene.has_result(EARLY)
        })
    })
}

/// Whether the spec has no type for the command, so that we infer that of its like in the core API.
fn borrows_its_type(command: &Command) -> bool {
    let mut core = super::commands::ALL.into_iter();
    core.any(|it| it.kind == command.kind && it.function != command.function)
}

/// Its event has the command's type, queue and context.
#[case(EVERY_COMMAND, Spec)]
fn event_describes_it(rig: &Rig, command: &Command) -> CaseResult {
    let queue = rig.add_queue(IN_ORDER)?;
    let (scene, earlier) = (Scene::ready(rig, command)?, quick(rig, rig.queue)?);
    rig.finish()?;
    let event = scene.enqueue(queue, false, &[*earlier])?;
    let describe = || {
        listing::same(
            "an event names another queue",
            &[queue],
            &[rig.get(*event, Info::COMMAND_QUEUE)?],
        )?;
        listing::same(
            "an event names another context",
            &[rig.context],
            &[rig.get(*event, Info::CONTEXT)?],
        )?;
        let kind = rig.named(*event, Info::COMMAND_TYPE)?;
        let is_its_own = ensure_eq("an event has another command's type", command.kind, kind);
        if borrows_its_type(command) { inferred(is_its_own) } else { is_its_own }
    };
    describe()?;
    rig.wait(&[*event])?;
    describe().during("once it is complete")?;
    scene.has_result("a command's event completes without its result")
}

/// With an empty wait list, in any kind of queue, its event completes and its result
/// is then there.
#[case(EVERY_COMMAND, Spec)]
fn event_completes(rig: &Rig, command: &Command) -> CaseResult {
    in_each_queue(rig, &MODES, |queue| {
        let scene = Scene::ready(rig, command)?;
        let event = scene.enqueue(queue, false, &[])?;
        rig.wait(&[*event])?;
        is_complete(rig, *event, "an event is not complete after a wait for it")?;
        scene.has_result("a command's event completes without its result")?;
        event.release()
    })
}

/// It needs no event, and then still follows its wait list.
#[case(WITH_AN_OPTIONAL_EVENT, Spec)]
fn needs_no_event(rig: &Rig, command: &Command) -> CaseResult {
    const EARLY: &str = "a command with no event does not run after its wait list";
    let delay = Delay::new(rig)?;
    let (queue, other) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    // Advice has no wait list.
    let busy = if command.kind == ur_command_t::USM_ADVISE { queue } else { other };
    // This comes first, since a queue's first command may be too slow to overtake anything.
    let scene = Scene::ready(rig, command)?;
    scene.submit(queue, false, &[])?;
    rig.urQueueFinish(queue)?.ok()?;
    scene.has_result("a command with no event leaves no result")?;
    delay.until_telling(|| {
        let scene = Scene::unprepared(rig, command)?;
        let slow = scene.prepare(&delay, busy)?;
        rig.urQueueFlush(busy)?.ok()?;
        scene.submit(queue, false, &[*slow])?;
        rig.urQueueFlush(queue)?.ok()?;
        delay.gauge()?;
        rig.urQueueFinish(queue)?.ok()?;
        has_ended(rig, *slow, EARLY)?;
        scene.has_result(EARLY)
    })
}

/// When it blocks, it has finished on return. As in OpenCL, a write
/// from host memory need only be done with that memory.
#[case(BLOCKING, Spec)]
fn blocks(rig: &Rig, command: &Command) -> CaseResult {
    const EARLY: &str = "a blocking command returns before it has finished";
    let delay = Delay::new(rig)?;
    let (queue, other) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    let attempt = |busy| {
        let scene = Scene::unprepared(rig, command)?;
        let slow = scene.prepare(&delay, busy)?;
        rig.urQueueFlush(busy)?.ok()?;
        delay.gauge()?;
        let event = match (busy == queue, has_an_optional_event(command)) {
            (true, true) => scene.submit(queue, true, &[]).map(|()| None),
            (true, false) => scene.enqueue(queue, true, &[]).map(Some),
            (false, _) => scene.enqueue(queue, true, &[*slow]).map(Some),
        }?;
        if scene.spoil_host_source() {
            rig.urQueueFinish(queue)?.ok()?;
        }
        has_ended(rig, *slow, EARLY)?;
        scene.has_result(EARLY)?;
        let Some(event) = event else { return Ok(()) };
        rig.wait(&[*event])?;
        is_complete(rig, *event, "an event is not complete after a wait for it")
    };
    delay.until_telling(|| attempt(queue)).during("after slow work")?;
    delay.until_telling(|| attempt(other)).during("with a wait list")
}

/// In a profiling queue its times are in order, and are its own: it starts after the
/// previous command has ended, and ends before the next one starts.
#[case(EVERY_COMMAND, Spec)]
fn has_its_own_times(rig: &Rig, command: &Command) -> CaseResult {
    let queue = rig.add_queue(ur_queue_flags_t::PROFILING_ENABLE)?;
    let (scene, delay) = (Scene::ready(rig, command)?, Delay::new(rig)?);
    let events = [delay.enqueue(queue)?, scene.enqueue(queue, false, &[])?, quick(rig, queue)?];
    rig.wait(&[*events[0], *events[1], *events[2]])?;
    let [before, own, after] = events.each_ref().map(|event| Times::of(rig, **event));
    let own = own?;
    own.are_in_order()?;
    own.follow(&before?)?;
    after?.follow(&own)?;
    scene.has_result("a command's event completes without its result")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_with_an_event_is_a_row() {
        let rows = super::super::commands::ALL.into_iter().chain(EXPERIMENTAL_COMMANDS.iter());
        let rows = Vec::from_iter(rows.map(|command| command.function));
        let has = |function: &str, name| built().functions[function].position(name).is_some();
        let mut others = Vec::from_iter(built().functions.keys().filter(|function| {
            has(function, "hQueue")
                && has(function, "phEvent")
                && !rows.contains(&function.as_str())
        }));
        others.sort();
        let expected = [
            // No case can make a semaphore.
            "urBindlessImagesSignalExternalSemaphoreExp",
            "urBindlessImagesWaitExternalSemaphoreExp",
            // These have such cases of their own.
            "urEnqueueCommandBufferExp",
            "urEnqueueDeviceGlobalVariableRead",
            "urEnqueueDeviceGlobalVariableWrite",
            // No case can make a pipe.
            "urEnqueueReadHostPipe",
            "urEnqueueWriteHostPipe",
        ];
        assert_eq!(others, expected);
    }
}
