//! `urcts spec`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use urcts_formats::text;
use urcts_spec::{Output, Severity, Spec, bundled, generate};
use urcts_spec_review::{self as review, Impact};
use urcts_target::{Revision, built};

use super::{Exit, Result, note, print};
use crate::report::destination::{self, Destination};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find where a spec is malformed or contradicts itself
    #[command(
        after_help = "Exit status: 0 warnings at most; 1 errors; 2 there is no spec to read."
    )]
    Check {
        /// A folder of .yml files [default: the bundled spec, which has no prose]
        #[arg(value_name = "DIR")]
        spec: Option<PathBuf>,
        /// Exit with 1 on warnings too
        #[arg(long)]
        strict: bool,
    },
    /// List the ABI breaks, changed rules and additions between two revisions
    #[command(after_help = "Exit status: 0 no ABI break; 1 a break; 2 a revision cannot be read.")]
    Diff {
        /// main, a release from 2025.2 to 2026.2, a profile file or a spec folder
        old: String,
        /// The same
        new: String,
    },
    /// Write the facts of a YAML spec folder, or the profile of a release's headers
    Import {
        /// A folder of .yml files, or one with ur_api.h and ur_ddi.h or ur_api_funcs.def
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
        Command::Check { spec, strict } => check(spec.as_deref(), strict),
        Command::Diff { old, new } => {
            let diff = review::diff(Revision::find(&old)?.api, Revision::find(&new)?.api);
            print(&(text::lines(&diff.to_string()) + "\n"))?;
            Ok(if diff.with(Impact::Break).is_empty() { Exit::Success } else { Exit::Failure })
        }
        Command::Import { source, out } if source.join("ur_api.h").exists() => {
            import_headers(&source, out)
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

fn check(folder: Option<&Path>, strict: bool) -> Result<Exit> {
    let (found, remark) = match folder.map_or_else(bundled::spec, Spec::read) {
        Ok(spec) if folder.is_some() => (review::check(&spec), ""),
        Ok(spec) => (review::check(&spec), " in the bundled spec, which has no prose to check"),
        Err(errors) if folder.is_some_and(|folder| yaml_files(folder).is_empty()) => {
            return Err(errors.into());
        }
        Err(errors) => (errors, "; the other checks need a spec that can be read"),
    };
    let errors = found.0.iter().filter(|finding| finding.severity == Severity::Error).count();
    let warnings = found.0.len() - errors;
    let listed: String = found.0.iter().map(|f| text::lines(&f.to_string()) + "\n\n").collect();
    let totals = [text::counted(errors, "error"), text::counted(warnings, "warning")].join(", ");
    print(&format!("{listed}{totals}{remark}\n"))?;
    Ok(if errors > 0 || (strict && warnings > 0) { Exit::Failure } else { Exit::Success })
}

#[cfg(feature = "headers")]
fn import_headers(source: &Path, out: Option<PathBuf>) -> Result<Exit> {
    let out = out.ok_or("name the profile file to write, with --out")?;
    let destination = Destination::new(&out)?;
    let api = urcts_spec::headers::import(source)?;
    destination.write(&urcts_spec::profile::write(&api))?;
    report(&text::counted(api.functions.len(), "function"), &out)
}

#[cfg(not(feature = "headers"))]
fn import_headers(_: &Path, _: Option<PathBuf>) -> Result<Exit> {
    Err("this urcts was built without its feature `headers`".into())
}

fn yaml_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.extension().is_some_and(|e| e == "yml")).collect()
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
    let existing = yaml_files(out);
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
