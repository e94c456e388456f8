//! A program is a binary for each device, and building it loads them. The drivers take no options.

use std::{
    collections::BTreeMap,
    ffi::{CStr, CString, c_void},
    sync::{Arc, Mutex, MutexGuard},
};

use urcts_adapter_core::{Answer, Error, Foreign, Native, Program, Result, lock};
use urcts_api::{
    ur_native_handle_t, ur_program_binary_type_t as Kind, ur_program_build_info_t as Info,
    ur_program_build_status_t as Status, ur_result_t as Code,
};

use crate::{
    context::GpuContext,
    device::GpuDevice,
    driver::Driver,
    kernel::{GpuKernel, TWIN},
    module::Module,
    status::unsupported,
};

pub struct GpuProgram<D: Driver> {
    parts: Vec<Part<D>>,
    /// The work-group sizes that kernels require, by their names.
    required: BTreeMap<Vec<u8>, [usize; 3]>,
}

/// What it is on one device.
struct Part<D: Driver> {
    device: GpuDevice<D>,
    /// Empty for a module of the application's.
    binary: Vec<u8>,
    build: Mutex<Build<D>>,
}

struct Build<D: Driver> {
    status: Status,
    options: String,
    log: String,
    module: Option<Arc<Module<D>>>,
}

impl<D: Driver> Part<D> {
    fn build(&self) -> MutexGuard<'_, Build<D>> {
        lock(&self.build)
    }

    fn module(&self) -> Result<Arc<Module<D>>> {
        let unbuilt =
            || Error::new(Code::ERROR_INVALID_PROGRAM_EXECUTABLE, "the program is not built");
        self.build().module.clone().ok_or_else(unbuilt)
    }

    /// Takes one step towards an executable, and keeps its outcome.
    fn advance(
        &self,
        options: &CStr,
        step: impl FnOnce(&mut Build<D>) -> Result<()>,
    ) -> Result<()> {
        let mut build = self.build();
        let outcome = step(&mut build);
        build.options = options.to_string_lossy().into_owned();
        (build.status, build.log) = match &outcome {
            Ok(()) => (Status::SUCCESS, String::new()),
            Err(error) => (Status::ERROR, error.to_string()),
        };
        outcome
    }
}

impl<D: Driver> GpuProgram<D> {
    pub(crate) fn new(binaries: impl IntoIterator<Item = (GpuDevice<D>, Vec<u8>)>) -> Self {
        let part = |(device, binary)| {
            let (options, log) = Default::default();
            let build = Mutex::new(Build { status: Status::NONE, options, log, module: None });
            Part { device, binary, build }
        };
        Self { parts: binaries.into_iter().map(part).collect(), required: BTreeMap::new() }
    }

    pub(crate) fn adopt(device: GpuDevice<D>, module: Foreign) -> Self {
        let program = Self::new([(device, Vec::new())]);
        let mut build = program.parts[0].build();
        (build.status, build.module) =
            (Status::SUCCESS, Some(Arc::new(Module::adopt(device, module))));
        drop(build);
        program
    }

    /// An executable for the devices of the first program.
    pub(crate) fn link(programs: &[&Self], options: &CStr) -> Result<Self> {
        let link = |&Part { device, .. }: &Part<D>| {
            let binaries = programs.iter().map(|program| Ok(program.on(&device)?.binary.clone()));
            let binaries = binaries.collect::<Result<Vec<_>>>()?;
            Ok((device, device.while_current(|| device.driver.link(&binaries))?))
        };
        let first = programs.first().ok_or(Code::ERROR_INVALID_SIZE)?;
        let mut linked = Self::new(first.parts.iter().map(link).collect::<Result<Vec<_>>>()?);
        linked.required = programs.iter().flat_map(|program| program.required.clone()).collect();
        linked.build(options).map(|()| linked)
    }

    fn on(&self, device: &GpuDevice<D>) -> Result<&Part<D>> {
        let foreign =
            || Error::new(Code::ERROR_INVALID_DEVICE, "the program is not for the device");
        self.parts.iter().find(|part| part.device == *device).ok_or_else(foreign)
    }
}

