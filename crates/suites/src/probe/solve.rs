//! Finds arguments that break one rule and, where that is possible, no other.
//!
//! Conditions mention few places and turn on few values, so a search over those values is enough.

use urcts_spec::{
    Api, Enum, Rule, Shape,
    condition::{ArgumentPath, Expr, Op},
};

use crate::fixtures::valid_call::Arguments;

/// Bounds the search for one condition.
const MOST_TRIES: usize = 20_000;

pub fn broken<'a>(arguments: &Arguments, rules: &'a [Rule]) -> impl Iterator<Item = &'a Rule> {
    rules.iter().filter(|rule| holds(&rule.condition, arguments))
}

fn holds(condition: &Expr, arguments: &Arguments) -> bool {
    condition.holds(&|place| arguments.read(place))
}

/// `arguments`, changed if need be so that they break no rule.
pub fn obey(api: &Api, arguments: Arguments, rules: &[Rule]) -> Option<Arguments> {
    let arguments = mend(api, arguments, &[], rules);
    (broken(&arguments, rules).count() == 0).then_some(arguments)
}

/// Arguments that break `rule`: for each way of doing so, the lowest and the highest values among
/// those that disturb `valid` least.
pub fn violate(api: &Api, valid: &Arguments, rule: &Rule, rules: &[Rule]) -> Vec<Arguments> {
    let mut witnesses = Vec::new();
    let ways = alternatives(&rule.condition);
    for way in &ways {
        let mut places: Vec<_> = way.iter().flat_map(|test| test.places()).collect();
        places.sort_by_key(|place| (place.steps.len(), format!("{place:?}")));
        places.dedup();
        let mut found = Vec::new();
        for most in 1..=places.len() {
            found = variations(api, valid, &places, &rule.condition, most);
            found.retain(|arguments| way.iter().all(|test| holds(test, arguments)));
            found = found.into_iter().map(|arguments| mend(api, arguments, way, rules)).collect();
            // A third change is dear, and is only tried for a rule that two cannot break.
            if found.iter().any(|arguments| most > 1 || broken(arguments, rules).count() == 1) {
                break;
            }
        }
        let cost = |arguments: &Arguments| {
            let also =
                ways.iter().filter(|way| way.iter().all(|test| holds(test, arguments))).count();
            let changes =
                places.iter().filter(|place| arguments.read(place) != valid.read(place)).count();
            (broken(arguments, rules).count(), also, changes)
        };
        let least = found.iter().map(cost).min();
        let mut best = found.into_iter().filter(|arguments| Some(cost(arguments)) == least);
        for witness in [best.next(), best.next_back()].into_iter().flatten() {
            if !witnesses.contains(&witness) {
                witnesses.push(witness);
            }
        }
    }
    witnesses
}

/// `valid` with up to `most` of `places` changed.
fn variations(
    api: &Api,
    valid: &Arguments,
    places: &[&ArgumentPath],
    condition: &Expr,
    most: usize,
) -> Vec<Arguments> {
    let mut found = vec![(valid.clone(), 0)];
    for place in places {
        let (own, mut values) = (valid.read(place), candidates(api, valid, place, condition));
        values.retain(|&value| Some(value) != own);
        let mut choices: Vec<_> = values.into_iter().map(Some).chain([None]).collect();
        choices.sort_by_key(|choice| choice.or(own));
        let changed = found.iter().flat_map(|(base, changes)| {
            choices.iter().filter_map(move |choice| match choice {
                None => Some((base.clone(), *changes)),
                Some(_) if *changes == most => None,
                Some(value) => Some((with(base, place, *value)?, changes + 1)),
            })
        });
        found = changed.take(MOST_TRIES).collect();
    }
    found.into_iter().map(|(arguments, _)| arguments).collect()
}

/// The condition as alternatives, each a list of tests that must all hold.
fn alternatives(condition: &Expr) -> Vec<Vec<&Expr>> {
    const MOST: usize = 32;
    match condition {
        Expr::Binary(Op::Or, a, b) => [alternatives(a), alternatives(b)].concat(),
        Expr::Binary(Op::And, a, b) => {
            let (left, right) = (alternatives(a), alternatives(b));
            let pairs =
                left.iter().flat_map(|a| right.iter().map(move |b| [&a[..], &b[..]].concat()));
            pairs.take(MOST).collect()
        }
        test => vec![vec![test]],
    }
}

/// Makes single changes for as long as one leaves fewer rules broken and each of `keep` true.
fn mend(api: &Api, mut arguments: Arguments, keep: &[&Expr], rules: &[Rule]) -> Arguments {
    loop {
        let now: Vec<_> = broken(&arguments, rules).collect();
        let mut changes = Vec::new();
        for rule in &now {
            for place in rule.condition.places() {
                let values = candidates(api, &arguments, place, &rule.condition);
                changes
                    .extend(values.into_iter().filter_map(|value| with(&arguments, place, value)));
            }
        }
        changes.retain(|next| {
            keep.iter().all(|test| holds(test, next)) && broken(next, rules).count() < now.len()
        });
        // Trading two broken rules for a new one can lead to a dead end.
        let better = changes
            .into_iter()
            .min_by_key(|next| broken(next, rules).filter(|rule| !now.contains(rule)).count());
        match better {
            Some(next) => arguments = next,
            None => return arguments,
        }
    }
}

