//! Each command on its other kinds of memory, and with its other flags and pattern sizes. Adapters
//! choose a path by these, and a path with little to do may return before it has waited.

use urcts_api::{ur_map_flags_t as Map, ur_mem_flags_t as Flags};
use urcts_target::Reply;

use super::every_command::WITH_A_WAIT_LIST;
use crate::fixtures::scene::{Call, Command, Memory, Scene};
use crate::fixtures::{
    prelude::*,
    rig::host::address,
    work::{DATA, Delay, IN_ORDER, SIZE, has_ended},
};

type Enqueue = fn(&Scene<'_>, &Call<'_>) -> Step<Reply>;

/// What may take the place of each kind of memory.
const STAND_INS: [(Memory, Memory); 5] = [
    (Memory::Buffer, Memory::BufferWith(Flags::ALLOC_HOST_POINTER)),
    (Memory::Buffer, Memory::BufferWith(Flags::USE_HOST_POINTER)),
    (Memory::Buffer, Memory::SubBuffer),
    (Memory::Usm(UsmKind::Device), Memory::Usm(UsmKind::Host)),
    (Memory::Usm(UsmKind::Device), Memory::Usm(UsmKind::Shared)),
];

fn fill_buffer<const UNIT: usize>(s: &Scene<'_>, c: &Call<'_>) -> Step<Reply> {
    let (unit, to) = (s.rig.at_an_edge(&DATA[..UNIT])?, s.to.handle);
    s.rig.urEnqueueMemBufferFill(c.queue, to, unit, UNIT, 0, SIZE, c.count, c.waits, c.event)
}

fn fill_usm<const UNIT: usize>(s: &Scene<'_>, c: &Call<'_>) -> Step<Reply> {
    let (unit, to) = (s.rig.at_an_edge(&DATA[..UNIT])?, s.to.pointer.get());
    s.rig.urEnqueueUSMFill(c.queue, to, UNIT, unit, SIZE, c.count, c.waits, c.event)
}

fn prefetch_to_the_host(s: &Scene<'_>, c: &Call<'_>) -> Step<Reply> {
    let (start, flags) = (s.from.pointer.get(), ur_usm_migration_flags_t::DEVICE_TO_HOST);
    s.rig.urEnqueueUSMPrefetch(c.queue, start, SIZE, flags, c.count, c.waits, c.event)
}

fn map_to_overwrite(s: &Scene<'_>, c: &Call<'_>) -> Step<Reply> {
    let (rig, buffer, flags, out) =
        (s.rig, s.from.handle, Map::WRITE_INVALIDATE_REGION, Out::new());
    let reply = rig.urEnqueueMemBufferMap(
        c.queue, buffer, false, flags, 0, SIZE, c.count, c.waits, c.event, &out,
    )?;
    reply.ok()?;
    rig.urEnqueueMemUnmap(c.queue, buffer, address(&out, "ppRetMap")?, 0, Null, Null)
}

fn unmap_after_reading(s: &Scene<'_>, c: &Call<'_>) -> Step<Reply> {
    let (rig, buffer, out) = (s.rig, s.rig.new_buffer(SIZE)?, Out::new());
    rig.urEnqueueMemBufferMap(c.queue, buffer, true, Map::READ, 0, SIZE, 0, Null, Null, &out)?
        .ok()?;
    rig.urEnqueueMemUnmap(c.queue, buffer, address(&out, "ppRetMap")?, c.count, c.waits, c.event)
}

/// The command itself, and each other form of it, with the words that tell it apart.
fn variants(command: &Command) -> Vec<(String, Command)> {
    let by = |words: &str, enqueue: Enqueue| (words.to_owned(), Command { enqueue, ..*command });
    let of = |reads, writes, (words, it)| (words, Command { reads, writes, ..it });
    let on = |reads, writes| {
        of(reads, writes, by(&format!("from {reads:?} to {writes:?}"), command.enqueue))
    };
    let mut all = match command.kind {
        ur_command_t::MEM_BUFFER_FILL => vec![
            by("with a pattern of 1 byte", fill_buffer::<1>),
            by("with a pattern of 2 bytes", fill_buffer::<2>),
            by("with a pattern of 16 bytes", fill_buffer::<16>),
        ],
        ur_command_t::USM_FILL => vec![
            by("with a pattern of 1 byte", fill_usm::<1>),
            by("with a pattern of 16 bytes", fill_usm::<16>),
            by("with a pattern of 256 bytes", fill_usm::<256>),
        ],
        ur_command_t::USM_PREFETCH => vec![
            by("to the host", prefetch_to_the_host),
            on(Memory::Usm(UsmKind::Device), Memory::Nothing),
            on(Memory::Usm(UsmKind::Host), Memory::Nothing),
        ],
        ur_command_t::MEM_BUFFER_MAP => {
            vec![of(Memory::Buffer, Memory::Nothing, by("to overwrite", map_to_overwrite))]
        }
        ur_command_t::MEM_UNMAP => {
            vec![of(Memory::Nothing, Memory::Nothing, by("after reading", unmap_after_reading))]
        }
        _ => Vec::new(),
    };
    all.insert(0, on(command.reads, command.writes));
    for (usual, other) in STAND_INS {
        let [reads, writes] =
            [command.reads, command.writes].map(|it| if it == usual { other } else { it });
        all.extend([reads, writes].contains(&other).then(|| on(reads, writes)));
    }
    all
}

/// On each kind of memory, and with other flags and pattern sizes, it follows its wait list and gives
/// its result. It reads no further than the list's length and the pattern's size say.
#[case(WITH_A_WAIT_LIST, Spec)]
fn waits_in_every_form(rig: &Rig, command: &Command) -> CaseResult {
    const EARLY: &str = "a command does not wait for its whole wait list";
    let (delay, queue, busy) =
        (Delay::new(rig)?, rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    let mut outcomes = variants(command).into_iter().map(|(words, command)| {
        let checked = delay.until_telling(|| {
            let scene = Scene::unprepared(rig, &command)?;
            let slow = scene.prepare(&delay, busy)?;
            rig.urQueueFlush(busy)?.ok()?;
            let event = scene.enqueue(queue, false, rig.at_an_edge(&[*slow])?)?;
            rig.urQueueFlush(queue)?.ok()?;
            delay.gauge()?;
            rig.wait(&[*event])?;
            has_ended(rig, *slow, EARLY).and_then(|()| scene.has_result(EARLY))
        });
        checked.during(words)
    });
    // Only the plain form must exist.
    outcomes.next().unwrap_or(Ok(()))?;
    outcomes.try_for_each(|outcome| outcome.unless_skipped().map(drop))
}
