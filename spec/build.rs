//! Embeds `api/*.yml`, so that crates built on this one need no path into it.

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=api");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("api");
    let mut list = String::from("&[");
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|e| e == "yml")) {
        let name = path.file_name().unwrap_or_default();
        write!(list, "({name:?}, include_bytes!({path:?})),")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("api.rs"), list + "]")?;
    Ok(())
}
