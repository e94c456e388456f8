//! Compiles CUDA and HIP C++ with NVRTC or hiprtc, which are opened at run time.
//!
//! ```no_run
//! use urcts_kernel::{Module, rtc::{Compiler, Vendor}};
//!
//! # let module = Module::new();
//! let ptx = Compiler::open(Vendor::Nvidia)?.compile(&module.cuda()?, "compute_75")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{
    error::Error as _,
    ffi::{CString, c_char, c_int, c_void},
    mem::ManuallyDrop,
    ptr,
};

use libloading::Library;

/// Whose compiler to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vendor {
    /// NVRTC, which makes PTX.
    Nvidia,
    /// hiprtc, which makes a code object.
    Amd,
}

/// Why there is no code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The compiler is not installed.
    #[error("no run-time compiler can be opened: {0}")]
    Absent(String),
    /// The source or the architecture holds a NUL.
    #[error("the compiler's input is not a C string: {0}")]
    Nul(#[from] std::ffi::NulError),
    /// A call failed.
    #[error("{call} failed with status {status}\n{log}")]
    Failed {
        /// The function.
        call: String,
        /// What it returned.
        status: i32,
        /// The build log, if there is one.
        log: String,
    },
}

type Program = *mut c_void;
type Strings = *const *const c_char;

/// An open compiler library.
pub struct Compiler {
    vendor: Vendor,
    /// Never closed: these libraries register exit handlers.
    library: ManuallyDrop<Library>,
}

impl Compiler {
    /// Opens the newest version that the dynamic linker finds.
    pub fn open(vendor: Vendor) -> Result<Self, Error> {
        let names: &[&str] = match vendor {
            Vendor::Nvidia => &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"],
            Vendor::Amd => &[
                "libhiprtc.so.7",
                "libhiprtc.so.6",
                "libhiprtc.so.5",
                "libamdhip64.so.7",
                "libamdhip64.so.6",
                "libamdhip64.so.5",
                "libamdhip64.so",
            ],
        };
        let mut failures = Vec::new();
        for &name in names {
            // SAFETY: the vendors' libraries are made to be opened at run time.
            match unsafe { Library::new(name) } {
                Ok(library) => {
                    let compiler = Self { vendor, library: ManuallyDrop::new(library) };
                    // SAFETY: it is not called.
                    match unsafe { compiler.function::<unsafe extern "C" fn()>("CreateProgram") } {
                        Ok(_) => return Ok(compiler),
                        Err(_) => failures.push(format!("{name} holds no compiler")),
                    }
                }
                Err(error) => failures.push(
                    error.source().map_or_else(|| format!("{name}: {error}"), ToString::to_string),
                ),
            }
        }
        Err(Error::Absent(failures.join("; ")))
    }

    /// Compiles for an architecture such as `compute_75` or `gfx90a`. PTX ends with a NUL.
    pub fn compile(&self, source: &str, architecture: &str) -> Result<Vec<u8>, Error> {
        let (target, unfused, product) = match self.vendor {
            Vendor::Nvidia => ("--gpu-architecture", c"--fmad=false", "PTX"),
            Vendor::Amd => ("--offload-arch", c"-ffp-contract=off", "Code"),
        };
        let (source, target) =
            (CString::new(source)?, CString::new(format!("{target}={architecture}"))?);
        let options = [target.as_ptr(), unfused.as_ptr()];
        // SAFETY: both libraries declare these signatures. The strings outlive the calls, and the
        // program is used only between its creation and its destruction.
        unsafe {
            let create: unsafe extern "C" fn(
                *mut Program,
                *const c_char,
                *const c_char,
                c_int,
                Strings,
                Strings,
            ) -> c_int = self.function("CreateProgram")?;
            let compile: unsafe extern "C" fn(Program, c_int, Strings) -> c_int =
                self.function("CompileProgram")?;
            let destroy: unsafe extern "C" fn(*mut Program) -> c_int =
                self.function("DestroyProgram")?;
            let mut program = ptr::null_mut();
            let status = create(
                &mut program,
                source.as_ptr(),
                c"kernels".as_ptr(),
                0,
                ptr::null(),
                ptr::null(),
            );
            self.check("CreateProgram", status)?;
            let code = match compile(program, options.len() as c_int, options.as_ptr()) {
                0 => self.read(program, product),
                status => {
                    let log = self.read(program, "ProgramLog").unwrap_or_default();
                    let log = String::from_utf8_lossy(&log).trim_end_matches('\0').into();
                    Err(Error::Failed { call: self.name("CompileProgram"), status, log })
                }
            };
            destroy(&mut program);
            code
        }
    }

    fn name(&self, function: &str) -> String {
        format!("{}{function}", if self.vendor == Vendor::Nvidia { "nvrtc" } else { "hiprtc" })
    }

    fn check(&self, function: &str, status: c_int) -> Result<(), Error> {
        match status {
            0 => Ok(()),
            _ => Err(Error::Failed { call: self.name(function), status, log: String::new() }),
        }
    }

    /// # Safety
    /// `F` is the function's type.
    unsafe fn function<F: Copy>(&self, function: &str) -> Result<F, Error> {
        let name = self.name(function);
        // SAFETY: the caller vouches for the type, and the library stays open.
        let symbol = unsafe { self.library.get::<F>(name.as_bytes()) };
        symbol.map(|symbol| *symbol).map_err(|_| Error::Absent(format!("{name} is missing")))
    }

    /// # Safety
    /// `program` is alive, and `what` is something that the library hands out as bytes.
    unsafe fn read(&self, program: Program, what: &str) -> Result<Vec<u8>, Error> {
        let (measure, get) = (format!("Get{what}Size"), format!("Get{what}"));
        // SAFETY: all such pairs have these signatures, and the buffer has the size asked for.
        unsafe {
            let size_of: unsafe extern "C" fn(Program, *mut usize) -> c_int =
                self.function(&measure)?;
            let copy: unsafe extern "C" fn(Program, *mut u8) -> c_int = self.function(&get)?;
            let mut size = 0;
            self.check(&measure, size_of(program, &mut size))?;
            // One byte more, in case the size leaves out a terminator.
            let mut bytes = vec![0; size + 1];
            self.check(&get, copy(program, bytes.as_mut_ptr()))?;
            bytes.truncate(size);
            Ok(bytes)
        }
    }
}
