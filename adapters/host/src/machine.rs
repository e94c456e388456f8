//! What the kernel and the processor say about this machine.

use std::{fs, mem, path::Path};

use crate::topology::Topology;

pub(crate) struct Machine {
    /// The processors that this process may run on.
    pub cpus: Vec<u32>,
    pub topology: Topology,
    pub name: String,
    pub vendor: String,
    pub kernel: String,
    pub megahertz: Option<u32>,
    pub memory: Option<u64>,
    pub error_correction: bool,
    pub vector_bytes: u32,
    pub timer_resolution: u64,
}

impl Machine {
    pub fn read() -> Self {
        let cpus = allowed_cpus();
        let system = Path::new("/sys/devices/system");
        let cpuinfo = text("/proc/cpuinfo");
        let named =
            |keys: &[&str]| keys.iter().find_map(|key| field(&cpuinfo, key)).map(str::to_owned);
        let top_speed = system.join(format!("cpu/cpu{}/cpufreq/cpuinfo_max_freq", cpus[0]));
        let kilohertz = text(top_speed).parse::<u32>().ok();
        let current_speed =
            || Some(field(&cpuinfo, "cpu MHz")?.parse::<f64>().ok()?.round() as u32);
        Self {
            topology: Topology::read(system, &cpus),
            name: named(&["model name"]).unwrap_or_else(|| std::env::consts::ARCH.to_owned()),
            vendor: named(&["vendor_id", "CPU implementer"]).unwrap_or_default(),
            kernel: format!("Linux {}", text("/proc/sys/kernel/osrelease")),
            megahertz: kilohertz.map(|kilohertz| kilohertz / 1000).or_else(current_speed),
            memory: memory("MemTotal"),
            error_correction: system.join("edac/mc/mc0").exists(),
            timer_resolution: timer_resolution(),
            cpus,
            vector_bytes: vector_bytes(),
        }
    }

    /// The PCI vendor ID of the processor's maker.
    pub fn vendor_id(&self) -> Option<u32> {
        match self.vendor.as_str() {
            "GenuineIntel" => Some(0x8086),
            "AuthenticAMD" => Some(0x1022),
            "HygonGenuine" => Some(0x1d94),
            "0x41" => Some(0x13b5),
            "0x4e" => Some(0x10de),
            _ => None,
        }
    }
}

/// A line of `/proc/meminfo`, in bytes.
pub(crate) fn memory(key: &str) -> Option<u64> {
    Some(field(&text("/proc/meminfo"), key)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// A file's text, trimmed; empty if the kernel does not have the file.
pub(crate) fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default().trim().to_owned()
}

fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

fn allowed_cpus() -> Vec<u32> {
    // Room for the 8192 processors that Linux can be built for.
    let mut mask = [0u64; 128];
    // SAFETY: the kernel writes at most the given size, and a CPU set is an array of words.
    let status =
        unsafe { libc::sched_getaffinity(0, mem::size_of_val(&mask), mask.as_mut_ptr().cast()) };
    let cpus: Vec<_> =
        (0..8192).filter(|cpu| mask[*cpu as usize / 64] >> (cpu % 64) & 1 == 1).collect();
    if status == 0 && !cpus.is_empty() { cpus } else { vec![0] }
}

fn timer_resolution() -> u64 {
    let mut step = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `step` is writable, and every Linux has this clock.
    unsafe { libc::clock_getres(libc::CLOCK_MONOTONIC, &mut step) };
    step.tv_nsec as u64
}

/// The bytes in the widest vector register.
fn vector_bytes() -> u32 {
    #[cfg(target_arch = "x86_64")]
    {
        let wide =
            [(is_x86_feature_detected!("avx512bw"), 64), (is_x86_feature_detected!("avx2"), 32)];
        wide.iter().find(|(present, _)| *present).map_or(16, |(_, bytes)| *bytes)
    }
    #[cfg(not(target_arch = "x86_64"))]
    16
}
