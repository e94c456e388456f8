//! Turns the entries of a recording into statements.

use std::collections::{BTreeMap, HashMap, HashSet};

use urcts_target::{
    outcome::Outcome,
    trace::{Call, OpenCl, Record, Return, Value},
};

use super::{
    answers::Output,
    finding::{Check, Finding, Recording},
    layout,
    scope::Scope,
    text,
};

const SUCCESS: &str = "UR_RESULT_SUCCESS";
/// How often the same query, with the same answer, is replayed before another kind of call.
const MOST_REPEATS: usize = 3;
const LONGEST_PAUSE_MILLISECONDS: u64 = 5000;

/// The statements of a program.
pub struct Body {
    pub main: Vec<String>,
    /// Those of an exit handler.
    pub at_exit: Vec<String>,
    pub scope: Scope,
}

pub struct Replay<'a> {
    pub(super) recording: &'a Recording,
    pub(super) finding: &'a Finding<'a>,
    pub(super) outcome: &'a Outcome,
    pub(super) scope: Scope,
    /// Whether answers are compared with the recorded ones from here on.
    compares: bool,
    /// Whether the target may be doing something by itself, so that a pause matters.
    is_busy: bool,
    pause: u64,
    /// The call of each return that is still to come.
    awaited: HashMap<usize, usize>,
    /// The queries since the last other call, and how often each was made.
    queries: Vec<(usize, usize)>,
    left_out: usize,
    /// The events that were seen incomplete.
    polled: HashSet<u64>,
    /// The function of OpenCL that each thread is in.
    foreign: HashMap<i32, &'a str>,
    /// How often the callbacks got each list of arguments.
    pub(super) heard: BTreeMap<[String; 3], usize>,
    /// Whether the result may rest on something that the program does not compare.
    pub(super) is_blind: bool,
}

impl<'a> Replay<'a> {
    pub fn body(recording: &'a Recording, finding: &'a Finding<'a>, outcome: &'a Outcome) -> Body {
        let entries = &recording.entries[..finding.end];
        let is_call = |place: usize| recording.call(place).is_some();
        let exit = recording.case_end().filter(|&end| (end..finding.end).any(is_call));
        let has_case = entries.iter().any(|entry| matches!(entry.record, Record::Case(..)));
        let mut replay = Self {
            recording,
            finding,
            outcome,
            scope: Scope::default(),
            compares: finding.check == Check::Answers && !has_case,
            is_busy: false,
            pause: 0,
            awaited: HashMap::new(),
            queries: Vec::new(),
            left_out: 0,
            polled: HashSet::new(),
            foreign: HashMap::new(),
            heard: BTreeMap::new(),
            is_blind: false,
        };
        replay.scope.globals = exit.map(|_| Vec::new());
        let mut main = None;
        for place in 0..finding.end {
            if Some(place) == exit {
                main = Some(replay.scope.take_statements());
            }
            replay.entry(place);
            if replay.scope.is_stuck {
                break;
            }
        }
        replay.note_shortcomings();
        replay.conclude(exit.is_some());
        let (rest, scope) = (replay.scope.take_statements(), replay.scope);
        match main {
            Some(main) => Body { main, at_exit: rest, scope },
            None => Body { main: rest, at_exit: Vec::new(), scope },
        }
    }

    fn note_shortcomings(&mut self) {
        let calls = self.recording.entries[..self.finding.end].iter();
        let calls = calls.filter(|entry| matches!(entry.record, Record::Call(_)));
        let threads = calls.map(|entry| entry.thread).collect::<HashSet<_>>().len();
        if threads > 1 {
            self.scope.caveats.insert(format!(
                "the case calls from {threads} threads, and it makes the calls one after another"
            ));
        }
        std::mem::take(&mut self.foreign).values().for_each(|name| self.leave_out(name));
        if let count @ 1.. = self.scope.trials_left_out() {
            let trials = urcts_formats::text::counted(count, "earlier trial");
            self.scope.caveats.insert(format!("it leaves out {trials} of the case"));
        }
    }

    fn leave_out(&mut self, name: &str) {
        self.scope.caveats.insert(format!("it leaves out a call of {name}, in OpenCL itself"));
    }

