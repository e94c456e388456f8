//! The adapters that a loader drops without a word: those that will not load, or whose `urAdapterGet` fails.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    ptr,
};

use urcts_api::ur_result_t;

use crate::{Error, Library, Target, library::Opened};

/// The variable in which the user names a loader's adapters.
const FORCED: &str = "UR_ADAPTERS_FORCE_LOAD";

pub struct Absent {
    pub path: String,
    pub why: String,
    /// Whether the user asked for it, and the loader did not merely come across it.
    pub was_named: bool,
}

impl Target {
    /// Asks each adapter library of a started loader directly. One that is linked into the loader
    /// cannot be seen.
    pub fn absent_adapters(&self) -> Vec<Absent> {
        if !self.is_loader() {
            return Vec::new();
        }
        let forced = env::var(FORCED).unwrap_or_default();
        let named = forced.split(',').map(|path| path.trim_matches(['"', '\''])).map(Path::new);
        let named: BTreeSet<_> = named.filter(|path| !path.as_os_str().is_empty()).collect();
        let paths = match named.is_empty() {
            true => mapped_adapters(),
            false => named.iter().map(|&path| path.to_owned()).collect(),
        };
        let absent = paths.into_iter().filter_map(|path| {
            let why = self.absence(&path).unwrap_or_else(|error| Some(error.to_string()))?;
            Some(Absent { path: path.display().to_string(), why, was_named: !named.is_empty() })
        });
        absent.collect()
    }

    /// Why the library at `path` gives no adapter.
    fn absence(&self, path: &Path) -> Result<Option<String>, Error> {
        type Get = unsafe extern "C" fn(u32, *mut usize, *mut u32) -> ur_result_t;
        self.crash_log.enter(&format!("asking {} for its adapter", path.display()));
        let entries =
            Opened::new(&Library::Adapter(path.into()), &[])?.entries(self.revision.api)?;
        let Some(&address) = entries.get("urAdapterGet") else {
            return Ok(Some("it has no entry for urAdapterGet".to_owned()));
        };
        // SAFETY: every revision declares the function so. A fault in it ends only this worker.
        let get = unsafe { std::mem::transmute::<usize, Get>(address) };
        let (mut handle, mut count) = (0, 0);
        // SAFETY: these are the loader's own two calls, with room for what they write.
        let codes =
            unsafe { [get(0, ptr::null_mut(), &mut count), get(1, &mut handle, &mut count)] };
        self.crash_log.leave();
        Ok(match codes.into_iter().find(|&code| code != ur_result_t::SUCCESS) {
            Some(code) => Some(format!("urAdapterGet gives {}", self.understand(code))),
            None => (handle == 0 || count == 0).then(|| "urAdapterGet lists no adapter".to_owned()),
        })
    }
}

/// The loaded files that are named as a loader's adapters are.
fn mapped_adapters() -> BTreeSet<PathBuf> {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let files = maps.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    let is_adapter = |path: &&Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"libur_adapter_"))
    };
    files.filter(is_adapter).map(Path::to_owned).collect()
}
