//! Names the frames of a crash, from the symbol tables of their files.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use cpp_demangle::{DemangleOptions, Symbol};
use object::{Object, ObjectSymbol, ReadCache, SymbolKind};

use crate::Frame;

const SHOWN: usize = 8;
/// What raises, throws and unwinds says nothing of the fault.
const RUNTIMES: [&str; 8] = [
    "libc.so",
    "libpthread.so",
    "libgcc_s.so",
    "libstdc++.so",
    "libc++",
    "libasan",
    "libtsan",
    "libclang_rt",
];

struct Function {
    start: u64,
    size: u64,
    name: Box<[u8]>,
}

/// The functions of each file that has been asked about, in the order of their addresses.
#[derive(Default)]
pub struct Symbols(HashMap<PathBuf, Vec<Function>>);

impl Symbols {
    /// The top frames as `function (file+0x1234)`. Of nameless ones in a row, only each file's first.
    pub fn describe(&mut self, frames: &[Frame]) -> Vec<String> {
        let (mut lines, mut nameless) = (Vec::new(), None);
        for Frame { file, offset } in frames {
            let file_name = file.file_name().unwrap_or_default().to_string_lossy();
            if lines.len() == SHOWN || RUNTIMES.iter().any(|name| file_name.starts_with(name)) {
                continue;
            }
            // A caller's frame has the address after the call, which may be in the next function.
            let name = self.name(file, offset - u64::from(!lines.is_empty()));
            let name = name.or_else(|| self.name(file, offset - 1));
            let place = format!("{file_name}+{offset:#x}");
            match &name {
                Some(name) => lines.push(format!("{name} ({place})")),
                None if nameless != Some(file) => lines.push(place),
                None => {}
            }
            nameless = name.is_none().then_some(file);
        }
        lines
    }

    fn name(&mut self, file: &Path, offset: u64) -> Option<String> {
        let functions =
            self.0.entry(file.to_owned()).or_insert_with(|| functions(file).unwrap_or_default());
        let before = &functions[..functions.partition_point(|it| it.start <= offset)];
        let name = &*before.last().filter(|it| offset - it.start < it.size)?.name;
        let options = DemangleOptions::new().no_params().no_return_type();
        let plain = Symbol::new(name).ok().and_then(|it| it.demangle_with_options(&options).ok());
        Some(urcts_text::abridged(&plain.unwrap_or_else(|| String::from_utf8_lossy(name).into())))
    }
}

fn functions(path: &Path) -> Option<Vec<Function>> {
    let cache = ReadCache::new(File::open(path).ok()?);
    let elf = object::File::parse(&cache).ok()?;
    let symbols = elf.symbols().chain(elf.dynamic_symbols());
    let code = symbols.filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0);
    let mut functions = Vec::from_iter(code.filter_map(|it| {
        Some(Function { start: it.address(), size: it.size(), name: it.name_bytes().ok()?.into() })
    }));
    functions.sort_by_key(|function| function.start);
    Some(functions)
}
