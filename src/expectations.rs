//! What a target is known to do other than pass, and the verdict that follows.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, de};

use crate::{
    filter::Filter,
    outcome::{Outcome, Status},
    target::Description,
};

const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Syntax(PathBuf, toml::de::Error),
    #[error("{} has format {}, and this urcts reads format {FORMAT}", .0.display(), .1)]
    Format(PathBuf, u32),
}

/// The entries of one or more expectations files.
#[derive(Debug, Default)]
pub struct Expectations(Vec<Entry>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    expect: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(deserialize_with = "not_empty")]
    cases: Vec<Filter>,
    /// The accepted statuses. Without `pass` among them, a pass is reported.
    #[serde(deserialize_with = "not_empty")]
    status: Vec<Status>,
    /// Texts of which the outcome's message or actual value must contain one, if there are any.
    #[serde(default, deserialize_with = "not_empty")]
    message: Vec<String>,
    #[serde(default)]
    platform: String,
    #[serde(default)]
    device: String,
    #[serde(default)]
    driver: String,
    reason: String,
}

fn not_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Vec<T>, D::Error> {
    let list = Vec::deserialize(list)?;
    if list.is_empty() { Err(de::Error::custom("this list may not be empty")) } else { Ok(list) }
}

/// How strictly to judge what no entry lists.
#[derive(Debug, Clone, Copy)]
pub struct Policy {
    /// `unchecked` fails.
    pub strict: bool,
    /// A skip fails, because the caller could only show it as a pass.
    pub skips_must_be_listed: bool,
}

/// An outcome, set against the expectations.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Judgement {
    /// Nothing is listed and nothing needs to be.
    Fine,
    /// It is listed, for this reason.
    Expected(String),
    /// It fails the run, and is not listed.
    New,
    /// Something else is listed for the case, for this reason.
    Changed(String),
}

impl Judgement {
    pub fn fails(&self) -> bool {
        matches!(self, Self::New | Self::Changed(_))
    }
}

impl Expectations {
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for path in paths {
            let text =
                fs::read_to_string(path).map_err(|error| Error::Read(path.clone(), error))?;
            entries.extend(parse(path, &text)?);
        }
        Ok(Self(entries))
    }

    /// Every filter of every entry.
    pub fn filters(&self) -> impl Iterator<Item = &Filter> {
        self.0.iter().flat_map(|entry| &entry.cases)
    }

    pub fn judge(
        &self,
        id: &str,
        target: &Description,
        outcome: &Outcome,
        policy: Policy,
    ) -> Judgement {
        let entries: Vec<_> = self.0.iter().filter(|entry| entry.covers(id, target)).collect();
        let status = outcome.status;
        let fails =
            status.fails(policy.strict) || (status == Status::Skip && policy.skips_must_be_listed);
        let listed = |entry: &&&Entry| entry.accepts(outcome);
        // An entry that allows a pass only tolerates; one that does not predicts.
        let prediction = entries.iter().find(|entry| !entry.status.contains(&Status::Pass));
        let fulfilled = entries.iter().filter(listed).find(|e| !e.status.contains(&Status::Pass));
        match (fulfilled, prediction, entries.iter().find(listed)) {
            (Some(entry), ..) => Judgement::Expected(entry.reason.clone()),
            (None, Some(entry), _) => Judgement::Changed(entry.reason.clone()),
            (None, None, Some(entry)) if status != Status::Pass => {
                Judgement::Expected(entry.reason.clone())
            }
            _ if fails => Judgement::New,
            _ => Judgement::Fine,
        }
    }
}

fn parse(path: &Path, text: &str) -> Result<Vec<Entry>, Error> {
    #[derive(Deserialize)]
    struct Preamble {
        format: u32,
    }
    let syntax = |error| Error::Syntax(path.to_owned(), error);
    match toml::from_str(text).map_err(syntax)? {
        Preamble { format: FORMAT } => Ok(toml::from_str::<File>(text).map_err(syntax)?.expect),
        Preamble { format } => Err(Error::Format(path.to_owned(), format)),
    }
}

impl Entry {
    fn covers(&self, id: &str, target: &Description) -> bool {
        target.platform.contains(&self.platform)
            && target.device.contains(&self.device)
            && target.driver.contains(&self.driver)
            && self.cases.iter().any(|filter| filter.matches(id))
    }

    fn accepts(&self, outcome: &Outcome) -> bool {
        let says = |part: &String| {
            [&outcome.message].into_iter().chain(&outcome.actual).any(|text| text.contains(part))
        };
        self.status.contains(&outcome.status)
            && (outcome.status == Status::Pass
                || self.message.is_empty()
                || self.message.iter().any(says))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{Judgement::*, Status::*, *};

    const FILE: &str = r#"
        format = 1
        [[expect]]
        cases = ["a"]
        status = ["skip", "pass"]
        message = ["deprecated", "optional"]
        reason = "may"
        [[expect]]
        cases = ["a/known"]
        status = ["fail"]
        message = ["size"]
        reason = "will"
        [[expect]]
        cases = ["b"]
        status = ["crash"]
        device = "another"
        reason = "elsewhere"
    "#;

    #[rstest]
    #[case("a/x", Pass, "", Fine)]
    #[case("a/x", Skip, "an optional query", Expected("may".into()))]
    #[case("a/x", Skip, "no loader", New)]
    #[case("a/x", Fail, "optional", New)]
    #[case("a/x", Unchecked, "", Fine)]
    #[case("a/known", Fail, "wrong size", Expected("will".into()))]
    #[case("a/known", Fail, "wrong code", Changed("will".into()))]
    #[case("a/known", Pass, "", Changed("will".into()))]
    #[case("a/known", Skip, "optional", Changed("will".into()))]
    #[case("b/x", Crash, "", New)]
    fn judges(
        #[case] id: &str,
        #[case] status: Status,
        #[case] message: &str,
        #[case] judgement: Judgement,
    ) {
        let policy = Policy { strict: false, skips_must_be_listed: true };
        let outcome = Outcome { status, message: message.into(), ..Outcome::default() };
        for text in [FILE.to_owned(), format!("\u{feff}{}", FILE.replace('\n', "\r\n"))] {
            let expectations = Expectations(parse(Path::new("x"), &text).unwrap());
            assert_eq!(
                expectations.judge(id, &Description::default(), &outcome, policy),
                judgement
            );
        }
    }

    #[rstest]
    #[case("format = 2\nnew = 1", "has format 2")]
    #[case(
        "format = 1\n[[expect]]\ncases = [\"a\"]\nstatus = [\"fail\"]",
        "missing field `reason`"
    )]
    #[case("format = 1\n[[expect]]\nstatus = [\"failed\"]", "line 3")]
    #[case("format = 1\n[[expect]]\ncases = []", "may not be empty")]
    #[case("format = 1\n[[expect]]\nmessage = []", "may not be empty")]
    fn refuses(#[case] text: &str, #[case] cause: &str) {
        let error = parse(Path::new("x"), text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
