//! UR's YAML dialect: files to documents, and documents back to facts-only files.

mod annotation;
mod details;
mod document;
mod facts;
mod returns;

use std::{fmt, fs, io::Read, path::Path};

use serde::de::DeserializeOwned;
use serde_saphyr::{
    Error, RenderOptions, SnippetMode, Spanned, UserMessageFormatter, budget::BudgetBreach,
};
use urcts_text::Undecodable;

pub(crate) use annotation::annotations;
pub(crate) use details::Details;
pub(crate) use document::{Document, Item, Kind, Text, described};
pub(crate) use facts::facts;
pub(crate) use returns::Returned;

use crate::{Diagnostic, Diagnostics, diagnostic::Source};

const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 1 << 20;
const MOST_TEXT: usize = 4 * MOST_BYTES;
const DEEPEST_NESTING: usize = 16;
const MOST_NODES: usize = 100_000;
const MOST_ALIASED_EVENTS: usize = 10_000;

/// One spec file.
#[derive(Debug)]
pub(crate) struct File {
    pub source: Source,
    pub documents: Vec<Document>,
}

impl File {
    /// The file's name without `.yml`.
    pub fn stem(&self) -> String {
        self.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// An error that points at a value of this file.
    pub fn error<T>(&self, at: &Spanned<T>, message: impl fmt::Display) -> Diagnostic {
        self.source.error(at.referenced.line() as usize, at.referenced.column() as usize, message)
    }

    /// The file's place among the others, which decides the order of dispatch slots.
    pub fn ordinal(&self) -> i64 {
        let header = self.documents.iter().find(|document| document.kind.value == Kind::Header);
        let Some(header) = header else { return 1000 };
        let description = described(&header.desc).to_lowercase();
        let late = description.starts_with("extension") || description.starts_with("experimental");
        i64::from(header.ordinal.map_or(1000, |ordinal| ordinal.0)) * if late { 1000 } else { 1 }
    }
}

pub(crate) fn read_folder(folder: &Path) -> Result<Vec<File>, Diagnostics> {
    let about = |message: &dyn fmt::Display| Diagnostic::about(folder, message);
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(|e| about(&format!("cannot read the folder: {e}")))? {
        let path = entry.map_err(|error| about(&error))?.path();
        // Hidden files are editors' locks and archivers' metadata.
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if path.extension().is_some_and(|extension| extension == "yml") && !hidden {
            paths.push(path);
        }
    }
    paths.sort();
    match paths.len() {
        0 => Err(about(&"no .yml file here; upstream keeps them in scripts/core").into()),
        1..=MOST_FILES => Diagnostics::gather(paths.iter().map(|path| parse(path, &read(path)?))),
        _ => Err(about(&format!("more than the limit of {MOST_FILES} .yml files")).into()),
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    if !path.is_file() {
        return Err(Diagnostic::about(path, "not a regular file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::about(path, error))?;
    Ok(bytes)
}

pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<File, Diagnostic> {
    let (source, documents) = parse_as(path, bytes)?;
    Ok(File { source, documents })
}

/// Reads the documents of one file, within the limits above.
pub(crate) fn parse_as<T: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
) -> Result<(Source, Vec<T>), Diagnostic> {
    if bytes.len() > MOST_BYTES {
        return Err(Diagnostic::about(
            path,
            format!("larger than the limit of {MOST_BYTES} bytes"),
        ));
    }
    // To YAML a carriage return alone ends a line too, and excerpts must count lines alike.
    let source = |text: &str| Source {
        path: path.to_owned(),
        text: text.replace("\r\n", "\n").replace('\r', "\n"),
    };
    let source = match urcts_text::decode(bytes) {
        Ok(text) => source(&text),
        Err(Undecodable::Utf8(line)) => {
            let shown = source(&String::from_utf8_lossy(bytes));
            return Err(shown.error(line, 1, "the file is not UTF-8; save it as UTF-8"));
        }
        Err(error) => return Err(Diagnostic::about(path, error)),
    };
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_NESTING,
            max_nodes: MOST_NODES,
            max_documents: MOST_NODES,
            max_total_scalar_bytes: MOST_TEXT,
        },
        alias_limits: serde_saphyr::alias_limits! {
            max_total_replayed_events: MOST_ALIASED_EVENTS,
        },
    };
    match serde_saphyr::from_multiple_with_options(&source.text, options) {
        Ok(documents) => Ok((source, documents)),
        Err(error) => {
            let mut options = RenderOptions::new(&UserMessageFormatter);
            options.snippets = SnippetMode::Off;
            let message = limit(&error).unwrap_or_else(|| error.render_with_options(options));
            Err(match error.location() {
                Some(at) => {
                    let place = format!(" at line {}, column {}", at.line(), at.column());
                    let message = message.replace(&place, "");
                    let mut error = source.error(at.line() as usize, at.column() as usize, message);
                    if error.excerpt.text.contains('\u{a0}') {
                        error.notes.push(
                            "the line has a no-break space, which is no space to YAML".into(),
                        );
                    }
                    error
                }
                None => Diagnostic::about(path, message),
            })
        }
    }
}

/// The limit that `error` is about, if it is one of ours.
fn limit(error: &Error) -> Option<String> {
    let (most, what) = match error {
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
            (DEEPEST_NESTING, "levels of nesting")
        }
        Error::Budget { breach: BudgetBreach::Nodes { .. }, .. } => (MOST_NODES, "YAML nodes"),
        Error::Budget { breach: BudgetBreach::ScalarBytes { .. }, .. } => {
            (MOST_TEXT, "bytes of text, with aliases expanded")
        }
        Error::AliasReplayLimitExceeded { .. } => {
            (MOST_ALIASED_EVENTS, "items repeated by aliases")
        }
        // The scanner reads ahead through brackets, and so meets its own limit before ours.
        Error::ExternalMessage { msg, .. } if msg.contains("recursion limit") => {
            (DEEPEST_NESTING, "levels of nesting")
        }
        Error::AliasError { error, .. } => return limit(error),
        _ => return None,
    };
    Some(format!("the file is past the limit of {most} {what}"))
}

/// Replaces the dialect's `$x` and `$X` tags.
pub fn expand(text: &str) -> String {
    [("${x}", "ur"), ("${X}", "UR"), ("$x", "ur"), ("$X", "UR")]
        .iter()
        .fold(text.to_owned(), |text, (tag, value)| text.replace(tag, value))
}
