//! Plants defects, and sees whether the suite catches them.

use std::{collections::BTreeMap, sync::Mutex, thread};

use urcts_planted::{Catch, Defect};

use crate::{
    driver::{Planted, Row, Run},
    sound::{SOUND, is_written, short},
};

/// The IDs that `name`, a case or a family of them, stands for, and whether each passes when sound.
fn ids(name: &str) -> impl Iterator<Item = (&'static str, bool)> {
    let function = name.split('/').next().unwrap();
    let is_family = name == function || name.ends_with('.');
    let own = SOUND.cases.get(function).into_iter().flatten().map(|(id, passes)| (&**id, *passes));
    own.filter(move |(id, _)| short(id) == name || (is_family && short(id).starts_with(name)))
}

/// The cases that may catch `defect`. A probe that skips cannot.
pub fn cases(defect: &Defect) -> Vec<&'static str> {
    let all = defect.cases.iter().flat_map(|name| ids(name));
    all.filter(|(_, passes)| *passes || defect.batch.is_none()).map(|(id, _)| id).collect()
}

fn run(defect: &Defect, ids: &[&str]) -> Run {
    let options = ["--strict", "--jobs=1", "--device", &defect.device.to_string()];
    let name = defect.batch.as_ref().unwrap_or(&defect.name);
    Planted::new(name, defect.needs_loader()).run(&[&options, ids].concat())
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

/// Tries the likeliest case, then the other written ones, the probes, and the rest of the group.
fn any_case_fails(defect: &Defect) -> bool {
    let about_order = ["event", "wait", "blocks", "_its_", "simultaneous"];
    let wants_order = defect.name.ends_with(".phEvent");
    let mut cases = cases(defect);
    cases.sort_by_key(|id| {
        let is_about_order = about_order.iter().any(|part| short(id).contains(part));
        (!id.contains("/info."), !is_written(id), is_about_order != wants_order)
    });
    let (first, rest) = cases.split_at(cases.len().min(1));
    let (probes, others): (Vec<_>, Vec<_>) = rest.iter().partition(|id| id.contains("/rule."));
    // An effect may show only in another function's answers, unless it is that of a command.
    let group = cases[0].rsplitn(3, '/').last().filter(|group| !group.ends_with("/enqueue"));
    let all = SOUND.cases.values().flat_map(|own| own.keys()).map(String::as_str);
    let related: Vec<_> =
        all.filter(|id| is_written(id) && id.rsplitn(3, '/').last() == group).collect();
    let mut stages = [first].into_iter().chain(others.chunks(4)).chain([&probes[..], &related]);
    stages.any(|ids| {
        !ids.is_empty() && {
            let run = run(defect, ids);
            let failed = run
                .results
                .cases
                .iter()
                .any(|row| shows(row, "fail", "") || shows(row, "crash", ""));
            (failed && run.exit == Some(1)) || finds_no_device(&run, "")
        }
    })
}

/// How `defect` got away in `run`, if it did.
fn escape(defect: &Defect, run: &Run, status: &str) -> Option<String> {
    if run.exit != Some(1) || !run.results.complete {
        return Some(run.text.clone());
    }
    cases(defect).into_iter().find_map(|id| {
        let row = run.results.cases.iter().find(|row| row.id == id);
        // A command that runs out of turn may also meet memory that has been freed.
        let is_caught = |row: &Row| {
            shows(row, status, defect.message)
                || (defect.is_a_race && shows(row, "crash", defect.message))
        };
        (!row.is_some_and(is_caught)).then(|| format!("{row:?}"))
    })
}

/// The defects that get away, of some that are planted together.
fn hunt(together: &[&Defect]) -> Vec<(String, String)> {
    let all: Vec<_> = together.iter().flat_map(|defect| cases(defect)).collect();
    let shared = std::cell::LazyCell::new(|| run(together[0], &all));
    let judge = |defect: &Defect| {
        if let Some(unknown) = defect.cases.iter().find(|name| ids(name).next().is_none()) {
            return Some(format!("there is no case {unknown}"));
        }
        match defect.catch {
            _ if defect.cases.is_empty() => Some("it names no case".to_owned()),
            Catch::Each(status) => escape(defect, &shared, status),
            Catch::AtDiscovery => {
                (!finds_no_device(&shared, defect.message)).then(|| shared.text.clone())
            }
            Catch::Somehow => {
                (!any_case_fails(defect)).then(|| "no case of the function fails".to_owned())
            }
        }
    };
    together.iter().filter_map(|defect| Some((defect.name.clone(), judge(defect)?))).collect()
}

/// As [`hunt`], with more tries for a fault in ordering. A case sees one only if the faulty command
/// overtakes slow work, which a busy machine may prevent.
fn persist(together: &[&Defect]) -> Vec<(String, String)> {
    let tries = if together[0].is_a_race { 12 } else { 1 };
    let mut found = Vec::new();
    for attempt in 1..=tries {
        found = hunt(together);
        if found.is_empty() {
            if attempt > 1 {
                println!("{} is caught at try {attempt}", together[0].name);
            }
            break;
        }
    }
    found
}

/// The name of each defect that gets away, and how it does.
pub fn escapes(defects: &[Defect]) -> BTreeMap<String, String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for defect in defects {
        let name = defect.batch.as_ref().unwrap_or(&defect.name);
        groups.entry((name, defect.needs_loader())).or_default().push(defect);
    }
    let (queue, escapes) = (Mutex::new(groups.values()), Mutex::new(BTreeMap::new()));
    let next = || queue.lock().unwrap().next();
    // A run spends much of its time waiting for its workers to start.
    let threads = 4 * thread::available_parallelism().map_or(2, usize::from).min(4);
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while let Some(group) = next() {
                    let found = persist(group);
                    escapes.lock().unwrap().extend(found);
                }
            });
        }
    });
    escapes.into_inner().unwrap()
}
