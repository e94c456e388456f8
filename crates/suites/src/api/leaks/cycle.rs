//! A sequence of valid calls that can be made and undone again and again.

use urcts_target::built;

use super::watch::{Pace, blame, watch};
use crate::fixtures::{
    capabilities,
    prelude::*,
    rig::{Event, lifetime::retain},
    valid_call::{Arguments, Prediction, Referent, ValidCall, ValidCalls, Value, objects},
};

/// Changes the plainest valid call of a function.
pub type Adjust = fn(&mut ValidCalls<'_>, &mut ValidCall) -> CaseResult;

/// What one case repeats. A parameter takes the output of an earlier call that is named after it, as
/// `hQueue` takes `phQueue`. Each repetition ends by releasing all that it has made.
#[derive(Clone)]
pub struct Cycle {
    /// The function that the case is about.
    pub subject: &'static str,
    /// Called once, for objects that last through all repetitions.
    pub setup: &'static [&'static str],
    pub repeated: Vec<&'static str>,
    /// For the call of the subject.
    pub adjust: Adjust,
    pub pace: Pace,
}

/// The parameters that take an output of another name.
const ALIASES: [(&str, &str); 3] =
    [("pMappedPtr", "ppRetMap"), ("pool", "ppPool"), ("hImage", "phMem")];

/// What calls have given out, by the name of the parameter.
type Outputs = Vec<(&'static str, u64)>;

impl Cycle {
    /// The case of a function that makes an object.
    pub fn check_object(&self, cx: &Cx) -> CaseResult {
        let (mut calls, lasting, mut steps) = self.start(cx)?;
        watch(cx, self.subject, self.pace, || {
            calls.briefly(|calls| run(calls, &mut steps, lasting.clone()).map(drop))
        })
    }

    /// The case of a function that enqueues a command, which is the last of the cycle. A repetition
    /// enqueues it twice. The second blocks if it can, and waits for the event of the first.
    pub fn check_command(&self, cx: &Cx) -> CaseResult {
        let (mut calls, lasting, mut steps) = self.start(cx)?;
        let mut check = |steps: &mut [ValidCall], has_event: bool| {
            let mut enqueue = |blocks: bool, after: Option<&Event>| {
                set_mode(&mut steps[steps.len() - 1].arguments, blocks, after);
                calls.briefly(|calls| {
                    let outputs = run(calls, steps, lasting.clone())?;
                    let event = latest(&outputs, |name| has_event && name == "phEvent");
                    event.map(|event| retain(cx, ur_event_handle_t(event as _))).transpose()
                })
            };
            watch(cx, self.subject, self.pace, || {
                let first = enqueue(false, None)?;
                enqueue(true, first.as_ref()).map(drop)
            })
        };
        check(&mut steps, true).during("with an event")?;
        // A timestamp has no use but through its event.
        let function = &built().functions[self.subject];
        if function.params.iter().any(|param| param.name == "phEvent" && param.notes.optional) {
            steps.iter_mut().for_each(|step| step.arguments.leave_out("phEvent"));
            check(&mut steps, false).during("without an event")?;
        }
        Ok(())
    }

    /// Makes the lasting objects, and the arguments of the repeated calls.
    fn start<'a>(&self, cx: &'a Cx) -> Step<(ValidCalls<'a>, Outputs, Vec<ValidCall>)> {
        let subject = &built().functions[self.subject];
        capabilities::require_for(cx, subject)?;
        let mut calls = ValidCalls::new(cx, subject);
        // A cycle unmaps only what it has mapped, and a lasting mapping would overlap that.
        calls.provide(&objects::MAPPING, 0);
        let mut prepare = |names: &[&str]| {
            names.iter().map(|name| self.prepare(&mut calls, name)).collect::<Step<Vec<_>>>()
        };
        let (mut setup, steps) = (prepare(self.setup)?, prepare(&self.repeated)?);
        let lasting = run(&mut calls, &mut setup, Outputs::new())?;
        Ok((calls, lasting, steps))
    }

    fn prepare(&self, calls: &mut ValidCalls<'_>, name: &str) -> Step<ValidCall> {
        let (function, _) = calls.cx.has(name)?;
        let mut valid = calls.valid(function)?;
        if let Prediction::Impossible(why) = valid.prediction {
            return Err(why);
        }
        if name == self.subject {
            (self.adjust)(calls, &mut valid)?;
        }
        Ok(valid)
    }
}

fn latest(outputs: &Outputs, is_named: impl Fn(&str) -> bool) -> Option<u64> {
    outputs.iter().rfind(|(name, _)| is_named(name)).map(|&(_, word)| word)
}

/// Makes the calls, and adds the handles and addresses that they give out to `outputs`.
fn run(calls: &mut ValidCalls<'_>, steps: &mut [ValidCall], mut outputs: Outputs) -> Step<Outputs> {
    for ValidCall { arguments, prediction } in steps {
        let function = arguments.function;
        for param in function.params.iter().filter(|param| !param.notes.output) {
            let feeds = |output: &str| {
                output.strip_prefix('p') == Some(&param.name)
                    || ALIASES.contains(&(&param.name, output))
            };
            if let Some(word) = latest(&outputs, feeds) {
                arguments.set(&param.name, Value::at(word));
            }
        }
        let reply = calls.call(arguments)?;
        // The spec lets an adapter answer a hint that it ignores with this code.
        let ignores_a_hint =
            function.name == "urEnqueueUSMAdvise" && reply.code == Code::ERROR_ADAPTER_SPECIFIC;
        let may_refuse = *prediction == Prediction::MayBeRefused || ignores_a_hint;
        if may_refuse && reply.code != Code::SUCCESS {
            return Err(skip(Optional, format!("{} is unsupported", function.name)));
        }
        reply.ok_if_supported()?;
        for (param, value) in function.params.iter().zip(&arguments.values) {
            let is_given = matches!(value, Value::Reference { null: false, to: Referent::Output });
            if is_given && ["ph", "pp"].iter().any(|prefix| param.name.starts_with(prefix)) {
                let word = calls.word(arguments, &param.name);
                outputs.push((&param.name, word.map_err(|stop| blame(&function.name, stop))?));
            }
        }
    }
    Ok(outputs)
}

/// Sets whether a command blocks and what it waits for, as far as its function has such parameters.
fn set_mode(command: &mut Arguments, blocks: bool, after: Option<&Event>) {
    let function = command.function;
    if let Some(param) = function.params.iter().find(|param| param.name.starts_with("blocking")) {
        command.set(&param.name, Value::Scalar(blocks.into()));
    }
    let list = after.map(|event| Value::to(Referent::Input(vec![Value::at(event.0 as u64)])));
    command.set("numEventsInWaitList", Value::Scalar(list.is_some().into()));
    command.set("phEventWaitList", list.unwrap_or(Value::Scalar(0)));
}
