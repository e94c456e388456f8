//! What the arithmetic instructions compute. What SPIR-V leaves undefined gives some value.

/// An [`Operation`] on the bits of each lane, whose result is cut to the lane's width.
macro_rules! bits {
    (|$($input:ident),*; $operands:pat_param| $result:expr) => {
        $crate::operations::Operation {
            inputs: [$(stringify!($input)),*].len(),
            form: $crate::operations::Form::Lanewise,
            run: |registers, operands| {
                let $operands = operands;
                operands.each_lane(registers, |[$($input),*]| $result)
            },
        }
    };
}

/// An [`Operation`] on each lane as `f64`, whose result is then rounded to the nearest.
macro_rules! floats {
    (|$($input:ident),*| $result:expr) => {
        bits!(|$($input),*; o| {
            $(let $input = o.float($input);)*
            o.nearest($result)
        })
    };
    ($function:path) => { floats!(|x| $function(x)) };
}

/// An [`Operation`] that tests each lane as `f64`.
macro_rules! tests {
    (|$($input:ident),*| $holds:expr) => {
        bits!(|$($input),*; o| {
            $(let $input = o.float($input);)*
            $holds.into()
        })
    };
}

pub mod float;
mod instructions;
mod integer;
mod library;
mod maths;
mod vector;

use std::array;

pub use instructions::{FLOAT_CONVERSION, instruction};
pub use library::function;
use spirv::FPRoundingMode;

use crate::code::Register;

#[derive(Clone, Copy)]
pub struct Operation {
    /// How many operands it reads.
    pub inputs: usize,
    pub form: Form,
    pub run: fn(&mut [u64], &Operands),
}

/// How the numbers of lanes are related.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// All are the same.
    Lanewise,
    /// All are the same, and a last operand points to the variable for a second result.
    WithOutput,
    /// The result is a scalar.
    Reduction,
    /// The result has as many as the last operand.
    Shuffle,
}

#[derive(Debug, Clone, Copy)]
pub struct Operands {
    pub result: Register,
    /// With [`Form::WithOutput`], the last of the three is the output.
    pub inputs: [Register; 3],
    /// The lanes of the result, and of the first operand.
    pub lanes: u8,
    pub input_lanes: u8,
    /// The bits in a lane of the first operand, and of the result.
    pub from: u8,
    pub to: u8,
    pub rounding: Option<FPRoundingMode>,
    pub saturate: bool,
}

impl Operands {
    #[inline(always)]
    fn each_lane<const N: usize>(&self, registers: &mut [u64], compute: impl Fn([u64; N]) -> u64) {
        for lane in 0..usize::from(self.lanes) {
            let inputs = array::from_fn(|index| registers[self.inputs[index] as usize + lane]);
            registers[self.result as usize + lane] = compute(inputs) & ones(self.to);
        }
    }

    fn float(&self, lane: u64) -> f64 {
        float::widen(lane, self.from)
    }

    fn signed(&self, lane: u64) -> i64 {
        signed(lane, self.from)
    }

    fn nearest(&self, value: f64) -> u64 {
        float::narrow(value, self.to, FPRoundingMode::RTE)
    }

    /// The highest bit of a lane of the first operand.
    fn sign(&self) -> u64 {
        1 << (self.from - 1)
    }
}

pub fn signed(value: u64, bits: u8) -> i64 {
    (value << (64 - bits)).cast_signed() >> (64 - bits)
}

pub fn ones(bits: u8) -> u64 {
    u64::MAX >> (64 - bits)
}
