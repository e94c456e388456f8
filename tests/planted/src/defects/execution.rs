//! Compilers that mistranslate one instruction, and launches that go wrong only when they are large or
//! late. `tests/execution.rs` plants these.

use super::prelude::*;

// SPIR-V's opcodes.
const NOP: u32 = 0;
const EXT_INST: u32 = 12;
const CONTROL_BARRIER: u32 = 224;
const ATOMIC_COMPARE_EXCHANGE: u32 = 230;
const ATOMIC_ADD: u32 = 234;
const ATOMIC_SIGNED_MIN: u32 = 236;
const ATOMIC_UNSIGNED_MIN: u32 = 237;
const ATOMIC_OR: u32 = 241;
const ATOMIC_XOR: u32 = 242;
const GROUP_ASYNC_COPY: u32 = 259;
const GROUP_ALL: u32 = 261;
const GROUP_ANY: u32 = 262;
const GROUP_ADD: u32 = 264;

fn named(name: &str, defect: Defect) -> Defect {
    Defect { name: name.to_owned(), ..defect }
}

/// Changes the words of each instruction that has this opcode.
fn mistranslates(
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
    named(name, defect("urProgramCreateWithIL", "", hook))
}

fn confuses(name: &str, opcode: u32, with: u32) -> Defect {
    mistranslates(name, opcode, move |words| words[0] = words[0] & !0xffff | with)
}

pub fn all() -> Vec<Defect> {
    vec![
        mistranslates("no-barriers", CONTROL_BARRIER, |words| words[0] = words[0] & !0xffff | NOP),
        mistranslates("copies-by-the-stride", GROUP_ASYNC_COPY, |words| words[6] = words[7]),
        confuses("unsigned-minimum", ATOMIC_SIGNED_MIN, ATOMIC_UNSIGNED_MIN),
        confuses("exclusive-or", ATOMIC_OR, ATOMIC_XOR),
        confuses("or-for-add", ATOMIC_ADD, ATOMIC_OR),
        mistranslates("swaps-the-comparand", ATOMIC_COMPARE_EXCHANGE, |words| words.swap(7, 8)),
        mistranslates("every-scan-is-inclusive", GROUP_ADD, |words| words[4] = words[4].min(1)),
        confuses("any-for-all", GROUP_ALL, GROUP_ANY),
        mistranslates("prints-backwards", EXT_INST, |words| words[6..].reverse()),
        named(
            "has-16-bit-ranges",
            defect(LAUNCH, "", |c| {
                let sizes =
                    (0..c.arg("workDim") as isize).filter_map(|d| c.read("pGlobalWorkSize", d));
                let mut sizes: Vec<usize> = sizes.map(|size: usize| size.min(0xffff)).collect();
                c.with("pGlobalWorkSize", out(&mut sizes[..])).forward()
            }),
        ),
        named(
            "forgets-the-first-content",
            defect("urMemBufferCreate", "", |c| {
                c.with("flags", word(ur_mem_flags_t::READ_WRITE)).with("pProperties", 0).forward()
            }),
        ),
        named("ignores-constants", defect("urProgramSetSpecializationConstants", "", |_| Ok(()))),
    ]
}
