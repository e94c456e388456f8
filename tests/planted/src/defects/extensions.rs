//! Faults in the experimental features that have only a few functions.

use super::{commands::elsewhere, prelude::*};

const TASK: &str = "urEnqueueHostTaskExp";
const TIMESTAMP: &str = "urEnqueueTimestampRecordingExp";
const REGISTER: &str = "urUSMHostAllocRegisterExp";
const ENABLE: &str = "urUsmP2PEnablePeerAccessExp";

/// The hook takes the queries for times.
fn on_times(name: &str, hook: fn(&Call) -> Done) -> Defect {
    let hook = move |c: &Call| if c.is(TIMESTAMP) { c.forward() } else { hook(c) };
    defect(TIMESTAMP, name, hook).also("urEventGetProfilingInfo")
}

fn commands() -> Vec<Defect> {
    const NATIVE: &str = "urCommandBufferAppendNativeCommandExp";
    vec![
        defect(TASK, "holds-nothing-back", elsewhere).caught_by("holds_back_later_commands").race(),
        misreads(TASK, "loses-its-data", "data", |_| 0).caught_by("runs_each_once"),
        defect(TASK, "waits-for-its-task", |c| {
            c.forward().and(c.other("urQueueFinish", &c.words[..1]).forward())
        })
        .caught_by("is_asynchronous"),
        misreads("urEnqueueNativeCommandExp", "loses-its-data", "data", |_| 0)
            .caught_by("calls_its_function_at_once"),
        misreads(NATIVE, "loses-its-data", "pData", |_| 0).caught_by("calls_its_function_at_once"),
        always("urCommandBufferGetNativeHandleExp", "-1", 8u64).caught_by("is_the_buffers_own"),
        on_times("needs-profiling", |_| Err(Code::ERROR_PROFILING_INFO_NOT_AVAILABLE))
            .caught_by("needs_no_profiling"),
        on_times("has-one-time", |c| {
            c.with(QUERY, word(ur_profiling_info_t::COMMAND_END)).forward()
        })
        .caught_by("tells_the_call_from_the_run")
        .race(),
        on_times("starts-at-its-call", |c| {
            match c.arg(QUERY) == word(ur_profiling_info_t::COMMAND_START) {
                true => c.with(QUERY, word(ur_profiling_info_t::COMMAND_SUBMIT)).forward(),
                false => c.forward(),
            }
        })
        .caught_by("has_two_times"),
        does_nothing("urDeviceWaitExp").caught_by("waits_for_every_queue").race(),
        defect("urEnqueueEventsWaitWithBarrierExt", "sleeps-through-its-queue", |c| {
            match c.arg("pProperties") {
                0 => c.forward(),
                _ => elsewhere(c),
            }
        })
        .caught_by("waits_at_low_power")
        .race(),
    ]
}

fn host_memory() -> Vec<Defect> {
    vec![
        misreads("urUSMContextMemcpyExp", "copies-whole-words", "size", |size| size & !3)
            .caught_by("copies_between_all_kinds"),
        misreads("urUSMContextMemcpyExp", "returns-after-a-megabyte", "size", |size| {
            size.min(1 << 20)
        })
        .caught_by("is_done_on_return"),
        misreads(REGISTER, "takes-the-first-half", "size", |size| size / 2)
            .caught_by("makes_host_usm"),
        refuses(REGISTER, "properties", |c| c.arg("pProperties") != 0)
            .caught_by("may_be_read_only"),
        does_nothing("urUSMHostAllocUnregisterExp").caught_by("leaves_plain_memory"),
        destroys("urUSMImportExp", "the-memory", "urEnqueueUSMMemcpy")
            .caught_by("keeps_copies_right"),
        does_nothing("urUSMReleaseExp").caught_by("leaves_the_memory"),
    ]
}

fn devices() -> Vec<Defect> {
    const BUILD: &str = "urProgramBuildExp";
    const LINK: &str = "urProgramLinkExp";
    let several = |c: &Call| c.arg("numDevices") > 1;
    vec![
        destroys(ENABLE, "the-link", LAUNCH).caught_by("lets_kernels_through"),
        destroys("urUsmP2PDisablePeerAccessExp", "the-link", ENABLE).caught_by("can_be_undone"),
        defect("urUsmP2PPeerAccessGetInfoExp", "has-only-atomics", |c| {
            c.reply_number(c.arg(QUERY))
        })
        .caught_by("describes_the_link"),
        does_nothing(BUILD).caught_by("builds_an_executable"),
        refuses(BUILD, "several-devices", several).caught_by("builds_for_its_devices"),
        does_nothing("urProgramCompileExp").caught_by("compiles_an_object"),
        misreads(LINK, "takes-one-object", "count", |_| 1).caught_by("links_objects"),
        refuses(LINK, "several-devices", several).caught_by("links_for_its_devices"),
        does_nothing("urProgramDynamicLinkExp")
            .caught_by("resolves_built_programs reports_an_open_import"),
    ]
}

pub fn all() -> Vec<Defect> {
    [commands(), host_memory(), devices()].into_iter().flatten().collect()
}
