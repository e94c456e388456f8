//! Programs: SPIR-V modules for the interpreter.

use std::{
    ffi::{CStr, c_void},
    sync::Mutex,
};

use urcts_adapter_core::{Answer, Device, Error, Foreign, Program, Result, lock};
use urcts_api::{
    ur_program_binary_type_t as Kind, ur_program_build_info_t as Info,
    ur_program_build_status_t as Status, ur_result_t as Code,
};
use urcts_spirv_interpreter as interpreter;

use crate::{binary::Unit, context::HostContext, kernel::HostKernel, native::Shared};

const BUILD_FAILURE: Code = Code::ERROR_PROGRAM_BUILD_FAILURE;

pub type HostProgram = Shared<Mutex<State>>;

pub struct State {
    /// What the next build starts from.
    source: Vec<Unit>,
    /// What the last one started from.
    built: Vec<Unit>,
    executable: Option<interpreter::Program>,
    /// Those of earlier builds, which a command in flight may still use.
    replaced_variables: Vec<interpreter::Variable>,
    /// The kernels in `executable` that are other programs'.
    foreign: Vec<String>,
    kind: Kind,
    status: Status,
    options: String,
    log: String,
}

/// What a build asks of the functions that its modules import.
#[derive(Clone, Copy)]
pub enum Imports {
    Resolved,
    /// Then there is no kernel until a dynamic link.
    MayStayOpen,
}

fn link_units(units: &[Unit]) -> std::result::Result<interpreter::Program, interpreter::Error> {
    let modules = units.iter().map(Unit::module).collect::<std::result::Result<Vec<_>, _>>()?;
    interpreter::Program::link(&modules.iter().collect::<Vec<_>>())
}

impl State {
    fn new(source: Vec<Unit>, kind: Kind) -> HostProgram {
        let built = if kind == Kind::NONE { Vec::new() } else { source.clone() };
        let (options, log) = Default::default();
        Shared::new(Mutex::new(Self {
            source,
            built,
            executable: None,
            replaced_variables: Vec::new(),
            foreign: Vec::new(),
            kind,
            status: Status::NONE,
            options,
            log,
        }))
    }

    /// There is no optimiser, so the options are only remembered.
    fn make(&mut self, kind: Kind, imports: Imports, options: &CStr, failure: Code) -> Result<()> {
        let check =
            || self.source.iter().try_for_each(|unit| unit.module()?.check()).map(|()| None);
        let made = match ((kind == Kind::EXECUTABLE).then(|| link_units(&self.source)), imports) {
            (None, _) | (Some(Err(interpreter::Error::Link(_))), Imports::MayStayOpen) => check(),
            (Some(linked), _) => linked.map(Some),
        };
        self.options = options.to_string_lossy().into_owned();
        self.log = made.as_ref().err().map(ToString::to_string).unwrap_or_default();
        (self.status, self.kind, self.built) = match made {
            Ok(_) => (Status::SUCCESS, kind, self.source.clone()),
            Err(_) => (Status::ERROR, Kind::NONE, Vec::new()),
        };
        self.foreign.clear();
        self.install(made.ok().flatten());
        if self.status == Status::ERROR { Err(Error::new(failure, &self.log)) } else { Ok(()) }
    }

    fn install(&mut self, executable: Option<interpreter::Program>) {
        if let Some(earlier) = std::mem::replace(&mut self.executable, executable) {
            self.replaced_variables.extend_from_slice(earlier.variables());
        }
    }

    /// Those of its own modules. After a dynamic link, its executable has other programs' too.
    fn kernels(&self) -> Result<impl Iterator<Item = &interpreter::Kernel>> {
        let executable = self.executable.as_ref().ok_or(Code::ERROR_INVALID_PROGRAM_EXECUTABLE)?;
        Ok(executable
            .kernels()
            .iter()
            .filter(|it| !self.foreign.iter().any(|name| name == it.name())))
    }
}

pub fn from_il(il: &[u8]) -> Result<HostProgram> {
    let unit = Unit::new(il);
    unit.module().map_err(|error| Error::new(Code::ERROR_INVALID_BINARY, error.to_string()))?;
    Ok(State::new(vec![unit], Kind::NONE))
}

pub fn from_binary(binary: &[u8]) -> Result<HostProgram> {
    let units = Unit::decode(binary).filter(|units| units.iter().all(|unit| unit.module().is_ok()));
    let foreign = || {
        Error::new(Code::ERROR_INVALID_NATIVE_BINARY, "this is not a binary of the host adapter")
    };
    Ok(State::new(units.ok_or_else(foreign)?, Kind::COMPILED_OBJECT))
}

