//! The adapter's answers against those of real drivers, asked directly.

mod cl;
mod discovery;
mod info;
mod queues;
mod sub_devices;
#[path = "../../src/sys/mod.rs"]
mod sys;
mod ur;

use urcts_api::ur_device_type_t;
use urcts_testkit::{in_child, opencl_driver};

/// Makes glibc overwrite freed memory, so that a use of it shows.
const POISON: &[(&str, &str)] = &[("MALLOC_PERTURB_", "165")];

/// Gives `body` the one device of `driver`, as the adapter has it and as OpenCL does.
fn on_device(driver: &str, body: impl FnOnce(ur::Device, cl::Device)) {
    in_child(opencl_driver(driver), POISON, || {
        let [platform] = cl::platforms()[..] else { panic!("not one platform") };
        let identity = [sys::CL_PLATFORM_NAME, sys::CL_PLATFORM_VERSION];
        let identity = identity.map(|name| cl::text(platform.info(name))).join(" ");
        let wanted = driver.replace('-', " ");
        assert!(identity.to_lowercase().contains(&wanted), "{identity} is not {driver}");
        body(ur::platforms()[0].devices(ur_device_type_t::ALL)[0], platform.device());
    });
}
