//! The operators on one float.

use urcts_kernel::{Type, Value};

use super::battery;
use crate::{
    Battery,
    claim::Claim,
    families::{EXACT, FLOATS, Family},
    kernel::Site,
    operation::{Operation, Tuple},
};

type Operator = (&'static str, fn(Value<'_>) -> Value<'_>, fn(f64) -> f64);

const OPERATORS: [Operator; 2] = [("assign", |x| x, |x| x), ("negate", |x| -x, |x| -x)];

pub fn declare(family: &mut Family<'_>) {
    for (name, operator, model) in OPERATORS {
        family.add(name, FLOATS, move |format, _| {
            let emit = move |site: &Site<'_>| site.set(0, operator(site.argument(0)));
            let oracle = move |[x, ..]: Tuple| Claim::Rounded(model(format.value(x)));
            battery(&[format], &[format], EXACT, Operation::lanewise(name, emit, oracle))
        });
    }
    // A compiler that sees the constant may use another instruction than for a division.
    family.derive("reciprocal", ("math", "divide"), FLOATS, |divide, format, modes| {
        let one = format.encode(1.0);
        let emit = move |site: &Site<'_>| {
            site.set(0, site.k.bits(Type::of(format.scalar), one) / site.argument(0));
        };
        Battery { arguments: vec![format], ..divide.battery(modes) }.map(|operation| Operation {
            name: "reciprocal".to_owned(),
            emit: Box::new(emit),
            ..operation.judged_by(move |[x, ..], divide| divide([one, x, 0]))
        })
    });
}
