//! The statements of a program so far, and which variable stands for each address of the recording.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use urcts_spec::CType;

use super::text;

/// What is no address in a Linux process: a small number, or a fill.
pub fn is_number(word: u64) -> bool {
    !(1 << 24..1 << 56).contains(&word)
}

/// A fenced buffer. It is declared when a call first gets it.
pub struct Buffer {
    pub length: usize,
    pub fill: u8,
    born: usize,
    variable: Option<Binding>,
    /// What it was declared to hold, if it is for an answer.
    pub element: Option<CType>,
    /// The case's writes from before its declaration.
    pub writes: Vec<(u64, Vec<u8>)>,
}

/// An expression, and the trial whose statements give it its value.
#[derive(Clone)]
pub struct Binding {
    pub expression: String,
    trial: usize,
}

/// Memory that the target gave out.
struct Region {
    start: u64,
    length: u64,
    born: usize,
    binding: Binding,
}

#[derive(Default)]
pub struct Scope {
    /// Each with its trial. Trial 0 is what comes before any.
    statements: Vec<(usize, String)>,
    trial: usize,
    /// Each trial, with an earlier one whose variables it uses.
    needs: BTreeSet<(usize, usize)>,
    /// Where an exit handler uses variables, they are declared here.
    pub globals: Option<Vec<String>>,
    pub buffers: BTreeMap<u64, Buffer>,
    regions: Vec<Region>,
    /// The latest comes last.
    handles: Vec<(String, u64, Binding)>,
    counts: HashMap<String, usize>,
    clock: usize,
    /// The arrays at the end of the program, by name.
    pub arrays: Vec<(String, Vec<u8>)>,
    /// The functions that stand in for the case's callbacks: type, address and name.
    pub callbacks: Vec<(String, u64, String)>,
    /// How the program falls short of the case.
    pub caveats: BTreeSet<String>,
    /// An argument could not be put into C, so the program ends before that call.
    pub is_stuck: bool,
}

impl Scope {
    pub fn say(&mut self, statement: impl Into<String>) {
        self.statements.push((self.trial, statement.into()));
    }

    pub fn next_trial(&mut self) {
        self.trial += 1;
    }

    /// The latest trial, and those that it needs.
    fn kept_trials(&self) -> BTreeSet<usize> {
        let mut kept = BTreeSet::from([0, self.trial]);
        for &(trial, earlier) in self.needs.iter().rev() {
            if kept.contains(&trial) {
                kept.insert(earlier);
            }
        }
        kept
    }

    pub fn trials_left_out(&self) -> usize {
        self.trial + 1 - self.kept_trials().len()
    }

    pub fn take_statements(&mut self) -> Vec<String> {
        let kept = self.kept_trials();
        let statements = std::mem::take(&mut self.statements).into_iter();
        statements.filter(|(trial, _)| kept.contains(trial)).map(|(_, text)| text).collect()
    }

    pub fn name(&mut self, stem: &str) -> String {
        let count = self.counts.entry(stem.to_owned()).or_default();
        *count += 1;
        format!("{stem}_{count}")
    }

    /// Declares a variable. `ty` is spelled up to its name.
    pub fn declare(&mut self, ty: &str, stem: &str, value: &str) -> String {
        let name = self.name(stem);
        match &mut self.globals {
            Some(globals) => {
                globals.push(format!("static {ty}{name};"));
                self.say(format!("{name} = {value};"));
            }
            None => self.say(format!("{ty}{name} = {value};")),
        }
        name
    }

    fn bound(&self, expression: String) -> Binding {
        Binding { expression, trial: self.trial }
    }

    fn using(&mut self, binding: Binding) -> String {
        self.needs.insert((self.trial, binding.trial));
        binding.expression
    }

    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    pub fn allocate(&mut self, address: u64, length: usize, fill: u8) {
        let (born, writes) = (self.tick(), Vec::new());
        self.buffers
            .insert(address, Buffer { length, fill, born, variable: None, element: None, writes });
    }

    pub fn bind_region(&mut self, start: u64, length: u64, expression: String) {
        let (born, binding) = (self.tick(), self.bound(expression));
        self.regions.push(Region { start, length, born, binding });
    }

