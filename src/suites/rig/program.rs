//! From a [`Module`] to a program, in whichever language the device takes.

use std::{
    collections::BTreeSet,
    ffi::CString,
    mem::ManuallyDrop,
    sync::{Mutex, OnceLock, PoisonError},
};

use urcts_api::{ur_device_info_t as Info, *};
use urcts_kernel::{
    Module,
    rtc::{self, Compiler, Vendor},
};

use super::{Rig, SHARED, kernel::words, opencl};
use crate::{
    outcome::{Step, StepExt, Stop, Untested, Verdict, no_kernels, skip},
    suites::{Cx, context::Owned, info::DeviceQuery},
    target::{Null, Out, Reply},
};

pub type Program = Owned<'static, ur_program_handle_t>;

/// How kernels reach a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// Through `urProgramCreateWithIL`.
    SpirV,
    /// Through OpenCL itself and `urProgramCreateWithNativeHandle`.
    OpenClC,
    /// Through the vendor's run-time compiler and `urProgramCreateWithBinary`.
    Compiled(Vendor),
}

/// A module in the device's language.
pub struct Lowered {
    pub language: Language,
    pub bytes: Vec<u8>,
    /// What CUDA and HIP adapters must be told beside the binary: each entry's name and value.
    metadata: Vec<(CString, Vec<u8>)>,
}

impl Lowered {
    /// A copy that lasts as long as the worker. The spec does not say that an adapter copies a binary,
    /// and some read it only when they build the program.
    pub fn lasting_bytes(&self) -> &'static [u8] {
        static KEPT: Mutex<BTreeSet<&[u8]>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = kept.get(&self.bytes[..]).copied().unwrap_or_else(|| self.bytes.clone().leak());
        kept.insert(bytes);
        bytes
    }

    /// Source for what a [`Module`] cannot say. Only OpenCL adapters take it.
    pub fn opencl_c(source: &str) -> Self {
        Self { language: Language::OpenClC, bytes: source.into(), metadata: Vec::new() }
    }
}

/// Adds kernels to a module.
pub type Describe = fn(&mut Module, Language) -> Result<(), urcts_kernel::Error>;

/// A module that a worker builds once, since drivers compile slowly.
pub struct SharedProgram {
    describe: Describe,
    built: OnceLock<ur_program_handle_t>,
}

impl SharedProgram {
    pub const fn new(describe: Describe) -> Self {
        Self { describe, built: OnceLock::new() }
    }
}

fn inexpressible(error: urcts_kernel::Error) -> Stop {
    assert!(matches!(error, urcts_kernel::Error::Inexpressible { .. }), "{error}");
    skip(Untested, error.to_string())
}

/// Required work-group sizes and the symbols of variables, as SYCL compilers write them: each value
/// follows a 64-bit count of its bits.
fn metadata(module: &Module) -> Vec<(CString, Vec<u8>)> {
    let entry = |name: &str, tag: &str, value: &[u8]| {
        let bits = (8 * value.len() as u64).to_le_bytes();
        Some((CString::new(format!("{name}@{tag}")).ok()?, [&bits, value].concat()))
    };
    let sizes = module.kernels().filter_map(|kernel| {
        entry(&kernel.name, "reqd_work_group_size", &words(kernel.required_size?))
    });
    let symbols =
        module.variables().filter_map(|name| entry(name, "global_id_mapping", name.as_bytes()));
    sizes.chain(symbols).collect()
}

impl Cx {
    pub fn backend(&self) -> Step<ur_backend_t> {
        self.named(self.platform, ur_platform_info_t::BACKEND)
    }

    /// A skip if the suite cannot write kernels for the device.
    pub fn language(&self) -> Step<Language> {
        // The query's own case judges a refusal.
        let names_spirv =
            || self.text(self.device, Info::IL_VERSION).is_ok_and(|il| il.contains("SPIR-V"));
        Ok(match self.backend()? {
            ur_backend_t::CUDA => Language::Compiled(Vendor::Nvidia),
            ur_backend_t::HIP => Language::Compiled(Vendor::Amd),
            _ if names_spirv() => Language::SpirV,
            // OpenCL adapters may select spir64 whatever the driver takes.
            ur_backend_t::OPENCL => Language::OpenClC,
            _ if self.selects_spirv()? => Language::SpirV,
            _ => return Err(no_kernels("the device has no SPIR-V, OpenCL C, CUDA or HIP")),
        })
    }

    fn selects_spirv(&self) -> Step<bool> {
        let target = UR_DEVICE_BINARY_TARGET_SPIRV64.as_ptr();
        let binary = ur_device_binary_t { pDeviceTargetSpec: target, ..Default::default() };
        let (binaries, index) = ([self.tagged(binary)?], Out::<u32>::new());
        let reply = self.urDeviceSelectBinary(self.device, &binaries[..], 1, &index)?;
        Ok(reply.code == ur_result_t::SUCCESS)
    }

