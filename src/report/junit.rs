//! JUnit XML. Only a plain pass is a success: what neither passes nor fails the run is skipped.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use urcts_results::{Case, Results, Status, Target, Verdict};

use super::{
    summary,
    text::{line, lines},
};

pub fn render(results: &Results) -> String {
    let mut report = Report::new("urcts");
    for (index, target) in results.targets.iter().enumerate() {
        let mut suite = TestSuite::new(summary::device(index, target));
        suite.add_properties(properties(results, target).iter().map(|(k, v)| (*k, v.as_str())));
        let own = || results.cases.iter().filter(|case| case.target == index);
        suite.add_test_cases(own().map(|case| test(results, case)));
        suite.set_time(duration(own().map(|case| case.seconds).sum()));
        report.add_test_suite(suite);
    }
    // Otherwise a consumer would show these runs as green.
    if !results.complete || summary::judges_nothing(results) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(summary::conclusion(results));
        let (mut suite, mut test) = (TestSuite::new("urcts"), TestCase::new("run", status));
        test.set_classname("urcts");
        suite.add_test_case(test);
        report.add_test_suite(suite);
    }
    report.to_string().expect("a string can be written")
}

fn properties(results: &Results, target: &Target) -> Vec<(&'static str, String)> {
    let properties = [
        ("urcts", results.urcts.clone()),
        ("seed", results.seed.to_string()),
        ("strict", results.strict.to_string()),
        ("depth", results.depth.clone().unwrap_or_default()),
        ("width", results.width.map(|width| width.to_string()).unwrap_or_default()),
        ("shard", results.shard.as_ref().map(|it| it.number.to_string()).unwrap_or_default()),
        ("library", target.library.clone()),
        ("layers", target.layers.join(",")),
        ("abi", target.abi.clone()),
        ("backend", target.backend.clone()),
        ("platform", target.platform.clone()),
        ("device", target.device.clone()),
        ("driver", target.driver.clone()),
    ];
    let given = properties.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| (name, line(&value))).collect()
}

fn test(results: &Results, case: &Case) -> TestCase {
    let mut test = TestCase::new(line(&case.id), status(case));
    // Consumers tell tests apart by class and name, and not all of them by suite.
    let mut class = case.id.rsplit_once('/').map_or("", |(folder, _)| folder).replace('/', ".");
    if results.targets.len() > 1 {
        class = format!("target{}.{class}", case.target);
    }
    test.set_classname(line(&class)).set_time(duration(case.seconds));
    if !case.output.is_empty() {
        test.set_system_out(lines(&case.output));
    }
    let properties = [
        ("flaky", case.flaky.then(|| true.to_string())),
        ("inputs", case.inputs.map(|inputs| inputs.to_string())),
        ("max_ulp", case.max_ulp.map(|ulp| ulp.to_string())),
        ("worst_input", case.worst_input.as_deref().map(line)),
    ];
    test.add_properties(properties.iter().filter_map(|(k, v)| Some((*k, v.as_deref()?))));
    test
}

fn status(case: &Case) -> TestCaseStatus {
    let mut status = match (case.fails(), case.status) {
        (false, Status::Pass) => return TestCaseStatus::success(),
        (false, _) => TestCaseStatus::skipped(),
        (true, status) => TestCaseStatus::non_success(kind(status)),
    };
    let verdict = case.verdict.filter(|&it| it != Verdict::Known && it != Verdict::NewFailure);
    let ty = verdict.map_or_else(|| case.status.to_string(), |verdict| verdict.to_string());
    status.set_message(line(&format!("{ty}: {}", summary::cause(case)))).set_type(ty);
    let fields = summary::fields(case).into_iter();
    let details: String = fields.map(|(name, text)| format!("{name:<9}{text}\n")).collect();
    status.set_description(format!("{:<9}{}\n{details}", case.status, line(&case.message)));
    for attempt in case.reruns.iter().filter(|attempt| attempt.status > Status::Skip) {
        let mut rerun = TestRerun::new(kind(attempt.status));
        rerun.set_type(attempt.status.to_string()).set_message(line(&attempt.message));
        status.add_rerun(rerun);
    }
    status
}

fn kind(status: Status) -> NonSuccessKind {
    if status > Status::Fail { NonSuccessKind::Error } else { NonSuccessKind::Failure }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
