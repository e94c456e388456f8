//! How much of a revision has a case, and how much of that a run has exercised.

use std::collections::{BTreeMap, HashMap};

use urcts_spec::{Api, enumerator_prefix};

use super::text;
use crate::{
    outcome::{Outcome, Status},
    suites::{Case, Subject},
};

/// The functions, the rules or the queries of one part of the API.
struct Class<'a> {
    title: String,
    /// Each by name, with the outcomes of its cases.
    items: Vec<(String, Vec<&'a Outcome>)>,
}

impl Class<'_> {
    /// How many exist, have a case, were exercised, and passed wherever they were exercised.
    fn counts(&self) -> [usize; 4] {
        let worst = |outcomes: &[&Outcome]| {
            outcomes.iter().map(|it| it.status).filter(|&status| status != Status::Skip).max()
        };
        let count = |test: &dyn Fn(&[&Outcome]) -> bool| {
            self.items.iter().filter(|(_, outcomes)| test(outcomes)).count()
        };
        [
            self.items.len(),
            count(&|outcomes| !outcomes.is_empty()),
            count(&|outcomes| worst(outcomes).is_some()),
            count(&|outcomes| worst(outcomes) == Some(Status::Pass)),
        ]
    }

    /// Those that were not exercised, by reason.
    fn gaps(&self) -> String {
        let mut reasons = BTreeMap::<_, Vec<_>>::new();
        for (name, outcomes) in &self.items {
            if outcomes.iter().all(|outcome| outcome.status == Status::Skip) {
                let reason = outcomes.first().map_or("there is no case", |it| &it.message);
                reasons.entry(reason).or_default().push(format!("    {name}\n"));
            }
        }
        let list = |(reason, names): (&&str, &Vec<String>)| {
            format!("  {} ({})\n{}", text::line(reason), names.len(), names.concat())
        };
        let lists: String = reasons.iter().map(list).collect();
        if lists.is_empty() { lists } else { format!("{} not exercised:\n{lists}\n", self.title) }
    }
}

/// Core and experimental functions, then rules, then queries.
fn classes<'a>(revision: &Api, ran: &[(&Case, &'a Outcome)]) -> Vec<Class<'a>> {
    let mut outcomes = HashMap::<_, Vec<_>>::new();
    for &(case, outcome) in ran {
        let subject = match case.subject() {
            Some(Subject::Rule(rule)) => Some(format!("{}/rule.{}", case.function, rule.id)),
            Some(query @ Subject::Query(..)) => Some(query.text()),
            _ => None,
        };
        for name in subject.into_iter().chain([case.function.clone()]) {
            outcomes.entry(name).or_default().push(outcome);
        }
    }
    let functions = revision.functions.keys().map(|name| (name.ends_with("Exp"), name.clone()));
    let rules = revision.functions.iter().flat_map(|(name, function)| {
        let rules = revision.rules(function).into_iter();
        rules.map(move |rule| (name.ends_with("Exp"), format!("{name}/rule.{}", rule.id)))
    });
    let queries = revision.enumerations().flat_map(|(type_name, enumeration)| {
        let queries = enumeration.enumerators.iter().filter(|it| it.query.is_some());
        let names = queries.map(|query| enumerator_prefix(type_name) + &query.name);
        names.map(|name| (name.starts_with("UR_EXP_") || name.ends_with("_EXP"), name))
    });
    let kinds: [(_, Vec<_>); 3] = [
        ("functions", functions.collect()),
        ("rules", rules.collect()),
        ("queries", queries.collect()),
    ];
    let mut classes = Vec::new();
    for (kind, names) in &kinds {
        for (part, experimental) in [("Core", false), ("Experimental", true)] {
            let names = names.iter().filter(|(own, _)| *own == experimental);
            let items =
                names.map(|(_, name)| (name.clone(), outcomes.remove(name).unwrap_or_default()));
            classes.push(Class { title: format!("{part} {kind}"), items: items.collect() });
        }
    }
    classes
}

/// The gaps and the counts, for the cases that `ran` on one target.
pub fn render(revision: &Api, ran: &[(&Case, &Outcome)]) -> String {
    let classes = classes(revision, ran);
    let row = |title: &str, cells: [String; 4]| {
        format!("{title:<22}{}\n", cells.map(|cell| format!("{cell:>13}")).concat())
    };
    let mut report: String = classes.iter().map(Class::gaps).collect();
    report += &row("", ["exist", "have a case", "exercised", "passed"].map(str::to_owned));
    report.extend(classes.iter().map(|it| row(&it.title, it.counts().map(|n| n.to_string()))));
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{outcome::skip, suites::catalogue, target::built};

    #[test]
    fn a_skip_is_a_gap_and_a_failure_is_exercised() {
        let (cases, pass, skipped) =
            (catalogue(built()), Outcome::default(), skip("no such thing"));
        let failed = Outcome { status: Status::Fail, ..Outcome::default() };
        let outcome = |case: &Case| match case.function.as_str() {
            "urQueueFinish" => &*skipped,
            "urQueueFlush" => &failed,
            _ => &pass,
        };
        let kept = cases.iter().filter(|case| case.function != "urQueueRetain");
        let ran: Vec<_> = kept.map(|case| (case, outcome(case))).collect();
        // Each of the three functions has one rule.
        let classes = classes(built(), &ran);
        for class in [&classes[0], &classes[2]] {
            let [all, rest @ ..] = class.counts();
            assert_eq!(rest, [all - 1, all - 2, all - 3], "{}", class.title);
        }
        let gaps = classes[2].gaps();
        assert!(gaps.contains("no such thing (1)\n    urQueueFinish/rule."), "{gaps}");
        assert!(gaps.contains("there is no case (1)\n    urQueueRetain/rule."), "{gaps}");
    }
}
