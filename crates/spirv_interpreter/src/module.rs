//! Reads a binary's declarations, and splits the rest into functions.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use spirv::{
    AccessQualifier, AddressingModel, BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel,
    FPRoundingMode, FunctionParameterAttribute, LinkageType, MemoryModel, Op, OpenclStd100Op,
    SamplerAddressingMode, SamplerFilterMode, StorageClass,
};

use crate::{
    Error, MAX_LOCAL_MEMORY, Result, Sampler, Shape, decode,
    instruction::Instruction,
    malformed, operations,
    types::{Data, Type},
    unsupported,
};

#[derive(Debug, Clone)]
pub(crate) enum Global {
    Constant(Data, u64),
    Vector(Data, Vec<u64>),
    Sampler(Sampler),
    /// The bytes of a constant array.
    Array(Vec<u8>),
    Variable(Type),
    /// An array at program scope, and its first bytes.
    Initialized(Type, Vec<u8>),
}

#[derive(Debug, Clone)]
pub(crate) struct Function {
    pub result: Type,
    pub parameters: Vec<(u32, Type)>,
    /// Empty for an import.
    pub body: Vec<Instruction>,
}

/// A parsed binary, which can be specialized and then linked.
#[derive(Debug, Clone, Default)]
pub struct Module {
    types: HashMap<u32, Type>,
    specializations: Vec<(u32, u32)>,
    /// The names of the extended instruction sets.
    sets: HashMap<u32, String>,
    /// The members of each structure.
    pub(crate) structures: Vec<Vec<Data>>,
    pub(crate) roundings: HashMap<u32, FPRoundingMode>,
    pub(crate) saturated: HashSet<u32>,
    pub(crate) globals: HashMap<u32, Global>,
    pub(crate) built_ins: HashMap<u32, BuiltIn>,
    pub(crate) functions: BTreeMap<u32, Function>,
    pub(crate) entry_points: Vec<(u32, String)>,
    pub(crate) required_sizes: HashMap<u32, [usize; 3]>,
    pub(crate) imports: HashMap<u32, String>,
    pub(crate) exports: Vec<(u32, String)>,
    /// The variables that the host may look up, and their names.
    pub(crate) host_names: Vec<(u32, String)>,
    /// Reported at link time, when there is a build log to hold them.
    pub(crate) refusals: BTreeSet<String>,
}

impl Module {
    /// Reads a binary of either byte order. Fails only with [`Error::Malformed`]: what is merely
    /// unsupported is reported by [`Self::check`] and by linking.
    pub fn parse(binary: &[u8]) -> Result<Self> {
        let (chunks, excess) = binary.as_chunks();
        let mut words: Vec<_> = chunks.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect();
        if words.first() == Some(&spirv::MAGIC_NUMBER.swap_bytes()) {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        let ([spirv::MAGIC_NUMBER, _, _, _, _, rest @ ..], []) = (&words[..], excess) else {
            return malformed("it is not a header followed by whole words");
        };
        let (mut module, mut rest, mut open, mut has_model) = (Self::default(), rest, None, false);
        while let Some(first) = rest.first() {
            let Some(([_, words @ ..], after)) = rest.split_at_checked((first >> 16) as usize)
            else {
                return malformed("an instruction has an impossible length");
            };
            rest = after;
            let Some(op) = Op::from_u32(first & 0xffff) else {
                module.refusals.insert(format!("opcode {}", first & 0xffff));
                continue;
            };
            has_model |= op == Op::MemoryModel;
            match module.read(Instruction { op, words: words.into() }, &mut open) {
                Err(Error::Unsupported(what)) => _ = module.refusals.insert(what),
                // After a refusal, its result is missing wherever it is used.
                Err(error) if module.refusals.is_empty() => return Err(error),
                _ => {}
            }
        }
        let defined = |(id, _): &(u32, _)| module.functions.contains_key(id);
        if !has_model
            || open.is_some()
            || (module.refusals.is_empty() && !module.entry_points.iter().all(defined))
        {
            return malformed("it is incomplete");
        }
        Ok(module)
    }

    /// Fails if the module holds an instruction that is not implemented, naming every such one.
    pub fn check(&self) -> Result<()> {
        if self.refusals.is_empty() {
            return Ok(());
        }
        unsupported(Vec::from_iter(self.refusals.iter().cloned()).join(", "))
    }

    /// The names of its kernels.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.entry_points.iter().map(|(_, name)| name.as_str())
    }

