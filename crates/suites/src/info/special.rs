//! The queries whose declared type does not tell the whole story.

use urcts_api::*;
use urcts_spec::{CType, Enumerator};
use urcts_target::{
    Fenced, Out,
    outcome::{CaseResult, StepExt, ensure, fail},
    query::{QueryCall, has_the_size},
};

use crate::fixtures::{
    answers,
    binaries::{binaries, pointers, room},
    valid_call::{ValidCalls, objects},
};

/// Provides the kind of object to which the query `name` applies.
pub(super) fn prepare(fixtures: &mut ValidCalls<'_>, name: &str) -> CaseResult {
    if matches!(name, "UR_QUEUE_INFO_SIZE" | "UR_QUEUE_INFO_DEVICE_DEFAULT") {
        let cx = fixtures.cx;
        cx.require_feature(ur_device_info_t::QUEUE_ON_DEVICE_PROPERTIES, "on-device queues")?;
        let flags = ur_queue_flags_t::ON_DEVICE
            | ur_queue_flags_t::ON_DEVICE_DEFAULT
            | ur_queue_flags_t::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let rig = fixtures.rig()?;
        // The host may not finish such a queue, so it is not one of the rig's.
        let queue = **rig.keep(rig.new_queue(rig.context, flags)?);
        fixtures.provide(&objects::QUEUE, queue.0 as u64);
    }
    Ok(())
}

pub(super) fn check(call: &QueryCall<'_>, name: &str, enumerator: &Enumerator) -> CaseResult {
    match name {
        "UR_PROGRAM_INFO_BINARIES" => {
            check_binaries(call, ur_program_handle_t(call.subject[0] as _))
        }
        // It is typed as text, and has no terminator.
        "UR_PROGRAM_INFO_IL" => {
            let mut binary = enumerator.clone();
            if let Some(query) = &mut binary.query {
                query.ty = CType { base: "uint8_t".to_owned(), ..query.ty.clone() };
            }
            answers::check(call, &binary)
        }
        _ => answers::check(call, enumerator),
    }
}

fn check_binaries(call: &QueryCall<'_>, program: ur_program_handle_t) -> CaseResult {
    let buffers = room(call.target, program, Fenced::FILL)?;
    let array = pointers(&buffers);
    let size = Out::new();
    call.ask(None, Some(&size))?.ok()?;
    has_the_size(array.len(), size.get("pPropSizeRet")?)?;

    // The array is an input here, so it is the buffers that a refusal must leave alone.
    let reply = call.ask(Some(&Fenced::holding(&array[..array.len() - 1])), None)?;
    if reply.code != ur_result_t::ERROR_INVALID_SIZE {
        let message = "a short buffer is not refused as the spec says";
        return Err(reply.miscoded(message, ur_result_t::ERROR_INVALID_SIZE));
    }
    if !buffers.iter().all(Fenced::is_untouched) {
        return Err(fail("the call fails, yet writes a binary"));
    }

    let read = |fill| binaries(call.target, program, fill).during("with a buffer for each binary");
    let (first, second) = (read(Fenced::FILL)?.concat(), read(!Fenced::FILL)?.concat());
    let kept = first.iter().zip(second).filter(|&(&a, b)| a == Fenced::FILL && b == !a).count();
    let actual = format_args!("{kept} unwritten");
    ensure(kept == 0, "the answer is not wholly written", "every byte of each binary", actual)
}
