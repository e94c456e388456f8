//! The integer functions and operators.

use urcts_kernel::{Scalar, Type, Value};

use super::{EXACT, Family, INTEGERS, order};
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

/// The functions whose arguments and result all have one type: each name, arity and model.
const PLAIN: &[(&str, usize, Model)] = &[
    ("clz", 1, |[x, ..], it| (it.wrap(x).leading_zeros() + it.bits() - 64).into()),
    ("popcount", 1, |[x, ..], it| it.wrap(x).count_ones().into()),
    ("add_sat", 2, |[x, y, _], it| it.saturate(x + y)),
    ("sub_sat", 2, |[x, y, _], it| it.saturate(x - y)),
    ("hadd", 2, |[x, y, _], _| (x + y) >> 1),
    ("rhadd", 2, |[x, y, _], _| (x + y + 1) >> 1),
    ("mul_hi", 2, |[x, y, _], it| high_half(x, y, it)),
    ("rotate", 2, |[x, y, _], it| {
        let shifted = i128::from(it.wrap(x)) << y.rem_euclid(it.bits().into());
        shifted | shifted >> it.bits()
    }),
    ("mad_hi", 3, |[x, y, z], it| high_half(x, y, it) + z),
    ("mad_sat", 3, |[x, y, z], it| it.saturate(x.saturating_mul(y).saturating_add(z))),
];

pub fn declare(family: &mut Family<'_>) {
    use Scalar::*;
    for &(name, arity, model) in PLAIN {
        family.add(name, INTEGERS, move |format, _| battery(name, arity, model, [format; 2]));
    }
    family.add("ctz", INTEGERS, |format, _| {
        let model: Model = |[x, ..], it| it.wrap(x).trailing_zeros().min(it.bits()).into();
        Battery { needs_opencl_c_2: true, ..battery("ctz", 1, model, [format; 2]) }
    });
    let magnitudes: [(_, _, Model); 2] =
        [("abs", 1, |[x, ..], _| x.abs()), ("abs_diff", 2, |[x, y, _], _| (x - y).abs())];
    for (name, arity, model) in magnitudes {
        family.add(name, INTEGERS, move |format, _| {
            battery(name, arity, model, [format, format.scalar.unsigned().into()])
        });
    }
    let extremes: [(_, Model); 2] =
        [("max", |[x, y, _], _| x.max(y)), ("min", |[x, y, _], _| x.min(y))];
    for (name, model) in extremes {
        family.add_overloads(name, INTEGERS, [false, true, true], move |format, _| {
            battery(name, 2, model, [format; 2])
        });
    }
    family.add_overloads("clamp", INTEGERS, [false, true, true], |format, _| {
        let model: Model = |[x, low, high], _| x.max(low).min(high);
        let operation = modelled("clamp", call("clamp"), model, [format; 2])
            .tidied(move |tuple| order(tuple, [1, 2], |bits| format.integer(bits)));
        Battery::new(&[format; 3], &[format], EXACT, [operation])
    });
    let of_24_bits: [(_, _, Model); 2] =
        [("mul24", 2, |[x, y, _], _| x * y), ("mad24", 3, |[x, y, z], _| x * y + z)];
    for (name, arity, model) in of_24_bits {
        family.add(name, &[I32, U32], move |format, _| {
            let narrow =
                Domain::Between((format.least() >> 8) as f64, (format.greatest() >> 8) as f64);
            let mut battery = battery(name, arity, model, [format; 2]);
            battery.operations[0].domains = [narrow, narrow, Domain::All];
            battery
        });
    }
    for (scalar, wider) in [(I8, I16), (U8, U16), (I16, I32), (U16, U32), (I32, I64), (U32, U64)] {
        family.add("upsample", &[scalar], move |format, _| {
            let model: Model = |[high, low, _], it| high << it.bits() | i128::from(it.wrap(low));
            let arguments = vec![format, scalar.unsigned().into()];
            Battery { arguments, ..battery("upsample", 2, model, [format, wider.into()]) }
        });
    }
    for &(name, operators) in OPERATORS {
        family.add(name, INTEGERS, move |format, _| {
            Battery::new(
                &[format; 2],
                &[format],
                EXACT,
                operators.iter().map(|&it| operator(it, format)),
            )
        });
    }
    family.add("division", INTEGERS, |format, _| {
        // Both of these are undefined, and trap on some devices.
        let divisible = move |[x, y, _]: &mut Tuple| {
            if *y == 0 || (format.integer(*x), format.integer(*y)) == (format.least(), -1) {
                *y = 7;
            }
        };
        let both: [Operator; 2] = [
            ("divide", |x, y| x / y, |[x, y, _], _| x / y),
            ("remainder", |x, y| x % y, |[x, y, _], _| x % y),
        ];
        Battery::new(
            &[format; 2],
            &[format],
            EXACT,
            both.map(|it| operator(it, format).tidied(divisible)),
        )
    });
}

