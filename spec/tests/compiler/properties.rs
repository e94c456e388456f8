//! Properties of the readers of YAML, conditions and profiles, on generated input.
//!
//! The seed is fixed. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose another, and more cases.

use std::sync::LazyLock;

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use urcts_spec::{
    Api,
    condition::{self, Expr, Op},
    profile,
};

use crate::{CONDITION, SMALL, parse};

static API: LazyLock<Api> = LazyLock::new(|| parse(SMALL).unwrap().api);

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(834);
    }
    config
}

fn read(text: &str) -> Result<Expr, condition::Error> {
    condition::parse(&API, &API.functions["urThingMake"].params, text)
}

/// The operators of C from the loosest to the tightest, without those that can divide by zero.
const LEVELS: [&[Op]; 9] = [
    &[Op::Or],
    &[Op::And],
    &[Op::BitOr],
    &[Op::BitXor],
    &[Op::BitAnd],
    &[Op::Eq, Op::Ne],
    &[Op::Lt, Op::Le, Op::Gt, Op::Ge],
    &[Op::Add, Op::Sub],
    &[Op::Mul],
];

fn conditions() -> impl Strategy<Value = Expr> {
    let places = ["a", "b", "flags", "pDesc->size", "pDesc[1].sides[1]"].map(|t| read(t).unwrap());
    let leaf = prop_oneof![
        3 => prop::sample::select(places.to_vec()),
        1 => prop_oneof![0..4_u64, any::<u64>()].prop_map(Expr::Number),
    ];
    let tree = leaf.prop_recursive(4, 16, 2, |part| {
        let part = || part.clone().prop_map(Box::new);
        prop_oneof![
            6 => (prop::sample::select(LEVELS.concat()), part(), part())
                .prop_map(|(op, a, b)| Expr::Binary(op, a, b)),
            1 => part().prop_map(Expr::Not),
            1 => (part(), part(), part()).prop_map(|(test, a, b)| Expr::Choice(test, a, b)),
        ]
    });
    tree.prop_filter("a condition names a parameter", |expr| !expr.places().is_empty())
}

/// `expr` in C, with `space` between its parts and only the brackets that it needs at `level`.
fn spell(expr: &Expr, level: usize, space: &str) -> String {
    let part = |expr, level| spell(expr, level, space);
    let (own, parts) = match expr {
        Expr::Number(number) if number % 2 == 0 => return format!("{number:#x}"),
        Expr::Number(number) => return number.to_string(),
        Expr::Constant(name, _) => return name.clone(),
        Expr::ArgumentPath(place) => return place.spell(place.steps.len(), str::to_owned),
        Expr::Not(a) => return format!("!{}", part(a, LEVELS.len() + 1)),
        Expr::Choice(test, a, b) => {
            (0, vec![part(test, 1), "?".into(), part(a, 0), ":".into(), part(b, 0)])
        }
        Expr::Binary(op, a, b) => {
            let own = 1 + LEVELS.iter().position(|ops| ops.contains(op)).unwrap();
            (own, vec![part(a, own), op.symbol().into(), part(b, own + 1)])
        }
    };
    if own < level { format!("({})", parts.join(space)) } else { parts.join(space) }
}

/// The small spec with other rules, whose code may lack its colon, and with more enumerators.
fn specs() -> impl Strategy<Value = String> {
    let rules = prop::collection::vec(conditions(), 1..4);
    let values = prop::collection::btree_map("X[A-Z0-9_]{0,6}", any::<u32>(), 0..4);
    (rules, values, any::<bool>()).prop_map(|(rules, values, has_colon)| {
        let rules: Vec<_> = rules.iter().map(|rule| spell(rule, 0, " ")).collect();
        // Without its colon a code is joined to its rules, in which YAML then allows no ` : `.
        let has_colon = has_colon || rules.iter().any(|rule| rule.contains(':'));
        let values =
            values.iter().map(|(name, v)| format!("  - {{ name: {name}, value: \"{v}\" }}\n"));
        SMALL
            .replace(CONDITION, &rules.join("`\"\n      - \"`"))
            .replace("  - name: ROUND\n", &values.collect::<String>())
            .replace("INVALID_SIZE:", if has_colon { "INVALID_SIZE:" } else { "INVALID_SIZE" })
    })
}

