//! Calls that may fail after they have begun to make an object.

use urcts_target::{Reply, Word, outcome::Ground};

use super::watch::{Pace, watch};
use crate::{
    declare::{Catalogue, Heading, Setting},
    fixtures::{
        prelude::*,
        programs::require_spirv,
        rig::standard::{STANDARD, iota},
    },
};

type Check = fn(&Rig) -> CaseResult;

/// Each function, and what it is given.
const REFUSALS: [(&str, &str, Check); 5] = [
    ("urProgramCreateWithIL", "junk", junk_module),
    ("urProgramCreateWithBinary", "a required work-group size that is cut short", bad_metadata),
    ("urKernelCreate", "an unknown name", unknown_kernel),
    ("urQueueCreate", "the flags of a queue on the device", device_queue),
    ("urCommandBufferCreateExp", "a request for updates", updatable_command_buffer),
];

/// Repeats `create` if the adapter refuses it. It need not.
fn repeat<H: Handle + Word>(rig: &Rig, create: impl Fn(&Out<H>) -> Step<Reply>) -> CaseResult {
    let refusal = || {
        let out = Out::new();
        let reply = create(&out)?;
        if reply.code == Code::SUCCESS {
            rig.made(&out, "the new handle")?;
            return Err(skip(NotApplicable, "the adapter does not refuse this call"));
        }
        Ok(reply)
    };
    watch(rig, refusal()?.function, Pace::OBJECT, || refusal().map(drop))
}

fn junk_module(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let junk = &[b'?'; 256][..];
    repeat(rig, |out| rig.urProgramCreateWithIL(rig.context, junk, junk.len(), Null, out))
}

/// The spec names no metadata. This is the entry that SYCL's compilers write.
fn bad_metadata(rig: &Rig) -> CaseResult {
    static VALUE: [u8; 32] = [0; 32];
    require(rig.language()?.is_binary(), NotApplicable, "the device's binaries have no metadata")?;
    let entry = ur_program_metadata_t {
        pName: c"iota@reqd_work_group_size".as_ptr(),
        r#type: ur_program_metadata_type_t::BYTE_ARRAY,
        size: 9,
        value: ur_program_metadata_value_t { pData: VALUE.as_ptr().cast_mut().cast() },
    };
    let properties = ur_program_properties_t { count: 1, pMetadatas: &entry, ..Default::default() };
    let (properties, binary) = ([rig.tagged(properties)?], rig.lower(iota)?.lasting_bytes());
    let (devices, lengths, starts) = ([rig.device], [binary.len()], [binary.as_ptr()]);
    repeat(rig, |out| {
        rig.misusing(|| {
            rig.urProgramCreateWithBinary(
                rig.context,
                1,
                &devices[..],
                &lengths[..],
                &starts[..],
                &properties[..],
                out,
            )
        })
    })
}

fn unknown_kernel(rig: &Rig) -> CaseResult {
    let program = rig.program(&STANDARD)?;
    repeat(rig, |out| rig.urKernelCreate(program, c"absent", out))
}

fn device_queue(rig: &Rig) -> CaseResult {
    let flags = ur_queue_flags_t::ON_DEVICE | ur_queue_flags_t::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let properties = [rig.tagged(ur_queue_properties_t { flags, ..Default::default() })?];
    repeat(rig, |out| rig.urQueueCreate(rig.context, rig.device, &properties[..], out))
}

fn updatable_command_buffer(rig: &Rig) -> CaseResult {
    rig.require_feature(ur_device_info_t::COMMAND_BUFFER_SUPPORT_EXP, "command buffers")?;
    let description = ur_exp_command_buffer_desc_t { isUpdatable: 1, ..Default::default() };
    let description = [rig.tagged(description)?];
    repeat(rig, |out| rig.urCommandBufferCreateExp(rig.context, rig.device, &description[..], out))
}

#[cases]
fn refusals_do_not_leak(catalogue: &mut Catalogue<'_>) {
    for (function, given, check) in REFUSALS {
        let description = &format!(
            "If the adapter refuses {given}, repeats that call. What the process holds must level off. \
             No text says so, but nobody can release what a failed call has made."
        );
        let heading =
            Heading { name: "refusals_do_not_leak", description, ground: Ground::Inference };
        catalogue.add_api(function, heading, Rig::body(Box::new(check)));
    }
}
