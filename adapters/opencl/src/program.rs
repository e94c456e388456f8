//! Programs.

use std::{
    ffi::{CStr, c_void},
    ptr,
    sync::Mutex,
};

use urcts_adapter_core::{Answer, Error, Foreign, Program, Result, lock};
use urcts_api::{
    ur_program_build_info_t as Info, ur_program_build_status_t as Status, ur_result_t as Code,
};

use crate::{
    context::OpenClContext,
    convert,
    device::OpenClDevice,
    error::{check, meaning},
    handle::{Handle, native},
    kernel::OpenClKernel,
    loader::{call, counted, create, function, get_info},
    query::Query,
    spirv::is_spirv,
    sys::*,
};

pub struct OpenClProgram {
    handle: Handle<_cl_program>,
    context: OpenClContext,
}

native!(OpenClProgram);

impl OpenClProgram {
    pub(crate) fn wrap(context: &OpenClContext, handle: Handle<_cl_program>) -> Self {
        Self { handle, context: context.clone() }
    }

    pub(crate) fn from_il(context: &OpenClContext, il: &[u8]) -> Result<Self> {
        if !context.devices().iter().any(|device| device.spirv) {
            let why = "no device of the context takes SPIR-V";
            return Err(Error::new(Code::ERROR_COMPILER_NOT_AVAILABLE, why));
        }
        if !is_spirv(il) {
            return Err(Error::new(Code::ERROR_INVALID_BINARY, "the IL is not SPIR-V"));
        }
        let (raw, start, size) = (context.raw(), il.as_ptr().cast(), il.len());
        // PoCL 7.1 loses a program's specialization constants at times if threads read SPIR-V at once.
        static READING: Mutex<()> = Mutex::new(());
        let _alone = lock(&READING);
        // SAFETY: the context is alive, and the IL has that size.
        let handle = unsafe {
            match context.devices().iter().all(|device| device.version >= (2, 1)) {
                true => create!(clCreateProgramWithIL(raw, start, size)),
                false => {
                    create!(clCreateProgramWithILKHR(raw, start, size) in context.extensions())
                }
            }
            .map(|program| Handle::new(program))
        };
        let handle = handle.map_err(meaning(CL_INVALID_VALUE, Code::ERROR_INVALID_BINARY))?;
        Ok(Self::wrap(context, handle))
    }

    pub(crate) fn from_binaries(
        context: &OpenClContext,
        binaries: &[(&OpenClDevice, &[u8])],
    ) -> Result<Self> {
        let devices: Vec<_> = binaries.iter().map(|(device, _)| device.id.raw()).collect();
        let (sizes, mut starts): (Vec<_>, Vec<_>) =
            binaries.iter().map(|(_, binary)| (binary.len(), binary.as_ptr())).unzip();
        let (raw, (count, devices)) = (context.raw(), counted(&devices));
        let (sizes, starts) = (sizes.as_ptr(), starts.as_mut_ptr());
        // SAFETY: the context is alive, and there is a binary of its size for each live device.
        let handle = unsafe {
            create!(clCreateProgramWithBinary(raw, count, devices, sizes, starts, ptr::null_mut()))
                .map(|program| Handle::new(program))
        };
        let invalid = |status| meaning(status, Code::ERROR_INVALID_NATIVE_BINARY);
        let handle =
            handle.map_err(invalid(CL_INVALID_BINARY)).map_err(invalid(CL_INVALID_VALUE))?;
        Ok(Self::wrap(context, handle))
    }

    pub(crate) fn link(context: &OpenClContext, parts: &[&Self], options: &CStr) -> Result<Self> {
        let parts: Vec<_> = parts.iter().map(|part| part.handle.raw()).collect();
        let (link, (count, parts)) = (function!(clLinkProgram)?, counted(&parts));
        let (all, no_data, mut status) = (ptr::null(), ptr::null_mut(), 0);
        // SAFETY: the context and the programs are alive.
        let raw = unsafe {
            link(context.raw(), 0, all, options.as_ptr(), count, parts, None, no_data, &mut status)
        };
        // SAFETY: a link gives a reference to a program, and may do so even if it fails.
        let program = (!raw.is_null()).then(|| Self::wrap(context, unsafe { Handle::new(raw) }));
        // A program that is not compiled makes the operation invalid.
        let failure = meaning(CL_INVALID_OPERATION, Code::ERROR_PROGRAM_LINK_FAILURE);
        match (check("clLinkProgram", status).map_err(failure), program) {
            (Err(error), Some(program)) => Err(program.with_log(error)),
            (outcome, program) => {
                outcome.and(program.ok_or(Code::ERROR_PROGRAM_LINK_FAILURE.into()))
            }
        }
    }

    fn devices(&self) -> Result<Vec<cl_device_id>> {
        Ok(self.handle.words(CL_PROGRAM_DEVICES)?.into_iter().map(|word| word as _).collect())
    }

    /// The facts about its last build for `device`, which must be alive.
    fn build_for(&self, device: cl_device_id) -> impl Query {
        // SAFETY: the program and the device are alive.
        move |name, value: &mut [u8]| unsafe {
            get_info!(clGetProgramBuildInfo(self.handle.raw(), device, name), value)
        }
    }

    /// Adds each device's build log to a failure.
    fn with_log(&self, error: Error) -> Error {
        let devices = self.devices().unwrap_or_default().into_iter();
        let logs =
            devices.filter_map(|device| self.build_for(device).text(CL_PROGRAM_BUILD_LOG).ok());
        let message = logs.fold(error.to_string(), |all, log| all + "\n" + log.trim());
        Error::driver(error.code, error.native(), message.trim_end())
    }

