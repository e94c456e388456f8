//! Defects that the spec implies, for every function that it has.

use super::prelude::*;
use crate::{shims::FUNCTIONS, synthetic::FUSSY};

pub fn all() -> Vec<Defect> {
    let mut all = Vec::new();
    for function in FUNCTIONS {
        for at in 0..function.rules.len() {
            all.extend([dropped_check(function, at), swapped_code(function, at)]);
        }
        all.extend(function.outputs.iter().map(|output| unwritten(function, output)));
        if function.is_query {
            all.extend([size_off(function, 1), size_off(function, -1)]);
        }
        all.push(
            defect(function.name, "always-fails", |_| Err(Code::ERROR_UNKNOWN))
                .caught_by(function.name)
                .catch(Catch::Somehow),
        );
    }
    all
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
        .caught_by(function.name)
        .catch(Catch::Somehow)
}

fn size_off(function: &'static Function, by: isize) -> Defect {
    let hook = move |call: &Call| call.amend(SIZE, |size: usize| size.wrapping_add_signed(by));
    defect(function.name, &format!("size{by:+}"), hook)
        .caught_by(function.name)
        .catch(Catch::Somehow)
}
