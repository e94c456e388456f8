//! Random sequences that create, use and release objects. A failure is cut down to a short sequence,
//! which it shows.

mod world;

use fastrand::Rng;
use urcts_target::outcome::Status;

use self::world::{Action, Deed, World};
use crate::fixtures::{Seeded, prelude::*, rig::standard::STANDARD, shrink::shorten};

const SEQUENCES: usize = 4;
const LENGTH: usize = 80;

/// What every sequence draws from. A deed that is there twice comes twice as often.
const USUAL: [Deed; 16] = {
    use Deed::*;
    [
        NewQueue,
        NewMemory,
        NewMemory,
        Fill,
        Fill,
        Copy,
        Copy,
        Barrier,
        Delay,
        Read,
        Ask,
        Ask,
        Retain,
        ReleaseQueue,
        ReleaseMemory,
        ReleaseEvent,
    ]
};
const LAUNCHES: [Deed; 7] = {
    use Deed::*;
    [NewKernel, NewKernel, Launch, Launch, Launch, Launch, ReleaseKernel]
};

fn draw(numbers: &mut Rng, more: &[Deed], worlds: usize) -> Vec<Action> {
    let deeds = [&USUAL[..], more].concat();
    let action = |_| Action {
        deed: deeds[numbers.usize(..deeds.len())],
        world: numbers.usize(..worlds),
        picks: [(); 4].map(|()| numbers.usize(..1 << 16)),
    };
    (0..LENGTH * worlds).map(action).collect()
}

/// Runs the actions in the worlds that `start` makes, and then checks all that is left in them.
fn run(cx: &Cx, actions: &[Action], start: &dyn Fn() -> Step<Vec<World>>) -> CaseResult {
    urcts_target::trace::start_trial();
    let (mut worlds, mut log) = (start()?, Vec::new());
    let is_alone = worlds.len() == 1;
    let done = actions.iter().try_for_each(|action| {
        let world = &mut worlds[action.world];
        let done = world.perform(action);
        let place = if is_alone { String::new() } else { format!("in c{}, ", action.world) };
        log.extend(world.log.drain(..).map(|words| format!("{place}{words}")));
        done
    });
    let checked = done.and_then(|()| worlds.iter_mut().try_for_each(World::check));
    checked.during(format_args!("with --seed {}, in: {}", cx.selection.seed, log.join("; ")))
}

fn sequences(seeded: &Seeded, more: &[Deed], start: &dyn Fn() -> Step<Vec<World>>) -> CaseResult {
    let (cx, mut numbers, worlds) = (&seeded.cx, seeded.numbers(), start()?.len());
    for _ in 0..SEQUENCES / worlds {
        let actions = draw(&mut numbers, more, worlds);
        match run(cx, &actions, start) {
            Err(failure) if failure.status == Status::Fail => {
                let fails = |actions: &[Action]| {
                    run(cx, actions, start).err().filter(|stop| stop.status == Status::Fail)
                };
                return Err(shorten(actions, failure, fails).1);
            }
            other => other?,
        }
    }
    Ok(())
}

/// Queues, buffers, USM and events are created, used and released in a random order. As in OpenCL, a
/// release harms no pending command and no object that is still held.
#[case(urMemRelease, Analogue)]
fn random_lifetimes(seeded: &Seeded) -> CaseResult {
    let (cx, context) = (&seeded.cx, seeded.cx.shared_context()?);
    sequences(seeded, &[], &|| Ok(vec![World::new(cx, context, None)?]))
}

/// Kernels are created, launched on buffers and USM, and released, among other commands and releases in
/// a random order. Each launch keeps its kernel, its values and its memory, as in OpenCL.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn random_lifetimes_with_launches(seeded: &Seeded) -> CaseResult {
    let rig = Rig::new(&seeded.cx)?;
    let program = rig.program(&STANDARD)?;
    sequences(seeded, &LAUNCHES, &|| Ok(vec![World::new(&rig, rig.context, Some(program))?]))
}

/// Random work goes on in two contexts, and each is released and replaced now and then. Neither the
/// other context nor the new one is harmed.
#[case(urContextRelease, Analogue)]
fn random_lifetimes_of_contexts(seeded: &Seeded) -> CaseResult {
    let start = || (0..2).map(|_| World::in_a_new_context(&seeded.cx)).collect();
    sequences(seeded, &[Deed::NewContext], &start)
}

/// Simultaneous threads each create, use and release objects of their own in one context, in a random
/// order. They launch kernels of one program if the device runs any.
#[case(urQueueRelease, Analogue)]
fn random_lifetimes_among_threads(seeded: &Seeded) -> CaseResult {
    let (rig, mut numbers) = (Rig::new(&seeded.cx)?, seeded.numbers());
    let (cx, context, program) = (rig.cx, rig.context, rig.program(&STANDARD).unless_skipped()?);
    let more = if program.is_some() { &LAUNCHES[..] } else { &[] };
    let each = (0..threads::THREADS).map(|_| draw(&mut numbers, more, 1)).collect::<Vec<_>>();
    let done = threads::share_out(each, |actions| {
        let mut world = World::new(&cx, context, program)?;
        actions.iter().try_for_each(|action| world.perform(action))?;
        world.check()
    });
    done.map(drop).during(format_args!("among threads, with --seed {}", cx.selection.seed))
}