    /// The module that `describe` writes; a skip if the device's language cannot express it.
    pub fn lower(
        &self,
        describe: impl FnOnce(&mut Module, Language) -> Result<(), urcts_kernel::Error>,
    ) -> Step<Lowered> {
        let (language, mut module) = (self.language()?, Module::new());
        describe(&mut module, language).map_err(inexpressible)?;
        let bytes = match language {
            Language::SpirV => module.spirv(),
            Language::OpenClC => module.opencl_c().map_err(inexpressible)?.into_bytes(),
            Language::Compiled(vendor) => self.compile(&module, vendor)?,
        };
        Ok(Lowered { language, bytes, metadata: metadata(&module) })
    }

    /// A fault of the compiler is none of the adapter's, so it is a skip.
    fn compile(&self, module: &Module, vendor: Vendor) -> Step<Vec<u8>> {
        let version = self.text(self.device, Info::VERSION)?;
        let (name, source, architecture) = match vendor {
            Vendor::Nvidia => {
                // Newer devices run the PTX of the oldest one that every NVRTC knows.
                let capability = version.replace('.', "").parse().unwrap_or(75u32).min(75);
                ("NVRTC", module.cuda(), format!("compute_{capability}"))
            }
            Vendor::Amd => ("hiprtc", module.hip(), version),
        };
        let source = source.map_err(inexpressible)?;
        self.trail.enter_own(&format!("compiling kernels with {name}"));
        let code = Compiler::open(vendor).and_then(|it| it.compile(&source, &architecture));
        self.trail.leave();
        code.map_err(|error| match error {
            rtc::Error::Absent(_) => no_kernels(format!("{name} is not installed")),
            error => no_kernels(format!("{name} cannot compile the kernels: {error}")),
        })
    }

    /// A program for the device under test that is not yet built.
    pub fn new_program(&self, context: ur_context_handle_t, lowered: &Lowered) -> Step<Program> {
        let (bytes, program) = (lowered.lasting_bytes(), Out::new());
        match lowered.language {
            Language::SpirV => {
                self.urProgramCreateWithIL(context, bytes, bytes.len(), Null, &program)?.ok()?;
            }
            Language::OpenClC => {
                self.wrap_source(context, bytes, &program).map_err(|stop| {
                    match self.language() {
                        // The adapter may lack native handles, but they are the only way in.
                        Ok(Language::OpenClC) if stop.is_plain_skip() => no_kernels(stop.message),
                        _ => stop,
                    }
                })?;
            }
            Language::Compiled(_) => {
                let entry = |(name, value): &(CString, Vec<u8>)| ur_program_metadata_t {
                    pName: name.as_ptr(),
                    r#type: ur_program_metadata_type_t::BYTE_ARRAY,
                    size: value.len(),
                    value: ur_program_metadata_value_t { pData: value.as_ptr().cast_mut().cast() },
                };
                let metadata: Vec<_> = lowered.metadata.iter().map(entry).collect();
                let properties = [self.tagged(ur_program_properties_t {
                    count: metadata.len() as u32,
                    pMetadatas: metadata.as_ptr(),
                    ..Default::default()
                })?];
                self.urProgramCreateWithBinary(
                    context,
                    1,
                    &[self.device][..],
                    &[bytes.len()][..],
                    &[bytes.as_ptr()][..],
                    (!metadata.is_empty()).then_some(&properties[..]),
                    &program,
                )?
                .ok()?;
            }
        }
        self.made(&program, "phProgram")
    }

    /// Gives OpenCL C to the driver, and the driver's program to the adapter.
    fn wrap_source(
        &self,
        context: ur_context_handle_t,
        source: &[u8],
        program: &Out<ur_program_handle_t>,
    ) -> Verdict {
        let native = Out::new();
        self.urContextGetNativeHandle(context, &native)?.ok_if_supported()?;
        let source = opencl::program(native.get("phNativeContext")?, source)?;
        let owned =
            ur_program_native_properties_t { isNativeHandleOwned: true, ..Default::default() };
        let owned = [self.tagged(owned)?];
        self.urProgramCreateWithNativeHandle(source, context, &owned[..], program)?
            .ok_if_supported()
    }

    /// An executable program.
    pub fn built_program(&self, context: ur_context_handle_t, lowered: &Lowered) -> Step<Program> {
        let program = self.new_program(context, lowered)?;
        let reply = self.urProgramBuild(context, *program, Null)?;
        self.built(*program, &reply).during(format_args!("from {:?}", lowered.language))?;
        Ok(program)
    }

    /// A build must have succeeded. If not, its log joins what the target has printed.
    pub fn built(&self, program: ur_program_handle_t, reply: &Reply) -> Verdict {
        reply.ok().inspect_err(|_| eprint!("{}", self.build_log(program).unwrap_or_default()))
    }

    pub fn build_log(&self, program: ur_program_handle_t) -> Step<String> {
        ur_program_build_info_t::LOG.text(self, program)
    }
}

impl Rig {
    /// The executable program. Other cases use it too, so its reference count is not a case's to
    /// judge.
    pub fn program(&self, shared: &SharedProgram) -> Step<ur_program_handle_t> {
        let build = || self.built_program(self.context, &self.lower(shared.describe)?);
        if SHARED.get() != Some(&self.context) {
            return Ok(**self.keep(build()?));
        }
        if let Some(program) = shared.built.get() {
            return Ok(*program);
        }
        let program = ManuallyDrop::new(build()?);
        Ok(*shared.built.get_or_init(|| **program))
    }
}
