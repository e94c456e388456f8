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

pub type HostProgram = Shared<Mutex<State>>;

pub struct State {
    /// What the next build starts from.
    source: Vec<Unit>,
    /// What the last one started from.
    built: Vec<Unit>,
    executable: Option<interpreter::Program>,
    /// Those of earlier builds, which a command in flight may still use.
    replaced_variables: Vec<interpreter::Variable>,
    kind: Kind,
    status: Status,
    options: String,
    log: String,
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
            kind,
            status: Status::NONE,
            options,
            log,
        }))
    }

    /// There is no optimiser, so the options are only remembered.
    fn make(&mut self, kind: Kind, options: &CStr, failure: Code) -> Result<()> {
        let modules =
            self.source.iter().map(Unit::module).collect::<std::result::Result<Vec<_>, _>>();
        let made = modules.and_then(|modules| match kind {
            Kind::EXECUTABLE => {
                interpreter::Program::link(&modules.iter().collect::<Vec<_>>()).map(Some)
            }
            _ => modules.iter().try_for_each(interpreter::Module::check).map(|()| None),
        });
        self.options = options.to_string_lossy().into_owned();
        self.log = made.as_ref().err().map(ToString::to_string).unwrap_or_default();
        (self.status, self.kind, self.built) = match made {
            Ok(_) => (Status::SUCCESS, kind, self.source.clone()),
            Err(_) => (Status::ERROR, Kind::NONE, Vec::new()),
        };
        if let Some(earlier) = std::mem::replace(&mut self.executable, made.ok().flatten()) {
            self.replaced_variables.extend_from_slice(earlier.variables());
        }
        if self.status == Status::ERROR { Err(Error::new(failure, &self.log)) } else { Ok(()) }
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

pub fn link(programs: &[&HostProgram], options: &CStr) -> Result<HostProgram> {
    let mut units = Vec::new();
    for program in programs {
        let state = lock(program);
        if state.built.is_empty() {
            return Err(Error::new(Code::ERROR_INVALID_OPERATION, "a program is not compiled"));
        }
        units.extend(state.built.iter().cloned());
    }
    let program = State::new(units, Kind::NONE);
    lock(&program).make(Kind::EXECUTABLE, options, Code::ERROR_PROGRAM_LINK_FAILURE)?;
    Ok(program)
}

impl<D: Device> Program<HostContext<D>> for HostProgram {
    fn build(&self, options: &CStr) -> Result<()> {
        lock(self).make(Kind::EXECUTABLE, options, Code::ERROR_PROGRAM_BUILD_FAILURE)
    }

    fn compile(&self, options: &CStr) -> Result<()> {
        lock(self).make(Kind::COMPILED_OBJECT, options, Code::ERROR_PROGRAM_BUILD_FAILURE)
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
        let state = lock(self);
        let executable = state.executable.as_ref().ok_or(Code::ERROR_INVALID_PROGRAM_EXECUTABLE)?;
        Ok(Some(executable.kernels().iter().map(|kernel| kernel.name().to_owned()).collect()))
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
        let executable = state.executable.as_ref().ok_or(Code::ERROR_INVALID_PROGRAM_EXECUTABLE)?;
        let kernel = name.to_str().ok().and_then(|name| executable.kernel(name));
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
