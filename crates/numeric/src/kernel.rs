//! The kernels of a battery.
//!
//! Compiling is most of what a case costs, so one kernel holds every operation at every width, and an
//! argument chooses among them.

use urcts_kernel::{Builder, Error, Module, Space, Type, Value};

use crate::{Battery, Schedule, operation::Operation};

/// Its parameters are the arguments' arrays, the results' arrays, and as `u32` a launch's `body` and
/// `items`.
pub const SAMPLE_KERNEL: &str = "sample";
/// Makes its own arguments. In place of their arrays, it takes the round's first number as a `u32`.
pub const SWEEP_KERNEL: &str = "sweep";
/// The most work-items that a group may have.
pub const GROUP_SIZE: usize = 64;
/// The elements in a work-item's tile of local memory.
pub const LOCAL_TILE: usize = 36;

/// No type is larger, or needs more alignment.
const LARGEST: Type = Type::U64.vector(16);

/// Where an operation writes its code, for one work-item and one width.
pub struct Site<'b> {
    pub k: &'b Builder,
    pub width: u8,
    frame: &'b Frame<'b>,
    shared: [bool; 3],
    /// Which tile it is.
    item: Value<'b>,
    /// The index of the tiles' first element.
    start: Value<'b>,
}

/// What the bodies of a kernel have in common.
struct Frame<'b> {
    battery: &'b Battery,
    source: Source<'b>,
    results: Vec<Value<'b>>,
    local: Option<Value<'b>>,
    scratch: Option<Value<'b>>,
    item: Value<'b>,
}

enum Source<'b> {
    Arrays(Vec<Value<'b>>),
    /// The arguments of lane `n` are the bits of this plus `n`.
    Count(Value<'b>),
}

/// A vector from consecutive scalars, of which there may be one.
pub fn load(pointer: Value<'_>, lanes: u8) -> Value<'_> {
    if lanes == 1 { pointer.load(0u32) } else { pointer.vload(lanes, 0u64) }
}

pub fn store(pointer: Value<'_>, value: Value<'_>) {
    if value.ty().lanes == 1 { pointer.store(0u32, value) } else { pointer.vstore(0u64, value) }
}

impl<'b> Site<'b> {
    pub fn item(&self) -> Value<'b> {
        self.item.convert(Type::U64)
    }

    /// The scalar that follows a vector of three lanes.
    pub fn fourth_lane(&self) -> Self {
        let start = self.start + 3u32;
        Self { width: 1, item: start, start, ..*self }
    }

    /// A pointer to the work-item's own room for any vector, in local or in private memory.
    pub fn scratch(&self, space: Space, element: Type) -> Value<'b> {
        let room = match space {
            Space::Local => self.frame.scratch.expect("the battery uses local scratch"),
            _ => self.k.private_array(LARGEST, 1),
        };
        room.cast(element)
    }

    pub fn argument_array(&self, index: usize) -> Value<'b> {
        let Source::Arrays(arrays) = &self.frame.source else {
            unreachable!("an operation that loads for itself is never swept");
        };
        arrays[index]
    }

    pub fn result_array(&self, index: usize) -> Value<'b> {
        self.frame.results[index]
    }

    /// A pointer to the tile of an argument.
    pub fn input(&self, index: usize) -> Value<'b> {
        self.argument_array(index).element(self.start)
    }

    /// A pointer to the tile of a result.
    pub fn output(&self, index: usize) -> Value<'b> {
        self.result_array(index).element(self.start)
    }

    /// A pointer to the tile of local memory.
    pub fn local(&self) -> Value<'b> {
        self.frame.local.expect("the battery uses local memory")
    }

    pub fn argument(&self, index: usize) -> Value<'b> {
        let Source::Count(first) = self.frame.source else {
            return load(self.input(index), if self.shared[index] { 1 } else { self.width });
        };
        let lanes: Vec<_> = (0..u32::from(self.width)).map(|lane| self.k.constant(lane)).collect();
        let lanes = if self.width == 1 { lanes[0] } else { self.k.vector(&lanes) };
        let arguments = &self.frame.battery.arguments;
        let (scalar, shift) =
            (arguments[index].scalar, arguments[..index].iter().map(|it| it.bits()).sum::<u32>());
        let count = lanes + (first + self.start);
        let bits = if shift == 0 { count } else { count >> shift };
        bits.convert(Type::of(scalar.unsigned())).bitcast(Type::of(scalar))
    }

    pub fn arguments(&self) -> Vec<Value<'b>> {
        (0..self.frame.battery.arguments.len()).map(|index| self.argument(index)).collect()
    }

    pub fn result_count(&self) -> usize {
        self.frame.results.len()
    }

    /// Stores a result. An integer is widened if its array's type is wider.
    pub fn set(&self, index: usize, value: Value<'_>) {
        store(self.output(index), value.convert(self.frame.results[index].ty().pointee()));
    }
}

impl Schedule<'_> {
    /// Adds the kernels that its rounds launch.
    pub fn describe(&self, module: &mut Module) -> Result<(), Error> {
        module.kernel(SAMPLE_KERNEL, |k| self.kernel(k, false))?;
        if self.bodies.iter().any(|&(operation, _)| self.sweep_length(operation).is_some()) {
            module.kernel(SWEEP_KERNEL, |k| self.kernel(k, true))?;
        }
        Ok(())
    }

    fn kernel(&self, k: &Builder, sweeps: bool) {
        let battery = self.battery;
        let arrays = |space| move |scalar| k.parameter(Type::of(scalar).pointer(space));
        let source = match sweeps {
            true => Source::Count(k.parameter(Type::U32)),
            false => {
                Source::Arrays(battery.arguments().map(arrays(battery.argument_space)).collect())
            }
        };
        let results = battery.results().map(arrays(Space::Global)).collect();
        let (chosen, items) = (k.parameter(Type::U32), k.parameter(Type::U32));
        let local = battery.uses_local_memory.then(|| {
            let element = Type::of(battery.arguments[0].scalar);
            let all = k.local_array(element, (GROUP_SIZE * LOCAL_TILE) as u32);
            all.element(k.local_id(0) * LOCAL_TILE as u64)
        });
        let scratch = battery
            .uses_local_scratch
            .then(|| k.local_array(LARGEST, GROUP_SIZE as u32).element(k.local_id(0)));
        let item = k.global_id(0).convert(Type::U32);
        let frame = Frame { battery, source, results, local, scratch, item };
        let bodies = self
            .bodies
            .iter()
            .zip(0..)
            .map(|(&(operation, width), number)| (number, operation, width));
        let bodies: Vec<_> =
            bodies.filter(|it| !sweeps || self.sweep_length(it.1).is_some()).collect();
        k.if_then(item.lt(items), || choose(k, &frame, chosen, &bodies));
    }
}

/// A binary search, since an interpreter pays for each comparison.
fn choose<'b>(
    k: &'b Builder,
    frame: &'b Frame<'b>,
    chosen: Value<'b>,
    bodies: &[(u32, usize, u8)],
) {
    if let [(_, operation, width)] = *bodies {
        let Operation { emit, span, shared, .. } = &frame.battery.operations[operation];
        return emit(&Site {
            k,
            width,
            frame,
            shared: *shared,
            item: frame.item,
            start: frame.item * span(width) as u32,
        });
    }
    let (low, high) = bodies.split_at(bodies.len() / 2);
    k.if_else(
        chosen.lt(high[0].0),
        || choose(k, frame, chosen, low),
        || choose(k, frame, chosen, high),
    );
}
