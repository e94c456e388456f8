//! The one grammar for choosing cases: a path prefix or a glob.

use globset::{Glob, GlobMatcher};
use serde::Deserialize;

/// Matches a case if it matches the case's ID or one of that ID's parents.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Filter(GlobMatcher);

impl Filter {
    pub fn matches(&self, id: &str) -> bool {
        let parents = id.match_indices('/').map(|(end, _)| &id[..end]);
        parents.chain([id]).any(|path| self.0.is_match(path))
    }

    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }
}

impl std::str::FromStr for Filter {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(Glob::new(text.trim().trim_end_matches('/'))?.compile_matcher()))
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
