//! The judge must sum up a device alike with and without the first pass, and the pass must save work.

use fastrand::Rng;
use rayon::prelude::*;
use urcts_kernel::Scalar;

use super::{
    functions::{ERROR, TINY},
    lanes::LENGTH,
    *,
};
use crate::{
    FILL, Function, Judge, Launch, Modes, Round, Summary,
    claim::Claim,
    exact::gap,
    functions,
    inputs::Supply,
    operation::{Excess, Oracle},
    rounds::{BLOCK, GUARD},
};

/// Each function that has a first pass, with the index of an operation that has.
fn screened() -> Vec<(Function, usize)> {
    let own = |function: Function| {
        let operations = function.battery(Modes::IEEE).operations.into_iter().enumerate();
        operations.filter(|it| it.1.screen.is_some()).map(move |it| (function.clone(), it.0))
    };
    functions().into_iter().flat_map(own).collect()
}

/// A block of careful or of plain arguments.
fn arrays(
    battery: &Battery,
    operation: &Operation,
    plainly: bool,
    numbers: &mut Rng,
) -> Inputs<'static> {
    let mut arrays = Vec::from_iter(battery.arguments().map(|it| vec![0; BLOCK * it.size()]));
    let block = &mut Vec::from_iter(arrays.iter_mut().map(Vec::as_mut_slice));
    let supply = Supply::new(operation, &battery.arguments, false);
    match plainly && !operation.is_bounded() {
        true => supply.fill_plainly(block, numbers),
        false => supply.fill(block, numbers.usize(..2 * BLOCK).saturating_sub(BLOCK), numbers),
    }
    Inputs::Arrays(arrays.into_iter().map(Into::into).collect())
}

/// A block's results on a device that gives the best result, and then changes its bits.
fn results(
    (battery, operation): (&Battery, &Operation),
    inputs: &Inputs<'_>,
    mut change: impl FnMut(u64, Format) -> u64,
) -> Vec<Vec<u8>> {
    let Oracle::Lane(oracle) = &operation.oracle else { panic!("a first pass goes by lanes") };
    let mut arrays = vec![Vec::new(); battery.results.len()];
    for at in 0..BLOCK {
        let claims = oracle(inputs.tuple(&battery.arguments, [at; 3]));
        for ((array, &format), claim) in arrays.iter_mut().zip(&battery.results).zip(claims) {
            let best = match claim {
                Claim::Bits(bits) | Claim::EitherBits(bits, _) => bits,
                Claim::Rounded(value) | Claim::OneOf([value, ..]) | Claim::Within(value, _) => {
                    format.encode(value)
                }
                Claim::Near(truth, _) => format.encode(truth.value),
                _ => format.encode(f64::NAN),
            };
            array.extend(&change(best, format).to_le_bytes()[..format.scalar.size()]);
        }
    }
    for (array, scalar) in arrays.iter_mut().zip(battery.results()) {
        array.resize((BLOCK + GUARD) * scalar.size(), FILL);
    }
    arrays
}

fn rounds(battery: &Battery, index: usize, count: usize, numbers: &mut Rng) -> Vec<Round<'static>> {
    let operation = &battery.operations[index];
    let is_swept = battery.arguments.iter().map(|it| it.bits()).sum::<u32>() == 32;
    let launch = Launch { body: 0, items: 0, elements: BLOCK + GUARD, width: 1, lanes: BLOCK };
    let round = |number: usize| {
        // Half of these are floats from 2^-16 to 2^16, where functions do most.
        let first = match number % 2 {
            0 => numbers.u32(..u32::MAX - BLOCK as u32),
            _ => numbers.u32(0x3780_0000..0x4780_0000) | u32::from(numbers.bool()) << 31,
        };
        let inputs = match number > 0 && is_swept {
            true => Inputs::Count(first - first % SCREENFUL as u32),
            false => arrays(battery, operation, number % 3 == 2, numbers),
        };
        Round { inputs, launches: vec![launch], operation: index, number, is_bulk: number > 0 }
    };
    (0..count).map(round).collect()
}

