//! Upstream's own YAML, today's and from either side of the change that added a rule.

use std::{env, path::PathBuf};

use rstest::rstest;
use urcts_spec::{Spec, bundled, compare::differences};

use crate::common::{generated, run_c, run_rust};

fn upstream(revision: &str) -> Spec {
    let folder = env::var_os("URCTS_UPSTREAM_SPEC").expect("URCTS_UPSTREAM_SPEC names the folder");
    Spec::read(&PathBuf::from(folder).join(revision)).unwrap_or_else(|errors| panic!("{errors}"))
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_committed_spec_is_a_fresh_import() {
    let (theirs, ours) = (upstream("main"), bundled::spec().unwrap());
    assert!(theirs.facts() == ours.facts(), "import spec/api again");
    assert!(theirs.api == ours.api, "the import lost a fact");
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn an_older_revision_generates_its_own_checks(#[values("before-834", "after-834")] revision: &str) {
    let api = upstream(revision).api;
    let folder = generated(&api);
    let c = "int main(void) { printf(\"%d\", (int)urDeviceGet_check((ur_platform_handle_t)8,
        UR_DEVICE_TYPE_ALL, 0, (ur_device_handle_t*)8, NULL)); }";
    let rust = "use bindings::*; fn main() { print!(\"{}\", unsafe { checks::urDeviceGet(
        Handle::from_ptr(8 as _), ur_device_type_t::ALL, 0, 8 as _, 0 as _) }.err().map_or(0, |e| e.0)) }";
    let code = if revision == "after-834" { "ERROR_INVALID_SIZE" } else { "SUCCESS" };
    let code = api.constant(&format!("UR_RESULT_{code}")).unwrap().to_string();
    assert_eq!(run_c(folder.path(), c), code);
    assert_eq!(run_rust(folder.path(), rust), code);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_older_revisions_differ_by_the_rule_of_device_get() {
    let changes = differences(&upstream("before-834").api, &upstream("after-834").api);
    assert_eq!(
        changes.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["Rule urDeviceGet NumEntries-zero+phDevices-set: absent -> ERROR_INVALID_SIZE"]
    );
}
