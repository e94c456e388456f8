//! Links modules into kernels.

use std::{collections::HashMap, sync::Arc};

use spirv::StorageClass;

use crate::{
    Error, LOCAL_ALIGNMENT, Module, Result, Shape,
    code::{Code, Register, Storage},
    decode::{Value, decode},
    machine::from_bytes,
    malformed,
    module::{Function, Global},
    types::{Data, Type},
    unsupported,
};

/// A module's index, and an ID in it.
pub(crate) type Symbol = (usize, u32);

pub(crate) struct Symbols<'a> {
    pub modules: &'a [&'a Module],
    exports: HashMap<&'a str, Symbol>,
    /// The arrays at program scope, which all the program's kernels share.
    pub arrays: HashMap<Symbol, Storage>,
}

impl<'a> Symbols<'a> {
    /// A function's definition, which for an import is in another module.
    pub fn resolve(&self, symbol @ (index, id): Symbol) -> Result<(Symbol, &'a Function)> {
        let function = |(index, id): Symbol| match self.modules[index].functions.get(&id) {
            Some(function) => Ok(function),
            None => malformed(format!("%{id} is not a function")),
        };
        let declared = function(symbol)?;
        let Some(name) = self.modules[index].imports.get(&id) else {
            return Ok((symbol, declared));
        };
        let Some(&symbol) = self.exports.get(name.as_str()) else {
            return Err(Error::Link(format!("`{name}` is imported, and no module exports it")));
        };
        let defined = function(symbol)?;
        let types = |f: &Function| (f.result, Vec::from_iter(f.parameters.iter().map(|it| it.1)));
        if types(declared) != types(defined) {
            return Err(Error::Link(format!("`{name}` is exported with another type")));
        }
        Ok((symbol, defined))
    }
}

/// Kernels that are ready to run.
#[derive(Debug, Clone)]
pub struct Program {
    kernels: Vec<Kernel>,
    variables: Vec<Variable>,
}

impl Program {
    /// Links and decodes modules, with their specialization constants as they are now.
    pub fn link(modules: &[&Module]) -> Result<Self> {
        let mut symbols = Symbols { modules, exports: HashMap::new(), arrays: HashMap::new() };
        let twice = |name| Err(Error::Link(format!("`{name}` is defined twice")));
        for (index, module) in modules.iter().enumerate() {
            module.check()?;
            for (&id, global) in &module.globals {
                if let Global::Initialized(_, bytes) = global {
                    let words = bytes.chunks(8).map(|word| from_bytes(word).into());
                    symbols.arrays.insert((index, id), words.collect());
                }
            }
            for (id, name) in &module.exports {
                if symbols.exports.insert(name, (index, *id)).is_some() {
                    return twice(name);
                }
            }
        }
        let mut program = Self { kernels: Vec::new(), variables: Vec::new() };
        for (index, module) in modules.iter().enumerate() {
            for (id, name) in &module.host_names {
                if program.variables.iter().any(|other| other.name == *name) {
                    return twice(name);
                }
                let Some(Global::Initialized(_, bytes)) = module.globals.get(id) else {
                    return unsupported("host access to anything but an initialized array");
                };
                let storage = symbols.arrays[&(index, *id)].clone();
                program.variables.push(Variable { name: name.clone(), storage, size: bytes.len() });
            }
            for (id, name) in &module.entry_points {
                if program.kernel(name).is_some() {
                    return twice(name);
                }
                if module.imports.contains_key(id) {
                    return malformed(format!("the kernel `{name}` is imported"));
                }
                let (code, values) = decode(&symbols, (index, *id))?;
                let layouts = Vec::from_iter(values.iter().map(|&it| layout(module, it)));
                let parameters =
                    values.iter().zip(&layouts).map(|(it, layout)| parameter(it.ty, layout));
                program.kernels.push(Kernel {
                    name: name.clone(),
                    parameters: parameters.collect::<Result<_>>()?,
                    required_size: module.required_sizes.get(id).copied(),
                    registers: values.iter().map(|it| it.register).collect(),
                    layouts,
                    code: Arc::new(code),
                });
            }
        }
        Ok(program)
    }

