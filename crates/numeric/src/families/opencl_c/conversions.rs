//! Conversions by assignment, and the explicit ones whose types or suffixes change nothing.

use urcts_kernel::{Scalar, Type};

use super::{battery, sampled, value_of};
use crate::{
    Battery,
    claim::Claim,
    families::{
        FLOATS, Family, INTEGERS, NUMBERS,
        conversions::{convert, explicit},
    },
    format::Format,
    operation::Operation,
    screen::Screen,
};

const IMPLICIT: &str = "Results are those of the explicit conversion with no suffix.";

pub fn declare(family: &mut Family<'_>) {
    family.add("implicit_to_integers", NUMBERS, |from, _| {
        let operation = |&to: &Scalar| widened(implicit(from, to.into()), to.into());
        sampled(battery(&[from], Scalar::I64.into(), IMPLICIT, INTEGERS.iter().map(operation)))
    });
    for &to in FLOATS {
        family.add(&format!("implicit_to_{}", Type::of(to)), NUMBERS, move |from, modes| {
            let to = modes.format(to);
            sampled(battery(&[from], to, IMPLICIT, [implicit(from, to)]))
        });
    }
    let name = "redundant_conversions";
    family.add(name, FLOATS, |format, _| {
        let promise = "A conversion to the same type changes nothing.";
        sampled(battery(&[format], format, promise, explicit(format, format, true)))
    });
    family.add(name, INTEGERS, |from, _| {
        let to = move |to: Scalar| {
            explicit(from, to.into(), true).into_iter().map(move |it| widened(it, to.into()))
        };
        let promise = "A conversion to the same type changes nothing, nor does a rounding mode \
            between integers. A full run converts to every integer type.";
        let deepen = move |battery: &mut Battery| {
            let others = INTEGERS.iter().filter(|&&it| it != from.scalar).flat_map(|&it| to(it));
            let others = super::battery(&[from], Scalar::I64.into(), promise, others);
            battery.operations.extend(sampled(others).operations);
        };
        let own = sampled(battery(&[from], Scalar::I64.into(), promise, to(from.scalar)));
        Battery { deepen: Some(Box::new(deepen)), ..own }
    });
}

/// Only scalars convert implicitly.
fn implicit(from: Format, to: Format) -> Operation {
    let name = format!("assignment to {}", Type::of(to.scalar));
    let oracle = move |[x, ..]: [u64; 3]| convert(x, [from, to], None, false);
    let screen = Screen::of_conversion([from, to], None, false);
    Operation {
        widths: &[1],
        screen,
        ..Operation::lanewise(&name, value_of("$0", to.scalar), oracle)
    }
}

/// For a result of the type `own` that is stored as an `i64`, so that all integers share one kernel.
fn widened(operation: Operation, own: Format) -> Operation {
    operation.judged_by(move |tuple, narrow| {
        narrow(tuple).map(|claim| match claim {
            Claim::Bits(bits) => Claim::Bits(own.integer(bits) as u64),
            other => other,
        })
    })
}
