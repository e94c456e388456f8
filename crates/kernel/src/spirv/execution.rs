//! Atomics, collectives, arrays and `printf` in SPIR-V.

use rspirv::{
    dr::{InsertPoint, Instruction, Operand},
    spirv::{
        self, BuiltIn, Capability, Decoration, GroupOperation, MemorySemantics as Semantics, Op,
        OpenclStd100Op as Std, StorageClass, Word,
    },
};

use super::{IN_ORDER, Writer, class};
use crate::{
    Array, Atomic, Combine, Group, Order, Scalar, Scope, Space, Span, Type,
    ir::{Action, AtomicAccess, Definition, Id, Operation, Piece, SubGroupQuery},
};

const ALL_MEMORY: Semantics = Semantics::WORKGROUP_MEMORY.union(Semantics::CROSS_WORKGROUP_MEMORY);

impl Writer {
    pub(super) fn operation(&mut self, f: &Definition, ty: Type, operation: &Operation) -> Word {
        match *operation {
            Operation::Atomic(op, ref access) => {
                let mut operands = self.atomic_operands(f, access);
                if op.operands() == 2 {
                    operands.swap(3, 4);
                    operands.insert(3, self.word(0));
                }
                let old =
                    self.emit(atomic(op, ty.scalar), ty.with(ty.scalar.unsigned()), &operands);
                if ty.scalar.is_float() { self.emit(Op::Bitcast, ty, &[old]) } else { old }
            }
            Operation::SetFlag(ref access) => {
                let operands = self.atomic_operands(f, access);
                self.emit(Op::AtomicFlagTestAndSet, ty, &operands[..3])
            }
            Operation::Combine { group, how, span, value } => {
                let span = match span {
                    Span::Reduce => GroupOperation::Reduce,
                    Span::Inclusive => GroupOperation::InclusiveScan,
                    Span::Exclusive => GroupOperation::ExclusiveScan,
                };
                let (group, value) = (self.group(group), self.values[&value]);
                let operands = vec![Operand::IdRef(group), span.into(), Operand::IdRef(value)];
                let result = self.ty(ty);
                self.instruction(combination(how, ty.scalar), Some(result), operands)
            }
            Operation::Broadcast { group, value, from } => {
                let operands = [self.group(group), self.values[&value], self.values[&from]];
                self.emit(Op::GroupBroadcast, ty, &operands)
            }
            Operation::Vote { group, all, value } => {
                let operands = [self.group(group), self.values[&value]];
                self.emit(if all { Op::GroupAll } else { Op::GroupAny }, ty, &operands)
            }
            Operation::SubGroup(query) => self.built_in(built_in(query), ty),
            Operation::Array(ref array) => {
                let variable = self.array(array);
                self.first_element(ty, variable)
            }
            Operation::PrivateArray { length } => {
                let pointer = self.array_pointer(ty, length).1;
                let variable = self.function_variable(pointer);
                self.first_element(ty, variable)
            }
            Operation::Generic(pointer) => self.apply(Op::PtrCastToGeneric, ty, &[pointer]),
            Operation::Cast(pointer) => self.bitcast(pointer, f.values[pointer], ty),
            Operation::Narrow(pointer) => {
                let space = class(ty.space.expect("it is a pointer"));
                let (result, pointer) = (self.ty(ty), Operand::IdRef(self.values[&pointer]));
                self.instruction(
                    Op::GenericCastToPtrExplicit,
                    Some(result),
                    vec![pointer, space.into()],
                )
            }
            Operation::IsNull(pointer) => {
                let of = self.ty(f.values[pointer]);
                let both = [self.values[&pointer], self.global(Op::ConstantNull, of, vec![])];
                let both = both.map(|it| self.emit(Op::ConvertPtrToU, Type::U64, &[it]));
                self.emit(Op::IEqual, ty, &both)
            }
            Operation::Member { parameter, index } => {
                let path = [self.parameters[parameter], self.word(0), self.word(index)];
                let member =
                    self.emit(Op::InBoundsPtrAccessChain, ty.pointer(Space::Private), &path);
                self.emit(Op::Load, ty, &[member])
            }
            Operation::Pointer(address) => self.apply(Op::ConvertUToPtr, ty, &[address]),
            Operation::Print(ref pieces) => {
                let operands = pieces.iter().map(|piece| match piece {
                    Piece::Value(id) => self.values[id],
                    Piece::Text(text) => {
                        let bytes = text.bytes().chain([0]).map(u64::from);
                        let text = Array::new(Type::U8.pointer(Space::Constant), bytes);
                        let variable = self.array(&text);
                        self.first_element(text.pointer, variable)
                    }
                });
                let operands: Vec<_> = operands.collect();
                self.library(Std::printf, Some(ty), &operands, None)
            }
            Operation::ReadImage { image, sampler, at } => {
                self.read_image(f, ty, image, sampler, at)
            }
            Operation::QueryImage { image, what } => self.query_image(f, image, what),
            Operation::ReadBindless { pixel, level } => self.read_bindless(ty, pixel, level),
            Operation::Clock(scope) => {
                if !self.capabilities.contains(&Capability::ShaderClockKHR) {
                    self.b.extension("SPV_KHR_shader_clock");
                }
                self.need(Capability::ShaderClockKHR);
                let scope = self.scope(scope);
                self.emit(Op::ReadClockKHR, ty, &[scope])
            }
        }
    }

