//! Environments in which a child process uses the simulated CUDA driver or HIP runtime.
//!
//! Each sets `LD_LIBRARY_PATH`. The variables that vary a simulation are listed in its crate.

use std::{env, fs, io::ErrorKind, os::unix::fs::symlink, path::PathBuf};

use urcts_testkit::{Environment, built_library};

/// The HIP release that the layer poses as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HipVersion {
    /// 5.2.
    Five = 5,
    /// 6.3.
    Six = 6,
    /// 7.0.
    Seven = 7,
}

/// The simulated CUDA driver, with three devices.
pub fn cuda() -> Environment {
    search(simulated_cuda())
}

/// The HIP layer over the simulated CUDA driver.
pub fn hip(version: HipVersion) -> Environment {
    hip_over(version, simulated_cuda())
}

/// The HIP layer over this machine's own CUDA driver.
pub fn hip_over_real_cuda(version: HipVersion) -> Environment {
    hip_over(version, Vec::new())
}

/// Makes the libraries with these sonames fail to load, even where they are installed.
pub fn without(sonames: &[&str]) -> Environment {
    search(sonames.iter().map(|soname| hidden(soname)))
}

/// It runs no kernel, so a machine's NVRTC is hidden.
fn simulated_cuda() -> Vec<PathBuf> {
    let compilers = ["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"].map(hidden);
    [&[alias("urcts_sim_cuda", "libcuda.so.1")], &compilers[..]].concat()
}

fn hip_over(version: HipVersion, cuda: Vec<PathBuf>) -> Environment {
    let major = version as u32;
    let layer = alias("urcts_sim_hip", &format!("libamdhip64.so.{major}"));
    let newer =
        (major + 1..=HipVersion::Seven as u32).map(|it| hidden(&format!("libamdhip64.so.{it}")));
    // The layer has a hiprtc of its own.
    let compilers = ["libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5"].map(hidden);
    let mut environment = search([layer].into_iter().chain(newer).chain(compilers).chain(cuda));
    environment.push(("URCTS_SIM_HIP_VERSION", major.to_string().into()));
    environment
}

/// Puts `folders` before the library path that this process has.
fn search(folders: impl IntoIterator<Item = PathBuf>) -> Environment {
    let inherited = env::var_os("LD_LIBRARY_PATH");
    let folders = folders.into_iter().chain(inherited.iter().flat_map(env::split_paths));
    vec![("LD_LIBRARY_PATH", env::join_paths(folders).expect("no colon in the checkout's path"))]
}

/// A folder in which `soname` is one of the built libraries.
fn alias(library: &str, soname: &str) -> PathBuf {
    let folder = folder(soname);
    let built = built_library(library);
    let target = PathBuf::from("../..").join(built.file_name().expect("a file"));
    match symlink(target, folder.join(soname)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => panic!("{soname}: {error}"),
        _ => folder,
    }
}

/// A folder in which `soname` is an empty file, at which the dynamic linker gives up.
fn hidden(soname: &str) -> PathBuf {
    let folder = folder(&format!("no-{soname}"));
    fs::write(folder.join(soname), "").expect("the build folder is writable");
    folder
}

fn folder(name: &str) -> PathBuf {
    let test = env::current_exe().expect("a test knows its own path");
    let folder = test.with_file_name("simulated").join(name);
    fs::create_dir_all(&folder).expect("the build folder is writable");
    folder
}
