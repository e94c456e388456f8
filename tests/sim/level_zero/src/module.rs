//! Modules, whose SPIR-V the interpreter runs.

use std::{
    ffi::{CStr, CString, c_char},
    sync::OnceLock,
};

use urcts_spirv_interpreter::{self as interpreter, Error, Program};

use crate::{
    abi::{Array, New, Outcome, chained, entry_points, give, items},
    context::Context,
    machine::Device,
    sys::*,
};

/// A native binary is this, the device's ID, and each unit. Every number has 64 bits.
const MAGIC: &[u8] = b"urcts simulation";

/// SPIR-V, and the values of its constants by their ID.
struct Unit {
    il: Vec<u8>,
    constants: Vec<[u64; 2]>,
}

pub struct Log(String);

pub struct Module {
    pub device: &'static Device,
    pub names: Vec<CString>,
    /// Empty while an import is open.
    pub program: OnceLock<Program>,
    parsed: Vec<interpreter::Module>,
    binary: Vec<u8>,
}

/// The size of a constant, if there is one with this ID.
fn constant_size(module: &mut interpreter::Module, id: u32) -> Option<usize> {
    match module.specialize(id, &[]) {
        Err(Error::ConstantSize { size, .. }) => Some(size),
        _ => None,
    }
}

impl Unit {
    /// Like Intel's driver, it ignores an unknown constant.
    ///
    /// # Safety
    /// `il` has `size` bytes, and `given` is null or as Level Zero describes it.
    unsafe fn read(
        il: *const u8,
        size: usize,
        given: *const ze_module_constants_t,
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for all of these; a value is as large as its constant.
        unsafe {
            let (il, given) =
                (items(il, size).to_vec(), given.as_ref().copied().unwrap_or_default());
            let (mut module, count) =
                (interpreter::Module::parse(&il)?, given.numConstants as usize);
            let pairs =
                items(given.pConstantIds, count).iter().zip(items(given.pConstantValues, count));
            let constants = pairs.filter_map(|(&id, value)| {
                let bytes = items(value.cast::<u8>(), constant_size(&mut module, id)?).iter();
                Some([id.into(), bytes.rfold(0, |high, &byte| high << 8 | u64::from(byte))])
            });
            Ok(Self { constants: constants.collect(), il })
        }
    }

    fn parse(&self) -> Result<interpreter::Module, Error> {
        let mut module = interpreter::Module::parse(&self.il)?;
        for &[id, value] in &self.constants {
            let size = constant_size(&mut module, id as u32).unwrap_or(0);
            module.specialize(id as u32, &value.to_le_bytes()[..size])?;
        }
        Ok(module)
    }
}

fn encode(device: &Device, units: &[Unit]) -> Vec<u8> {
    let mut binary = [MAGIC, &u64::from(device.model.id).to_le_bytes()].concat();
    for Unit { il, constants } in units {
        let counts = [il.len() as u64, constants.len() as u64];
        binary
            .extend(counts.iter().chain(constants.as_flattened()).flat_map(|it| it.to_le_bytes()));
        binary.extend(il);
    }
    binary
}

fn decode(device: &Device, binary: &[u8]) -> Option<Vec<Unit>> {
    fn number(rest: &mut &[u8]) -> Option<u64> {
        rest.split_off(..8)?.try_into().ok().map(u64::from_le_bytes)
    }
    let (mut rest, mut units) = (binary.strip_prefix(&encode(device, &[])[..])?, Vec::new());
    while !rest.is_empty() || units.is_empty() {
        let (size, count) = (number(&mut rest)?, number(&mut rest)?);
        let constants = (0..count).map(|_| Some([number(&mut rest)?, number(&mut rest)?]));
        let constants = constants.collect::<Option<_>>()?;
        units.push(Unit { il: rest.split_off(..size as usize)?.to_vec(), constants });
    }
    Some(units)
}

/// # Safety
/// `of` is as Level Zero describes it.
unsafe fn inputs(of: &ze_module_desc_t) -> Result<Vec<Unit>, Error> {
    // SAFETY: the caller vouches for each array and its length, and the tag is the struct's own.
    unsafe {
        let tag = ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC;
        let Some(all) = chained::<ze_module_program_exp_desc_t>(of.pNext.cast_mut(), tag) else {
            return Ok(vec![Unit::read(of.pInputModule, of.inputSize, of.pConstants)?]);
        };
        let constants = items(all.pConstants, all.count as usize);
        let read = |at| {
            let constants = constants.get(at).copied().unwrap_or(std::ptr::null());
            Unit::read(*all.pInputModules.add(at), *all.inputSizes.add(at), constants)
        };
        (0..all.count as usize).map(read).collect()
    }
}