fn with(arguments: &Arguments, place: &ArgumentPath, value: u64) -> Option<Arguments> {
    let mut changed = arguments.clone();
    changed.write(place, value)?;
    crate::fixtures::valid_call::is_affordable(&changed).then_some(changed)
}

/// The values of `place` on which `condition` may turn, in rising order.
fn candidates(
    api: &Api,
    arguments: &Arguments,
    place: &ArgumentPath,
    condition: &Expr,
) -> Vec<u64> {
    let mut values = vec![0, 1, 2, 3];
    for expr in condition.walk() {
        let known = match expr {
            Expr::Number(number) => Some(*number),
            Expr::Constant(_, value) => Some((*value).into()),
            Expr::ArgumentPath(other) => arguments.read(other),
            _ => None,
        };
        values
            .extend(known.into_iter().flat_map(|n| [n.saturating_sub(1), n, n.saturating_add(1)]));
    }
    let largest = match api.shape(&place.ty) {
        Some(Shape::Unsigned(size)) => {
            // `workDim >= 3` stands for three dimensions: a fourth is an error of another kind.
            let thresholds = condition.walk().into_iter().filter_map(|expr| match expr {
                Expr::Binary(Op::Ge, left, right) => match (&**left, &**right) {
                    (Expr::ArgumentPath(own), Expr::Number(least)) if own == place => Some(*least),
                    _ => None,
                },
                _ => None,
            });
            thresholds.max().unwrap_or(u64::MAX >> (64 - 8 * size))
        }
        Some(Shape::Enum(Enum { mask: Some(illegal), .. })) => {
            let current = arguments.read(place).unwrap_or_default();
            let named = condition.walk().into_iter().fold(0, |all, expr| match expr {
                Expr::Constant(_, flags) => all | flags & !illegal,
                _ => all,
            });
            values =
                (0..32).map(|bit| current | 1 << bit).chain([0, current, named.into()]).collect();
            u32::MAX.into()
        }
        Some(Shape::Enum(enumeration)) => {
            // C gives every enumeration this greatest value.
            let largest = 0x7fff_ffff;
            let last = enumeration.last().map_or(0, |last| last.value.into());
            values.retain(|&value| value > last);
            values.extend(
                enumeration.enumerators.iter().map(|e| u64::from(e.value)).chain([largest]),
            );
            largest
        }
        _ => 1,
    };
    values.retain(|&value| value <= largest);
    values.sort_unstable();
    values.dedup();
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::capabilities;
    use crate::fixtures::valid_call::placeholder_arguments;
    use urcts_spec::cases;
    use urcts_target::built;

    #[test]
    fn every_rule_of_the_spec_can_be_broken() {
        let api = built();
        let mut unsolved = Vec::new();
        for function in api.functions.values() {
            let rules = [api.rules(function), cases::prose_rules(api, function)].concat();
            let valid = obey(api, placeholder_arguments(function), &rules);
            let valid = valid.unwrap_or_else(|| panic!("no valid call of {}", function.name));
            for rule in &rules {
                let witnesses = violate(api, &valid, rule, &rules);
                assert!(witnesses.iter().all(|witness| holds(&rule.condition, witness)));
                if witnesses.is_empty() {
                    unsolved.push(format!("{} {}", function.name, rule.id));
                }
            }
        }
        assert_eq!(unsolved, Vec::<String>::new());
    }

    #[test]
    fn the_hinted_arguments_break_no_rule() {
        // An experimental feature sets its own arguments, for which it needs a device.
        for function in built().functions.values().filter(|it| capabilities::is_core(it)) {
            let rules = [built().rules(function), cases::prose_rules(built(), function)].concat();
            let arguments = placeholder_arguments(function);
            let ids: Vec<_> = broken(&arguments, &rules).map(|rule| &rule.id).collect();
            assert!(ids.is_empty(), "{} breaks {ids:?}", function.name);
        }
    }

    #[test]
    fn a_launch_keeps_to_three_dimensions() {
        let (api, function) = (built(), &built().functions["urEnqueueKernelLaunchWithArgsExp"]);
        let (rules, valid) = (api.rules(function), placeholder_arguments(function));
        let witnesses = rules.iter().flat_map(|rule| violate(api, &valid, rule, &rules));
        let position = function.position("workDim").unwrap();
        assert_eq!(witnesses.filter_map(|it| it.values[position].word()).max(), Some(3));
    }

    #[test]
    fn a_rule_is_broken_alone_where_it_can_be() {
        let (api, function) = (built(), &built().functions["urDeviceGetInfo"]);
        let rules = api.rules(function);
        let valid = obey(api, placeholder_arguments(function), &rules).unwrap();
        for rule in &rules {
            for witness in violate(api, &valid, rule, &rules) {
                assert_eq!(broken(&witness, &rules).collect::<Vec<_>>(), [rule]);
            }
        }
    }
}
