//! Defects of contexts, queues and events.

use std::{
    ffi::c_void,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

use urcts_api::{ur_queue_flags_t as Flags, ur_queue_info_t as Queue};

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    [contexts(), queues(), events(), callbacks()].into_iter().flatten().collect()
}

fn contexts() -> Vec<Defect> {
    vec![
        misreads("urContextCreate", "takes-one-device", "DeviceCount", |_| 1)
            .caught_by("several_devices several_sub_devices"),
        lie(ur_context_info_t::DEVICES, 0)
            .caught_by("urContextCreate/one_device urContextCreate/one_sub_device"),
        query(ur_context_info_t::REFERENCE_COUNT, "is-a-null-pointer", |c| c.reply(&[0; 8]))
            .caught_by("info.REFERENCE_COUNT"),
        query(ur_context_info_t::USM_FILL2D_SUPPORT, "dies", |_| crash())
            .caught_by("info.USM_FILL2D_SUPPORT")
            .catch(Catch::Each("crash")),
        misreads("urContextSetExtendedDeleter", "loses-the-data", "pUserData", |_| 0)
            .caught_by("runs_at_the_last_release"),
    ]
}

fn queues() -> Vec<Defect> {
    let properties =
        |c: &Call| c.read::<ur_queue_properties_t>("pProperties", 0).unwrap_or_default();
    let without = |what, flags: Flags| {
        refuses("urQueueCreate", what, move |c| properties(c).flags.0 & flags.0 != 0)
    };
    vec![
        needs("urQueueCreate", "pProperties").caught_by("properties_are_optional"),
        without("profiling", Flags::PROFILING_ENABLE).caught_by("accepts_advertised_flags"),
        without("batching", Flags::SUBMISSION_BATCHED).caught_by("accepts_submission_hints"),
        without("a-priority", Flags::PRIORITY_LOW).caught_by("other_flags_work_or_are_refused"),
        refuses("urQueueCreate", "an-index", move |c| !properties(c).pNext.is_null())
            .caught_by("accepts_each_compute_index"),
        lie(Queue::FLAGS, 0).caught_by("agrees_with_creation"),
        lie(Queue::EMPTY, 0).caught_by("idle_queue_is_empty"),
        lie(Queue::EMPTY, 1).caught_by("busy_queue_is_not_empty").race(),
        query(Queue::SIZE, "is-answered", |c| c.reply(&[0; 4])).caught_by("host_queue_has_no_size"),
        defect("urQueueFinish", "skips-unusual-queues", |c| {
            match c.related("urQueueGetInfo", Queue::FLAGS)? {
                0 => c.forward(),
                _ => Ok(()),
            }
        })
        .caught_by("waits_for_every_command")
        .race(),
        destroys("urQueueFlush", "the-events", "urEventGetInfo").caught_by("issues_every_command"),
        defect("urQueueCreateWithNativeHandle", "makes-a-new-queue", |c| {
            c.other("urQueueCreate", &[c.arg("hContext"), c.arg("hDevice"), 0, c.arg("phQueue")])
                .forward()
        })
        .caught_by("shares_the_owners_order")
        .race(),
    ]
}

fn events() -> Vec<Defect> {
    let times = "urEventGetProfilingInfo";
    vec![
        does_nothing("urEventWait").caught_by("waits_for_the_command").race(),
        misreads("urEventWait", "waits-for-the-first", "numEvents", |_| 1)
            .caught_by("waits_for_every_event")
            .race(),
        query(ur_event_info_t::COMMAND_EXECUTION_STATUS, "goes-back", |c| {
            c.reply_number(word(
                [ur_event_status_t::RUNNING, ur_event_status_t::QUEUED][tick() as usize / 4 % 2],
            ))
        })
        .caught_by("status_only_advances"),
        query(ur_event_info_t::COMMAND_EXECUTION_STATUS, "stays-submitted", |c| {
            c.reply_number(word(ur_event_status_t::SUBMITTED))
        })
        .caught_by("urEnqueueMemBufferFill/event_completes")
        .saying("not complete after a wait"),
        defect("urQueueFlush urEnqueueMemBufferRead urEventGetInfo", "leaves-it-to-a-read", |c| {
            static IS_ISSUED: AtomicBool = AtomicBool::new(true);
            if !c.is("urEventGetInfo") {
                let blocks = !c.is("urQueueFlush") && c.arg("blockingRead") != 0;
                IS_ISSUED.store(blocks, SeqCst);
            } else if !IS_ISSUED.load(SeqCst)
                && c.arg(QUERY) == word(ur_event_info_t::COMMAND_EXECUTION_STATUS)
            {
                return c.reply_number(word(ur_event_status_t::SUBMITTED));
            }
            c.forward()
        })
        .caught_by("issues_every_command")
        .saying("never becomes complete"),
        defect("urEventCreateWithNativeHandle urEventWait", "dies-in-a-wait", |c| {
            match c.is("urEventWait") {
                true if c.read("phEventWaitList", 0).is_some_and(is_marked) => crash(),
                true => c.forward(),
                false => mark(c, "phEvent"),
            }
        })
        .caught_by("follows_the_command")
        .catch(Catch::Each("crash")),
        query(ur_event_info_t::COMMAND_QUEUE, "forgets-its-queue", |c| c.reply_number(0))
            .caught_by("urEventCreateWithNativeHandle/names_its_queue"),
        misreports(times, "counts-microseconds", VALUE, |time| time / 1000)
            .caught_by("counts_nanoseconds"),
        misreports(times, "counts-down", VALUE, |time| !time)
            .caught_by("times_follow_the_wait_list times_on_each_device"),
        defect(times, "needs-no-flag", |c| c.forward().or_else(|_| c.reply(&[0; 8])))
            .caught_by("needs_the_queue_flag"),
    ]
}

fn callbacks() -> Vec<Defect> {
    let set = "urEventSetCallback";
    vec![
        defect(set, "calls-twice", |c| c.forward().and(c.forward()))
            .caught_by("is_called_once is_called_after_completion registrations_add_up"),
        defect(set, "calls-at-once", |c| {
            type Notify = extern "C" fn(u64, ur_execution_info_t, *mut c_void);
            // SAFETY: a valid call has a function of this type, and a handle is one word.
            let notify = unsafe { std::mem::transmute::<u64, Notify>(c.arg("pfnNotify")) };
            notify(c.words[0], ur_execution_info_t::COMPLETE, c.arg("pUserData") as *mut c_void);
            Ok(())
        })
        .caught_by("is_not_called_early")
        .race(),
        needs(set, "pUserData").caught_by("user_data_is_optional"),
    ]
}
