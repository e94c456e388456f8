//! Lays a tree of arguments out in memory, for one call.

use urcts_spec::{CType, Field, Shape};

use super::arguments::{Arguments, Referent, Value};
use crate::{
    outcome::Step,
    suites::{Cx, plan::MEMORY_BYTES},
    target::{Arg, Fenced, Reply, Word, built},
};

/// The most elements or bytes that a probe provides for one array.
const MOST: u64 = 1 << 16;
/// What an untyped pointer is given: room for any range that a probe names, in bounds or not.
const UNTYPED_BYTES: usize = 4 * MEMORY_BYTES;

/// How many elements the siblings of `field` promise that it has.
fn promised(field: &Field, sibling: impl Fn(&str) -> Option<u64>) -> u64 {
    let size = field.notes.typename.as_ref().map(|(_, size)| size);
    field.notes.count.as_ref().or(size).and_then(|name| sibling(name)).unwrap_or(1)
}

fn promised_for(arguments: &Arguments, param: &Field) -> u64 {
    promised(param, |name| arguments.values[arguments.function.position(name)?].word())
}

/// Whether every array can be as long as the call says, so that only the probed rule is broken.
pub(super) fn is_affordable(arguments: &Arguments) -> bool {
    arguments.function.params.iter().all(|param| promised_for(arguments, param) <= MOST)
}

/// A call's arguments in memory, which must outlive any command that the call enqueues.
pub(super) struct Frame {
    heap: Heap,
    places: Vec<Place>,
}

impl Frame {
    pub fn new(arguments: &Arguments) -> Self {
        let mut heap = Heap::default();
        let place = |(param, value): (&Field, &Value)| {
            let Value::Reference { null: false, to: Referent::Output } = value else {
                return heap.place(&param.ty, value, promised_for(arguments, param));
            };
            let count = promised_for(arguments, param).clamp(1, MOST) as usize;
            // The callee may read an `[in][out]` handle, and null is the one that is always valid.
            let fill = if param.notes.input { 0 } else { Fenced::FILL };
            heap.output(match (built().layout(&param.ty.element()), &param.notes.typename) {
                (_, Some(_)) => Fenced::new(count, Fenced::FILL),
                (Some(element), _) => Fenced::new(element.size * count, fill),
                (None, _) => Fenced::new(UNTYPED_BYTES, fill),
            })
        };
        let places = arguments.function.params.iter().zip(&arguments.values).map(place).collect();
        Self { heap, places }
    }

    pub fn call(&self, cx: &Cx, function: &str) -> Step<Reply> {
        let args: Vec<_> = self.places.iter().map(|place| self.heap.arg(*place)).collect();
        cx.call(function, &args)
    }

    /// The words that the call has stored through the parameter at `position`.
    pub fn written(&self, position: usize) -> Vec<u64> {
        let Arg::Output(buffer) = self.heap.arg(self.places[position]) else { return Vec::new() };
        let unwritten = u64::from_bytes(&[Fenced::FILL; 8]);
        let bytes = buffer.bytes();
        bytes.chunks(8).map(u64::from_bytes).filter(|&word| word != unwritten).collect()
    }
}

/// Where an argument ended up.
#[derive(Clone, Copy)]
enum Place {
    Word(u64),
    /// A block of inputs, and how many of its bytes count.
    Input(usize, usize),
    Output(usize),
}

/// The memory behind one call. Blocks are words, so that they are aligned, and never move.
#[derive(Default)]
struct Heap {
    inputs: Vec<Box<[u64]>>,
    outputs: Vec<Fenced>,
}

impl Heap {
    fn arg(&self, place: Place) -> Arg<'_> {
        match place {
            Place::Word(word) => Arg::Word(word),
            Place::Input(block, length) => Arg::Input(self.inputs[block].as_ptr().cast(), length),
            Place::Output(buffer) => Arg::Output(&self.outputs[buffer]),
        }
    }

    fn input(&mut self, bytes: &[u8]) -> Place {
        self.inputs.push(bytes.chunks(8).map(u64::from_bytes).collect());
        Place::Input(self.inputs.len() - 1, bytes.len())
    }

    fn output(&mut self, buffer: Fenced) -> Place {
        self.outputs.push(buffer);
        Place::Output(self.outputs.len() - 1)
    }

    /// Lays out `value`. If it is an array it gets at least `count` elements, and at least one.
    fn place(&mut self, ty: &CType, value: &Value, count: u64) -> Place {
        let (count, element) = (count.clamp(1, MOST) as usize, ty.element());
        let size = built().layout(&element).map(|layout| layout.size);
        match value {
            Value::Reference { null: true, .. } => Place::Word(0),
            Value::Scalar(word) | Value::Reference { to: Referent::Address(word), .. } => {
                Place::Word(*word)
            }
            Value::Reference { to: Referent::Text(text), .. } => {
                self.input(text.as_bytes_with_nul())
            }
            Value::Reference { to: Referent::Output, .. } => {
                self.output(Fenced::new(size.unwrap_or(UNTYPED_BYTES) * count, Fenced::FILL))
            }
            Value::Reference { to: Referent::Missing(why), .. } => {
                unreachable!("no call is made where {}", why.message)
            }
            Value::Reference { .. } if size.is_none() => self.input(&[0; UNTYPED_BYTES]),
            Value::Reference { to: Referent::Input(all), .. } => {
                let all = all.iter().cycle().take(count.max(all.len()));
                let bytes: Vec<_> = all.flat_map(|value| self.bytes(&element, value, 1)).collect();
                self.input(&bytes)
            }
            Value::Record(_) | Value::Array(_) => {
                let bytes = self.bytes(ty, value, 1);
                self.input(&bytes)
            }
        }
    }

    /// The bytes of `value` itself, with what it points to laid out elsewhere.
    fn bytes(&mut self, ty: &CType, value: &Value, count: u64) -> Vec<u8> {
        let layout = built().layout(ty).expect("members and elements have a size");
        let mut bytes = match (value, built().shape(ty)) {
            (Value::Record(values), Some(Shape::Record(record))) => {
                let sibling = |name: &str| values.iter().find(|(own, _)| own == name)?.1.word();
                let mut bytes = vec![0; layout.size];
                for ((member, offset), (_, value)) in
                    record.members.iter().zip(layout.offsets).zip(values)
                {
                    let part = self.bytes(&member.ty, value, promised(member, sibling));
                    bytes[offset..][..part.len()].copy_from_slice(&part);
                }
                bytes
            }
            (Value::Array(all), _) => {
                all.iter().flat_map(|v| self.bytes(&ty.element(), v, 1)).collect()
            }
            _ => {
                let place = self.place(ty, value, count);
                self.arg(place).word().to_le_bytes().to_vec()
            }
        };
        bytes.resize(layout.size, 0);
        bytes
    }
}
