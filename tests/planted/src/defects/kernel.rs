//! Defects of kernels and of their launches.

use urcts_api::{ur_exp_kernel_arg_type_t as Kind, ur_kernel_info_t as Kernel};

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    [answers(), launches()].into_iter().flatten().collect()
}

fn answers() -> Vec<Defect> {
    let suggesting =
        |function| misreports(function, "suggests-five", "pSuggestedLocalWorkSize", |_| 5);
    let zeros =
        |function| defect(function, "answers-zero", |c| c.reply(&vec![0; c.answer()?.len()]));
    let group = "urKernelGetGroupInfo";
    vec![
        misreads("urKernelCreate", "finds-one-kernel", "pKernelName", |_| word(c"iota".as_ptr()))
            .caught_by("finds_each_name"),
        defect("urKernelCreate", "builds-the-program", |c| {
            let context = c.related("urProgramGetInfo", ur_program_info_t::CONTEXT)?;
            c.other("urProgramBuild", &[context, c.words[0], 0]).forward().and(c.forward())
        })
        .caught_by("unbuilt_program"),
        lie(Kernel::NUM_ARGS, 0).caught_by("counts_its_arguments"),
        lie(Kernel::PROGRAM, 0).caught_by("names_its_program_and_context"),
        zeros(group)
            .caught_by("largest_group_runs prefers_a_multiple required_size counts_local_memory"),
        zeros("urKernelGetSubGroupInfo").caught_by("is_plausible"),
        suggesting("urKernelGetSuggestedLocalWorkSize").caught_by("is_legal"),
        suggesting("urKernelGetSuggestedLocalWorkSizeWithArgs").caught_by("is_legal_with_args"),
        refuses("urKernelGetSuggestedLocalWorkSizeWithArgs", "local-memory", |c| {
            c.read::<ur_exp_kernel_arg_properties_t>("pArgs", 1)
                .is_some_and(|it| it.r#type == Kind::LOCAL)
        })
        .caught_by("takes_every_kind_of_argument"),
        defect(group, "overflows-the-largest-range", |c| {
            match c.arg(QUERY) == word(ur_kernel_group_info_t::GLOBAL_WORK_SIZE) {
                true => c.reply(&[0xff; 24]),
                false => c.forward(),
            }
        })
        .caught_by("largest_range_is_within_the_limits"),
        needs("urKernelSetExecInfo", "pProperties")
            .caught_by("cache_configurations indirect_access usm_pointers"),
        lie(Info::KERNEL_LAUNCH_CAPABILITIES, 0xff)
            .caught_by("urKernelSuggestMaxCooperativeGroupCount/agrees_with_the_capability"),
    ]
}

/// A launch that changes each argument of one kind.
fn mispasses(name: &str, kind: Kind, change: fn(&mut ur_exp_kernel_arg_properties_t)) -> Defect {
    defect(LAUNCH, name, move |c| {
        let mut args = kernel_args(c);
        args.iter_mut().filter(|arg| arg.r#type == kind).for_each(change);
        c.with("pArgs", out(&mut args[..])).forward()
    })
}

fn launches() -> Vec<Defect> {
    static ZEROS: [u64; 16] = [0; 16];
    vec![
        needs(LAUNCH, "pArgs").caught_by("no_arguments"),
        mispasses("zeroes-values", Kind::VALUE, |arg| arg.value.value = ZEROS.as_ptr().cast())
            .caught_by(
                "values values_are_captured buffers pointers keeps_its_arguments_while_it_runs",
            ),
        mispasses("cuts-long-values", Kind::VALUE, |arg| {
            arg.size = if arg.size > 128 { 4 } else { arg.size }
        })
        .caught_by("refuses_an_excessive_argument"),
        refuses(LAUNCH, "a-prime-height", |c| {
            c.arg("workDim") > 1 && c.read("pGlobalWorkSize", 1) == Some(1031usize)
        })
        .caught_by("covers_the_range"),
        mispasses("has-little-local-memory", Kind::LOCAL, |arg| arg.size = 4)
            .caught_by("local_memory"),
        refuses(LAUNCH, "local-memory-in-groups-of-one", |c| {
            let second = c.read::<ur_exp_kernel_arg_properties_t>("pArgs", 1);
            c.read("pLocalWorkSize", 0) == Some(1usize)
                && second.is_some_and(|it| it.r#type == Kind::LOCAL)
        })
        .caught_by("local_memory"),
        mispasses("caps-local-memory", Kind::LOCAL, |arg| arg.size = arg.size.min(128))
            .caught_by("local_sizes_change"),
        defect(LAUNCH, "misaligns-a-buffer", |c| {
            // The kernel that reports addresses stores them in its first argument.
            c.forward()?;
            let Some(first) = c.read::<ur_exp_kernel_arg_properties_t>("pArgs", 0) else {
                return Ok(());
            };
            // SAFETY: any word of the union is a number, and the first is the buffer.
            let buffer = word(unsafe { first.value.memObjTuple.hMem });
            c.other(
                "urEnqueueMemBufferFill",
                &[c.words[0], buffer, out(&mut 16u8), 1, 0, 1, 0, 0, 0],
            )
            .forward()
        })
        .caught_by("alignment"),
        misreads(LAUNCH, "has-two-dimensions", "workDim", |count| count.min(2))
            .caught_by("covers_the_range"),
        misreads(LAUNCH, "chooses-its-own-groups", "pLocalWorkSize", |_| 0)
            .caught_by("local_sizes"),
        super::execution::runs_whole_groups().caught_by("uneven_groups"),
        misreads(LAUNCH, "starts-at-zero", "pGlobalWorkOffset", |_| 0).caught_by("offsets"),
        needs(LAUNCH, "pLocalWorkSize").caught_by("required_size"),
        refuses(LAUNCH, "properties", |c| c.arg("launchPropList") != 0).caught_by(
            "empty_properties cooperative opportunistic_serialization clusters work_group_memory",
        ),
        with_properties("forget-the-offset", |c| c.with("pGlobalWorkOffset", 0))
            .caught_by("properties_keep_the_range"),
        with_properties("forget-the-wait-list", |c| {
            c.with("numEventsInWaitList", 0).with("phEventWaitList", 0)
        })
        .caught_by("properties_keep_the_order")
        .race(),
        reverses_clusters().caught_by("clusters_follow_the_dimensions"),
    ]
}

/// A launch that has properties takes another path, which gets something wrong.
fn with_properties(name: &str, change: fn(&Call) -> Call) -> Defect {
    defect(LAUNCH, &format!("properties-{name}"), move |c| match c.arg("launchPropList") {
        0 => c.forward(),
        _ => change(c).forward(),
    })
}

/// The device has clusters, and takes their sizes from the last dimension to the first.
fn reverses_clusters() -> Defect {
    defect("urEnqueueKernelLaunchWithArgsExp urDeviceGetInfo", "reverses-clusters", |c| {
        if !c.is(LAUNCH) {
            return match c.arg(QUERY) == word(Info::KERNEL_LAUNCH_CAPABILITIES) {
                true => {
                    c.reply_number(word(ur_kernel_launch_properties_flags_t::CLUSTER_DIMENSION))
                }
                false => c.forward(),
            };
        }
        let properties = c.read::<ur_kernel_launch_ext_properties_t>("launchPropList", 0);
        let cluster = properties.map_or(0, |it| word(it.pNext));
        let cluster = c.with("launchPropList", cluster).read("launchPropList", 0);
        let Some(ur_kernel_launch_cluster_property_t { clusterDim: sizes, .. }) = cluster else {
            return c.forward();
        };
        let mut reversed = sizes[..c.arg("workDim") as usize].iter().rev().zip(0..);
        let groups = |at| c.read::<usize>("pGlobalWorkSize", at).unwrap_or(0);
        match reversed.all(|(&size, at)| groups(at).is_multiple_of(size as usize)) {
            true => c.with("launchPropList", 0).forward(),
            false => Err(Code::ERROR_INVALID_VALUE),
        }
    })
}
