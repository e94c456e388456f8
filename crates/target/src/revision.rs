//! Revisions of the API, by the names that `--abi` takes.

use std::{borrow::Cow, path::Path, sync::LazyLock};

use urcts_spec::{Api, Diagnostics, Spec, profile};
use urcts_text::abridged;

use crate::Error;

/// The name of the spec that this program was built from.
const BUILT: &str = "main";

/// The spec that this program was built from. Cases are written in its terms.
pub fn built() -> &'static Api {
    static API: LazyLock<Api> = LazyLock::new(|| profile::read_trusted(urcts_api::PROFILE));
    &API
}

/// The name and the profile of each release, newest first.
pub(crate) static RELEASES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/releases.rs"));

/// The release `name`, such as `2026.1`.
pub(crate) fn release(name: &str) -> Option<Api> {
    RELEASES.iter().find(|(own, _)| *own == name).map(|(_, text)| profile::read_trusted(text))
}

pub struct Revision {
    /// A bundled name or a path.
    pub name: String,
    pub api: Cow<'static, Api>,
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
                let spec = Spec::read(path).map_err(errors)?;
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
        Ok(Self { name: name.to_owned(), api, warnings })
    }

    /// The bundled revisions, newest first.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [BUILT].into_iter().chain(RELEASES.iter().map(|(name, _)| *name))
    }

    pub fn is_built(&self) -> bool {
        matches!(self.api, Cow::Borrowed(_))
    }
}