    /// Sets a specialization constant, for programs linked from now on. A bool is one byte.
    pub fn specialize(&mut self, id: u32, value: &[u8]) -> Result<()> {
        let mut result = Err(Error::UnknownConstant(id));
        for (_, target) in self.specializations.iter().filter(|(number, _)| *number == id) {
            if let Some(Global::Constant(data, bits)) = self.globals.get_mut(target) {
                if value.len() != data.size() {
                    return Err(Error::ConstantSize { id, size: data.size() });
                }
                let value = crate::machine::from_bytes(value);
                *bits = if data.bits == 1 { (value != 0).into() } else { value };
                result = Ok(());
            }
        }
        result
    }

    pub(crate) fn ty(&self, id: u32) -> Result<Type> {
        self.types.get(&id).map_or_else(|| malformed(format!("%{id} is not a type")), |&ty| Ok(ty))
    }

    fn scalar(&self, id: u32) -> Result<Data> {
        match self.ty(id)? {
            Type::Data(data) if data.lanes == 1 => Ok(data),
            _ => malformed(format!("%{id} is not a scalar type")),
        }
    }

    /// `open` is the function being read.
    fn read(&mut self, it: Instruction, open: &mut Option<(u32, Function)>) -> Result<()> {
        match (it.op, open.as_mut()) {
            (Op::Nop | Op::Line | Op::NoLine, _) => {}
            (Op::Function, None) => {
                let function =
                    Function { result: self.ty(it.word(0)?)?, parameters: vec![], body: vec![] };
                *open = Some((it.word(1)?, function));
            }
            (Op::FunctionParameter, Some((_, function))) => {
                function.parameters.push((it.word(1)?, self.ty(it.word(0)?)?))
            }
            (Op::FunctionEnd, Some(_)) => self.functions.extend(open.take()),
            (op, Some((_, function))) if decode::supports(op) => {
                self.admit(&it)?;
                function.body.push(it);
            }
            (op, Some(_)) => return unsupported(format!("Op{op:?}")),
            (op, None)
                if op != Op::Variable
                    && (decode::supports(op)
                        || matches!(op, Op::FunctionParameter | Op::FunctionEnd)) =>
            {
                return malformed(format!("Op{op:?} is outside a function"));
            }
            (_, None) => self.declare(&it)?,
        }
        Ok(())
    }

    /// Refuses what is not implemented of an instruction that is.
    fn admit(&self, it: &Instruction) -> Result<()> {
        if it.op == Op::ExtInst {
            match self.sets.get(&it.word(2)?).map(String::as_str) {
                Some("OpenCL.std") => {}
                Some(set) => return unsupported(format!("OpExtInst of {set:?}")),
                None => return malformed("OpExtInst names no instruction set"),
            }
            let which = it.known(3, OpenclStd100Op::from_u32)?;
            if !decode::supports_function(which) {
                return unsupported(format!("OpenCL.std {which:?}"));
            }
        }
        let computes = it.op == Op::ExtInst || operations::instruction(it.op).is_some();
        if computes && !decode::converts(it.op) {
            let id = it.word(1)?;
            if self.roundings.contains_key(&id) || self.saturated.contains(&id) {
                return unsupported(format!("Op{:?} with rounding or saturation", it.op));
            }
        }
        Ok(())
    }

