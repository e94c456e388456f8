//! Changes by kind, and how they read.

use std::fmt;

/// What a change means to those who use the API.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Impact {
    /// A binary built for one revision does not work with the other.
    Break,
    /// The same call may have another result.
    Rule,
    /// The new revision has more.
    Addition,
    /// None of those.
    Other,
}

/// The kind of a change, in the order of the report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`describe` says it all")]
pub enum Topic {
    MovedSlot,
    MovedTable,
    RemovedFunction,
    RemovedTable,
    Signature,
    Layout,
    Value,
    RemovedValue,
    Answer,
    NewRule,
    RemovedRule,
    RuleCode,
    Mask,
    Optional,
    Codes,
    NewFunction,
    NewTable,
    NewType,
    NewMember,
    NewValue,
    Respelled,
    RemovedType,
    Shift,
}

impl Topic {
    /// What changes of this kind mean, and their heading.
    pub fn describe(self) -> (Impact, &'static str) {
        match self {
            Self::MovedSlot => (Impact::Break, "moved slots"),
            Self::MovedTable => (Impact::Break, "reordered tables"),
            Self::RemovedFunction => (Impact::Break, "removed functions"),
            Self::RemovedTable => (Impact::Break, "removed tables"),
            Self::Signature => (Impact::Break, "changed signatures"),
            Self::Layout => (Impact::Break, "changed layouts"),
            Self::Value => (Impact::Break, "changed values"),
            Self::RemovedValue => (Impact::Break, "removed enumerators"),
            Self::Answer => (Impact::Break, "changed types of queries"),
            Self::NewRule => (Impact::Rule, "new rules"),
            Self::RemovedRule => (Impact::Rule, "removed rules"),
            Self::RuleCode => (Impact::Rule, "rules with another code"),
            Self::Mask => (Impact::Rule, "illegal bits of flags"),
            Self::Optional => (Impact::Rule, "queries that an adapter may refuse"),
            Self::Codes => (Impact::Rule, "listed codes"),
            Self::NewFunction => (Impact::Addition, "functions"),
            Self::NewTable => (Impact::Addition, "tables"),
            Self::NewType => (Impact::Addition, "types"),
            Self::NewMember => (Impact::Addition, "members of unions"),
            Self::NewValue => (Impact::Addition, "enumerators"),
            Self::Respelled => (Impact::Other, "names, aliases and const"),
            // What still used such a type has changed, and is a break of its own.
            Self::RemovedType => (Impact::Other, "removed types"),
            Self::Shift => (Impact::Other, "offsets of tables"),
        }
    }
}

/// One change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Its kind.
    pub topic: Topic,
    /// The function, type, enumerator or table, as C names it.
    pub subject: String,
    /// What happened to it.
    pub detail: String,
}

/// The changes from one revision to another. It is displayed as a report.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Diff {
    /// Sorted by topic.
    pub changes: Vec<Change>,
}

impl Diff {
    /// The changes that have `impact`.
    pub fn with(&self, impact: Impact) -> Vec<&Change> {
        self.changes.iter().filter(|change| change.topic.describe().0 == impact).collect()
    }

    pub(super) fn add(&mut self, topic: Topic, subject: &str, detail: String) {
        self.changes.push(Change { topic, subject: subject.to_owned(), detail });
    }

    /// Adds a change if `from` and `to` differ.
    pub(super) fn changed<T: fmt::Display + PartialEq>(
        &mut self,
        topic: Topic,
        subject: &str,
        from: T,
        to: T,
    ) {
        if from != to {
            self.add(topic, subject, format!("{from} -> {to}"));
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SECTIONS: [(Impact, &str, &str); 4] = [
            (Impact::Break, "ABI breaks", "ABI break"),
            (Impact::Rule, "Changed rules", "changed rule"),
            (Impact::Addition, "Additions", "addition"),
            (Impact::Other, "Other changes", "other change"),
        ];
        if self.changes.is_empty() {
            return f.write_str("no differences");
        }
        let mut totals = Vec::new();
        for (impact, title, noun) in SECTIONS {
            let changes = self.with(impact);
            totals.push(format!(
                "{} {noun}{}",
                changes.len(),
                if changes.len() == 1 { "" } else { "s" }
            ));
            if changes.is_empty() {
                continue;
            }
            writeln!(f, "{title}")?;
            for group in changes.chunk_by(|a, b| a.topic == b.topic) {
                writeln!(f, "  {} ({})", group[0].topic.describe().1, group.len())?;
                for change in group {
                    writeln!(f, "    {}: {}", change.subject, change.detail)?;
                }
            }
            writeln!(f)?;
        }
        f.write_str(&totals.join(", "))
    }
}
