//! The lowering to SPIR-V.

mod bindless;
mod builtins;
mod conversions;
mod execution;
mod images;

use std::collections::{BTreeMap, HashMap};

use rspirv::{
    binary::Assemble,
    dr::{self, InsertPoint, Instruction, Operand},
    spirv::{
        AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
        FunctionControl, FunctionParameterAttribute, LinkageType, MemoryModel, MemorySemantics, Op,
        Scope, SourceLanguage, StorageClass, Word,
    },
};

use crate::{
    Array, Module, Scalar, Space, Type,
    ir::{Binary, Definition, Expression, Id, Kind, Query, Statement},
};

const IN_ORDER: &str = "functions and blocks are opened and closed in order";

pub fn lower(module: &Module) -> Vec<u8> {
    // A default builder would start at the ID 0, which is not allowed.
    let mut w = Writer { b: dr::Builder::new(), ..Writer::default() };
    w.b.set_version(1, 0);
    w.b.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
    for capability in
        [Capability::Addresses, Capability::Kernel, Capability::Linkage, Capability::Int64]
    {
        w.need(capability);
    }
    for variable in &module.variables {
        w.array(variable);
    }
    w.functions = module.definitions.iter().map(|_| w.b.id()).collect();
    let mut functions: Vec<_> = module.definitions.iter().zip(w.functions.clone()).collect();
    // Declarations come before definitions.
    functions.sort_by_key(|(definition, _)| definition.kind != Kind::Import);
    for &(definition, id) in &functions {
        w.function(definition, id);
    }
    if w.built_ins.contains_key(&BuiltIn::EnqueuedWorkgroupSize) {
        // Without this, Intel's CPU driver takes the module for OpenCL C 1.2, and cannot build it.
        w.b.source(SourceLanguage::OpenCL_C, 200_000, None, None::<String>);
    }
    let interface: Vec<_> = w.built_ins.values().copied().collect();
    for (kernel, id) in functions.into_iter().filter(|(it, _)| it.kind == Kind::Kernel) {
        w.b.entry_point(ExecutionModel::Kernel, id, &kernel.signature.name, &interface);
        w.b.execution_mode(id, ExecutionMode::ContractionOff, []);
        if let Some(size) = kernel.signature.required_size {
            w.b.execution_mode(id, ExecutionMode::LocalSize, size);
        }
    }
    w.b.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}

#[derive(Default)]
struct Writer {
    b: dr::Builder,
    capabilities: Vec<Capability>,
    types: HashMap<Type, Word>,
    constants: HashMap<(Word, u64, Option<u32>), Word>,
    built_ins: BTreeMap<BuiltIn, Word>,
    /// The import of `OpenCL.std`.
    library: Option<Word>,
    functions: Vec<Word>,
    arrays: Vec<(Array, Word)>,
    // Those of the current function.
    parameters: Vec<Word>,
    variables: Vec<Word>,
    values: HashMap<Id, Word>,
}

