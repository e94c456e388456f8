//! Turns a function, and all that it calls, into the register form.
//!
//! It checks as much of the typing as keeps registers and jumps within bounds.

mod arithmetic;
mod execution;
mod image;

use std::collections::HashMap;

pub use arithmetic::{converts, supports_function};
use spirv::{BuiltIn, Op, StorageClass};

use crate::{
    Error, Result,
    code::{self, Access, Code, Register, Step},
    instruction::Instruction,
    malformed,
    module::{Global, Module},
    operations,
    program::{Symbol, Symbols},
    types::{Data, Type},
    unsupported,
};

const MAX_CALL_DEPTH: usize = 64;
/// In bytes.
const MAX_PRIVATE_ARRAY: usize = 1 << 16;

/// Whether a function's body may hold `op`.
pub fn supports(op: Op) -> bool {
    operations::instruction(op).is_some()
        || execution::supports(op)
        || image::supports(op)
        || matches!(
            op,
            Op::Label
                | Op::Branch
                | Op::BranchConditional
                | Op::Return
                | Op::ReturnValue
                | Op::FunctionCall
                | Op::Variable
                | Op::Load
                | Op::Store
                | Op::InBoundsPtrAccessChain
                | Op::ExtInst
                | Op::CompositeExtract
                | Op::CompositeInsert
                | Op::VectorShuffle
        )
}

/// The code of `function`, and where its parameters go.
pub fn decode(symbols: &Symbols, function: Symbol) -> Result<(Code, Vec<Value>)> {
    let code = Code { registers: vec![0; code::RESERVED], ..Code::default() };
    let mut decoder = Decoder { symbols, code, values: HashMap::new(), routines: HashMap::new() };
    let routine = decoder.routine(function, 0)?;
    decoder.code.entry = decoder.code.labels[routine.label as usize];
    Ok((decoder.code, routine.parameters))
}

#[derive(Debug, Clone, Copy)]
pub struct Value {
    pub register: Register,
    pub ty: Type,
}

impl Value {
    /// What its registers hold. Those of a private or built-in variable hold its contents.
    pub fn data(self) -> Data {
        match self.ty {
            Type::Data(data)
            | Type::Pointer(StorageClass::Function | StorageClass::Input, data) => data,
            Type::Structure { lanes, .. } => Data { float: false, bits: 64, lanes },
            _ => Data { float: false, bits: 64, lanes: 1 },
        }
    }

    fn lanes(self) -> u8 {
        self.data().lanes
    }

    fn is_variable(self) -> bool {
        matches!(
            self.ty,
            Type::Pointer(StorageClass::Function | StorageClass::Input, _) | Type::Structure { .. }
        )
    }

    /// Its first register, given that `lanes` of them are to be used.
    fn of(self, lanes: u8) -> Result<Register> {
        if self.lanes() == lanes {
            Ok(self.register)
        } else {
            malformed("operands differ in their number of lanes")
        }
    }

    /// How `value` is moved through this pointer.
    fn access(self, value: Value) -> Result<Access> {
        match self.ty {
            Type::Pointer(
                class @ (StorageClass::CrossWorkgroup
                | StorageClass::Workgroup
                | StorageClass::UniformConstant
                | StorageClass::Generic),
                data,
            ) if value.ty == Type::Data(data) && data.bits > 1 => Ok(Access {
                pointer: self.register,
                lane_size: data.lane_size(),
                lanes: data.lanes,
                local: class == StorageClass::Workgroup,
            }),
            ty => unsupported(format!("an access to {:?} through {ty:?}", value.ty)),
        }
    }
}

#[derive(Clone)]
struct Routine {
    label: u32,
    link: Register,
    parameters: Vec<Value>,
    result: Value,
}

/// The function being decoded.
struct Frame<'a> {
    module: &'a Module,
    index: usize,
    routine: Routine,
    labels: HashMap<u32, u32>,
    callees: HashMap<u32, Routine>,
}

struct Decoder<'a> {
    symbols: &'a Symbols<'a>,
    code: Code,
    values: HashMap<Symbol, Value>,
    routines: HashMap<Symbol, Routine>,
}

