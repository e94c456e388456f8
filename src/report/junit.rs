//! JUnit XML. Only a plain pass is a success: what neither passes nor fails the run is skipped.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use urcts_formats::{
    Case, Conclusion, Results, Status, Target, Verdict, command, describe,
    plan::{Plan, Standing},
    text::{line, lines},
};

use super::{rows, summary};

pub fn render(results: &Results) -> String {
    let mut report = Report::new("urcts");
    if let Some(started) = results.started {
        report.set_timestamp(started);
    }
    let mut titles = HashMap::new();
    for finding in results.findings() {
        titles
            .extend(finding.results.iter().map(|case| ((case.target, &case.id), finding.title())));
    }
    for (index, target) in results.targets.iter().enumerate() {
        let mut suite = TestSuite::new(describe::device(index, target));
        suite.add_properties(properties(results, target).iter().map(|(k, v)| (*k, v.as_str())));
        let own = || results.cases.iter().filter(|case| case.target == index);
        suite.add_test_cases(own().map(|case| test(results, case, titles.get(&(index, &case.id)))));
        suite.set_time(duration(own().map(|case| case.seconds).sum()));
        report.add_test_suite(suite);
    }
    if let Some(plan) = &results.plan {
        report.add_test_suites((0..results.targets.len()).map(|it| plan_suite(results, plan, it)));
    }
    let own = of_the_run(results);
    if !own.is_empty() {
        let mut suite = TestSuite::new("urcts");
        suite.add_test_cases(own);
        report.add_test_suite(suite);
    }
    report.to_string().expect("a string can be written")
}

/// What no case answers for.
fn of_the_run(results: &Results) -> Vec<TestCase> {
    let mut tests = Vec::new();
    let mut add = |name: String, mut status: TestCaseStatus, message: String| {
        status.set_message(message);
        tests.push_mut(TestCase::new(name, status)).set_classname("urcts");
    };
    // Otherwise a consumer would show these runs as green.
    if !results.complete || !matches!(results.conclusion(), Conclusion::Passed | Conclusion::Failed)
    {
        let error = TestCaseStatus::non_success(NonSuccessKind::Error);
        add("run".to_owned(), error, summary::conclusion(results));
    }
    for (number, why) in (1..).zip(&results.obstacles) {
        add(format!("obstacle {number}"), TestCaseStatus::skipped(), describe::obstacle(why));
    }
    for (number, note) in (1..).zip(&results.notes) {
        add(format!("note {number}"), TestCaseStatus::skipped(), line(note));
    }
    tests
}

/// A test for each row.
fn plan_suite(results: &Results, plan: &Plan, target: usize) -> TestSuite {
    let mut suite = TestSuite::new(rows::heading(plan, target, &results.targets[target]));
    let mut taken = HashSet::new();
    for (row, outcome) in rows::on(plan, target) {
        let mut status = match outcome.status {
            Standing::Pass => TestCaseStatus::success(),
            Standing::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::skipped(),
        };
        let message = format!("{}: {}", outcome.status, rows::remarks(results, row, outcome));
        status.set_message(message.as_str()).set_type(outcome.status.to_string());
        // A plan may repeat a name, and a consumer would then keep only one of the rows.
        let mut name = line(&row.name);
        while !taken.insert(name.clone()) {
            name += " (again)";
        }
        let fields = rows::fields(results, row, outcome).into_iter();
        let fields = fields.map(|(name, text)| (name, text.replace('\n', "\n         ")));
        let mut test = TestCase::new(name, status);
        // A success has no other place for its remarks.
        test.set_system_out(format!("{message}\n{}", details(fields)));
        test.set_classname(class(results, target, "plan"));
        suite.add_test_case(test);
    }
    suite
}

/// Consumers tell tests apart by class and name, and not all of them by suite.
fn class(results: &Results, target: usize, name: &str) -> String {
    if results.targets.len() > 1 { format!("target{target}.{}", line(name)) } else { line(name) }
}

fn details(fields: impl IntoIterator<Item = (&'static str, String)>) -> String {
    fields.into_iter().map(|(name, text)| format!("{name:<9}{text}\n")).collect()
}

fn properties(results: &Results, target: &Target) -> Vec<(&'static str, String)> {
    let properties = [
        ("urcts", results.urcts.clone()),
        ("filters", describe::filters(results)),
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

/// `finding` is the title of the case's.
fn test(results: &Results, case: &Case, finding: Option<&String>) -> TestCase {
    let mut test = TestCase::new(line(&case.id), status(results, case));
    let folder = case.id.rsplit_once('/').map_or("", |(folder, _)| folder).replace('/', ".");
    test.set_classname(class(results, case.target, &folder)).set_time(duration(case.seconds));
    if !case.output.is_empty() {
        test.set_system_out(lines(&case.output));
    }
    let properties = [
        ("finding", finding.cloned()),
        ("flaky", case.flaky.then(|| true.to_string())),
        ("inputs", case.inputs.map(|inputs| inputs.to_string())),
        ("max_ulp", case.max_ulp.map(|ulp| ulp.to_string())),
        ("worst_input", case.worst_input.as_deref().map(line)),
    ];
    test.add_properties(properties.iter().filter_map(|(k, v)| Some((*k, v.as_deref()?))));
    test
}

fn status(results: &Results, case: &Case) -> TestCaseStatus {
    let mut status = match (case.fails(), case.status) {
        (false, Status::Pass) => return TestCaseStatus::success(),
        (false, _) => TestCaseStatus::skipped(),
        (true, status) => TestCaseStatus::non_success(kind(status)),
    };
    let verdict = case.verdict.filter(|&it| it != Verdict::Known && it != Verdict::NewFailure);
    let ty = verdict.map_or_else(|| case.status.to_string(), |verdict| verdict.to_string());
    status.set_message(line(&format!("{ty}: {}", describe::cause(case)))).set_type(ty);
    let rerun = case.fails().then(|| ("rerun", command::rerun(results, case)));
    let details = details(describe::fields(case).into_iter().chain(rerun));
    status.set_description(format!("{:<8} {}\n{details}", case.status, line(&case.message)));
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
