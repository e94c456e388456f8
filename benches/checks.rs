//! What the generated checks add to a `urDeviceGetInfo` call, beside what upstream's validation
//! layer adds to the same call on the same adapter.
//!
//! The second half needs `cargo xtask fetch`.

use std::{env, hint::black_box, process::Command, ptr::null_mut, time::Instant};

use urcts_adapter_core::Adapter;
use urcts_api::{entry::tables, *};
use urcts_host::Host;

const CALLS: u32 = 2_000_000;
const ROUNDS: usize = 101;

/// The functions that lead to a device and query it.
struct Path {
    adapter: ur_pfnAdapterGet_t,
    platform: ur_pfnPlatformGet_t,
    device: ur_pfnDeviceGet_t,
    info: ur_pfnDeviceGetInfo_t,
}

impl Path {
    fn of(all: ur_dditable_t) -> Option<Self> {
        let (adapter, platform) = (all.Adapter.pfnGet?, all.Platform.pfnGet?);
        Some(Self { adapter, platform, device: all.Device.pfnGet?, info: all.Device.pfnGetInfo? })
    }

    /// Nanoseconds per call, over one round.
    fn time(&self) -> f64 {
        let (mut adapter, mut platform) = (ur_adapter_handle_t::NULL, ur_platform_handle_t::NULL);
        let (mut device, mut units) = (ur_device_handle_t::NULL, 0u32);
        // SAFETY: every call is valid, with outputs of the declared types.
        unsafe {
            (self.adapter)(1, &mut adapter, null_mut());
            (self.platform)(adapter, 1, &mut platform, null_mut());
            (self.device)(platform, ur_device_type_t::ALL, 1, &mut device, null_mut());
            let (info, started) = (black_box(self.info), Instant::now());
            for _ in 0..CALLS {
                info(
                    device,
                    ur_device_info_t::MAX_COMPUTE_UNITS,
                    4,
                    (&raw mut units).cast(),
                    null_mut(),
                );
            }
            assert!(units > 0, "the query is answered");
            started.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
        }
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Alternates the two, so that a drift in the machine's speed falls on both.
fn compare(what: &str, rounds: usize, without: impl Fn() -> f64, with: impl Fn() -> f64) {
    let pairs: Vec<_> = (0..rounds).map(|_| (without(), with())).collect();
    let (without, with) = (median(pairs.iter().map(|p| p.0)), median(pairs.iter().map(|p| p.1)));
    let added = median(pairs.iter().map(|(without, with)| with - without));
    println!("{what}: {without:.2} ns without, {with:.2} ns with, {added:.2} ns added");
}

/// A loader starts once per process, so each setting is timed in a child.
fn through_loader(path: &str) -> Result<f64, libloading::Error> {
    // SAFETY: this is Intel's loader, whose functions have the signatures of the spec.
    unsafe {
        let loader = Box::leak(Box::new(libloading::Library::new(path)?));
        let init = loader.get::<ur_pfnLoaderInit_t>("urLoaderInit")?;
        assert_eq!(
            init(ur_device_init_flags_t(0), ur_loader_config_handle_t::NULL),
            ur_result_t::SUCCESS
        );
        let path = Path {
            adapter: *loader.get("urAdapterGet")?,
            platform: *loader.get("urPlatformGet")?,
            device: *loader.get("urDeviceGet")?,
            info: *loader.get("urDeviceGetInfo")?,
        };
        Ok(median((0..5).map(|_| path.time())))
    }
}

fn main() {
    if let Ok(loader) = env::var("URCTS_BENCH_LOADER") {
        return print!("{}", through_loader(&loader).expect("the loader loads"));
    }
    let unchecked = Path::of(tables::<Adapter<Host, false>>()).expect("whole tables");
    let checked = Path::of(tables::<Adapter<Host>>()).expect("whole tables");
    compare("generated checks", ROUNDS, || unchecked.time(), || checked.time());

    let loader = urcts_testkit::runtime("intel-2026.2.1/lib/libur_loader.so.0");
    let child = |layers: &[(&str, &str)]| {
        let output = Command::new(env::current_exe().expect("this program's path"))
            .env("URCTS_BENCH_LOADER", &loader)
            .env("UR_ADAPTERS_FORCE_LOAD", urcts_testkit::built_library("ur_adapter_host"))
            .envs(layers.iter().copied())
            .output();
        String::from_utf8_lossy(&output.expect("the child runs").stdout).parse().expect("a time")
    };
    let layer = [("UR_ENABLE_LAYERS", "UR_LAYER_PARAMETER_VALIDATION")];
    compare("upstream's layer", ROUNDS / 5, || child(&[]), || child(&layer));
}
