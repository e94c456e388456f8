//! A spec as its author wrote it: every name, description and condition, with its place.

use std::{fmt, ops::Range};

use serde_saphyr::Spanned;

pub use crate::yaml::expand;
use crate::{
    Diagnostic,
    compile::Entry,
    diagnostic::Source,
    yaml::{self, Details, Kind, Returned, Text, described},
};

/// One YAML document.
#[derive(Debug)]
pub struct Declaration<'a> {
    /// Its `type`, such as `function` or `enum`.
    pub kind: String,
    /// Its whole name as C spells it. A header has none.
    pub name: String,
    /// Where its name is, or else its `type`.
    pub heading: Passage<'a>,
    /// Its `desc` and `details`.
    pub prose: Vec<Passage<'a>>,
    /// The functions or extensions of other APIs that it names as its like.
    pub analogues: Vec<Passage<'a>>,
    /// Its enumerators, members or parameters.
    pub items: Vec<Item<'a>>,
    /// The entries of its `returns`.
    pub returns: Vec<Clause<'a>>,
}

/// An enumerator, a member or a parameter.
#[derive(Debug)]
pub struct Item<'a> {
    /// Its name.
    pub name: Passage<'a>,
    /// Its description, annotations included.
    pub desc: Option<Passage<'a>>,
}

/// A result code and its conditions.
#[derive(Debug)]
pub struct Clause<'a> {
    /// The code.
    pub code: Passage<'a>,
    /// The conditions that are wholly in backticks, without them.
    pub rules: Vec<Passage<'a>>,
    /// The others.
    pub prose: Vec<Passage<'a>>,
}

/// A YAML value. It is displayed as its file and line.
#[derive(Debug, Clone)]
pub struct Passage<'a> {
    /// The text, with its `$x` tags; [`expand`] replaces them.
    pub text: String,
    source: &'a Source,
    line: usize,
    column: usize,
    width: Option<usize>,
}

impl<'a> Declaration<'a> {
    pub(crate) fn new(entry: Entry<'a>) -> Self {
        let (document, source) = (entry.document, &entry.file.source);
        let passage = |text: &Text| Passage::new(source, text, &text.value);
        let description =
            |desc: &Option<_>| desc.as_ref().map(|at| Passage::new(source, at, described(desc)));
        let kind = document.kind.value.keyword();
        let class = document.class.as_ref().filter(|_| document.kind.value == Kind::Function);
        let name = class.into_iter().chain(&document.name).map(|part| expand(&part.value));
        let mut prose = Vec::from_iter(description(&document.desc));
        document.details.iter().for_each(|details| flatten(source, details, &mut prose));
        let mut analogues = Vec::new();
        document.analogue.iter().for_each(|analogue| flatten(source, analogue, &mut analogues));
        let items = [&document.etors, &document.members, &document.params].into_iter();
        let item =
            |item: &yaml::Item| Item { name: passage(&item.name), desc: description(&item.desc) };
        let returns = document.returns.iter().flat_map(Returned::clauses).map(|clause| {
            let is_rule = |text: &Text| clause.expressions().any(|(at, _)| at.value == text.value);
            Clause {
                code: passage(&clause.code),
                rules: clause.expressions().map(|(at, c)| Passage::new(source, at, c)).collect(),
                prose: clause.conditions.iter().filter(|c| !is_rule(c)).map(passage).collect(),
            }
        });
        Self {
            name: name.collect(),
            heading: (document.name.as_ref())
                .map_or_else(|| Passage::new(source, &document.kind, &kind), passage),
            kind,
            prose,
            analogues,
            items: items.flat_map(|all| entry.items(all).unwrap_or_default()).map(item).collect(),
            returns: returns.collect(),
        }
    }
}

fn flatten<'a>(source: &'a Source, details: &Spanned<Details>, into: &mut Vec<Passage<'a>>) {
    match &details.value {
        Details::Text(text) => into.push(Passage::new(source, details, text)),
        Details::Parts(parts) => parts.iter().for_each(|part| flatten(source, part, into)),
    }
}

impl<'a> Passage<'a> {
    fn new<T>(source: &'a Source, at: &Spanned<T>, text: &str) -> Self {
        let (line, column) = (at.referenced.line() as usize, at.referenced.column() as usize);
        Self { text: text.to_owned(), source, line, column, width: None }
    }

    /// The word at `range` of the text, which may be some lines further on.
    ///
    /// # Panics
    /// If `range` is no part of the text.
    pub fn word(&self, range: Range<usize>) -> Self {
        let word = &self.text[range.clone()];
        // YAML has folded and unquoted the text, but each word is still in the file, and in order.
        let earlier = self.text[..range.start].matches(word).count();
        let lines = self.source.text.lines().zip(1..).skip(self.line.saturating_sub(1));
        let mut places = lines.flat_map(|(text, line)| {
            text.match_indices(word).map(move |(at, _)| (line, 1 + text[..at].chars().count()))
        });
        let start = (self.line, self.column);
        let found = places.by_ref().filter(|&place| place >= start).nth(earlier);
        let (line, column) = found.unwrap_or(start);
        let width = found.map(|_| word.chars().count());
        Self { text: word.to_owned(), source: self.source, line, column, width }
    }

    /// An error here, found by `check`.
    pub fn error(&self, check: &'static str, message: impl fmt::Display) -> Diagnostic {
        let mut error = self.source.error(self.line, self.column, message);
        (error.check, error.excerpt.width) = (Some(check), self.width);
        error
    }
}

impl fmt::Display for Passage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.path.display(), self.line)
    }
}