    pub fn bind_handle(&mut self, ty: &str, word: u64, expression: String) {
        let binding = self.bound(expression);
        self.handles.push((ty.to_owned(), word, binding));
    }

    /// The handle that was `word`, if a call has given it out with this type.
    pub fn known_handle(&mut self, ty: &str, word: u64) -> Option<String> {
        let (.., binding) = self.handles.iter().rfind(|it| it.0 == ty && it.1 == word)?;
        Some(self.using(binding.clone()))
    }

    /// As [`Self::known_handle`], with any type.
    pub fn any_handle(&mut self, word: u64) -> Option<String> {
        let (.., binding) = self.handles.iter().rfind(|it| it.1 == word)?;
        Some(self.using(binding.clone()))
    }

    /// The handle of this type that was given out last.
    pub fn latest_handle(&mut self, ty: &str) -> Option<String> {
        let (.., binding) = self.handles.iter().rfind(|it| it.0 == ty)?;
        Some(self.using(binding.clone()))
    }

    /// The start of the fenced buffer that `address` is in.
    pub fn buffer_at(&self, address: u64) -> Option<u64> {
        let (&start, buffer) = self.buffers.range(..=address).next_back()?;
        (address - start <= buffer.length as u64).then_some(start)
    }

    pub fn is_declared(&self, start: u64) -> bool {
        self.buffers[&start].variable.is_some()
    }

    /// A `void *` for `address`, if it is in a fenced buffer or in memory that the target gave out.
    pub fn known_address(&mut self, address: u64) -> Option<String> {
        let buffer = self.buffer_at(address);
        let born = buffer.map_or(0, |start| self.buffers[&start].born);
        // The end of one region may be the start of another.
        let within = |spare: u64| {
            let holds = |it: &&Region| address.wrapping_sub(it.start) < it.length.max(1) + spare;
            self.regions.iter().filter(|it| it.born > born).rfind(holds)
        };
        let (start, base) = match within(0).or_else(|| within(1).filter(|_| buffer.is_none())) {
            Some(region) => (region.start, self.using(region.binding.clone())),
            None => (buffer?, self.buffer(buffer?, "host", None)),
        };
        Some(match address - start {
            0 => base,
            offset => format!("at({base}, {offset})"),
        })
    }

    /// The variable of the buffer at `start`, as a pointer to `element` or else to `void`.
    pub fn buffer(&mut self, start: u64, parameter: &str, element: Option<&CType>) -> String {
        if !self.is_declared(start) {
            let Buffer { length, fill, .. } = self.buffers[&start];
            let (ty, value) = match element {
                Some(element) => (format!("{element} *"), format!("fenced({length}, {fill:#04x})")),
                None => ("void *".to_owned(), {
                    format!("fenced_at({length}, {fill:#04x}, {})", start % 4096)
                }),
            };
            let name = self.declare(&ty.replace("* *", " **"), &text::variable(parameter), &value);
            let variable = Some(self.bound(name));
            let buffer = self.buffers.get_mut(&start).expect("it was just looked at");
            (buffer.variable, buffer.element) = (variable, element.cloned());
            for (address, bytes) in std::mem::take(&mut buffer.writes) {
                self.write(address, &bytes);
            }
        }
        let buffer = &self.buffers[&start];
        let cast = if buffer.element.is_none() || buffer.element.as_ref() == element {
            ""
        } else {
            "(void *)"
        };
        let variable = buffer.variable.clone().expect("it has been declared");
        format!("{cast}{}", self.using(variable))
    }

    /// Replays a write of the case's own.
    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        if let Some(start) = self.buffer_at(address).filter(|&start| !self.is_declared(start)) {
            let buffer = self.buffers.get_mut(&start).expect("it was just found");
            buffer.writes.push((address, bytes.to_vec()));
        } else if let Some(place) = self.known_address(address).filter(|_| !bytes.is_empty()) {
            let data = self.shared_data(bytes);
            self.say(format!("memcpy({place}, {data}, {});", bytes.len()));
        }
    }
}
