//! What each case repeats.

use urcts_target::outcome::Ground;

use super::{
    cycle::{Adjust, Cycle},
    watch::{Pace, watch},
};
use crate::{
    declare::{Catalogue, Heading, Setting},
    fixtures::{
        prelude::*,
        programs,
        rig::{
            image::Image,
            kernel::KernelArg,
            standard::{STANDARD, iota},
        },
        valid_call::{ValidCall, ValidCalls, Value},
    },
};

const FILL: &str = "urEnqueueMemBufferFill";
const RECORD: &str = "urCommandBufferCreateExp";
const RECORD_FILL: &str = "urCommandBufferAppendMemBufferFillExp";
const FINALIZE: &str = "urCommandBufferFinalizeExp";
const REPLAY: &str = "urEnqueueCommandBufferExp";
const IMAGE_MEMORY: &str = "urBindlessImagesImageAllocateExp";

/// Drivers take device memory in steps of up to 2 MiB, and the first window must span a step.
const LARGE: u64 = 512 << 10;
/// The pixels along each side of an image of at least half that size.
const SIDE: usize = 256;

fn of(subject: &'static str) -> Cycle {
    Cycle { subject, setup: &[], repeated: vec![subject], adjust: |_, _| Ok(()), pace: Pace::QUICK }
}