    pub(super) fn action(&mut self, f: &Definition, action: &Action) {
        let (op, operands) = match *action {
            Action::AtomicStore(ref access) => (Op::AtomicStore, self.atomic_operands(f, access)),
            Action::ClearFlag(ref access) => {
                (Op::AtomicFlagClear, self.atomic_operands(f, access)[..3].into())
            }
            Action::Fence(order, scope) => {
                (Op::MemoryBarrier, vec![self.scope(scope), self.semantics(order, ALL_MEMORY)])
            }
            Action::WriteImage { image, at, texel } => (
                Op::ImageWrite,
                vec![self.parameters[image], self.values[&at], self.values[&texel]],
            ),
            Action::WriteBindless { pixel, texel } => {
                let image = self.unsampled(pixel, crate::Access::Write);
                (Op::ImageWrite, vec![image, self.values[&pixel.at], self.values[&texel]])
            }
            Action::SubGroupBarrier => {
                let scope = self.scope(Scope::SubGroup);
                (Op::ControlBarrier, vec![scope, scope, self.semantics(Order::SeqCst, ALL_MEMORY)])
            }
            Action::AsyncCopy { to, from, count, stride } => {
                let (scope, event) = (self.scope(Scope::WorkGroup), self.b.type_event());
                let none = self.global(Op::ConstantNull, event, vec![]);
                let one = self.constant(Type::U64, 1, None);
                let stride = stride.map_or(one, |id| self.values[&id]);
                let [to, from, count] = [to, from, count].map(|id| self.values[&id]);
                let operands = [scope, to, from, count, stride, none].map(Operand::IdRef);
                let copy = self.instruction(Op::GroupAsyncCopy, Some(event), operands.into());
                let pointer = self.b.type_pointer(None, StorageClass::Function, event);
                let list = self.function_variable(pointer);
                self.b.store(list, copy, None, []).expect(IN_ORDER);
                (Op::GroupWaitEvents, vec![scope, self.word(1), list])
            }
        };
        self.instruction(op, None, operands.into_iter().map(Operand::IdRef).collect());
    }

    pub(super) fn instruction(
        &mut self,
        op: Op,
        result: Option<Word>,
        operands: Vec<Operand>,
    ) -> Word {
        let id = self.b.id();
        let instruction = Instruction::new(op, result, result.map(|_| id), operands);
        self.b.insert_into_block(InsertPoint::End, instruction).expect(IN_ORDER);
        id
    }

    /// Variables stand at the start of a function's first block.
    fn function_variable(&mut self, pointer: Word) -> Word {
        let (id, class) = (self.b.id(), vec![StorageClass::Function.into()]);
        let function = self.b.selected_function().expect(IN_ORDER);
        let first = &mut self.b.module_mut().functions[function].blocks[0];
        first
            .instructions
            .insert(0, Instruction::new(Op::Variable, Some(pointer), Some(id), class));
        id
    }

    /// The type of an array whose elements `ty` points to, and that of a pointer to the array.
    pub(super) fn array_pointer(&mut self, ty: Type, length: u32) -> (Word, Word) {
        let (element, length) = (self.ty(ty.pointee()), self.word(length));
        let array = self.b.type_array(element, length);
        (array, self.b.type_pointer(None, class(ty.space.expect("it is a pointer")), array))
    }

    pub(super) fn first_element(&mut self, ty: Type, array: Word) -> Word {
        let zero = self.constant(Type::U64, 0, None);
        self.emit(Op::InBoundsPtrAccessChain, ty, &[array, zero, zero])
    }

    /// The variable that holds `array`.
    pub(super) fn array(&mut self, array: &Array) -> Word {
        let ty = array.pointer;
        if let Some(&(_, variable)) = self.arrays.iter().find(|(known, _)| known.is(array)) {
            return variable;
        }
        let (whole, pointer) = self.array_pointer(ty, array.bits.len() as u32);
        let elements = array.bits.iter().map(|&bits| self.constant(ty.pointee(), bits, None));
        let elements = elements.map(Operand::IdRef).collect();
        let initial = Operand::IdRef(self.global(Op::ConstantComposite, whole, elements));
        let space = ty.space.expect("it is a pointer");
        let variable = self.global(Op::Variable, pointer, vec![class(space).into(), initial]);
        match &array.name {
            Some(name) => self.show_to_host(variable, name),
            None => self.b.name(variable, format!("array{variable}")),
        }
        let alignment = Operand::LiteralBit32(ty.scalar.size() as u32);
        self.b.decorate(variable, Decoration::Alignment, [alignment]);
        if space == Space::Constant {
            self.b.decorate(variable, Decoration::Constant, []);
        }
        self.arrays.push((array.clone(), variable));
        variable
    }

