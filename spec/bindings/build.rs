//! Generates the crate from the spec.

use std::{env, error::Error, fs, path::PathBuf};

use urcts_spec::{bundled, generate, profile};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let api = bundled::for_build();
    for file in generate::for_api_crate(&api) {
        fs::write(out.join(file.name), file.text)?;
    }
    Ok(fs::write(out.join("profile.json"), profile::write(&api))?)
}
