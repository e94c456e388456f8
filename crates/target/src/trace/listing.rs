//! A trace as text, one call a line, case by case.

use std::collections::HashMap;

use super::{
    Answer, Argument, Call, Destination, Entry, Record, Return, Trace, Value, file::Error,
};

/// How much of an array or of untyped data a line shows.
const MOST_ELEMENTS: usize = 16;
const MOST_CHARACTERS: usize = 200;

/// Follows the trace of a run.
pub struct Listing {
    trace: Trace,
    /// Those not yet taken, in the order in which they began.
    blocks: Vec<Block>,
    /// The first error, after which nothing more is read.
    error: Option<Error>,
}

/// What one worker did for one case.
struct Block {
    process: u32,
    /// `None` until the worker starts a case.
    case: Option<(String, [usize; 3])>,
    /// How many of the lines came before the case.
    opening: usize,
    /// The first line of the worker's closing.
    closing: Option<usize>,
    threads: Vec<i32>,
    lines: Vec<String>,
    /// The calls that each thread is in, with their lines.
    open: HashMap<i32, Vec<(usize, Call)>>,
}

impl Listing {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { trace: Trace::new(false)?, blocks: Vec::new(), error: None })
    }

    pub fn destination(&self) -> Destination {
        self.trace.destination()
    }

    /// The calls of a case that has its result on the device at `position`, in each worker that
    /// has run it. `heading` says which case that is.
    pub fn take(&mut self, id: &str, position: [usize; 3], heading: &str) -> String {
        self.follow();
        let is_wanted = |block: &mut Block| {
            block.case.as_ref().is_some_and(|case| case.0 == id && case.1 == position)
        };
        let blocks = self.blocks.extract_if(.., is_wanted).enumerate();
        let again = |run| if run == 0 { "" } else { ", in another worker" };
        blocks.map(|(run, block)| block.text(&format!("{heading}{}", again(run)))).collect()
    }

    /// The calls that belong to no result: reruns, and those of an interrupted case.
    pub fn rest(mut self) -> Result<String, Error> {
        self.follow();
        let text = |block: Block| {
            let heading = block.case.as_ref().map_or("no case", |case| &case.0);
            block.text(&format!("{heading}: no result of its own"))
        };
        let blocks = self.blocks.into_iter().filter(|block| !block.lines.is_empty());
        self.error.map_or_else(|| Ok(blocks.map(text).collect()), Err)
    }

    fn follow(&mut self) {
        if self.error.is_none() {
            match self.trace.read() {
                Ok(entries) => entries.into_iter().for_each(|entry| self.add(entry)),
                Err(error) => self.error = Some(error),
            }
        }
    }

    fn add(&mut self, Entry { process, thread, record }: Entry) {
        let starts_case = matches!(record, Record::Case(..));
        let own = self.blocks.iter().rposition(|block| block.process == process);
        let own = own.filter(|&own| !(starts_case && self.blocks[own].case.is_some()));
        let own = own.unwrap_or_else(|| {
            let (threads, lines, open) = Default::default();
            self.blocks.push(Block {
                process,
                case: None,
                opening: 0,
                closing: None,
                threads,
                lines,
                open,
            });
            self.blocks.len() - 1
        });
        self.blocks[own].add(thread, record);
    }
}

impl Block {
    fn add(&mut self, thread: i32, record: Record) {
        if !self.threads.contains(&thread) {
            self.threads.push(thread);
        }
        let prefix = match self.threads.iter().position(|&known| known == thread) {
            Some(0) | None => String::new(),
            Some(number) => format!("[thread {number}] "),
        };
        match record {
            Record::Case(id, position) => {
                (self.case, self.opening) = (Some((id, position)), self.lines.len())
            }
            Record::Closing => self.closing = Some(self.lines.len()),
            Record::Call(call) => {
                let line = format!("{prefix}{} does not return", show_call(&call, None));
                self.open.entry(thread).or_default().push((self.lines.len(), call));
                self.lines.push(line);
            }
            Record::Return(returned) => {
                if let Some((line, call)) = self.open.entry(thread).or_default().pop() {
                    let call = show_call(&call, Some(&returned));
                    self.lines[line] = format!("{prefix}{call} = {}", returned.code);
                }
            }
            Record::CalledBack(words) => {
                let words: Vec<_> = words.iter().map(|word| format!("{word:#x}")).collect();
                self.lines.push(format!("{prefix}a callback gets ({})", words.join(", ")));
            }
            Record::Foreign(name) => self.lines.push(format!("{prefix}{name}(...) of OpenCL")),
            _ => {}
        }
    }

    fn text(&self, heading: &str) -> String {
        let line = |(number, line): (usize, &String)| {
            let stage = match self.closing {
                Some(first) if number >= first => "[closing] ",
                _ if number < self.opening => "[opening] ",
                _ => "",
            };
            format!("  {stage}{line}\n")
        };
        format!("trace {heading}\n{}", self.lines.iter().enumerate().map(line).collect::<String>())
    }
}

fn show_call(call: &Call, returned: Option<&Return>) -> String {
    let mut answers = returned.into_iter().flat_map(|returned| &returned.answers);
    let show = |Argument { name, value }: &Argument| match value {
        Value::Output { .. } if let Some(answer) = answers.next() => {
            format!("{name}->{}", show_answer(answer))
        }
        _ => format!("{name}={}", show(value)),
    };
    format!("{}({})", call.function, call.arguments.iter().map(show).collect::<Vec<_>>().join(", "))
}

fn show_answer(answer: &Answer) -> String {
    let show = |element: &Option<Value>| element.as_ref().map_or("unwritten".to_owned(), show);
    match &answer.elements[..] {
        [] => "unwritten".to_owned(),
        [only] => show(only),
        all => list(all, show),
    }
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    let mut shown: Vec<_> = items.iter().take(MOST_ELEMENTS).map(show).collect();
    if items.len() > MOST_ELEMENTS {
        shown.push(format!("... {} in all", items.len()));
    }
    format!("[{}]", shown.join(", "))
}

fn show(value: &Value) -> String {
    match value {
        Value::Constant(text) => text.clone(),
        Value::Handle(_, word)
        | Value::Address(word)
        | Value::UserData(word)
        | Value::Callback(_, word)
        | Value::Output { address: word, .. } => match word {
            0 => "NULL".to_owned(),
            _ => format!("{word:#x}"),
        },
        Value::Text(text) => {
            let more = if text.len() > MOST_CHARACTERS { "..." } else { "" };
            format!("\"{}\"{more}", text[..text.len().min(MOST_CHARACTERS)].escape_ascii())
        }
        Value::Data(bytes) => list(bytes, |byte| format!("{byte:#04x}")),
        Value::Elements(_, items) | Value::Array(items) => match &items[..] {
            [only @ Value::Members(..)] => show(only),
            _ => list(items, show),
        },
        Value::Members(_, members) => {
            let member = |member: &Argument| format!("{}={}", member.name, show(&member.value));
            format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "))
        }
    }
}
