//! Records the statements of one kernel or function, and checks them.

use std::{cell::RefCell, mem, ptr};

use crate::{
    Error, Function, Literal, Module, Operand, Signature, Space, Type, Value,
    ir::{Definition, Expression, Id, Kind, Opaque, Operation, Query, Statement},
};

/// Writes the body of a kernel or function. The first mistake becomes the module's error.
pub struct Builder {
    functions: Vec<Signature>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// Its body is the innermost open block.
    definition: Definition,
    /// For each value, whether its block is still open.
    in_scope: Vec<bool>,
    mistake: Option<String>,
}

/// A work-item's mutable variable, through which values can leave a branch or a loop.
#[derive(Clone, Copy)]
pub struct Variable<'b> {
    builder: &'b Builder,
    pub(crate) index: usize,
    ty: Type,
}

impl<'b> Variable<'b> {
    /// What it holds now.
    pub fn get(self) -> Value<'b> {
        self.builder.bind(self.ty, Expression::Get(self.index))
    }

    /// Assigns to it.
    pub fn set(self, value: impl Operand) {
        let value = self.builder.typed(value, self.ty, "an assignment");
        self.builder.push(Statement::Set(self.index, value));
    }
}

macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident $query:ident)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, dimension: u32) -> Value<'_> {
            self.require(dimension < 3, || format!("there is no dimension {dimension}"));
            self.bind(Type::U64, Expression::Query(Query::$query, dimension))
        }
    )*};
}

