//! Back-end options.

use std::ffi::{CStr, c_char};

use crate::fixtures::prelude::*;

/// The spec names no front-end option. These are the ones that SYCL passes.
const USUAL: [&CStr; 8] = [
    c"-O0",
    c"-O1",
    c"-O2",
    c"-O3",
    c"",
    c"-ftarget-compile-fast",
    c"-foffload-fp32-prec-div",
    c"-foffload-fp32-prec-sqrt",
];

/// The back end's string for `option`, or `None` if it does not know the option.
fn translate(cx: &Cx, option: &CStr) -> Step<Option<*const c_char>> {
    let text = Out::<*const c_char>::new();
    let reply = cx.urPlatformGetBackendOption(cx.platform, option, &text)?;
    if reply.code == Code::ERROR_INVALID_VALUE {
        return Ok(None);
    }
    reply.ok()?;
    let text = text.get("ppPlatformOption")?;
    ensure(!text.is_null(), "the option is null", "a string", "NULL")?;
    Ok(Some(text))
}

fn translate_usual(cx: &Cx) -> Step<Vec<Option<String>>> {
    let texts = USUAL.iter().map(|option| Ok(translate(cx, option)?.and_then(read_string)));
    let texts = texts.collect::<Step<Vec<_>>>()?;
    require(
        texts.iter().any(Option::is_some),
        Optional,
        "the adapter knows none of the usual options",
    )?;
    Ok(texts)
}

/// An optimization level gives a string, and the same one each time.
#[case(urPlatformGetBackendOption, Spec)]
fn usual_options(cx: &Cx) -> CaseResult {
    ensure_eq("the same options give other strings", translate_usual(cx)?, translate_usual(cx)?)
}

/// What is no front-end option gives `INVALID_VALUE`.
#[case(urPlatformGetBackendOption, Spec)]
fn unknown_option(cx: &Cx) -> CaseResult {
    let reply =
        cx.urPlatformGetBackendOption(cx.platform, c"-urcts-no-such-option", &Out::new())?;
    reply.returns(
        Code::ERROR_INVALID_VALUE,
        "an unknown front-end option is not refused as the spec says",
    )
}

/// The string is the calling thread's, so other threads' calls leave
/// it alone.
#[case(urPlatformGetBackendOption, Spec)]
fn string_is_thread_local(cx: &Cx) -> CaseResult {
    translate_usual(cx)?;
    for option in USUAL {
        let Some(pointer) = translate(cx, option)? else { continue };
        let before = read_string(pointer);
        for other in USUAL {
            threads::at_once(|| translate(cx, other).map(drop))?;
            ensure_eq(
                "another thread's call changes this thread's string",
                &before,
                &read_string(pointer),
            )?;
        }
    }
    Ok(())
}

/// It may be called from simultaneous threads.
#[case(urPlatformGetBackendOption, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| translate_usual(cx))
}
