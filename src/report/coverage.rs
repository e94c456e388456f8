//! How much of a revision has a case, and how much of that a run has exercised.

use std::collections::{BTreeMap, HashMap};

use urcts_formats::{Case as Outcome, Results, Status, Strictness, text};
use urcts_spec::{Api, cases::Origin, enumerator_prefix, renames};
use urcts_suites::Case;
use urcts_target::built;

/// What [`Class::counts`] counts.
pub const COLUMNS: [&str; 4] = ["exist", "have a case", "exercised", "passed"];

/// The functions, the rules or the queries of one part of the API.
pub struct Class<'a> {
    pub title: String,
    items: Vec<Item<'a>>,
}

struct Item<'a> {
    name: String,
    is_function: bool,
    /// Whether the results say which cases made a valid call. If not, a pass that is no probe's must do.
    is_recorded: bool,
    /// Those of its cases, if it has any cases.
    results: Option<Vec<&'a Outcome>>,
}

/// What keeps an item from having passed, where a result shows that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It was exercised, and a case of it fails.
    Failed,
    /// It is a rule that the target does not check.
    Unchecked,
    /// It is a function whose bad calls were judged, and no valid call.
    OnlyProbed,
}

impl<'a> Item<'a> {
    /// A function is exercised once a valid call of it was judged. Probes alone do not show that it works.
    fn is_exercised(&self) -> bool {
        self.results.iter().flatten().any(|it| match self.is_function {
            true => {
                it.exercised
                    || !self.is_recorded && it.status == Status::Pass && it.condition.is_none()
            }
            false => it.status != Status::Skip,
        })
    }

    /// With the result that shows it.
    fn standing(&self) -> Option<(Standing, &'a Outcome)> {
        let find = |standing, such: fn(&Outcome) -> bool| {
            let results = self.results.iter().flatten().filter(|it| such(it));
            results.min_by_key(|it| it.is_blocked()).map(|&it| (standing, it))
        };
        if !self.is_exercised() {
            return find(Standing::OnlyProbed, |it| {
                it.condition.is_some() && it.status != Status::Skip
            });
        }
        // A rule that is left to the layer takes nothing from its function.
        let unchecked = find(Standing::Unchecked, |it| it.status == Status::Unchecked);
        find(Standing::Failed, |it| it.is_fault(Strictness::default()))
            .or(unchecked.filter(|_| !self.is_function))
    }

    fn has_passed(&self) -> bool {
        self.is_exercised() && self.standing().is_none()
    }

    /// What kept a valid call from being made, in the words of the case that says it best.
    fn gap(&self) -> &str {
        let Some(results) = &self.results else { return "there is no case" };
        let telling = results.iter().filter(|it| it.condition.is_none() || !self.is_function);
        let rank = |it: &&&Outcome| (it.status == Status::Skip, it.cause.skip);
        match telling.rev().max_by_key(rank) {
            Some(result) => &result.message,
            None if results.is_empty() => "it is not part of this run",
            None => "only its probes are part of this run",
        }
    }
}

