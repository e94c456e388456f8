//! The functions, family by family.

mod build_options;
mod common;
mod contractions;
mod conversions;
mod geometric;
mod half;
mod integer;
mod math;
mod opencl_c;
mod pointers;
mod relational;
mod relaxed;
mod vectors;

use std::sync::Arc;

use urcts_kernel::{
    Scalar::{self, *},
    Type,
};

use crate::{
    Battery, Modes,
    claim::Claim,
    format::Format,
    operation::{Operation, Tuple, call},
    screen::Screen,
};

const FLOATS: &[Scalar] = &[F16, F32, F64];
const INTEGERS: &[Scalar] = &[I8, U8, I16, U16, I32, U32, I64, U64];
const NUMBERS: &[Scalar] = &Scalar::NUMBERS;

/// A kernel function on one type.
#[derive(Clone)]
pub struct Function {
    /// Such as `math`.
    pub family: &'static str,
    /// Such as `sin`.
    pub name: String,
    /// The type of its first argument, as a rule.
    pub scalar: Scalar,
    battery: Arc<dyn Fn(Format, Modes) -> Battery + Send + Sync>,
}

impl Function {
    /// Its checks, for a device with these `modes`.
    pub fn battery(&self, modes: Modes) -> Battery {
        let battery = (self.battery)(modes.format(self.scalar), modes);
        let general = Screen::of_one_float(&battery);
        battery.map(|it| Operation {
            screen: it.screen.or(general.filter(|_| it.ignores_width())),
            ..it
        })
    }
}

/// Where a family declares its functions.
struct Family<'a>(&'static str, &'a mut Vec<Function>);

impl Family<'_> {
    fn add(
        &mut self,
        name: &str,
        scalars: &[Scalar],
        battery: impl Fn(Format, Modes) -> Battery + Send + Sync + 'static,
    ) {
        let battery = Arc::new(battery);
        for &scalar in scalars {
            self.1.push(Function {
                family: self.0,
                name: name.to_owned(),
                scalar,
                battery: battery.clone(),
            });
        }
    }

    /// Adds `name` for each type of a function that is already declared, given by its family and name.
    /// `battery` takes that function.
    fn derive(
        &mut self,
        name: &str,
        (family, base): (&str, &str),
        scalars: &[Scalar],
        battery: impl Fn(&Function, Format, Modes) -> Battery + Copy + Send + Sync + 'static,
    ) {
        for &scalar in scalars {
            let is_base =
                |it: &&Function| it.scalar == scalar && it.name == base && it.family == family;
            let base = self.1.iter().find(is_base).expect("a base is declared first").clone();
            self.add(name, &[scalar], move |format, modes| battery(&base, format, modes));
        }
    }

    /// As [`Self::add`]. If any argument is `shared`, it also adds `NAME_scalar`, the overload for a
    /// vector with scalars in those places.
    fn add_overloads(
        &mut self,
        name: &str,
        scalars: &[Scalar],
        shared: [bool; 3],
        battery: impl Fn(Format, Modes) -> Battery + Copy + Send + Sync + 'static,
    ) {
        self.add(name, scalars, battery);
        if shared.contains(&true) {
            self.add(&format!("{name}_scalar"), scalars, move |format, modes| {
                battery(format, modes).map(|it| Operation { shared, ..it.usually_sampled() })
            });
        }
    }
}

/// Every function on every type that it has.
pub fn functions() -> Vec<Function> {
    let families: [(_, fn(&mut Family<'_>)); _] = [
        ("common", common::declare),
        ("contractions", contractions::declare),
        ("conversions", conversions::declare),
        ("geometric", geometric::declare),
        ("half", half::declare),
        ("integer", integer::declare),
        ("math", math::declare),
        ("opencl_c", opencl_c::declare),
        ("relational", relational::declare),
        ("select", relational::declare_select),
        ("vectors", vectors::declare),
        // These derive their functions from those above.
        ("correctly_rounded", build_options::declare_correctly_rounded),
        ("flushing", build_options::declare_flushing),
        ("pointers", pointers::declare),
        ("relaxed", relaxed::declare),
    ];
    let mut all = Vec::new();
    families.into_iter().for_each(|(name, declare)| declare(&mut Family(name, &mut all)));
    all
}

/// The battery of a function such as `math/sin/f32`, for a device with these `modes`.
pub fn battery(path: &str, modes: Modes) -> Option<Battery> {
    let is_named =
        |it: &Function| format!("{}/{}/{}", it.family, it.name, Type::of(it.scalar)) == path;
    Some(functions().into_iter().find(is_named)?.battery(modes))
}

const EXACT: &str = "Results are exact.";

/// The built-in `name`, on arguments of one floating-point type.
fn on_floats(
    name: &str,
    format: Format,
    oracle: impl Fn([f64; 3]) -> Claim + Send + Sync + 'static,
) -> Operation {
    Operation::lanewise(name, call(name), move |tuple: Tuple| {
        oracle(tuple.map(|bits| format.value(bits)))
    })
}

/// The lesser or the greater number. A NaN gives way, and zeros are equal whatever their signs.
fn extreme(x: f64, y: f64, greater: bool) -> Claim {
    match () {
        _ if x == y => Claim::either(x, y),
        _ if y.is_nan() || (!x.is_nan() && (x > y) == greater) => Claim::Rounded(x),
        _ => Claim::Rounded(y),
    }
}

/// Puts two arguments in order, as `key` sees them.
fn order<K: PartialOrd>(tuple: &mut Tuple, [low, high]: [usize; 2], key: impl Fn(u64) -> K) {
    if key(tuple[low]) > key(tuple[high]) {
        tuple.swap(low, high);
    }
}