impl Module {
    fn new(device: &'static Device, units: &[Unit]) -> Result<Self, Error> {
        let parsed = units.iter().map(Unit::parse).collect::<Result<Vec<_>, _>>()?;
        let program = match Program::link(&Vec::from_iter(&parsed)) {
            Err(Error::Link(_)) => OnceLock::new(),
            linked => linked?.into(),
        };
        let names = parsed.iter().flat_map(|it| it.kernel_names()).flat_map(CString::new).collect();
        Ok(Self { device, names, program, parsed, binary: encode(device, units) })
    }
}

/// Gives the caller a log of `result`, if it wants one.
fn logged<T>(result: Result<T, Error>, log: Option<New<Log>>) -> Option<T> {
    if let Some(log) = log {
        let _ = give(Log(result.as_ref().err().map(Error::to_string).unwrap_or_default()), log);
    }
    result.ok()
}

pub fn text(text: &str, size: &mut usize, out: Array<u8>) -> Outcome {
    out.bytes(size, text.bytes().chain([0]))
}

entry_points! {
    fn zeModuleCreate(
        _context: &Context,
        device: &'static Device,
        description: &ze_module_desc_t,
        out: New<Module>,
        log: Option<New<Log>>,
    ) {
        let (units, failure) = if description.format == ZE_MODULE_FORMAT_NATIVE {
            // SAFETY: Level Zero has the caller give a binary of that size.
            let binary = unsafe { items(description.pInputModule, description.inputSize) };
            let failure = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
            (Ok(decode(device, binary).ok_or(failure)?), failure)
        } else {
            // SAFETY: Level Zero has the caller give a good description.
            (unsafe { inputs(description) }, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE)
        };
        give(logged(units.and_then(|units| Module::new(device, &units)), log).ok_or(failure)?, out)
    }

    fn zeModuleDestroy(_module: Box<Module>) {
        Ok(())
    }

    fn zeModuleDynamicLink(count: u32, first: *const &Module, log: Option<New<Log>>) {
        // SAFETY: Level Zero has the caller give that many modules.
        let modules = unsafe { items(first, count as usize) };
        let linked = Program::link(&Vec::from_iter(modules.iter().flat_map(|it| &it.parsed)));
        let program = logged(linked, log).ok_or(ZE_RESULT_ERROR_MODULE_LINK_FAILURE)?;
        for module in modules {
            module.program.get_or_init(|| program.clone());
        }
        Ok(())
    }

    fn zeModuleGetProperties(module: &Module, out: &mut ze_module_properties_t) {
        out.flags = module.program.get().map_or(ZE_MODULE_PROPERTY_FLAG_IMPORTS, |_| 0);
        Ok(())
    }

    // Intel's adapters pass a size that they have not set, so it is only an output.
    fn zeModuleGetNativeBinary(module: &Module, size: &mut usize, out: Array<u8>) {
        *size = module.binary.len();
        out.bytes(size, module.binary.iter().copied())
    }

    fn zeModuleGetKernelNames(module: &Module, count: &mut u32, out: Array<*const c_char>) {
        out.fill(count, &module.names, |out, name| *out = name.as_ptr())
    }

    // A kernel's address is that of its name.
    fn zeModuleGetFunctionPointer(module: &Module, name: *const c_char, out: &mut *const c_char) {
        // SAFETY: the caller names the function with a terminated string.
        let name = unsafe { CStr::from_ptr(name) };
        let own = module.names.iter().find(|own| ***own == *name);
        *out = own.ok_or(ZE_RESULT_ERROR_INVALID_FUNCTION_NAME)?.as_ptr();
        Ok(())
    }

    // The interpreter does not know its variables by name.
    fn zeModuleGetGlobalPointer(_module: &Module, _name: *const c_char, _size: usize, _out: usize) {
        Err(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)
    }

    fn zeModuleBuildLogGetString(log: &Log, size: &mut usize, out: Array<u8>) {
        text(&log.0, size, out)
    }

    fn zeModuleBuildLogDestroy(_log: Box<Log>) {
        Ok(())
    }
}
