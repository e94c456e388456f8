//! The spec and the release profiles that ship inside this crate.

use std::{
    env,
    path::{Path, PathBuf},
    process,
};

use crate::{Api, Diagnostics, Spec, overlay, profile};

const API: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/api.rs"));

/// The profile of each release, newest first.
pub const RELEASES: &[(&str, &str)] = &[
    ("2026.2", include_str!("../abi/2026.2.json")),
    ("2026.1", include_str!("../abi/2026.1.json")),
    ("2026.0", include_str!("../abi/2026.0.json")),
    ("2025.3", include_str!("../abi/2025.3.json")),
    ("2025.2", include_str!("../abi/2025.2.json")),
];

/// `spec/api`, the facts of upstream's `main`.
pub fn spec() -> Result<Spec, Diagnostics> {
    let paths: Vec<_> = API.iter().map(|(name, _)| Path::new("spec/api").join(name)).collect();
    Spec::parse(paths.iter().map(PathBuf::as_path).zip(API.iter().map(|(_, bytes)| *bytes)))
}

/// The bundled profile of the release `name`, such as `2026.1`.
pub fn release(name: &str) -> Option<Api> {
    let (_, text) = RELEASES.iter().find(|(release, _)| *release == name)?;
    let mut api = profile::read_trusted(text);
    overlay::apply(&mut api).expect("the overlay is tested");
    Some(api)
}

/// For build scripts: the spec in `URCTS_SPEC_DIR`, or else `spec/api`.
///
/// A spec with errors ends the build script with its diagnostics.
pub fn for_build() -> Api {
    println!("cargo::rerun-if-env-changed=URCTS_SPEC_DIR");
    let spec = match env::var_os("URCTS_SPEC_DIR").filter(|folder| !folder.is_empty()) {
        None => spec(),
        Some(folder) => {
            // Cargo runs build scripts in their package; `PWD` is still where the user was.
            let folder = PathBuf::from(env::var_os("PWD").unwrap_or_default()).join(folder);
            println!("cargo::rerun-if-changed={}", folder.display());
            Spec::read(&folder)
        }
    };
    let spec = spec.unwrap_or_else(|errors| {
        eprintln!("{errors}");
        process::exit(1)
    });
    for warning in &spec.warnings.0 {
        let (path, line) = (warning.path.display(), warning.line.unwrap_or(1));
        println!("cargo::warning={path}:{line}: {}", warning.message.replace('\n', " "));
    }
    spec.api
}
