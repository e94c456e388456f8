//! Mistakes that no rule of the spec covers, and that an OpenCL driver refuses with a code which UR has too.

use urcts_target::{Reply, outcome::Ground};

use crate::{
    declare::{Catalogue, Heading, Setting},
    fixtures::{
        prelude::*,
        programs::{executable, require_linker},
        rig::{
            image::require_images,
            kernel::{KernelArg, Launch},
            standard::{STANDARD, iota},
        },
        script::{partition, try_partition},
    },
};

const LAUNCH: &str = "urEnqueueKernelLaunchWithArgsExp";

/// A function, the end of its case's ID, and the mistake.
type Misuse = (&'static str, &'static str, fn(&Rig) -> Step<Reply>);

const MISUSES: [Misuse; 11] = [
    (LAUNCH, "a_missing_argument", |rig| launch_iota(rig, &[])),
    (LAUNCH, "an_argument_of_another_size", |rig| {
        rig.has(LAUNCH)?;
        launch_iota(rig, &[0u16.into()])
    }),
    (LAUNCH, "an_argument_too_many", |rig| {
        rig.has(LAUNCH)?;
        launch_iota(rig, &[0u32.into(), 0u32.into()])
    }),
    (LAUNCH, "a_kernel_of_another_context", |rig| {
        let (kernel, queue) = (rig.kernel(&STANDARD, c"nothing")?, stranger(rig)?.queue);
        rig.misusing(|| rig.launch(queue, Launch::new(kernel, &[1], &[]), None))
    }),
    ("urEnqueueMemBufferRead", "a_buffer_of_another_context", |rig| {
        let (buffer, host) = (stranger(rig)?.new_buffer(8)?, rig.blank(8));
        rig.misusing(|| {
            rig.urEnqueueMemBufferRead(rig.queue, buffer, true, 0, 8, host, 0, Null, Null)
        })
    }),
    ("urEnqueueEventsWait", "an_event_of_another_context", |rig| {
        let event = stranger(rig)?.past_event()?;
        rig.misusing(|| rig.urEnqueueEventsWait(rig.queue, 1, &[*event][..], Null))
    }),
    ("urEnqueueMemUnmap", "an_unmapped_pointer", |rig| {
        let (buffer, pointer) = (rig.new_buffer(8)?, rig.blank(8).at(0));
        rig.misusing(|| rig.urEnqueueMemUnmap(rig.queue, buffer, pointer, 0, Null, Null))
    }),
    ("urMemBufferPartition", "a_sub_buffer", |rig| {
        let (part, flags) =
            (partition(rig, rig.new_buffer(64)?, 0, 32)?, ur_mem_flags_t::READ_WRITE);
        rig.misusing(|| try_partition(rig, part, flags, [0, 16], &Out::new()))
    }),
    ("urMemImageGetInfo", "a_buffer", |rig| {
        require_images(rig)?;
        let (buffer, width) = (rig.new_buffer(8)?, rig.blank(8));
        rig.misusing(|| rig.urMemImageGetInfo(buffer, ur_image_info_t::WIDTH, 8, width, Null))
    }),
    ("urProgramBuild", "a_program_with_kernels", |rig| {
        let program = executable(rig)?;
        let _kernel = rig.new_kernel(*program, c"iota")?;
        rig.misusing(|| rig.urProgramBuild(rig.context, *program, Null))
    }),
    ("urProgramLink", "an_uncompiled_program", |rig| {
        require_linker(rig)?;
        let program = rig.new_program(rig.context, &rig.lower(iota)?)?;
        rig.misusing(|| rig.urProgramLink(rig.context, 1, &[*program][..], Null, &Out::new()))
    }),
];

/// Launches `iota` with its buffer, and `rest` in place of its one value.
fn launch_iota(rig: &Rig, rest: &[KernelArg]) -> Step<Reply> {
    let (kernel, args) =
        (rig.kernel(&STANDARD, c"iota")?, [&[rig.new_buffer(4)?.into()], rest].concat());
    let launch = Launch::new(kernel, &[1], &args);
    if rig.sets_args_for(LAUNCH) {
        rig.set_args(launch)?;
        return rig.misusing(|| rig.launch(rig.queue, Launch { args: &[], ..launch }, None));
    }
    rig.misusing(|| rig.launch(rig.queue, launch, None))
}

/// A rig in another context, which lasts as long as `rig`.
fn stranger(rig: &Rig) -> Step<&Rig> {
    let context = **rig.keep(rig.new_context(&[rig.device])?);
    Ok(rig.keep(Rig::in_context(rig, context)?))
}

#[cases]
fn refusals_name_the_cause(catalogue: &mut Catalogue<'_>) {
    for (function, mistake, call) in MISUSES {
        let description = &format!(
            "Given {}, an OpenCL driver says what is wrong. We infer that the adapter passes that on, \
             and does not give UR_RESULT_ERROR_UNKNOWN.",
            mistake.replace('_', " ")
        );
        let name = &format!("explains_{mistake}");
        let case = move |rig: &Rig| {
            let is_checked = rig.backend()? == ur_backend_t::OPENCL;
            require(is_checked, NotApplicable, "only OpenCL drivers must notice this mistake")?;
            let reply = call(rig)?;
            require(
                reply.code != Code::SUCCESS,
                Optional,
                "the driver does not notice this mistake",
            )?;
            reply.names_a_cause()
        };
        let heading = Heading { name, description, ground: Ground::Inference };
        catalogue.add_api(function, heading, Rig::body(Box::new(case)));
    }
}
