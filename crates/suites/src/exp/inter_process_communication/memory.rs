//! USM and physical memory that two processes have. Each case is declared for both.

use urcts_target::outcome::Ground;

use super::fixtures::{BYTES, Kind, physical};
use crate::{
    declare::{Catalogue, Heading, Setting, Subject},
    exp::prelude::*,
    fixtures::{
        partner::{PARTS, Part, Partner},
        rig::lifetime::after_release,
    },
};

/// The functions with this verb, for USM and for physical memory.
struct Both(&'static str);

impl Subject<fn(&Rig, Kind) -> CaseResult> for Both {
    fn declare(
        self,
        catalogue: &mut Catalogue<'_>,
        heading: Heading<'_>,
        case: fn(&Rig, Kind) -> CaseResult,
    ) {
        for kind in [Kind::Usm, Kind::Physical] {
            let check = move |rig: &Rig| kind.require(rig).and_then(|()| case(rig, kind));
            catalogue.add_api(&kind.function(self.0), heading, Rig::body(Box::new(check)));
        }
    }
}

#[distributed_slice(PARTS)]
static WRITE: Part =
    Part(|guest, bytes| guest.rig.write_at(guest.object.get() as _, bytes).map(|()| Vec::new()));

#[distributed_slice(PARTS)]
static READ: Part = Part(|guest, _| guest.rig.read_at(guest.object.get() as _, BYTES));

/// What either process writes, at `place` or in the partner's object, the other must read.
fn is_shared(rig: &Rig, place: usize, partner: &Partner, seed: u64) -> CaseResult {
    const UNSEEN: &str = "a process does not see what the other has written";
    let (ours, theirs) = (pattern(seed, BYTES), pattern(seed + 1, BYTES));
    partner.ask(&WRITE, &theirs)?;
    rig.holds_at(place as _, &theirs, UNSEEN)?;
    rig.write_at(place as _, &ours)?;
    same_bytes(UNSEEN, &ours, &partner.ask(&READ, &[])?)
}

/// The memory keeps its data. Another process finds that there, and each sees what the other writes.
#[case(Both("Get"), Spec)]
fn lets_another_process_in(rig: &Rig, kind: Kind) -> CaseResult {
    let (shared, bytes) = (kind.create(rig)?, pattern(1, BYTES));
    rig.write_at(shared.place as _, &bytes)?;
    let exported = kind.export(rig, shared)?;
    rig.holds_at(shared.place as _, &bytes, "exporting memory changes its data")?;
    Partner::during(|partner| {
        kind.opened_by(partner, &exported.data)?;
        same_bytes("opened memory lacks the data that it had", &bytes, &partner.ask(&READ, &[])?)?;
        is_shared(rig, shared.place, partner, 2)
    })
}

/// The memory stays, and can be exported again.
#[case(Both("Put"), Spec)]
fn leaves_the_memory(rig: &Rig, kind: Kind) -> CaseResult {
    let (shared, bytes) = (kind.create(rig)?, pattern(1, BYTES));
    rig.write_at(shared.place as _, &bytes)?;
    kind.export(rig, shared)?.original.give_back()?;
    rig.holds_at(shared.place as _, &bytes, "memory loses its data with its handle data")
        .map_err(after_release)?;
    let again = kind.export(rig, shared)?;
    Partner::during(|partner| {
        kind.opened_by(partner, &again.data)?;
        is_shared(rig, shared.place, partner, 2)
    })
}

/// Each of two handles gives its own memory of the other process, which copies and kernels can use.
#[case(Both("Open"), Spec)]
fn reaches_another_process(rig: &Rig, kind: Kind) -> CaseResult {
    Partner::during(|partner| {
        let first = kind.open(rig, &kind.exported_by(partner)?)?;
        is_shared(rig, first.place, partner, 1)?;
        let second = kind.open(rig, &kind.exported_by(partner)?)?;
        is_shared(rig, second.place, partner, 3)?;
        rig.holds_at(first.place as _, &pattern(1, BYTES), "two handles give one memory")?;
        rig.kernel_reaches(second.place as _, "a kernel cannot use opened memory")
            .unless_skipped()?;
        first.close().and(second.close())
    })
}

/// The owner keeps its memory and what was written to it, and the handle data can be opened again.
#[case(Both("Close"), Spec)]
fn leaves_the_owner_its_memory(rig: &Rig, kind: Kind) -> CaseResult {
    Partner::during(|partner| {
        let (data, bytes) = (kind.exported_by(partner)?, pattern(1, BYTES));
        let opened = kind.open(rig, &data)?;
        rig.write_at(opened.place as _, &bytes)?;
        opened.close()?;
        same_bytes(
            "closing memory takes its data from its owner",
            &bytes,
            &partner.ask(&READ, &[])?,
        )?;
        let again = kind.open(rig, &data)?;
        is_shared(rig, again.place, partner, 2)?;
        again.close()
    })
}

fn refuses_another_size(rig: &Rig, kind: Kind) -> CaseResult {
    kind.require(rig)?;
    Partner::during(|partner| {
        let data = kind.exported_by(partner)?;
        [data.len() - 1, data.len() + 1].into_iter().try_for_each(|size| {
            let (reply, _) = kind.try_open(rig, &[&data[..], &[0]].concat(), size)?;
            reply.returns(
                Code::ERROR_INVALID_VALUE,
                "handle data of another size is not refused as the spec says",
            )
        })
    })
}

#[cases]
fn sizes(catalogue: &mut Catalogue<'_>) {
    let description =
        "Handle data that is given with a byte too few or too many gives `INVALID_VALUE`.";
    for kind in [Kind::Usm, Kind::Physical, Kind::Event] {
        let heading = Heading { name: "refuses_another_size", description, ground: Ground::Spec };
        let body = Rig::body(Box::new(move |rig| refuses_another_size(rig, kind)));
        catalogue.add_api(&kind.function("Open"), heading, body);
    }
}

/// Physical memory that was created without `ENABLE_IPC` gives `INVALID_ARGUMENT`.
#[case(urIPCGetPhysMemHandleExp, Spec)]
fn needs_the_flag(rig: &Rig) -> CaseResult {
    Kind::Physical.require(rig)?;
    let memory = physical(rig, ur_physical_mem_flags_t(0))?;
    let reply = Kind::Physical.try_export(rig, memory.0.addr(), (&Out::new(), &Out::new()))?;
    reply.returns(Code::ERROR_INVALID_ARGUMENT, "private memory is not refused as the spec says")
}
