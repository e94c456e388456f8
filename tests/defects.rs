//! The suite against an adapter with one defect planted at a time: each must be caught by the cases
//! that it names, and with no defect no case may complain.

#[path = "planted/driver.rs"]
mod driver;

use std::{
    collections::BTreeSet,
    process::Command,
    sync::{LazyLock, Mutex},
    thread,
};

use driver::{Planted, Row, Run};
use rstest::rstest;
use urcts_planted::{Catch, Defect};

/// The written cases that no defect makes fail, each with the reason.
const NEVER_FAILED: &[(&str, &str)] = &[];

/// The cases that skip on every device of the sound library, each with the reason.
const ALWAYS_SKIPPED: &[(&str, &str)] = &[
    ("urAdapterGet/fewer_entries", "there is one adapter"),
    ("urDeviceGetInfo/composite_contains_it", "a back end cannot name another device"),
    ("urDeviceGetInfo/images_have_limits", "host has no images"),
];

static IDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let list = Command::new(driver::urcts()).args(["list", "api"]).output().unwrap();
    assert!(list.status.success());
    String::from_utf8(list.stdout).unwrap().lines().map(str::to_owned).collect()
});

/// `function/case`.
fn short(id: &str) -> &str {
    id.splitn(3, '/').last().unwrap()
}

fn is_written(id: &str) -> bool {
    !id.contains("/rule.") && !id.contains("/info.")
}

/// The IDs that `name`, a case or a function, stands for.
fn ids(name: &str) -> impl Iterator<Item = &'static str> {
    let named = move |id: &&str| short(id) == name || id.split('/').nth(2) == Some(name);
    IDS.iter().map(String::as_str).filter(named)
}

/// The defects in the functions that the suite covers.
fn defects() -> Vec<Defect> {
    let mut all = urcts_planted::all();
    all.retain(|defect| ids(defect.functions[0]).next().is_some());
    all
}

fn run(defect: &Defect, ids: &[&str]) -> Run {
    let options = ["--strict", "--jobs=1", "--device", &defect.device.to_string()];
    Planted::new(&defect.name, defect.in_loader).run(&[&options, ids].concat())
}

/// Whether the case itself saw the defect.
fn shows(row: &Row, status: &str, message: &str) -> bool {
    let by_accident = ["while opening the device", "urcts itself panicked"];
    row.status == status
        && row.message.contains(message)
        && !by_accident.iter().any(|text| row.message.contains(text))
        && !row.output.contains("panicked")
}

fn finds_no_device(run: &Run, message: &str) -> bool {
    run.exit == Some(2) && run.text.contains("no device was found") && run.text.contains(message)
}

/// How `defect` got away, if it did.
fn escape(defect: &Defect) -> Option<String> {
    if let Some(unknown) = defect.cases.iter().find(|name| ids(name).next().is_none()) {
        return Some(format!("there is no case {unknown}"));
    }
    let mut cases: Vec<_> = defect.cases.iter().flat_map(|name| ids(name)).collect();
    match defect.catch {
        _ if cases.is_empty() => Some("it names no case".to_owned()),
        Catch::Each(status) => {
            let Run { exit, text, results } = run(defect, &cases);
            let caught = results.cases.iter().filter(|row| shows(row, status, defect.message));
            (exit != Some(1) || !results.complete || caught.count() != cases.len()).then_some(text)
        }
        Catch::AtDiscovery => {
            let run = run(defect, &cases);
            (!finds_no_device(&run, defect.message)).then_some(run.text)
        }
        Catch::Somehow => {
            // The likeliest first, since the search ends at the first failure.
            cases.sort_by_key(|id| (!id.contains("/info."), !is_written(id)));
            let caught = cases.iter().map(|id| run(defect, &[id])).any(|run| {
                let failed = run.results.cases.iter().any(|row| shows(row, "fail", ""));
                (failed && run.exit == Some(1)) || finds_no_device(&run, "")
            });
            (!caught).then(|| "no case of the function fails".to_owned())
        }
    }
}

/// `URCTS_ONLY=TEXT` keeps this to the defects with that text in their names.
#[test]
fn every_defect_is_caught() {
    let wanted = std::env::var("URCTS_ONLY").unwrap_or_default();
    let mut defects = defects();
    defects.retain(|defect| defect.name.contains(&wanted));
    assert!(!defects.is_empty(), "no defect has `{wanted}` in its name");
    let (queue, escapes) = (Mutex::new(defects.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(2, usize::from) {
            scope.spawn(|| {
                while let Some(defect) = next() {
                    let report = escape(defect).map(|how| format!("{}: {how}", defect.name));
                    escapes.lock().unwrap().extend(report);
                }
            });
        }
    });
    let escapes = escapes.into_inner().unwrap();
    println!("{} of {} defects are caught", defects.len() - escapes.len(), defects.len());
    assert!(escapes.is_empty(), "{}", escapes.join("\n\n"));
}

#[test]
fn every_written_case_and_every_probe_has_a_defect() {
    let exact = defects().into_iter().filter(|defect| matches!(defect.catch, Catch::Each(_)));
    let named: BTreeSet<_> = exact.flat_map(|defect| defect.cases).collect();
    let cases = IDS.iter().filter(|id| !id.contains("/info.")).map(|id| short(id));
    let unproven: BTreeSet<_> = cases.filter(|case| !named.contains(*case)).collect();
    assert_eq!(unproven, NEVER_FAILED.iter().map(|(case, _)| *case).collect());
}

#[test]
fn no_two_defects_share_a_name() {
    let mut names = BTreeSet::new();
    let mut repeated: Vec<_> = urcts_planted::all().into_iter().map(|defect| defect.name).collect();
    repeated.retain(|name| !names.insert(name.clone()));
    assert_eq!(repeated, [""; 0]);
}

#[rstest]
#[case::adapter(false, &["api"], "only a loader has this function")]
#[case::loader(true, &["api/{loader,adapter}", "*/urDeviceGetSelected"], "may list several adapters")]
fn the_sound_library_passes(
    #[case] as_loader: bool,
    #[case] filters: &[&str],
    #[case] inapplicable: &str,
) {
    let Run { exit, text, results } =
        Planted::new("", as_loader).run(&[&["--strict"], filters].concat());
    assert_eq!(exit, Some(0), "{text}");
    let ran: BTreeSet<_> = results.cases.iter().map(|row| short(&row.id)).collect();
    let excused = |row: &&Row| row.status == "pass" || row.message.contains(inapplicable);
    let judged = results.cases.iter().filter(excused).map(|row| short(&row.id)).collect();
    let listed = ALWAYS_SKIPPED.iter().map(|(case, _)| *case).collect();
    assert_eq!(&ran - &judged, &ran & &listed, "{text}");
}
