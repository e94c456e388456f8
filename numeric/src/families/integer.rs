//! The integer functions and operators. A name that ends in `_scalar` is the overload for a vector with
//! scalars.

use urcts_kernel::{Scalar, Value};

use super::{EXACT, order};
use crate::{
    Battery,
    claim::Claim,
    format::Format,
    inputs::Domain,
    kernel::Site,
    operation::{Operation, Tuple, call},
};

/// Its result is wrapped afterwards.
type Model = fn([i128; 3], Format) -> i128;

fn high_half(x: i128, y: i128, format: Format) -> i128 {
    // Only a product of two `u64` can wrap, which leaves its bits right.
    x.wrapping_mul(y) >> format.bits()
}

fn function(name: &str) -> Option<(usize, Model)> {
    Some(match name {
        "abs" => (1, |[x, ..], _| x.abs()),
        "clz" => (1, |[x, ..], it| (it.wrap(x).leading_zeros() + it.bits() - 64).into()),
        "ctz" => (1, |[x, ..], it| it.wrap(x).trailing_zeros().min(it.bits()).into()),
        "popcount" => (1, |[x, ..], it| it.wrap(x).count_ones().into()),
        "abs_diff" => (2, |[x, y, _], _| (x - y).abs()),
        "add_sat" => (2, |[x, y, _], it| it.saturate(x + y)),
        "sub_sat" => (2, |[x, y, _], it| it.saturate(x - y)),
        "hadd" => (2, |[x, y, _], _| (x + y) >> 1),
        "rhadd" => (2, |[x, y, _], _| (x + y + 1) >> 1),
        "max" => (2, |[x, y, _], _| x.max(y)),
        "min" => (2, |[x, y, _], _| x.min(y)),
        "mul_hi" => (2, |[x, y, _], it| high_half(x, y, it)),
        "mul24" => (2, |[x, y, _], _| x * y),
        "rotate" => (2, |[x, y, _], it| {
            let shifted = i128::from(it.wrap(x)) << y.rem_euclid(it.bits().into());
            shifted | shifted >> it.bits()
        }),
        "upsample" => (2, |[high, low, _], it| high << it.bits() | i128::from(it.wrap(low))),
        "clamp" => (3, |[x, low, high], _| x.max(low).min(high)),
        "mad24" => (3, |[x, y, z], _| x * y + z),
        "mad_hi" => (3, |[x, y, z], it| high_half(x, y, it) + z),
        "mad_sat" => (3, |[x, y, z], it| it.saturate(x.saturating_mul(y).saturating_add(z))),
        _ => return None,
    })
}

fn modelled(
    name: &str,
    emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
    model: Model,
    [format, result]: [Format; 2],
) -> Operation {
    let oracle = move |tuple: Tuple| {
        Claim::Bits(result.wrap(model(tuple.map(|bits| format.integer(bits)), format)))
    };
    Operation::lanewise(name, emit, oracle)
}

pub fn battery(case: &str, format: Format) -> Option<Battery> {
    let name = case.trim_end_matches("_scalar");
    let Some((arity, model)) = function(name) else {
        return Some(Battery::new(&[format; 2], &[format], EXACT, operators(name, format)?));
    };
    let (unsigned, mut arguments) = (format.scalar.unsigned().into(), vec![format; arity]);
    let result = match name {
        "abs" | "abs_diff" => unsigned,
        "upsample" => {
            arguments[1] = unsigned;
            let wider = *[Scalar::I16, Scalar::I32, Scalar::I64]
                .get(format.scalar.size().ilog2() as usize)?;
            (if format.scalar.is_signed() { wider } else { wider.unsigned() }).into()
        }
        _ => format,
    };
    let operation = modelled(name, call(name), model, [format, result]);
    let operation = match name {
        "clamp" => operation.tidied(move |tuple| order(tuple, [1, 2], |bits| format.integer(bits))),
        "mul24" | "mad24" => {
            let narrow =
                Domain::Between((format.least() >> 8) as f64, (format.greatest() >> 8) as f64);
            Operation { domains: [narrow, narrow, Domain::All], ..operation }
        }
        _ => operation,
    };
    let operation = operation.with_scalars([false, name != case, name != case]);
    Some(Battery::new(&arguments, &[result], EXACT, [operation]))
}

fn operators(group: &str, format: Format) -> Option<Vec<Operation>> {
    let operator = |name, operator: for<'b> fn(Value<'b>, Value<'b>) -> Value<'b>, model: Model| {
        let emit = move |site: &Site<'_>| site.set(0, operator(site.argument(0), site.argument(1)));
        modelled(name, emit, model, [format; 2])
    };
    // Both of these are undefined, and trap on some devices.
    let divisible = move |[x, y, _]: &mut Tuple| {
        if *y == 0 || (format.integer(*x), format.integer(*y)) == (format.least(), -1) {
            *y = 7;
        }
    };
    Some(match group {
        "arithmetic" => vec![
            operator("add", |x, y| x + y, |[x, y, _], _| x + y),
            operator("subtract", |x, y| x - y, |[x, y, _], _| x - y),
            operator("multiply", |x, y| x * y, |[x, y, _], _| x.wrapping_mul(y)),
            operator("negate", |x, _| -x, |[x, ..], _| -x),
        ],
        "division" => vec![
            operator("divide", |x, y| x / y, |[x, y, _], _| x / y).tidied(divisible),
            operator("remainder", |x, y| x % y, |[x, y, _], _| x % y).tidied(divisible),
        ],
        "bitwise" => vec![
            operator("and", |x, y| x & y, |[x, y, _], _| x & y),
            operator("or", |x, y| x | y, |[x, y, _], _| x | y),
            operator("xor", |x, y| x ^ y, |[x, y, _], _| x ^ y),
            operator("not", |x, _| !x, |[x, ..], _| !x),
        ],
        "shifts" => vec![
            operator(
                "shift left",
                |x, y| x << y,
                |[x, y, _], it| x << y.rem_euclid(it.bits().into()),
            ),
            operator(
                "shift right",
                |x, y| x >> y,
                |[x, y, _], it| x >> y.rem_euclid(it.bits().into()),
            ),
        ],
        "comparisons" => vec![
            operator("equal", |x, y| x.eq(y), |[x, y, _], _| (x == y).into()),
            operator("not equal", |x, y| x.ne(y), |[x, y, _], _| (x != y).into()),
            operator("less", |x, y| x.lt(y), |[x, y, _], _| (x < y).into()),
            operator("less or equal", |x, y| x.le(y), |[x, y, _], _| (x <= y).into()),
        ],
        _ => return None,
    })
}
