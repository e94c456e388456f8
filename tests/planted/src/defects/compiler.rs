//! Shapes of a compiler that mistranslates one instruction of SPIR-V.

use super::prelude::*;

const NOP: u32 = 0;

/// Changes the words of each instruction that has this opcode.
pub fn mistranslates(
    name: &str,
    opcode: u32,
    change: impl Fn(&mut [u32]) + Send + Sync + 'static,
) -> Defect {
    let hook = move |c: &Call| {
        let length = c.arg("length") as isize / 4;
        let mut words: Vec<u32> = (0..length).filter_map(|at| c.read("pIL", at)).collect();
        let mut at = 5;
        while let Some(&first) = words.get(at) {
            let end = at + (first >> 16) as usize;
            if first & 0xffff == opcode {
                change(&mut words[at..end]);
            }
            at = end;
        }
        c.with("pIL", out(&mut words[..])).forward()
    };
    defect("urProgramCreateWithIL", name, hook).bare()
}

pub fn confuses(name: &str, opcode: u32, with: u32) -> Defect {
    mistranslates(name, opcode, move |words| words[0] = words[0] & !0xffff | with)
}

pub fn drops(name: &str, opcode: u32) -> Defect {
    confuses(name, opcode, NOP)
}
