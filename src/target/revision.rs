//! Revisions of the API, by the names that `--abi` takes.

use std::{borrow::Cow, fs, path::Path, sync::LazyLock};

use urcts_spec::{Api, Diagnostics, Spec, bundled, profile};

use super::Error;

/// The name of the spec that this program was built from.
const BUILT: &str = "main";

/// The spec that this program was built from. Cases are written in its terms.
pub fn built() -> &'static Api {
    static API: LazyLock<Api> = LazyLock::new(|| profile::read_trusted(urcts_api::PROFILE));
    &API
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
        let api = match bundled::release(name) {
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
                let text =
                    fs::read_to_string(path).map_err(|e| Error::Unreadable(path.into(), e))?;
                Cow::Owned(profile::read(&text).map_err(|e| Error::Abi(format!("{name}: {e}")))?)
            }
            None => {
                let known = Self::names().collect::<Vec<_>>().join(", ");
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
        [BUILT].into_iter().chain(bundled::RELEASES.iter().map(|(name, _)| *name))
    }

    pub fn is_built(&self) -> bool {
        matches!(self.api, Cow::Borrowed(_))
    }
}
