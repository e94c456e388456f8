//! What each case repeats.

use urcts_target::outcome::Ground;

use super::{
    cycle::{Adjust, Cycle},
    special,
    watch::Pace,
};
use crate::{
    declare::{Catalogue, Heading, Setting},
    fixtures::{
        prelude::*,
        rig::{kernel::KernelArg, standard::STANDARD},
        valid_call::{Referent, ValidCall, ValidCalls, Value},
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
const SIDE: u64 = 256;

fn of(subject: &'static str) -> Cycle {
    Cycle {
        subject,
        setup: &[],
        repeated: vec![subject],
        adjust: |_, _| Ok(()),
        pace: Pace::OBJECT,
    }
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
        "urUSMPitchedAllocExp",
        "urGraphCreateExp",
        "urGraphInstantiateGraphExp",
        "urUSMPoolCreateExp",
        "urIPCGetMemHandleExp",
        "urIPCGetPhysMemHandleExp",
        "urIPCGetEventHandleExp",
        "urIPCOpenMemHandleExp",
        "urIPCOpenPhysMemHandleExp",
        "urIPCOpenEventHandleExp",
        "urMemoryExportAllocExportableMemoryExp",
        "urBindlessImagesMapExternalLinearMemoryExp",
        "urUSMHostAllocRegisterExp",
        "urUSMContextMemcpyExp",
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
    let recorded =
        recorded.map(|append| of(append).with(offset).after(&[RECORD]).then(&[FINALIZE]));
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
        "urEnqueueNativeCommandExp",
        "urEnqueueGraphExp",
        "urEnqueueUSMDeviceAllocExp",
        "urEnqueueUSMHostAllocExp",
        "urEnqueueUSMSharedAllocExp",
        "urEnqueueTimestampRecordingExp",
        "urBindlessImagesImageCopyExp",
    ];
    let others = [
        of("urEnqueueMemUnmap").after(&["urEnqueueMemBufferMap"]),
        of("urEnqueueKernelLaunchWithArgsExp").with(kernel_arguments),
        Cycle { setup: &[RECORD, RECORD_FILL, FINALIZE], ..of(REPLAY) },
    ];
    plain.map(of).into_iter().chain(others).map(|it| Cycle { pace: Pace::COMMAND, ..it }).collect()
}

fn large(_: &mut ValidCalls<'_>, valid: &mut ValidCall) -> CaseResult {
    valid.arguments.set("size", Value::Scalar(LARGE));
    Ok(())
}

fn large_image(_: &mut ValidCalls<'_>, valid: &mut ValidCall) -> CaseResult {
    let function = valid.arguments.function;
    for param in function.params.iter().filter(|param| param.name == "pImageDesc") {
        valid.set_member(param, "width", Value::Scalar(SIDE));
        valid.set_member(param, "height", Value::Scalar(SIDE));
    }
    Ok(())
}

/// Earlier revisions demand that a recorded launch has one.
fn offset(_: &mut ValidCalls<'_>, valid: &mut ValidCall) -> CaseResult {
    valid.arguments.set("pGlobalWorkOffset", Value::to(Referent::Input(vec![Value::Scalar(0); 3])));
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
    add("urProgramBuild", "creating and building a program", Rig::body(Box::new(special::builds)));
    add(
        "urProgramCompile",
        "creating and compiling a program",
        Rig::body(Box::new(special::compiles)),
    );
    add(
        "urBindlessImagesMipmapFreeExp",
        "allocating a mipmap",
        Rig::body(Box::new(special::mipmaps)),
    );
    add(
        "urKernelRelease",
        "creating a kernel and launching it",
        Rig::body(Box::new(special::kernels)),
    );
    add(
        "urQueueFlush",
        "a command without an event on each kind of queue, with a flush and no finish",
        Rig::body(Box::new(special::flushes)),
    );
    add(
        "urEventWait",
        "a command on each kind of queue, with no finish",
        Rig::body(Box::new(special::waits)),
    );
    add("urEventSetCallback", "a command with a callback", Rig::body(Box::new(special::callbacks)));
}
