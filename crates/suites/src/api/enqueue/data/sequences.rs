//! Random sequences of valid commands. A failure is cut down to a short sequence, which it shows.

use urcts_api::ur_mem_flags_t as Flags;
use urcts_target::outcome::Status;

use super::fixtures::{has_fill_2d, has_memcpy_2d};
use crate::fixtures::{
    Seeded,
    prelude::*,
    rig::usm_kinds,
    script::{
        Script, Storage, part_alignment,
        random::{Repertoire, SMALLEST},
    },
};

const SEQUENCES: usize = 6;
const LENGTH: usize = 48;
const SIZE: usize = SMALLEST + 259;

/// Buffers with each kind of storage, and two sub-buffers that overlap.
fn buffers(cx: &Cx) -> Step<Vec<Storage>> {
    let step = part_alignment(cx)?;
    let stored = |storage: Flags| Storage::Buffer(Flags(Flags::READ_WRITE.0 | storage.0), SIZE);
    Ok(vec![
        Storage::buffer(2 * step + SIZE),
        Storage::Part { parent: 0, origin: step, size: step + SMALLEST },
        Storage::Part { parent: 0, origin: 2 * step, size: SIZE },
        stored(Flags::ALLOC_COPY_HOST_POINTER),
        stored(Flags::ALLOC_HOST_POINTER),
        stored(Flags::USE_HOST_POINTER),
    ])
}

fn allocations(cx: &Cx) -> Step<Vec<Storage>> {
    Ok(usm_kinds(cx)?.into_iter().flat_map(|kind| [Storage::Usm(kind, SIZE); 2]).collect())
}

fn sequences(seeded: &Seeded, mut places: Vec<Storage>, queues: usize) -> CaseResult {
    let (cx, mut numbers) = (&seeded.cx, seeded.numbers());
    places.extend([Storage::Host(SIZE); 2]);
    let rig = Rig::new(cx)?;
    let repertoire = Repertoire {
        places,
        queues,
        has_memcpy_2d: has_memcpy_2d(&rig).unless_skipped()? == Some(true),
        has_fill_2d: has_fill_2d(&rig).unless_skipped()? == Some(true),
    };
    // A rig for each run, so that nothing is left in flight from a run that failed.
    let run = |script: &Script| {
        urcts_target::trace::start_trial();
        script.run(&Rig::new(cx)?)
    };
    for _ in 0..SEQUENCES {
        let script = repertoire.script(&mut numbers, LENGTH);
        match run(&script) {
            Err(failure) if failure.status == Status::Fail => {
                let fails =
                    |script: &Script| run(script).err().filter(|e| e.status == Status::Fail);
                let ((short, failure), seed) = (script.shrink(failure, fails), cx.selection.seed);
                return Err(failure.in_sequence(format_args!("with --seed {seed}, in: {short}")));
            }
            other => other?,
        }
    }
    Ok(())
}

/// Random reads, writes, copies, fills and maps of buffers and
/// sub-buffers, on one queue, leave what a host model does.
#[case(urEnqueueMemBufferCopy, Spec)]
fn random_buffer_sequences(seeded: &Seeded) -> CaseResult {
    sequences(seeded, buffers(&seeded.cx)?, 1)
}

/// Random copies, fills and prefetches of each kind of USM, on one queue,
/// leave what a host model does.
#[case(urEnqueueUSMMemcpy, Spec)]
fn random_usm_sequences(seeded: &Seeded) -> CaseResult {
    sequences(seeded, allocations(&seeded.cx)?, 1)
}

/// Random commands on buffers and USM, spread over queues in and out of
/// order and held together by wait lists alone, leave what a host model does.
#[case(urEnqueueMemBufferCopy, Spec)]
fn random_sequences_across_queues(seeded: &Seeded) -> CaseResult {
    let usm = allocations(&seeded.cx).unless_skipped()?.unwrap_or_default();
    sequences(seeded, [buffers(&seeded.cx)?, usm].concat(), 3)
}
