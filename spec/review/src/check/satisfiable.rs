//! Proves that a condition holds for no arguments.
//!
//! Comparisons between unknowns and constants depend only on their order, and tests of bits only on
//! the masks, so a few values of each unknown stand for all. Any other term is taken for one more
//! unknown. That can only make a condition easier to satisfy, so a proof is never wrong.

use std::collections::BTreeSet;

use urcts_spec::{
    Api, CType, Shape,
    condition::{ArgumentPath, Expr, Op},
};

/// A search longer than this proves nothing.
const MOST_TRIALS: usize = 200_000;
/// An unknown whose masks have more bits than this is not tried bit by bit.
const MOST_BITS: u32 = 8;

/// True only if no arguments make `condition` hold. False may also mean that it is too hard to tell.
pub fn never_holds(api: &Api, condition: &Expr) -> bool {
    let mut problem = Problem { whole: condition, terms: Vec::new() };
    let simple = problem.simplify(condition);
    let places = simple.places();
    let constants = simple.walk().into_iter().filter_map(constant).collect();
    let values: Vec<_> = (places.iter())
        .map(|place| match problem.tested_bits(place) {
            Some(bits) => subsets(bits & largest(api, &place.ty)),
            None => landmarks(&constants, places.len() as u64, largest(api, &place.ty)),
        })
        .zip(&places)
        .map(|(values, place)| {
            // A term may divide by zero, and a pointer that nothing tests may be null.
            let may_be_undefined = place.param.starts_with('#') || place.pointers().count() > 0;
            values.into_iter().map(Some).chain(may_be_undefined.then_some(None)).collect::<Vec<_>>()
        })
        .collect();
    let trials = values.iter().try_fold(1_usize, |product, own| product.checked_mul(own.len()));
    let Some(trials @ ..=MOST_TRIALS) = trials else { return false };
    (0..trials).all(|mut trial| {
        let pick = |own: &Vec<Option<u64>>| {
            let value = own[trial % own.len()];
            trial /= own.len();
            value
        };
        let chosen: Vec<_> = places.iter().zip(values.iter().map(pick)).collect();
        !simple.holds(&|place| {
            let is_null = |count| {
                let leads =
                    |p: &ArgumentPath| p.param == place.param && p.steps == place.steps[..count];
                chosen.iter().any(|(pointer, value)| leads(pointer) && *value == Some(0))
            };
            let value = chosen.iter().find(|(own, _)| **own == place)?.1;
            value.filter(|_| !place.pointers().any(is_null))
        })
    })
}

struct Problem<'a> {
    whole: &'a Expr,
    /// The terms that have become unknowns.
    terms: Vec<&'a Expr>,
}

impl<'a> Problem<'a> {
    /// `expr` with nothing but logic, comparisons and tests of bits.
    fn simplify(&mut self, expr: &'a Expr) -> Expr {
        if let Some(value) = constant(expr) {
            return Expr::Number(value);
        }
        match expr {
            Expr::ArgumentPath(_) => expr.clone(),
            Expr::Not(a) => Expr::Not(self.simplify(a).into()),
            Expr::Binary(op, a, b) if op.is_logical() || op.is_comparison() => {
                Expr::Binary(*op, self.simplify(a).into(), self.simplify(b).into())
            }
            _ if let Some((place, mask)) = masked(expr)
                && self.tested_bits(place).is_some() =>
            {
                let (place, mask) = (Expr::ArgumentPath(place.clone()), Expr::Number(mask));
                Expr::Binary(Op::BitAnd, place.into(), mask.into())
            }
            _ => {
                let index = self.terms.iter().position(|term| *term == expr).unwrap_or_else(|| {
                    self.terms.push(expr);
                    self.terms.len() - 1
                });
                let (param, ty) = (format!("#{index}"), CType::named("uint64_t"));
                Expr::ArgumentPath(ArgumentPath { param, steps: Vec::new(), ty })
            }
        }
    }

    /// The bits of `place` that the condition tests, if it uses the place in no other way.
    fn tested_bits(&self, place: &ArgumentPath) -> Option<u64> {
        let parts = self.whole.walk();
        let uses =
            parts.iter().filter(|part| matches!(part, Expr::ArgumentPath(own) if own == place));
        let tests = parts.iter().filter_map(|part| masked(part)).filter(|(own, _)| *own == place);
        let (count, bits) = tests.fold((0, 0), |(count, bits), (_, mask)| (count + 1, bits | mask));
        (count > 0 && count == uses.count() && bits.count_ones() <= MOST_BITS).then_some(bits)
    }
}

/// The value of an expression that reads no argument.
fn constant(expr: &Expr) -> Option<u64> {
    expr.places().is_empty().then(|| expr.value(&|_| None))?
}

/// The two sides of `place & constant`.
fn masked(expr: &Expr) -> Option<(&ArgumentPath, u64)> {
    let Expr::Binary(Op::BitAnd, a, b) = expr else { return None };
    match (&**a, &**b) {
        (Expr::ArgumentPath(place), mask) | (mask, Expr::ArgumentPath(place)) => {
            Some((place, constant(mask)?))
        }
        _ => None,
    }
}

fn largest(api: &Api, ty: &CType) -> u64 {
    let bytes = match api.shape(ty) {
        Some(Shape::Bool) => 1,
        Some(Shape::Enum(_)) => 4,
        Some(Shape::Unsigned(bytes)) => bytes,
        _ => 8,
    };
    u64::MAX >> (64 - 8 * bytes)
}

fn subsets(bits: u64) -> BTreeSet<u64> {
    std::iter::successors(Some(bits), |&subset| Some(subset.checked_sub(1)? & bits)).collect()
}

/// Values in which `count` unknowns can take every order, among themselves and the constants.
///
/// Any values can be moved down, keeping that order, until each gap's are packed at its start. What a
/// test of bits or a comparison yields is compared like a constant, so those count as well.
fn landmarks(constants: &BTreeSet<u64>, count: u64, largest: u64) -> BTreeSet<u64> {
    let small = constants.iter().filter(|constant| constant.count_ones() <= MOST_BITS);
    let starts =
        small.flat_map(|&mask| subsets(mask)).chain(constants.iter().copied()).chain([0, 1]);
    let values = starts.flat_map(|start| start..=start.saturating_add(count));
    values.filter(|&value| value <= largest).collect()
}
