//! Telling a library's revision from its tables and its package.

use rstest::rstest;

use crate::{Desk, assert_has, library::source};

const DEVICES: &str = "devices --adapter lib.so";

fn desk(revision: &str, unwritten: impl Fn(&str) -> usize) -> Desk {
    let desk = Desk::new();
    desk.compile("lib.so", &source(revision, 1, unwritten), &[]);
    desk
}

/// Adds the metadata that pip would leave for `lib.so`.
fn packaged(desk: Desk, version: &str) -> Desk {
    let size = desk.0.path().join("lib.so").metadata().unwrap().len();
    let record = format!("python3/site-packages/intel_cmplr_lib_ur-{version}.dist-info/RECORD");
    desk.write(&record, format!("../../lib.so,sha256=x,{size}\n"));
    desk
}

#[rstest]
#[case("main", "", "main")]
#[case::the_same_tables_as_main("2026.2", "", "main")]
#[case("2026.1", "", "2026.1")]
#[case("2026.0", "", "2026.0")]
#[case("2025.3", "", "2025.3")]
#[case::with_a_list_of_adapters("2025.2", "", "2025.2")]
#[case::as_upstreams_cuda_adapter("main", "IPCExp USMExp", "main")]
#[case("2026.1", "IPCExp USMExp GraphExp", "2026.1")]
fn tables_tell_the_revision(#[case] revision: &str, #[case] short: &str, #[case] found: &str) {
    let desk = desk(revision, |table| if short.split(' ').any(|s| s == table) { 3 } else { 0 });
    assert_has(&desk.urcts(DEVICES, 0).out, &[&format!("ABI {found}\n"), "Alpha"]);
}

#[rstest]
fn a_package_tells_it_too(#[values("2026.2", "2026.1", "2026.0", "2025.3")] release: &str) {
    let desk = desk(release, |table| if table.ends_with("Exp") { usize::MAX } else { 0 });
    let desk = packaged(desk, &format!("{release}.7"));
    assert_has(&desk.urcts(DEVICES, 0).out, &[&format!("ABI {release}\n")]);
}

#[rstest]
#[case::no_experimental_slot(|table: &str| if table.ends_with("Exp") { usize::MAX } else { 0 })]
#[case::fewer_gaps_as_the_older_release(|table: &str| match table { "QueueExp" => 1, "GraphExp" => 5, _ => 0 })]
fn ambiguous_evidence_needs_the_users_word(#[case] unwritten: fn(&str) -> usize) {
    let desk = desk("2026.1", unwritten);
    desk.refuses(
        DEVICES,
        &["ambiguous", "2026.1: leaves out only", "2026.0: leaves out only", "--abi"],
    );
    assert_has(&desk.urcts(&format!("{DEVICES} --abi 2026.1"), 0).out, &["ABI 2026.1"]);
}

#[rstest]
#[case("2026.1", "main", "fills 17 slots, not 13")]
#[case("2026.1", "2026.0", "fills 5 slots, not 4")]
#[case("main", "2026.1", "exports urGetEventExpProcAddrTable")]
#[case("2026.0", "2026.1", "the evidence says 2026.0")]
#[case("2025.3", "2026.0", "the evidence says 2025.3")]
#[case("2025.2", "2025.3", "exports urGet")]
fn a_contradicted_abi_is_refused(#[case] revision: &str, #[case] named: &str, #[case] why: &str) {
    let arguments = format!("{DEVICES} --abi {named}");
    desk(revision, |_| 0).refuses(&arguments, &[&format!("contradicts --abi {named}"), why]);
}

#[test]
fn an_unknown_revision_is_refused() {
    let short = desk("main", |table| usize::from(table == "Context"));
    short.refuses(DEVICES, &["unknown ABI: no revision fits", "main: leaves out core functions"]);
    let old = packaged(desk("2026.0", |_| 0), "2025.1.1");
    old.refuses(DEVICES, &["unknown ABI", "release 2025.1"]);
    old.refuses(&format!("{DEVICES} --abi 2026.0"), &["contradicts", "release 2025.1"]);
}

#[test]
fn a_loader_must_export_its_whole_revision() {
    let desk = Desk::new();
    let api = urcts_spec::bundled::release("2026.0").unwrap();
    let defined = |name: &String| format!("int {name}(void) {{ return 1; }}\n");
    let mut functions: Vec<_> = api.functions.keys().map(defined).collect();
    desk.compile("whole.so", &functions.concat(), &[]);
    desk.refuses("devices --loader whole.so", &["no device", "urLoader"]);
    functions.retain(|function| !function.contains(" urGraph"));
    desk.compile("earlier.so", &functions.concat(), &[]);
    desk.refuses(
        "devices --loader earlier.so",
        &["unknown ABI", "2026.0: leaves out only experimental"],
    );
}
