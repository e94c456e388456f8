//! A module: code for one device.

use std::{
    ffi::{CStr, CString, c_void},
    ptr,
    sync::Arc,
};

use urcts_adapter_core::{Error, Foreign, Result};

use crate::{
    context::Shared,
    device::ZeDevice,
    handle::{Handle, adopt},
    loader::{blank, bytes, call, filled, list, string},
    specialization::Il,
    sys::*,
};

/// IL, and the options to compile it with.
pub type Unit = (Il, CString);

pub struct Module {
    pub(crate) handle: Handle<_ze_module_handle_t>,
    pub(crate) loader: &'static Loader,
    /// What the compiler said.
    pub(crate) log: String,
}

/// Runs `build`, and gives the text of the log that it makes. A failure carries that text.
fn logged(
    loader: &'static Loader,
    build: impl FnOnce(&mut ze_module_build_log_handle_t) -> Result<()>,
) -> Result<String> {
    let mut log = ptr::null_mut();
    let result = build(&mut log);
    // SAFETY: a log is the caller's to destroy, and `string` gives room for its size.
    let text = unsafe {
        adopt!(loader, Foreign::new(log as usize, true), zeModuleBuildLogDestroy).and_then(|log| {
            string(|size, out| call!(loader, zeModuleBuildLogGetString(log.raw, size, out)))
        })
    };
    let text = text.unwrap_or_default();
    match result {
        Ok(()) => Ok(text),
        Err(error) => Err(Error::driver(error.code, error.native(), format!("{error}\n{text}"))),
    }
}

impl Module {
    pub(crate) fn adopt(context: &Shared, module: Foreign, log: String) -> Result<Arc<Self>> {
        // SAFETY: it is a module, of the driver's making or by the application's word.
        let handle = unsafe { adopt!(context.loader, module, zeModuleDestroy) }?;
        Ok(Arc::new(Self { handle, loader: context.loader, log }))
    }

    /// # Safety
    /// Every pointer in `description` is good.
    unsafe fn new(
        context: &Shared,
        device: &ZeDevice,
        description: &ze_module_desc_t,
    ) -> Result<Arc<Self>> {
        let (loader, handle, mut raw) = (context.loader, context.handle.raw, ptr::null_mut());
        // SAFETY: the handles are live, and the caller vouches for the description.
        let log = logged(loader, |log| unsafe {
            call!(loader, zeModuleCreate(handle, device.handle, description, &mut raw, log))
        })?;
        // SAFETY: the module is new, and nothing else owns it.
        Self::adopt(context, unsafe { Foreign::new(raw as usize, true) }, log)
    }

    pub(crate) fn load(context: &Shared, device: &ZeDevice, binary: &[u8]) -> Result<Arc<Self>> {
        let description = ze_module_desc_t {
            format: ZE_MODULE_FORMAT_NATIVE,
            inputSize: binary.len(),
            pInputModule: binary.as_ptr(),
            pBuildFlags: c"".as_ptr(),
            ..blank!(ze_module_desc_t, ZE_STRUCTURE_TYPE_MODULE_DESC)
        };
        // SAFETY: the binary has that size.
        unsafe { Self::new(context, device, &description) }
    }

    /// Compiles at least one unit. More than one takes the module-program extension.
    pub(crate) fn compile(
        context: &Shared,
        device: &ZeDevice,
        units: &[Unit],
    ) -> Result<Arc<Self>> {
        let settings = units.iter().map(|(il, _)| {
            il.values.iter().map(|(id, value)| (*id, ptr::from_ref(value).cast())).unzip()
        });
        let mut settings: Vec<(Vec<u32>, Vec<*const c_void>)> = settings.collect();
        let constants =
            Vec::from_iter(settings.iter_mut().map(|(ids, values)| ze_module_constants_t {
                numConstants: ids.len() as u32,
                pConstantIds: ids.as_ptr(),
                pConstantValues: values.as_mut_ptr(),
            }));
        let mut constants = Vec::from_iter(constants.iter().map(ptr::from_ref));
        let sizes = Vec::from_iter(units.iter().map(|(il, _)| il.bytes.len()));
        let mut inputs = Vec::from_iter(units.iter().map(|(il, _)| il.bytes.as_ptr()));
        let mut options = Vec::from_iter(units.iter().map(|(_, options)| options.as_ptr()));
        let mut description = ze_module_desc_t {
            stype: ZE_STRUCTURE_TYPE_MODULE_DESC,
            pNext: ptr::null(),
            format: ZE_MODULE_FORMAT_IL_SPIRV,
            inputSize: sizes[0],
            pInputModule: inputs[0],
            pBuildFlags: options[0],
            pConstants: constants[0],
        };
        let all = ze_module_program_exp_desc_t {
            stype: ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC,
            pNext: ptr::null(),
            count: units.len() as u32,
            inputSizes: sizes.as_ptr(),
            pInputModules: inputs.as_mut_ptr(),
            pBuildFlags: options.as_mut_ptr(),
            pConstants: constants.as_mut_ptr(),
        };
        if units.len() > 1 {
            description.pNext = ptr::from_ref(&all).cast();
        }
        // SAFETY: each pointer is into `units` or a local above, with the length beside it.
        unsafe { Self::new(context, device, &description) }
    }

    /// Satisfies the imports of `modules`, of which there is at least one, from among them.
    pub(crate) fn resolve(modules: &[Arc<Self>]) -> Result<()> {
        let loader = modules[0].loader;
        let mut handles = Vec::from_iter(modules.iter().map(|module| module.handle.raw));
        let mut all = blank!(ze_module_properties_t, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
        // SAFETY: the modules are live and as many as the count, and the output is tagged.
        unsafe {
            for &handle in &handles {
                call!(loader, zeModuleGetProperties(handle, &mut all))?;
                if all.flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS != 0 {
                    let (count, first) = (handles.len() as u32, handles.as_mut_ptr());
                    return logged(loader, |log| {
                        call!(loader, zeModuleDynamicLink(count, first, log))
                    })
                    .map(drop);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn binary(&self) -> Result<Vec<u8>> {
        // SAFETY: the module is live, and `bytes` gives room for the size.
        bytes(|size, out| unsafe {
            call!(self.loader, zeModuleGetNativeBinary(self.handle.raw, size, out))
        })
    }

    pub(crate) fn kernel_names(&self) -> Result<Vec<&CStr>> {
        // SAFETY: `list` gives room for the count, and the names are terminated and last as long as
        // the module.
        unsafe {
            let names = list(ptr::null(), |count, out| {
                call!(self.loader, zeModuleGetKernelNames(self.handle.raw, count, out))
            })?;
            Ok(names.into_iter().map(|name| CStr::from_ptr(name)).collect())
        }
    }

    pub(crate) fn has_kernel(&self, name: &CStr) -> bool {
        self.kernel_names().is_ok_and(|names| names.contains(&name))
    }

    pub(crate) fn function(&self, name: &CStr) -> Result<*mut c_void> {
        // SAFETY: the module is live, and the output is writable.
        filled(ptr::null_mut(), |out| unsafe {
            call!(self.loader, zeModuleGetFunctionPointer(self.handle.raw, name.as_ptr(), out))
        })
    }
}
