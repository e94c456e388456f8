//! The options without which a sanitizer would blame a sound adapter.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use urcts_target::os::share;

use crate::session::lock;

/// Cases ask for impossible sizes, and an adapter may leave their refusal to `malloc`.
const LETS_ALLOCATIONS_FAIL: &str = "allocator_may_return_null=1";

/// Each variable and its value, for workers of `program`.
pub fn options(program: &Path) -> [(&'static str, OsString); 2] {
    let file = suppression(program).map(|file| format!(" suppressions={}", file.display()));
    let for_threads = format!("{LETS_ALLOCATIONS_FAIL}{}", file.unwrap_or_default());
    [("ASAN_OPTIONS", LETS_ALLOCATIONS_FAIL.into()), ("TSAN_OPTIONS", for_threads.into())]
}

/// ThreadSanitizer cannot see Rust's locks, and would report the worker's own calls of `malloc` and
/// `free` as races. This file tells it to leave those out.
fn suppression(program: &Path) -> Option<PathBuf> {
    static FILES: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    let program = fs::canonicalize(program).ok()?;
    let rule = format!("called_from_lib:^{}$\n", program.display());
    lock(&FILES).entry(program).or_insert_with(|| share(rule.as_bytes()).ok()).clone()
}
