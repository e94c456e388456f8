//! Programs with metadata. The spec gives no name a meaning, so an entry must only do no harm.

use std::ffi::CStr;

use urcts_api::{ur_program_metadata_type_t as Type, ur_program_metadata_value_t as Value};
use urcts_target::Reply;

use super::{fixtures::binary, runs_iota};
use crate::fixtures::{
    prelude::*,
    programs::require_spirv,
    rig::standard::{self, STANDARD},
};

static TEXT: &CStr = c"urcts";
static BYTES: [u8; 5] = [1, 0, 2, 0, 0xff];

/// Creates a program with an entry of each type, and sees that it builds and runs.
fn runs_with_metadata(
    rig: &Rig,
    create: impl FnOnce(&[ur_program_properties_t], &Out<ur_program_handle_t>) -> Step<Reply>,
) -> CaseResult {
    // Compilers name an entry after its kernel, and a value below 64 bits has no size.
    let entries = [
        (c"iota@urcts_word", Type::UINT32, 0, Value { data32: u32::MAX }),
        (c"iota@urcts_long", Type::UINT64, 8, Value { data64: u64::MAX }),
        (c"iota@urcts_bytes", Type::BYTE_ARRAY, BYTES.len(), Value { pData: BYTES.as_ptr() as _ }),
        (c"urcts", Type::STRING, TEXT.count_bytes() + 1, Value { pString: TEXT.as_ptr() as _ }),
    ];
    let mut metadata = Vec::new();
    for (name, kind, size, value) in entries {
        let kind = Type(rig.translate(Type::NAME, kind.0)?);
        metadata.push(ur_program_metadata_t { pName: name.as_ptr(), r#type: kind, size, value });
    }
    let properties = [rig.tagged(ur_program_properties_t {
        count: metadata.len() as u32,
        pMetadatas: metadata.as_ptr(),
        ..Default::default()
    })?];
    let program = Out::new();
    create(&properties, &program)?.ok().during("with metadata of each type")?;
    let program = rig.made(&program, "phProgram")?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    runs_iota(rig, *program)
}

/// With metadata of each type, it gives a program that builds and runs.
#[case(urProgramCreateWithIL, Spec)]
fn module_with_metadata(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let il = rig.lower(standard::iota)?.bytes;
    runs_with_metadata(rig, |properties, program| {
        rig.urProgramCreateWithIL(rig.context, &il[..], il.len(), properties, program)
    })
}

/// With metadata of each type, it gives a program that builds and runs.
#[case(urProgramCreateWithBinary, Spec)]
fn binary_with_metadata(rig: &Rig) -> CaseResult {
    let binary = binary(rig, rig.program(&STANDARD)?)?;
    let (devices, lengths, binaries) = ([rig.device], [binary.len()], [binary.as_ptr()]);
    runs_with_metadata(rig, |properties, program| {
        rig.urProgramCreateWithBinary(
            rig.context,
            1,
            &devices[..],
            &lengths[..],
            &binaries[..],
            properties,
            program,
        )
    })
}
