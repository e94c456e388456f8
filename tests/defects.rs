//! The suite against an adapter with defects planted in it: each must be caught by the cases that it
//! names, and with no defect no case may complain. `planted/exceptions.tsv` explains what falls short.
//!
//! `URCTS_EXHAUSTIVE=1` plants every defect, and `URCTS_ONLY=TEXT` those with that text in their
//! names. Otherwise it plants those of every rule, and a sample of each fault that recurs in many
//! functions.

#[path = "planted/driver.rs"]
mod driver;
#[path = "planted/hunt.rs"]
mod hunt;
#[path = "planted/sound.rs"]
mod sound;

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
};

use sound::{SOUND, is_written, short};
use urcts_planted::{Catch, Defect};

/// The sample has the first of each family, and then one in so many.
const STRIDE: usize = 10;

/// The names that the file of exceptions has under `kind`, with their reasons.
fn exceptions(kind: &str) -> BTreeMap<&'static str, &'static str> {
    let rows = include_str!("planted/exceptions.tsv").lines().skip(1).map(|line| {
        let row: Vec<_> = line.split('\t').filter(|field| !field.is_empty()).collect();
        <[_; 3]>::try_from(row).unwrap_or_else(|_| panic!("`{line}` is no kind, name and reason"))
    });
    rows.filter(|row| row[0] == kind).map(|[_, name, reason]| (name, reason)).collect()
}

/// A generated defect counts if the sound library serves its function and passes its probe. With no
/// valid call to compare with, a probe still sees a call accepted, but cannot judge a code.
fn can_show(defect: &Defect) -> bool {
    let is_judged =
        SOUND.served.contains(defect.functions[0]) || defect.catch == Catch::Each("unchecked");
    // Owning one of its native handles changes nothing that a case can see.
    let is_inert = defect.name.ends_with("CreateWithNativeHandle/ignores.pProperties");
    defect.kind == "written" || (is_judged && !is_inert && !hunt::cases(defect).is_empty())
}

/// What a defect shares with its like in other functions.
fn family(defect: &Defect) -> &str {
    match defect.name.split_once('/') {
        Some((_, fault)) if defect.kind == "written" => fault,
        _ => defect.kind,
    }
}

fn chosen(mut defects: Vec<Defect>) -> Vec<Defect> {
    if let Ok(text) = env::var("URCTS_ONLY") {
        defects.retain(|defect| text.split(',').any(|part| defect.name.contains(part)));
        assert!(!defects.is_empty(), "no defect has `{text}` in its name");
    } else if env::var_os("URCTS_EXHAUSTIVE").is_none() {
        let mut seen = BTreeMap::<_, usize>::new();
        defects.retain(|defect| {
            let count = seen.entry(family(defect).to_owned()).or_default();
            *count += 1;
            defect.batch.is_some() || *count % STRIDE == 1
        });
    }
    defects
}

#[test]
fn every_defect_is_caught() {
    let (possible, left_out): (Vec<_>, Vec<_>) =
        urcts_planted::all().into_iter().partition(can_show);
    let (total, known) = (possible.len(), exceptions("survivor"));
    let is_defect = |name: &&str| possible.iter().any(|defect| defect.name == *name);
    assert_eq!(known.keys().find(|name| !is_defect(name)), None, "a listed survivor is no defect");
    let defects = chosen(possible);
    let escapes = hunt::escapes(&defects);

    let (mut figures, mut surprises) = (BTreeMap::<_, [usize; 2]>::new(), Vec::new());
    for Defect { name, kind, .. } in &defects {
        let [caught, planted] = figures.entry(kind).or_default();
        *planted += 1;
        *caught += usize::from(!escapes.contains_key(name));
        match (escapes.get(name), known.get(&**name)) {
            (Some(_), Some(reason)) => println!("{name} survives: {reason}"),
            (Some(how), None) => surprises.push(format!("{name} survives: {how}")),
            (None, Some(_)) => surprises.push(format!("{name} is listed, but is caught")),
            (None, None) => {}
        }
    }
    for (kind, [caught, planted]) in figures {
        println!("{kind}: {caught} of {planted}");
    }
    let (planted, caught) = (defects.len(), defects.len() - escapes.len());
    println!(
        "{caught} of {planted} planted defects are caught; {} are not planted in this run",
        total - planted
    );
    println!("{} more are in what the sound library does not exercise", left_out.len());
    assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
    assert!(known.len() * 50 <= total, "over 2% of {total} defects survive");
}

#[test]
fn every_written_case_and_every_probe_has_a_defect() {
    let exact = urcts_planted::all().into_iter().filter(|d| matches!(d.catch, Catch::Each(_)));
    let named: BTreeSet<_> = exact.flat_map(|defect| hunt::cases(&defect)).collect();
    let cases = SOUND.rows().filter(|row| row.status == "pass").map(|row| &*row.id);
    let unproven = cases.filter(|id| !id.contains("/info.") && !named.contains(id));
    let unproven: BTreeSet<_> = unproven.map(short).collect();
    assert_eq!(unproven, exceptions("no defect").into_keys().collect());
}

#[test]
fn growth_that_is_no_leak_is_not_reported() {
    for Defect { name, cases, .. } in urcts_planted::lookalikes() {
        let filter = format!("*/{}", cases[0]);
        let run = driver::Planted::new(&name, false).run(&["--strict", "--device=0", &filter]);
        let statuses: Vec<_> = run.results.cases.iter().map(|row| &*row.status).collect();
        assert_eq!((run.exit, statuses), (Some(0), vec!["pass"]), "{name}: {}", run.text);
    }
}

#[test]
fn no_two_defects_share_a_name() {
    let mut names = BTreeSet::new();
    let mut repeated: Vec<_> = urcts_planted::all().into_iter().map(|defect| defect.name).collect();
    repeated.retain(|name| !names.insert(name.clone()));
    assert_eq!(repeated, [""; 0]);
}

#[test]
fn the_sound_library_passes() {
    for run in &SOUND.runs {
        assert_eq!(run.exit, Some(0), "{}", run.text);
    }
    let passed: BTreeSet<_> =
        SOUND.rows().filter(|row| row.status == "pass").map(|row| &row.id).collect();
    let skipped = SOUND.rows().filter(|row| is_written(&row.id) && !passed.contains(&row.id));
    let skipped: BTreeSet<_> = skipped.map(|row| short(&row.id)).collect();
    assert_eq!(skipped, exceptions("skipped").into_keys().collect());
}
