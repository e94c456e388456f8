//! Users store rule IDs, so an ID follows its condition's meaning.

use rstest::rstest;
use urcts_spec::bundled;

use crate::{CONDITION, edited, parse};

fn id(condition: &str) -> String {
    let api = parse(edited(CONDITION, condition).0).unwrap().api;
    api.rules(&api.functions["urThingMake"]).remove(0).id
}

#[rstest]
#[case(CONDITION, "(NULL != pDesc) && (0 == a)")]
#[case(CONDITION, "pDesc&&!a")]
#[case("a > 0", "a >= 1")]
#[case("a + b > 0x10", "16 < b + a")]
#[case("a == 8", "a == 010")]
#[case("!(a < b)", "b <= a")]
#[case("a == 1 || b == 2 || a == 3", "a == 3 || (b == 2 || a == 1)")]
#[case("pDesc->size == 0", "pDesc != nullptr && pDesc[0].size == 0")]
fn respelling_keeps_the_id(#[case] one: &str, #[case] other: &str) {
    assert_eq!(id(one), id(other));
}

#[rstest]
#[case("a < b", "a <= b")]
#[case("a < b", "b < a")]
#[case("a - b", "b - a")]
#[case("a && b", "a || b")]
#[case("a && (b || flags)", "(a && b) || flags")]
#[case("(a + b) * 2", "a + b * 2")]
#[case("pDesc->sides[0]", "pDesc->sides[1]")]
#[case("a && pDesc && (pDesc->size || b)", "a && (pDesc->size || b)")]
#[case("pDesc && !(pDesc->size && a)", "!(pDesc->size && a)")]
fn another_meaning_has_another_id(#[case] one: &str, #[case] other: &str) {
    assert_ne!(id(one), id(other));
}

#[test]
fn the_order_of_rules_does_not_matter() {
    let api = bundled::spec().unwrap().api;
    for function in api.functions.values() {
        let ids = |function| {
            let mut ids: Vec<_> = api.rules(function).into_iter().map(|r| (r.id, r.code)).collect();
            ids.sort();
            ids
        };
        let mut reversed = function.clone();
        reversed.rules.reverse();
        assert_eq!(ids(function), ids(&reversed));
        assert!(ids(function).windows(2).all(|pair| pair[0].0 != pair[1].0), "{}", function.name);
    }
}

#[test]
fn no_released_id_has_vanished() {
    let api = bundled::spec().unwrap().api;
    let line = |function: &urcts_spec::Function| {
        let ids: Vec<_> = api.rules(function).into_iter().map(|rule| rule.id).collect();
        format!("{} {}", function.name, ids.join(" "))
    };
    let ids = api.functions.values().map(line).collect::<Vec<_>>().join("\n");
    urcts_testkit::released::assert_kept("spec/tests/compiler/released_rules.txt", &ids);
}