    fn entry(&mut self, place: usize) {
        let entry = &self.recording.entries[place];
        match &entry.record {
            Record::Case(..) => {
                self.compares = self.finding.check == Check::Answers;
                self.scope.say("\n// The case starts here.");
            }
            Record::Closing => {
                self.compares = false;
                self.scope.say("\n// The case is over.");
            }
            Record::Unrepeatable(what) => {
                self.scope.caveats.insert(format!("it ends early, at {what}"));
                self.scope.is_stuck = true;
            }
            Record::StartTrial => self.scope.next_trial(),
            Record::Call(call) => self.call(place, call),
            Record::Return(returned) => self.returned(place, returned),
            &Record::Allocate { address, length, fill } => {
                self.scope.allocate(address, length, fill)
            }
            Record::Free(address) => drop(self.scope.buffers.remove(address)),
            Record::Write(address, bytes) => {
                self.catch_up();
                self.scope.write(*address, bytes)
            }
            Record::Read(address, bytes) => self.read(*address, bytes),
            Record::Pause(milliseconds) if self.is_busy => self.pause += milliseconds,
            Record::SpoilFreed(byte) => self.scope.say(format!("mallopt(M_PERTURB, {byte:#04x});")),
            Record::Variable(name, value) => {
                let [name, value] = [name, value].map(|bytes| text::literal(bytes));
                self.scope.say(format!("setenv({name}, {value}, 1);"));
            }
            Record::CalledBack(words) if self.compares => {
                let arguments = std::array::from_fn(|index| {
                    let word = words.get(index).copied().unwrap_or(0);
                    self.scope.relocated(word).unwrap_or_else(|| format!("{word:#x}"))
                });
                *self.heard.entry(arguments).or_default() += 1;
            }
            Record::Foreign(name) => {
                if let Some(undescribed) = self.foreign.insert(entry.thread, name) {
                    self.leave_out(undescribed);
                }
            }
            Record::OpenCl(call, status) => {
                let name = self.foreign.remove(&entry.thread).unwrap_or_default();
                self.opencl(name, call, *status);
            }
            _ => {}
        }
    }

    /// Says what was held back since the last statement.
    pub(super) fn catch_up(&mut self) {
        if let count @ 1.. = std::mem::take(&mut self.left_out) {
            self.scope
                .say(format!("// Left out: {count} more of the same queries, answered alike."));
        }
        if let milliseconds @ 1.. = std::mem::take(&mut self.pause) {
            self.scope.say(format!("pause_ms({});", milliseconds.min(LONGEST_PAUSE_MILLISECONDS)));
        }
    }

    /// Whether this is a query that has been replayed often enough.
    fn is_repeat(&mut self, place: usize, call: &Call, returned: &Return) -> bool {
        if !call.function.ends_with("Info") {
            self.queries.clear();
            return false;
        }
        let is_alike = |&(earlier, _): &(usize, usize)| {
            let arguments = self.recording.call(earlier).into_iter().flat_map(|it| &it.arguments);
            self.recording.call(earlier).is_some_and(|it| it.text == call.text)
                && self.recording.returned(earlier).is_some_and(|(_, it)| it == returned)
                && arguments
                    .zip(&call.arguments)
                    .all(|(one, other)| one == other || matches!(one.value, Value::Output { .. }))
        };
        let Some(known) = self.queries.iter().position(is_alike) else {
            self.queries.push((place, 1));
            return false;
        };
        self.queries[known].1 += 1;
        // A query may write through pointers in its buffer, and the check may read that buffer.
        let has_pointers = Output::all(call, &returned.answers).any(|it| it.element.is_pointer());
        self.queries[known].1 > MOST_REPEATS && Some(place) != self.finding.call && !has_pointers
    }

    fn call(&mut self, place: usize, call: &Call) {
        let returned = self.recording.returned(place);
        if returned.is_some_and(|(_, returned)| self.is_repeat(place, call, returned)) {
            self.left_out += 1;
            return;
        }
        self.catch_up();
        let is_judged = Some(place) == self.finding.call;
        if is_judged {
            self.scope.say("\n// The call that the result is about.");
        }
        let arguments: Vec<_> = call.arguments.iter().map(|it| self.scope.expression(it)).collect();
        if self.scope.is_stuck {
            return;
        }
        self.is_busy |= ["Enqueue", "Callback", "Deleter", "Timestamps"]
            .iter()
            .any(|part| call.function.contains(part));
        let text = format!("{}({})", call.function, arguments.join(", "));
        let statement = match returned {
            None => {
                if is_judged {
                    self.announce();
                }
                format!("TRY({text});")
            }
            Some(_) if is_judged && self.finding.check == Check::Code => {
                format!("ur_result_t result = TRY({text});")
            }
            Some((_, returned)) if let Some(status) = self.awaited_status(call, returned) => {
                format!(
                    "do CALL({text}, {SUCCESS});\n  while (*{status} != UR_EVENT_STATUS_COMPLETE && waiting());"
                )
            }
            Some((_, returned)) => format!("CALL({text}, {});", returned.code),
        };
        self.scope.say(layout::fold(&statement));
        self.awaited.extend(returned.map(|(at, _)| (at, place)));
    }

