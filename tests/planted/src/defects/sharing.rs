//! Faults that need several devices, several contexts, or objects that come and go.

use std::{
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst},
};

use super::{
    commands::{is_command, unlisted},
    hazards::at_exit,
    prelude::*,
};
use crate::shims::FUNCTIONS;

/// What a sound `function` answers to `query` of `handle`.
fn ask(call: &Call, function: &str, handle: u64, query: impl Copy) -> Result<u64, Code> {
    call.other(function, &[handle]).related(function, query)
}

fn device_count(call: &Call) -> u64 {
    call.related("urContextGetInfo", ur_context_info_t::NUM_DEVICES).unwrap_or(0)
}

/// A command that also takes a reference to its queue's context.
fn holding_the_context(call: &Call) -> Done {
    let context = call.related("urQueueGetInfo", ur_queue_info_t::CONTEXT)?;
    call.other("urContextRetain", &[context]).forward().and(call.forward())
}

fn ignoring_other_devices(call: &Call) -> Done {
    let Some(event) = call.read("phEventWaitList", 0) else { return call.forward() };
    let device = |queue| ask(call, "urQueueGetInfo", queue, ur_queue_info_t::DEVICE);
    let theirs = device(ask(call, "urEventGetInfo", event, ur_event_info_t::COMMAND_QUEUE)?)?;
    if theirs == device(call.words[0])? { call.forward() } else { unlisted(call) }
}

fn of_devices() -> Vec<Defect> {
    let crosses = |name: &&str| {
        *name == LAUNCH || !["USM", "Map", "Unmap", "Exp", "Ext"].iter().any(|it| name.contains(it))
    };
    let commands = FUNCTIONS.iter().filter(is_command).map(|it| it.name).filter(crosses);
    let deaf = commands.map(|it| {
        defect(it, "ignores-other-devices", ignoring_other_devices)
            .caught_by("crosses_devices")
            .race()
    });
    let others = [
        refuses("urContextCreate", "a-repeated-device", |c| c.arg("DeviceCount") > 3)
            .caught_by("repeated_device"),
        refuses("urProgramLink", "several-devices", |c| device_count(c) > 1)
            .caught_by("for_each_device"),
        refuses("urProgramCreateWithBinary", "several-devices", |c| c.arg("numDevices") > 1)
            .caught_by("takes_a_binary_for_each_device"),
        defect("urUSMDeviceAlloc", "keeps-to-one-device", |c| {
            static FIRST: AtomicU64 = AtomicU64::new(0);
            let _ = FIRST.compare_exchange(0, c.arg("hDevice"), SeqCst, SeqCst);
            c.with("hDevice", FIRST.load(SeqCst)).forward()
        })
        .caught_by("on_each_device"),
        defect("urEnqueueUSMMemcpy", "holds-its-context", holding_the_context)
            .caught_by("copies_between_devices"),
    ];
    deaf.chain(others).collect()
}

fn of_contexts() -> Vec<Defect> {
    thread_local!(static IS_RELEASING: Cell<bool> = const { Cell::new(false) });
    static HAS_SHUT_DOWN: AtomicBool = AtomicBool::new(false);
    extern "C" fn shut_down() {
        HAS_SHUT_DOWN.store(true, SeqCst);
    }
    vec![
        defect("urEnqueueMemBufferCopy", "holds-its-context", holding_the_context)
            .caught_by("urContextRelease/is_not_held_by_commands")
            .saying("outlives"),
        // An error stands for the deadlock.
        defect("urContextRelease", "holds-a-lock", |c| match IS_RELEASING.replace(true) {
            true => Err(Code::ERROR_UNKNOWN),
            false => c.forward().inspect(|()| IS_RELEASING.set(false)),
        })
        .caught_by("urContextSetExtendedDeleter/may_release_other_objects"),
        defect("urContextRelease", "needs-a-destroyed-static", |c| match c.is("urContextCreate") {
            true => c.forward().map(|()| at_exit(shut_down)),
            false if HAS_SHUT_DOWN.load(SeqCst) => crash(),
            false => c.forward(),
        })
        .also("urContextCreate")
        .caught_by("in_exit_handler")
        .catch(Catch::Each("crash")),
        refuses("urEventWait", "two-contexts", |c| {
            let context = |at| {
                ask(
                    c,
                    "urEventGetInfo",
                    c.read("phEventWaitList", at).unwrap_or(0),
                    ur_event_info_t::CONTEXT,
                )
            };
            c.arg("numEvents") > 1 && context(0) != context(1)
        })
        .caught_by("waits_across_contexts"),
        destroys("urContextRelease", "a-shared-cache", "urEnqueueUSMFill")
            .caught_by("random_lifetimes_of_contexts"),
    ]
}

fn of_queues_and_events() -> Vec<Defect> {
    static RELEASES: AtomicU64 = AtomicU64::new(0);
    let spoiling = |c: &Call| match c.is("urQueueRelease") {
        true => c.forward().inspect(|()| _ = RELEASES.fetch_add(1, SeqCst)),
        false if c.arg(QUERY) == word(ur_event_info_t::COMMAND_TYPE) => {
            c.reply_number(RELEASES.load(SeqCst))
        }
        false => c.forward(),
    };
    let holding = |c: &Call| match c.is("urEventSetCallback") {
        true => mark_word(c.words[0]).and(c.forward()),
        false if is_marked(c.words[0]) => Err(Code::ERROR_INVALID_EVENT),
        false => c.forward(),
    };
    vec![
        defect("urQueueRelease", "changes-held-events", spoiling)
            .also("urEventGetInfo")
            .caught_by("urMemRelease/random_lifetimes random_lifetimes_among_threads")
            .saying("an event that is held changes"),
        destroys("urKernelRelease", "its-siblings", LAUNCH)
            .caught_by("urEnqueueKernelLaunchWithArgsExp/random_lifetimes_with_launches"),
        destroys("urQueueRelease", "the-times", "urEventGetProfilingInfo")
            .caught_by("urEventGetProfilingInfo/times_outlast_the_queue"),
        defect("urQueueCreate", "recycles-the-flags", |c| {
            static FLAGS: AtomicU64 = AtomicU64::new(0);
            c.edited("pProperties", |it: &mut ur_queue_properties_t| {
                it.flags.0 = FLAGS.swap(it.flags.0.into(), SeqCst) as u32;
            })
        })
        .caught_by("takes_nothing_from_earlier_queues"),
        misreads(
            "urEnqueueMemBufferRead",
            "waits-for-its-first-event",
            "numEventsInWaitList",
            |n| n.min(1),
        )
        .caught_by("urEventCreateWithNativeHandle/several_in_one_list")
        .race(),
        defect("urEventSetCallback", "locks-its-event", holding)
            .also("urEventGetInfo")
            .caught_by("may_release_its_event"),
    ]
}

pub fn all() -> Vec<Defect> {
    [of_devices(), of_contexts(), of_queues_and_events()].into_iter().flatten().collect()
}