    fn declare(&mut self, it: &Instruction) -> Result<()> {
        match it.op {
            Op::Capability
            | Op::Extension
            | Op::Name
            | Op::Source
            | Op::SourceExtension
            | Op::String
            | Op::TypeFunction => {}
            Op::ExtInstImport => _ = self.sets.insert(it.word(0)?, it.string(1)?),
            Op::MemoryModel => {
                if it.words != [AddressingModel::Physical64 as u32, MemoryModel::OpenCL as u32] {
                    return unsupported("OpMemoryModel other than Physical64 OpenCL");
                }
            }
            Op::EntryPoint if it.word(0)? == ExecutionModel::Kernel as u32 => {
                self.entry_points.push((it.word(1)?, it.string(2)?))
            }
            Op::ExecutionMode => match it.known(1, ExecutionMode::from_u32)? {
                ExecutionMode::ContractionOff => {}
                ExecutionMode::LocalSize => {
                    let size = [it.word(2)?, it.word(3)?, it.word(4)?].map(|size| size as usize);
                    self.required_sizes.insert(it.word(0)?, size);
                }
                mode => return unsupported(format!("OpExecutionMode {mode:?}")),
            },
            Op::Decorate => self.decorate(it.word(0)?, it)?,
            Op::Constant | Op::SpecConstant => {
                let data = self.scalar(it.word(0)?)?;
                let high = if data.bits == 64 { it.word(3)? } else { 0 };
                let bits =
                    (u64::from(high) << 32 | u64::from(it.word(2)?)) & operations::ones(data.bits);
                self.globals.insert(it.word(1)?, Global::Constant(data, bits));
            }
            Op::ConstantSampler => {
                let sampler = Sampler {
                    addressing: it.known(2, SamplerAddressingMode::from_u32)?,
                    normalized: it.word(3)? != 0,
                    linear: it.known(4, SamplerFilterMode::from_u32)? == SamplerFilterMode::Linear,
                };
                self.globals.insert(it.word(1)?, Global::Sampler(sampler));
            }
            Op::ConstantComposite => {
                let lanes = it.rest(2).iter().map(|id| match self.globals.get(id) {
                    Some(&Global::Constant(_, bits)) => Some(bits),
                    _ => None,
                });
                match (self.ty(it.word(0)?)?, lanes.collect::<Option<Vec<_>>>()) {
                    (Type::Data(data), Some(lanes)) if lanes.len() == data.lanes.into() => {
                        self.globals.insert(it.word(1)?, Global::Vector(data, lanes))
                    }
                    (Type::Array(data, length), Some(all))
                        if data.lanes == 1 && all.len() == length =>
                    {
                        let bytes = all
                            .iter()
                            .flat_map(|it| it.to_le_bytes().into_iter().take(data.size()));
                        self.globals.insert(it.word(1)?, Global::Array(bytes.collect()))
                    }
                    _ => {
                        return unsupported("OpConstantComposite of anything but scalars");
                    }
                };
            }
            Op::ConstantTrue
            | Op::SpecConstantTrue
            | Op::ConstantFalse
            | Op::SpecConstantFalse
            | Op::ConstantNull
            | Op::Undef => {
                let data = match self.ty(it.word(0)?)? {
                    Type::Data(data) => data,
                    Type::Pointer(..) => Data { float: false, bits: 64, lanes: 1 },
                    _ => return unsupported(format!("Op{:?} of this type", it.op)),
                };
                let bits = matches!(it.op, Op::ConstantTrue | Op::SpecConstantTrue).into();
                self.globals.insert(it.word(1)?, Global::Constant(data, bits));
            }
            Op::Variable if it.words.len() <= 3 => {
                _ = self.globals.insert(it.word(1)?, Global::Variable(self.ty(it.word(0)?)?))
            }
            Op::Variable => match (self.ty(it.word(0)?)?, self.globals.get(&it.word(3)?)) {
                (
                    ty @ Type::ArrayPointer(
                        StorageClass::CrossWorkgroup | StorageClass::UniformConstant,
                        data,
                        length,
                    ),
                    Some(Global::Array(bytes)),
                ) if bytes.len() == data.size() * length => {
                    self.globals.insert(it.word(1)?, Global::Initialized(ty, bytes.clone()));
                }
                _ => return unsupported("OpVariable with this initializer"),
            },
            _ => {
                let ty = self.read_type(it)?;
                self.types.insert(it.word(0)?, ty);
            }
        }
        Ok(())
    }

