//! Captures that take too much or too little, and graphs that run at the wrong time.

use std::sync::OnceLock;

use super::{commands::unlisted, prelude::*};

const BEGIN: &str = "urQueueBeginGraphCaptureExp";
const END: &str = "urQueueEndGraphCaptureExp";
const INSTANTIATE: &str = "urGraphInstantiateGraphExp";
const REPLAY: &str = "urEnqueueGraphExp";

fn says(call: &Call, function: &str, subject: u64) -> bool {
    let mut answer = false;
    call.other(function, &[subject, out(&mut answer)]).forward().is_ok() && answer
}

fn is_capturing(call: &Call, queue: u64) -> bool {
    queue != 0 && says(call, "urQueueIsGraphCaptureEnabledExp", queue)
}

/// The hook takes the calls to `function`. The queue of the latest capture is marked.
fn after_begin(function: &'static str, name: &str, hook: fn(&Call) -> Done) -> Defect {
    let hook =
        move |c: &Call| if c.is(BEGIN) { mark_word(c.words[0]).and(c.forward()) } else { hook(c) };
    defect(BEGIN, name, hook).also(function)
}

fn captures() -> Vec<Defect> {
    vec![
        after_begin(INSTANTIATE, "runs-when-instantiated", |c| {
            c.forward()?;
            c.other(REPLAY, &[marked(), c.read("phExecGraph", 0).unwrap_or(0), 0, 0, 0])
                .forward()?;
            c.other("urQueueFinish", &[marked()]).forward()
        })
        .caught_by("defers_its_commands")
        .saying("instantiating"),
        after_begin("urEnqueueUSMMemcpy", "drops-copies", |c| match is_capturing(c, c.words[0]) {
            true => Ok(()),
            false => c.forward(),
        })
        .caught_by("keeps_the_order"),
        after_begin(LAUNCH, "takes-every-queue", |c| match is_capturing(c, marked()) {
            true => c.with("hQueue", marked()).forward(),
            false => c.forward(),
        })
        .caught_by("leaves_other_queues_alone"),
        after_begin(LAUNCH, "has-no-forks", unlisted)
            .caught_by("urQueueEndGraphCaptureExp/joins_a_fork"),
        defect("urQueueBeginCaptureIntoGraphExp", "makes-a-new-graph", |c| {
            c.other(BEGIN, &c.words[..1]).forward()
        })
        .caught_by("fills_that_graph"),
        defect(END, "goes-on-capturing", |c| {
            c.forward().and(c.other(BEGIN, &c.words[..1]).forward())
        })
        .caught_by("frees_the_queue")
        .saying("does not run"),
        always("urQueueIsGraphCaptureEnabledExp", "pResult", false)
            .caught_by("follows_the_capture"),
        always("urQueueGetGraphExp", "phGraph", 8u64).caught_by("names_the_capture"),
        miscodes("urQueueGetGraphExp").caught_by("needs_a_capture"),
    ]
}

fn runs() -> Vec<Defect> {
    const DESTROY_INSTANCE: &str = "urGraphExecutableGraphDestroyExp";
    let shared = defect(INSTANTIATE, "gives-one-instance-to-all", |c| {
        static FIRST: OnceLock<u64> = OnceLock::new();
        match c.is(INSTANTIATE) {
            true => c.amend("phExecGraph", |instance: u64| *FIRST.get_or_init(|| instance)),
            false => Ok(()),
        }
    });
    vec![
        defect(REPLAY, "runs-once", |c| if tick() == 0 { c.forward() } else { Ok(()) })
            .caught_by("repeats sees_new_data"),
        refuses(INSTANTIATE, "an-empty-graph", |c| says(c, "urGraphIsEmptyExp", c.words[0]))
            .caught_by("takes_an_empty_capture"),
        shared.also(DESTROY_INSTANCE).caught_by("makes_several"),
        destroys(DESTROY_INSTANCE, "its-graph", INSTANTIATE).caught_by("leaves_its_graph"),
        destroys("urGraphDestroyExp", "every-graph", INSTANTIATE).caught_by("leaves_other_graphs"),
    ]
}

pub fn all() -> Vec<Defect> {
    let answers = vec![
        always("urGraphIsEmptyExp", "pResult", true).caught_by("follows_its_content"),
        always("urGraphGetIdExp", "pGraphId", 1u64).caught_by("increases"),
        does_nothing("urGraphSetDestructionCallbackExp").caught_by("is_called_at_the_end"),
        does_nothing("urGraphDumpContentsExp").caught_by("writes_its_content"),
        always("urGraphGetNativeHandleExp", "-1", 8u64).caught_by("is_the_graphs_own"),
        always("urGraphExecutableGraphGetNativeHandleExp", "-1", 8u64)
            .caught_by("is_the_instances_own"),
    ];
    [captures(), runs(), answers].into_iter().flatten().collect()
}
