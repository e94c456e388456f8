//! Recorded copies and fills. Nothing may happen before the first run, and each run must leave what
//! a host model does.

use urcts_target::outcome::Status;

use super::fixtures::{Kind, append};
use crate::fixtures::{
    Seeded,
    prelude::*,
    rig::usm_kinds,
    script::{
        At, Command, Script, Storage, Wait, Window,
        random::{Repertoire, SMALLEST},
    },
};

const SIZE: usize = SMALLEST;
const BUFFER: Storage = Storage::buffer(SIZE);
const HOST: Storage = Storage::Host(SIZE);

fn each(rig: &Rig, places: &[Storage], commands: &[Command]) -> CaseResult {
    for (&command, kind) in commands.iter().flat_map(|it| [(it, Kind::InOrder), (it, Kind::Graph)])
    {
        let script = Script::new(places, &[command], Wait::Later);
        script.replay(rig, kind).during(format_args!("in {kind:?}: {}", script.recorded()))?;
    }
    Ok(())
}

fn ranges(rig: &Rig, places: [Storage; 2]) -> CaseResult {
    let copy =
        |[from, to, size]: [usize; 3]| Command::Copy { from: At(0, from), to: At(1, to), size };
    each(rig, &places, &[[0, 0, SIZE], [3, 130, 77], [SIZE - 1, 0, 1]].map(copy))
}

fn regions(rig: &Rig, places: [Storage; 2]) -> CaseResult {
    let copy = |from, to, region| Command::CopyRect { from, to, region };
    let whole =
        copy(Window::new(0, [0; 3], [16, 128]), Window::new(1, [0; 3], [16, 128]), [16, 8, 8]);
    let part =
        copy(Window::new(0, [3, 2, 1], [16, 128]), Window::new(1, [1, 3, 2], [20, 160]), [7, 4, 3]);
    each(rig, &places, &[whole, part])
}

fn fills(rig: &Rig, place: Storage) -> CaseResult {
    let fill = |unit| Command::Fill { to: At(0, 2 * unit), unit, size: 5 * unit };
    each(rig, &[place], &[1, 2, 4, 16, 128].map(fill))
}

/// Each run copies just the range.
#[case(urCommandBufferAppendMemBufferCopyExp, Spec)]
fn copies_ranges(rig: &Rig) -> CaseResult {
    ranges(rig, [BUFFER; 2])
}

/// Each run writes just the range.
#[case(urCommandBufferAppendMemBufferWriteExp, Spec)]
fn writes_ranges(rig: &Rig) -> CaseResult {
    ranges(rig, [HOST, BUFFER])
}

/// Each run reads just the range.
#[case(urCommandBufferAppendMemBufferReadExp, Spec)]
fn reads_ranges(rig: &Rig) -> CaseResult {
    ranges(rig, [BUFFER, HOST])
}

/// Each run copies just the region, by each side's pitches.
#[case(urCommandBufferAppendMemBufferCopyRectExp, Spec)]
fn copies_regions(rig: &Rig) -> CaseResult {
    regions(rig, [BUFFER; 2])
}

/// Each run writes just the region, by each side's pitches.
#[case(urCommandBufferAppendMemBufferWriteRectExp, Spec)]
fn writes_regions(rig: &Rig) -> CaseResult {
    regions(rig, [HOST, BUFFER])
}

/// Each run reads just the region, by each side's pitches.
#[case(urCommandBufferAppendMemBufferReadRectExp, Spec)]
fn reads_regions(rig: &Rig) -> CaseResult {
    regions(rig, [BUFFER, HOST])
}

/// Each run fills just the range, with patterns of 1 to 128 bytes.
#[case(urCommandBufferAppendMemBufferFillExp, Spec)]
fn fills_ranges(rig: &Rig) -> CaseResult {
    fills(rig, BUFFER)
}

