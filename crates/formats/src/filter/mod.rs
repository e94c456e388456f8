//! The one grammar for choosing cases: a path prefix or a glob.

mod index;

use std::sync::Arc;

use globset::{Glob, GlobSet};
pub use index::{Index, idle};
use serde::{Deserialize, Serialize};

/// The characters that make a filter a glob.
const SPECIAL: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// Matches a case if it matches the case's ID or one of that ID's parents.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Filter {
    text: String,
    /// A plain path has none, since a run may name hundreds of cases and a glob is far slower.
    glob: Option<Arc<GlobSet>>,
    /// The length of the plain text before the glob, which rules out most cases cheaply.
    plain: usize,
}

impl Filter {
    /// Whether it chooses the case `id`.
    pub fn matches(&self, id: &str) -> bool {
        let Some(glob) = &self.glob else {
            return id.strip_prefix(&self.text).is_some_and(|s| s.is_empty() || s.starts_with('/'));
        };
        if !id.starts_with(&self.text[..self.plain]) {
            return false;
        }
        let parents = id.match_indices('/').map(|(end, _)| &id[..end]);
        parents.chain([id]).any(|path| glob.is_match(path))
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Serialize for Filter {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl std::str::FromStr for Filter {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().trim_end_matches('/');
        let special = text.find(SPECIAL);
        // A set reports a glob that is too large to compile, where a lone matcher panics.
        let glob = special.map(|_| GlobSet::new([Glob::new(text)?])).transpose()?.map(Arc::new);
        Ok(Self { text: text.to_owned(), glob, plain: special.unwrap_or(text.len()) })
    }
}

impl TryFrom<String> for Filter {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Filter;

    #[rstest]
    #[case("api", true)]
    #[case("api/device/", true)]
    #[case("api/device/urDeviceGetInfo/info.NAME", true)]
    #[case("api/*/urDeviceGet*", true)]
    #[case("*info.{NAME,VENDOR}", true)]
    #[case("api/device/urDeviceGet", false)]
    #[case("api/dev", false)]
    #[case("device", false)]
    #[case("", false)]
    fn matches_whole_segments(#[case] filter: Filter, #[case] matches: bool) {
        assert_eq!(filter.matches("api/device/urDeviceGetInfo/info.NAME"), matches);
    }
}
