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
    ("urKernelCreate", "unknown_name"),
    ("urKernelSetSpecializationConstants", "unadvertised_for_kernels"),
    (LAUNCH, "other_than_the_required_size oversized_group too_many_dimensions"),
];

pub fn all() -> Vec<Defect> {
    let miscoding = |(function, cases)| {
        defect(function, "miscodes-its-refusals", |c| c.forward().or(Err(Code::ERROR_UNKNOWN)))
            .caught_by(cases)
    };
    REFUSING.map(miscoding).into()
}