/// Each run fills just the range of each kind of USM, with
/// patterns of 1 to 128 bytes.
#[case(urCommandBufferAppendUSMFillExp, Spec)]
fn fills_usm(rig: &Rig) -> CaseResult {
    usm_kinds(rig)?.into_iter().try_for_each(|kind| fills(rig, Storage::Usm(kind, SIZE)))
}

/// Each run copies just the range, between any kinds of USM.
#[case(urCommandBufferAppendUSMMemcpyExp, Spec)]
fn copies_usm(rig: &Rig) -> CaseResult {
    let places: Vec<_> = usm_kinds(rig)?.into_iter().map(|kind| Storage::Usm(kind, SIZE)).collect();
    places.iter().try_for_each(|&from| places.iter().try_for_each(|&to| ranges(rig, [from, to])))
}

/// A prefetch changes no data.
#[case(urCommandBufferAppendUSMPrefetchExp, Spec)]
fn prefetch_keeps_the_data(rig: &Rig) -> CaseResult {
    let flags = ur_usm_migration_flags_t::HOST_TO_DEVICE;
    let prefetch = Command::Prefetch { at: At(0, 0), size: SIZE, flags };
    each(rig, &[Storage::Usm(UsmKind::Shared, SIZE)], &[prefetch])
}

/// Advice changes no data.
#[case(urCommandBufferAppendUSMAdviseExp, Spec)]
fn advice_keeps_the_data(rig: &Rig) -> CaseResult {
    let (buffer, data) = (rig.command_buffer(Kind::Graph)?, pattern(1, SIZE));
    let (usm, advice) = (rig.usm(UsmKind::Shared, &data)?, ur_usm_advice_flags_t::DEFAULT);
    buffer.record(&[], |links| {
        append!(buffer, urCommandBufferAppendUSMAdviseExp(usm.at(0), SIZE, advice), links)
    })?;
    buffer.finalize()?;
    buffer.run()?;
    same_bytes("advice changes the data", &data, &rig.read_usm(usm)?)
}

fn graphs(seeded: &Seeded, places: Vec<Storage>) -> CaseResult {
    let (cx, mut numbers) = (&seeded.cx, seeded.numbers());
    let repertoire = Repertoire { places, queues: 1, has_memcpy_2d: false, has_fill_2d: false };
    for kind in [Kind::Graph, Kind::InOrder, Kind::Graph, Kind::Graph] {
        let run = |script: &Script| {
            urcts_target::trace::start_trial();
            script.replay(&Rig::new(cx)?, kind)
        };
        let mut script = repertoire.script(&mut numbers, 32);
        // The other commands have cases of their own, and not all can be recorded.
        script
            .actions
            .retain(|it| matches!(it.command, Command::Copy { .. } | Command::Fill { .. }));
        match run(&script) {
            Err(failure) if failure.status == Status::Fail => {
                let fails =
                    |script: &Script| run(script).err().filter(|e| e.status == Status::Fail);
                let (short, failure) = script.shrink(failure, fails);
                let (seed, short) = (cx.selection.seed, short.recorded());
                let sequence = format!("with --seed {seed}, in {kind:?}: {short}");
                return Err(failure.in_sequence(sequence));
            }
            other => other?,
        }
    }
    Ok(())
}

/// Random copies and fills of buffers, in order or held together by
/// sync points alone, leave what a host model does after each run.
#[case(urEnqueueCommandBufferExp, Spec)]
fn random_buffer_graphs(seeded: &Seeded) -> CaseResult {
    graphs(seeded, vec![BUFFER; 4])
}

/// Random copies and fills of each kind of USM, in order or held
/// together by sync points alone, leave what a host model does after each run.
#[case(urEnqueueCommandBufferExp, Spec)]
fn random_usm_graphs(seeded: &Seeded) -> CaseResult {
    let usm = usm_kinds(&seeded.cx)?.into_iter().flat_map(|kind| [Storage::Usm(kind, SIZE); 2]);
    graphs(seeded, usm.collect())
}
