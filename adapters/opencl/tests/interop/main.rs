//! The adapter's answers against those of real drivers, asked directly.

mod cl;
mod discovery;
mod info;
mod sub_devices;
#[path = "../../src/sys/mod.rs"]
mod sys;
mod ur;

use std::{env, process::Command, thread};

use urcts_api::ur_device_type_t;
use urcts_testkit::{Environment, opencl_driver};

/// Runs `body` in a process of its own, since the loader chooses its drivers once.
fn in_child(environment: impl FnOnce() -> Environment, body: impl FnOnce()) {
    const CHILD: &str = "URCTS_TEST_CHILD";
    if env::var_os(CHILD).is_some() {
        return body();
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--ignored", "--exact", thread::current().name().unwrap()]);
    // glibc then overwrites freed memory, so that a use of it shows.
    child.env("MALLOC_PERTURB_", "165");
    let output = child.envs(environment()).env(CHILD, "1").output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(
        output.status.success() && out.contains(" 1 passed"),
        "{}\n{out}{errors}",
        output.status
    );
}

/// Gives `body` the one device of `driver`, as the adapter has it and as OpenCL does.
fn on_device(driver: &str, body: impl FnOnce(ur::Device, cl::Device)) {
    in_child(
        || opencl_driver(driver),
        || {
            let [platform] = cl::platforms()[..] else { panic!("not one platform") };
            let identity = [sys::CL_PLATFORM_NAME, sys::CL_PLATFORM_VERSION];
            let identity = identity.map(|name| cl::text(platform.info(name))).join(" ");
            let wanted = driver.replace('-', " ");
            assert!(identity.to_lowercase().contains(&wanted), "{identity} is not {driver}");
            body(ur::platforms()[0].devices(ur_device_type_t::ALL)[0], platform.device());
        },
    );
}
