//! An adapter library, called through its C tables.

use std::{
    ffi::{CStr, c_char, c_void},
    path::Path,
    ptr::{self, null, null_mut},
    sync::{Mutex, atomic::AtomicU32},
};

use libloading::Library;
use urcts_api::{entry::Getter, ur_device_info_t as Info, *};

pub type Device = ur_device_handle_t;
pub type Outcome<T> = Result<T, ur_result_t>;

pub struct Ur {
    tables: ur_dditable_t,
    adapter: ur_adapter_handle_t,
}

macro_rules! call {
    ($ur:expr, $table:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: each use passes the adapter's own handles, and outputs of the stated sizes.
        match unsafe { $ur.tables.$table.$function.unwrap()($($argument),*) } {
            ur_result_t::SUCCESS => Ok(()),
            error => Err(error),
        }
    };
}

fn output<T: Default>(get: impl FnOnce(&mut T) -> Outcome<()>) -> Outcome<T> {
    let mut value = T::default();
    get(&mut value).map(|()| value)
}

fn handle<H: Handle>(get: impl FnOnce(&mut H) -> Outcome<()>) -> Outcome<H> {
    let mut handle = H::from_ptr(null_mut());
    get(&mut handle).map(|()| handle)
}

fn handles<H: Handle>(get: impl Fn(u32, *mut H, *mut u32) -> Outcome<()>) -> Outcome<Vec<H>> {
    let count = output(|count: &mut u32| get(0, null_mut(), count))?;
    let mut all = vec![H::from_ptr(null_mut()); count as usize];
    if count > 0 {
        get(count, all.as_mut_ptr(), null_mut())?;
    }
    Ok(all)
}

fn bytes(get: impl Fn(usize, *mut c_void, *mut usize) -> Outcome<()>) -> Outcome<Vec<u8>> {
    let mut value = vec![0xa5; output(|size: &mut usize| get(0, null_mut(), size))?];
    if !value.is_empty() {
        get(value.len(), value.as_mut_ptr().cast(), null_mut())?;
    }
    Ok(value)
}

fn string(pointer: *const c_char) -> String {
    // SAFETY: every caller has a terminated string from the adapter.
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap().to_owned()
}

fn terminated(bytes: Vec<u8>) -> String {
    CStr::from_bytes_with_nul(&bytes).unwrap().to_str().unwrap().to_owned()
}

impl Ur {
    pub fn ours() -> Self {
        Self::open(&urcts_testkit::built_library("ur_adapter_level_zero"))
    }

    pub fn open(path: &Path) -> Self {
        let mut ur = Self { tables: Default::default(), adapter: Handle::from_ptr(null_mut()) };
        // SAFETY: the library is an adapter of this ABI, and it stays loaded.
        let library = Box::leak(Box::new(unsafe { Library::new(path) }.unwrap()));
        for (getter, table) in [
            ("urGetAdapterProcAddrTable", (&raw mut ur.tables.Adapter).cast()),
            ("urGetPlatformProcAddrTable", (&raw mut ur.tables.Platform).cast()),
            ("urGetDeviceProcAddrTable", (&raw mut ur.tables.Device).cast()),
            ("urGetContextProcAddrTable", (&raw mut ur.tables.Context).cast()),
            ("urGetQueueProcAddrTable", (&raw mut ur.tables.Queue).cast()),
            ("urGetMemProcAddrTable", (&raw mut ur.tables.Mem).cast()),
            ("urGetEnqueueProcAddrTable", (&raw mut ur.tables.Enqueue).cast()),
        ] {
            // SAFETY: each getter is given its own table.
            let result =
                unsafe { library.get::<Getter>(getter).unwrap()(ur_api_version_t::CURRENT, table) };
            assert_eq!(result, ur_result_t::SUCCESS, "{getter}");
        }
        let mut count = 0;
        call!(ur, Adapter.pfnGet(1, &mut ur.adapter, &mut count)).unwrap();
        assert_eq!(count, 1);
        ur
    }

    /// What the adapter logs for a user while it lists devices, of which it must find none.
    pub fn why_nothing(&self) -> String {
        static LOG: Mutex<String> = Mutex::new(String::new());
        extern "C" fn note(_: ur_logger_level_t, message: *const c_char, _: *mut c_void) {
            LOG.lock().unwrap().push_str(&string(message));
        }
        let level = ur_logger_level_t::INFO;
        call!(self, Adapter.pfnSetLoggerCallback(self.adapter, Some(note), null_mut(), level))
            .unwrap();
        assert_eq!(self.devices(ur_device_type_t::ALL), []);
        LOG.lock().unwrap().clone()
    }

    pub fn last_error(&self) -> (u32, String) {
        let (mut message, mut code) = (null(), 0);
        call!(self, Adapter.pfnGetLastError(self.adapter, &mut message, &mut code)).unwrap();
        (code as u32, string(message))
    }

    pub fn platforms(&self) -> Vec<ur_platform_handle_t> {
        handles(|n, out, count| call!(self, Platform.pfnGet(self.adapter, n, out, count))).unwrap()
    }

    pub fn platform_text(&self, query: ur_platform_info_t) -> String {
        let platform = self.platforms()[0];
        let get = |n, out, size| call!(self, Platform.pfnGetInfo(platform, query, n, out, size));
        terminated(bytes(get).unwrap())
    }

