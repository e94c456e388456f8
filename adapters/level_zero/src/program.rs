//! A program: modules for each device. A compiled object is a module whose imports may be open.

use std::{
    ffi::{CStr, CString, c_void},
    sync::{Arc, Mutex},
};

use urcts_adapter_core::{Answer, Error, Foreign, Native, Program, Result, lock};
use urcts_api::{
    ur_program_binary_type_t as Kind, ur_program_build_info_t as Info,
    ur_program_build_status_t as Status, ur_result_t as Code,
};

use crate::{
    context::{Shared, ZeContext},
    device::ZeDevice,
    error::recoded,
    kernel::ZeKernel,
    module::{Module, Unit},
    per_device::PerDevice,
    specialization::Il,
    sys::*,
};

/// One module for each device, or several that are linked to each other.
pub type Modules = PerDevice<Vec<Arc<Module>>>;

pub struct ZeProgram {
    state: Mutex<State>,
    context: Arc<Shared>,
}

#[derive(Clone, Default)]
struct State {
    /// With the constants for the next build.
    il: Option<Il>,
    /// What the modules were compiled from.
    unit: Option<Unit>,
    modules: Option<Modules>,
    executable: bool,
    /// The options and the result of the last build.
    build: Option<(CString, Result<()>)>,
}

impl ZeProgram {
    fn new(context: &Arc<Shared>, state: State) -> Self {
        Self { state: Mutex::new(state), context: context.clone() }
    }

    fn executable(context: &Arc<Shared>, modules: Modules, options: &CStr) -> Self {
        let (modules, build) = (Some(modules), Some((options.into(), Ok(()))));
        Self::new(context, State { modules, executable: true, build, ..State::default() })
    }

    pub(crate) fn from_il(context: &Arc<Shared>, il: &[u8]) -> Result<Self> {
        if !context.devices.iter().all(ZeDevice::takes_spirv) {
            return Err(Code::ERROR_COMPILER_NOT_AVAILABLE.into());
        }
        Ok(Self::new(context, State { il: Some(Il::new(il)?), ..State::default() }))
    }

    pub(crate) fn from_binaries(
        context: &Arc<Shared>,
        binaries: &[(&ZeDevice, &[u8])],
    ) -> Result<Self> {
        let load = |&(device, binary): &(&ZeDevice, &[u8])| match binary {
            [] => Err(Code::ERROR_INVALID_NATIVE_BINARY.into()),
            _ => Ok((device.clone(), vec![Module::load(context, device, binary)?])),
        };
        let modules = binaries.iter().map(load).collect::<Result<_>>().map_err(|error| {
            recoded(error, Code::ERROR_PROGRAM_BUILD_FAILURE, Code::ERROR_INVALID_NATIVE_BINARY)
        })?;
        Ok(Self::new(context, State { modules: Some(PerDevice(modules)), ..State::default() }))
    }

    /// A module does not tell its device, which is taken to be the context's first.
    pub(crate) fn adopt(context: &Arc<Shared>, module: Foreign) -> Result<Self> {
        let module = Module::adopt(context, module, String::new())?;
        let modules = PerDevice(vec![(context.devices[0].clone(), vec![module])]);
        Ok(Self::executable(context, modules, c""))
    }

    /// Compiles the programs' IL together if it can, and otherwise links copies of their modules.
    pub(crate) fn link(context: &Arc<Shared>, programs: &[&Self], options: &CStr) -> Result<Self> {
        let states = Vec::from_iter(programs.iter().map(|program| lock(&program.state).clone()));
        let inputs: Option<Vec<_>> = states.iter().map(|state| state.modules.as_ref()).collect();
        let inputs = inputs
            .ok_or_else(|| Error::new(Code::ERROR_INVALID_PROGRAM, "a program is not compiled"))?;
        let unit = |state: &State| {
            let (il, own) = state.unit.clone()?;
            Some((il, CString::new([own.as_bytes(), options.to_bytes()].join(&b' ')).ok()?))
        };
        let units: Option<Vec<_>> = states.iter().map(unit).collect();
        let link = |device: &ZeDevice| {
            let mut modules = Vec::new();
            match &units {
                Some(units) if device.driver.has(ZE_MODULE_PROGRAM_EXP_NAME) => {
                    modules.push(Module::compile(context, device, units)?);
                }
                _ => {
                    for input in &inputs {
                        for module in input.on(device)? {
                            modules.push(Module::load(context, device, &module.binary()?)?);
                        }
                    }
                }
            }
            Module::resolve(&modules).map(|()| modules)
        };
        let modules = PerDevice::new(&context.devices, link).map_err(|error| {
            recoded(error, Code::ERROR_PROGRAM_BUILD_FAILURE, Code::ERROR_PROGRAM_LINK_FAILURE)
        })?;
        Ok(Self::executable(context, modules, options))
    }