    fn decorate(&mut self, target: u32, it: &Instruction) -> Result<()> {
        match it.known(1, Decoration::from_u32)? {
            Decoration::Constant | Decoration::Alignment => {}
            Decoration::FuncParamAttr
                if it.word(2)? == FunctionParameterAttribute::ByVal as u32 => {}
            Decoration::SaturatedConversion => _ = self.saturated.insert(target),
            Decoration::FPRoundingMode => {
                _ = self.roundings.insert(target, it.known(2, FPRoundingMode::from_u32)?)
            }
            Decoration::HostAccessINTEL => self.host_names.push((target, it.string(3)?)),
            Decoration::SpecId => self.specializations.push((it.word(2)?, target)),
            Decoration::BuiltIn => {
                _ = self.built_ins.insert(target, it.known(2, BuiltIn::from_u32)?)
            }
            Decoration::LinkageAttributes => {
                match it.known(it.words.len() - 1, LinkageType::from_u32)? {
                    LinkageType::Import => _ = self.imports.insert(target, it.string(2)?),
                    LinkageType::Export => self.exports.push((target, it.string(2)?)),
                    linkage => return unsupported(format!("linkage {linkage:?}")),
                }
            }
            decoration => return unsupported(format!("OpDecorate {decoration:?}")),
        }
        Ok(())
    }

    fn read_type(&mut self, it: &Instruction) -> Result<Type> {
        let scalar = |float, bits: u32| Type::Data(Data { float, bits: bits as u8, lanes: 1 });
        Ok(match (it.op, it.rest(1)) {
            (Op::TypeVoid, []) => Type::Void,
            // A copy is over before its event is waited for, so an event holds nothing.
            (Op::TypeEvent, []) => scalar(false, 64),
            (Op::TypeBool, []) => scalar(false, 1),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), _]) => scalar(false, bits),
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => scalar(true, bits),
            (Op::TypeVector, &[lane, lanes @ (2..=4 | 8 | 16)]) => {
                Type::Data(Data { lanes: lanes as u8, ..self.scalar(lane)? })
            }
            (Op::TypeStruct, ids @ [_, ..]) => {
                let member = |&id| match self.ty(id)? {
                    Type::Data(data) if data.bits > 1 => Ok(data),
                    _ => unsupported("OpTypeStruct of anything but numbers"),
                };
                let members = ids.iter().map(member).collect::<Result<Vec<_>>>()?;
                let Some(lanes) = members.iter().try_fold(0u8, |sum, it| sum.checked_add(it.lanes))
                else {
                    return unsupported("OpTypeStruct of more than 255 lanes");
                };
                self.structures.push(members);
                Type::Structure { index: self.structures.len() - 1, lanes }
            }
            (Op::TypeSampler, []) => Type::Sampler,
            // It is no depth image, has one sample, and its format is known only at run time.
            (Op::TypeImage, &[_, _, 0, arrayed, 0, 0, 0, _]) => {
                let dimensions = match (it.known(2, Dim::from_u32)?, arrayed) {
                    (Dim::Dim1D, _) => 1,
                    (Dim::Dim2D, _) => 2,
                    (Dim::Dim3D, 0) => 3,
                    (other, _) => return unsupported(format!("OpTypeImage of {other:?}")),
                };
                let shape = Shape { dimensions, layered: arrayed != 0 };
                Type::Image(shape, it.known(8, AccessQualifier::from_u32)?)
            }
            (Op::TypeSampledImage, &[image]) => match self.ty(image)? {
                Type::Image(shape, _) => Type::SampledImage(shape),
                _ => return malformed(format!("%{image} is not an image type")),
            },
            (Op::TypeArray, &[element, length]) => {
                match (self.ty(element)?, self.globals.get(&length)) {
                    (Type::Data(data), Some(&Global::Constant(_, count)))
                        if count <= MAX_LOCAL_MEMORY as u64
                            && self.specializations.iter().all(|it| it.1 != length) =>
                    {
                        Type::Array(data, count as usize)
                    }
                    _ => return unsupported("OpTypeArray of this element or length"),
                }
            }
            (Op::TypePointer, &[_, to]) => {
                match (it.known(1, StorageClass::from_u32)?, self.ty(to)?) {
                    (class, Type::Data(data)) => Type::Pointer(class, data),
                    (class, Type::Array(data, length)) => Type::ArrayPointer(class, data, length),
                    (StorageClass::Function, structure @ Type::Structure { .. }) => structure,
                    // A variable that holds a pointer is a register like any other.
                    (StorageClass::Function, Type::Pointer(..)) => Type::Pointer(
                        StorageClass::Function,
                        Data { float: false, bits: 64, lanes: 1 },
                    ),
                    _ => return unsupported("OpTypePointer to this type"),
                }
            }
            (op, _) => return unsupported(format!("Op{op:?}")),
        })
    }
}
