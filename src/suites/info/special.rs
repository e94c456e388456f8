//! The queries whose declared type does not tell the whole story.

use urcts_api::*;
use urcts_spec::{CType, Enumerator};

use super::{Asker, protocol};
use crate::{
    outcome::{Step, StepExt, Verdict, ensure, ensure_eq, fail},
    suites::probe::{Fixtures, Object},
    target::{Fenced, Out, Target},
};

/// Provides the kind of object to which the query `name` applies.
pub(super) fn prepare(fixtures: &mut Fixtures<'_>, name: &str) -> Verdict {
    if matches!(name, "UR_QUEUE_INFO_SIZE" | "UR_QUEUE_INFO_DEVICE_DEFAULT") {
        let cx = fixtures.cx;
        cx.require_feature(ur_device_info_t::QUEUE_ON_DEVICE_PROPERTIES, "on-device queues")?;
        let flags = ur_queue_flags_t::ON_DEVICE
            | ur_queue_flags_t::ON_DEVICE_DEFAULT
            | ur_queue_flags_t::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let rig = fixtures.rig()?;
        // The host may not finish such a queue, so it is not one of the rig's.
        let queue = **rig.keep(rig.new_queue(rig.context, flags)?);
        fixtures.provide(Object::Queue, queue.0 as u64);
    }
    Ok(())
}

pub(super) fn check(asker: &Asker<'_>, name: &str, enumerator: &Enumerator) -> Verdict {
    match name {
        "UR_PROGRAM_INFO_BINARIES" => {
            check_binaries(asker, ur_program_handle_t(asker.subject[0] as _))
        }
        // It is typed as text, and has no terminator.
        "UR_PROGRAM_INFO_IL" => {
            let mut binary = enumerator.clone();
            if let Some(query) = &mut binary.query {
                query.ty = CType { base: "uint8_t".to_owned(), ..query.ty.clone() };
            }
            protocol::check(asker, &binary)
        }
        _ => protocol::check(asker, enumerator),
    }
}

/// The array of pointers that the caller passes for the binaries.
fn pointers(buffers: &[Fenced]) -> Vec<u8> {
    buffers.iter().flat_map(|buffer| (buffer.at(0) as u64).to_le_bytes()).collect()
}

fn room(target: &Target, program: ur_program_handle_t, fill: u8) -> Step<Vec<Fenced>> {
    let sizes: Vec<usize> = target.array(program, ur_program_info_t::BINARY_SIZES)?;
    let sane = !sizes.is_empty() && sizes.iter().all(|&size| size <= 1 << 28);
    ensure(sane, "the sizes of the binaries are absurd", "a size for each device", &sizes)?;
    Ok(sizes.into_iter().map(|size| Fenced::new(size, fill)).collect())
}

/// The program's binary for each of its devices, read into buffers that held `fill`.
pub fn binaries(target: &Target, program: ur_program_handle_t, fill: u8) -> Step<Vec<Vec<u8>>> {
    let buffers = room(target, program, fill)?;
    let (array, size) = (Fenced::holding(&pointers(&buffers)), Out::new());
    target
        .urProgramGetInfo(program, ur_program_info_t::BINARIES, array.len(), &array, &size)?
        .ok()?;
    if array.bytes() != pointers(&buffers) {
        return Err(fail("the call overwrites the pointers to the buffers for the binaries"));
    }
    buffers.iter().map(Fenced::checked_bytes).collect()
}

fn check_binaries(asker: &Asker<'_>, program: ur_program_handle_t) -> Verdict {
    let buffers = room(asker.target, program, Fenced::FILL)?;
    let array = pointers(&buffers);
    let size = Out::new();
    asker.ask(None, Some(&size))?.ok()?;
    ensure_eq("the size is not that of the declared type", array.len(), size.get("pPropSizeRet")?)?;

    // The array is an input here, so it is the buffers that a refusal must leave alone.
    let reply = asker.ask(Some(&Fenced::holding(&array[..array.len() - 1])), None)?;
    if reply.code != ur_result_t::ERROR_INVALID_SIZE {
        let message = "a short buffer is not refused as the spec says";
        return Err(reply.miscoded(message, ur_result_t::ERROR_INVALID_SIZE));
    }
    if !buffers.iter().all(Fenced::is_untouched) {
        return Err(fail("the call fails, yet writes a binary"));
    }

    let read = |fill| binaries(asker.target, program, fill).during("with a buffer for each binary");
    let (first, second) = (read(Fenced::FILL)?.concat(), read(!Fenced::FILL)?.concat());
    let kept = first.iter().zip(second).filter(|&(&a, b)| a == Fenced::FILL && b == !a).count();
    let actual = format_args!("{kept} unwritten");
    ensure(kept == 0, "the answer is not wholly written", "every byte of each binary", actual)
}