/// The built-in `name`, with arguments of the first format and a result of the second.
fn battery(
    name: &str,
    arity: usize,
    model: Model,
    formats @ [format, result]: [Format; 2],
) -> Battery {
    Battery::new(
        &vec![format; arity],
        &[result],
        EXACT,
        [modelled(name, call(name), model, formats)],
    )
}

type Operator = (&'static str, for<'b> fn(Value<'b>, Value<'b>) -> Value<'b>, Model);

const OPERATORS: &[(&str, &[Operator])] = &[
    (
        "arithmetic",
        &[
            ("add", |x, y| x + y, |[x, y, _], _| x + y),
            ("subtract", |x, y| x - y, |[x, y, _], _| x - y),
            ("multiply", |x, y| x * y, |[x, y, _], _| x.wrapping_mul(y)),
            ("negate", |x, _| -x, |[x, ..], _| -x),
        ],
    ),
    (
        "bitwise",
        &[
            ("and", |x, y| x & y, |[x, y, _], _| x & y),
            ("or", |x, y| x | y, |[x, y, _], _| x | y),
            ("xor", |x, y| x ^ y, |[x, y, _], _| x ^ y),
            ("not", |x, _| !x, |[x, ..], _| !x),
        ],
    ),
    (
        "shifts",
        &[
            ("shift left", |x, y| x << y, |[x, y, _], it| x << y.rem_euclid(it.bits().into())),
            ("shift right", |x, y| x >> y, |[x, y, _], it| x >> y.rem_euclid(it.bits().into())),
        ],
    ),
    (
        "comparisons",
        &[
            ("equal", |x, y| x.eq(y), |[x, y, _], _| (x == y).into()),
            ("not equal", |x, y| x.ne(y), |[x, y, _], _| (x != y).into()),
            ("less", |x, y| x.lt(y), |[x, y, _], _| (x < y).into()),
            ("less or equal", |x, y| x.le(y), |[x, y, _], _| (x <= y).into()),
            ("greater", |x, y| x.gt(y), |[x, y, _], _| (x > y).into()),
            ("greater or equal", |x, y| x.ge(y), |[x, y, _], _| (x >= y).into()),
        ],
    ),
    (
        "logical",
        &[
            ("both", |x, y| truth(x) & truth(y), |[x, y, _], _| (x != 0 && y != 0).into()),
            ("either", |x, y| truth(x) | truth(y), |[x, y, _], _| (x != 0 || y != 0).into()),
            ("not", |x, _| !truth(x), |[x, ..], _| (x == 0).into()),
            ("choose", |x, y| x.lt(y).select(x, !y), |[x, y, _], _| if x < y { x } else { !y }),
        ],
    ),
];

fn truth(value: Value<'_>) -> Value<'_> {
    value.convert(Type::BOOL)
}

fn operator((name, operator, model): Operator, format: Format) -> Operation {
    let emit = move |site: &Site<'_>| site.set(0, operator(site.argument(0), site.argument(1)));
    modelled(name, emit, model, [format; 2])
}
