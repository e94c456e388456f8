//! Comparisons, classes, and choosing by a mask.

use urcts_kernel::{Scalar, Type};

use super::{EXACT, FLOATS, Family, NUMBERS};
use crate::{
    Battery,
    claim::Claim,
    format::Format,
    operation::{MATHS_SAMPLE, Operation, Tuple, VECTORS, builtin, call},
};

/// The operands that Beignet's unit tests compare as doubles.
const DOUBLES: [Tuple; 16] = [
    [0x0000_0000_0000_0000, 0x7ff0_0000_0000_0000, 0],
    [0x8000_0000_0000_0000, 0x0000_0000_0000_0000, 0],
    [0x7fff_ffff_ffff_ffff, 0xfff0_0000_0000_0000, 0],
    [0x0000_0000_0000_0001, 0x0000_0000_0000_0001, 0],
    [0x8000_0000_0000_0001, 0x7fe0_0000_0000_0001, 0],
    [0x7fe0_0000_0000_0001, 0x3f80_0000_0000_0000, 0],
    [0x7fe0_0000_0000_0002, 0x7fe0_0000_0000_0002, 0],
    [0xfff0_0000_0000_0000, 0x8000_0000_0000_0001, 0],
    [0xffe0_0000_0000_0001, 0xffe0_0000_0000_0001, 0],
    [0x3f80_0000_0000_0000, 0x1000_2412_3411_0000, 0],
    [0x7ff0_0000_0000_0000, 0x7fff_ffff_ffff_ffff, 0],
    [0x5671_2300_0000_0000, 0x5671_2300_0000_0000, 0],
    [0x1234_5600_0000_0000, 0xa120_2340_0000_0000, 0],
    [0xa120_2340_0000_0000, 0x8000_0000_0000_0000, 0],
    [0xc451_2000_8877_1111, 0xc451_2000_8877_1111, 0],
    [0x1000_2412_3411_0000, 0x1234_5600_0000_0000, 0],
];

type Test = fn(f64, f64, Format) -> bool;

/// Each name, how many arguments it has, and when it holds.
const TESTS: &[(&str, usize, Test)] = &[
    ("isequal", 2, |x, y, _| x == y),
    ("isnotequal", 2, |x, y, _| x != y),
    ("isgreater", 2, |x, y, _| x > y),
    ("isgreaterequal", 2, |x, y, _| x >= y),
    ("isless", 2, |x, y, _| x < y),
    ("islessequal", 2, |x, y, _| x <= y),
    ("islessgreater", 2, |x, y, _| x.partial_cmp(&y).is_some_and(|it| it.is_ne())),
    ("isordered", 2, |x, y, _| x.partial_cmp(&y).is_some()),
    ("isunordered", 2, |x, y, _| x.partial_cmp(&y).is_none()),
    ("isfinite", 1, |x, _, _| x.is_finite()),
    ("isinf", 1, |x, _, _| x.is_infinite()),
    ("isnan", 1, |x, _, _| x.is_nan()),
    ("isnormal", 1, |x, _, format| x.is_finite() && x.abs() >= format.min_normal()),
    ("signbit", 1, |x, _, _| x.is_sign_negative()),
];

pub fn declare(family: &mut Family<'_>) {
    for &(name, arity, test) in TESTS {
        family.add(name, FLOATS, move |format, _| comparison(name, (arity, test), format));
    }
    for name in ["any", "all"] {
        let signed = [Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64];
        family.add(name, &signed, move |format, _| reduction(name, format.scalar.into()));
    }
    family.add("bitselect", NUMBERS, |format, _| {
        let raw = Format::from(format.scalar);
        let oracle = |[a, b, mask]: Tuple| Claim::Bits(a & !mask | b & mask);
        let operation = Operation::lanewise("bitselect", call("bitselect"), oracle);
        Battery::new(&[raw; 3], &[raw], EXACT, [operation])
    });
}

pub fn declare_select(family: &mut Family<'_>) {
    family.add("select", NUMBERS, |format, _| select(format.scalar.into()));
}

fn comparison(name: &str, (arity, test): (usize, Test), format: Format) -> Battery {
    // Wide enough for a scalar's `int` and for a vector's lanes.
    let result = Format::from(if format.scalar == Scalar::F64 { Scalar::I64 } else { Scalar::I32 });
    let operation = |(widths, truth): (&'static [u8], i128)| {
        let oracle = move |[x, y, _]: Tuple| {
            Claim::Bits(
                result.wrap(truth * i128::from(test(format.value(x), format.value(y), format))),
            )
        };
        let examples = if format.scalar == Scalar::F64 { DOUBLES.to_vec() } else { Vec::new() };
        Operation {
            widths,
            examples,
            sample: (9216, 1024),
            full_sample: MATHS_SAMPLE,
            ..Operation::lanewise(name, call(name), oracle)
        }
    };
    let promise = "What holds is 1 for a scalar, and -1 in a vector.";
    Battery::new(
        &vec![format; arity],
        &[result],
        promise,
        [(&[1][..], 1), (VECTORS, -1)].map(operation),
    )
}

