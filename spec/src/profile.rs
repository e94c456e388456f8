//! Profile files: an [`Api`] as JSON, one declaration a line.

use serde::{Deserialize, Serialize};
use urcts_text::{MIB, Undecodable};

use crate::{
    Api, CType, Callback, Field, Function, Record, TypeDef, enumerator_prefix, is_identifier,
    overlay,
};

const FORMAT: u32 = 1;

/// The size limit of a profile file.
pub const MOST_BYTES: usize = 16 * MIB;

/// Why a profile could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is not text.
    #[error("not a profile: {0}")]
    Encoding(#[from] Undecodable),
    /// It is not a profile's JSON.
    #[error("not a profile: {0}")]
    Syntax(#[from] serde_json::Error),
    /// A later urcts wrote it.
    #[error("the profile has format {0}, and this urcts reads format {FORMAT}")]
    Format(u32),
    /// It contradicts itself.
    #[error("the profile is inconsistent: {0}")]
    Inconsistent(String),
}

/// The text of a profile file.
pub fn write(api: &Api) -> String {
    fn json(value: &impl Serialize) -> String {
        serde_json::to_string(value).expect("the model has only string keys")
    }
    fn lines(entries: impl Iterator<Item = String>) -> String {
        entries.collect::<Vec<_>>().join(",\n")
    }
    let macros = lines(api.macros.iter().map(json));
    let types = lines(api.types.iter().map(|(name, ty)| format!("{}:{}", json(name), json(ty))));
    let functions =
        lines(api.functions.iter().map(|(name, f)| format!("{}:{}", json(name), json(f))));
    let tables = lines(api.tables.iter().map(json));
    format!(
        "{{\"format\":{FORMAT},\n\"macros\":[\n{macros}\n],\n\"types\":{{\n{types}\n}},\n\
         \"functions\":{{\n{functions}\n}},\n\"tables\":[\n{tables}\n]}}\n"
    )
}

/// Reads a profile that anyone may have written.
pub fn read(bytes: impl AsRef<[u8]>) -> Result<Api, Error> {
    #[derive(Deserialize)]
    struct Preamble {
        format: u32,
    }
    let text = &*urcts_text::decode(bytes.as_ref())?;
    let Preamble { format } = serde_json::from_str(text)?;
    if format != FORMAT {
        return Err(Error::Format(format));
    }
    let mut api = Api::from_json(text)?;
    overlay::apply(&mut api).map_err(|error| Error::Inconsistent(error.to_string()))?;
    match verify(&api) {
        Ok(()) => Ok(api),
        Err(flaw) => Err(Error::Inconsistent(match flaw.line(text) {
            Some(line) => format!("{} at line {line}", flaw.cause),
            None => flaw.cause,
        })),
    }
}

/// What is wrong with an [`Api`].
pub(crate) struct Flaw {
    /// The key of the type or function that is to blame, or the name of a table's struct.
    declaration: Option<String>,
    pub cause: String,
}

impl Flaw {
    /// The line of `text` on which the declaration starts.
    fn line(&self, text: &str) -> Option<usize> {
        let name = self.declaration.as_ref()?;
        let quoted = serde_json::Value::from(name.as_str()).to_string();
        let places = || text.match_indices(&quoted).map(|(at, _)| at);
        let is_key = |at: &usize| text[at + quoted.len()..].trim_start().starts_with(':');
        let at = places().find(is_key).or_else(|| places().next())?;
        Some(1 + text[..at].matches('\n').count())
    }
}

/// Reads a profile that was built into the program, without the checks of [`read`].
pub fn read_trusted(text: &str) -> Api {
    Api::from_json(text).expect("built-in profiles are tested")
}

/// Sees that `api` has what the rest of this crate takes for granted.
pub(crate) fn verify(api: &Api) -> Result<(), Flaw> {
    let blame = |name: &String, verdict: Result<(), String>| {
        verdict.map_err(|cause| Flaw { declaration: Some(name.clone()), cause })
    };
    api.has_essentials().map_err(|cause| Flaw { declaration: None, cause })?;
    for (name, definition) in &api.types {
        blame(name, verify_type(api, name, definition))?;
    }
    for (name, function) in &api.functions {
        blame(name, verify_function(api, name, function))?;
    }
    for table in &api.tables {
        blame(&table.type_name, named(&table.name).and_then(|()| named(&table.type_name)))?;
        let mut used = table.slots.iter().filter(|function| !function.is_empty());
        if let Some(function) = used.find(|function| !api.functions.contains_key(*function)) {
            let cause = format!("a table holds `{function}`, which is not declared");
            return blame(&table.type_name, Err(cause));
        }
    }
    Ok(())
}

fn sized(api: &Api, ty: &CType) -> Result<(), String> {
    api.layout(ty).map(drop).ok_or_else(|| format!("`{ty}` has no known size"))
}

/// Names end up in case IDs and in C.
fn named(name: &str) -> Result<(), String> {
    if is_identifier(name) { Ok(()) } else { Err(format!("`{name}` is not a valid name")) }
}

fn verify_fields(api: &Api, fields: &[Field]) -> Result<(), String> {
    fields.iter().try_for_each(|field| named(&field.name).and_then(|()| sized(api, &field.ty)))
}

fn verify_type(api: &Api, name: &str, definition: &TypeDef) -> Result<(), String> {
    named(name)?;
    match definition {
        TypeDef::Enum(enumeration) => {
            for enumerator in &enumeration.enumerators {
                named(&(enumerator_prefix(name) + &enumerator.name))?;
                if let Some(query) = &enumerator.query {
                    sized(api, &CType { array: None, ..query.ty.clone() })?;
                }
            }
        }
        TypeDef::Record(Record { members: fields, .. })
        | TypeDef::Callback(Callback { params: fields, .. }) => verify_fields(api, fields)?,
        TypeDef::Alias(_) | TypeDef::Handle => {}
    }
    sized(api, &CType::named(name))
}

fn verify_function(api: &Api, name: &str, function: &Function) -> Result<(), String> {
    if name != function.name {
        return Err(format!("`{}` is listed as `{name}`", function.name));
    }
    named(name)?;
    verify_fields(api, &function.params)?;
    let unknown = |code: &String| api.constant(&format!("UR_RESULT_{code}")).is_none();
    match api.try_rules(function)?.into_iter().map(|rule| rule.code).find(unknown) {
        Some(code) => Err(format!("a rule of `{name}` gives `{code}`, which is no result code")),
        None => Ok(()),
    }
}
