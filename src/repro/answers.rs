//! What a call gave out: names for its handles and pointers, and comparisons with the recording.

use urcts_spec::CType;
use urcts_target::trace::{Answer, Call, Value};

use super::{
    scope::{Scope, is_number},
    text,
};

/// One output of a call that has returned.
pub struct Output<'a> {
    pub call: &'a Call,
    pub address: u64,
    pub element: &'a CType,
    pub volatile: bool,
    pub answer: &'a Answer,
}

impl<'a> Output<'a> {
    pub fn all(call: &'a Call, answers: &'a [Answer]) -> impl Iterator<Item = Self> {
        let outputs = call.arguments.iter().filter_map(|argument| match &argument.value {
            Value::Output { address, element, volatile } => Some((*address, element, *volatile)),
            _ => None,
        });
        outputs.zip(answers).map(move |((address, element, volatile), answer)| Self {
            call,
            address,
            element,
            volatile,
            answer,
        })
    }

    /// Whether the call reports objects that exist. One that makes an object may reuse the address
    /// of a released one, and so may a level of a new mipmap.
    fn reports(&self) -> bool {
        let function = &self.call.function;
        function.contains("Get") && !function.starts_with("urIPC") && !function.contains("Mipmap")
    }

    /// Whether the caller says how many places there are, which may be more than are needed.
    fn is_listing(&self) -> bool {
        self.call.arguments.iter().any(|argument| argument.name == "NumEntries")
    }

    /// The variable, as a pointer to the elements. `None` if it was declared for another use.
    fn variable(&self, scope: &mut Scope) -> Option<String> {
        let declared = scope.buffers.get(&self.address)?.element.as_ref();
        let is_typed = declared == Some(self.element);
        let name = scope.buffer(self.address, "answer", Some(self.element));
        Some(if is_typed { name } else { format!("(({} *){name})", self.element) })
    }

    fn place(&self, variable: &str, index: usize) -> String {
        match index == 0 && self.answer.bytes.len() <= 8 {
            true => format!("*{variable}"),
            false => format!("{variable}[{index}]"),
        }
    }

    /// Lets later calls use what this one gave out. With `compares`, first sees that it is as recorded.
    pub fn replay(&self, scope: &mut Scope, succeeded: bool, compares: bool) {
        let Some(variable) = self.variable(scope) else { return };
        let (bytes, fill) = (&self.answer.bytes, scope.buffers[&self.address].fill);
        let elements = &self.answer.elements;
        let has_addresses = |element: &Option<Value>| match element {
            Some(Value::Handle(..) | Value::Address(_)) => true,
            Some(Value::Text(_)) => self.element.is_pointer(),
            _ => false,
        };
        let mut conditions = Vec::new();
        if elements.iter().any(has_addresses) {
            for (index, element) in elements.iter().enumerate() {
                let place = self.place(&variable, index);
                let condition = self.word(scope, &place, element.as_ref(), fill, succeeded);
                // What a target puts in the spare places of a list may be any stale memory.
                match condition.filter(|_| compares) {
                    Some(condition) if index > 0 && element.is_some() && self.is_listing() => {
                        scope.say(format!("SAME(!untouched(&{place}, 8, {fill:#04x}));"));
                        scope.say(format!("LIKELY({condition});"));
                    }
                    condition => conditions.extend(condition),
                }
            }
            if let Some(spare @ 1..) = bytes.len().checked_sub(8 * elements.len()) {
                let rest = format!("{variable} + {}", elements.len());
                conditions.push(format!("untouched({rest}, {spare}, {fill:#04x})"));
            }
        } else if compares {
            let length = bytes.len();
            conditions.push(match &elements[..] {
                [] => format!("untouched({variable}, {length}, {fill:#04x})"),
                [Some(Value::Constant(text))] if self.is_one_scalar(text) => {
                    let text = if text.contains('|') { &format!("({text})") } else { text };
                    format!("*{variable} == {text}")
                }
                [Some(Value::Text(text))] if text.len() + 1 == length && bytes.ends_with(&[0]) => {
                    format!("holds({variable}, {}, {length})", text::literal(text))
                }
                _ => format!("holds({variable}, {}, {length})", scope.shared_data(bytes)),
            });
        }
        let check = if self.volatile { "LIKELY" } else { "SAME" };
        for condition in conditions.into_iter().filter(|_| compares) {
            scope.say(format!("{check}({condition});"));
        }
    }

    /// Whether `text` tells all of the buffer's bytes.
    fn is_one_scalar(&self, text: &str) -> bool {
        let size = urcts_target::built().layout(self.element).map(|layout| layout.size);
        size == Some(self.answer.bytes.len())
            && !["float", "double"].contains(&&*self.element.base)
            && (self.element.base != "bool" || text.parse::<bool>().is_ok())
    }

    /// Binds the handle or pointer at `place`, and gives the condition that it met in the recording.
    fn word(
        &self,
        scope: &mut Scope,
        place: &str,
        value: Option<&Value>,
        fill: u8,
        succeeded: bool,
    ) -> Option<String> {
        let given = format!("given(&{place}, {fill:#04x})").replace("&*", "");
        Some(match value {
            None => format!("untouched(&{place}, 8, {fill:#04x})").replace("&*", ""),
            // A sync point, which is no pointer and may be any number.
            Some(Value::Handle(ty, word)) if self.answer.bytes.len() == 4 => {
                if succeeded {
                    scope.bind_handle(ty, *word, place.to_owned());
                }
                format!("!untouched(&{place}, 4, {fill:#04x})").replace("&*", "")
            }
            Some(&(Value::Handle(_, word) | Value::Address(word))) if is_number(word) => {
                if let (Some(Value::Handle(ty, 1..)), true) = (value, succeeded) {
                    scope.bind_handle(ty, word, place.to_owned());
                }
                format!("(uintptr_t){place} == {word:#x}")
            }
            Some(Value::Handle(ty, word)) => {
                let known = self.reports().then(|| scope.known_handle(ty, *word)).flatten();
                if let Some(known) = known {
                    return Some(format!("{place} == {known}"));
                }
                let other = self.reports().then(|| scope.latest_handle(ty)).flatten();
                if succeeded {
                    scope.bind_handle(ty, *word, place.to_owned());
                }
                other.map_or(given.clone(), |other| format!("{given} && {place} != {other}"))
            }
            Some(&Value::Address(address)) => {
                let is_in_host = scope.buffer_at(address).is_some();
                let known =
                    (self.reports() || is_in_host).then(|| scope.known_address(address)).flatten();
                if succeeded && (known.is_none() || !self.reports()) {
                    let cast = if self.element.base == "void" { "" } else { "(void *)" };
                    scope.bind_region(address, self.extent(), format!("{cast}{place}"));
                }
                known.map_or(given, |known| format!("{place} == {known}"))
            }
            Some(Value::Text(text)) => {
                format!("{given} && strcmp({place}, {}) == 0", text::literal(text))
            }
            Some(_) => return None,
        })
    }

    /// How many bytes lie behind a pointer that the call gave out, if it says.
    fn extent(&self) -> u64 {
        let size = self.call.arguments.iter().find(|argument| argument.name == "size");
        let Some(Value::Constant(text)) = size.map(|size| &size.value) else { return 0 };
        let hexadecimal = text.strip_prefix("0x").map(|digits| u64::from_str_radix(digits, 16));
        hexadecimal.unwrap_or_else(|| text.parse()).unwrap_or(0)
    }
}
