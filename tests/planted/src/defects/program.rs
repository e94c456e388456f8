//! Defects of programs.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use urcts_api::{ur_program_build_info_t as Build, ur_program_info_t as Program};

use super::prelude::*;
use crate::synthetic::FUSSY;

/// The build reads the caller's memory, whose `start` was given to `create`. It fails if that has changed.
fn reads_late(create: &'static str, start: fn(&Call) -> u64) -> Defect {
    static SOURCE: AtomicU64 = AtomicU64::new(0);
    static FIRST_WORD: AtomicU64 = AtomicU64::new(0);
    let first_word = |c: &Call| c.with("-1", SOURCE.load(SeqCst)).read("-1", 0).unwrap_or(0u64);
    let hook = move |c: &Call| {
        if c.is(create) {
            SOURCE.store(start(c), SeqCst);
            FIRST_WORD.store(first_word(c), SeqCst);
        } else if first_word(c) != FIRST_WORD.load(SeqCst) {
            return Err(Code::ERROR_PROGRAM_BUILD_FAILURE);
        }
        c.forward()
    };
    defect(create, "reads-its-input-at-the-build", hook).also("urProgramBuild")
}

pub fn all() -> Vec<Defect> {
    let forgetful = |function| misreads(function, "forgets-the-options", "pOptions", |_| 0);
    let built = |name, query: Build, bytes: &'static [u8]| {
        defect("urProgramGetBuildInfo", name, move |c| match c.arg(QUERY) == word(query) {
            true => c.reply(bytes),
            false => c.forward(),
        })
    };
    let fussy = |function| {
        refuses(function, "a-string-among-the-metadata", |c| {
            let all = c.read::<ur_program_properties_t>("pProperties", 0).unwrap_or_default();
            let entries = c.with("pProperties", word(all.pMetadatas));
            (0..all.count as isize)
                .filter_map(|at| entries.read::<ur_program_metadata_t>("pProperties", at))
                .any(|entry| entry.r#type == ur_program_metadata_type_t::STRING)
        })
    };
    vec![
        reads_late("urProgramCreateWithIL", |c| c.arg("pIL")).caught_by("copies_the_module"),
        reads_late("urProgramCreateWithBinary", |c| c.read("ppBinaries", 0).unwrap_or(0))
            .caught_by("copies_the_binary"),
        fussy("urProgramCreateWithIL").caught_by("module_with_metadata"),
        fussy("urProgramCreateWithBinary").caught_by("binary_with_metadata"),
        defect("urProgramGetFunctionPointer", "has-one-address", |c| {
            c.write("ppFunctionPointer", 64u64)
        })
        .caught_by("finds_kernels"),
        defect("urProgramSetSpecializationConstants", "succeeds-where-unadvertised", |_| Ok(()))
            .caught_by("unadvertised")
            .on_device(FUSSY),
        // The sound library skips these cases. A device that claims their feature must fail them.
        lie(Info::KERNEL_SET_SPECIALIZATION_CONSTANTS, 1).caught_by(
            "urKernelSetSpecializationConstants/apply_to_the_next_launch \
             urKernelSetSpecializationConstants/bad_kernel_entries",
        ),
        does_nothing("urProgramBuild").caught_by("makes_an_executable for_each_sub_device"),
        does_nothing("urProgramCompile").caught_by("makes_an_object"),
        forgetful("urProgramBuild").caught_by("keeps_its_options"),
        forgetful("urProgramCompile").caught_by("keeps_its_options"),
        forgetful("urProgramLink").caught_by("passes_on_its_options"),
        misreads("urProgramLink", "takes-one-object", "count", |_| 1)
            .caught_by("joins_kernels resolves_imports"),
        defect("urProgramLinkExp", "fails-without-a-word", |c| {
            c.with("phProgram", out(&mut 0u64)).forward()
        })
        .caught_by("reports_a_failure"),
        defect("urProgramLink urDeviceGetInfo", "is-a-silent-stub", |c| {
            match c.is("urProgramLink") {
                true => Err(Code::ERROR_UNSUPPORTED_FEATURE),
                false if c.arg(QUERY) == word(Info::LINKER_AVAILABLE) => c.reply_number(0),
                false => c.forward(),
            }
        })
        .caught_by("fails_without_a_linker"),
        built("has-junk-in-the-log", Build::LOG, b"xxx\0").caught_by("is_empty_before_a_build"),
        built("has-no-binary-type", Build::BINARY_TYPE, &[0; 4]).caught_by(
            "urProgramLink/makes_an_executable urProgramCreateWithBinary/round_trip \
             urProgramCreateWithBinary/object_round_trip",
        ),
        refuses("urProgramCreateWithIL", "properties", |c| c.arg("pProperties") != 0)
            .caught_by("copies_the_module"),
        query(Program::BINARIES, "has-the-size-of-the-binary", |c| c.amend(SIZE, |_| 400usize))
            .caught_by("binaries_fill_the_callers_buffers"),
        query(Program::IL, "is-a-word", |c| c.reply(b"SPIR"))
            .caught_by("il_is_the_module binary_has_no_il"),
        query(Program::KERNEL_NAMES, "has-one", |c| c.reply(b"iota\0"))
            .caught_by("lists_its_kernels"),
        lie(Program::CONTEXT, 0).caught_by("names_its_context_and_devices"),
        does_nothing("urProgramSetSpecializationConstants")
            .caught_by("apply_to_the_next_build apply_to_the_next_compilation"),
    ]
}