    pub fn through_native(&self, platform: ur_platform_handle_t) -> Outcome<ur_platform_handle_t> {
        let native = output(|out| call!(self, Platform.pfnGetNativeHandle(platform, out)))?;
        handle(|out| {
            call!(self, Platform.pfnCreateWithNativeHandle(native, self.adapter, null(), out))
        })
    }

    pub fn option(&self, frontend: &CStr) -> Outcome<String> {
        let (platform, mut out) = (self.platforms()[0], null());
        call!(self, Platform.pfnGetBackendOption(platform, frontend.as_ptr(), &mut out))?;
        Ok(string(out))
    }

    pub fn devices(&self, kind: ur_device_type_t) -> Vec<Device> {
        let of = |platform| {
            handles(|n, out, count| call!(self, Device.pfnGet(platform, kind, n, out, count)))
        };
        self.platforms().into_iter().flat_map(|platform| of(platform).unwrap()).collect()
    }

    pub fn roots(&self) -> Vec<Device> {
        self.devices(ur_device_type_t::ALL)
    }

    pub fn info(&self, device: Device, query: Info) -> Outcome<Vec<u8>> {
        bytes(|n, out, size| call!(self, Device.pfnGetInfo(device, query, n, out, size)))
    }

    pub fn number(&self, device: Device, query: Info) -> Outcome<u64> {
        let value = self.info(device, query)?;
        assert!(value.len() <= 8, "{query:?} has {} bytes", value.len());
        Ok(value.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn text(&self, device: Device, query: Info) -> String {
        terminated(self.info(device, query).unwrap())
    }

    pub fn names(&self, devices: &[Device]) -> Vec<String> {
        devices.iter().map(|&device| self.text(device, Info::NAME)).collect()
    }

    pub fn split(
        &self,
        device: Device,
        kind: ur_device_partition_t,
        count: u32,
    ) -> Outcome<Vec<Device>> {
        let value = ur_device_partition_value_t { count };
        let property = ur_device_partition_property_t { r#type: kind, value };
        let how = ur_device_partition_properties_t {
            pProperties: ptr::from_ref(&property),
            PropCount: 1,
            ..Default::default()
        };
        handles(|n, out, count| call!(self, Device.pfnPartition(device, &how, n, out, count)))
    }

    pub fn tiles(&self, device: Device) -> Outcome<Vec<Device>> {
        let numa = ur_device_affinity_domain_flags_t::NUMA;
        self.split(device, ur_device_partition_t::BY_AFFINITY_DOMAIN, numa.0)
    }

    pub fn release(&self, device: Device) {
        call!(self, Device.pfnRelease(device)).unwrap();
    }

    pub fn native(&self, device: Device) -> ur_native_handle_t {
        output(|out| call!(self, Device.pfnGetNativeHandle(device, out))).unwrap()
    }

    pub fn wrap(&self, native: ur_native_handle_t) -> Outcome<Device> {
        handle(|out| {
            call!(self, Device.pfnCreateWithNativeHandle(native, self.adapter, null(), out))
        })
    }

    pub fn select(&self, device: Device, targets: &[&CStr]) -> Outcome<u32> {
        let binary = |target: &&CStr| ur_device_binary_t {
            pDeviceTargetSpec: target.as_ptr(),
            ..Default::default()
        };
        let all: Vec<_> = targets.iter().map(binary).collect();
        output(|out| {
            call!(self, Device.pfnSelectBinary(device, all.as_ptr(), all.len() as u32, out))
        })
    }

    /// Enqueues a read of a new image, one pixel wide and all zero, into every other word of `host`. It
    /// releases nothing.
    pub fn read_rows(&self, device: Device, host: &'static [AtomicU32]) -> Outcome<()> {
        let context = handle(|out| call!(self, Context.pfnCreate(1, &device, null(), out)))?;
        let queue = handle(|out| call!(self, Queue.pfnCreate(context, device, null(), out)))?;
        let format = ur_image_format_t {
            channelOrder: ur_image_channel_order_t::RGBA,
            channelType: ur_image_channel_type_t::UNSIGNED_INT8,
        };
        let (kind, height) = (ur_mem_type_t::IMAGE2D, host.len() / 2);
        let shape = ur_image_desc_t { r#type: kind, width: 1, height, ..Default::default() };
        let flags = ur_mem_flags_t::READ_WRITE;
        let image = handle(|out| {
            call!(self, Mem.pfnImageCreate(context, flags, &format, &shape, null_mut(), out))
        })?;
        let (origin, to) = (ur_rect_offset_t::default(), host.as_ptr().cast_mut().cast());
        let rows = ur_rect_region_t { width: 1, height: height as u64, depth: 1 };
        call!(
            self,
            Enqueue.pfnMemImageRead(
                queue,
                image,
                false,
                origin,
                rows,
                8,
                0,
                to,
                0,
                null(),
                null_mut()
            )
        )
    }

    /// The device's time, then the host's.
    pub fn timestamps(&self, device: Device) -> Outcome<(u64, u64)> {
        output(|(own, host): &mut (u64, u64)| {
            call!(self, Device.pfnGetGlobalTimestamps(device, own, host))
        })
    }
}
