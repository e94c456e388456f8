//! Profile files: an [`Api`] as JSON, one declaration a line.

use serde::{Deserialize, Serialize};

use crate::{Api, CType, TypeDef, overlay};

const FORMAT: u32 = 1;

/// Why a profile could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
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
pub fn read(text: &str) -> Result<Api, Error> {
    #[derive(Deserialize)]
    struct Preamble {
        format: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    let Preamble { format } = serde_json::from_str(text)?;
    if format != FORMAT {
        return Err(Error::Format(format));
    }
    let mut api = serde_json::from_str(text)?;
    overlay::apply(&mut api).map_err(|error| Error::Inconsistent(error.to_string()))?;
    verify(&api).map_err(Error::Inconsistent)?;
    Ok(api)
}

/// Reads a profile that was built into the program, without the checks of [`read`].
pub fn read_trusted(text: &str) -> Api {
    serde_json::from_str(text).expect("built-in profiles are tested")
}

/// Sees that `api` has what the rest of this crate takes for granted.
pub(crate) fn verify(api: &Api) -> Result<(), String> {
    let sized = |ty: &CType| api.layout(ty).map(drop).ok_or(format!("`{ty}` has no known size"));
    api.has_essentials()?;
    for (name, definition) in &api.types {
        sized(&CType::named(name))?;
        if let TypeDef::Enum(enumeration) = definition {
            for query in enumeration.enumerators.iter().filter_map(|e| e.query.as_ref()) {
                sized(&CType { array: None, ..query.ty.clone() })?;
            }
        }
    }
    for (name, function) in &api.functions {
        if *name != function.name {
            return Err(format!("`{}` is listed as `{name}`", function.name));
        }
        function.params.iter().try_for_each(|param| sized(&param.ty))?;
        let unknown = |code: &String| api.constant(&format!("UR_RESULT_{code}")).is_none();
        if let Some(code) = api.try_rules(function)?.into_iter().map(|r| r.code).find(unknown) {
            return Err(format!("a rule of `{name}` gives `{code}`, which is no result code"));
        }
    }
    match api.tables.iter().flat_map(|t| &t.slots).find(|f| !api.functions.contains_key(*f)) {
        Some(function) => Err(format!("a table holds `{function}`, which is not declared")),
        None => Ok(()),
    }
}
