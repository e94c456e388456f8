//! Fetches third-party runtimes with their own package managers, at pinned versions.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use urcts_testkit::{runtimes, workspace};

use crate::run;

const INTEL_RELEASES: [&str; 3] = ["2026.2.1", "2026.1.2", "2026.0.0"];

/// A folder under `target/runtimes`, and the conda-forge packages in it.
const CONDA: [(&str, &[&str]); 3] = [
    ("pocl-7.1", &["pocl-cpu=7.1"]),
    ("level-zero-1.33", &["level-zero=1.33.1"]),
    ("hip-6.3", &["hip-runtime-amd=6.3.3"]),
];

/// Debian 12 has one version of each, and they are installed system-wide.
const DEBIAN: [&str; 13] = [
    "libclang-dev",
    "opencl-c-headers",
    "ocl-icd-libopencl1",
    "pocl-opencl-icd",
    "mesa-opencl-icd",
    "libamdhip64-dev",
    "libze-dev",
    "g++",
    "valgrind",
    "spirv-tools",
    "chromium",
    "cmake",
    "make",
];

pub fn all() -> Result<()> {
    debian()?;
    for version in INTEL_RELEASES {
        // The headers stay apart from the libraries, so that tests can choose the evidence at hand.
        pypi(&format!("intel-{version}"), None)?;
        pypi(&format!("headers-{version}"), Some("include/unified-runtime"))?;
    }
    // These two borrow the compiler's runtime from the newest release, and no test reads their headers.
    pypi("intel-2025.3.3", None)?;
    pypi("intel-2025.2.2", None)?;
    pypi("cuda-13.0", Some("site/nvidia/cu13/include"))?;
    pypi("nvrtc-13.0", Some("site/nvidia/cu13/lib"))?;
    pypi("junitparser-5.0", Some("site/"))?;
    for (name, packages) in CONDA {
        once(name, &packages.join(" "), |folder| {
            let options =
                ["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"];
            run(Command::new("micromamba").args(options).arg("-p").arg(folder).args(packages))
        })?;
    }
    opencl_drivers()
}

/// Runs `install` unless the folder `name` already holds `pins`.
fn once(name: &str, pins: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = runtimes().join(name);
    let stamp = folder.join(".pins");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == pins) {
        return Ok(());
    }
    eprintln!("fetching {name}");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(runtimes())?;
    install(&folder).with_context(|| format!("cannot fetch {name}"))?;
    Ok(fs::write(stamp, pins)?)
}

/// Installs the wheels of `xtask/pins/NAME.txt`. With `keep`, only that subfolder stays.
fn pypi(name: &str, keep: Option<&str>) -> Result<()> {
    let pins = workspace().join(format!("xtask/pins/{name}.txt"));
    once(name, &fs::read_to_string(&pins)?, |folder| {
        let scratch = tempfile::tempdir_in(runtimes())?;
        let prefix = scratch.path().join("prefix");
        let (place, destination) = match keep {
            Some(kept) if kept.starts_with("site/") => ("--target", prefix.join("site")),
            _ => ("--prefix", prefix.clone()),
        };
        run(Command::new("python3")
            .args(["-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"])
            .args(["--require-hashes", "--ignore-installed", "--root-user-action=ignore", place])
            .arg(destination)
            .arg("-r")
            .arg(&pins)
            // Debian's pip would otherwise put everything under `local`.
            .env("DEB_PYTHON_INSTALL_LAYOUT", "deb"))?;
        match keep.map(Path::new) {
            None => fs::rename(prefix, folder)?,
            Some(kept) => {
                fs::create_dir(folder)?;
                fs::rename(prefix.join(kept), folder.join(kept.file_name().unwrap_or_default()))?;
            }
        }
        Ok(())
    })
}

fn debian() -> Result<()> {
    let installed = |package: &&str| {
        let query =
            Command::new("dpkg-query").args(["-W", "-f=${db:Status-Status}", package]).output();
        query.is_ok_and(|output| output.stdout == b"installed")
    };
    let missing: Vec<_> = DEBIAN.into_iter().filter(|package| !installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let root = Command::new("id").arg("-u").output()?.stdout == b"0\n";
    ensure!(root, "these need root: sudo apt-get install {}", missing.join(" "));
    run(Command::new("apt-get").args(["update", "-qq"]))?;
    run(Command::new("apt-get")
        .args(["install", "-qq", "--yes", "--no-install-recommends"])
        .args(missing)
        .env("DEBIAN_FRONTEND", "noninteractive"))
}

/// One folder per driver, to be named in `OCL_ICD_VENDORS`.
fn opencl_drivers() -> Result<()> {
    let runtimes = runtimes().canonicalize()?;
    let read = |icd: &Path| fs::read_to_string(icd).with_context(|| icd.display().to_string());
    let drivers = [
        ("intel", runtimes.join("intel-2026.2.1/lib/libintelocl.so").display().to_string()),
        ("pocl-7.1", read(&runtimes.join("pocl-7.1/etc/OpenCL/vendors/pocl.icd"))?),
        ("pocl-3.1", read(Path::new("/etc/OpenCL/vendors/pocl.icd"))?),
        ("rusticl", read(Path::new("/etc/OpenCL/vendors/rusticl.icd"))?),
    ];
    for (name, library) in drivers {
        fs::create_dir_all(runtimes.join("icd").join(name))?;
        fs::write(
            runtimes.join(format!("icd/{name}/{name}.icd")),
            format!("{}\n", library.trim()),
        )?;
    }
    Ok(fs::create_dir_all(runtimes.join("icd/none"))?)
}
