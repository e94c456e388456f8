//! Decodes a call's arguments and answers for the trace, following pointers as the spec types them.

use std::{fs::File, os::unix::fs::FileExt};

use urcts_spec::{Api, ArrayLength, CType, Field, Function, Record, Shape, enumerator_prefix};

use crate::{
    Arg, Fenced, Word, built,
    trace::{self, Answer, Argument, Call, Return, Value},
};

/// A chain of `pNext` that is longer has a cycle.
const DEEPEST: usize = 24;
/// The most bytes that are read through one pointer inside an argument.
const LONGEST: u64 = 64 << 20;
const MOST_ELEMENTS: u64 = 1 << 16;
const PAGE: u64 = 4096;

/// The member of a union that each tag selects, where the names do not say so.
const SELECTED: [(&str, &str); 8] = [
    ("MEM_OBJ", "memObjTuple"),
    ("LOCAL", "pointer"),
    ("BY_COUNTS", "count"),
    ("BY_AFFINITY_DOMAIN", "affinity_domain"),
    ("UINT32", "data32"),
    ("UINT64", "data64"),
    ("BYTE_ARRAY", "pData"),
    ("STRING", "pString"),
];
/// The untyped members that point to as many bytes as their struct's size member says.
const SIZED: [&str; 4] = ["value", "pValue", "pData", "pNewValueArg"];

pub(super) struct Capture<'a> {
    api: &'a Api,
    function: &'a Function,
    args: &'a [Arg<'a>],
    words: &'a [u64],
    /// Read as a file, so that a wild pointer is an error and no crash.
    memory: Option<File>,
}

/// What the siblings of a pointer say about it.
#[derive(Clone, Copy, Default)]
struct Extents {
    count: Option<u64>,
    bytes: Option<u64>,
}

impl<'a> Capture<'a> {
    pub fn new(api: &'a Api, function: &'a Function, args: &'a [Arg], words: &'a [u64]) -> Self {
        Self { api, function, args, words, memory: File::open("/proc/self/mem").ok() }
    }

    pub fn call(&self, text: &str) -> Call {
        let argument = |(at, param): (usize, &Field)| Argument {
            name: param.name.clone(),
            value: self.argument(param, self.args[at], self.words[at]),
        };
        let arguments = self.function.params.iter().enumerate().map(argument).collect();
        Call { function: self.function.name.clone(), arguments, text: text.to_owned() }
    }

    pub fn returned(&self, code: u32) -> Return {
        let outputs = self.function.params.iter().zip(self.args).filter_map(|(param, arg)| {
            let Arg::Output(buffer) = arg else { return None };
            Some(self.answer(&self.answer_type(param)?.0, buffer))
        });
        Return { code: self.api.show_enum("ur_result_t", code), answers: outputs.collect() }
    }

    fn sibling(&self, name: &str) -> Option<u64> {
        Some(self.words[self.function.position(name)?])
    }

    /// The type of an output's elements, and whether they change by themselves. Memory for a command
    /// has none.
    fn answer_type(&self, param: &Field) -> Option<(CType, bool)> {
        let is_clock = ["Profiling", "Timestamps"].iter().any(|it| self.function.name.contains(it));
        let Some((query, _)) = &param.notes.typename else {
            let element = param.ty.element();
            return match self.api.layout(&element) {
                Some(_) => Some((element, is_clock)),
                None => param.notes.output.then(|| (CType::named("uint8_t"), false)),
            };
        };
        let at = self.function.position(query)?;
        let queries = self.api.enumeration(&self.function.params[at].ty.base);
        let query = queries.and_then(|all| all.with_value(self.words[at] as u32)?.query.as_ref());
        let element = query.map(|query| CType { array: None, ..query.ty.clone() });
        let element = element.filter(|element| self.api.layout(element).is_some());
        let is_volatile = is_clock || query.is_some_and(|query| query.volatile);
        Some((element.unwrap_or_else(|| CType::named("uint8_t")), is_volatile))
    }

