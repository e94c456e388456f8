//! Opens a library and reads its entry points.

use std::{
    collections::HashMap,
    error::Error as _,
    ffi::c_void,
    fs,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use libloading::os::unix::{Library as Loaded, RTLD_LAZY, RTLD_LOCAL};
use object::{
    NativeEndian, Object, ReadCache, elf,
    read::elf::{FileHeader, Sym},
};
use urcts_api::{entry::Getter, ur_api_version_t, ur_result_t};
use urcts_spec::Api;

use crate::{Error, Library};

/// A table is given this many slots, far more than any revision's, to see how many are written.
pub(super) const OVERSIZED: usize = 512;
const UNWRITTEN: usize = usize::MAX;
/// Those whose runtime must be in a process from its start.
const SANITIZERS: [&str; 3] = ["asan", "tsan", "lsan"];

/// An adapter that is linked into the program, behind the same tables that a library exports.
pub struct BuiltIn {
    pub name: &'static str,
    pub getter: fn(&str) -> Option<Getter>,
}

pub(super) enum Opened {
    BuiltIn(&'static BuiltIn),
    File {
        path: PathBuf,
        /// Never unloaded: few drivers survive that.
        loaded: ManuallyDrop<Loaded>,
        /// The `ur*` functions that it defines itself.
        exports: Vec<String>,
        is_loader: bool,
    },
}

impl Opened {
    pub fn new(library: &Library, built_in: &'static [BuiltIn]) -> Result<Self, Error> {
        let (path, is_loader) = match library {
            Library::Adapter(path) => (PathBuf::from(path), false),
            Library::Loader { path, .. } => (PathBuf::from(path), true),
            Library::BuiltIn(name) => {
                let names: Vec<_> = built_in.iter().map(|adapter| adapter.name).collect();
                let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                let adapter = built_in.iter().find(|adapter| adapter.name == name);
                return adapter
                    .map(Self::BuiltIn)
                    .ok_or(Error::UnknownAdapter(name.clone(), known));
            }
        };
        let exports = exports(&path)?;
        let has_loader = exports.iter().any(|name| name == "urLoaderInit" || name == "urInit");
        let wrong = match (is_loader, has_loader, exports.iter().any(|name| is_getter(name))) {
            (false, true, _) => Some("adapter but a loader; use --loader"),
            (false, false, false) => Some("adapter: it exports no urGet*ProcAddrTable function"),
            (true, false, true) => Some("loader but an adapter; use --adapter"),
            (true, false, false) => Some("loader: it does not export urLoaderInit"),
            _ => None,
        };
        if let Some(why) = wrong {
            return Err(Error::WrongKind(path, why));
        }
        Ok(Self::File { loaded: ManuallyDrop::new(load(&path)?), path, exports, is_loader })
    }

    pub fn getter(&self, name: &str) -> Option<Getter> {
        match self {
            Self::BuiltIn(adapter) => (adapter.getter)(name),
            Self::File { loaded, .. } => {
                // SAFETY: every revision gives the getters this signature.
                unsafe { loaded.get::<Getter>(name) }.ok().map(|symbol| *symbol)
            }
        }
    }

    /// What the table getter `name` writes, up to its last written slot. `None` if there is no such
    /// getter; a slot that it leaves alone is null.
    pub fn table(&self, name: &str, api: &Api) -> Result<Option<Vec<usize>>, Error> {
        let Some(getter) = self.getter(name) else { return Ok(None) };
        let version = ur_api_version_t(api.constant("UR_API_VERSION_CURRENT").unwrap_or_default());
        let mut slots = vec![UNWRITTEN; OVERSIZED];
        // SAFETY: a table is an array of pointers, and this one is larger than any revision's.
        match unsafe { getter(version, slots.as_mut_ptr().cast()) } {
            ur_result_t::SUCCESS => {}
            // An adapter may decline a table that it does not implement.
            ur_result_t::ERROR_UNSUPPORTED_FEATURE => return Ok(None),
            code => {
                let (major, minor) = (version.0 >> 16, version.0 & 0xffff);
                return Err(Error::Abi(format!(
                    "unknown ABI: asked for API version {major}.{minor}, {name} returned {code}"
                )));
            }
        }
        slots
            .truncate(slots.iter().rposition(|&slot| slot != UNWRITTEN).map_or(0, |last| last + 1));
        Ok(Some(slots.into_iter().map(|slot| if slot == UNWRITTEN { 0 } else { slot }).collect()))
    }

    /// The address of each function of `api` that the library has.
    pub fn entries(&self, api: &Api) -> Result<HashMap<String, usize>, Error> {
        let mut entries = HashMap::new();
        if let Self::File { loaded, is_loader: true, .. } = self {
            for name in api.functions.keys() {
                // SAFETY: only the symbol's address is taken.
                let symbol = unsafe { loaded.get::<*const c_void>(name.as_str()) };
                entries.extend(symbol.map(|symbol| (name.clone(), *symbol as usize)));
            }
        } else {
            for table in &api.tables {
                let slots = self.table(&table.getter(), api)?.unwrap_or_default();
                entries.extend(table.slots.iter().cloned().zip(slots));
            }
        }
        entries.retain(|_, address| *address != 0);
        Ok(entries)
    }
}

pub(super) fn is_getter(name: &str) -> bool {
    name.starts_with("urGet") && name.ends_with("ProcAddrTable")
}

/// Reads the file without running it. The dynamic linker calls a foreign library a missing one.
fn exports(path: &Path) -> Result<Vec<String>, Error> {
    let unreadable = |error| Error::Unreadable(path.to_owned(), error);
    let not_a_library = |why: &str| Error::NotALibrary(path.to_owned(), why.to_owned());
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(not_a_library("it is not a file"));
    }
    let cache = ReadCache::new(fs::File::open(path).map_err(unreadable)?);
    let broken = |_| not_a_library("it is not a whole ELF file");
    // Parsing the whole file would read all its symbols, for each worker that starts.
    let endian = NativeEndian;
    let native = if cfg!(target_arch = "aarch64") { elf::EM_AARCH64 } else { elf::EM_X86_64 };
    let header = elf::FileHeader64::<NativeEndian>::parse(&cache).ok();
    let Some(header) = header.filter(|it| it.e_machine(endian) == native) else {
        let name = object::File::parse(&cache).map_err(broken)?.architecture();
        return Err(Error::Architecture(path.to_owned(), format!("{name:?}")));
    };
    if header.e_type(endian) != elf::ET_DYN {
        return Err(not_a_library("it is another kind of ELF file"));
    }
    let sections = header.sections(endian, &cache).map_err(broken)?;
    let symbols = sections.symbols(endian, &cache, elf::SHT_DYNSYM).map_err(broken)?;
    let own = symbols.iter().filter(|symbol| !symbol.is_undefined(endian));
    let names = own.filter_map(|it| str::from_utf8(symbols.symbol_name(endian, it).ok()?).ok());
    Ok(names.filter(|name| name.starts_with("ur")).map(str::to_owned).collect())
}

/// The runtime of the sanitizer that the library at `path` is linked to, as `LD_PRELOAD` takes it.
pub fn sanitizer_runtime(path: &Path) -> Option<PathBuf> {
    let cache = ReadCache::new(fs::File::open(Some(path).filter(|it| it.is_file())?).ok()?);
    let header = elf::FileHeader64::<NativeEndian>::parse(&cache).ok()?;
    let sections = header.sections(NativeEndian, &cache).ok()?;
    let table = sections.dynamic_table(NativeEndian, &cache).ok()?;
    let texts = |tag| {
        let tagged = table.iter().filter(move |entry| entry.tag == tag);
        tagged.filter_map(|entry| str::from_utf8(table.string(entry).ok()?).ok())
    };
    let is_runtime = |name: &&str| {
        let name = name.trim_start_matches("lib").trim_start_matches("clang_rt.");
        SANITIZERS.iter().any(|sanitizer| name.starts_with(sanitizer))
    };
    let runtime = texts(elf::DT_NEEDED).find(is_runtime)?;
    let folders = texts(elf::DT_RUNPATH).chain(texts(elf::DT_RPATH)).flat_map(|it| it.split(':'));
    let mut places = folders.map(|folder| Path::new(folder).join(runtime));
    Some(places.find(|place| place.is_file()).unwrap_or_else(|| runtime.into()))
}

fn load(path: &Path) -> Result<Loaded, Error> {
    // A name without a slash would be searched for, and another file might be found.
    let explicit = Path::new(".").join(path);
    // SAFETY: loading runs the library's initializers, which is part of what is being tested.
    unsafe { Loaded::open(Some(&explicit), RTLD_LAZY | RTLD_LOCAL) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        match cause.split_once(": cannot open shared object file") {
            Some((needed, _)) => Error::MissingDependency(path.to_owned(), needed.to_owned()),
            None if SANITIZERS
                .iter()
                .any(|it| cause.contains(&format!("undefined symbol: __{it}_"))) =>
            {
                Error::NoSanitizerRuntime(path.to_owned())
            }
            None => Error::Load(path.to_owned(), cause),
        }
    })
}