impl Writer {
    fn need(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
            self.b.capability(capability);
        }
    }

    fn ty(&mut self, ty: Type) -> Word {
        if let Some(&id) = self.types.get(&ty) {
            return id;
        }
        let bits = ty.scalar.size() as u32 * 8;
        match ty.scalar {
            Scalar::I8 | Scalar::U8 => self.need(Capability::Int8),
            Scalar::I16 | Scalar::U16 => self.need(Capability::Int16),
            Scalar::F16 => self.need(Capability::Float16Buffer),
            Scalar::F64 => self.need(Capability::Float64),
            _ => {}
        }
        if ty.space == Some(Space::Generic) {
            self.need(Capability::GenericPointer);
        }
        if ty.lanes > 4 {
            self.need(Capability::Vector16);
        }
        let id = match (ty.space, ty.lanes, ty.scalar) {
            (Some(space), ..) => self.pointer(class(space), ty.pointee()),
            (_, 1, Scalar::Bool) => self.b.type_bool(),
            (_, 1, scalar) if scalar.is_float() => self.b.type_float(bits, None),
            (_, 1, _) => self.b.type_int(bits, 0),
            (_, lanes, _) => {
                let lane = self.ty(ty.vector(1));
                self.b.type_vector(lane, lanes.into())
            }
        };
        self.types.insert(ty, id);
        id
    }

    fn pointer(&mut self, class: StorageClass, to: Type) -> Word {
        let to = self.ty(to);
        self.b.type_pointer(None, class, to)
    }

    /// A structure is passed as a pointer to a private copy.
    fn structure(&mut self, members: &[Type]) -> Word {
        let members: Vec<_> = members.iter().map(|&ty| self.ty(ty)).collect();
        let structure = self.b.type_struct(members);
        self.b.type_pointer(None, StorageClass::Function, structure)
    }

    fn result(&mut self, ty: Option<Type>) -> Word {
        match ty {
            Some(ty) => self.ty(ty),
            None => self.b.type_void(),
        }
    }

    fn global(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.b.id();
        self.b.insert_types_global_values(
            InsertPoint::End,
            Instruction::new(op, Some(ty), Some(id), operands),
        );
        id
    }

    /// A vector has the same bits in every lane.
    fn constant(&mut self, ty: Type, bits: u64, specialization: Option<u32>) -> Word {
        let key = (self.ty(ty), bits, specialization);
        if let Some(&id) = self.constants.get(&key) {
            return id;
        }
        let numbers = [Op::Constant, Op::SpecConstant];
        let (ops, operands) = match ty.scalar {
            _ if ty.lanes > 1 => {
                let lane = Operand::IdRef(self.constant(ty.vector(1), bits, None));
                ([Op::ConstantComposite; 2], vec![lane; ty.lanes.into()])
            }
            Scalar::Bool if bits == 0 => ([Op::ConstantFalse, Op::SpecConstantFalse], vec![]),
            Scalar::Bool => ([Op::ConstantTrue, Op::SpecConstantTrue], vec![]),
            scalar if scalar.size() == 8 => (numbers, vec![Operand::LiteralBit64(bits)]),
            _ => (numbers, vec![Operand::LiteralBit32(bits as u32)]),
        };
        let id = self.global(ops[usize::from(specialization.is_some())], key.0, operands);
        if let Some(number) = specialization {
            self.b.set_version(1, 1);
            self.b.decorate(id, Decoration::SpecId, [Operand::LiteralBit32(number)]);
        }
        self.constants.insert(key, id);
        id
    }

    fn word(&mut self, value: u32) -> Word {
        self.constant(Type::U32, value.into(), None)
    }

    fn link(&mut self, id: Word, name: &str, linkage: LinkageType) {
        let operands = [Operand::LiteralString(name.into()), Operand::LinkageType(linkage)];
        self.b.decorate(id, Decoration::LinkageAttributes, operands);
    }

    fn built_in(&mut self, built_in: BuiltIn, ty: Type) -> Word {
        if !self.built_ins.contains_key(&built_in) {
            let pointer = self.pointer(StorageClass::Input, ty);
            let id = self.global(Op::Variable, pointer, vec![StorageClass::Input.into()]);
            // Drivers built on LLVM's translator look for these names.
            let name = format!("__spirv_BuiltIn{built_in:?}");
            self.b.name(id, &name);
            self.link(id, &name, LinkageType::Import);
            self.b.decorate(id, Decoration::BuiltIn, [built_in.into()]);
            self.b.decorate(id, Decoration::Constant, []);
            self.built_ins.insert(built_in, id);
        }
        self.emit(Op::Load, ty, &[self.built_ins[&built_in]])
    }

    fn emit(&mut self, op: Op, ty: impl Into<Option<Type>>, operands: &[Word]) -> Word {
        let (ty, id) = (self.result(ty.into()), self.b.id());
        let operands = operands.iter().copied().map(Operand::IdRef).collect();
        self.b
            .insert_into_block(InsertPoint::End, Instruction::new(op, Some(ty), Some(id), operands))
            .expect(IN_ORDER);
        id
    }

    fn apply(&mut self, op: Op, ty: Type, operands: &[Id]) -> Word {
        let operands: Vec<_> = operands.iter().map(|id| self.values[id]).collect();
        self.emit(op, ty, &operands)
    }

    fn call(&mut self, ty: Option<Type>, function: usize, arguments: &[Id]) -> Word {
        let mut operands = vec![self.functions[function]];
        operands.extend(arguments.iter().map(|id| self.values[id]));
        self.emit(Op::FunctionCall, ty, &operands)
    }

    fn function(&mut self, f: &Definition, id: Word) {
        if f.holds_halves() {
            self.need(Capability::Float16);
        }
        let result = self.result(f.signature.result);
        let parameters = f.signature.parameters.iter().enumerate();
        let parameters =
            Vec::from_iter(parameters.map(|(index, &ty)| match f.opaque.get(&index) {
                Some(&opaque) => self.opaque(opaque),
                None if f.structures.contains_key(&index) => self.structure(&f.structures[&index]),
                None => self.ty(ty),
            }));
        let ty = self.b.type_function(result, parameters.clone());
        match f.kind {
            Kind::Export => self.link(id, &f.signature.name, LinkageType::Export),
            Kind::Import => self.link(id, &f.signature.name, LinkageType::Import),
            // A helper has no name, so that it cannot be taken for a built-in.
            Kind::Kernel | Kind::Helper => {}
        }
        self.b.begin_function(result, Some(id), FunctionControl::NONE, ty).expect(IN_ORDER);
        self.parameters = parameters
            .into_iter()
            .map(|ty| self.b.function_parameter(ty).expect(IN_ORDER))
            .collect();
        for &index in f.structures.keys() {
            let by_value = FunctionParameterAttribute::ByVal.into();
            self.b.decorate(self.parameters[index], Decoration::FuncParamAttr, [by_value]);
        }
        if f.kind != Kind::Import {
            self.b.begin_block(None).expect(IN_ORDER);
            self.variables.clear();
            for &ty in &f.variables {
                let pointer = self.pointer(StorageClass::Function, ty);
                self.variables.push(self.b.variable(pointer, None, StorageClass::Function, None));
            }
            self.statements(f, &f.body).expect(IN_ORDER);
            match f.returned {
                Some(value) => self.b.ret_value(self.values[&value]).expect(IN_ORDER),
                None => self.b.ret().expect(IN_ORDER),
            }
        }
        self.b.end_function().expect(IN_ORDER);
    }

    fn statements(&mut self, f: &Definition, statements: &[Statement]) -> Result<(), dr::Error> {
        for statement in statements {
            match statement {
                Statement::Let(id, expression) => {
                    let value = self.expression(f, f.values[*id], expression);
                    self.values.insert(*id, value);
                }
                Statement::Set(variable, value) => {
                    self.b.store(self.variables[*variable], self.values[value], None, [])?
                }
                Statement::Store(pointer, value) => {
                    self.b.store(self.values[pointer], self.values[value], None, [])?
                }
                &Statement::StorePacked(to, value, rounding) => {
                    self.store_packed(to, value, f.values[value].lanes, rounding)
                }
                Statement::Call(function, arguments) => _ = self.call(None, *function, arguments),
                Statement::Act(action) => self.action(f, action),
                Statement::Barrier => {
                    let semantics = MemorySemantics::SEQUENTIALLY_CONSISTENT
                        | MemorySemantics::WORKGROUP_MEMORY
                        | MemorySemantics::CROSS_WORKGROUP_MEMORY;
                    let [scope, semantics] =
                        [Scope::Workgroup as u32, semantics.bits()].map(|it| self.word(it));
                    self.b.control_barrier(scope, scope, semantics)?;
                }
                Statement::If(condition, then, otherwise) => {
                    let [yes, no, end] = [(); 3].map(|()| self.b.id());
                    self.b.branch_conditional(self.values[condition], yes, no, [])?;
                    self.block(f, yes, then, end)?;
                    self.block(f, no, otherwise, end)?;
                    self.b.begin_block(Some(end))?;
                }
                Statement::While { header, condition, body } => {
                    let [start, again, end] = [(); 3].map(|()| self.b.id());
                    self.b.branch(start)?;
                    self.b.begin_block(Some(start))?;
                    self.statements(f, header)?;
                    self.b.branch_conditional(self.values[condition], again, end, [])?;
                    self.block(f, again, body, start)?;
                    self.b.begin_block(Some(end))?;
                }
            }
        }
        Ok(())
    }

    fn block(
        &mut self,
        f: &Definition,
        label: Word,
        body: &[Statement],
        next: Word,
    ) -> Result<(), dr::Error> {
        self.b.begin_block(Some(label))?;
        self.statements(f, body)?;
        self.b.branch(next)
    }

    fn extract(&mut self, ty: Type, vector: Word, lane: u32) -> Word {
        let ty = self.ty(ty);
        self.b.composite_extract(ty, None, vector, [lane]).expect(IN_ORDER)
    }

    fn vector(&mut self, ty: Type, lanes: &[Word]) -> Word {
        // LLVM's translator long took only constants in OpCompositeConstruct.
        let ty = self.ty(ty);
        let empty = self.global(Op::Undef, ty, vec![]);
        lanes.iter().zip(0..).fold(empty, |vector, (&value, lane)| {
            self.b.composite_insert(ty, None, value, vector, [lane]).expect(IN_ORDER)
        })
    }

    fn bitcast(&mut self, value: Id, from: Type, to: Type) -> Word {
        // Signedness is not part of an integer's type.
        if self.ty(from) == self.ty(to) {
            return self.values[&value];
        }
        self.apply(Op::Bitcast, to, &[value])
    }

    fn expression(&mut self, f: &Definition, ty: Type, expression: &Expression) -> Word {
        use Expression as E;
        match *expression {
            E::Parameter(index) => self.parameters[index],
            E::Constant(bits) => self.constant(ty, bits, None),
            E::Specialization { id, default } => self.constant(ty, default, Some(id)),
            E::LocalArray { length } => {
                let pointer = self.array_pointer(ty, length).1;
                let variable =
                    self.global(Op::Variable, pointer, vec![StorageClass::Workgroup.into()]);
                // PoCL finds a kernel's local arrays by this prefix.
                self.b.name(variable, format!("{}.array{variable}", f.signature.name));
                self.first_element(ty, variable)
            }
            E::Query(Query::Dimensions, _) => self.built_in(BuiltIn::WorkDim, ty),
            E::Query(query, dimension) => {
                let all = self.built_in(built_in(query), ty.vector(3));
                self.extract(ty, all, dimension)
            }
            E::Binary(op, a, b) => self.apply(binary(op, f.values[a].scalar), ty, &[a, b]),
            E::Negate(a) if ty.scalar.is_float() => self.apply(Op::FNegate, ty, &[a]),
            E::Negate(a) => self.apply(Op::SNegate, ty, &[a]),
            E::Not(a) if ty.scalar == Scalar::Bool => self.apply(Op::LogicalNot, ty, &[a]),
            E::Not(a) => self.apply(Op::Not, ty, &[a]),
            E::Select(condition, a, b) => self.apply(Op::Select, ty, &[condition, a, b]),
            E::Bitcast(a) => self.bitcast(a, f.values[a], ty),
            E::Convert(a) => self.convert(a, f.values[a], ty, None, false),
            E::ConvertWith { value, rounding, saturate } => {
                self.convert(value, f.values[value], ty, rounding, saturate)
            }
            E::Builtin { which, ref arguments, output } => {
                self.builtin(f, which, ty, arguments, output)
            }
            E::LoadPacked(from) => self.load_packed(from, ty),
            E::Address(pointer) => self.apply(Op::ConvertPtrToU, ty, &[pointer]),
            E::Vector(ref lanes) => {
                self.vector(ty, &Vec::from_iter(lanes.iter().map(|id| self.values[id])))
            }
            E::Lane(vector, lane) => self.extract(ty, self.values[&vector], lane.into()),
            E::Swizzle(vector, ref lanes) => {
                let (ty, vector) = (self.ty(ty), self.values[&vector]);
                let lanes = lanes.iter().map(|&lane| lane.into());
                self.b.vector_shuffle(ty, None, vector, vector, lanes).expect(IN_ORDER)
            }
            E::Verbatim(ref text, _) => panic!("SPIR-V cannot express OpenCL C's `{text}`"),
            E::Element(pointer, index) => {
                self.apply(Op::InBoundsPtrAccessChain, ty, &[pointer, index])
            }
            E::Load(pointer) => self.apply(Op::Load, ty, &[pointer]),
            E::Operate(ref operation) => self.operation(f, ty, operation),
            E::Get(variable) => self.emit(Op::Load, ty, &[self.variables[variable]]),
            E::Call(function, ref arguments) => self.call(Some(ty), function, arguments),
        }
    }
}

