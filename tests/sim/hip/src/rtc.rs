//! hiprtc over NVRTC. A code object is PTX.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    slice,
    sync::LazyLock,
};

use libloading::Library;

const INTERNAL_ERROR: c_int = 11;

/// # Safety
/// `F` is the function's type.
unsafe fn nvrtc<F: Copy>(name: &str) -> Option<F> {
    static NVRTC: LazyLock<Option<Library>> = LazyLock::new(|| {
        // SAFETY: the library is made to be opened at run time.
        let open = |soname| unsafe { Library::new(soname) }.ok();
        ["libnvrtc.so.13", "libnvrtc.so.12"].into_iter().find_map(open)
    });
    // SAFETY: the caller vouches for the type, and the library stays open.
    unsafe { NVRTC.as_ref()?.get::<F>(name.as_bytes()) }.ok().map(|symbol| *symbol)
}

macro_rules! forward {
    ($($hip:ident = $nvrtc:ident($($parameter:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $hip($($parameter: $type),*) -> c_int {
            // SAFETY: the two functions have one type and one contract, which the caller keeps.
            unsafe {
                let function = nvrtc::<unsafe extern "C" fn($($type),*) -> c_int>(stringify!($nvrtc));
                function.map_or(INTERNAL_ERROR, |function| function($($parameter),*))
            }
        }
    )*};
}

type Program = *mut c_void;
type Text = *const c_char;

forward! {
    hiprtcCreateProgram = nvrtcCreateProgram(
        program: *mut Program, source: Text, name: Text, count: c_int, headers: *const Text, names: *const Text
    );
    hiprtcDestroyProgram = nvrtcDestroyProgram(program: *mut Program);
    hiprtcGetProgramLogSize = nvrtcGetProgramLogSize(program: Program, size: *mut usize);
    hiprtcGetProgramLog = nvrtcGetProgramLog(program: Program, log: *mut c_char);
    hiprtcGetCodeSize = nvrtcGetPTXSize(program: Program, size: *mut usize);
    hiprtcGetCode = nvrtcGetPTX(program: Program, code: *mut c_char);
}

fn translate(option: &CStr) -> CString {
    let option =
        option.to_string_lossy().replace("--offload-arch=sm_", "--gpu-architecture=compute_");
    CString::new(option.replace("-ffp-contract=off", "--fmad=false")).expect("no NUL was added")
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCompileProgram(
    program: Program,
    count: c_int,
    options: *const Text,
) -> c_int {
    type Compile = unsafe extern "C" fn(Program, c_int, *const Text) -> c_int;
    // SAFETY: the caller gives `count` strings, and the two functions have one type.
    unsafe {
        let given = if count > 0 { slice::from_raw_parts(options, count as usize) } else { &[] };
        let owned: Vec<_> = given.iter().map(|&option| translate(CStr::from_ptr(option))).collect();
        let options: Vec<_> = owned.iter().map(|option| option.as_ptr()).collect();
        let compile = nvrtc::<Compile>("nvrtcCompileProgram");
        compile.map_or(INTERNAL_ERROR, |compile| compile(program, count, options.as_ptr()))
    }
}