impl Cycle {
    fn after(self, earlier: &[&'static str]) -> Self {
        Self { repeated: [earlier, &self.repeated].concat(), ..self }
    }

    fn then(self, later: &[&'static str]) -> Self {
        Self { repeated: [&self.repeated, later].concat(), ..self }
    }

    fn with(self, adjust: Adjust) -> Self {
        Self { adjust, ..self }
    }

    fn slow(self) -> Self {
        Self { pace: Pace::SLOW, ..self }
    }
}

/// Adapters put off making a stream or allocating memory until it is needed, so such objects are used.
fn objects() -> Vec<Cycle> {
    let plain = [
        "urDevicePartition",
        "urDeviceCreateWithNativeHandle",
        "urContextCreateWithNativeHandle",
        "urQueueCreateWithNativeHandle",
        "urEventCreateWithNativeHandle",
        "urEventCreateExp",
        "urMemBufferPartition",
        "urMemBufferCreateWithNativeHandle",
        "urMemImageCreateWithNativeHandle",
        "urSamplerCreate",
        "urSamplerCreateWithNativeHandle",
        // It stays small, since some drivers cope badly with running out of managed memory.
        "urUSMSharedAlloc",
        "urVirtualMemReserve",
        "urPhysicalMemCreate",
        "urProgramCreateWithIL",
        "urProgramCreateWithNativeHandle",
        "urKernelCreate",
        "urKernelCreateWithNativeHandle",
        "urBindlessImagesSampledImageCreateExp",
        "urBindlessImagesUnsampledImageCreateExp",
    ];
    let recorded = [
        "urCommandBufferAppendKernelLaunchExp",
        "urCommandBufferAppendKernelLaunchWithArgsExp",
        "urCommandBufferAppendMemBufferCopyExp",
        "urCommandBufferAppendMemBufferCopyRectExp",
        RECORD_FILL,
        "urCommandBufferAppendMemBufferReadExp",
        "urCommandBufferAppendMemBufferReadRectExp",
        "urCommandBufferAppendMemBufferWriteExp",
        "urCommandBufferAppendMemBufferWriteRectExp",
        "urCommandBufferAppendUSMAdviseExp",
        "urCommandBufferAppendUSMFillExp",
        "urCommandBufferAppendUSMMemcpyExp",
        "urCommandBufferAppendUSMPrefetchExp",
    ];
    let others = [
        of("urContextCreate").then(&["urQueueCreate", "urMemBufferCreate", FILL]).slow(),
        of("urQueueCreate").then(&[FILL]),
        of("urEventRetain").after(&[FILL]).then(&["urEventWait"]),
        of("urEventSetCallback").after(&[FILL]),
        of("urMemBufferCreate").with(large).then(&[FILL]),
        of("urMemImageCreate").with(large_image).then(&["urEnqueueMemImageWrite"]),
        of("urUSMHostAlloc").with(large),
        of("urUSMDeviceAlloc").with(large),
        of("urUSMPoolCreate").then(&["urUSMDeviceAlloc"]),
        of("urVirtualMemMap").after(&["urVirtualMemReserve", "urPhysicalMemCreate"]),
        of("urProgramCreateWithBinary").slow(),
        of("urProgramLink").slow(),
        of(RECORD).then(&[RECORD_FILL, FINALIZE, REPLAY]),
        of(IMAGE_MEMORY).with(large_image),
    ];
    let recorded = recorded.map(|append| of(append).after(&[RECORD]).then(&[FINALIZE]));
    plain.map(of).into_iter().chain(recorded).chain(others).collect()
}

fn commands() -> Vec<Cycle> {
    let plain = [
        "urEnqueueEventsWait",
        "urEnqueueEventsWaitWithBarrier",
        "urEnqueueEventsWaitWithBarrierExt",
        "urEnqueueMemBufferRead",
        "urEnqueueMemBufferWrite",
        "urEnqueueMemBufferReadRect",
        "urEnqueueMemBufferWriteRect",
        "urEnqueueMemBufferCopy",
        "urEnqueueMemBufferCopyRect",
        FILL,
        "urEnqueueMemBufferMap",
        "urEnqueueMemImageRead",
        "urEnqueueMemImageWrite",
        "urEnqueueMemImageCopy",
        "urEnqueueUSMFill",
        "urEnqueueUSMMemcpy",
        "urEnqueueUSMPrefetch",
        "urEnqueueUSMAdvise",
        "urEnqueueUSMFill2D",
        "urEnqueueUSMMemcpy2D",
        "urEnqueueDeviceGlobalVariableRead",
        "urEnqueueDeviceGlobalVariableWrite",
        "urEnqueueHostTaskExp",
        "urEnqueueTimestampRecordingExp",
        "urBindlessImagesImageCopyExp",
    ];
    let others = [
        of("urEnqueueMemUnmap").after(&["urEnqueueMemBufferMap"]),
        of("urEnqueueKernelLaunchWithArgsExp").with(kernel_arguments),
        Cycle { setup: &[RECORD, RECORD_FILL, FINALIZE], ..of(REPLAY) },
    ];
    plain.map(of).into_iter().chain(others).collect()
}

fn large(_: &mut ValidCalls<'_>, valid: &mut ValidCall) -> CaseResult {
    valid.arguments.set("size", Value::Scalar(LARGE));
    Ok(())
}

fn large_image(_: &mut ValidCalls<'_>, valid: &mut ValidCall) -> CaseResult {
    let function = valid.arguments.function;
    for param in function.params.iter().filter(|param| param.name == "pImageDesc") {
        valid.set_member(param, "width", Value::Scalar(SIDE as u64));
        valid.set_member(param, "height", Value::Scalar(SIDE as u64));
    }
    Ok(())
}

/// Launches a kernel that takes a buffer and a value, in place of one that takes nothing.
fn kernel_arguments(calls: &mut ValidCalls<'_>, valid: &mut ValidCall) -> CaseResult {
    let rig = calls.rig()?;
    let values = rig.keep([KernelArg::from(rig.new_buffer(4096)?), 0u32.into()]);
    let described = rig.keep(rig.describe_args(values)?);
    valid.arguments.set("hKernel", Value::at(rig.kernel(&STANDARD, c"iota")?.0 as u64));
    valid.arguments.set("numArgs", Value::Scalar(described.len() as u64));
    valid.arguments.set("pArgs", Value::at(described.as_ptr() as u64));
    Ok(())
}

// No fixed sequence of plain calls gives these their objects.

fn builds(rig: &Rig) -> CaseResult {
    let lowered = rig.lower(iota)?;
    watch(rig, "urProgramBuild", Pace::SLOW, || rig.built_program(rig.context, &lowered)?.release())
}

fn compiles(rig: &Rig) -> CaseResult {
    rig.require_feature(ur_device_info_t::COMPILER_AVAILABLE, "compiler")?;
    let lowered = rig.lower(iota)?;
    watch(rig, "urProgramCompile", Pace::SLOW, || {
        programs::compiled(rig, rig.context, &lowered)?.release()
    })
}

fn mipmaps(rig: &Rig) -> CaseResult {
    rig.require_mipmaps()?;
    let (format, [plane]) = Image { extent: [SIDE, SIDE, 1], ..Image::PLANE }.describe(rig, [0; 2])?;
    let mipmap = [ur_image_desc_t { depth: 0, arraySize: 0, numMipLevel: 2, ..plane }];
    let (context, device) = (rig.context, rig.device);
    watch(rig, "urBindlessImagesMipmapFreeExp", Pace::QUICK, || {
        let out = Out::new();
        rig.urBindlessImagesImageAllocateExp(context, device, &format[..], &mipmap[..], &out)?
            .ok()?;
        rig.urBindlessImagesMipmapFreeExp(context, device, out.get("phImageMem")?)?.ok()
    })
}

#[cases]
fn does_not_leak(catalogue: &mut Catalogue<'_>) {
    let mut add = |function: &str, work: &str, body| {
        let description = &format!(
            "Repeats this, and releases all that it makes each time: {work}. Heap, mappings, \
             descriptors, threads and device memory must level off. No text bounds what an adapter \
             may keep, but an application that runs for long relies on that."
        );
        let heading = Heading { name: "does_not_leak", description, ground: Ground::Inference };
        catalogue.add_api(function, heading, body);
    };
    for cycle in objects() {
        let work = cycle.repeated.join(", ");
        add(cycle.subject, &work, Cx::body(Box::new(move |cx| cycle.check_object(cx))));
    }
    for cycle in commands() {
        let work = cycle.repeated.join(", ") + ", with an event and then without";
        add(cycle.subject, &work, Cx::body(Box::new(move |cx| cycle.check_command(cx))));
    }
    add("urProgramBuild", "creating and building a program", Rig::body(Box::new(builds)));
    add("urProgramCompile", "creating and compiling a program", Rig::body(Box::new(compiles)));
    add("urBindlessImagesMipmapFreeExp", "allocating a mipmap", Rig::body(Box::new(mipmaps)));
}