/// After each round.
fn summaries(battery: &Battery, rounds: &[Round<'_>], results: &[Vec<Vec<u8>>]) -> Vec<Summary> {
    let mut judge = Judge::new(battery);
    let summary = |(round, arrays): (&Round<'_>, &Vec<Vec<u8>>)| {
        judge.check(round, &[arrays.iter().map(Vec::as_slice).collect()]);
        judge.summary()
    };
    rounds.iter().zip(results).map(summary).collect()
}

/// `count` rounds of each operation.
fn no_summary_changes(count: usize) {
    screened().into_par_iter().for_each(|(function, index)| {
        let [mut battery, mut plain] = [(); 2].map(|()| function.battery(Modes::IEEE));
        plain.operations[index].screen = None;
        // Multiple precision is too slow here. This stand-in still shows if a result at its bound is missed.
        for it in [&mut battery, &mut plain] {
            let excess = &mut it.operations[index].excess;
            *excess = excess.take().map(|_| Box::new(|_: &[u64], _, _| 0.375) as Excess);
        }
        let (operation, numbers) = (&battery.operations[index], &mut Rng::with_seed(index as u64));
        let rounds = rounds(&battery, index, count, numbers);
        // The errors grow, so that there are new records. Then come results that are far out.
        let results = Vec::from_iter(rounds.iter().map(|Round { inputs, number, .. }| {
            let (reach, is_late) = (number * 6 / count, number * 2 > count);
            results((&battery, operation), inputs, |bits, format| match numbers.u8(..64) {
                0..8 => bits.wrapping_add_signed(numbers.i64(-(reach as i64)..=reach as i64)),
                8 if is_late => bits ^ format.sign_bit(),
                9 if is_late => bits ^ 1 << numbers.u32(..format.bits()),
                10 if is_late => u64::from_le_bytes([FILL; 8]),
                11 if is_late => format.encode(f64::INFINITY) | bits & format.sign_bit(),
                _ => bits,
            })
        }));
        let [ours, theirs] = [&battery, &plain].map(|it| summaries(it, &rounds, &results));
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert_eq!(ours, theirs, "{} on {:?}", operation.name, function.scalar);
        }
    });
}

#[test]
fn the_first_pass_changes_no_summary() {
    no_summary_changes(9);
}

#[test]
#[ignore = "takes several processor-minutes"]
fn the_first_pass_changes_no_summary_of_a_long_run() {
    no_summary_changes(1000);
}

#[test]
fn the_first_pass_vouches_for_most_right_results_of_plain_arguments() {
    for (function, index) in screened() {
        let battery = function.battery(Modes::IEEE);
        let (operation, numbers) = (&battery.operations[index], &mut Rng::with_seed(1));
        if matches!(operation.screen, Some(Screen::Sweep(_))) || !operation.ignores_width() {
            continue;
        }
        let (record, mut doubted) = (Record { error: 1.0, argument: 0 }, 0);
        for _ in 0..4 {
            let inputs = &arrays(&battery, operation, true, numbers);
            let arrays = results((&battery, operation), inputs, |bits, _| bits);
            let results = &[&arrays[0][..]];
            let sample = Sample { battery: &battery, operation, inputs, results, record };
            Screener::default().sift(&sample, 0..BLOCK, |_| doubted += 1);
        }
        assert!(doubted < 2 * BLOCK, "{} on {:?}: {doubted}", operation.name, function.scalar);
    }
}

/// The largest error of each estimate of a double, over so many `columns` of arguments.
fn estimates_keep_their_bound(columns: usize) {
    screened().into_par_iter().for_each(|(function, index)| {
        let battery = function.battery(Modes::IEEE);
        let operation @ Operation {
            screen: Some(Screen::Function(estimator, 1.0..)),
            oracle: Oracle::Lane(oracle),
            excess: Some(excess),
            ..
        } = &battery.operations[index]
        else {
            return;
        };
        let (numbers, mut worst, mut count) = (&mut Rng::with_seed(3), 0f64, 0);
        for column in 0..columns {
            let inputs = arrays(&battery, operation, column % 2 == 1, numbers);
            let tuples: [_; LENGTH] =
                std::array::from_fn(|at| inputs.tuple(&battery.arguments, [at * 11; 3]));
            let arguments = [0, 1].map(|index| {
                let format = battery.arguments.get(index).copied().unwrap_or(Scalar::F64.into());
                tuples.map(|tuple| format.value(tuple[index]))
            });
            let mut estimates = [[0.0; LENGTH]; 2];
            estimator(&arguments, &mut estimates);
            // Multiple precision takes about a millisecond for each.
            for at in (0..LENGTH).step_by(16) {
                let (head, tail) = (estimates[0][at], estimates[1][at]);
                if tail.is_nan() || !head.is_finite() || head.abs() <= TINY {
                    continue;
                }
                let Claim::Near(truth, _) = oracle(tuples[at])[0] else {
                    panic!("it is prescribed")
                };
                let excess = excess(&tuples[at][..battery.arguments.len()], 0, truth.value);
                let error = (head - truth.value + tail - excess * gap(truth.value)) / truth.value;
                (worst, count) = (worst.max(error.abs()), count + 1);
            }
        }
        println!("{}: 2^{:.1} over {count} results", operation.name, worst.log2());
        assert!(count > 0 && worst < ERROR / 2.0, "{}: 2^{}", operation.name, worst.log2());
    });
}

#[test]
fn estimates_of_doubles_agree_with_multiple_precision() {
    estimates_keep_their_bound(3);
}

#[test]
#[ignore = "takes several processor-minutes"]
fn many_estimates_of_doubles_agree_with_multiple_precision() {
    estimates_keep_their_bound(500);
}
