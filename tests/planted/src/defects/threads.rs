//! Functions that go wrong just when two threads are in them at once.

use std::{
    sync::{Condvar, Mutex},
    time::Duration,
};

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    let usual = [
        "urAdapterGetInfo",
        "urAdapterGetLastError",
        "urPlatformGet",
        "urPlatformGetInfo",
        "urPlatformGetBackendOption",
        "urPlatformCreateWithNativeHandle",
        "urDeviceGet",
        "urDeviceGetSelected",
        "urDeviceGetInfo",
        "urDevicePartition",
        "urDeviceSelectBinary",
        "urDeviceCreateWithNativeHandle",
        "urDeviceGetGlobalTimestamps",
        "urLoaderInit",
        "urContextCreate",
        "urContextSetExtendedDeleter",
        "urContextCreateWithNativeHandle",
        "urQueueCreate",
        "urQueueCreateWithNativeHandle",
        "urEventCreateWithNativeHandle",
        "urEventSetCallback",
        "urEventWait",
        "urMemBufferCreate",
        "urMemBufferCreateWithNativeHandle",
        "urSamplerCreateWithNativeHandle",
        "urProgramBuild",
        "urProgramCompile",
        "urProgramCreateWithBinary",
        "urProgramCreateWithIL",
        "urProgramCreateWithNativeHandle",
        "urProgramSetSpecializationConstants",
        "urProgramGetFunctionPointer",
        "urKernelCreate",
        "urKernelCreateWithNativeHandle",
        "urKernelGetSuggestedLocalWorkSize",
    ];
    let others = [
        ("urPlatformGetApiVersion", "simultaneous_reads"),
        ("urPlatformGetNativeHandle", "is_stable"),
        ("urDeviceGetNativeHandle", "is_stable"),
        ("urContextGetInfo", "simultaneous_queries"),
        ("urProgramLink", "simultaneous_links"),
        ("urQueueFinish", "threads_share_a_queue"),
        ("urEventGetInfo", "status_while_finishing"),
        ("urEventRelease", "last_references_among_threads"),
        ("urMemRelease", "last_references_among_threads"),
        ("urKernelRelease", "last_references_among_threads"),
        ("urEnqueueMemBufferFill", "urQueueFinish/threads_share_a_queue"),
    ];
    let racing = |function, name, done: Done| {
        defect(function, name, move |c| if collides() { done } else { c.forward() })
    };
    let cases = usual.map(|function| (function, "simultaneous_calls")).into_iter().chain(others);
    let failing =
        cases.map(|(f, case)| racing(f, "races", Err(Code::ERROR_UNKNOWN)).caught_by(case));
    let losing = [
        "urDeviceRelease",
        "urLoaderConfigRelease",
        "urContextRelease",
        "urMemRelease",
        "urPhysicalMemRelease",
        "urUSMPoolRelease",
        "urSamplerRelease",
        "urProgramRelease",
        "urKernelRelease",
    ]
    .map(|f| racing(f, "loses-an-update", Ok(())).caught_by("simultaneous_calls"));
    let busy = ["urQueueRelease", "urEventRelease"]
        .map(|f| racing(f, "loses-an-update", Ok(())).caught_by("simultaneous_releases"));
    failing.chain(losing).chain(busy).collect()
}

/// True for one call, which has come in while another is under way. The first call off the main
/// thread waits for that, so the race does not depend on the scheduler or on the number of cores.
fn collides() -> bool {
    static ARRIVALS: Mutex<u32> = Mutex::new(0);
    static ARRIVED: Condvar = Condvar::new();
    thread_local!(static IS_MAIN: bool = {
        // SAFETY: `gettid` has no preconditions.
        unsafe { libc::gettid() as u32 == std::process::id() }
    });
    if IS_MAIN.with(|is_main| *is_main) {
        return false;
    }
    let mut arrivals = ARRIVALS.lock().unwrap();
    *arrivals += 1;
    if *arrivals > 1 {
        ARRIVED.notify_all();
        return *arrivals == 2;
    }
    let wait = ARRIVED.wait_timeout_while(arrivals, Duration::from_secs(20), |n| *n == 1);
    // If nobody came, a later call is no collision.
    *wait.unwrap().0 += 2;
    false
}