impl<D: Driver> Native for GpuProgram<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        let [part] = &self.parts[..] else { return None };
        Some(part.module().ok()?.raw as usize)
    }
}

impl<D: Driver> Program<GpuContext<D>> for GpuProgram<D> {
    /// As SYCL compilers write it: a 64-bit count of bits, then 32 bits for each dimension.
    fn annotate(&mut self, name: &CStr, value: &[u8]) -> Result<()> {
        let Some(kernel) = name.to_bytes().strip_suffix(b"@reqd_work_group_size") else {
            return Ok(());
        };
        let (sizes @ ([_] | [_, _] | [_, _, _]), []) =
            value.get(8..).unwrap_or_default().as_chunks()
        else {
            let why = format!("the metadata {name:?} does not hold one to three sizes");
            return Err(Error::new(Code::ERROR_INVALID_VALUE, why));
        };
        let size = |at: usize| sizes.get(at).map_or(1, |&size| u32::from_ne_bytes(size) as usize);
        self.required.insert(kernel.to_vec(), [0, 1, 2].map(size));
        Ok(())
    }

    fn build(&self, options: &CStr) -> Result<()> {
        self.parts.iter().try_for_each(|part| {
            part.advance(options, |build| {
                if build.module.is_none() {
                    build.module = Some(Arc::new(Module::load(part.device, &part.binary)?));
                }
                Ok(())
            })
        })
    }

    /// A binary is a compiled object already.
    fn compile(&self, options: &CStr) -> Result<()> {
        self.parts.iter().try_for_each(|part| part.advance(options, |_| Ok(())))
    }

    fn binary(&self, device: &GpuDevice<D>) -> Result<Vec<u8>> {
        Ok(self.on(device).map(|part| part.binary.clone()).unwrap_or_default())
    }

    fn kernel_names(&self) -> Result<Option<Vec<String>>> {
        let Some(all) = self.parts[0].module()?.names()? else { return Ok(None) };
        let names = || all.iter();
        let is_twin =
            |name: &str| name.strip_suffix(TWIN).is_some_and(|of| names().any(|name| name == of));
        Ok(Some(names().filter(|name| !is_twin(name)).cloned().collect()))
    }

    fn build_info(&self, device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
        let build = self.on(device)?.build();
        Ok(Some(match query {
            Info::STATUS => Answer::of(build.status),
            Info::OPTIONS => build.options.clone().into(),
            Info::LOG => build.log.clone().into(),
            Info::BINARY_TYPE if build.module.is_some() => Answer::of(Kind::EXECUTABLE),
            Info::BINARY_TYPE => Answer::of(Kind::COMPILED_OBJECT),
            _ => return Ok(None),
        }))
    }

    fn kernel(&self, name: &CStr) -> Result<GpuKernel<D>> {
        let modules = self.parts.iter().map(Part::module).collect::<Result<_>>()?;
        GpuKernel::new(name, modules, self.required.get(name.to_bytes()).copied())
    }

    /// A function belongs to its module, so there is nothing to own.
    unsafe fn adopt_kernel(&self, kernel: Foreign) -> Result<GpuKernel<D>> {
        let Some(functions) = self.parts[0].module()?.functions()? else {
            return unsupported("the driver cannot name a function");
        };
        let found = functions.into_iter().find(|function| function.1 == kernel.native());
        let name = found.and_then(|(name, _)| CString::new(name).ok());
        let foreign =
            || Error::new(Code::ERROR_INVALID_KERNEL, "the function is not the program's");
        self.kernel(&name.ok_or_else(foreign)?)
    }

    /// The driver's handle of a kernel. It does not tell the address of any device code.
    fn function(&self, device: &GpuDevice<D>, name: &CStr) -> Result<*mut c_void> {
        Ok(self.kernel(name)?.on(device)?.plain.cast())
    }

    fn variable(&self, device: &GpuDevice<D>, name: &CStr) -> Result<(*mut c_void, usize)> {
        self.on(device)?.module()?.variable(name)
    }
}
