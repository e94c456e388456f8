//! Reads a release's `ur_api.h` and `ur_ddi.h` with bindgen, giving the same model as the YAML.

mod comments;
mod items;
mod listed;

use std::{
    fs, panic,
    path::{Path, PathBuf},
};

use crate::{Api, profile};

/// Why the headers could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A header is missing.
    #[error("there is no {}", .0.display())]
    Missing(PathBuf),
    /// bindgen could not load libclang.
    #[error("reading headers needs libclang; install it, or set LIBCLANG_PATH to its folder")]
    NoClang,
    /// clang refused them.
    #[error("clang could not read the headers: {0}")]
    Clang(#[from] bindgen::BindgenError),
    /// They are not shaped like UR's.
    #[error("the headers are not as expected: {0}")]
    Unexpected(String),
}

/// Reads the two headers in `folder`. Where a release has no `ur_ddi.h`, its `ur_api_funcs.def`
/// gives the dispatch tables.
///
/// Every size and offset that clang reports is checked against [`Api::layout`]. The overlay is
/// left for [`profile::read`] to apply, so that a stored profile does not go stale with it.
pub fn import(folder: &Path) -> Result<Api, Error> {
    let mut headers = vec![folder.join("ur_api.h"), folder.join("ur_ddi.h")];
    let list = fs::read_to_string(folder.join("ur_api_funcs.def")).ok();
    let list = list.filter(|_| headers.pop_if(|ddi| !ddi.exists()).is_some());
    if let Some(missing) = headers.iter().find(|header| !header.is_file()) {
        return Err(Error::Missing(missing.clone()));
    }
    let folder = folder.display();
    let builder = || {
        bindgen::Builder::default()
            .headers(headers.iter().map(|header| header.to_string_lossy()))
            .clang_args(["-std=c2x", "-include", "stdbool.h"])
            .clang_args([format!("-I{folder}"), format!("-I{folder}/..")])
            .allowlist_item("(ur|UR_).*")
            .blocklist_type(".*_params_t")
            .default_enum_style(bindgen::EnumVariation::ModuleConsts)
            .formatter(bindgen::Formatter::None)
            .generate()
            .map(|bindings| bindings.to_string())
    };
    // bindgen panics where it finds no libclang.
    let rust = panic::catch_unwind(builder).map_err(|_| Error::NoClang)??;
    let file = syn::parse_file(&rust).map_err(|error| Error::Unexpected(error.to_string()))?;
    let mut api = items::read(&file).map_err(Error::Unexpected)?;
    let tables = match list {
        Some(list) => listed::tables(&list),
        None => items::take_tables(&mut api),
    };
    api.tables = tables.map_err(Error::Unexpected)?;
    for (name, function) in &mut api.functions {
        function.loader_only = api.tables.iter().all(|table| !table.slots.contains(name));
    }
    profile::verify(&api).map_err(|flaw| Error::Unexpected(flaw.cause))?;
    Ok(api)
}
