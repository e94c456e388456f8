//! Events that two processes have.

use super::fixtures::Kind;
use crate::{
    exp::prelude::*,
    fixtures::{
        partner::{Guest, PARTS, Part, Partner},
        reusable,
        rig::{Event, lifetime},
        work::{
            Delay, IN_ORDER, has_ended, is_complete,
            poll::{Patience, eventually},
            status,
        },
    },
};

const EARLY: &str = "a wait for a shared event ends before the other process's signal";

/// How a process learns of a signal.
#[derive(Debug, Clone, Copy)]
enum Wait {
    OnTheHost,
    InAQueue,
    ByPolling,
}

const WAITS: [Wait; 3] = [Wait::OnTheHost, Wait::InAQueue, Wait::ByPolling];

fn event(place: usize) -> ur_event_handle_t {
    ur_event_handle_t(place as _)
}

/// Enqueues slow work and then a signal, and gives the work's event.
fn signal_late(rig: &Rig, shared: ur_event_handle_t) -> Step<Event> {
    let queue = rig.add_queue(IN_ORDER)?;
    let slow = Delay::long(rig)?.enqueue(queue)?;
    reusable::signal(rig, queue, shared, &[]).map(|()| slow)
}

fn wait(rig: &Rig, shared: ur_event_handle_t, how: Wait) -> CaseResult {
    match how {
        Wait::OnTheHost => rig.wait(&[shared])?,
        Wait::InAQueue => {
            rig.urEnqueueEventsWait(rig.queue, 1, &[shared][..], Null)?.ok()?;
            rig.finish()?;
        }
        Wait::ByPolling => {
            eventually(rig, Patience::COMMAND, || {
                Ok(status(rig, shared)? == ur_event_status_t::COMPLETE)
            })?;
        }
    }
    is_complete(rig, shared, "a shared event is not complete after its signal")
}

#[distributed_slice(PARTS)]
static SIGNAL: Part = Part(|Guest { rig, object, pending }, _| {
    pending.replace(Some(signal_late(rig, event(object.get()))?));
    Ok(Vec::new())
});

#[distributed_slice(PARTS)]
static HAS_ENDED: Part = Part(|Guest { rig, pending, .. }, _| {
    pending.take().map_or(Ok(()), |slow| has_ended(rig, *slow, EARLY)).map(|()| Vec::new())
});

#[distributed_slice(PARTS)]
static WAIT: Part = Part(|Guest { rig, object, .. }, how| {
    wait(rig, event(object.get()), WAITS[usize::from(how[0])]).map(|()| Vec::new())
});

/// Each process in turn signals the event after slow work, and the other waits for that in each way.
fn is_shared(
    rig: &Rig,
    shared: ur_event_handle_t,
    partner: &Partner,
    waits: &[Wait],
) -> CaseResult {
    waits.iter().try_for_each(|&how| {
        let round = || {
            partner.ask(&SIGNAL, &[])?;
            wait(rig, shared, how)?;
            partner.ask(&HAS_ENDED, &[])?;
            let slow = signal_late(rig, shared)?;
            partner.ask(&WAIT, &[how as u8])?;
            has_ended(rig, *slow, EARLY)
        };
        round().during(format_args!("with a wait {how:?}"))
    })
}

/// Either process can signal the event, again and again. The other sees that when it waits on the host,
/// waits in a queue, or asks for the status.
#[case(urIPCOpenEventHandleExp, Spec)]
fn shares_its_state(rig: &Rig) -> CaseResult {
    Kind::Event.require(rig)?;
    Partner::during(|partner| {
        let opened = Kind::Event.open(rig, &Kind::Event.exported_by(partner)?)?;
        is_shared(rig, event(opened.place), partner, &WAITS)?;
        opened.close()
    })
}

/// An opened event has one reference and this process's context, and is counted as any other. Once this
/// process has signalled it, it names that queue.
#[case(urIPCOpenEventHandleExp, Spec)]
fn is_an_ordinary_event(rig: &Rig) -> CaseResult {
    Kind::Event.require(rig)?;
    Partner::during(|partner| {
        let opened = Kind::Event.open(rig, &Kind::Event.exported_by(partner)?)?;
        let shared = event(opened.place);
        ensure_eq(
            "an opened event has another count than 1",
            1,
            lifetime::references(rig, shared)?,
        )?;
        let context = rig.get(shared, ur_event_info_t::CONTEXT)?;
        listing::same("an event names another context", &[rig.context], &[context])?;
        lifetime::adds_a_reference(rig, shared)?;
        reusable::signal(rig, rig.queue, shared, &[])?;
        rig.wait(&[shared])?;
        let queue = rig.get(shared, ur_event_info_t::COMMAND_QUEUE)?;
        let message = "a reusable event does not name its signal's queue";
        inferred(listing::same(message, &[rig.queue], &[queue]))?;
        opened.close()
    })
}

/// An event without the flag, and one that was opened, give `INVALID_EVENT`.
#[case(urIPCGetEventHandleExp, Spec)]
fn takes_only_its_own_kind(rig: &Rig) -> CaseResult {
    Kind::Event.require(rig)?;
    let is_refused = |event: usize| {
        let reply = Kind::Event.try_export(rig, event, (&Out::new(), &Out::new()))?;
        reply.returns(
            Code::ERROR_INVALID_EVENT,
            "an event that cannot be exported is not refused as the spec says",
        )
    };
    is_refused(rig.past_event()?.0.addr()).during("of a command")?;
    is_refused(reusable::create(rig, reusable::PLAIN)?.0.addr()).during("without the flag")?;
    Partner::during(|partner| {
        let opened = Kind::Event.open(rig, &Kind::Event.exported_by(partner)?)?;
        is_refused(opened.place).during("that was opened")?;
        opened.close()
    })
}

/// The event, and one that another process has opened, go on sharing their state.
#[case(urIPCPutEventHandleExp, Spec)]
fn leaves_the_events(rig: &Rig) -> CaseResult {
    let shared = Kind::Event.create(rig)?;
    let exported = Kind::Event.export(rig, shared)?;
    Partner::during(|partner| {
        Kind::Event.opened_by(partner, &exported.data)?;
        exported.original.give_back()?;
        is_shared(rig, event(shared.place), partner, &[Wait::OnTheHost])
    })
}