    /// Compiles its IL if it has any, and for an executable sees that no import is open.
    fn make(&self, options: &CStr, executable: bool) -> Result<()> {
        let mut state = lock(&self.state);
        let mut make = || {
            state.executable = false;
            if let Some(il) = state.il.clone() {
                (state.unit, state.modules) = (None, None);
                let units = [(il, options.into())];
                let compile = |it: &_| Ok(vec![Module::compile(&self.context, it, &units)?]);
                state.modules = Some(PerDevice::new(&self.context.devices, compile)?);
                state.unit = units.into_iter().next();
            }
            if executable {
                let mut all = state.modules.iter().flat_map(PerDevice::each);
                all.try_for_each(|modules| Module::resolve(modules))?;
            }
            state.executable = executable;
            Ok(())
        };
        let result = make().map_err(|error| {
            recoded(error, Code::ERROR_PROGRAM_LINK_FAILURE, Code::ERROR_PROGRAM_BUILD_FAILURE)
        });
        state.build = Some((options.into(), result.clone()));
        result
    }

    fn built(&self) -> Result<Modules> {
        let state = lock(&self.state);
        state.modules.clone().filter(|_| state.executable).ok_or_else(|| {
            Error::new(Code::ERROR_INVALID_PROGRAM_EXECUTABLE, "the program is not built")
        })
    }
}

impl State {
    fn modules(&self, device: &ZeDevice) -> &[Arc<Module>] {
        self.modules.as_ref().and_then(|all| all.on(device).ok()).map_or(&[], Vec::as_slice)
    }
}

impl Native for ZeProgram {
    fn native(&self) -> Option<usize> {
        match &lock(&self.state).modules.as_ref()?.first()[..] {
            [only] => only.handle.native(),
            _ => None,
        }
    }
}

impl Program<ZeContext> for ZeProgram {
    fn build(&self, options: &CStr) -> Result<()> {
        self.make(options, true)
    }

    fn compile(&self, options: &CStr) -> Result<()> {
        self.make(options, false)
    }

    fn specialize(&self, id: u32, value: &[u8]) -> Result<()> {
        let not_il = || Error::new(Code::ERROR_INVALID_PROGRAM, "the program is not from IL");
        lock(&self.state).il.as_mut().ok_or_else(not_il)?.set(id, value)
    }

    fn binary(&self, device: &ZeDevice) -> Result<Vec<u8>> {
        match lock(&self.state).modules(device) {
            [] => Ok(Vec::new()),
            [only] => only.binary(),
            _ => Err(Error::new(
                Code::ERROR_UNSUPPORTED_ENUMERATION,
                "modules that were linked as binaries have no one binary",
            )),
        }
    }

    fn kernel_names(&self) -> Result<Option<Vec<String>>> {
        let mut names = Vec::new();
        for module in self.built()?.first() {
            names.extend(module.kernel_names()?.iter().map(|name| name.to_string_lossy().into()));
        }
        Ok(Some(names))
    }

    fn build_info(&self, device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
        let state = lock(&self.state);
        let modules = state.modules(device);
        Ok(Some(match (query, &state.build) {
            (Info::STATUS, None) => Answer::of(Status::NONE),
            (Info::STATUS, Some((_, Ok(())))) => Answer::of(Status::SUCCESS),
            (Info::STATUS, Some((_, Err(_)))) => Answer::of(Status::ERROR),
            (Info::OPTIONS, None) => "".into(),
            (Info::OPTIONS, Some((options, _))) => (*options.to_string_lossy()).into(),
            (Info::LOG, Some((_, Err(error)))) => error.to_string().into(),
            (Info::LOG, _) => String::from_iter(modules.iter().map(|it| it.log.as_str())).into(),
            (Info::BINARY_TYPE, _) if modules.is_empty() => Answer::of(Kind::NONE),
            (Info::BINARY_TYPE, _) if state.executable => Answer::of(Kind::EXECUTABLE),
            (Info::BINARY_TYPE, _) => Answer::of(Kind::COMPILED_OBJECT),
            _ => return Ok(None),
        }))
    }

    fn kernel(&self, name: &CStr) -> Result<ZeKernel> {
        ZeKernel::new(self.built()?, name)
    }

    unsafe fn adopt_kernel(&self, kernel: Foreign) -> Result<ZeKernel> {
        ZeKernel::adopt(self.built()?, kernel)
    }

    fn function(&self, device: &ZeDevice, name: &CStr) -> Result<*mut c_void> {
        let built = self.built()?;
        let modules = built.on(device)?;
        modules.iter().find_map(|module| module.function(name).ok()).ok_or_else(|| {
            match modules.iter().any(|module| module.has_kernel(name)) {
                true => Code::ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE.into(),
                false => Code::ERROR_INVALID_KERNEL_NAME.into(),
            }
        })
    }
}
