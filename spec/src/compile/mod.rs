//! Documents to an [`Api`]: names expanded, bases inlined, extensions merged, rules implied.

mod enums;
mod fields;
mod functions;
pub(crate) mod tables;
mod types;

use std::fmt;

use serde_saphyr::Spanned;

use crate::{
    Api, CType, Diagnostic, Diagnostics, Severity, is_identifier,
    yaml::{Document, File, Item, Kind, Text, expand},
};

/// A document, with the file to blame for it.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub file: &'a File,
    pub document: &'a Document,
    /// The spec's own version; what is marked for a later one does not exist yet.
    version: Version,
    /// Whether an unknown annotation is passed over.
    is_lenient: bool,
}

/// One step for one document. It may add warnings.
type Pass = fn(Entry<'_>, &mut Api, &mut Vec<Diagnostic>) -> Result<()>;
type Version = (u32, u32);
type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn compile(
    files: &[File],
    is_lenient: bool,
) -> std::result::Result<(Api, Diagnostics), Diagnostics> {
    let version = enums::api_version(files);
    let mut found = Vec::new();
    let mut entries = Vec::new();
    for file in files {
        for document in &file.documents {
            let entry = Entry { file, document, version, is_lenient };
            match entry.exists(document.version.as_ref()) {
                Ok(true) => entries.push(entry),
                Ok(false) => {}
                Err(error) => found.push(error),
            }
        }
    }
    let classes = tables::class_order(&entries);
    entries.sort_by_key(|entry| entry.file.ordinal());

    // Each pass needs the ones before it whole, so errors stop at the end of their pass.
    let mut api = Api::default();
    let passes: [Pass; 6] = [
        |entry, api, _| types::declare(entry, api),
        |entry, api, _| enums::extend(entry, api),
        |entry, api, _| types::inherit(entry, api),
        |entry, api, _| types::verify(entry, api),
        functions::declare,
        |entry, _, found| fields::warn(entry, found),
    ];
    for pass in passes {
        for &entry in &entries {
            if let Err(error) = pass(entry, &mut api, &mut found) {
                found.push(error);
            }
        }
        if found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            found.retain(|diagnostic| diagnostic.severity == Severity::Error);
            return Err(Diagnostics(found));
        }
    }
    api.tables = tables::build(&entries, &classes);
    Ok((api, Diagnostics(found)))
}

/// The documents that exist in the spec's own version.
pub(crate) fn existing(files: &[File]) -> impl Iterator<Item = Entry<'_>> {
    let version = enums::api_version(files);
    let entries = files.iter().flat_map(move |file| {
        file.documents.iter().map(move |document| Entry {
            file,
            document,
            version,
            is_lenient: false,
        })
    });
    entries.filter(|entry| entry.exists(entry.document.version.as_ref()) == Ok(true))
}

impl<'a> Entry<'a> {
    fn kind(self) -> Kind {
        self.document.kind.value
    }

    fn error<T>(self, at: &Spanned<T>, message: impl fmt::Display) -> Diagnostic {
        self.file.error(at, message)
    }

    /// An error about the document as a whole, at its name.
    fn complaint(self, message: impl fmt::Display) -> Diagnostic {
        match &self.document.name {
            Some(name) => self.error(name, message),
            None => self.error(&self.document.kind, message),
        }
    }

    fn required(self, key: &str, value: &'a Option<Text>) -> Result<&'a Text> {
        let missing = || self.complaint(format!("this {} has no `{key}`", self.kind().keyword()));
        value.as_ref().ok_or_else(missing)
    }

    fn identifier(self, text: &Text) -> Result<String> {
        let name = expand(&text.value);
        if !is_identifier(&name) {
            return Err(self.error(text, format!("`{name}` is not a valid name")));
        }
        Ok(name)
    }

    fn name(self) -> Result<String> {
        self.identifier(self.required("name", &self.document.name)?)
    }

    fn ctype(self, text: &Text) -> Result<CType> {
        expand(&text.value).parse().map_err(|message: String| self.error(text, message))
    }

    fn exists(self, since: Option<&Text>) -> Result<bool> {
        let Some(since) = since else { return Ok(true) };
        let parsed = since.value.split_once('.').and_then(parse_version);
        let version = parsed.ok_or_else(|| self.error(since, "a version looks like \"0.12\""))?;
        Ok(version <= self.version)
    }

    /// Those of `items` that exist in this version.
    pub fn items(self, items: &'a [Item]) -> Result<Vec<&'a Item>> {
        let keep = |item: &'a Item| Ok(self.exists(item.version.as_ref())?.then_some(item));
        items.iter().map(keep).filter_map(Result::transpose).collect()
    }
}

fn parse_version((major, minor): (&str, &str)) -> Option<Version> {
    Some((major.trim().parse().ok()?, minor.trim().parse().ok()?))
}