impl Decoder<'_> {
    fn allocate(&mut self, ty: Type, bits: u64) -> Value {
        let value = Value { register: self.code.registers.len() as Register, ty };
        self.code.registers.extend((0..value.lanes()).map(|_| bits));
        value
    }

    fn define(&mut self, symbol: Symbol, ty: Type) -> Value {
        let value = self.allocate(ty, 0);
        self.values.insert(symbol, value);
        value
    }

    fn label(&mut self) -> u32 {
        self.code.labels.push(self.code.steps.len());
        self.code.labels.len() as u32 - 1
    }

    fn routine(&mut self, symbol: Symbol, depth: usize) -> Result<Routine> {
        let (symbol @ (index, _), function) = self.symbols.resolve(symbol)?;
        if let Some(routine) = self.routines.get(&symbol) {
            return Ok(routine.clone());
        }
        if depth == MAX_CALL_DEPTH {
            return unsupported(format!("recursion, or calls {MAX_CALL_DEPTH} deep"));
        }
        let (mut labels, mut callees) = (HashMap::new(), HashMap::new());
        for it in &function.body {
            match it.op {
                Op::FunctionCall => {
                    _ = callees.insert(it.word(2)?, self.routine((index, it.word(2)?), depth + 1)?)
                }
                Op::Label => _ = labels.insert(it.word(0)?, self.label()),
                _ => {}
            }
        }
        let last = function.body.last().map(|it| it.op);
        if !matches!(last, Some(Op::Return | Op::ReturnValue | Op::Branch | Op::BranchConditional))
        {
            return malformed("a function's last block has no end");
        }
        let routine = Routine {
            label: self.label(),
            link: self.allocate(Type::Void, code::FINISHED).register,
            parameters: function
                .parameters
                .iter()
                .map(|&(id, ty)| self.define((index, id), in_memory(ty)))
                .collect(),
            result: self.allocate(in_memory(function.result), 0),
        };
        let frame = Frame { module: self.symbols.modules[index], index, routine, labels, callees };
        for it in &function.body {
            self.instruction(&frame, it)?;
        }
        self.routines.insert(symbol, frame.routine.clone());
        Ok(frame.routine)
    }

    /// An operand, which may be a variable.
    fn place(&mut self, f: &Frame, id: u32) -> Result<Value> {
        if let Some(&value) = self.values.get(&(f.index, id)) {
            return Ok(value);
        }
        let value = match (f.module.globals.get(&id), f.module.built_ins.get(&id)) {
            (Some(&Global::Constant(data, bits)), _) => self.allocate(Type::Data(data), bits),
            (Some(Global::Sampler(sampler)), _) => self.allocate(Type::Sampler, sampler.bits()),
            (Some(Global::Vector(data, lanes)), _) => {
                let value = self.allocate(Type::Data(*data), 0);
                self.code.registers[value.register as usize..].copy_from_slice(lanes);
                value
            }
            (
                Some(&Global::Variable(ty @ Type::Pointer(StorageClass::Input, data))),
                Some(&name),
            ) => Value { register: built_in(name, data.lanes)?, ty },
            (
                Some(&Global::Variable(
                    ty @ Type::ArrayPointer(StorageClass::Workgroup, data, length),
                )),
                _,
            ) => {
                let value = self.allocate(ty, 0);
                self.code.local_arrays.push((value.register, data.size() * length));
                value
            }
            (Some(&Global::Initialized(ty, _)), _) => {
                let storage =
                    self.code.storage.push_mut(self.symbols.arrays[&(f.index, id)].clone());
                let address = storage.as_ptr().expose_provenance();
                self.allocate(ty, address as u64)
            }
            (Some(Global::Array(_)), _) => return unsupported("an array as a value"),
            (Some(Global::Variable(ty)), _) => return unsupported(format!("OpVariable of {ty:?}")),
            (None, _) => return malformed(format!("%{id} is not a value")),
        };
        self.values.insert((f.index, id), value);
        Ok(value)
    }

    fn operand(&mut self, f: &Frame, it: &Instruction, index: usize) -> Result<Value> {
        let value = self.place(f, it.word(index)?)?;
        if value.is_variable() {
            return unsupported(format!("Op{:?} on the address of a private variable", it.op));
        }
        Ok(value)
    }

    fn push(&mut self, step: Step) {
        self.code.steps.push(step);
    }

    fn copy(&mut self, to: Value, from: Value) -> Result<()> {
        self.push(Step::Copy { to: to.register, from: from.of(to.lanes())?, lanes: to.lanes() });
        Ok(())
    }

    fn instruction(&mut self, f: &Frame, it: &Instruction) -> Result<()> {
        let label = |index| {
            let id = it.word(index)?;
            f.labels
                .get(&id)
                .copied()
                .ok_or_else(|| Error::Malformed(format!("%{id} is not a label")))
        };
        match it.op {
            Op::Label => self.code.labels[label(0)? as usize] = self.code.steps.len(),
            Op::Branch => self.push(Step::Jump(label(0)?)),
            Op::BranchConditional => {
                let condition = self.operand(f, it, 0)?.of(1)?;
                self.push(Step::Branch { condition, yes: label(1)?, no: label(2)? });
            }
            Op::Return => self.push(Step::Return { link: f.routine.link }),
            Op::ReturnValue => {
                let value = self.operand(f, it, 0)?;
                self.copy(f.routine.result, value)?;
                self.push(Step::Return { link: f.routine.link });
            }
            Op::Store => {
                let (pointer, value) = (self.place(f, it.word(0)?)?, self.operand(f, it, 1)?);
                match pointer.ty {
                    Type::Pointer(StorageClass::Function, _) => self.copy(pointer, value)?,
                    _ => self
                        .push(Step::Store { from: value.register, access: pointer.access(value)? }),
                }
            }
            Op::ImageWrite => {
                let colour = self.operand(f, it, 2)?;
                self.image(f, it, colour)?;
            }
            op if execution::is_action(op) => self.action(f, it)?,
            _ => {
                let (symbol, ty) = ((f.index, it.word(1)?), f.module.ty(it.word(0)?)?);
                if let Some(member) = self.member(f, it)? {
                    self.values.insert(symbol, member);
                    return Ok(());
                }
                if matches!(ty, Type::Structure { .. }) {
                    return unsupported(format!("Op{:?} of a structure", it.op));
                }
                let ty = if it.op == Op::Variable { ty } else { in_memory(ty) };
                match self.shared(f, it, ty)? {
                    Some(register) => _ = self.values.insert(symbol, Value { register, ty }),
                    None => {
                        let result = self.define(symbol, ty);
                        self.expression(f, it, result)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// What an access chain into a structure gives: some of its registers, which can only be loaded.
    fn member(&mut self, f: &Frame, it: &Instruction) -> Result<Option<Value>> {
        let (Op::InBoundsPtrAccessChain, &[_, _, base, first, member]) = (it.op, &it.words[..])
        else {
            return Ok(None);
        };
        let Value { register, ty: Type::Structure { index, .. } } = self.place(f, base)? else {
            return Ok(None);
        };
        let members = &f.module.structures[index];
        match [first, member].map(|id| f.module.globals.get(&id)) {
            [Some(Global::Constant(_, 0)), Some(&Global::Constant(_, at))]
                if at < members.len() as u64 =>
            {
                let before = members[..at as usize].iter().map(|it| Register::from(it.lanes));
                let ty = Type::Pointer(StorageClass::Input, members[at as usize]);
                Ok(Some(Value { register: register + before.sum::<Register>(), ty }))
            }
            _ => unsupported("OpInBoundsPtrAccessChain with these indexes"),
        }
    }

    /// The registers that hold an instruction's result already, so that it needs no step. They
    /// cannot change between the instruction and a use, since a definition dominates its uses.
    fn shared(&mut self, f: &Frame, it: &Instruction, ty: Type) -> Result<Option<Register>> {
        let Type::Data(result) = ty else { return Ok(None) };
        let source = match (it.op, it.words.len()) {
            (Op::CompositeExtract, 4) => lane(self.operand(f, it, 2)?, it.word(3)?)?,
            (Op::Bitcast | Op::UConvert, 3) => self.operand(f, it, 2)?,
            (Op::Load, _) => match self.place(f, it.word(2)?)? {
                built_in @ Value { ty: Type::Pointer(StorageClass::Input, _), .. } => built_in,
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let fits = source.lanes() == result.lanes && source.data().bits <= result.bits;
        Ok(fits.then_some(source.register))
    }

    fn expression(&mut self, f: &Frame, it: &Instruction, result: Value) -> Result<()> {
        let to = result.register;
        match (it.op, it.words.len()) {
            (Op::Variable, 3) if result.is_variable() => {}
            (Op::Variable, 3) => match result.ty {
                Type::ArrayPointer(StorageClass::Function, data, length)
                    if data.size() * length <= MAX_PRIVATE_ARRAY =>
                {
                    self.code.private_arrays.push((to, data.size() * length))
                }
                ty => return unsupported(format!("OpVariable of {ty:?}")),
            },
            (Op::Load, _) => match self.place(f, it.word(2)?)? {
                variable if variable.is_variable() => self.copy(result, variable)?,
                pointer => self.push(Step::Load { to, access: pointer.access(result)? }),
            },
            (Op::InBoundsPtrAccessChain, count @ (4 | 5)) => {
                let (base, index) = (self.operand(f, it, 2)?, self.operand(f, it, count - 1)?);
                let first = self.operand(f, it, 3)?.register;
                let constant =
                    matches!(f.module.globals.get(&it.word(3)?), Some(Global::Constant(..)));
                let element = match (base.ty, count) {
                    (Type::Pointer(_, element), 4) => element,
                    (Type::ArrayPointer(_, element, _), 5)
                        if constant && self.code.registers[first as usize] == 0 =>
                    {
                        element
                    }
                    _ => return unsupported("OpInBoundsPtrAccessChain with these indexes"),
                };
                self.push(Step::Element {
                    to,
                    pointer: base.register,
                    index: index.of(1)?,
                    index_bits: index.data().bits,
                    stride: element.size() as u8,
                });
            }
            (op, _) if execution::supports(op) => self.execution(f, it, result)?,
            (op, _) if image::supports(op) => self.image(f, it, result)?,
            (Op::ExtInst, _) => self.library(f, it, result)?,
            (Op::CompositeInsert, 5) => {
                let (value, vector) = (self.operand(f, it, 2)?, self.operand(f, it, 3)?);
                self.copy(result, vector)?;
                self.copy(lane(result, it.word(4)?)?, value)?;
            }
            (Op::VectorShuffle, count) if count == 4 + usize::from(result.lanes()) => {
                let (first, second) = (self.operand(f, it, 2)?, self.operand(f, it, 3)?);
                for (&chosen, at) in it.rest(4).iter().zip(0..) {
                    let source = match chosen.checked_sub(first.lanes().into()) {
                        // The lane is undefined.
                        _ if chosen == u32::MAX => continue,
                        None => lane(first, chosen)?,
                        Some(chosen) => lane(second, chosen)?,
                    };
                    self.copy(lane(result, at)?, source)?;
                }
            }
            (Op::FunctionCall, count) => {
                let callee = &f.callees[&it.word(2)?];
                if count != 3 + callee.parameters.len() {
                    return malformed("a call has the wrong number of arguments");
                }
                for (&parameter, index) in callee.parameters.iter().zip(3..) {
                    let argument = self.operand(f, it, index)?;
                    self.copy(parameter, argument)?;
                }
                self.push(Step::Call { label: callee.label, link: callee.link });
                self.copy(result, callee.result)?;
            }
            (op, _) => match operations::instruction(op) {
                Some(operation) => self.compute(f, it, 2, operation, result)?,
                None => return unsupported(format!("Op{op:?} with these operands")),
            },
        }
        Ok(())
    }
}

/// The type of a value that is no variable. A private pointer then points into an array, which is in
/// memory as any other.
fn in_memory(ty: Type) -> Type {
    match ty {
        Type::Pointer(StorageClass::Function, data) => Type::Pointer(StorageClass::Generic, data),
        _ => ty,
    }
}

fn lane(vector: Value, lane: u32) -> Result<Value> {
    if lane >= vector.lanes().into() {
        return malformed(format!("there is no lane {lane}"));
    }
    Ok(Value {
        register: vector.register + lane,
        ty: Type::Data(Data { lanes: 1, ..vector.data() }),
    })
}

fn built_in(name: BuiltIn, lanes: u8) -> Result<Register> {
    Ok(match (name, lanes) {
        (BuiltIn::GlobalInvocationId, 3) => code::GLOBAL_ID,
        (BuiltIn::LocalInvocationId, 3) => code::LOCAL_ID,
        (BuiltIn::WorkgroupId, 3) => code::GROUP_ID,
        (BuiltIn::GlobalSize, 3) => code::GLOBAL_SIZE,
        (BuiltIn::WorkgroupSize, 3) => code::LOCAL_SIZE,
        (BuiltIn::NumWorkgroups, 3) => code::GROUP_COUNT,
        (BuiltIn::GlobalOffset, 3) => code::GLOBAL_OFFSET,
        (BuiltIn::EnqueuedWorkgroupSize, 3) => code::ENQUEUED_SIZE,
        (BuiltIn::SubgroupId, 1) => code::SUB_GROUP_ID,
        (BuiltIn::NumSubgroups, 1) => code::SUB_GROUP_COUNT,
        (BuiltIn::SubgroupLocalInvocationId, 1) => code::SUB_GROUP_LOCAL_ID,
        (BuiltIn::SubgroupSize, 1) => code::SUB_GROUP_ITEMS,
        (BuiltIn::SubgroupMaxSize, 1) => code::SUB_GROUP_MOST_ITEMS,
        (BuiltIn::WorkDim, 1) => code::DIMENSIONS,
        _ => return unsupported(format!("the built-in {name:?}")),
    })
}