impl Builder {
    /// Adds the next parameter.
    pub fn parameter(&self, ty: Type) -> Value<'_> {
        let from_outside = !matches!(ty.space, Some(Space::Private | Space::Generic));
        self.require(!self.is_kernel() || (ty.pointee().is_number() && from_outside), || {
            format!("a kernel cannot take {ty}")
        });
        let index = self.state.borrow().definition.signature.parameters.len();
        self.state.borrow_mut().definition.signature.parameters.push(ty);
        self.bind(ty, Expression::Parameter(index))
    }

    /// Adds a structure as the kernel's next parameter, and gives its members: numbers of up to 16
    /// bytes, each aligned to its size. Its signature shows the first.
    pub fn structure(&self, members: &[Type]) -> Vec<Value<'_>> {
        let possible = members.iter().all(|it| it.is_number() && it.size() <= 16);
        self.require(self.is_kernel() && possible && !members.is_empty(), || {
            "it cannot take a structure of these members".into()
        });
        let parameter = {
            let definition = &mut self.state.borrow_mut().definition;
            let index = definition.signature.parameters.len();
            definition.signature.parameters.extend(members.first());
            definition.structures.insert(index, members.into());
            index
        };
        let member = |(&ty, index)| {
            self.bind(ty, Expression::Operate(Operation::Member { parameter, index }))
        };
        members.iter().zip(0..).map(member).collect()
    }

    /// Fixes the kernel's work-group size.
    pub fn require_work_group_size(&self, size: [u32; 3]) {
        self.require(self.is_kernel() && !size.contains(&0), || {
            format!("it cannot require work-groups of {size:?}")
        });
        self.state.borrow_mut().definition.signature.required_size = Some(size);
    }

    /// A pointer to an array of the kernel's own in local memory.
    pub fn local_array(&self, element: Type, length: u32) -> Value<'_> {
        let possible = self.is_kernel() && element.is_number() && length > 0;
        self.require(possible, || format!("it cannot have a local array of {length} {element}"));
        self.bind(element.local(), Expression::LocalArray { length })
    }

    /// A constant. Most operands can be plain Rust scalars instead.
    pub fn constant<L: Literal>(&self, value: L) -> Value<'_> {
        self.bind(L::TYPE, Expression::Constant(value.bits()))
    }

    /// The scalar constant with these bits, which are extended with zeros.
    pub fn bits(&self, ty: Type, bits: u64) -> Value<'_> {
        let width = if ty == Type::BOOL { 1 } else { ty.scalar.size() * 8 };
        self.require(ty == Type::of(ty.scalar) && u128::from(bits) >> width == 0, || {
            format!("no constant of {ty} has the bits {bits:#x}")
        });
        self.bind(ty, Expression::Constant(bits))
    }

    /// A specialization constant. SPIR-V only.
    pub fn specialization_constant<L: Literal>(&self, id: u32, default: L) -> Value<'_> {
        self.bind(L::TYPE, Expression::Specialization { id, default: default.bits() })
    }

    /// A specialization constant of any scalar type, whose default has these bits.
    pub fn specialization_bits(&self, id: u32, ty: Type, default: u64) -> Value<'_> {
        self.bind(self.bits(ty, default).ty, Expression::Specialization { id, default })
    }

    /// A vector of these scalars.
    pub fn vector(&self, lanes: &[Value]) -> Value<'_> {
        let lane = lanes.first().map_or(Type::U32, |first| Type::of(first.ty.scalar));
        self.require((2..=16).contains(&lanes.len()), || {
            format!("no vector has {} lanes", lanes.len())
        });
        let ids = lanes.iter().map(|&value| self.typed(value, lane, "a lane")).collect();
        self.bind(lane.vector(lanes.len() as u8), Expression::Vector(ids))
    }

    /// A variable, of the type of its first value.
    pub fn variable(&self, initial: impl Operand) -> Variable<'_> {
        let initial = self.operand(initial);
        let index = self.state.borrow().definition.variables.len();
        self.state.borrow_mut().definition.variables.push(initial.ty);
        self.push(Statement::Set(index, initial.id));
        Variable { builder: self, index, ty: initial.ty }
    }

    queries! {
        /// The work-item's place in the range, offset included, as `u64`.
        global_id GlobalId
        /// The work-item's place in its group, as `u64`.
        local_id LocalId
        /// The group's place in the range, as `u64`.
        group_id GroupId
        /// The number of work-items in the range, as `u64`.
        global_size GlobalSize
        /// The number of work-items in a group, as `u64`.
        local_size LocalSize
        /// The size that the launch asked for, which a last group may not reach, as `u64`. It makes the
        /// module one of OpenCL C 2.0, as non-uniform groups need.
        enqueued_local_size EnqueuedLocalSize
        /// The number of groups, as `u64`.
        group_count GroupCount
        /// The first global ID, as `u64`.
        global_offset GlobalOffset
    }

    /// The number of dimensions of the range, as `u32`. CUDA and HIP lack it.
    pub fn dimensions(&self) -> Value<'_> {
        self.bind(Type::U32, Expression::Query(Query::Dimensions, 0))
    }

    /// Waits for the whole work-group, and orders its local and global memory.
    pub fn barrier(&self) {
        self.push(Statement::Barrier);
    }

    /// Runs `then` if `condition` holds.
    pub fn if_then(&self, condition: impl Operand, then: impl FnOnce()) {
        self.if_else(condition, then, || ());
    }

    /// Runs one of two branches.
    pub fn if_else(&self, condition: impl Operand, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let condition = self.typed(condition, Type::BOOL, "a condition");
        self.push(Statement::If(condition, self.block(then).0, self.block(otherwise).0));
    }

    /// Runs `body` for as long as `condition`, computed afresh each time, holds.
    pub fn while_loop<'b>(&'b self, condition: impl FnOnce() -> Value<'b>, body: impl FnOnce()) {
        let (header, condition) = self.block(|| self.typed(condition(), Type::BOOL, "a condition"));
        self.push(Statement::While { header, condition, body: self.block(body).0 });
    }

    /// Runs `body` for each integer of `start..end`.
    pub fn for_range<'b>(
        &'b self,
        start: impl Operand,
        end: impl Operand,
        body: impl FnOnce(Value<'b>),
    ) {
        let (counter, end) = (self.variable(start), self.operand(end));
        self.require(counter.ty.is_scalar_integer(), || format!("{} cannot count", counter.ty));
        let one = self.bind(counter.ty, Expression::Constant(1));
        self.while_loop(
            || counter.get().lt(end),
            || {
                body(counter.get());
                counter.set(counter.get() + one);
            },
        );
    }

    /// Calls a function that returns a value.
    pub fn call(&self, function: &Function, arguments: &[Value]) -> Value<'_> {
        let (index, arguments) = self.callee(function, arguments, true);
        self.bind(function.0.result.unwrap_or(Type::U32), Expression::Call(index, arguments))
    }

    /// Calls a function that returns nothing.
    pub fn call_void(&self, function: &Function, arguments: &[Value]) {
        let (index, arguments) = self.callee(function, arguments, false);
        self.push(Statement::Call(index, arguments));
    }

    fn callee(&self, function: &Function, arguments: &[Value], returns: bool) -> (usize, Vec<Id>) {
        let Signature { name, parameters, result, .. } = &function.0;
        let index = self.functions.iter().position(|known| *known == function.0);
        self.require(index.is_some(), || format!("`{name}` is of another module"));
        self.require(result.is_some() == returns, || {
            format!("`{name}` needs `{}`", if returns { "call_void" } else { "call" })
        });
        self.require(parameters.len() == arguments.len(), || {
            format!("`{name}` takes {} arguments, not {}", parameters.len(), arguments.len())
        });
        let arguments = arguments.iter().zip(parameters);
        (
            index.unwrap_or(0),
            arguments.map(|(&it, &ty)| self.typed(it, ty, "an argument")).collect(),
        )
    }

    fn block<T>(&self, fill: impl FnOnce() -> T) -> (Vec<Statement>, T) {
        let outer = mem::take(&mut self.state.borrow_mut().definition.body);
        let first = self.state.borrow().in_scope.len();
        let result = fill();
        let mut state = self.state.borrow_mut();
        state.in_scope[first..].fill(false);
        (mem::replace(&mut state.definition.body, outer), result)
    }

    fn is_kernel(&self) -> bool {
        self.state.borrow().definition.kind == Kind::Kernel
    }

    pub(crate) fn new(name: &str, kind: Kind, module: &Module) -> Self {
        let signature = Signature { name: name.into(), ..Signature::default() };
        let definition = Definition { kind, signature, ..Definition::default() };
        Self {
            functions: module.definitions.iter().map(|it| it.signature.clone()).collect(),
            state: RefCell::new(State { definition, ..State::default() }),
        }
    }

    /// Adds a parameter that is no value, and gives its index. CUDA passes it as a `ty`.
    pub(crate) fn opaque_parameter(&self, ty: Type, opaque: Opaque) -> usize {
        self.require(self.is_kernel(), || "only a kernel takes images and samplers".into());
        let definition = &mut self.state.borrow_mut().definition;
        let index = definition.signature.parameters.len();
        definition.signature.parameters.push(ty);
        definition.opaque.insert(index, opaque);
        index
    }

    pub(crate) fn finish(self, returned: Option<Id>) -> Result<Definition, Error> {
        let State { mut definition, mistake, .. } = self.state.into_inner();
        if let Some(reason) = mistake {
            return Err(Error::IllFormed { function: definition.signature.name, reason });
        }
        definition.signature.result = returned.map(|id| definition.values[id]);
        Ok(Definition { returned, ..definition })
    }

    pub(crate) fn require(&self, holds: bool, mistake: impl FnOnce() -> String) {
        if !holds {
            self.state.borrow_mut().mistake.get_or_insert_with(mistake);
        }
    }

    pub(crate) fn push(&self, statement: Statement) {
        self.state.borrow_mut().definition.body.push(statement);
    }

    pub(crate) fn declare(&self, ty: Type) -> Value<'_> {
        self.require(ty.exists(), || format!("there is no type {ty}"));
        let mut state = self.state.borrow_mut();
        state.definition.values.push(ty);
        state.in_scope.push(true);
        Value { builder: self, id: state.in_scope.len() - 1, ty }
    }

    pub(crate) fn bind(&self, ty: Type, expression: Expression) -> Value<'_> {
        let value = self.declare(ty);
        self.push(Statement::Let(value.id, expression));
        value
    }

    /// Checks that `value` can be used here.
    pub(crate) fn adopt(&self, value: Value) -> Value<'_> {
        let visible = ptr::eq(self, value.builder) && self.state.borrow().in_scope[value.id];
        self.require(visible, || "a value is used outside its block; use a variable".into());
        Value { builder: self, id: value.id, ty: value.ty }
    }

    pub(crate) fn operand(&self, operand: impl Operand) -> Value<'_> {
        operand.into_value(self)
    }

    /// `operand` as a `ty`, repeated if it is a lane of one.
    pub(crate) fn typed(&self, operand: impl Operand, ty: Type, role: &str) -> Id {
        let mut value = self.operand(operand);
        if ty.space.is_none() && value.ty == ty.vector(1) {
            value = value.splat(ty.lanes);
        }
        self.require(value.ty == ty, || format!("{role} needs {ty}, not {}", value.ty));
        value.id
    }
}
