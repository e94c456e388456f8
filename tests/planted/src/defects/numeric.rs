//! Devices that compute wrong numbers, as they look once the results are read, and compilers that
//! mistranslate an operation. `tests/numeric.rs` plants these.

use super::{
    compiler::{confuses, mistranslates},
    prelude::*,
};

// SPIR-V's opcodes, and those of `OpenCL.std`.
const EXT_INST: u32 = 12;
const VECTOR_SHUFFLE: u32 = 79;
const LOGICAL_OR: u32 = 166;
const LOGICAL_AND: u32 = 167;
const SIGNED_GREATER: u32 = 173;
const SIGNED_GREATER_OR_EQUAL: u32 = 175;
const LOAD_HALVES: u32 = 174;
const STORE_ROUNDED_HALVES: u32 = 178;
const LOAD_ALIGNED_HALVES: u32 = 179;

/// What the suite fills results with. Changing one of those would be a stray write.
const FILL: u32 = 0xa5a5_a5a5;
const SIGN: u32 = 1 << 31;

/// Changes each element of each result, given its index.
fn computes<T: Copy + PartialEq + Send + Sync + 'static>(
    name: &str,
    fill: T,
    change: fn(usize, T) -> T,
) -> Defect {
    let hook = move |c: &Call| {
        c.with("blockingRead", 1).forward()?;
        let start = c.arg("pDst") as *mut T;
        for at in 0..c.arg("size") as usize / size_of::<T>() {
            // SAFETY: the read has just filled these elements, and the suite aligns its memory.
            let element = unsafe { &mut *start.add(at) };
            if *element != fill {
                *element = change(at, *element);
            }
        }
        Ok(())
    };
    defect("urEnqueueMemBufferRead", name, hook).bare()
}

/// Sets each 64-bit word that was written, among the first 64. A narrower part of a result may equal
/// the fill by chance, and would then be spared.
fn all_ones(c: &Call) -> Done {
    c.with("blockingRead", 1).forward()?;
    let size = c.arg("size").min(512) as isize;
    for word in (0..size).step_by(8).map(|start| start..size.min(start + 8)) {
        if word.clone().any(|at| c.read("pDst", at) != Some(FILL as u8)) {
            c.write_at("pDst", word.start, &[u8::MAX; 8][..word.len()]);
        }
    }
    Ok(())
}

/// A normal float so many steps further from zero, unless that leaves its binade.
fn drift(bits: u32, steps: u32) -> u32 {
    let stays = (16..0x7f_fff0).contains(&(bits & 0x7f_ffff));
    if stays && f32::from_bits(bits).is_normal() { bits + steps } else { bits }
}

pub fn all() -> Vec<Defect> {
    let floats = |name, change| computes(name, FILL, change);
    vec![
        floats("two-ulp-out", |_, bits| drift(bits, 2)),
        floats("three-ulp-out", |_, bits| drift(bits, 3)),
        floats(
            "flushes",
            |_, bits| if f32::from_bits(bits).is_subnormal() { bits & SIGN } else { bits },
        ),
        floats("loses-the-sign-of-zero", |_, bits| if bits == SIGN { 0 } else { bits }),
        floats("one-for-true", |_, bits| if bits == u32::MAX { 1 } else { bits }),
        floats("wrong-third-lane", |at, bits| if at % 3 == 2 { drift(bits, 1) } else { bits }),
        floats("unwritten-third-lane", |at, bits| if at % 3 == 2 { FILL } else { bits }),
        // The result of `exp` for 0x1.8f3a5cp+5, and for no other input.
        floats("one-wrong-float", |_, bits| if bits == 0x637f_3513 { bits + 4 } else { bits }),
        // Likewise for 0x1.17cp+3.
        computes(
            "one-wrong-half",
            FILL as u16,
            |_, bits| if bits == 0x6e1d { bits + 3 } else { bits },
        ),
        computes("coarse-doubles", u64::from_le_bytes([FILL as u8; 8]), |_, bits| bits >> 44 << 44),
        confuses("equal-is-greater", SIGNED_GREATER, SIGNED_GREATER_OR_EQUAL),
        confuses("either-for-both", LOGICAL_AND, LOGICAL_OR),
        mistranslates("swizzles-keep-the-first-lane", VECTOR_SHUFFLE, |words| words[5] = 0),
        mistranslates("three-halves-are-not-padded", EXT_INST, |words| {
            if words[4] == LOAD_ALIGNED_HALVES {
                words[4] = LOAD_HALVES;
            }
        }),
        mistranslates("halves-round-to-nearest", EXT_INST, |words| {
            if words[4] == STORE_ROUNDED_HALVES {
                words[8] = 0;
            }
        }),
        defect("urEnqueueMemBufferRead", "all-ones", all_ones).bare(),
        defect("urEnqueueMemBufferRead", "writes-past-the-end", |c| {
            c.with("blockingRead", 1).forward()?;
            c.write_at("pDst", c.arg("size") as isize - 1, &[0u8]);
            Ok(())
        })
        .bare(),
    ]
}
