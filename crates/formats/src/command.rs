//! The commands that try one result again as its run did, quoted for a shell.

use crate::{Case, Results, Strictness, Via, text::shell_word};

const TRIES_OF_A_FLAKE: usize = 20;

/// `urcts run` for the case. One that has damaged its process runs with the case that suffered.
pub fn rerun(run: &Results, case: &Case) -> String {
    let mut words = vec![case.id.clone()];
    words.extend(case.damages.iter().flat_map(|later| [later.clone(), "--jobs=1".to_owned()]));
    words.extend(options(run, case));
    let plain = Strictness { unchecked: via(run, case) == Some(Via::Layer), inferences: false };
    if case.is_fault(run.strictness()) && !case.is_fault(plain) {
        words.push("--strict".to_owned());
    }
    // Without its expectations, a case that passes or skips fails no run.
    if case.fails() && !case.is_fault(run.strictness()) {
        words.extend(run.expectations.iter().flat_map(|file| option("--expect", file)));
    }
    let times = run.repeat.filter(|_| case.flaky || !case.reruns.is_empty());
    if let Some(times) = times.or(case.flaky.then_some(TRIES_OF_A_FLAKE)) {
        words.extend(option("--repeat", &times.to_string()));
    }
    quoted("run", &words)
}

/// `urcts repro` for the case.
pub fn repro(run: &Results, case: &Case) -> String {
    let words = [vec![case.id.clone()], options(run, case), option("--out", "repro.c")];
    quoted("repro", &words.concat())
}

fn via(run: &Results, case: &Case) -> Option<Via> {
    run.targets[case.target].via
}

/// Those that choose the case's device and its inputs.
fn options(run: &Results, case: &Case) -> Vec<String> {
    let (target, inputs) = (&run.targets[case.target], run.inputs());
    let is_loader = matches!(via(run, case), Some(Via::Loader | Via::Layer));
    let mut words = option(if is_loader { "--loader" } else { "--adapter" }, &target.library);
    words.extend(target.layers.iter().flat_map(|layer| option("--layer", layer)));
    let number = (run.targets.len() > 1).then(|| case.target.to_string());
    let given = [
        ("--device", run.device.clone().or(number)),
        ("--seed", (inputs.seed != 0).then(|| inputs.seed.to_string())),
        ("--depth", inputs.full_depth.then(|| "full".to_owned())),
        ("--width", inputs.width.map(|width| width.to_string())),
    ];
    words.extend(given.iter().filter_map(|(name, it)| Some(option(name, it.as_ref()?))).flatten());
    words.extend(run.target_options.iter().cloned());
    words
}

/// An option and its value as words, such that the value cannot be taken for another option.
pub fn option(name: &str, value: &str) -> Vec<String> {
    match value.starts_with('-') {
        true => vec![format!("{name}={value}")],
        false => vec![name.to_owned(), value.to_owned()],
    }
}

fn quoted(command: &str, words: &[String]) -> String {
    let words: Vec<_> = words.iter().map(|word| shell_word(word.as_bytes())).collect();
    format!("urcts {command} {}", words.join(" "))
}
