//! What a library gives away about its revision.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use urcts_spec::Api;

use crate::{
    Error,
    library::{Opened, is_getter},
};

/// How a library's tables or exports sit with one revision. Less is better.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It leaves so many of the revision's tables short, or of its functions out.
    Lacks { core: usize, experimental: usize },
    /// It has something that the revision has no room for.
    Contradicts(String),
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lacks { core: 0, experimental: 0 } => f.write_str("fits exactly"),
            Self::Lacks { core: 0, experimental } => {
                write!(f, "leaves out only experimental functions, in {experimental} places")
            }
            Self::Lacks { core, .. } => write!(f, "leaves out core functions, in {core} places"),
            Self::Contradicts(why) => write!(f, "does not fit, since {why}"),
        }
    }
}

pub(super) fn fit(library: &Opened, api: &Api) -> Result<Fit, Error> {
    let lacks = |names: Vec<&String>| {
        let experimental = names.iter().filter(|name| name.ends_with("Exp")).count();
        Fit::Lacks { core: names.len() - experimental, experimental }
    };
    if let Opened::File { exports, is_loader, .. } = library {
        let known = |name: &&String| match is_getter(name) {
            true => api.tables.iter().any(|table| table.getter() == **name),
            false => !is_loader || name.starts_with("urPrint") || api.functions.contains_key(*name),
        };
        if let Some(name) = exports.iter().find(|name| !known(name)) {
            return Ok(Fit::Contradicts(format!("it exports {name}")));
        }
        if *is_loader {
            return Ok(lacks(
                api.functions.keys().filter(|name| !exports.contains(name)).collect(),
            ));
        }
    }
    let mut short = Vec::new();
    for table in &api.tables {
        let (getter, room) = (table.getter(), table.slots.len());
        let filled = library.table(&getter, api)?.map_or(0, |slots| slots.len());
        if filled > room {
            return Ok(Fit::Contradicts(format!("{getter} fills {filled} slots, not {room}")));
        }
        short.extend((filled < room).then_some(&table.name));
    }
    Ok(lacks(short))
}

/// The release, such as `2026.1`, of the Intel package that installed the file at `path`.
pub(super) fn packaged_release(path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let (folder, size) = (path.parent()?, fs::metadata(&path).ok()?.len());
    // pip puts the metadata under `lib/python*/`; an unpacked wheel has it beside `*.data/data/lib`.
    let installed = children(folder, "python").flat_map(|python| children(&python, ""));
    let places = installed.chain(folder.ancestors().nth(3).map(Path::to_owned));
    let mut packages = places.flat_map(|place| children(&place, "intel_cmplr_lib_ur-"));
    let (name, size) = (format!("/{},", path.file_name()?.to_str()?), format!(",{size}"));
    let package = packages.find(|package| {
        let record = fs::read_to_string(package.join("RECORD")).unwrap_or_default();
        record.lines().any(|line| line.contains(&name) && line.ends_with(&size))
    })?;
    let (_, version) = package.file_name()?.to_str()?.split_once('-')?;
    Some(version.split('.').take(2).collect::<Vec<_>>().join("."))
}

fn children(folder: &Path, prefix: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |e| e.file_name().to_string_lossy().starts_with(prefix)).map(|e| e.path())
}
