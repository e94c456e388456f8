//! Rule probes: make a valid call, break one rule, and see what the target does.

mod solve;

use urcts_api::{Enumeration, ur_result_t};
use urcts_spec::{Function, Rule, cases};
use urcts_target::{
    Reply, built,
    outcome::{
        CaseResult, NotApplicable, Optional, Outcome, Skip, Status, Step, Stop, Untested, require,
        skip,
    },
};

use crate::fixtures::{
    Cx, capabilities,
    feature::Feature,
    valid_call::{Arguments, Prediction, ValidCall, ValidCalls, spends_its_arguments},
};

pub const VALID_CALL: &str = "Makes the plainest valid call, which must succeed. A null slot or \
    UR_RESULT_ERROR_UNSUPPORTED_FEATURE is a skip only where the spec and the device's own answers let \
    the adapter lack the function.";

pub fn describe(rule: &Rule) -> String {
    format!(
        "Makes a valid call, then changes as little as it can so that `{}`, and expects \
         UR_RESULT_{}. Another error code fails. A target that accepts the call, or dies or hangs \
         on it, is `unchecked`: the spec lets an adapter leave this rule to the validation layer.",
        rule.text, rule.code
    )
}

/// The objects for a valid call, and arguments that break none of `rules`.
fn prepare<'a>(
    cx: &'a Cx,
    function: &'static Function,
    rules: &[Rule],
) -> Step<(ValidCalls<'a>, Arguments, Prediction)> {
    let mut fixtures = ValidCalls::new(cx, function);
    let ValidCall { arguments, prediction } = fixtures.valid(function)?;
    let arguments = solve::obey(cx.revision.api, arguments, rules)
        .ok_or_else(|| skip(Untested, "no arguments were found that break no rule"))?;
    Ok((fixtures, arguments, prediction))
}

/// The case that [`VALID_CALL`] describes.
pub fn call_validly(cx: &Cx, function: &'static Function) -> CaseResult {
    let api = cx.revision.api;
    capabilities::require_for(cx, function)?;
    let (mut fixtures, arguments, prediction) =
        prepare(cx, function, &api.rules(cx.declared(&function.name)?.0))?;
    if let Prediction::Impossible(why) = prediction {
        return Err(why);
    }
    judge_valid(function, &fixtures.call(&arguments)?, &prediction)
}

fn judge_valid(function: &Function, reply: &Reply, prediction: &Prediction) -> CaseResult {
    let is_about_arguments = match reply.code {
        ur_result_t::SUCCESS => false,
        // The query's own case judges this.
        ur_result_t::ERROR_UNSUPPORTED_ENUMERATION => cases::query_type(function).is_some(),
        _ => *prediction == Prediction::MayBeRefused,
    };
    require(!is_about_arguments, Optional, &format!("{} is unsupported", reply.function))?;
    reply.ok_if_supported()
}

/// A skip if a layer is on that leaves bounds alone, since they would then count as unchecked.
pub fn require_bounds_checking(cx: &Cx) -> CaseResult {
    let library = &cx.selection.library;
    let checks = !library.validates() || library.checks_with("UR_LAYER_BOUNDS_CHECKING");
    require(checks, NotApplicable, "the layer checks bounds only with UR_LAYER_BOUNDS_CHECKING")
}

/// Probes `rule`, one of the `rules` that the target's revision gives `function`.
pub fn run(cx: &Cx, function: &'static Function, rule: &Rule, rules: &[Rule]) -> CaseResult {
    let api = cx.revision.api;
    let (mut fixtures, mut valid, prediction) = prepare(cx, function, rules)?;
    let valid_call = match prediction {
        Prediction::Impossible(why) => ValidCallResult::Absent(why),
        prediction => {
            let reply = fixtures.call(&valid)?;
            match judge_valid(function, &reply, &prediction) {
                Ok(()) => ValidCallResult::Succeeded,
                Err(why) if why.status == Status::Skip => ValidCallResult::Refused(reply.code, why),
                Err(why) if reply.code == ur_result_t::ERROR_UNSUPPORTED_FEATURE => {
                    ValidCallResult::Refused(reply.code, why.blocking())
                }
                Err(failure) => return Err(failure.blocking()),
            }
        }
    };
    let is_spent = spends_its_arguments(function);
    if is_spent {
        drop(fixtures);
        (fixtures, valid, _) = prepare(cx, function, rules)?;
    }

    let mut witnesses = solve::violate(api, &valid, rule, rules);
    let unsolved = || skip(Untested, "no arguments were found that break the rule");
    let missing = witnesses.first().ok_or_else(unsolved)?.missing().cloned();
    // An object that cannot be made is no obstacle to passing null in its place.
    witnesses.retain(|witness| witness.missing().is_none());
    if let Some(why) = missing.filter(|_| witnesses.is_empty()) {
        return Err(match valid_call {
            ValidCallResult::Absent(first) => first,
            _ => why,
        });
    }

    let mut worst = Outcome::default();
    for witness in witnesses {
        let reply = fixtures.call_breaking(&witness)?;
        // If another rule had to break too, either code is right.
        let codes: Vec<_> = solve::broken(&witness, rules).map(|rule| rule.code.as_str()).collect();
        if let Err(stop) = judge(rule, &codes, &valid_call, &reply)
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

/// What came of the valid call.
enum ValidCallResult {
    Succeeded,
    /// With this code, which gives this skip when the bad call gets it too.
    Refused(ur_result_t, Stop),
    /// There is none, for this reason. So any error may be about something other than the rule.
    Absent(Stop),
}

fn judge(rule: &Rule, codes: &[&str], valid_call: &ValidCallResult, reply: &Reply) -> Step<()> {
    let expected = format!("UR_RESULT_{}", rule.code);
    match valid_call {
        _ if reply.code == ur_result_t::SUCCESS => {
            let mut stop = reply.miscoded("a call that breaks a rule is accepted", expected);
            stop.status = Status::Unchecked;
            Err(stop)
        }
        ValidCallResult::Refused(code, why) if reply.code == *code => Err(why.clone()),
        _ if reply.code.name().is_some_and(|name| codes.contains(&name)) => {
            reply.left_outputs_alone()
        }
        // The device advertises the function, and no arguments can excuse this answer.
        ValidCallResult::Absent(why)
            if why.cause.skip == Some(Skip::Untested)
                && why.cause.gap.is_none()
                && reply.code == ur_result_t::ERROR_UNSUPPORTED_FEATURE =>
        {
            reply.ok_if_supported().map_err(|stop| match stop.status {
                Status::Fail => reply.unexpected("an advertised function is unsupported", expected),
                _ => stop,
            })
        }
        ValidCallResult::Absent(why) => Err(why.clone()),
        _ if prose_code(rule) == Some(reply.code) => {
            let mut stop = reply.miscoded(
                "a call that breaks a rule gets only the code of a related condition",
                expected,
            );
            stop.status = Status::Unchecked;
            Err(stop)
        }
        _ => {
            let feature = built().functions.get(reply.function).and_then(Feature::of);
            feature.map_or(Ok(()), |feature| (feature.excuse)(rule, reply))?;
            Err(reply.miscoded("a call that breaks a rule gets the wrong code", expected))
        }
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