fn class(space: Space) -> StorageClass {
    match space {
        Space::Global => StorageClass::CrossWorkgroup,
        Space::Local => StorageClass::Workgroup,
        Space::Constant => StorageClass::UniformConstant,
        Space::Private => StorageClass::Function,
        Space::Generic => StorageClass::Generic,
    }
}

fn built_in(query: Query) -> BuiltIn {
    match query {
        Query::GlobalId => BuiltIn::GlobalInvocationId,
        Query::LocalId => BuiltIn::LocalInvocationId,
        Query::GroupId => BuiltIn::WorkgroupId,
        Query::GlobalSize => BuiltIn::GlobalSize,
        Query::LocalSize => BuiltIn::WorkgroupSize,
        Query::EnqueuedLocalSize => BuiltIn::EnqueuedWorkgroupSize,
        Query::GroupCount => BuiltIn::NumWorkgroups,
        Query::GlobalOffset => BuiltIn::GlobalOffset,
        Query::Dimensions => BuiltIn::WorkDim,
    }
}

fn binary(op: Binary, scalar: Scalar) -> Op {
    let (float, signed, bool) = (scalar.is_float(), scalar.is_signed(), scalar == Scalar::Bool);
    match op {
        Binary::Add if float => Op::FAdd,
        Binary::Add => Op::IAdd,
        Binary::Sub if float => Op::FSub,
        Binary::Sub => Op::ISub,
        Binary::Mul if float => Op::FMul,
        Binary::Mul => Op::IMul,
        Binary::Div if float => Op::FDiv,
        Binary::Div if signed => Op::SDiv,
        Binary::Div => Op::UDiv,
        Binary::Rem if signed => Op::SRem,
        Binary::Rem => Op::UMod,
        Binary::And if bool => Op::LogicalAnd,
        Binary::And => Op::BitwiseAnd,
        Binary::Or if bool => Op::LogicalOr,
        Binary::Or => Op::BitwiseOr,
        Binary::Xor | Binary::Ne if bool => Op::LogicalNotEqual,
        Binary::Xor => Op::BitwiseXor,
        Binary::Shl => Op::ShiftLeftLogical,
        Binary::Shr if signed => Op::ShiftRightArithmetic,
        Binary::Shr => Op::ShiftRightLogical,
        Binary::Eq if bool => Op::LogicalEqual,
        Binary::Eq if float => Op::FOrdEqual,
        Binary::Eq => Op::IEqual,
        Binary::Ne if float => Op::FUnordNotEqual,
        Binary::Ne => Op::INotEqual,
        Binary::Lt if float => Op::FOrdLessThan,
        Binary::Lt if signed => Op::SLessThan,
        Binary::Lt => Op::ULessThan,
        Binary::Le if float => Op::FOrdLessThanEqual,
        Binary::Le if signed => Op::SLessThanEqual,
        Binary::Le => Op::ULessThanEqual,
        Binary::Gt if float => Op::FOrdGreaterThan,
        Binary::Gt if signed => Op::SGreaterThan,
        Binary::Gt => Op::UGreaterThan,
        Binary::Ge if float => Op::FOrdGreaterThanEqual,
        Binary::Ge if signed => Op::SGreaterThanEqual,
        Binary::Ge => Op::UGreaterThanEqual,
    }
}
