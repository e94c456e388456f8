//! The wrong code, wherever the spec's prose has a call refused.

use super::prelude::*;

const EXCESSES: &str = "refuses_an_excessive_alignment refuses_an_excessive_size";

const REFUSING: [(&str, &str); 16] = [
    ("urMemBufferCreate", "refuses_an_impossible_size"),
    ("urMemBufferPartition", "refuses_a_region_out_of_bounds refuses_a_region_that_wraps"),
    ("urMemImageCreate", "keeps_to_the_limits"),
    ("urUSMHostAlloc", EXCESSES),
    ("urUSMDeviceAlloc", EXCESSES),
    ("urUSMSharedAlloc", EXCESSES),
    ("urProgramGetFunctionPointer", "finds_kernels unknown_name unbuilt_program"),
    ("urPhysicalMemCreate", "refuses_a_partial_page"),
    ("urProgramCreateWithIL", "junk_is_refused"),
    ("urProgramCreateWithBinary", "junk_is_refused"),
    ("urProgramBuild", "reports_a_failure"),
    ("urProgramLink", "reports_a_failure"),
    ("urProgramSetSpecializationConstants", "bad_entries"),
    ("urKernelCreate", "unknown_name unbuilt_program"),
    ("urKernelSetSpecializationConstants", "unadvertised_for_kernels"),
    (LAUNCH, "other_than_the_required_size oversized_group too_many_dimensions"),
];

/// The mistakes that the sound library notices.
const EXPLAINING: [(&str, &str); 5] = [
    (
        LAUNCH,
        "explains_a_missing_argument explains_an_argument_of_another_size explains_an_argument_too_many",
    ),
    ("urEnqueueMemUnmap", "explains_an_unmapped_pointer"),
    ("urMemBufferPartition", "explains_a_sub_buffer"),
    ("urMemImageGetInfo", "explains_a_buffer"),
    ("urProgramLink", "explains_an_uncompiled_program"),
];

pub fn all() -> Vec<Defect> {
    let miscoding = |(function, cases)| {
        defect(function, "miscodes-its-refusals", |c| c.forward().or(Err(Code::ERROR_UNKNOWN)))
            .caught_by(cases)
    };
    // The sound library skips these cases, since it does not claim to be OpenCL's.
    let unexplained = |(function, cases)| {
        let hook = |c: &Call| match c.is("urPlatformGetInfo") {
            true if c.arg(QUERY) == word(ur_platform_info_t::BACKEND) => {
                c.reply_number(word(ur_backend_t::OPENCL))
            }
            true => c.forward(),
            false => c.forward().or(Err(Code::ERROR_UNKNOWN)),
        };
        defect(function, "hides-the-drivers-code", hook)
            .also("urPlatformGetInfo")
            .caught_by(cases)
            .saying("internal error")
    };
    REFUSING.map(miscoding).into_iter().chain(EXPLAINING.map(unexplained)).collect()
}
