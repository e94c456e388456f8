//! Rule probes: make a valid call, break one rule, and see what the target does.

mod arguments;
mod defaults;
mod features;
mod fixtures;
mod memory;
mod objects;
mod solve;
mod valid;

pub use fixtures::Fixtures;
pub use objects::Object;
use urcts_api::{Enumeration, ur_result_t};
use urcts_spec::Rule;
use valid::{Prospect, Valid};

use super::{Cx, plan};
use crate::{
    outcome::{Outcome, Status, Step, Verdict, require, skip},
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
    let (function, api, library) =
        (&built().functions[function], &*cx.revision.api, &cx.selection.library);
    if rule.id.starts_with(plan::BOUNDS) && library.validates() {
        let checks = library.checks_with("UR_LAYER_BOUNDS_CHECKING");
        require(checks, "the layer checks bounds only with UR_LAYER_BOUNDS_CHECKING")?;
    }
    let prepare = || {
        let mut fixtures = Fixtures::new(cx, function);
        let Valid { arguments, prospect } = fixtures.valid(function)?;
        let arguments = solve::obey(api, arguments, rules)
            .ok_or_else(|| skip("no arguments were found that break no rule"))?;
        Step::Ok((fixtures, arguments, prospect))
    };
    let (mut fixtures, mut valid, prospect) = prepare()?;
    let baseline = match prospect {
        Prospect::Impossible(why) => Baseline::Absent(why),
        prospect => {
            let reply = fixtures.call(&valid)?;
            if prospect == Prospect::Succeeds && !UNSUPPORTED.contains(&reply.code) {
                reply.ok()?;
            }
            Baseline::Returned(reply.code)
        }
    };
    let is_spent = fixtures::SPENDING.contains(&function.name.as_str());
    if is_spent {
        drop(fixtures);
        (fixtures, valid, _) = prepare()?;
    }

    let mut witnesses = solve::violate(api, &valid, rule, rules);
    let first =
        witnesses.first().ok_or_else(|| skip("no arguments were found that break the rule"));
    let missing = first?.missing().unwrap_or_default().to_owned();
    // An object that cannot be made is no obstacle to passing null in its place.
    witnesses.retain(|witness| witness.missing().is_none());
    require(!witnesses.is_empty(), &missing)?;

    let mut worst = Outcome::default();
    for witness in witnesses {
        let reply = fixtures.call_breaking(&witness)?;
        // If another rule had to break too, either code is right.
        let codes: Vec<_> = solve::broken(&witness, rules).map(|rule| rule.code.as_str()).collect();
        if let Err(stop) = judge(rule, &codes, &baseline, &reply)
            && stop.status > worst.status
        {
            worst = *stop;
        }
        if is_spent && reply.code == ur_result_t::SUCCESS {
            break;
        }
    }
    if worst.status == Status::Pass { Ok(()) } else { Err(worst.into()) }
}

const UNSUPPORTED: [ur_result_t; 2] =
    [ur_result_t::ERROR_UNSUPPORTED_FEATURE, ur_result_t::ERROR_UNSUPPORTED_ENUMERATION];

/// What came of the valid call.
enum Baseline {
    Returned(ur_result_t),
    /// There is none, for this reason. So any error may be about something other than the rule.
    Absent(String),
}

fn judge(rule: &Rule, codes: &[&str], baseline: &Baseline, reply: &Reply) -> Step<()> {
    let expected = format!("UR_RESULT_{}", rule.code);
    let unsupported = || Err(skip(format!("{} is unsupported", reply.function)));
    match baseline {
        _ if reply.code == ur_result_t::SUCCESS => {
            let mut stop = reply.unexpected("a call that breaks a rule is accepted", expected);
            stop.status = Status::Unchecked;
            Err(stop)
        }
        Baseline::Returned(code) if reply.code == *code => unsupported(),
        _ if reply.code.name().is_some_and(|name| codes.contains(&name)) => {
            reply.left_outputs_alone()
        }
        Baseline::Absent(why) => Err(skip(why)),
        _ if prose_code(rule) == Some(reply.code) => {
            let mut stop = reply.unexpected(
                "a call that breaks a rule gets only the code of a related condition",
                expected,
            );
            stop.status = Status::Unchecked;
            Err(stop)
        }
        // Events are an optional feature of command buffers.
        _ if reply.code == ur_result_t::ERROR_UNSUPPORTED_FEATURE
            && reply.function.starts_with("urCommandBuffer")
            && rule.code == "ERROR_INVALID_EVENT_WAIT_LIST" =>
        {
            Err(skip("the device has no events in command buffers"))
        }
        _ => Err(reply.unexpected("a call that breaks a rule gets the wrong code", expected)),
    }
}

/// The code of a condition in the spec's prose that is true whenever `rule` is broken. An adapter
/// that leaves the rule to the layer is right to give it.
fn prose_code(rule: &Rule) -> Option<ur_result_t> {
    match rule.id.as_str() {
        "propName-unknown" => Some(ur_result_t::ERROR_UNSUPPORTED_ENUMERATION),
        "launchPropList.flags-unknown" => Some(ur_result_t::ERROR_INVALID_OPERATION),
        "NumBinaries-zero" => Some(ur_result_t::ERROR_INVALID_BINARY),
        _ => None,
    }
}
