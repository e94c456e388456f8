//! What a command holds on to: its memory while it is pending, and nothing once it has ended.

use urcts_target::os::spoiling_freed_memory;

use super::{commands::ALL, every_command::Commands};
use crate::fixtures::scene::{Command, Memory, Scene};
use crate::fixtures::{
    deletion::Deletion,
    prelude::*,
    rig::lifetime::after_release,
    work::{Delay, MAY_DEFER, in_each_queue},
};

const READING_AN_OBJECT: Commands = Commands(|command| {
    [Memory::Buffer, Memory::Image].contains(&command.reads) && command.writes != Memory::Mapping
});

/// It still reads its source if that is released while it is pending, as with `clReleaseMemObject`.
#[case(READING_AN_OBJECT, Analogue)]
fn keeps_its_source(rig: &Rig, command: &Command) -> CaseResult {
    let delay = Delay::long(rig)?;
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let (mut scene, owner) = (Scene::ready(rig, command)?, Rig::new(rig)?);
        scene.from.handle = Scene::ready(&owner, command)?.from.handle;
        let slow = delay.enqueue(queue)?;
        let event = scene.enqueue(queue, false, &[*slow])?;
        rig.crash_log.leave_to_chance();
        spoiling_freed_memory(|| drop(owner));
        // New memory may take the place of the old.
        Scene::unprepared(rig, command)?;
        rig.wait(&[*event])?;
        let message = "a command loses its buffer to a release, unlike with clReleaseMemObject";
        scene.has_result(message).map_err(after_release)
    })
}

/// Does `work` in a new context, and releases everything.
fn is_deleted_after(cx: &Cx, work: impl FnOnce(&Rig) -> CaseResult) -> CaseResult {
    let context = cx.new_context(&[cx.device])?;
    let (deletion, rig) = (Deletion::watch(cx, *context)?, Rig::in_context(cx, *context)?);
    work(&rig)?;
    drop(rig);
    context.release()?;
    deletion.follows(cx)
}

/// Runs `commands` in each way that they can be enqueued.
fn run_each(rig: &Rig, commands: &[&Command]) -> CaseResult {
    let run = |command: &Command, blocking: bool| {
        let (scene, earlier) = (Scene::ready(rig, command)?, rig.past_event()?);
        match blocking {
            true => scene.submit(rig.queue, true, &[])?,
            false => drop(scene.enqueue(rig.queue, false, &[*earlier])?),
        }
        rig.finish()?;
        scene.has_result("a command's event completes without its result")
    };
    for command in commands {
        // A command that fails has its own cases, and may leave anything behind.
        let ran = run(command, true).and_then(|()| run(command, false));
        ran.unless_skipped().map_err(|stop| stop.blocking())?;
    }
    Ok(())
}

/// No command that has ended keeps its context from being deleted, nor does a queue's latest event.
#[case(urContextRelease, Spec)]
fn is_not_held_by_commands(cx: &Cx) -> CaseResult {
    is_deleted_after(cx, |_| Ok(())).during("with only a queue in it")?;
    is_deleted_after(cx, |rig| rig.past_event().map(drop))
        .during("after a last command with an event")?;
    is_not_held_by_any(cx)
}

/// Halves the list of commands until the one that holds the context is left.
fn is_not_held_by_any(cx: &Cx) -> CaseResult {
    let goes = |commands| is_deleted_after(cx, |rig| run_each(rig, commands));
    let mut suspects = &ALL[..];
    let mut failure = match goes(suspects) {
        Err(stop) if stop.cause.harm == Some(Harm::Memory) => stop,
        other => return other,
    };
    while suspects.len() > 1 {
        let (first, second) = suspects.split_at(suspects.len() / 2);
        match goes(first) {
            Ok(()) => suspects = second,
            Err(stop) => (suspects, failure) = (first, stop),
        }
    }
    Err(failure).during(format_args!("after {}", suspects[0].function))
}
