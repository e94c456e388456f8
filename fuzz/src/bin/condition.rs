//! A condition is refused, or else it has an ID, can be evaluated, and is judged soundly.

#![cfg_attr(fuzzing, no_main)]

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::Path,
    sync::LazyLock,
};

use urcts_spec::{
    Api, Spec,
    condition::{self, ArgumentPath, Expr},
};
use urcts_spec_review::never_holds;

urcts_fuzz::target!(read);

static API: LazyLock<Api> = LazyLock::new(|| {
    let text = include_bytes!("../../seeds/yaml/small.yml");
    Spec::parse([(Path::new("small.yml"), &text[..])]).unwrap().api
});

fn read(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let parse = |text: &str| condition::parse(&API, &API.functions["urThingMake"].params, text);
    let expr = match parse(text) {
        Ok(expr) => expr,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let id = condition::id(&API, &expr);
    assert!(id.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c)), "{id}");
    assert_eq!(parse(&format!("\r\n {text}\n\n")).as_ref(), Ok(&expr));
    if never_holds(&API, &expr) {
        assert!((0..64).all(|round| !holds(&expr, round)), "it can hold");
    }
}

/// Tries arguments near the condition's own numbers.
fn holds(expr: &Expr, round: u32) -> bool {
    let mut numbers = vec![0, 0, 1, 3, u64::MAX];
    numbers.extend(expr.walk().into_iter().filter_map(|part| part.value(&|_| None)));
    let value = |name: String, bits: usize| {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((name, round));
        let near = numbers[hash as usize % numbers.len()].wrapping_add(hash >> 62).wrapping_sub(1);
        near & u64::MAX >> (64 - bits)
    };
    expr.holds(&|place: &ArgumentPath| {
        let name = |steps| place.spell(steps, str::to_owned);
        let reachable = place.pointers().all(|steps| value(name(steps), 64) != 0);
        let bits = 8 * API.layout(&place.ty)?.size;
        reachable.then(|| value(name(place.steps.len()), bits))
    })
}
