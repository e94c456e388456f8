//! Reusable events that are signalled early, miscounted or mistimed.

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use super::{commands::elsewhere, prelude::*};

const CREATE: &str = "urEventCreateExp";
const SIGNAL: &str = "urEnqueueEventsWaitWithBarrierExt";
const TIMES: &str = "urEventGetProfilingInfo";
const EVENT: &str = "phEvent";

pub fn all() -> Vec<Defect> {
    [order(), lifetime(), profiling()].into_iter().flatten().collect()
}

/// The hook takes the barriers that signal a reusable event.
fn on_signal(name: &str, hook: fn(&Call) -> Done) -> Defect {
    let hook = move |c: &Call| match c.is(SIGNAL) && c.read::<u64>(EVENT, 0).unwrap_or(0) != 0 {
        true => hook(c),
        false => c.forward(),
    };
    defect(CREATE, name, hook).also(SIGNAL)
}

/// The hook takes the calls to `function` for the latest reusable event.
fn on_latest(function: &'static str, name: &str, hook: fn(&Call) -> Done) -> Defect {
    let event = |c: &Call| match c.is("urEventWait") {
        true => c.read("phEventWaitList", 0).unwrap_or(0),
        false => c.words[0],
    };
    let hook = move |c: &Call| match c.is(CREATE) {
        true => mark(c, EVENT),
        false if is_marked(event(c)) => hook(c),
        false => c.forward(),
    };
    defect(CREATE, name, hook).also(function)
}

fn unlisted(call: &Call) -> Call {
    call.with("numEventsInWaitList", 0).with("phEventWaitList", 0)
}

/// The barrier is enqueued, and the event stays as it is.
fn unsignalled(call: &Call) -> Done {
    call.with(EVENT, 0).forward()
}

/// The barrier is enqueued, and the event does not wait for it.
fn at_once(call: &Call) -> Done {
    unsignalled(call).and(elsewhere(&unlisted(call)))
}

/// Answers a query as it did the first time.
fn first_answer(call: &Call) -> Done {
    static FIRST: OnceLock<Vec<u8>> = OnceLock::new();
    let answer = call.answer()?;
    call.reply(FIRST.get_or_init(|| answer))
}

fn order() -> Vec<Defect> {
    let shared = defect(CREATE, "gives-one-event-to-all", |c| {
        static FIRST: OnceLock<u64> = OnceLock::new();
        c.amend(EVENT, |event: u64| *FIRST.get_or_init(|| event))?;
        c.other("urEventRetain", &[c.read(EVENT, 0).unwrap_or(0)]).forward()
    });
    let races = [
        on_signal("signals-at-once", at_once).caught_by("orders_another_queue"),
        on_signal("signal-drops-its-list", |c| unlisted(c).forward())
            .caught_by("signal_waits_for_its_list")
            .saying("does not wait for its wait list"),
        on_signal("signal-leaves-its-queue", elsewhere)
            .caught_by("signal_waits_for_its_list")
            .saying("a later command runs"),
        on_signal("takes-16-signals", |c| if tick() < 16 { c.forward() } else { unsignalled(c) })
            .caught_by("is_reused"),
        shared.caught_by("several_in_one_list"),
        on_signal("second-signal-is-early", |c| match tick() % 2 {
            0 => c.forward(),
            _ => at_once(c),
        })
        .caught_by("several_after_one_command"),
        on_latest("urEventWait", "is-not-waited-for", |_| Ok(()))
            .caught_by("host_waits_for_each_signal"),
        on_signal("stays-complete", |c| if tick() == 1 { unsignalled(c) } else { c.forward() })
            .caught_by("status_follows_each_signal"),
    ];
    let replaces = on_signal("signal-makes-a-new-event", |c| c.write(EVENT, 0u64).and(c.forward()));
    let replaces = replaces.caught_by("orders_its_own_queue").saying("replaces");
    races.into_iter().map(Defect::race).chain([replaces]).collect()
}

fn lifetime() -> Vec<Defect> {
    fn counting(call: &Call, function: &str) -> Done {
        call.forward().and(call.other(function, &[call.read(EVENT, 0).unwrap_or(0)]).forward())
    }
    // An error stands for the use after free.
    let freed = defect(CREATE, "is-freed-while-pending", |c| {
        static FREED: AtomicBool = AtomicBool::new(false);
        if c.is(SIGNAL) {
            return mark(c, EVENT);
        }
        if c.is("urEventRelease") && is_marked(c.words[0]) {
            let status = c.related("urEventGetInfo", ur_event_info_t::COMMAND_EXECUTION_STATUS)?;
            FREED.fetch_or(status != word(ur_event_status_t::COMPLETE), SeqCst);
        }
        if c.is("urEventWait") && FREED.load(SeqCst) {
            Err(Code::ERROR_UNKNOWN)
        } else {
            c.forward()
        }
    });
    vec![
        on_latest("urEventGetInfo", "keeps-its-first-queue", |c| {
            let is_queue = c.arg(QUERY) == word(ur_event_info_t::COMMAND_QUEUE);
            if is_queue { first_answer(c) } else { c.forward() }
        })
        .caught_by("names_its_context_and_queue"),
        on_latest("urEventRetain", "is-not-retained", |_| Ok(())).caught_by("counts_references"),
        on_signal("signal-retains", |c| counting(c, "urEventRetain"))
            .caught_by("signals_keep_the_count"),
        on_signal("signal-releases", |c| counting(c, "urEventRelease"))
            .caught_by("signals_keep_the_count"),
        freed
            .also(SIGNAL)
            .also("urEventRelease")
            .also("urEventWait")
            .caught_by("is_released_in_flight")
            .race(),
    ]
}

fn profiling() -> Vec<Defect> {
    fn is_start(call: &Call) -> bool {
        call.arg(QUERY) == word(ur_profiling_info_t::COMMAND_START)
    }
    let flagged = |name, flags| {
        defect(CREATE, name, move |c| {
            c.edited("pEventDesc", |it: &mut ur_exp_event_desc_t| it.flags = flags)
        })
    };
    let has_flags =
        |c: &Call| c.read("pEventDesc", 0).is_some_and(|it: ur_exp_event_desc_t| it.flags.0 != 0);
    vec![
        refuses(CREATE, "profiling", has_flags).caught_by("profiling_is_as_advertised"),
        lie(Info::PER_EVENT_PROFILING_SUPPORT_EXP, 0)
            .caught_by("urEventCreateExp/profiling_is_as_advertised"),
        flagged("never-profiles", ur_exp_event_flags_t(0)).caught_by("profiles_by_its_flag"),
        flagged("always-profiles", ur_exp_event_flags_t::ENABLE_PROFILING)
            .caught_by("profiling_needs_a_flag"),
        on_latest(TIMES, "keeps-its-first-start", |c| match is_start(c) {
            true => first_answer(c),
            false => c.forward(),
        })
        .caught_by("profiles_by_its_flag")
        .saying("the one before"),
        on_latest(TIMES, "has-no-clock", |c| c.reply_number(0))
            .caught_by("profiles_by_its_flag profiles_by_its_queue")
            .saying("that it waited for"),
        on_latest(TIMES, "ignores-a-profiling-queue", |_| {
            Err(Code::ERROR_PROFILING_INFO_NOT_AVAILABLE)
        })
        .caught_by("profiles_by_its_queue"),
    ]
}
