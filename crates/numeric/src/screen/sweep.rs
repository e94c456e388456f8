//! Compares the results for consecutive floats with their [`Piece`]s.

use super::{
    Record, SCREENFUL, Sample,
    pieces::{Piece, survey},
    simd::{Grid, each_lane},
    wave::{Turns, Wave},
};
use crate::{FILL, Inputs};

/// The exponent, and the bit that makes a NaN quiet.
pub const QUIET_NAN: u32 = 0x7fc0_0000;

/// Marks the doubtful lanes of the screenful from `start` on.
pub fn doubt(
    sample: &Sample<'_>,
    wave: Option<Wave>,
    start: usize,
    turns: &mut Turns,
    doubts: &mut [bool; SCREENFUL],
) {
    let &Inputs::Count(first) = sample.inputs else { return doubts.fill(true) };
    survey(sample.operation, wave, first + start as u32, turns, &mut |run, pieces| {
        let doubts = &mut doubts[run.clone()];
        let Some(pieces) = pieces else { return doubts.fill(true) };
        for (piece, bytes) in pieces.into_iter().zip(sample.results) {
            compare(piece, &bytes.as_chunks().0[start + run.start..], sample.record, doubts);
        }
    });
}

fn compare(piece: Piece<'_>, results: &[[u8; 4]], record: Record, doubts: &mut [bool]) {
    macro_rules! unless {
        (|$at:ident, $bits:ident| $is_right:expr) => {
            each_lane!($at < doubts.len().min(results.len()) => {
                let $bits = u32::from_le_bytes(results[$at]);
                let is_right = $is_right;
                doubts[$at] |= !is_right;
            })
        };
    }
    macro_rules! unless_near {
        ($curve:ident, $ulps:ident) => {{
            let limit = record.limit($ulps);
            // Where there is no bound, an unwritten result may be within the record.
            unless!(|at, bits| Grid::FLOAT.is_near(
                f32::from_bits(bits).into(),
                $curve.value(at),
                limit
            ) & (bits != u32::from_le_bytes([FILL; 4])))
        }};
    }
    match piece {
        Piece::Anything => (),
        Piece::Nan => unless!(|at, bits| bits & QUIET_NAN == QUIET_NAN),
        Piece::Line(line) => unless!(|at, bits| bits == line.bits(at)),
        Piece::Cubic(cubic, ulps) => unless_near!(cubic, ulps),
        Piece::Band(cubic, reach) => {
            unless!(|at, bits| (f64::from(f32::from_bits(bits)) - cubic.value(at)).abs() <= reach)
        }
        Piece::Rotation(rotation, ulps) => unless_near!(rotation, ulps),
    }
}
