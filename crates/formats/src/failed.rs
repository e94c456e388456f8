//! `--failed`: which cases of an earlier run to try again, and whether a new run could repeat their failures.

use crate::{Case, Results, Target, describe};

/// Why a pass in the new run would say nothing of the earlier failures.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// With a device on which a case failed.
    #[error("its failures are on a device that this run does not have: {0}")]
    Device(String),
    /// With how the earlier run reached that device.
    #[error("its run called the device {0}, and this run does not")]
    Route(String),
    /// With the options that the new run needs.
    #[error("its failures may show only with the same options; run with {}", .0.join(" and "))]
    Options(Vec<String>),
}

/// The results of `earlier` that fail it, among the `chosen` cases, if the `new` run can tell whether they
/// still do. `new` needs only its options and targets. With `--device`, other devices' failures are left out.
pub fn failures<'a>(
    earlier: &'a Results,
    new: &Results,
    chosen: impl Fn(&str) -> bool,
) -> Result<Vec<&'a Case>, Mismatch> {
    // A fix may well come with another library file or driver.
    let is_alike = |a: &Target, b: &Target| {
        (&a.backend, &a.platform, &a.device) == (&b.backend, &b.platform, &b.device)
    };
    let twin = |case: &Case| {
        let old = &earlier.targets[case.target];
        // Of several devices of one name, the one that failed may be the one that is gone.
        let before = earlier.targets[..case.target].iter().filter(|it| is_alike(it, old)).count();
        let mut alike = new.targets.iter().filter(|it| is_alike(it, old));
        // `--device` gives a number or a part of a name.
        let number = |device: &String| device.parse::<usize>().ok();
        let was = earlier.device.as_ref().map_or(Some(case.target), number);
        let is_another = was.zip(new.device.as_ref().and_then(number)).is_some_and(|(a, b)| a != b);
        alike.nth(if new.device.is_some() { 0 } else { before }).filter(|_| !is_another)
    };
    let (failures, elsewhere): (Vec<_>, Vec<_>) = (earlier.cases.iter())
        .filter(|case| case.fails() && chosen(&case.id))
        .partition(|case| twin(case).is_some());
    if let Some(case) = elsewhere.first().filter(|_| failures.is_empty() || new.device.is_none()) {
        return Err(Mismatch::Device(describe::device(case.target, &earlier.targets[case.target])));
    }
    for case in &failures {
        let old = &earlier.targets[case.target];
        if twin(case).is_some_and(|it| !has_the_route_of(it, old)) {
            return Err(Mismatch::Route(route(old)));
        }
    }
    let options = missing_options(earlier, new, &failures);
    if failures.is_empty() || options.is_empty() {
        Ok(failures)
    } else {
        Err(Mismatch::Options(options))
    }
}

/// A loader or a layer answers some calls in the adapter's place.
fn has_the_route_of(new: &Target, old: &Target) -> bool {
    let has_all = |a: &Target, b: &Target| b.layers.iter().all(|layer| a.layers.contains(layer));
    has_all(new, old) && has_all(old, new) && (old.via.is_none() || old.via == new.via)
}

fn route(target: &Target) -> String {
    match (target.via, &target.layers[..]) {
        (Some(crate::Via::Adapter), _) => "without a loader".to_owned(),
        (_, []) => "through a loader without layers".to_owned(),
        (_, layers) => format!("through a loader with {}", layers.join(" and ")),
    }
}

fn missing_options(earlier: &Results, new: &Results, failures: &[&Case]) -> Vec<String> {
    let (was, is) = (earlier.inputs(), new.inputs());
    let depth = if was.full_depth { "--depth full" } else { "--depth quick" };
    let width = was.width.map_or("no --width".to_owned(), |width| format!("--width {width}"));
    let would_pass = |case: &&&Case| !case.is_fault(new.strictness());
    let (for_strictness, for_expectations): (Vec<&Case>, Vec<&Case>) = failures
        .iter()
        .filter(would_pass)
        .copied()
        .partition(|case| case.is_fault(earlier.strictness()));
    let expect = earlier.expectations.iter().map(|file| format!("--expect {file}"));
    let options = [
        (was.seed != is.seed, format!("--seed {}", was.seed)),
        (was.full_depth != is.full_depth, depth.to_owned()),
        (was.width != is.width, width),
        (!for_strictness.is_empty(), "--strict".to_owned()),
        (
            !for_expectations.is_empty() && new.expectations.is_empty(),
            expect.reduce(|a, b| format!("{a} {b}")).unwrap_or("--expect".to_owned()),
        ),
    ];
    options.into_iter().filter(|(is_missing, _)| *is_missing).map(|(_, option)| option).collect()
}
