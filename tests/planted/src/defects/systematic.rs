//! Defects that the spec implies, for every function that it has.

use super::{arguments, prelude::*};
use crate::{shims::FUNCTIONS, synthetic::FUSSY};

type OfRule = fn(&'static Function, usize) -> Defect;

const OF_RULES: [(&str, OfRule); 2] =
    [("dropped check", dropped_check), ("swapped code", swapped_code)];

pub fn of(function: &'static Function) -> Vec<Defect> {
    let mut all = arguments::ignored(function);
    for (kind, make) in OF_RULES {
        let batched =
            |at| Defect { kind, batch: Some(format!("{kind}#{at}")), ..make(function, at) };
        all.extend((0..function.rules.len()).map(batched));
    }
    all.extend(of_prose(function));
    all.extend(function.outputs.iter().map(|output| unwritten(function, output)));
    if function.is_query {
        all.extend([size_off(function, 1), size_off(function, -1)]);
    }
    let fails = defect(function.name, "always-fails", |_| Err(Code::ERROR_UNKNOWN));
    let fails = fails.generated("failing function");
    // Without an adapter, a platform and a device, no case runs at all.
    let opens = ["urAdapterGet", "urPlatformGet", "urDeviceGet"].contains(&function.name);
    all.push(match function.is_query || function.loader_only || opens {
        true => fails,
        false => fails.caught_by("call.valid").catch(Catch::Each("fail")),
    });
    all
}

/// One kind of defect in the nth rule of every function. A probe breaks rules of its own function
/// only, so it meets just the defect that it would meet alone.
pub fn batch(name: &str) -> Option<Vec<Defect>> {
    if name == PROSE {
        return Some(FUNCTIONS.iter().filter_map(of_prose).collect());
    }
    let (kind, at) = name.split_once('#')?;
    let (make, at) = (OF_RULES.iter().find(|own| own.0 == kind)?.1, at.parse().ok()?);
    Some(FUNCTIONS.iter().filter(|f| at < f.rules.len()).map(|f| make(f, at)).collect())
}

const PROSE: &str = "dropped prose check";

/// A command that accepts a null event in its wait list, and a range that leaves its memory.
fn of_prose(function: &'static Function) -> Option<Defect> {
    let refusals = [Code::ERROR_INVALID_EVENT_WAIT_LIST, Code::ERROR_INVALID_SIZE];
    let hook = move |c: &Call| {
        c.forward().or_else(|code| refusals.contains(&code).then_some(()).ok_or(code))
    };
    let takes_events = ["urEnqueue", "urCommandBufferAppend", "urCommandBufferUpdateWaitEvents"];
    takes_events.iter().any(|start| function.name.starts_with(start)).then(|| {
        let defect = defect(function.name, "accepts.prose", hook).caught_by("prose.");
        Defect {
            kind: PROSE,
            batch: Some(PROSE.to_owned()),
            ..defect.catch(Catch::Each("unchecked"))
        }
    })
}

fn dropped_check(function: &'static Function, at: usize) -> Defect {
    let id = function.rules[at].0;
    let hook = move |call: &Call| {
        let mut call = call.clone();
        call.broken[at] = false;
        call.validate()
    };
    defect(function.name, &format!("accepts.{id}"), hook)
        .on_broken_rules()
        .caught_by(&format!("rule.{id}"))
        .catch(Catch::Each("unchecked"))
        .saying("is accepted")
}

/// The wrong code is the likeliest one: that of another of the function's rules, if there is one
/// which the call does not break too.
fn swapped_code(function: &'static Function, at: usize) -> Defect {
    let id = function.rules[at].0;
    let hook = move |call: &Call| {
        let codes = || function.rules.iter().map(|rule| rule.1);
        let is_due = |code| codes().zip(&call.broken).any(|(own, &broken)| broken && own == code);
        let wrong = codes().find(|&code| !is_due(code)).unwrap_or(Code::ERROR_UNKNOWN);
        if call.broken[at] { Err(wrong) } else { call.forward() }
    };
    defect(function.name, &format!("miscodes.{id}"), hook)
        .on_broken_rules()
        .caught_by(&format!("rule.{id}"))
        .saying("the wrong code")
}

fn unwritten(function: &'static Function, output: &'static str) -> Defect {
    let hook = move |call: &Call| match call.arg(output) {
        0 => call.forward(),
        _ => call.with(output, out(&mut vec![0u64; 1 << 14][..])).forward(),
    };
    // These outputs mean something only after an adapter-specific error.
    let device = if function.name == "urAdapterGetLastError" { FUSSY } else { 0 };
    defect(function.name, &format!("omits.{output}"), hook)
        .on_device(device)
        .generated("unwritten output")
}

fn size_off(function: &'static Function, by: isize) -> Defect {
    let hook = move |call: &Call| call.amend(SIZE, |size: usize| size.wrapping_add_signed(by));
    defect(function.name, &format!("size{by:+}"), hook).generated("size off by one")
}