    /// Some drivers look a variable up among the exported symbols, and others by the decoration
    /// that SYCL compilers give a `device_global`.
    fn show_to_host(&mut self, variable: Word, name: &str) {
        if !self.capabilities.contains(&Capability::GlobalVariableHostAccessINTEL) {
            self.need(Capability::GlobalVariableHostAccessINTEL);
            self.b.extension("SPV_INTEL_global_variable_host_access");
        }
        self.b.name(variable, name);
        self.link(variable, name, spirv::LinkageType::Export);
        let access = spirv::HostAccessQualifier::ReadWriteINTEL.into();
        let operands = [access, Operand::LiteralString(name.into())];
        self.b.decorate(variable, Decoration::HostAccessINTEL, operands);
    }

    /// The pointer, the scope, the semantics, and then the values.
    fn atomic_operands(&mut self, f: &Definition, access: &AtomicAccess) -> Vec<Word> {
        let pointer = f.values[access.pointer];
        if pointer.scalar.size() == 8 {
            self.need(Capability::Int64Atomics);
        }
        let (widest, memory) = match pointer.space {
            Some(Space::Local) => (Scope::WorkGroup, Semantics::WORKGROUP_MEMORY),
            _ => (Scope::Device, Semantics::CROSS_WORKGROUP_MEMORY),
        };
        let (order, scope) = access.ordering.unwrap_or((Order::Relaxed, widest));
        let first =
            [self.integral(f, access.pointer), self.scope(scope), self.semantics(order, memory)];
        first.into_iter().chain(access.operands.iter().map(|&id| self.integral(f, id))).collect()
    }

    /// A float as its bits, or a pointer to one as a pointer to those. OpenCL's environment allows
    /// atomic instructions only on integers.
    fn integral(&mut self, f: &Definition, id: Id) -> Word {
        match f.values[id] {
            ty if ty.scalar.is_float() => {
                self.apply(Op::Bitcast, ty.with(ty.scalar.unsigned()), &[id])
            }
            _ => self.values[&id],
        }
    }

    fn semantics(&mut self, order: Order, memory: Semantics) -> Word {
        let semantics = match order {
            Order::Relaxed => Semantics::empty(),
            Order::Acquire => Semantics::ACQUIRE | memory,
            Order::Release => Semantics::RELEASE | memory,
            Order::AcqRel => Semantics::ACQUIRE_RELEASE | memory,
            Order::SeqCst => Semantics::SEQUENTIALLY_CONSISTENT | memory,
        };
        self.word(semantics.bits())
    }

    fn scope(&mut self, scope: Scope) -> Word {
        self.word(match scope {
            Scope::SubGroup => spirv::Scope::Subgroup,
            Scope::WorkGroup => spirv::Scope::Workgroup,
            Scope::Device => spirv::Scope::Device,
            Scope::System => spirv::Scope::CrossDevice,
        } as u32)
    }

    fn group(&mut self, group: Group) -> Word {
        self.need(Capability::Groups);
        self.scope(if group == Group::Work { Scope::WorkGroup } else { Scope::SubGroup })
    }
}

fn atomic(op: Atomic, scalar: Scalar) -> Op {
    match op {
        Atomic::Load => Op::AtomicLoad,
        Atomic::Increment => Op::AtomicIIncrement,
        Atomic::Decrement => Op::AtomicIDecrement,
        Atomic::Exchange => Op::AtomicExchange,
        Atomic::Add => Op::AtomicIAdd,
        Atomic::Sub => Op::AtomicISub,
        Atomic::Min if scalar.is_signed() => Op::AtomicSMin,
        Atomic::Min => Op::AtomicUMin,
        Atomic::Max if scalar.is_signed() => Op::AtomicSMax,
        Atomic::Max => Op::AtomicUMax,
        Atomic::And => Op::AtomicAnd,
        Atomic::Or => Op::AtomicOr,
        Atomic::Xor => Op::AtomicXor,
        Atomic::CompareExchange => Op::AtomicCompareExchange,
        // SPIR-V gives it the meaning of the strong one, so it needs no loop.
        Atomic::CompareExchangeWeak => Op::AtomicCompareExchangeWeak,
    }
}

fn combination(how: Combine, scalar: Scalar) -> Op {
    let [float, signed, unsigned] = match how {
        Combine::Add => [Op::GroupFAdd, Op::GroupIAdd, Op::GroupIAdd],
        Combine::Min => [Op::GroupFMin, Op::GroupSMin, Op::GroupUMin],
        Combine::Max => [Op::GroupFMax, Op::GroupSMax, Op::GroupUMax],
    };
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

fn built_in(query: SubGroupQuery) -> BuiltIn {
    match query {
        SubGroupQuery::Id => BuiltIn::SubgroupId,
        SubGroupQuery::LocalId => BuiltIn::SubgroupLocalInvocationId,
        SubGroupQuery::Size => BuiltIn::SubgroupSize,
        SubGroupQuery::MaxSize => BuiltIn::SubgroupMaxSize,
        SubGroupQuery::Count => BuiltIn::NumSubgroups,
    }
}
