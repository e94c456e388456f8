//! The operators as OpenCL C defines them: a narrow scalar is promoted to `int`, a shift masks its count,
//! and what holds is 1 for a scalar and -1 in a vector.

use urcts_kernel::Scalar;

use self::Kind::*;
use super::{battery, run, sampled, shown, value_of};
use crate::{
    Battery,
    claim::Claim,
    families::{EXACT, FLOATS, Family, INTEGERS},
    format::Format,
    operation::{MATHS_SAMPLE, Operation, Tuple, VECTORS, WIDTHS},
};

const PROMISE: &str = "Results are exact, unless a signed type overflows.";
const TRUTHS: &str = "What holds is 1 for a scalar, and -1 in a vector.";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Arithmetic,
    Division,
    Shift,
    Truth,
}

/// A formula, its kind, and its value in the integers of mathematics.
type Operator = (&'static str, Kind, fn(i128, i128) -> i128);

const BINARY: [Operator; 18] = [
    ("$0 + $1", Arithmetic, |x, y| x + y),
    ("$0 - $1", Arithmetic, |x, y| x - y),
    // Only a product of two `u64` can wrap, which leaves its low bits right.
    ("$0 * $1", Arithmetic, i128::wrapping_mul),
    ("$0 / $1", Division, |x, y| x / y),
    ("$0 % $1", Division, |x, y| x % y),
    ("$0 & $1", Arithmetic, |x, y| x & y),
    ("$0 | $1", Arithmetic, |x, y| x | y),
    ("$0 ^ $1", Arithmetic, |x, y| x ^ y),
    ("$0 << $1", Shift, |x, y| x << y),
    ("$0 >> $1", Shift, |x, y| x >> y),
    ("$0 && $1", Truth, |x, y| (x != 0 && y != 0).into()),
    ("$0 || $1", Truth, |x, y| (x != 0 || y != 0).into()),
    ("$0 < $1", Truth, |x, y| (x < y).into()),
    ("$0 > $1", Truth, |x, y| (x > y).into()),
    ("$0 <= $1", Truth, |x, y| (x <= y).into()),
    ("$0 >= $1", Truth, |x, y| (x >= y).into()),
    ("$0 == $1", Truth, |x, y| (x == y).into()),
    ("$0 != $1", Truth, |x, y| (x != y).into()),
];

const UNARY: [Operator; 3] = [
    ("-$0", Arithmetic, |x, _| -x),
    ("~$0", Arithmetic, |x, _| !x),
    ("!$0", Truth, |x, _| (x == 0).into()),
];

/// Each formula, what it adds to its variable, and whether its value is the new one.
const STEPS: [(&str, i128, bool); 4] =
    [("$0++", 1, false), ("++$0", 1, true), ("$0--", -1, false), ("--$0", -1, true)];

type Test = (&'static str, fn(f64, f64) -> bool);

const FLOAT_TESTS: [Test; 8] = [
    ("$0 && $1", |x, y| x != 0.0 && y != 0.0),
    ("$0 || $1", |x, y| x != 0.0 || y != 0.0),
    ("$0 < $1", |x, y| x < y),
    ("$0 > $1", |x, y| x > y),
    ("$0 <= $1", |x, y| x <= y),
    ("$0 >= $1", |x, y| x >= y),
    ("$0 == $1", |x, y| x == y),
    ("$0 != $1", |x, y| x != y),
];

/// The operands of one operation: of a type, and scalars or else vectors.
#[derive(Clone, Copy)]
struct Operands {
    format: Format,
    are_scalars: bool,
}

pub fn declare(family: &mut Family<'_>) {
    family.add("operators", INTEGERS, |format, _| {
        let both = |operator| Operands::both(format).map(|it| it.apply(operator));
        let operations = BINARY.into_iter().chain(UNARY).flat_map(both);
        // The Khronos CTS takes 2^26 vectors of each width.
        let operations = operations.map(|it| Operation { full_sample: 1 << 28, ..it });
        sampled(battery(&[format; 2], stored(format), PROMISE, operations))
    });
    family.add("operators", FLOATS, |format, _| tests(&FLOAT_TESTS, 2, format));
    family.add("not", FLOATS, |format, _| {
        tests(&[("!$0", |x, _| x == 0.0)], 1, format)
            .map(|it| Operation { full_sample: MATHS_SAMPLE, ..it })
    });
    family.add("vector_scalar", INTEGERS, |format, _| {
        let vectors = Operands { format, are_scalars: false };
        // A scalar cannot be shifted by a vector.
        let sides = |operator: Operator| {
            let sides = [[false, true, false], [true, false, false]].into_iter();
            let sides = sides.take(if operator.1 == Shift { 1 } else { 2 });
            sides.map(move |shared| with_scalars(shared, vectors.apply(operator)))
        };
        battery(&[format; 2], stored(format), PROMISE, BINARY.into_iter().flat_map(sides))
    });
    family.add("assignments", INTEGERS, |format, _| {
        let both = |operator| Operands::both(format).map(|it| it.assign(operator));
        let compound = BINARY.into_iter().filter(|it| it.1 != Truth).flat_map(both);
        let steps = STEPS.into_iter().flat_map(|step| steps(step, format));
        sampled(battery(&[format; 2], format, PROMISE, compound.chain(steps)))
    });
    family.add("conditional", INTEGERS, |format, _| conditional(format));
}

/// The type of the results' array, which holds an `int` and a lane.
fn stored(format: Format) -> Format {
    if format.bits() == 64 { Scalar::I64 } else { Scalar::I32 }.into()
}

/// `value` as the type has it. A signed type that cannot hold it leaves it undefined.
fn held(format: Format, value: i128) -> Option<i128> {
    let wrapped = format.integer(format.wrap(value));
    (wrapped == value || !format.scalar.is_signed()).then_some(wrapped)
}

fn claim(result: Format, value: Option<i128>) -> Claim {
    value.map_or(Claim::Any, |it| Claim::Bits(result.wrap(it)))
}

impl Operands {
    fn both(format: Format) -> [Self; 2] {
        [true, false].map(|are_scalars| Self { format, are_scalars })
    }

    fn widths(self) -> &'static [u8] {
        if self.are_scalars { &[1] } else { VECTORS }
    }

    /// The type of an operator's result.
    fn result(self, kind: Kind) -> Format {
        match self.are_scalars {
            true if kind == Truth || self.format.bits() < 32 => Scalar::I32.into(),
            false if kind == Truth => self.format.scalar.signed().into(),
            _ => self.format,
        }
    }

    fn truth(self, holds: bool) -> i128 {
        i128::from(holds) * if self.are_scalars { 1 } else { -1 }
    }

    /// What an operator on integers gives, unless that is undefined.
    fn value(self, (_, kind, model): Operator, tuple: Tuple) -> Option<i128> {
        let ([x, y, _], result) = (tuple.map(|bits| self.format.integer(bits)), self.result(kind));
        match kind {
            Truth => Some(self.truth(model(x, y) != 0)),
            Shift => {
                Some(result.integer(result.wrap(model(x, y.rem_euclid(result.bits().into())))))
            }
            Arithmetic | Division => held(result, model(x, y)),
        }
    }

    fn apply(self, operator @ (formula, kind, _): Operator) -> Operation {
        let oracle = move |tuple| claim(stored(self.format), self.value(operator, tuple));
        let emit = value_of(formula, self.result(kind).scalar);
        self.safe(kind, Operation::lanewise(&shown(formula), emit, oracle))
    }

    /// The compound assignment of a binary operator.
    fn assign(self, operator @ (formula, kind, _): Operator) -> Operation {
        let (format, formula) = (self.format, formula.replace(" $1", "= $1"));
        let oracle =
            move |tuple| claim(format, self.value(operator, tuple).and_then(|it| held(format, it)));
        let emit = run(format!("$r = $0; {};", formula.replace("$0", "$r")), format.scalar);
        self.safe(kind, Operation::lanewise(&shown(&formula), emit, oracle))
    }

    /// At its widths, and with no divisor that may trap, whichever lane's dividend it meets.
    fn safe(self, kind: Kind, operation: Operation) -> Operation {
        let operation = Operation { widths: self.widths(), ..operation };
        let divisible = move |[_, y, _]: &mut Tuple| {
            if matches!(self.format.integer(*y), -1..=0) {
                *y = 7;
            }
        };
        if kind == Division { operation.tidied(divisible) } else { operation }
    }
}

/// With the arguments that are `shared` as scalars.
fn with_scalars(shared: [bool; 3], operation: Operation) -> Operation {
    let letters = ['x', 'y', 'z'].into_iter().zip(shared).filter(|it| it.1);
    let scalars = Vec::from_iter(letters.map(|it| it.0.to_string()));
    let name = match scalars.join(" and ") {
        none if none.is_empty() => operation.name.clone(),
        some => format!("{} with scalar {some}", operation.name),
    };
    Operation { name, shared, ..operation }
}

/// An increment or a decrement: what it leaves in its variable, and its own value.
fn steps((formula, change, gives_new): (&str, i128, bool), format: Format) -> [Operation; 2] {
    let (on_result, on_copy) = (formula.replace("$0", "$r"), formula.replace("$0", "copy"));
    let forms = [
        ("x after", format!("$r = $0; {on_result};"), true),
        ("the value of", format!("$T copy = $0; $r = {on_copy};"), gives_new),
    ];
    forms.map(|(what, statements, is_new)| {
        let oracle = move |[x, ..]: Tuple| {
            let old = format.integer(x);
            claim(format, held(format, old + change).map(|new| if is_new { new } else { old }))
        };
        let name = format!("{what} {}", shown(formula));
        Operation::lanewise(&name, run(statements, format.scalar), oracle)
    })
}

fn conditional(format: Format) -> Battery {
    const FORMULA: &str = "$2 ? $0 : $1";
    let operation = |choice: u8| {
        let shared = [1, 2, 4].map(|bit| choice & bit != 0);
        let deciding = if shared[2] { format.mask() } else { format.sign_bit() };
        let oracle = move |[x, y, z]: Tuple| Claim::Bits(if z & deciding != 0 { x } else { y });
        let often_zero = |[.., z]: &mut Tuple| *z *= u64::from(*z % 3 != 2);
        let operation =
            Operation::lanewise(&shown(FORMULA), value_of(FORMULA, format.scalar), oracle);
        let widths = if shared == [true; 3] { &WIDTHS[..1] } else { VECTORS };
        with_scalars(shared, Operation { widths, ..operation.tidied(often_zero) })
    };
    let lesser = "$0 < $1 ? $0 : $1";
    let oracle =
        move |[x, y, _]: Tuple| claim(format, Some(format.integer(x).min(format.integer(y))));
    let lesser = Operation::lanewise(&shown(lesser), value_of(lesser, format.scalar), oracle);
    let promise = format!(
        "{EXACT} A scalar chooses by being zero or not, and a vector by each lane's top bit."
    );
    battery(&[format; 3], format, &promise, (0..8).map(operation).chain([lesser]))
}

fn tests(tests: &[Test], arity: usize, format: Format) -> Battery {
    let operation = |(formula, test): Test, operands: Operands| {
        let oracle = move |[x, y, _]: Tuple| {
            claim(stored(format), Some(operands.truth(test(format.value(x), format.value(y)))))
        };
        let emit = value_of(formula, operands.result(Truth).scalar);
        operands.safe(Truth, Operation::lanewise(&shown(formula), emit, oracle))
    };
    let both = |&test: &Test| Operands::both(format).map(|operands| operation(test, operands));
    battery(&vec![format; arity], stored(format), TRUTHS, tests.iter().flat_map(both))
}