    fn argument(&self, param: &Field, arg: Arg, word: u64) -> Value {
        let (ty, element) = (&param.ty, param.ty.element());
        match arg {
            Arg::Output(_) => match self.answer_type(param) {
                Some((element, volatile)) => Value::Output { address: word, element, volatile },
                None => Value::Address(word),
            },
            _ if param.name == "pUserData" => Value::UserData(word),
            Arg::Word(_) | Arg::Enum(_) => {
                let count = param.notes.count.as_ref().and_then(|name| self.sibling(name));
                self.scalar(ty, word, Extents { count, bytes: None }, 0)
            }
            Arg::Input(_, length) => {
                let Some(bytes) = self.read(word, length as u64) else {
                    return Value::Address(word);
                };
                match self.api.layout(&element).filter(|it| (2..=length).contains(&it.size)) {
                    _ if !ty.is_pointer() => self.value(ty, &bytes, Extents::default(), 0),
                    _ if ty.is_string() => Value::Text(until_zero(&bytes).to_vec().into()),
                    None => Value::Data(bytes.into()),
                    Some(layout) => {
                        let item = |(bytes, index): (&[u8], u64)| {
                            let lengths = self.sibling("pLengths").filter(|&at| at != 0);
                            let length = lengths.and_then(|at| self.read(at + 8 * index, 8));
                            let bytes_behind = length.map(|length| u64::from_bytes(&length));
                            let extents = Extents { count: None, bytes: bytes_behind };
                            self.value(&element, bytes, extents, 0)
                        };
                        let items = bytes.chunks_exact(layout.size).zip(0..).map(item).collect();
                        Value::Elements(element.clone(), items)
                    }
                }
            }
        }
    }

    fn answer(&self, element: &CType, buffer: &Fenced) -> Answer {
        let (bytes, size) = (buffer.untraced(), self.api.layout(element).map_or(1, |it| it.size));
        let is_written = |bytes: &[u8]| bytes.iter().any(|&byte| byte != buffer.fill());
        let end = bytes.iter().rposition(|&byte| byte != buffer.fill()).map_or(0, |last| last + 1);
        let written = &bytes[..end.next_multiple_of(size).min(bytes.len())];
        let elements = match element.base.as_str() {
            _ if written.is_empty() => Vec::new(),
            "char" if element.is_plain() => {
                let text = written.strip_suffix(&[0]).unwrap_or(written);
                vec![Some(Value::Text(text.to_vec().into()))]
            }
            _ if written.len() % size != 0 || (size == 1 && end > 1) => {
                vec![Some(Value::Data(written.to_vec().into()))]
            }
            _ => {
                let decode = |bytes: &[u8]| match element.is_pointer() && !element.is_string() {
                    true => Value::Address(u64::from_bytes(bytes)),
                    false => self.value(element, bytes, Extents::default(), DEEPEST - 1),
                };
                written.chunks(size).map(|bytes| is_written(bytes).then(|| decode(bytes))).collect()
            }
        };
        Answer { bytes: bytes.into(), elements }
    }

    /// `bytes` start with a whole `ty`.
    fn value(&self, ty: &CType, bytes: &[u8], extents: Extents, depth: usize) -> Value {
        let size = self.api.layout(ty).map_or(0, |layout| layout.size).min(bytes.len());
        match self.api.shape(ty) {
            Some(Shape::Record(record)) => self.members(ty, record, bytes, None, extents, depth),
            Some(Shape::Array(ArrayLength::Fixed(length))) => {
                let item = |bytes| self.value(&ty.element(), bytes, Extents::default(), depth);
                Value::Array(bytes[..size].chunks((size / length).max(1)).map(item).collect())
            }
            _ => self.scalar(ty, u64::from_bytes(&bytes[..size]), extents, depth),
        }
    }

    /// A union is given its `tag`, and the `outer` extents of the struct that it is in.
    fn members(
        &self,
        ty: &CType,
        record: &Record,
        bytes: &[u8],
        tag: Option<&str>,
        outer: Extents,
        depth: usize,
    ) -> Value {
        let offsets = self.api.layout(ty).map(|layout| layout.offsets).unwrap_or_default();
        let all = || record.members.iter().zip(offsets.iter().copied());
        let sibling = |name: &str| {
            let (member, offset) = all().find(|(member, _)| member.name == name)?;
            let size = self.api.layout(&member.ty)?.size;
            Some((member, u64::from_bytes(bytes.get(offset..offset + size)?)))
        };
        let number = |name: &str| sibling(name).map(|(_, word)| word);
        let argument = |(member, offset): (&Field, usize)| {
            // A release's headers do not say which member counts another.
            let mut namesakes = built().record(&ty.base).into_iter().flat_map(|it| &it.members);
            let counter = namesakes.find(|it| it.name == member.name);
            let counter = counter.and_then(|it| it.notes.count.as_deref()).unwrap_or("PropCount");
            let size = number("size").or(number("argSize")).or(outer.bytes);
            let bytes_behind = size.filter(|_| SIZED.contains(&member.name.as_str()));
            let extents = Extents { count: number(counter), bytes: bytes_behind };
            let bytes = bytes.get(offset..).unwrap_or_default();
            let value = match self.api.shape(&member.ty) {
                Some(Shape::Record(union)) if union.union => {
                    let tag = sibling("type").and_then(|(field, word)| {
                        self.api.enumeration(&field.ty.base)?.with_value(word as u32)
                    });
                    let tag = tag.map(|tag| tag.name.as_str());
                    self.members(&member.ty, union, bytes, tag, extents, depth)
                }
                _ if member.name == "pNext" => self.next(number("pNext").unwrap_or(0), depth),
                _ => self.value(&member.ty, bytes, extents, depth),
            };
            Argument { name: member.name.clone(), value }
        };
        let members = match record.union {
            false => all().map(argument).collect(),
            true => {
                let tag = tag.unwrap_or_default();
                let name = SELECTED.iter().find(|it| it.0 == tag).map_or(tag, |it| it.1);
                let selected = all().find(|(member, _)| member.name.eq_ignore_ascii_case(name));
                selected.or(all().next()).into_iter().map(argument).collect()
            }
        };
        Value::Members(ty.base.clone(), members)
    }