/// The modules of programs that have been compiled or built.
fn built(programs: &[&HostProgram]) -> Result<Vec<Unit>> {
    let mut units = Vec::new();
    for program in programs {
        let state = lock(program);
        if state.built.is_empty() {
            return Err(Error::new(Code::ERROR_INVALID_OPERATION, "a program is not compiled"));
        }
        units.extend(state.built.iter().cloned());
    }
    Ok(units)
}

pub fn link(programs: &[&HostProgram], options: &CStr, imports: Imports) -> Result<HostProgram> {
    let program = State::new(built(programs)?, Kind::NONE);
    lock(&program).make(Kind::EXECUTABLE, imports, options, Code::ERROR_PROGRAM_LINK_FAILURE)?;
    Ok(program)
}

/// All the programs get one executable, so their variables start afresh.
pub fn link_dynamically(programs: &[&HostProgram]) -> Result<()> {
    let executable = link_units(&built(programs)?)
        .map_err(|error| Error::new(Code::ERROR_PROGRAM_LINK_FAILURE, error.to_string()))?;
    for program in programs {
        let mut state = lock(program);
        let own: Vec<_> = state.built.iter().filter_map(|unit| unit.module().ok()).collect();
        let is_own = |name: &str| own.iter().any(|it| it.kernel_names().any(|it| it == name));
        let names = executable.kernels().iter().map(interpreter::Kernel::name);
        state.foreign = names.filter(|name| !is_own(name)).map(str::to_owned).collect();
        state.install(Some(executable.clone()));
    }
    Ok(())
}

impl<D: Device> Program<HostContext<D>> for HostProgram {
    fn build(&self, options: &CStr) -> Result<()> {
        lock(self).make(Kind::EXECUTABLE, Imports::Resolved, options, BUILD_FAILURE)
    }

    fn build_unresolved(&self, options: &CStr) -> Result<()> {
        lock(self).make(Kind::EXECUTABLE, Imports::MayStayOpen, options, BUILD_FAILURE)
    }

    fn compile(&self, options: &CStr) -> Result<()> {
        lock(self).make(Kind::COMPILED_OBJECT, Imports::MayStayOpen, options, BUILD_FAILURE)
    }

    fn specialize(&self, id: u32, value: &[u8]) -> Result<()> {
        let mut state = lock(self);
        let [unit] = state.source.as_mut_slice() else {
            return Err(Code::ERROR_INVALID_PROGRAM.into());
        };
        unit.specialize(id, value).map_err(|error| match error {
            interpreter::Error::UnknownConstant(_) => {
                Error::new(Code::ERROR_INVALID_SPEC_ID, error.to_string())
            }
            _ => Error::new(Code::ERROR_INVALID_VALUE, error.to_string()),
        })
    }

    fn binary(&self, _: &D) -> Result<Vec<u8>> {
        Ok(Unit::encode(&lock(self).built))
    }

    fn kernel_names(&self) -> Result<Option<Vec<String>>> {
        Ok(Some(lock(self).kernels()?.map(|kernel| kernel.name().to_owned()).collect()))
    }

    fn build_info(&self, _: &D, query: Info) -> Result<Option<Answer>> {
        let state = lock(self);
        Ok(Some(match query {
            Info::STATUS => Answer::of(state.status),
            Info::OPTIONS => state.options.as_str().into(),
            Info::LOG => state.log.as_str().into(),
            Info::BINARY_TYPE => Answer::of(state.kind),
            _ => return Ok(None),
        }))
    }

    fn kernel(&self, name: &CStr) -> Result<HostKernel> {
        let state = lock(self);
        let kernel = state.kernels()?.find(|kernel| kernel.name().as_bytes() == name.to_bytes());
        Ok(Shared::new(kernel.ok_or(Code::ERROR_INVALID_KERNEL_NAME)?.clone()))
    }

    /// An interpreted function has no address.
    fn function(&self, _: &D, name: &CStr) -> Result<*mut c_void> {
        Program::<HostContext<D>>::kernel(self, name)?;
        Err(Code::ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE.into())
    }

    fn variable(&self, _: &D, name: &CStr) -> Result<(*mut c_void, usize)> {
        let state = lock(self);
        let executable = state.executable.as_ref().ok_or(Code::ERROR_INVALID_PROGRAM_EXECUTABLE)?;
        let found =
            executable.variables().iter().find(|it| it.name().as_bytes() == name.to_bytes());
        let unknown =
            || Error::new(Code::ERROR_INVALID_VALUE, format!("there is no variable {name:?}"));
        found.map(|it| (it.pointer().cast(), it.size())).ok_or_else(unknown)
    }

    unsafe fn adopt_kernel(&self, kernel: Foreign) -> Result<HostKernel> {
        HostKernel::adopt(kernel)
    }
}
