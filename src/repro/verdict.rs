//! The end of a program: the check, and what it prints and exits with.

use urcts_target::{outcome::Outcome, trace::Value};

use super::{answers::Output, finding::Check, layout, replay::Replay, text};

/// A program's exit status when it cannot tell whether the result has shown again.
const UNSURE: u8 = 2;
/// How long a program waits for the target's own threads to do what they did under urcts.
const GRACE_MILLISECONDS: u64 = 200;

/// What urcts made of the case, as labels and texts.
pub fn facts(outcome: &Outcome) -> Vec<(&'static str, &str)> {
    let parts = [("expected ", &outcome.expected), ("actual   ", &outcome.actual)];
    parts.into_iter().filter_map(|(label, text)| Some((label, text.as_deref()?))).collect()
}

impl Replay<'_> {
    /// Has the program print urcts's own result.
    pub(super) fn announce(&mut self) {
        let Outcome { status, message, .. } = self.outcome;
        let facts = facts(self.outcome).into_iter().map(|(label, text)| format!("  {label}{text}"));
        let lines = [format!("urcts found {status}: {message}")].into_iter().chain(facts);
        let lines: Vec<_> = lines.map(|line| urcts_formats::text::line(&line)).collect();
        self.scope.say(format!("puts({});", text::literal(lines.join("\n").as_bytes())));
    }

    fn finish(&mut self, condition: Option<&str>, status: u8, message: &str) {
        let finish = format!("finish({status}, {});", text::literal(message.as_bytes()));
        let guard = condition.map(|condition| format!("if ({condition}) ")).unwrap_or_default();
        self.scope.say(layout::fold(&format!("{guard}{finish}")));
    }

    /// Ends the program where the result has not shown. That says little if the replay falls short.
    fn not_reproduced(&mut self, condition: Option<&str>, why: &str) {
        match self.scope.caveats.is_empty() {
            true => self.finish(condition, 0, &format!("not reproduced: {why}")),
            false => {
                let message = format!("cannot tell: {why}, but this is not all that the case does");
                self.finish(condition, UNSURE, &message)
            }
        }
    }

    pub(super) fn conclude(&mut self, is_in_exit_handler: bool) {
        self.catch_up();
        self.scope.say("");
        if self.scope.is_stuck {
            return self.finish(
                None,
                UNSURE,
                "cannot tell: the rest of the case cannot be replayed",
            );
        }
        let is_announced =
            matches!(self.finding.check, Check::Death | Check::Hang) && self.finding.call.is_some();
        if self.finding.check != Check::Nothing && !is_announced {
            self.announce();
        }
        let (shows, otherwise) = match self.finding.check {
            Check::Nothing if is_in_exit_handler => return,
            Check::Nothing => return self.finish(None, 0, "the case passed under urcts"),
            Check::Death | Check::Hang => return self.survive(is_in_exit_handler),
            Check::Answers if self.outcome.cause.growth.is_some() => {
                let limit = "it measures no leak; run it under LeakSanitizer or valgrind";
                self.scope.caveats.insert(limit.to_owned());
                return self.finish(None, UNSURE, &format!("cannot tell: {limit}"));
            }
            Check::Answers => return self.compare(),
            Check::Code => {
                let returned = self.finding.call.and_then(|call| self.recording.returned(call));
                let code = returned.map(|(_, returned)| returned.code.as_str()).unwrap_or_default();
                (format!("result == {code}"), "the call returns another code")
            }
            Check::Stray(address) => (format!("!untouched({})", self.whole(address)), "no write"),
            Check::Breach(address) => {
                (format!("written_outside({})", self.whole(address)), "the guards are intact")
            }
            Check::Model(address, bytes) | Check::Wrong(address, bytes) => {
                let Some(place) = self.scope.known_address(address) else {
                    self.scope.caveats.insert("it cannot reach the wrong data".to_owned());
                    return self.not_reproduced(None, "nothing was checked");
                };
                let (data, length) = (self.scope.shared_data(bytes), bytes.len());
                if matches!(self.finding.check, Check::Model(..)) {
                    (format!("wrong_data({place}, {data}, {length})"), "the data is right")
                } else {
                    self.scope.say(format!("dump(\"the result\", {place}, {length});"));
                    (format!("holds({place}, {data}, {length})"), "the result is another")
                }
            }
        };
        self.not_reproduced(Some(&format!("!({shows})")), otherwise);
        self.finish(Some("differences"), UNSURE, "cannot tell: an earlier call went otherwise");
        self.finish(None, 1, "reproduced");
    }

    /// The variable, the length and the fill of the fenced buffer at `address`.
    fn whole(&mut self, address: u64) -> String {
        let Some(buffer) = self.scope.buffers.get(&address) else {
            self.scope.caveats.insert("it cannot reach the buffer that was written".to_owned());
            return "fenced(0, 0), 0, 0".to_owned();
        };
        let (length, fill, element) = (buffer.length, buffer.fill, buffer.element.clone());
        format!("{}, {length}, {fill:#04x}", self.scope.buffer(address, "host", element.as_ref()))
    }

    /// What follows if the process is still alive.
    fn survive(&mut self, is_in_exit_handler: bool) {
        if self.recording.case_end().is_none() {
            self.scope.say(format!("pause_ms({GRACE_MILLISECONDS});"));
            return self.not_reproduced(None, "the process is still running");
        }
        self.scope.say("puts(\"not reproduced if the process now exits with status 0\");");
        if !is_in_exit_handler {
            self.scope.say("exit(0);");
        }
    }

    /// The case's result follows from the answers, so the same answers are the same result.
    fn compare(&mut self) {
        let types = self.scope.callbacks.iter().map(|(ty, ..)| ty.as_str());
        let (loggers, others): (Vec<_>, Vec<_>) = types.partition(|ty| ty.contains("logger"));
        let (logs, hears) = (!loggers.is_empty(), !others.is_empty());
        if logs {
            self.is_blind = true;
            self.scope.caveats.insert("it prints the log's messages, and judges none".to_owned());
        } else if hears {
            let total: usize = self.heard.values().sum();
            self.scope.say(format!("while (callbacks < {total} && waiting()) {{}}"));
            self.scope.say("printf(\"  the callbacks were called %d times\\n\", callbacks);");
            self.scope.say(format!("SAME(callbacks == {total});"));
            // An event may be further on than the status that its callback waits for.
            let of_events = self.scope.callbacks.iter().any(|(ty, ..)| ty.contains("event"));
            let check = if of_events { "LIKELY" } else { "SAME" };
            for (arguments, count) in std::mem::take(&mut self.heard) {
                let arguments = arguments.join(", ");
                self.scope.say(format!("{check}(times_heard({arguments}) == {count});"));
            }
        }
        self.not_reproduced(Some("differences"), "the answers are others, which urcts must judge");
        let drifted = "cannot tell: only answers that vary from run to run are different";
        self.finish(Some("drifts"), UNSURE, drifted);
        match self.is_blind {
            true => {
                self.finish(None, UNSURE, "cannot tell: see the limits at the top of the source")
            }
            false => self.finish(None, 1, "reproduced: every answer is as urcts judged it"),
        }
    }

    /// Has the program print an output of the call in question.
    pub(super) fn show(&mut self, output: &Output) {
        let function = &output.call.function;
        let is_pointer = |it: &Option<Value>| matches!(it, Some(Value::Address(1..)));
        if function.contains("Alloc")
            && !function.contains("Info")
            && output.answer.elements.iter().any(is_pointer)
        {
            self.is_blind = true;
            self.scope.caveats.insert("it prints the address, and does not judge it".to_owned());
        }
        if self.scope.buffers.contains_key(&output.address) {
            let name = self.scope.buffer(output.address, "answer", Some(output.element));
            self.scope.say(format!("dump(\"{name}\", {name}, {});", output.answer.bytes.len()));
        }
    }
}
