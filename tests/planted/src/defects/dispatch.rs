//! Getters and handles that mislead a loader.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::prelude::*;

static CHECKS_THE_VERSION: AtomicBool = AtomicBool::new(true);

/// Whether the getters of tables refuse another version than their own.
pub fn checks_the_version() -> bool {
    CHECKS_THE_VERSION.load(SeqCst)
}

fn takes_any_version() -> Defect {
    let sound = defect("urAdapterGet", "has-tables-for-any-version", Call::forward);
    Defect { on_load: || CHECKS_THE_VERSION.store(false, SeqCst), ..sound }
        .caught_by("getters_check_the_version")
}

const CASE: &str = "can_be_dispatched";
/// More slots than any revision has.
const SLOTS: usize = 512;

/// The first handle that `function` stores in `output` starts with `table()`.
fn pointing(
    function: &'static str,
    output: &'static str,
    name: &str,
    table: fn() -> u64,
) -> Defect {
    defect(function, name, move |c| {
        c.amend(output, |handle: u64| {
            // SAFETY: the object is alive and starts with a pointer, which the adapter never reads.
            unsafe { (handle as *mut u64).write(table()) };
            handle
        })
    })
    .caught_by(CASE)
}

fn filled(slot: u64) -> u64 {
    out(vec![slot; SLOTS].leak())
}

pub fn all() -> Vec<Defect> {
    let null = [
        ("urAdapterGet", HANDLES, CASE),
        ("urPlatformGet", HANDLES, CASE),
        ("urDeviceGet", HANDLES, CASE),
        ("urDevicePartition", HANDLES, CASE),
        ("urContextCreate", "-1", CASE),
        ("urQueueCreate", "-1", "queue_can_be_dispatched"),
        ("urEnqueueEventsWait", "-1", "urEventWait/event_can_be_dispatched"),
        ("urMemBufferCreate", "-1", CASE),
        ("urMemBufferPartition", "-1", CASE),
        ("urMemImageCreate", "-1", CASE),
        ("urUSMPoolCreate", "-1", CASE),
        ("urPhysicalMemCreate", "-1", CASE),
        ("urSamplerCreate", "-1", CASE),
        ("urProgramCreateWithIL", "-1", "urProgramBuild/can_be_dispatched"),
        ("urProgramLink", "-1", CASE),
        ("urKernelCreate", "-1", CASE),
        ("urGraphCreateExp", "-1", CASE),
        ("urCommandBufferCreateExp", "-1", "buffer_can_be_dispatched"),
        (
            "urCommandBufferAppendKernelLaunchWithArgsExp",
            "-1",
            "urCommandBufferUpdateSignalEventExp/command_can_be_dispatched",
        ),
    ]
    .map(|(function, output, case)| {
        pointing(function, output, "has-no-dispatch-table", || 0)
            .caught_by(case)
            .saying("pointer is null")
    });
    let adapter = |name, table| pointing("urAdapterGet", HANDLES, name, table);
    let behind_loader = |name, table| Defect { in_loader: true, ..adapter(name, table) };
    let foreign = "not the adapter's own";
    let others = [
        adapter("has-an-unreadable-dispatch-table", || 8).saying("is unreadable"),
        adapter("has-a-foreign-dispatch-table", || filled(word(libc::abort as *const ())))
            .saying(foreign),
        adapter("has-a-shifted-dispatch-table", || {
            word(std::ptr::from_ref(&*crate::shims::EXPORTED)) + 8
        })
        .saying(foreign),
        adapter("has-an-empty-dispatch-table", || filled(0)).saying("lacks a function"),
        behind_loader("hides-an-empty-dispatch-table", || filled(0)).saying("is empty"),
        behind_loader("hides-a-junk-dispatch-table", || filled(1)).saying(foreign),
    ];
    null.into_iter().chain(others).chain([takes_any_version()]).collect()
}