fn reduction(name: &str, format: Format) -> Battery {
    let all = name == "all";
    let oracle = move |_, tiles: &[Vec<u64>], claims: &mut [Claim]| {
        let mut signs = tiles[0].iter().map(|&lane| lane & format.sign_bit() != 0);
        claims[0] =
            Claim::Bits(u64::from(if all { signs.all(|it| it) } else { signs.any(|it| it) }));
    };
    // Among sixteen random signs, one would hardly ever decide. So most are made alike, by their low bits.
    let mostly_alike = move |tuple: &mut Tuple| {
        let is_odd_one = tuple[0] % 11 == 1;
        tuple[0] =
            tuple[0] & !format.sign_bit() | if is_odd_one == all { 0 } else { format.sign_bit() };
    };
    let operation =
        Operation { sample: (3072, 1024), ..Operation::itemwise(name, call(name), oracle) };
    let promise = "It gives 1 or 0, from the top bit of each lane.";
    Battery::new(&[format], &[Scalar::I32.into()], promise, [operation.tidied(mostly_alike)])
}

fn select(format: Format) -> Battery {
    let mask = Format::from(format.scalar.signed());
    let operation = move |scalar: Scalar, widths: &'static [u8], deciding: u64| {
        let name = if scalar.is_signed() { "select" } else { "select with an unsigned mask" };
        let which = builtin("select");
        let operation = Operation::lanewise(
            name,
            move |site| {
                let mut all = site.arguments();
                all[2] = all[2].bitcast(Type::of(scalar));
                site.set(0, site.k.builtin(which, &all));
            },
            move |[a, b, mask]| Claim::Bits(if mask & deciding == 0 { a } else { b }),
        );
        Operation { widths, sample: (9216, 1024), ..operation }
    };
    let both =
        |scalar| [operation(scalar, &[1], u64::MAX), operation(scalar, VECTORS, mask.sign_bit())];
    let promise =
        "A scalar mask chooses by being zero or not, and a vector by each lane's top bit.";
    let operations = [mask.scalar, mask.scalar.unsigned()].into_iter().flat_map(both);
    let deepen = move |battery: &mut Battery| {
        for operation in battery.operations.iter_mut().filter(|it| it.widths == VECTORS) {
            operation.examples = every_pattern(mask);
            // A sweep of bytes takes no examples after the quick sample, and its masks are alike in a vector.
            operation.sample.0 += operation.examples.len();
        }
    };
    Battery {
        deepen: Some(Box::new(deepen)),
        ..Battery::new(&[format, format, mask], &[format], promise, operations)
    }
}

/// Vectors of sixteen lanes whose masks have every pattern of top bits, and so those of fewer lanes too.
fn every_pattern(mask: Format) -> Vec<Tuple> {
    let mut numbers = fastrand::Rng::with_seed(0);
    let lane = |at: u64| {
        let [a, b] = [(); 2].map(|()| numbers.u64(..) & mask.mask());
        [a, !a & mask.mask(), (b >> 1) | ((((at / 16) >> (at % 16)) & 1) * mask.sign_bit())]
    };
    (0..16 << 16).map(lane).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{Inputs, Schedule, operation::Oracle};

    #[test]
    fn a_full_run_of_select_has_every_pattern_of_lanes() {
        let battery = crate::battery("select/select/i8", crate::Modes::IEEE).unwrap().deepened();
        let schedule = Schedule::new(&battery, true, Some(16), 0).unwrap();
        let Inputs::Arrays(arrays) = schedule.rounds().next().unwrap().inputs else {
            panic!("the first round is drawn")
        };
        for width in VECTORS.iter().map(|&it| usize::from(it)) {
            let pattern =
                |lanes: &[u8]| lanes.iter().fold(0, |all, it| all << 1 | u32::from(it >> 7));
            let vectors = arrays[2].chunks_exact(width);
            assert_eq!(BTreeSet::from_iter(vectors.map(pattern)).len(), 1 << width);
        }
    }

    #[test]
    fn the_oracle_agrees_with_beignet() {
        let columns = [
            ("isequal", "0101001010010010"),
            ("isnotequal", "1010110101101101"),
            ("isgreater", "0000010001001000"),
            ("isgreaterequal", "0101011011011010"),
            ("isless", "1000100100000101"),
            ("islessequal", "1101101110010111"),
            ("islessgreater", "1000110101001101"),
            ("isfinite", "1101111011011111"),
            ("isinf", "0000000100100000"),
            ("isnan", "0010000000000000"),
            ("isnormal", "0000011011011111"),
            ("isordered", "1101111111011111"),
            ("isunordered", "0010000000100000"),
            ("signbit", "0100100110000110"),
        ];
        for (name, column) in columns {
            let battery =
                crate::battery(&format!("relational/{name}/f64"), crate::Modes::IEEE).unwrap();
            for (operation, truth) in battery.operations.iter().zip([1, u64::MAX]) {
                let Oracle::Lane(oracle) = &operation.oracle else {
                    panic!("{name} goes by lanes")
                };
                let claims: Vec<_> =
                    operation.examples.iter().map(|&tuple| oracle(tuple)[0]).collect();
                let cells =
                    column.chars().map(|cell| Claim::Bits(if cell == '1' { truth } else { 0 }));
                assert_eq!(claims, cells.collect::<Vec<_>>(), "{name}");
            }
        }
    }
}
