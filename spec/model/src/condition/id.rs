//! Names a condition by its meaning, so that reordering or respelling it keeps its case ID.
//!
//! These names are part of case IDs, which users store: any change to them is a break.

use super::{ArgumentPath, Expr, Op};
use crate::{Api, Shape, mask_name};

/// A longer name is cut, and a hash of the whole keeps it distinct.
const LONGEST: usize = 72;

/// `NumEntries-zero+phDevices-set` for `NumEntries == 0 && phDevices != NULL`.
pub fn id(api: &Api, condition: &Expr) -> String {
    let whole = test(api, condition);
    if whole.len() <= LONGEST && !whole.contains('(') {
        return whole;
    }
    // FNV-1a, which unlike the standard hasher is the same in every release.
    let hash =
        whole.bytes().fold(0x811c_9dc5_u32, |h, b| (h ^ u32::from(b)).wrapping_mul(0x0100_0193));
    let start: String = whole.chars().filter(|c| !"()".contains(*c)).take(LONGEST - 24).collect();
    format!("{}.{hash:08x}", start.trim_end_matches(['-', '+', '.', '_']))
}

fn test(api: &Api, expr: &Expr) -> String {
    const ZERO: Expr = Expr::Number(0);
    match expr {
        Expr::Binary(Op::And, ..) => {
            // A null test adds nothing where the rest is false without that pointer.
            let guards = needed_pointers(expr);
            let parts = expr.operands(Op::And).into_iter().map(|part| match part {
                Expr::Binary(Op::Or, ..) => format!("({})", test(api, part)),
                _ => test(api, part),
            });
            sorted(parts.filter(|part| !guards.contains(part)), "+")
        }
        Expr::Binary(Op::Or, ..) => {
            sorted(expr.operands(Op::Or).into_iter().map(|part| test(api, part)), "-or-")
        }
        Expr::Binary(op, a, b) if op.is_comparison() => comparison(api, *op, a, b),
        Expr::Not(inner) => match &**inner {
            Expr::Binary(op, a, b) if op.is_comparison() => comparison(api, negated(*op), a, b),
            Expr::Not(inner) => test(api, inner),
            other => comparison(api, Op::Eq, other, &ZERO),
        },
        other => comparison(api, Op::Ne, other, &ZERO),
    }
}

/// The names of the null tests that must succeed for `expr` to be true.
fn needed_pointers(expr: &Expr) -> Vec<String> {
    match expr {
        Expr::Binary(Op::And, a, b) => [needed_pointers(a), needed_pointers(b)].concat(),
        Expr::Binary(Op::Or, a, b) => {
            let others = needed_pointers(b);
            needed_pointers(a).into_iter().filter(|name| others.contains(name)).collect()
        }
        Expr::ArgumentPath(place) => {
            place.pointers().map(|count| format!("{}-set", path(place, count))).collect()
        }
        // A false `&&` or `||` is an ordinary zero to the operator around it.
        _ => (expr.children().into_iter())
            .filter(|child| !matches!(child, Expr::Binary(op, ..) if op.is_logical()))
            .flat_map(needed_pointers)
            .collect(),
    }
}

fn negated(op: Op) -> Op {
    match op {
        Op::Eq => Op::Ne,
        Op::Ne => Op::Eq,
        Op::Lt => Op::Ge,
        Op::Le => Op::Gt,
        Op::Gt => Op::Le,
        _ => Op::Lt,
    }
}

fn comparison(api: &Api, op: Op, a: &Expr, b: &Expr) -> String {
    use Expr::Number;
    let is_pointer = |expr: &Expr| {
        matches!(expr, Expr::ArgumentPath(place)
            if matches!(api.shape(&place.ty), Some(Shape::Pointer | Shape::Handle | Shape::Callback)))
    };
    match (op, a, b) {
        (Op::Gt, ..) => comparison(api, Op::Lt, b, a),
        (Op::Ge, ..) => comparison(api, Op::Le, b, a),
        (Op::Eq, x, Number(0)) | (Op::Eq, Number(0), x) | (Op::Lt, x, Number(1)) => {
            format!("{}-{}", value(api, x), if is_pointer(x) { "null" } else { "zero" })
        }
        (Op::Ne, x, Number(0)) | (Op::Ne | Op::Lt, Number(0), x) | (Op::Le, Number(1), x) => {
            match illegal_bits(x) {
                Some(place) => unknown(place),
                None => {
                    format!("{}-{}", value(api, x), if is_pointer(x) { "set" } else { "nonzero" })
                }
            }
        }
        // The last enumerator changes from revision to revision; the rule does not.
        (Op::Lt, Expr::Constant(_, bound), Expr::ArgumentPath(place))
            if let Some(last) = api.enumeration(&place.ty.base).and_then(|e| e.last())
                && last.value == *bound =>
        {
            unknown(place)
        }
        (Op::Eq, ..) => sorted([value(api, a), value(api, b)].into_iter(), "-eq-"),
        (Op::Ne, ..) => sorted([value(api, a), value(api, b)].into_iter(), "-ne-"),
        (Op::Lt, ..) => format!("{}-lt-{}", value(api, a), value(api, b)),
        _ => format!("{}-le-{}", value(api, a), value(api, b)),
    }
}

fn unknown(place: &ArgumentPath) -> String {
    format!("{}-unknown", path(place, place.steps.len()))
}

/// The place in `MASK & place`, where the mask is that of its own type.
fn illegal_bits(expr: &Expr) -> Option<&ArgumentPath> {
    match expr.operands(Op::BitAnd).as_slice() {
        [Expr::Constant(mask, _), Expr::ArgumentPath(place)]
        | [Expr::ArgumentPath(place), Expr::Constant(mask, _)] => {
            (*mask == mask_name(&place.ty.base)).then_some(place)
        }
        _ => None,
    }
}

fn value(api: &Api, expr: &Expr) -> String {
    let nested = |expr: &Expr| match expr {
        Expr::Binary(..) => format!("({})", value(api, expr)),
        _ => value(api, expr),
    };
    match expr {
        Expr::Number(number) => number.to_string(),
        Expr::Constant(name, _) => name.trim_start_matches("UR_").to_owned(),
        Expr::ArgumentPath(place) => path(place, place.steps.len()),
        Expr::Choice(choice, a, b) => {
            format!("({}-if-{}-else-{})", nested(a), test(api, choice), nested(b))
        }
        Expr::Binary(op, a, b) if !op.is_logical() && !op.is_comparison() => {
            let word = format!("-{op:?}-").to_lowercase();
            match op {
                Op::Sub | Op::Div | Op::Rem => format!("{}{word}{}", nested(a), nested(b)),
                _ => {
                    let mut parts: Vec<_> = expr.operands(*op).into_iter().map(nested).collect();
                    parts.sort();
                    parts.join(&word)
                }
            }
        }
        Expr::Binary(..) | Expr::Not(_) => format!("({})", test(api, expr)),
    }
}

/// `pDesc.flags` for `pDesc->flags`, and `pSizes.1` for `pSizes[1]`.
fn path(place: &ArgumentPath, count: usize) -> String {
    place.spell(count, str::to_owned).replace("[0].", ".").replace('[', ".").replace(']', "")
}

fn sorted(parts: impl Iterator<Item = String>, separator: &str) -> String {
    let mut parts: Vec<_> = parts.collect();
    parts.sort();
    parts.dedup();
    parts.join(separator)
}