    fn build_failure(&self, error: Error) -> Error {
        self.with_log(meaning(CL_INVALID_BINARY, Code::ERROR_PROGRAM_BUILD_FAILURE)(error))
    }
}

impl Program<OpenClContext> for OpenClProgram {
    fn build(&self, options: &CStr) -> Result<()> {
        let (program, options) = (self.handle.raw(), options.as_ptr());
        // SAFETY: the program is alive.
        unsafe { call!(clBuildProgram(program, 0, ptr::null(), options, None, ptr::null_mut())) }
            .map_err(|error| self.build_failure(error))
    }

    fn compile(&self, options: &CStr) -> Result<()> {
        let (program, options, all) = (self.handle.raw(), options.as_ptr(), ptr::null());
        let (headers, names, no_data) = (ptr::null(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the program is alive, and there are no headers.
        unsafe {
            call!(clCompileProgram(program, 0, all, options, 0, headers, names, None, no_data))
        }
        .map_err(|error| self.build_failure(error))
    }

    fn specialize(&self, id: u32, value: &[u8]) -> Result<()> {
        let (program, size, value) = (self.handle.raw(), value.len(), value.as_ptr().cast());
        // SAFETY: the program is alive, and the value has that size.
        unsafe { call!(clSetProgramSpecializationConstant(program, id, size, value)) }
    }

    fn binary(&self, device: &OpenClDevice) -> Result<Vec<u8>> {
        let index = self.devices()?.iter().position(|&own| own == device.id.raw());
        let Some(index) = index else { return Ok(Vec::new()) };
        let kind = self.build_for(device.id.raw()).number(CL_PROGRAM_BINARY_TYPE)?;
        if kind == u64::from(CL_PROGRAM_BINARY_TYPE_NONE) {
            return Ok(Vec::new());
        }
        let sizes = self.handle.words(CL_PROGRAM_BINARY_SIZES)?;
        let mut binaries: Vec<_> = sizes.iter().map(|&size| vec![0u8; size as usize]).collect();
        let mut rooms: Vec<_> = binaries.iter_mut().map(|binary| binary.as_mut_ptr()).collect();
        let (program, name) = (self.handle.raw(), CL_PROGRAM_BINARIES);
        let (size, rooms) = (size_of_val(&*rooms), rooms.as_mut_ptr().cast());
        // SAFETY: the program is alive, and each pointer is to room for that device's binary.
        unsafe { call!(clGetProgramInfo(program, name, size, rooms, ptr::null_mut())) }?;
        Ok(binaries.into_iter().nth(index).unwrap_or_default())
    }

    fn kernel_names(&self) -> Result<Option<Vec<String>>> {
        let names = self.handle.text(CL_PROGRAM_KERNEL_NAMES)?;
        Ok(Some(names.split_terminator(';').map(String::from).collect()))
    }

    fn build_info(&self, device: &OpenClDevice, query: Info) -> Result<Option<Answer>> {
        let build = self.build_for(device.id.raw());
        let status = match build.number(CL_PROGRAM_BUILD_STATUS)? as cl_int {
            status if status == CL_BUILD_SUCCESS as cl_int => Status::SUCCESS,
            CL_BUILD_NONE => Status::NONE,
            CL_BUILD_IN_PROGRESS => Status::IN_PROGRESS,
            _ => Status::ERROR,
        };
        Ok(match query {
            Info::STATUS => Some(Answer::of(status)),
            // PoCL 3.1 refuses to give the log of no build.
            Info::LOG if status == Status::NONE => Some("".into()),
            Info::OPTIONS => Some(build.text(CL_PROGRAM_BUILD_OPTIONS)?.into()),
            Info::LOG => Some(build.text(CL_PROGRAM_BUILD_LOG)?.into()),
            Info::BINARY_TYPE => {
                convert::BINARY.enumerator(build.number(CL_PROGRAM_BINARY_TYPE)?).map(Answer::of)
            }
            _ => None,
        })
    }

    fn kernel(&self, name: &CStr) -> Result<OpenClKernel> {
        // SAFETY: the program is alive.
        let handle =
            unsafe { Handle::new(create!(clCreateKernel(self.handle.raw(), name.as_ptr()))?) };
        OpenClKernel::wrap(&self.context, handle)
    }

    fn function(&self, device: &OpenClDevice, name: &CStr) -> Result<*mut c_void> {
        let find = function!(self.context.extensions(), clGetDeviceFunctionPointerINTEL)?;
        // Intel's CPU driver is not safe to ask for a name that the program lacks.
        if !self.kernel_names()?.iter().flatten().any(|own| own.as_bytes() == name.to_bytes()) {
            return Err(Code::ERROR_INVALID_KERNEL_NAME.into());
        }
        let mut address = 0;
        // SAFETY: the device and the program are alive, and the output is writable.
        let status =
            unsafe { find(device.id.raw(), self.handle.raw(), name.as_ptr(), &mut address) };
        let unavailable = Code::ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE;
        check("clGetDeviceFunctionPointerINTEL", status)
            .map_err(meaning(CL_INVALID_ARG_VALUE, unavailable))?;
        Ok((address != 0).then_some(address as *mut c_void).ok_or(unavailable)?)
    }

    unsafe fn adopt_kernel(&self, kernel: Foreign) -> Result<OpenClKernel> {
        Handle::adopt(kernel, |handle| OpenClKernel::wrap(&self.context, handle))
    }
}
