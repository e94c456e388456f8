//! `urcts spec`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use urcts_spec::{Output, Spec, generate, headers, profile};

use super::{Exit, Result, note, print};
use crate::{
    report::{
        destination::{self, Destination},
        text,
    },
    target::built,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the facts of a YAML spec folder, or the profile of a release's headers
    Import {
        /// A folder of .yml files, or one with ur_api.h and ur_ddi.h
        source: PathBuf,
        /// The folder for the facts [default: spec/api], or the file for the profile
        #[arg(long, short, value_name = "PATH")]
        out: Option<PathBuf>,
    },
    /// Write bindings and argument checks, in Rust and in C
    Gen {
        /// A spec folder [default: the spec that urcts was built from]
        #[arg(value_name = "DIR")]
        spec: Option<PathBuf>,
        /// The folder to write them to
        #[arg(long, short, value_name = "DIR", default_value = "generated")]
        out: PathBuf,
    },
}

pub(super) fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Import { source, out } if source.join("ur_api.h").exists() => {
            let out = out.ok_or("name the profile file to write, with --out")?;
            let destination = Destination::new(&out)?;
            let api = headers::import(&source)?;
            destination.write(&profile::write(&api))?;
            report(&text::counted(api.functions.len(), "function"), &out)
        }
        Command::Import { source, out } => {
            import(&source, &out.unwrap_or_else(|| "spec/api".into()))
        }
        Command::Gen { spec, out } => {
            let spec = spec.as_deref().map(read).transpose()?;
            let files =
                generate::for_authors(spec.as_ref().map_or_else(|| built(), |spec| &spec.api));
            write(&out, &files)?;
            report(
                &files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", "),
                &out,
            )
        }
    }
}

fn read(folder: &Path) -> Result<Spec> {
    let spec = Spec::read(folder)?;
    spec.warnings.0.iter().for_each(|warning| note(&format!("{warning}\n")));
    Ok(spec)
}

fn import(source: &Path, out: &Path) -> Result<Exit> {
    let spec = read(source)?;
    let files = spec.facts();
    // Only what an earlier import wrote may be replaced or removed.
    let entries = fs::read_dir(out).into_iter().flatten().flatten().map(|entry| entry.path());
    let existing: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|e| e == "yml")).collect();
    let imported =
        |path: &&PathBuf| fs::read_to_string(path).is_ok_and(|text| Spec::is_facts(&text));
    if let Some(foreign) = existing.iter().find(|path| !imported(path)) {
        return Err(
            format!("no import wrote {}, so choose another --out", foreign.display()).into()
        );
    }
    write(out, &files)?;
    for stale in existing.iter().filter(|path| !files.iter().any(|file| path.ends_with(&file.name)))
    {
        fs::remove_file(stale).map_err(|error| destination::Error(stale.clone(), error))?;
    }
    report(&text::counted(spec.api.functions.len(), "function"), out)
}

fn write(folder: &Path, files: &[Output]) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| destination::Error(folder.to_owned(), error))?;
    Ok(files
        .iter()
        .try_for_each(|file| Destination::new(&folder.join(&file.name))?.write(&file.text))?)
}

fn report(what: &str, place: &Path) -> Result<Exit> {
    print(&(text::line(&format!("wrote {what} to {}", place.display())) + "\n"))?;
    Ok(Exit::Success)
}
