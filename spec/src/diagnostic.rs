//! Errors and warnings that point into a file.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Whether a diagnostic stops the spec from being used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The spec is still usable.
    Warning,
    /// It is not, or it contradicts itself.
    Error,
}

/// One finding, with the line that it concerns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The file or folder.
    pub path: PathBuf,
    /// The line, from 1, where one is to blame.
    pub line: Option<usize>,
    /// The name of the check that found it, unless the reader did.
    pub check: Option<&'static str>,
    /// Further lines: the other side of a disagreement, or a likely fix.
    pub notes: Vec<String>,
    pub(crate) excerpt: Box<Excerpt>,
}

/// A line, and the part of it that is to blame.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    column: usize,
    /// How many characters, if not the rest of the line.
    pub width: Option<usize>,
}

impl Diagnostic {
    /// An error about a file or folder as a whole.
    pub(crate) fn about(path: &Path, message: impl fmt::Display) -> Self {
        Self {
            severity: Severity::Error,
            message: message.to_string(),
            path: path.to_owned(),
            line: None,
            check: None,
            notes: Vec::new(),
            excerpt: Box::default(),
        }
    }

    /// The same finding as a warning.
    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let path = self.path.display().to_string();
        let title = |text: String| match self.check {
            Some(check) => level.primary_title(text).id(check),
            None => level.primary_title(text),
        };
        let group = match self.line {
            None => Group::with_title(title(format!("{path}: {}", self.message))),
            Some(line) => {
                let Excerpt { text, column, width } = &*self.excerpt;
                let offset =
                    |count: usize| text.char_indices().nth(count).map_or(text.len(), |(at, _)| at);
                let start = column.saturating_sub(1);
                let end = width.map_or(usize::MAX, |width| start + width);
                let snippet = Snippet::source(text)
                    .line_start(line)
                    .path(&path)
                    .annotation(AnnotationKind::Primary.span(offset(start)..offset(end)));
                title(self.message.clone()).element(snippet)
            }
        };
        let group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// Every finding of one read, in file order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// All the values, or else all the errors.
    pub(crate) fn gather<T>(
        results: impl Iterator<Item = Result<T, Diagnostic>>,
    ) -> Result<Vec<T>, Self> {
        let mut errors = Vec::new();
        let values = results.filter_map(|result| result.map_err(|e| errors.push(e)).ok()).collect();
        if errors.is_empty() { Ok(values) } else { Err(Self(errors)) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

/// A file's text, kept for excerpts.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// An error at a line and column, both from 1.
    pub fn error(&self, line: usize, column: usize, message: impl fmt::Display) -> Diagnostic {
        const LONGEST_EXCERPT: usize = 400;
        let line = line.clamp(1, self.text.lines().count().max(1));
        let text = self.text.lines().nth(line - 1).unwrap_or_default();
        let text = text.chars().take(LONGEST_EXCERPT).collect();
        Diagnostic {
            line: Some(line),
            excerpt: Excerpt { text, column, width: None }.into(),
            ..Diagnostic::about(&self.path, message)
        }
    }
}
