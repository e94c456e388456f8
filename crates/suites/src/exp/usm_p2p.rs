//! One device's access to another's USM.

use ur_exp_peer_info_t as Peer;

use super::prelude::*;
use crate::fixtures::{
    pair::Pair,
    partition::sub_devices,
    rig::{Made, kernel::words},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    adjust,
    spending: &["urUsmP2PEnablePeerAccessExp", "urUsmP2PDisablePeerAccessExp"],
    undoing: &[(
        "urUsmP2PEnablePeerAccessExp",
        "urUsmP2PDisablePeerAccessExp",
        &["commandDevice", "peerDevice"],
    )],
    ..Feature::new("exp_usm_p2p", &[(queried("peer access", Info::USM_P2P_SUPPORT_EXP), All)])
};

/// Another device of the platform, if there is one. The parts of a CPU may stand in for two devices; the
/// spec does not say that those of any other device are peers.
fn other_device(cx: &Cx) -> Step<Option<ur_device_handle_t>> {
    let other =
        cx.devices(cx.platform, ur_device_type_t::ALL)?.into_iter().find(|&it| it != cx.device);
    let is_cpu = cx.named::<_, ur_device_type_t>(cx.device, Info::TYPE)? == ur_device_type_t::CPU;
    require(other.is_some() || is_cpu, NotApplicable, "the platform has no second device")
        .map(|()| other)
}

static PEER: Object = Object(|calls| match other_device(calls.cx)? {
    Some(other) => Ok(other.0 as u64),
    None => {
        let part =
            sub_devices(calls.cx, calls.cx.device).unless_skipped()?.and_then(|mut all| all.pop());
        Ok(calls
            .adopt(part.ok_or_else(|| skip(NotApplicable, "the platform has no second device"))?))
    }
});

fn object(_: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok((param.name == "peerDevice").then_some(&PEER))
}

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    match (valid.arguments.function.name.as_str(), param.name.as_str()) {
        ("urUsmP2PEnablePeerAccessExp", "peerDevice") => {
            calls.cx.require_for("urUsmP2PEnablePeerAccessExp")?;
            require_a_link(calls.cx, ur_device_handle_t(calls.object(&PEER)? as _))
        }
        ("urUsmP2PDisablePeerAccessExp", "peerDevice") => {
            calls.output("urUsmP2PEnablePeerAccessExp", "peerDevice").map(drop)
        }
        _ => Ok(()),
    }
}

fn answer(cx: &Cx, peer: ur_device_handle_t, query: Peer) -> Step<i32> {
    let out = Out::<i32>::new();
    let reply = cx.urUsmP2PPeerAccessGetInfoExp(cx.device, peer, query, out.len(), &*out, Null)?;
    require(
        reply.code != Code::ERROR_UNSUPPORTED_ENUMERATION,
        Optional,
        &format!("{query:?} is unsupported"),
    )?;
    reply.ok()?;
    out.get("pPropValue")
}

fn require_a_link(cx: &Cx, peer: ur_device_handle_t) -> CaseResult {
    require(
        answer(cx, peer, Peer::UR_PEER_ACCESS_SUPPORT)? == 1,
        Optional,
        "the device has no link to its peer",
    )
}

fn peers(cx: &Cx) -> Step<Pair<'_>> {
    cx.require_for("urUsmP2PEnablePeerAccessExp")?;
    other_device(cx).and_then(|_| Pair::new(cx))
}

fn enable<'a>(own: &'a Rig, peer: &Rig) -> Step<Made<'a, ur_device_handle_t>> {
    require_a_link(own, peer.device)?;
    own.urUsmP2PEnablePeerAccessExp(own.device, peer.device)?.ok()?;
    Ok(own.until_the_end(peer.device, |cx, peer| cx.urUsmP2PDisablePeerAccessExp(cx.device, peer)))
}

/// A kernel of `own` must read and write device USM of `peer`.
fn reaches(own: &Rig, peer: &Rig) -> CaseResult {
    const WORDS: u32 = 64;
    let start = peer.usm(UsmKind::Device, &words(0..WORDS))?.pointer;
    own.add_at(own.queue, (start, WORDS as usize), 7, &[])?;
    own.finish()?;
    peer.holds_at(start, &words(7..WORDS + 7), "a kernel cannot use a peer's memory")
}

/// Once access is enabled in its direction, a kernel of either device reads and writes the other's memory.
#[case(urUsmP2PEnablePeerAccessExp, Spec)]
fn lets_kernels_through(cx: &Cx) -> CaseResult {
    let Pair { rigs: [first, second], .. } = &peers(cx)?;
    enable(first, second).and_then(|_| reaches(first, second))?;
    enable(second, first).and_then(|_| reaches(second, first)).unless_skipped().map(drop)
}

/// Each device keeps its own memory, and access can be enabled again.
#[case(urUsmP2PDisablePeerAccessExp, Spec)]
fn can_be_undone(cx: &Cx) -> CaseResult {
    let Pair { rigs: [first, second], .. } = &peers(cx)?;
    let access = enable(first, second)?;
    reaches(first, second)?;
    access.give_back()?;
    reaches(second, second)?;
    enable(first, second).and_then(|_| reaches(first, second)).during("after access was disabled")
}

/// The answers are the same while access is enabled. A link that has atomics has access, as we infer.
#[case(urUsmP2PPeerAccessGetInfoExp, Spec)]
fn describes_the_link(cx: &Cx) -> CaseResult {
    let Pair { rigs: [first, second], .. } = &peers(cx)?;
    let answers = || {
        let has = |query| answer(first, second.device, query).map(|it| it == 1);
        Step::Ok([
            has(Peer::UR_PEER_ACCESS_SUPPORT)?,
            has(Peer::UR_PEER_ATOMICS_SUPPORT).unless_skipped()? == Some(true),
        ])
    };
    let before @ [access, atomics] = answers()?;
    inferred(ensure(access || !atomics, "a link has atomics and no access", "access", "none"))?;
    enable(first, second).unless_skipped()?;
    ensure_eq("enabling access changes what a link supports", before, answers()?)
}
