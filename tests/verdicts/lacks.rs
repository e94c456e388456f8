//! Each function with a null slot, and as a stub that answers `UNSUPPORTED_FEATURE`.

use std::{collections::BTreeSet, sync::Mutex, thread};

use rstest::rstest;
use urcts_planted::{NULL_SLOTS, STUBS, shims::FUNCTIONS};

use crate::{Folder, assert_has, exits};

/// Parts of the names of the functions whose features the planted device does not advertise, by a
/// reading of the spec that shares nothing with the suite's table.
const UNADVERTISED: &str = "HostPipe urKernelSetSpecializationConstants Cooperative Semaphore urUSMImportExp urUSMReleaseExp";

/// The same for those that the spec lets any adapter refuse, though not leave out.
const REFUSABLE: &str =
    "NativeHandle ExtendedDeleter GlobalTimestamps SuggestedLocalWorkSize GetFunctionPointer";

fn is_among(parts: &str, function: &str) -> bool {
    parts.split_whitespace().any(|part| function.contains(part))
}

/// The adapter's functions that it may lack in the way of `variable`, and the others.
fn functions(variable: &str) -> (Vec<&'static str>, Vec<&'static str>) {
    let own = FUNCTIONS.iter().filter(|function| !function.loader_only).map(|it| it.name);
    own.partition(|name| {
        is_among(UNADVERTISED, name) || (variable == STUBS && is_among(REFUSABLE, name))
    })
}

#[rstest]
fn every_lawful_lack_at_once_is_green(#[values(NULL_SLOTS, STUBS)] variable: &str) {
    let (lawful, _) = functions(variable);
    exits(Folder::new().planted("", "run api").env(variable, lawful.join(" ")), 0);
}

#[rstest]
fn no_other_lack_is_green(#[values(NULL_SLOTS, STUBS)] variable: &str) {
    let owed = Mutex::new(functions(variable).1);
    let next = || owed.lock().unwrap().pop();
    let work = || {
        while let Some(name) = next() {
            let is_query = FUNCTIONS.iter().any(|it| it.name == name && it.is_query);
            let case = if is_query { "rule.*-null" } else { "call.valid" };
            let folder = Folder::new();
            let mut run = folder.planted("", &format!("run -j1 api/*/{name}/{case}"));
            let lists = ["urAdapterGet", "urPlatformGet", "urDeviceGet"].contains(&name);
            assert_has(&exits(run.env(variable, name), if lists { 2 } else { 1 }), &[name]);
        }
    };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
}

#[rstest]
fn a_lack_fails_where_the_suite_has_no_valid_call(#[values(NULL_SLOTS, STUBS)] variable: &str) {
    // No query of the planted device's changes for these.
    let unaffected = "HostPipe Specialization Cooperative urUSMImportExp urUSMReleaseExp";
    let (mut owed, _) = functions(NULL_SLOTS);
    owed.retain(|name| !is_among(unaffected, name));
    owed.retain(|name| variable == NULL_SLOTS || !is_among(REFUSABLE, name));
    let folder = Folder::new();
    let run = format!("run --json r.json api/*/{{{}}}", owed.join(","));
    exits(folder.planted("advertises-everything", &run).env(variable, owed.join(" ")), 1);
    let cases = folder.cases();
    let failing = cases.iter().filter(|case| case["verdict"] == "new_failure");
    let failing: BTreeSet<_> = failing.map(|case| case["failed_in"].as_str().unwrap()).collect();
    owed.retain(|name| !failing.contains(name));
    assert_eq!(owed, [""; 0]);
}

#[test]
fn a_null_slot_blocks_the_cases_that_need_it_and_fails_the_run() {
    const LAUNCH: &str = "urEnqueueKernelLaunchWithArgsExp";
    let folder = Folder::new();
    let mut run = folder.planted("", "run --json r.json compute/math/sin/f32");
    assert_has(
        &exits(run.env(NULL_SLOTS, LAUNCH), 1),
        &["the library has no entry for", "[blocks 1 case]"],
    );
    let case = &folder.cases()[0];
    assert_eq!([&case["status"], &case["skip"], &case["failed_in"]], ["skip", "blocked", LAUNCH]);
}

#[test]
fn a_refused_required_query_is_no_optional_skip() {
    let folder = Folder::new();
    folder.run("hides-its-images", "api/memory/urMemImageCreate/call.valid", 1);
    assert_eq!(folder.cases()[0]["skip"], "blocked");
}