    /// The struct that a `pNext` points to, whose type its tag gives.
    fn next(&self, address: u64, depth: usize) -> Value {
        let Some(tag) = self.read(address, 4) else { return Value::Address(address) };
        let tag = self.api.show_enum("ur_structure_type_t", u32::from_bytes(&tag));
        let name = tag.strip_prefix(&enumerator_prefix("ur_structure_type_t"));
        let name = name.map(|name| format!("ur_{}_t", name.to_lowercase()));
        let name = name.filter(|name| self.api.record(name).is_some());
        let ty = CType { pointers: 1, ..CType::named(name.as_deref().unwrap_or("ur_base_desc_t")) };
        self.pointee(&ty, address, Extents::default(), depth).unwrap_or(Value::Address(address))
    }

    fn scalar(&self, ty: &CType, word: u64, extents: Extents, depth: usize) -> Value {
        let constant = match self.api.shape(ty) {
            Some(Shape::Pointer) => {
                return self.pointee(ty, word, extents, depth).unwrap_or(Value::Address(word));
            }
            Some(Shape::Callback) => return Value::Callback(ty.base.clone(), word),
            Some(Shape::Handle | Shape::Unsigned(8)) if ty.base.ends_with("handle_t") => {
                return Value::Handle(ty.base.clone(), word);
            }
            // It names a command as a handle would, and may differ from run to run.
            Some(Shape::Unsigned(4)) if ty.base.ends_with("sync_point_t") && word as u32 != 0 => {
                return Value::Handle(ty.base.clone(), (word as u32).into());
            }
            Some(Shape::Enum(_)) => self.api.show_enum(&ty.base, word as u32),
            Some(Shape::Bool) if word as u8 <= 1 => (word as u8 == 1).to_string(),
            Some(Shape::Float(4)) => float(f32::from_bits(word as u32).into()),
            Some(Shape::Float(_)) => float(f64::from_bits(word)),
            Some(Shape::Signed(size)) => {
                let spare = 64 - 8 * size;
                ((word << spare) as i64 >> spare).to_string()
            }
            Some(Shape::Unsigned(size @ ..8)) => (word & ((1 << (8 * size)) - 1)).to_string(),
            _ if word > u32::MAX.into() => format!("{word:#x}"),
            _ => word.to_string(),
        };
        Value::Constant(constant)
    }

    /// What a pointer inside an argument points to, if it is one to follow.
    fn pointee(&self, ty: &CType, address: u64, extents: Extents, depth: usize) -> Option<Value> {
        if depth >= DEEPEST || trace::is_fenced(address) {
            return None;
        }
        if ty.pointers == 1 && ty.base == "char" {
            return self.text(address).map(|text| Value::Text(text.into()));
        }
        if let Some(length) = extents.bytes {
            return self.read(address, length.clamp(1, LONGEST)).map(|it| Value::Data(it.into()));
        }
        let (element, count) = (ty.element(), extents.count.unwrap_or(1).clamp(1, MOST_ELEMENTS));
        let size = self.api.layout(&element)?.size;
        let bytes = self.read(address, size as u64 * count)?;
        let item = |bytes| self.value(&element, bytes, Extents::default(), depth + 1);
        let items = bytes.chunks(size).map(item).collect();
        Some(Value::Elements(element, items))
    }

    fn text(&self, address: u64) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        while (text.len() as u64) < LONGEST {
            let at = address.checked_add(text.len() as u64)?;
            let page = self.read(at, PAGE - at % PAGE)?;
            text.extend(until_zero(&page));
            if page.contains(&0) {
                break;
            }
        }
        Some(text)
    }

    fn read(&self, address: u64, length: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.memory.as_ref()?.read_exact_at(&mut bytes, address).ok().map(|()| bytes)
    }
}

fn until_zero(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

fn float(value: f64) -> String {
    match value {
        _ if value.is_nan() => "NAN".to_owned(),
        f64::INFINITY => "INFINITY".to_owned(),
        f64::NEG_INFINITY => "-INFINITY".to_owned(),
        _ => format!("{value:?}"),
    }
}
