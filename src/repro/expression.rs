//! Recorded values as C expressions.

use urcts_suites::pattern;
use urcts_target::{
    Word,
    trace::{Argument, Value},
};

use super::{
    scope::{Scope, is_number},
    text,
};

/// The longest data that is written where it is used.
const INLINE_BYTES: usize = 32;
/// Only short data is searched for addresses: a list of pointers, or a kernel's argument.
const RELOCATED_BYTES: usize = 4096;
/// The cases' patterns have small seeds.
const SEEDS: u64 = 1024;
/// What stands in for host memory of unknown size.
const STAND_IN_BYTES: usize = 1 << 20;

impl Scope {
    pub fn expression(&mut self, Argument { name, value }: &Argument) -> String {
        match value {
            Value::Members(ty, _) => format!("({ty}){}", self.value(name, value)),
            _ => self.value(name, value),
        }
    }

    /// A struct comes out as an initializer.
    fn value(&mut self, name: &str, value: &Value) -> String {
        match value {
            Value::Constant(text) => text.clone(),
            Value::Handle(ty, word) => self.handle(ty, *word),
            Value::Address(address) => self.address(name, *address),
            Value::UserData(0) | Value::Callback(_, 0) => "NULL".to_owned(),
            Value::UserData(word) => format!("(void *){word:#x}"),
            Value::Callback(ty, address) => self.callback(ty, *address),
            Value::Output { address, element, .. } if self.buffers.contains_key(address) => {
                self.buffer(*address, name, Some(element))
            }
            Value::Output { address, .. } => self.address(name, *address),
            Value::Text(bytes) => text::literal(bytes),
            Value::Data(bytes) => self.data(bytes),
            Value::Elements(ty, items) => match &items[..] {
                [only @ Value::Members(..)] => format!("&({ty}){}", self.value(name, only)),
                _ => format!("({ty}[]){}", self.list(name, items)),
            },
            Value::Array(items) => self.list(name, items),
            Value::Members(_, members) => {
                let is_implied =
                    |it: &&Argument| it.name == "pNext" && it.value == Value::Address(0);
                let members: Vec<_> = (members.iter().filter(|it| !is_implied(it)))
                    .map(|it| format!(".{} = {}", it.name, self.value(&it.name, &it.value)))
                    .collect();
                format!("{{{}}}", members.join(", "))
            }
        }
    }

    fn list(&mut self, name: &str, items: &[Value]) -> String {
        let items: Vec<_> = items.iter().map(|item| self.value(name, item)).collect();
        format!("{{{}}}", items.join(", "))
    }

    pub fn handle(&mut self, ty: &str, word: u64) -> String {
        if word == 0 {
            return if ty.contains("native") { "0" } else { "NULL" }.to_owned();
        }
        if let Some(handle) = self.known_handle(ty, word) {
            return handle;
        }
        let other = self.any_handle(word).or_else(|| self.known_address(word));
        if other.is_none() && !is_number(word) {
            self.caveats
                .insert(format!("it ends early, at a {ty} that came from no recorded call"));
            self.is_stuck = true;
        }
        format!("({ty}){}", other.unwrap_or_else(|| format!("{word:#x}")))
    }

    fn address(&mut self, name: &str, address: u64) -> String {
        if address == 0 {
            return "NULL".to_owned();
        }
        if let Some(known) = self.known_address(address) {
            return known;
        }
        if let Some(handle) = self.any_handle(address) {
            return format!("(void *){handle}");
        }
        if is_number(address) {
            return format!("(void *){address:#x}");
        }
        self.caveats.insert(format!("zeros stand in for the case's own memory in `{name}`"));
        let value = format!("fenced_at({STAND_IN_BYTES}, 0, {})", address % 4096);
        let variable = self.declare("void *", "stand_in", &value);
        self.bind_region(address, 0, variable.clone());
        variable
    }

    fn callback(&mut self, ty: &str, address: u64) -> String {
        if let Some((.., name)) = self.callbacks.iter().find(|it| it.0 == ty && it.1 == address) {
            return name.clone();
        }
        let name = self.name("callback");
        self.callbacks.push((ty.to_owned(), address, name.clone()));
        name
    }

    /// `word` as a `uintptr_t`, if it is a known handle or address.
    pub fn relocated(&mut self, word: u64) -> Option<String> {
        let word = Some(word).filter(|&word| !is_number(word))?;
        let known = self.known_address(word).or_else(|| self.any_handle(word))?;
        Some(format!("(uintptr_t){known}"))
    }

    /// As [`Self::data`], for bytes that the program only reads, so that one array can serve twice.
    pub fn shared_data(&mut self, bytes: &[u8]) -> String {
        let is_shared =
            |(name, own): &&(String, Vec<u8>)| name.starts_with("bytes") && own == bytes;
        match self.arrays.iter().find(is_shared) {
            Some((name, _)) => name.clone(),
            None => self.computed(bytes).unwrap_or_else(|| self.array("bytes", bytes)),
        }
    }

    /// A pointer to these bytes.
    pub fn data(&mut self, bytes: &[u8]) -> String {
        let data = self.computed(bytes).unwrap_or_else(|| self.array("data", bytes));
        if data.ends_with(')') { data } else { format!("(void *){data}") }
    }

    fn array(&mut self, stem: &str, bytes: &[u8]) -> String {
        let name = self.name(stem);
        self.arrays.push((name.clone(), bytes.to_vec()));
        name
    }

    /// An expression that needs no array, where there is one.
    fn computed(&mut self, bytes: &[u8]) -> Option<String> {
        let length = bytes.len();
        if length <= RELOCATED_BYTES {
            // A list of pointers that is one byte short still has them all.
            let words = || bytes.chunks(8).map(u64::from_bytes);
            let known: Vec<_> = words().map(|word| self.relocated(word)).collect();
            if known.iter().any(Option::is_some) {
                let spell = |(word, known): (u64, Option<_>)| known.unwrap_or(format!("{word:#x}"));
                let words: Vec<_> = words().zip(known).map(spell).collect();
                return Some(format!("(uintptr_t[]){{{}}}", words.join(", ")));
            }
        }
        if length == 0 || (length > 8 && bytes.iter().all(|&byte| byte == bytes[0])) {
            return Some(format!("repeated({:#04x}, {length})", bytes.first().unwrap_or(&0)));
        }
        if length <= INLINE_BYTES {
            let unit = if length == 8 { 8 } else { 1 + 3 * usize::from(length.is_multiple_of(4)) };
            let spell = |bytes| match u64::from_bytes(bytes) {
                small @ ..0x10000 if unit > 1 => small.to_string(),
                large => format!("{large:#04x}"),
            };
            let items: Vec<_> = bytes.chunks(unit).map(spell).collect();
            return Some(format!("(uint{}_t[]){{{}}}", 8 * unit, items.join(", ")));
        }
        let mut seeds = (0..SEEDS).filter(|&seed| pattern(seed, 2) == bytes[..2]);
        let seed = seeds.find(|&seed| pattern(seed, length) == bytes)?;
        Some(format!("pattern({seed}, {length})"))
    }
}