    fn returned(&mut self, place: usize, returned: &Return) {
        let Some(origin) = self.awaited.remove(&place) else { return };
        let call = self.recording.call(origin).into_iter();
        for output in call.flat_map(|call| Output::all(call, &returned.answers)) {
            if self.compares && Some(origin) == self.finding.call {
                self.show(&output);
            }
            output.replay(&mut self.scope, returned.code == SUCCESS, self.compares);
        }
    }

    /// The variable of an event's status, if the case has polled it and now finds it complete.
    fn awaited_status(&mut self, call: &Call, returned: &Return) -> Option<String> {
        let output = Output::all(call, &returned.answers).next()?;
        let ([Some(Value::Constant(status))], Value::Handle(_, event), "ur_event_status_t") =
            (&output.answer.elements[..], &call.arguments[0].value, &*output.element.base)
        else {
            return None;
        };
        if status != "UR_EVENT_STATUS_COMPLETE" {
            self.polled.insert(*event);
            return None;
        }
        (self.polled.remove(event) && self.scope.buffers.contains_key(&output.address))
            .then(|| self.scope.buffer(output.address, "status", Some(output.element)))
    }

    /// Compares memory that the case looked at. Answers have been compared where they were given.
    fn read(&mut self, address: u64, bytes: &[u8]) {
        let is_host_memory = self.scope.buffer_at(address).is_none_or(|start| {
            self.scope.is_declared(start) && self.scope.buffers[&start].element.is_none()
        });
        if !is_host_memory || bytes.is_empty() {
            return;
        }
        let is_death = matches!(self.finding.check, Check::Death);
        let is_targets = self.scope.buffer_at(address).is_none();
        if (self.compares || (is_death && is_targets))
            && let Some(place) = self.scope.known_address(address)
        {
            self.catch_up();
            let (data, length) = (self.scope.shared_data(bytes), bytes.len());
            self.scope.say(layout::fold(&format!("SAME(holds({place}, {data}, {length}));")));
        }
    }

    fn opencl(&mut self, name: &str, call: &OpenCl, status: i32) {
        const NATIVE: &str = "ur_native_handle_t";
        self.catch_up();
        let scope = &mut self.scope;
        let (OpenCl::Program { context: subject, .. }
        | OpenCl::UserEvent { context: subject, .. }
        | OpenCl::Status { event: subject, .. }
        | OpenCl::Count { object: subject }
        | OpenCl::References { object: subject, .. }) = call;
        let subject = scope.handle(NATIVE, *subject as u64);
        if scope.is_stuck {
            return;
        }
        let mut make = |made: usize, types: &str, arguments: &str| {
            let status_at = scope.declare("int32_t *", "status", "fenced(4, 0)");
            let function = format!("OPENCL({name}, uintptr_t, uintptr_t{types}, int32_t *)");
            let value = format!("{function}({subject}{arguments}, {status_at})");
            let variable = scope.declare("uintptr_t ", "native", &value);
            scope.say(format!("SAME(*{status_at} == {status} && {variable} {} 0);", {
                if made == 0 { "==" } else { "!=" }
            }));
            scope.bind_handle(NATIVE, made as u64, variable);
        };
        let statement = match call {
            OpenCl::Program { source, made, .. } => {
                let source = format!(", 1, (const char *[]){{{}}}, NULL", text::literal(source));
                return make(*made, ", uint32_t, const char **, const size_t *", &source);
            }
            OpenCl::UserEvent { made, .. } => return make(*made, "", ""),
            OpenCl::Status { status, .. } => {
                format!("OPENCL({name}, int32_t, uintptr_t, int32_t)({subject}, {status})")
            }
            OpenCl::Count { .. } => format!("OPENCL({name}, int32_t, uintptr_t)({subject})"),
            OpenCl::References { query, count, .. } => {
                let place = scope.declare("uint32_t *", "references", "fenced(4, 0)");
                let types = "uintptr_t, uint32_t, size_t, void *, size_t *";
                let call = format!("({subject}, {query:#x}, 4, {place}, NULL)");
                let call = format!("SAME(OPENCL({name}, int32_t, {types}){call} == {status});");
                scope.say(layout::fold(&call));
                return scope.say(match self.compares {
                    true => format!("LIKELY(*{place} == {count});"),
                    false => format!("// Under urcts, that was {count}."),
                });
            }
        };
        scope.say(layout::fold(&format!("SAME({statement} == {status});")));
    }
}
