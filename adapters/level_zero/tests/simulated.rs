//! The adapter with no Level Zero installed: the simulation stands in for the loader too.

mod support;

use std::{fs, os::unix::fs::symlink};

use rstest::rstest;
use support::{cases::cases, ur::Ur};
use urcts_sim_level_zero::Loader;
use urcts_testkit::in_child;

cases!(Loader::StandIn);

#[rstest]
#[case::not_a_library(None, "cannot load libze_loader.so.1: ")]
#[case::another_library(Some("ur_adapter_level_zero"), "the Level Zero loader has no zeInit")]
fn a_broken_loader_is_explained(#[case] library: Option<&str>, #[case] reason: &str) {
    let folder = tempfile::tempdir().unwrap();
    let loader = folder.path().join("libze_loader.so.1");
    match library {
        Some(name) => symlink(urcts_testkit::built_library(name), loader).unwrap(),
        None => fs::write(loader, "").unwrap(),
    }
    in_child(vec![("LD_LIBRARY_PATH", folder.path().into())], &[], || {
        let why = Ur::ours().why_nothing();
        assert!(why.contains(reason) && !why.contains("dlopen failed"), "{why}");
    });
}