impl<'a> Class<'a> {
    /// How many exist, have a case, were exercised, and have no failure.
    pub fn counts(&self) -> [usize; 4] {
        let tests: [fn(&Item<'_>) -> bool; 4] =
            [|_| true, |it| it.results.is_some(), |it| it.is_exercised(), |it| it.has_passed()];
        tests.map(|test| self.items.iter().filter(|item| test(item)).count())
    }

    /// The name of each item that stands so, and a result that shows it.
    pub fn with(&self, standing: Standing) -> impl Iterator<Item = (&str, &'a Outcome)> {
        self.items.iter().filter_map(move |item| {
            let (own, result) = item.standing()?;
            (own == standing).then_some((item.name.as_str(), result))
        })
    }

    /// Those that were not exercised, by reason.
    pub fn gaps(&self) -> BTreeMap<String, Vec<&str>> {
        let mut reasons = BTreeMap::<_, Vec<_>>::new();
        for item in self.items.iter().filter(|item| !item.is_exercised()) {
            reasons.entry(text::line(item.gap())).or_default().push(item.name.as_str());
        }
        reasons
    }
}

/// Core and experimental functions, then rules, then queries, for one of the run's targets.
pub fn classes<'a>(
    revision: &Api,
    catalogue: &[Case],
    results: &'a Results,
    target: usize,
) -> Vec<Class<'a>> {
    let own = results.cases.iter().filter(|result| result.target == target);
    let own: HashMap<_, _> = own.map(|result| (&result.id, result)).collect();
    let mut outcomes = HashMap::<_, Vec<_>>::new();
    for case in catalogue {
        let subject = match case.origin() {
            Some(Origin::Rule(rule)) => Some(format!("{}/rule.{}", case.function, rule.id)),
            Some(Origin::Query(type_name, name)) => Some(enumerator_prefix(type_name) + name),
            _ => None,
        };
        for name in subject.into_iter().chain([case.function.clone()]) {
            outcomes.entry(name).or_default().extend(own.get(&case.id).copied());
        }
    }
    let functions = revision.functions.keys().map(|name| (is_experimental(name), name.clone()));
    let rules = revision.functions.iter().flat_map(|(name, function)| {
        let rules = revision.rules(function).into_iter();
        rules.map(move |rule| (is_experimental(name), format!("{name}/rule.{}", rule.id)))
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
            let items = names.map(|(_, name)| Item {
                name: name.clone(),
                is_recorded: results.started.is_some(),
                is_function: *kind == "functions",
                results: outcomes.remove(&as_cases_have_it(name)),
            });
            classes.push(Class { title: format!("{part} {kind}"), items: items.collect() });
        }
    }
    classes
}

/// The name of a function or of its rule, if the function has been renamed since the revision.
fn as_cases_have_it(name: &str) -> String {
    let (function, rule) = name.split_at(name.find('/').unwrap_or(name.len()));
    format!("{}{rule}", renames::current_name(function))
}

/// Only the built spec says in which file a function is declared.
fn is_experimental(name: &str) -> bool {
    built().functions.get(name).map_or(name.ends_with("Exp"), |it| !urcts_suites::is_core(it))
}

/// The gaps and the counts.
pub fn render(classes: &[Class<'_>]) -> String {
    let row = |title: &str, cells: [String; 4]| {
        format!("{title:<22}{}\n", cells.map(|cell| format!("{cell:>13}")).concat())
    };
    let gaps = |class: &Class<'_>| {
        let list = |(reason, names): (String, Vec<&str>)| {
            format!("  {reason} ({})\n    {}\n", names.len(), names.join("\n    "))
        };
        let lists: String = class.gaps().into_iter().map(list).collect();
        if lists.is_empty() { lists } else { format!("{} not exercised:\n{lists}\n", class.title) }
    };
    let mut report: String = classes.iter().map(gaps).collect();
    report += &row("", COLUMNS.map(str::to_owned));
    report.extend(classes.iter().map(|it| row(&it.title, it.counts().map(|n| n.to_string()))));
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use urcts_suites::catalogue;
    use urcts_target::built;

    #[test]
    fn a_skip_is_a_gap_and_a_failure_is_exercised() {
        let mut cases = catalogue(built());
        cases.retain(|case| case.function != "urQueueRetain");
        let result = |case: &Case| {
            let status = match case.function.as_str() {
                "urQueueRelease" => return None,
                "urQueueFinish" => Status::Skip,
                "urQueueFlush" => Status::Fail,
                _ => Status::Pass,
            };
            let (id, message) = (case.id.clone(), "no such thing".to_owned());
            let exercised = status != Status::Skip;
            Some(Outcome { id, status, message, exercised, ..Default::default() })
        };
        let ran =
            Results { cases: cases.iter().filter_map(result).collect(), ..Results::default() };
        // Each of the four functions has one rule.
        let classes = classes(built(), &cases, &ran, 0);
        for class in [&classes[0], &classes[2]] {
            let [all, rest @ ..] = class.counts();
            assert_eq!(rest, [all - 1, all - 3, all - 4], "{}", class.title);
        }
        let gaps = render(&classes[2..3]);
        assert!(gaps.contains("no such thing (1)\n    urQueueFinish/rule."), "{gaps}");
        assert!(gaps.contains("there is no case (1)\n    urQueueRetain/rule."), "{gaps}");
        assert!(gaps.contains("not part of this run (1)\n    urQueueRelease/rule."), "{gaps}");
    }
}
