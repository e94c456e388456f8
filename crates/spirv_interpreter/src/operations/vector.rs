//! Operations in which lanes meet.

use std::array;

use super::{Form, Operands, Operation, float::power_of_two};

/// The most lanes that a vector has.
const LANES: usize = 16;

fn lanes<'r>(registers: &'r [u64], o: &Operands, input: usize) -> &'r [u64] {
    &registers[o.inputs[input] as usize..][..o.input_lanes.into()]
}

fn floats(registers: &[u64], o: &Operands, input: usize) -> impl Iterator<Item = f64> + Clone {
    lanes(registers, o, input).iter().map(|&lane| o.float(lane))
}

/// An operand's lanes, followed by zeros.
fn padded<const N: usize>(registers: &[u64], o: &Operands, input: usize) -> [f64; N] {
    let mut floats = floats(registers, o, input);
    array::from_fn(|_| floats.next().unwrap_or(0.0))
}

fn write(registers: &mut [u64], o: &Operands, values: impl IntoIterator<Item = f64>) {
    for (register, value) in registers[o.result as usize..][..o.lanes.into()].iter_mut().zip(values)
    {
        *register = o.nearest(value);
    }
}

macro_rules! reductions {
    ($($name:ident $inputs:literal |$r:ident, $o:ident| $result:expr;)*) => {$(
        pub const $name: Operation = Operation {
            inputs: $inputs,
            form: Form::Reduction,
            run: |$r, $o| $r[$o.result as usize] = $result,
        };
    )*};
}

reductions! {
    ANY 1 |r, o| lanes(r, o, 0).iter().any(|&lane| lane != 0).into();
    ALL 1 |r, o| lanes(r, o, 0).iter().all(|&lane| lane != 0).into();
    DOT 2 |r, o| o.nearest(floats(r, o, 0).zip(floats(r, o, 1)).map(|(a, b)| a * b).sum());
    LENGTH 1 |r, o| o.nearest(length(floats(r, o, 0)));
    DISTANCE 2 |r, o| o.nearest(length(floats(r, o, 0).zip(floats(r, o, 1)).map(|(a, b)| a - b)));
}

/// A power of two by which squares neither overflow nor vanish, and the length so scaled.
fn scaled_length(lanes: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let scale = match lanes.clone().fold(0.0, |greatest, lane| lane.abs().max(greatest)) {
        greatest if greatest > power_of_two(400) => power_of_two(-600),
        greatest if greatest < power_of_two(-400) => power_of_two(600),
        _ => 1.0,
    };
    (scale, lanes.map(|lane| lane * scale * (lane * scale)).sum::<f64>().sqrt())
}

fn length(lanes: impl Iterator<Item = f64> + Clone) -> f64 {
    let (scale, length) = scaled_length(lanes);
    length / scale
}

pub const NORMALIZE: Operation = Operation {
    inputs: 1,
    form: Form::Lanewise,
    run: |registers, o| {
        let mut all = padded::<LANES>(registers, o, 0);
        let vector = &mut all[..o.lanes.into()];
        if vector.iter().any(|lane| lane.is_infinite()) {
            for lane in &mut *vector {
                *lane = if lane.is_infinite() { lane.signum() } else { 0.0 * *lane };
            }
        }
        let (scale, length) = scaled_length(vector.iter().copied());
        // In the order in which a small lane does not vanish on the way.
        let unit = |&lane: &f64| match length {
            0.0 => lane,
            _ if scale < 1.0 => lane / length * scale,
            _ => lane * scale / length,
        };
        write(registers, o, vector.iter().map(unit));
    },
};

pub const CROSS: Operation = Operation {
    inputs: 2,
    form: Form::Lanewise,
    run: |registers, o| {
        let [a, b] = [0, 1].map(|input| padded::<3>(registers, o, input));
        let term = |i: usize, j: usize| a[i] * b[j] - a[j] * b[i];
        write(registers, o, [term(1, 2), term(2, 0), term(0, 1), 0.0]);
    },
};

/// Picks from so many vectors, by the mask that follows them.
pub fn shuffle<const VECTORS: usize>() -> Operation {
    Operation {
        inputs: VECTORS + 1,
        form: Form::Shuffle,
        run: |registers, o| {
            let width = usize::from(o.input_lanes);
            for lane in 0..usize::from(o.lanes) {
                let index = registers[o.inputs[VECTORS] as usize + lane] as usize;
                let picked = lanes(registers, o, index / width % VECTORS)[index % width];
                registers[o.result as usize + lane] = picked;
            }
        },
    }
}