    /// The kernels, in the order of the modules and their entry points.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The kernel of this name.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The variables that the host may read and write.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }
}

/// An array at program scope with `HostAccessINTEL`. A clone shares its memory, and keeps it alive.
#[derive(Debug, Clone)]
pub struct Variable {
    name: String,
    storage: Storage,
    size: usize,
}

impl Variable {
    /// The name by which the host finds it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its start, through which it may be written too.
    pub fn pointer(&self) -> *mut u8 {
        self.storage.as_ptr().cast_mut().cast()
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }
}

/// What a kernel takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    /// A scalar, a vector or a structure of this many bytes.
    Value(usize),
    /// A pointer to global or constant memory.
    Global,
    /// A pointer to local memory.
    Local,
    /// An image.
    Image(Shape),
    /// A sampler.
    Sampler,
}

impl Parameter {
    /// The size in bytes of the value, the pointer or the handle.
    pub fn size(self) -> usize {
        match self {
            Self::Value(size) => size,
            _ => 8,
        }
    }
}

/// The offset and the type of each member. What is no structure is its own one member.
pub(crate) type Layout = Vec<(usize, Data)>;

fn layout(module: &Module, value: Value) -> Layout {
    let members = match value.ty {
        Type::Structure { index, .. } => module.structures.get(index).cloned().unwrap_or_default(),
        _ => vec![value.data()],
    };
    let mut end = 0usize;
    let place = |data: Data| {
        let offset = end.next_multiple_of(data.size());
        end = offset + data.size();
        (offset, data)
    };
    members.into_iter().map(place).collect()
}

fn parameter(ty: Type, layout: &Layout) -> Result<Parameter> {
    match ty {
        Type::Structure { .. } => {
            let end = layout.last().map_or(0, |(offset, data)| offset + data.size());
            let alignment = layout.iter().map(|(_, data)| data.size()).max().unwrap_or(1);
            Ok(Parameter::Value(end.next_multiple_of(alignment)))
        }
        Type::Data(data) if data.bits > 1 => Ok(Parameter::Value(data.size())),
        Type::Pointer(StorageClass::CrossWorkgroup | StorageClass::UniformConstant, _) => {
            Ok(Parameter::Global)
        }
        Type::Pointer(StorageClass::Workgroup, _) => Ok(Parameter::Local),
        Type::Image(shape, _) => Ok(Parameter::Image(shape)),
        Type::Sampler => Ok(Parameter::Sampler),
        _ => unsupported(format!("a kernel parameter of {ty:?}")),
    }
}

/// One entry point. A clone shares the code, and may outlive the program.
#[derive(Debug, Clone)]
pub struct Kernel {
    name: String,
    parameters: Vec<Parameter>,
    required_size: Option<[usize; 3]>,
    /// The first register of each parameter, and where its bytes have their lanes.
    pub(crate) registers: Vec<Register>,
    pub(crate) layouts: Vec<Layout>,
    pub(crate) code: Arc<Code>,
}

impl Kernel {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The work-group size that it requires.
    pub fn required_size(&self) -> Option<[usize; 3]> {
        self.required_size
    }

    /// Whether its work-items wait for one another.
    pub fn has_barrier(&self) -> bool {
        self.code.has_barrier
    }

    /// The bytes that its own local arrays take, each padded to [`LOCAL_ALIGNMENT`].
    pub fn local_memory(&self) -> usize {
        self.code.local_arrays.iter().map(|(_, size)| size.next_multiple_of(LOCAL_ALIGNMENT)).sum()
    }

    /// The bytes of one work-item's private arrays. Its other variables are registers.
    pub fn private_memory(&self) -> usize {
        self.code.private_arrays.iter().map(|(_, size)| size).sum()
    }
}