/// How an editor may save a file.
#[derive(Debug, Clone)]
struct Saved {
    mark: &'static str,
    ending: &'static str,
    blank_lines: Vec<(Index, &'static str)>,
}

fn savings() -> impl Strategy<Value = Saved> {
    let blank_lines =
        prop::collection::vec((any::<Index>(), prop::sample::select(&["", "  "])), 0..40);
    (prop::sample::select(&["", "\u{feff}"]), prop::sample::select(&["\n", "\r\n"]), blank_lines)
        .prop_map(|(mark, ending, blank_lines)| Saved { mark, ending, blank_lines })
}

impl Saved {
    fn apply(&self, text: &str) -> String {
        let mut lines: Vec<_> = text.lines().collect();
        for (at, blank) in &self.blank_lines {
            lines.insert(at.index(lines.len() + 1), blank);
        }
        format!("{}{}", self.mark, lines.join(self.ending))
    }
}

/// `text` with one of its `old` replaced, and the line of that.
fn damage(text: &str, old: &str, new: &str, which: Index) -> (String, usize) {
    let places: Vec<_> = text.match_indices(old).map(|(at, _)| at).collect();
    let (before, rest) = text.split_at(*which.get(&places));
    (format!("{before}{}", rest.replacen(old, new, 1)), 1 + before.matches('\n').count())
}

/// What to replace, with what, and the cause that the error must name.
type Damage = (&'static str, &'static str, &'static str);

const YAML_DAMAGE: [Damage; 5] = [
    ("name:", "nmae:", "nmae"),
    ("[in]", "[inn]", "`[inn]` is not an annotation"),
    ("type: uint64_t", "type: uint65_t", "no type `uint65_t`"),
    ("type: enum", "type: enumeration", "enumeration"),
    ("value: \"$X_BIT", "value: \"$X_BYTE", "32-bit number"),
];

const PROFILE_DAMAGE: [Damage; 6] = [
    ("\"name\":", "\"nmae\":", "missing field `name`"),
    ("\"value\":", "\"value\"", "expected `:`"),
    ("\"type\":\"", "\"type\":\"x", "x"),
    ("\"condition\":\"", "\"condition\":\"c + ", "`c` is neither"),
    ("\"code\":\"", "\"code\":\"X", "no result code"),
    ("\"slots\":[\"", "\"slots\":[\"x", "not declared"),
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_condition_reads_as_c_reads_it(expr in conditions(), space in "[ \t\r\n]{1,2}") {
        prop_assert_eq!(read(&spell(&expr, 0, &space)), Ok(expr));
    }

    #[test]
    fn the_order_of_tests_leaves_the_id_alone(a in conditions(), b in conditions(), and: bool) {
        let id = |a: &Expr, b: &Expr| {
            let op = if and { Op::And } else { Op::Or };
            condition::id(&API, &Expr::Binary(op, a.clone().into(), b.clone().into()))
        };
        prop_assert_eq!(id(&a, &b), id(&b, &a));
    }

    #[test]
    fn a_stray_character_in_a_condition_is_refused(expr in conditions(), at: Index, stray in "[@#;=é]@") {
        let mut text = spell(&expr, 0, " ");
        text.insert_str(at.index(text.len() + 1), &stray);
        prop_assert!(read(&text).is_err());
    }

    #[test]
    fn yaml_reads_the_same_however_it_is_saved(text in specs(), saved in savings()) {
        let (plain, other) = (parse(&text).unwrap(), parse(saved.apply(&text)).unwrap());
        prop_assert_eq!(plain.facts(), other.facts());
        prop_assert_eq!(&plain.api, &other.api);
        prop_assert_eq!(parse(&plain.facts()[0].text).unwrap().api, plain.api);
    }

    #[test]
    fn bad_yaml_gets_its_line_and_cause(
        saved in savings(),
        (old, new, cause) in prop::sample::select(&YAML_DAMAGE),
        which: Index,
    ) {
        let (text, line) = damage(&saved.apply(SMALL), old, new, which);
        let error = parse(text).unwrap_err().0.remove(0);
        prop_assert!(error.line == Some(line) && error.message.contains(cause), "{line}: {error}");
    }

    #[test]
    fn a_profile_reads_the_same_however_it_is_saved(text in specs(), saved in savings()) {
        let api = parse(text).unwrap().api;
        prop_assert_eq!(profile::read(saved.apply(&profile::write(&api))).unwrap(), api);
    }

    #[test]
    fn a_bad_profile_gets_its_line_and_cause(
        saved in savings(),
        (old, new, cause) in prop::sample::select(&PROFILE_DAMAGE),
        which: Index,
    ) {
        let (text, line) = damage(&saved.apply(&profile::write(&API)), old, new, which);
        let error = format!("{} ", profile::read(&text).unwrap_err());
        prop_assert!(error.contains(&format!("line {line} ")) && error.contains(cause), "{line}: {error}");
    }
}
