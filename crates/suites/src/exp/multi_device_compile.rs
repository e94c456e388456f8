//! Building, compiling and linking for some of a context's devices.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    spending: &["urProgramBuildExp", "urProgramCompileExp"],
    ..Feature::new(
        "exp_multi_device_compile",
        &[
            (COMPILER, Named(&["urProgramCompileExp"])),
            (LINKER, Named(&["urProgramLinkExp"])),
            (queried("multi-device compilation", Info::MULTI_DEVICE_COMPILE_SUPPORT_EXP), All),
        ],
    )
};

fn object(_: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok(match (param.type_name, param.function) {
        ("ur_program_handle_t", "urProgramBuildExp" | "urProgramCompileExp") => {
            Some(&objects::UNBUILT)
        }
        ("ur_program_handle_t", "urProgramLinkExp") => Some(&objects::COMPILED),
        _ => None,
    })
}
