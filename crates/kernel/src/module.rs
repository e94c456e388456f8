//! A set of kernels and functions that is built as one program.

use crate::{
    Array, Builder, Error, Type, Value,
    ir::{Definition, Id, Kind},
    source::{self, Language},
    spirv,
};

/// How a kernel or function is called.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Signature {
    /// Its name.
    pub name: String,
    /// Its parameters, in order.
    pub parameters: Vec<Type>,
    /// What a function returns.
    pub result: Option<Type>,
    /// The only work-group size with which a kernel may run. CUDA and HIP code holds just the
    /// product; their adapters learn the rest from program metadata.
    pub required_size: Option<[u32; 3]>,
}

/// A function, for [`Builder::call`] or [`Builder::call_void`] in the same module.
#[derive(Debug, Clone)]
pub struct Function(pub(crate) Signature);

/// Kernels and the functions that they call.
#[derive(Debug, Clone, Default)]
pub struct Module {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) variables: Vec<Array>,
}

impl Module {
    /// An empty module.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kernel.
    pub fn kernel(&mut self, name: &str, body: impl FnOnce(&Builder)) -> Result<(), Error> {
        self.define(name, Kind::Kernel, without_result(body)).map(drop)
    }

    /// Adds a function that returns a value.
    pub fn function(
        &mut self,
        name: &str,
        body: impl FnOnce(&Builder) -> Value<'_>,
    ) -> Result<Function, Error> {
        self.define(name, Kind::Helper, |f| Some(f.operand(body(f)).id))
    }

    /// Adds a function that returns nothing.
    pub fn void_function(
        &mut self,
        name: &str,
        body: impl FnOnce(&Builder),
    ) -> Result<Function, Error> {
        self.define(name, Kind::Helper, without_result(body))
    }

    /// Adds a function that other modules can import. SPIR-V only.
    pub fn export(
        &mut self,
        name: &str,
        body: impl FnOnce(&Builder) -> Value<'_>,
    ) -> Result<Function, Error> {
        self.define(name, Kind::Export, |f| Some(f.operand(body(f)).id))
    }

    /// Declares a function that another module exports. SPIR-V only.
    pub fn import(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> Result<Function, Error> {
        self.define(name, Kind::Import, |f| {
            for &parameter in parameters {
                f.parameter(parameter);
            }
            Some(f.declare(result).id)
        })
    }

    /// Adds a global array that starts with these `bits`, and that the host can find by its name,
    /// read and write. OpenCL C has no way to say that.
    pub fn variable(
        &mut self,
        name: &str,
        element: Type,
        bits: impl IntoIterator<Item = u64>,
    ) -> Result<Array, Error> {
        let array = Array { name: Some(name.into()), ..Array::new(element.global(), bits) };
        if let Some(reason) = self.flaw_of_name(name).map(String::from).or_else(|| array.flaw()) {
            return Err(Error::IllFormed { function: name.into(), reason });
        }
        self.variables.push(array.clone());
        Ok(array)
    }

    /// Why nothing new can have this name.
    fn flaw_of_name(&self, name: &str) -> Option<&'static str> {
        let identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let functions = self.definitions.iter().map(|it| it.signature.name.as_str());
        if !identifier {
            Some("its name is not an identifier")
        } else if name.ends_with("_with_offset") {
            Some("its name is kept for a twin")
        } else {
            functions.chain(self.variables()).any(|it| it == name).then_some("its name is taken")
        }
    }

    fn define(
        &mut self,
        name: &str,
        kind: Kind,
        body: impl FnOnce(&Builder) -> Option<Id>,
    ) -> Result<Function, Error> {
        let builder = Builder::new(name, kind, self);
        let flaw = self.flaw_of_name(name);
        builder.require(flaw.is_none(), || flaw.unwrap_or_default().into());
        let returned = body(&builder);
        let definition = builder.finish(returned)?;
        let function = Function(definition.signature.clone());
        self.definitions.push(definition);
        Ok(function)
    }

    /// The kernels, in the order in which they were added.
    pub fn kernels(&self) -> impl Iterator<Item = &Signature> {
        self.definitions.iter().filter(|it| it.kind == Kind::Kernel).map(|it| &it.signature)
    }

    /// The names of the variables, which are their symbols too.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().filter_map(|it| it.name.as_deref())
    }

    /// A SPIR-V binary for OpenCL: version 1.0, or 1.1 if it has specialization constants.
    ///
    /// # Panics
    /// If it has used [`Builder::verbatim`].
    pub fn spirv(&self) -> Vec<u8> {
        spirv::lower(self)
    }

    /// OpenCL C 1.2, unless the module uses what came later, such as `ctz` or a memory order.
    pub fn opencl_c(&self) -> Result<String, Error> {
        source::lower(self, Language::OpenCl)
    }

    /// CUDA C++, for [`crate::rtc`].
    ///
    /// A local pointer parameter is a 32-bit byte offset into dynamic shared memory. Each kernel
    /// has a twin, `NAME_with_offset`, whose last parameter is three 32-bit global offsets.
    pub fn cuda(&self) -> Result<String, Error> {
        source::lower(self, Language::Cuda)
    }

    /// HIP C++, with the conventions of [`Self::cuda`].
    pub fn hip(&self) -> Result<String, Error> {
        source::lower(self, Language::Hip)
    }
}

fn without_result(body: impl FnOnce(&Builder)) -> impl FnOnce(&Builder) -> Option<Id> {
    |builder| {
        body(builder);
        None
    }
}
