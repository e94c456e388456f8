//! The words for one device or one result, which all the reports share.

use crate::{
    Case, Results, Status, Target,
    text::{counted, line},
};

/// Of a long output, the start has what a sanitizer has found, and the end explains a crash.
const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 6;

/// A device, with its number.
pub fn device(index: usize, target: &Target) -> String {
    let Target { backend, platform, device, driver, .. } = target;
    line(&format!("[{index}] {device} ({backend}, {platform}, driver {driver})"))
}

/// What has kept part of a library from listing its devices.
pub fn obstacle(why: &str) -> String {
    format!("not tested: {}", line(why))
}

/// `0.503 ULP at most over 4096 inputs`.
pub fn accuracy(case: &Case) -> Option<String> {
    let inputs = counted(usize::try_from(case.inputs?).unwrap_or(usize::MAX), "input");
    Some(match case.max_ulp {
        Some(ulp) if ulp < 1e9 => format!("{ulp:.3} ULP at most over {inputs}"),
        Some(ulp) => format!("{ulp:.3e} ULP at most over {inputs}"),
        None => inputs,
    })
}

/// `9 pass, 1 crash`.
fn repetitions(case: &Case) -> Option<String> {
    let counts = case.repetitions.iter().map(|(status, count)| format!("{count} {status}"));
    counts.reduce(|a, b| format!("{a}, {b}"))
}

/// What there is to say of a result beyond its cause and its output, by name.
pub fn fields(case: &Case) -> Vec<(&'static str, String)> {
    let reruns: Vec<_> = case.reruns.iter().map(|rerun| rerun.status.to_string()).collect();
    let reruns = match (reruns.is_empty(), case.flaky) {
        (false, _) => Some(reruns.join(", ")),
        (true, flaky) => flaky.then(|| "another worker did not repeat it".to_owned()),
    };
    let fields = [
        ("rule", case.condition.clone()),
        ("call", case.call.clone()),
        ("expected", case.expected.clone()),
        ("actual", case.actual.clone()),
        ("skip", case.cause.skip.map(|kind| kind.to_string())),
        ("harm", case.cause.harm.map(|harm| harm.to_string())),
        ("ground", case.cause.ground.map(|ground| ground.to_string())),
        ("checked", accuracy(case)),
        ("worst", case.worst_input.clone()),
        ("reruns", reruns.filter(|_| case.repetitions.is_empty())),
        ("repeated", repetitions(case)),
    ];
    let frames = case.frames.iter().map(|frame| ("in", Some(frame.clone())));
    fields.into_iter().chain(frames).filter_map(|(name, text)| Some((name, line(&text?)))).collect()
}

/// The fields and both ends of the output, one to a line.
pub fn details(case: &Case, indent: &str) -> String {
    let mut printed: Vec<_> = case.output.lines().collect();
    if printed.len() > FIRST_LINES + LAST_LINES + 1 {
        printed.splice(FIRST_LINES..printed.len() - LAST_LINES, ["[...]"]);
    }
    let printed = printed.iter();
    let fields = fields(case).into_iter().chain(printed.map(|text| ("printed", line(text))));
    fields.map(|(name, text)| format!("{indent}{name:<9}{text}\n")).collect()
}

/// Why a result is what it is, with what the expectations say of it.
pub fn cause(case: &Case) -> String {
    match (&case.known, &case.listed) {
        (Some(reason), _) if case.flaky => format!("a flake, as expected: {reason}"),
        (Some(reason), _) if case.status != Status::Skip || case.cause.harm.is_some() => {
            format!("as expected: {reason}")
        }
        (_, Some(reason)) if case.status == Status::Pass => {
            format!("it passes, but the expectations say: {reason}")
        }
        (_, Some(reason)) => format!("{}; the expectations say otherwise: {reason}", case.message),
        _ if case.flaky && !case.fails() => format!("a flake: {}", case.message),
        _ if case.verdict.is_none() && case.cause.is_advisory() => {
            format!("an inference, which fails only with --strict: {}", case.message)
        }
        _ => case.message.clone(),
    }
}

/// A result's ID, with its device's number if the run has several.
pub fn name(results: &Results, case: &Case) -> String {
    let target = (results.targets.len() > 1).then(|| format!(" [{}]", case.target));
    line(&case.id) + &target.unwrap_or_default()
}

/// `--max-fail 3 stopped the run after 120 of 3720 cases`, if it has.
pub fn stop(results: &Results) -> Option<String> {
    let (most, planned) = (results.stopped_after?, results.planned.unwrap_or_default());
    let reached = match results.cases.len() {
        ran if ran < planned => format!("after {ran} of {}", counted(planned, "case")),
        _ => "before the last repetition".to_owned(),
    };
    Some(format!("--max-fail {most} stopped the run {reached}"))
}

/// The filters that chose a run's cases, or nothing.
pub fn filters(results: &Results) -> String {
    let chosen = match &results.failed {
        Some(file) => vec![format!("--failed {file}")],
        None => results.filters.iter().map(|filter| filter.text().to_owned()).collect(),
    };
    let excluded = results.excluded.iter().map(|filter| format!("--exclude {}", filter.text()));
    chosen.into_iter().chain(excluded).collect::<Vec<_>>().join(" ")
}
