//! The entries of a function's `returns` list, and the slips that upstream has made in them.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_saphyr::Spanned;

use super::Text;

/// One entry as YAML sees it.
#[derive(Debug)]
pub(crate) enum Returned {
    /// A bare code, or a code and its conditions run together for want of a colon.
    Scalar(String),
    /// Codes with their conditions.
    Map(Vec<(Text, Vec<Text>)>),
}

/// One code and its conditions.
pub(crate) struct Clause {
    pub code: Text,
    pub conditions: Vec<Text>,
    /// What was wrong with the entry, if it had to be repaired.
    pub slip: Option<&'static str>,
}

impl Clause {
    /// The conditions that are wholly in backticks, without them. The others are prose.
    pub fn expressions(&self) -> impl Iterator<Item = (&Text, &str)> {
        self.conditions.iter().filter_map(|condition| {
            let inner = condition.value.trim().strip_prefix('`')?.strip_suffix('`')?;
            (!inner.contains('`')).then_some((condition, inner))
        })
    }
}

impl Returned {
    /// What the entry means.
    pub fn clauses(entry: &Spanned<Self>) -> Vec<Clause> {
        let text = match &entry.value {
            // A blank line inside the entry is folded to a line break, and not to a space.
            Self::Scalar(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
            Self::Map(codes) => {
                let clause = |(code, conditions)| Clause { code, conditions, slip: None };
                return codes.iter().cloned().map(clause).collect();
            }
        };
        let here = |text: &str| Spanned::new(text.to_owned(), entry.referenced, entry.defined);
        let (code, rest) = text.split_at(text.find([' ', ':']).unwrap_or(text.len()));
        let slip = match rest.chars().next() {
            None => None,
            Some(':') => Some("the colon after this code needs a list of conditions"),
            Some(_) => Some("this code lacks its colon, so YAML joins its conditions to it"),
        };
        // YAML has folded `- "a"` and `- "b"` onto the code's line.
        let rest = rest.trim_start_matches([' ', ':']).trim_start_matches("- ");
        let separator = ["\" - ", "' - "].into_iter().find(|s| rest.starts_with(&s[..1]));
        let conditions = rest
            .split(separator.unwrap_or("\n"))
            .map(|condition| condition.trim().trim_matches(['"', '\'']))
            .filter(|condition| !condition.is_empty());
        vec![Clause { code: here(code), conditions: conditions.map(here).collect(), slip }]
    }
}

impl<'de> Deserialize<'de> for Returned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ReturnedVisitor;

        impl<'de> Visitor<'de> for ReturnedVisitor {
            type Value = Returned;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a result code, alone or with a list of conditions")
            }

            fn visit_str<E>(self, text: &str) -> Result<Returned, E> {
                Ok(Returned::Scalar(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Returned, A::Error> {
                let mut codes = Vec::new();
                while let Some((code, conditions)) = map.next_entry::<Text, Option<Vec<Text>>>()? {
                    codes.push((code, conditions.unwrap_or_default()));
                }
                Ok(Returned::Map(codes))
            }
        }

        deserializer.deserialize_any(ReturnedVisitor)
    }
}
