//! Revisions of the API, by the names that `--abi` takes.

use std::{
    borrow::Cow,
    fs,
    path::Path,
    sync::{LazyLock, Mutex, PoisonError},
};

use urcts_spec::{Api, Diagnostics, Field, Spec, TypeDef, profile};
use urcts_text::abridged;

use crate::{Error, Selection};

/// The name of the spec that this program was built from.
const BUILT: &str = "main";
/// What to do about a revision that has outgrown that spec.
pub(crate) const REBUILD: &str = "if that spec is a later one, rebuild urcts with URCTS_SPEC_DIR";

/// The spec that this program was built from. Cases are written in its terms.
pub fn built() -> &'static Api {
    static API: LazyLock<Api> = LazyLock::new(|| profile::read_trusted(urcts_api::PROFILE));
    &API
}

/// The name and the profile of each release, newest first.
pub(crate) static RELEASES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/releases.rs"));

/// The release `name`, such as `2026.1`.
fn release(name: &str) -> Option<Api> {
    RELEASES.iter().find(|(own, _)| *own == name).map(|(_, text)| profile::read_trusted(text))
}

pub struct Revision {
    /// A bundled name or a path.
    pub name: String,
    /// A process reads few revisions, and keeps each to its end.
    pub api: &'static Api,
    /// The slips in a spec folder.
    pub warnings: Diagnostics,
}

impl Revision {
    /// A bundled revision, a profile file or a spec folder.
    pub fn find(name: &str) -> Result<Self, Error> {
        let path = Path::new(name);
        let mut warnings = Diagnostics::default();
        let api = match release(name) {
            _ if name == BUILT => Cow::Borrowed(built()),
            Some(api) => Cow::Owned(api),
            None if path.is_dir() => {
                let errors =
                    |errors| Error::Abi(format!("the spec in {name} has errors:\n\n{errors}"));
                let spec = Spec::read_leniently(path).map_err(errors)?;
                warnings = spec.warnings;
                Cow::Owned(spec.api)
            }
            None if path.is_file() => {
                let bytes = urcts_text::read(path, profile::MOST_BYTES)
                    .map_err(|error| Error::Unreadable(path.into(), error))?;
                let invalid = |error| Error::Abi(abridged(&format!("{name}: {error}")));
                Cow::Owned(profile::read(bytes).map_err(invalid)?)
            }
            None => {
                let known = Self::names().collect::<Vec<_>>().join(", ");
                let name = abridged(name);
                let forms = "a profile file or a spec folder";
                return Err(Error::Abi(format!(
                    "unknown ABI `{name}`; give one of {known}, {forms}"
                )));
            }
        };
        let api = match api {
            Cow::Borrowed(api) => api,
            Cow::Owned(mut api) => {
                mark_optional_queries(&mut api);
                borrow_annotations(&mut api);
                keep(api)
            }
        };
        Ok(Self { name: name.to_owned(), api, warnings })
    }

    fn is_bundled(name: &str) -> bool {
        Self::names().any(|bundled| bundled == name)
    }

    /// The spec folder that `name` stands for, if it stands for one.
    pub fn folder(name: &str) -> Option<&Path> {
        Some(Path::new(name)).filter(|path| !Self::is_bundled(name) && path.is_dir())
    }

    /// The bundled revisions, newest first.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [BUILT].into_iter().chain(RELEASES.iter().map(|(name, _)| *name))
    }

    pub fn is_built(&self) -> bool {
        std::ptr::eq(self.api, built())
    }
}

/// Keeps a model until the process ends, and within reach, or LeakSanitizer would report it.
fn keep(api: Api) -> &'static Api {
    static KEPT: Mutex<Vec<&Api>> = Mutex::new(Vec::new());
    let api = Box::leak(Box::new(api));
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).push(api);
    api
}

/// A profile that was read from headers has no annotations. Its fields take those of their namesakes in the
/// built spec.
fn borrow_annotations(api: &mut Api) {
    if api.functions.values().flat_map(|function| &function.params).any(|it| it.notes.input) {
        return;
    }
    let borrow = |fields: &mut [Field], namesakes: &[Field]| {
        for field in fields {
            let namesake = namesakes.iter().find(|it| it.name == field.name);
            field.notes = namesake.map(|it| it.notes.clone()).unwrap_or_default();
        }
    };
    for (name, function) in &mut api.functions {
        borrow(&mut function.params, built().functions.get(name).map_or(&[], |it| &it.params));
    }
    for (name, definition) in &mut api.types {
        if let (TypeDef::Record(record), Some(namesake)) = (definition, built().record(name)) {
            borrow(&mut record.members, &namesake.members);
        }
    }
}

/// Before `[optional-query]` existed, an adapter could refuse any query as unsupported.
fn mark_optional_queries(api: &mut Api) {
    let enumerators = api.types.values_mut().flat_map(|definition| match definition {
        TypeDef::Enum(enumeration) => &mut enumeration.enumerators[..],
        _ => &mut [],
    });
    let queries: Vec<_> = enumerators.filter_map(|it| it.query.as_mut()).collect();
    if queries.iter().all(|query| !query.optional) {
        queries.into_iter().for_each(|query| query.optional = true);
    }
}

impl Selection {
    /// Reads the spec folder that `abi` names, if it names one, so that no worker has to.
    pub fn compile_abi(&mut self) -> Result<Option<Revision>, Error> {
        let is_folder = |name: &&str| Revision::folder(name).is_some();
        let Some(name) = self.abi.as_deref().filter(is_folder) else { return Ok(None) };
        let revision = Revision::find(name)?;
        let shared = crate::os::share(profile::write(revision.api).as_bytes());
        self.compiled_abi = Some(
            shared
                .map_err(|error| Error::Abi(format!("cannot keep the spec's profile: {error}")))?,
        );
        Ok(Some(revision))
    }

    /// As [`Revision::find`], without reading a compiled folder again.
    pub fn revision(&self, name: &str) -> Result<Revision, Error> {
        let Some(path) = self.compiled_abi.as_ref().filter(|_| self.abi.as_deref() == Some(name))
        else {
            return Revision::find(name);
        };
        let text =
            fs::read_to_string(path).map_err(|error| Error::Unreadable(path.clone(), error))?;
        let api = keep(profile::read_trusted(&text));
        Ok(Revision { name: name.to_owned(), api, warnings: Diagnostics::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_release_knows_its_info_functions_and_optional_members() {
        for name in Revision::names() {
            let api = Revision::find(name).unwrap().api;
            let queries = urcts_spec::cases::query_type(&api.functions["urDeviceGetInfo"]);
            assert_eq!(queries, Some("ur_device_info_t"), "{name}");
            let update = api.record("ur_exp_command_buffer_update_kernel_launch_desc_t").unwrap();
            let kernel = update.members.iter().find(|it| it.name == "hNewKernel").unwrap();
            assert!(kernel.notes.optional, "{name}");
        }
    }
}
