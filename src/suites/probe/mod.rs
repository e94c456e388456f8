//! Rule probes: make a valid call, break one rule, and see what the target does.

mod arguments;
mod fixtures;
mod memory;
mod solve;

pub use fixtures::Fixtures;
use urcts_api::{Enumeration, ur_result_t};
use urcts_spec::Rule;

use super::Cx;
use crate::{
    outcome::{Outcome, Status, Step, Verdict, skip},
    target::{Reply, built},
};

pub fn describe(rule: &Rule) -> String {
    format!(
        "Makes a valid call, then changes as little as it can so that `{}`, and expects \
         UR_RESULT_{}. Another error code fails. A target that accepts the call, or dies or hangs \
         on it, is `unchecked`: the spec lets an adapter leave this rule to the validation layer.",
        rule.text, rule.code
    )
}

/// Probes `rule`, one of the `rules` that the target's revision gives `function`.
pub fn run(cx: &Cx, function: &str, rule: &Rule, rules: &[Rule]) -> Verdict {
    let mut fixtures = Fixtures::new(cx);
    let valid = fixtures.arguments(&built().functions[function])?;
    let Some(valid) = solve::obey(&cx.revision.api, valid, rules) else {
        return Err(skip("no arguments were found that break no rule"));
    };
    let baseline = memory::call(cx, &valid, false)?;
    let unsupported =
        [ur_result_t::ERROR_UNSUPPORTED_FEATURE, ur_result_t::ERROR_UNSUPPORTED_ENUMERATION];
    if !fixtures.may_be_refused && !unsupported.contains(&baseline.code) {
        baseline.ok()?;
    }

    let witnesses = solve::violate(&cx.revision.api, &valid, rule, rules);
    let mut worst = Outcome::default();
    if witnesses.is_empty() {
        return Err(skip("no arguments were found that break the rule"));
    }
    for witness in witnesses {
        let reply = memory::call(cx, &witness, true)?;
        // If another rule had to break too, either code is right.
        let codes: Vec<_> = solve::broken(&witness, rules).map(|rule| rule.code.as_str()).collect();
        if let Err(stop) = judge(rule, &codes, &baseline, &reply)
            && stop.status > worst.status
        {
            worst = *stop;
        }
    }
    if worst.status == Status::Pass { Ok(()) } else { Err(worst.into()) }
}

fn judge(rule: &Rule, codes: &[&str], baseline: &Reply, reply: &Reply) -> Step<()> {
    let expected = format!("UR_RESULT_{}", rule.code);
    if reply.code == ur_result_t::SUCCESS {
        let mut stop = reply.unexpected("a call that breaks a rule is accepted", expected);
        stop.status = Status::Unchecked;
        Err(stop)
    } else if reply.code == baseline.code {
        Err(skip(format!("{} is unsupported", reply.function)))
    } else if reply.code.name().is_some_and(|name| codes.contains(&name)) {
        reply.left_outputs_alone()
    } else if prose_code(rule) == Some(reply.code) {
        let mut stop = reply.unexpected(
            "a call that breaks a rule gets only the code of a related condition",
            expected,
        );
        stop.status = Status::Unchecked;
        Err(stop)
    } else {
        Err(reply.unexpected("a call that breaks a rule gets the wrong code", expected))
    }
}

/// The code of a condition in the spec's prose that is true whenever `rule` is broken. An adapter
/// that leaves the rule to the layer is right to give it.
fn prose_code(rule: &Rule) -> Option<ur_result_t> {
    match rule.id.as_str() {
        "propName-unknown" => Some(ur_result_t::ERROR_UNSUPPORTED_ENUMERATION),
        "NumBinaries-zero" => Some(ur_result_t::ERROR_INVALID_BINARY),
        _ => None,
    }
}
