//! The last adapter-specific error.

use std::ffi::{c_char, c_void};

use super::{Call, workload};
use crate::fixtures::prelude::*;

fn last_error(cx: &Cx) -> Step<(*const c_char, i32)> {
    let (message, code) = (Out::new(), Out::new());
    cx.urAdapterGetLastError(cx.adapter, &message, &code)?.ok()?;
    Ok((message.get("ppMessage")?, code.get("pError")?))
}

fn described(cx: &Cx) -> Step<(String, i32)> {
    let (message, code) = last_error(cx)?;
    let text = read_string(message).filter(|text| !text.is_empty());
    Ok((text.ok_or_else(|| fail("an adapter-specific error has no message"))?, code))
}

/// Advice on device memory, which a driver may have its own reasons to refuse.
fn advice(rig: &Rig) -> Step<Call<'_>> {
    let (cx, queue, advice) = (rig.cx, rig.queue, ur_usm_advice_flags_t::SET_READ_MOSTLY);
    let start = rig.new_usm(UsmKind::Device, 64)?.pointer.expose_provenance();
    Ok(Box::new(move || cx.urEnqueueUSMAdvise(queue, start as *mut c_void, 64, advice, Null)))
}

/// A call that has just returned `ADAPTER_SPECIFIC`. The spec has no way to ask for one.
fn provoke(rig: &Rig) -> Step<Call<'_>> {
    for call in workload(rig).into_iter().chain(advice(rig).unless_skipped()?) {
        let reply = call().unless_skipped()?;
        if reply.is_some_and(|reply| reply.code == Code::ERROR_ADAPTER_SPECIFIC) {
            return Ok(call);
        }
    }
    Err(skip(NotApplicable, "no call gives an adapter-specific error"))
}

/// After an adapter-specific error it gives a message and a code. We infer that it gives them
/// again, since the spec names nothing that clears them.
#[case(urAdapterGetLastError, Spec)]
fn describes_the_error(rig: &Rig) -> CaseResult {
    drop(provoke(rig)?);
    inferred(ensure_eq("reading the last error changes it", described(rig)?, described(rig)?))
}

/// The error is kept per thread, so another thread's goes elsewhere.
#[case(urAdapterGetLastError, Spec)]
fn is_thread_local(rig: &Rig) -> CaseResult {
    let (cx, call) = (&rig.cx, provoke(rig)?);
    let (own, before) = (last_error(cx)?.0 as usize, described(cx)?);
    // A constant string may be shared, so a shared address proves nothing alone. A thread that has
    // had no error must not see this one.
    let seen = threads::at_once(|| {
        let (message, code) = (Out::<*const c_char>::new(), Out::new());
        let _ = cx.urAdapterGetLastError(cx.adapter, &message, &code)?;
        let unprovoked = message.elements()[0].map(|pointer| pointer as usize);
        let _ = call()?;
        Ok(unprovoked == Some(own))
    })?;
    ensure(
        !seen.contains(&true),
        "a thread sees another thread's last error",
        "its own",
        "the other's",
    )?;
    ensure_eq("another thread's error replaces this thread's", before, described(cx)?)
}

/// It may be called from simultaneous threads. With no error to report,
/// its outputs mean nothing, so only its result is judged.
#[case(urAdapterGetLastError, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| cx.urAdapterGetLastError(cx.adapter, &Out::new(), &Out::new())?.ok())
}
