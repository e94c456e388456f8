//! Compilers that mistranslate one instruction, and launches that go wrong only when they are large or
//! late. `tests/execution.rs` plants these.

use super::{
    compiler::{confuses, drops, mistranslates},
    prelude::*,
};

// SPIR-V's opcodes.
const EXT_INST: u32 = 12;
const DECORATE: u32 = 71;
const COMPOSITE_INSERT: u32 = 82;
const CAST_FROM_GENERIC: u32 = 123;
const CONTROL_BARRIER: u32 = 224;
const ATOMIC_LOAD: u32 = 227;
const ATOMIC_EXCHANGE: u32 = 229;
const ATOMIC_COMPARE_EXCHANGE: u32 = 230;
const ATOMIC_COMPARE_EXCHANGE_WEAK: u32 = 231;
const ATOMIC_ADD: u32 = 234;
const ATOMIC_SIGNED_MIN: u32 = 236;
const ATOMIC_UNSIGNED_MIN: u32 = 237;
const ATOMIC_OR: u32 = 241;
const ATOMIC_XOR: u32 = 242;
const GROUP_ASYNC_COPY: u32 = 259;
const GROUP_ALL: u32 = 261;
const GROUP_ANY: u32 = 262;
const GROUP_ADD: u32 = 264;
const ATOMIC_FLAG_CLEAR: u32 = 319;

/// A built-in variable that has the value of another.
fn misnames(name: &str, built_in: u32, other: u32) -> Defect {
    const BUILT_IN: u32 = 11;
    mistranslates(name, DECORATE, move |words| {
        if words[2..] == [BUILT_IN, built_in] {
            words[3] = other;
        }
    })
}

/// Rounds a range up to whole work-groups.
pub(super) fn runs_whole_groups() -> Defect {
    defect(LAUNCH, "runs-whole-groups", |c| {
        let rounded = |d| {
            let size: usize = c.read("pGlobalWorkSize", d)?;
            size.checked_next_multiple_of(c.read("pLocalWorkSize", d)?)
        };
        match (0..c.arg("workDim").min(4) as isize).map(rounded).collect::<Option<Vec<_>>>() {
            Some(mut sizes) => c.with("pGlobalWorkSize", out(&mut sizes[..])).forward(),
            None => c.forward(),
        }
    })
}

/// Takes non-uniform work-groups in one dimension, and refuses launches with more.
fn refuses_some_remainders() -> Defect {
    defect(LAUNCH, "refuses-some-remainders", |c| match c.arg("workDim") {
        1 => c.forward(),
        _ => Err(Code::ERROR_INVALID_WORK_GROUP_SIZE),
    })
}

/// Gives a kernel only the start of a value, and zeros for the rest.
fn passes_short_values() -> Defect {
    defect(LAUNCH, "passes-64-bytes", |c| {
        let mut args: Vec<ur_exp_kernel_arg_properties_t> =
            (0..c.arg("numArgs") as isize).filter_map(|at| c.read("pArgs", at)).collect();
        let mut copies = Vec::new();
        for arg in args.iter_mut().filter(|arg| arg.r#type == ur_exp_kernel_arg_type_t::VALUE) {
            let copy = copies.push_mut(vec![0u8; arg.size]);
            // SAFETY: a value has its size, and so has the copy.
            unsafe { copy.as_mut_ptr().copy_from(arg.value.value.cast(), arg.size.min(64)) };
            arg.value.value = copy.as_ptr().cast();
        }
        c.with("pArgs", out(&mut args[..])).forward()
    })
}

/// On a card with room to spare, fills keep 32 bits of their size. So they touch little memory.
fn fills_32_bits() -> Defect {
    let hook = |c: &Call| match c.is("urDeviceGetInfo").then(|| Info(c.arg(QUERY) as u32)) {
        None => c.with("size", c.arg("size") % (1 << 32)).forward(),
        Some(Info::TYPE) => c.reply_number(word(ur_device_type_t::GPU)),
        Some(Info::HOST_UNIFIED_MEMORY) => c.reply_number(0),
        Some(Info::GLOBAL_MEM_SIZE | Info::GLOBAL_MEM_FREE | Info::MAX_MEM_ALLOC_SIZE) => {
            c.reply_number(1 << 40)
        }
        Some(_) => c.forward(),
    };
    defect("urEnqueueUSMFill urEnqueueMemBufferFill urDeviceGetInfo", "fills-32-bits", hook).bare()
}

pub fn all() -> Vec<Defect> {
    vec![
        fills_32_bits(),
        drops("no-barriers", CONTROL_BARRIER),
        drops("keeps-flags-set", ATOMIC_FLAG_CLEAR),
        // The value that it is given remains as an operand that a load does not look at.
        confuses("loads-for-an-exchange", ATOMIC_EXCHANGE, ATOMIC_LOAD),
        mistranslates("swaps-the-weak-comparand", ATOMIC_COMPARE_EXCHANGE_WEAK, |words| {
            words.swap(7, 8)
        }),
        mistranslates("casts-all-to-global", CAST_FROM_GENERIC, |words| words[4] = 5),
        mistranslates("swaps-two-lanes", COMPOSITE_INSERT, |words| {
            words[5] ^= u32::from(words[5] < 2)
        }),
        misnames("whole-size-for-own", 25, 32),
        misnames("largest-sub-group-for-own", 36, 37),
        runs_whole_groups().bare(),
        refuses_some_remainders().bare(),
        passes_short_values().bare(),
        mistranslates("prints-its-format", EXT_INST, |words| {
            let format = words[5];
            words[6..].fill(format);
        }),
        mistranslates("copies-by-the-stride", GROUP_ASYNC_COPY, |words| words[6] = words[7]),
        confuses("unsigned-minimum", ATOMIC_SIGNED_MIN, ATOMIC_UNSIGNED_MIN),
        confuses("exclusive-or", ATOMIC_OR, ATOMIC_XOR),
        confuses("or-for-add", ATOMIC_ADD, ATOMIC_OR),
        mistranslates("swaps-the-comparand", ATOMIC_COMPARE_EXCHANGE, |words| words.swap(7, 8)),
        mistranslates("every-scan-is-inclusive", GROUP_ADD, |words| words[4] = words[4].min(1)),
        confuses("any-for-all", GROUP_ALL, GROUP_ANY),
        // `fabs` stands in for `modf`, and the pointer becomes an instruction that does nothing.
        mistranslates("stores-no-second-result", EXT_INST, |words| {
            const FABS: u32 = 23;
            const MODF: u32 = 45;
            if words[4] == MODF {
                (words[0], words[4], words[6]) = (words[0] - (1 << 16), FABS, 1 << 16);
            }
        }),
        mistranslates("prints-backwards", EXT_INST, |words| words[6..].reverse()),
        defect(LAUNCH, "has-16-bit-ranges", |c| {
            let sizes = (0..c.arg("workDim") as isize).filter_map(|d| c.read("pGlobalWorkSize", d));
            let mut sizes: Vec<usize> = sizes.map(|size: usize| size.min(0xffff)).collect();
            c.with("pGlobalWorkSize", out(&mut sizes[..])).forward()
        })
        .bare(),
        defect("urMemBufferCreate", "forgets-the-first-content", |c| {
            c.with("flags", word(ur_mem_flags_t::READ_WRITE)).with("pProperties", 0).forward()
        })
        .bare(),
        defect("urProgramSetSpecializationConstants", "ignores-constants", |_| Ok(())).bare(),
    ]
}
