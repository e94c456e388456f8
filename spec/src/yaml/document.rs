//! One YAML document, as written. Unknown keys are errors, since a misspelt `returns` would
//! otherwise drop rules in silence.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_saphyr::Spanned;

use super::{Details, Returned};

pub(crate) type Text = Spanned<String>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Header,
    Macro,
    Typedef,
    FptrTypedef,
    Handle,
    Enum,
    Struct,
    Union,
    Function,
    Class,
    Manifest,
}

impl Kind {
    pub fn keyword(self) -> String {
        match self {
            Self::FptrTypedef => "fptr_typedef".to_owned(),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}

/// The keys of every kind of document in one struct: an enum tagged by `type` would lose its spans.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    #[serde(rename = "type")]
    pub kind: Spanned<Kind>,
    pub name: Option<Text>,
    pub desc: Option<Spanned<Prose>>,
    pub class: Option<Text>,
    pub ordinal: Option<Ordinal>,
    pub version: Option<Text>,
    pub value: Option<Text>,
    pub altvalue: Option<Text>,
    pub condition: Option<Text>,
    pub guard: Option<Text>,
    pub alias: Option<Text>,
    pub base: Option<Text>,
    pub tag: Option<Text>,
    #[serde(rename = "return")]
    pub return_type: Option<Text>,
    pub backend: Option<Text>,
    #[serde(default)]
    pub loader_only: bool,
    #[serde(default)]
    pub typed_etors: bool,
    #[serde(default)]
    pub extend: bool,
    #[serde(default)]
    pub etors: Vec<Item>,
    #[serde(default)]
    pub members: Vec<Item>,
    #[serde(default)]
    pub params: Vec<Item>,
    #[serde(default)]
    pub returns: Vec<Spanned<Returned>>,
    #[serde(default)]
    pub device_types: Vec<String>,
    pub details: Option<Spanned<Details>>,
    pub analogue: Option<Spanned<Details>>,
    #[serde(rename = "decl")]
    _decl: Option<IgnoredAny>,
    #[serde(rename = "attribute")]
    _attribute: Option<IgnoredAny>,
    #[serde(rename = "owner")]
    _owner: Option<IgnoredAny>,
    #[serde(rename = "max_id")]
    _max_id: Option<IgnoredAny>,
    #[serde(rename = "todo")]
    _todo: Option<IgnoredAny>,
}

/// An enumerator, a member or a parameter.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Item {
    pub name: Text,
    #[serde(rename = "type")]
    pub ty: Option<Text>,
    pub desc: Option<Spanned<Prose>>,
    pub value: Option<Text>,
    pub version: Option<Text>,
    pub tag: Option<Text>,
    #[serde(rename = "init")]
    _init: Option<IgnoredAny>,
    #[serde(rename = "guard")]
    _guard: Option<IgnoredAny>,
    #[serde(rename = "todo")]
    _todo: Option<IgnoredAny>,
}

/// A number, which the dialect writes as a string.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Ordinal(pub i32);

impl TryFrom<String> for Ordinal {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("the ordinal `{text}` is not a whole number"))
    }
}

/// A description: text, or a map from version to text, of which the last counts.
#[derive(Debug, Default)]
pub(crate) struct Prose(String);

/// The text of a `desc`, which may be left out.
pub(crate) fn described(desc: &Option<Spanned<Prose>>) -> &str {
    desc.as_ref().map_or("", |desc| &desc.value.0)
}

impl<'de> Deserialize<'de> for Prose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ProseVisitor;

        impl<'de> Visitor<'de> for ProseVisitor {
            type Value = Prose;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a description")
            }

            fn visit_str<E>(self, text: &str) -> Result<Prose, E> {
                Ok(Prose(text.to_owned()))
            }

            fn visit_unit<E>(self) -> Result<Prose, E> {
                Ok(Prose::default())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<Prose, A::Error> {
                Err(serde::de::Error::custom("a description that starts with `[` needs quotes"))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Prose, A::Error> {
                let mut last = String::new();
                while let Some((IgnoredAny, text)) = map.next_entry()? {
                    last = text;
                }
                Ok(Prose(last))
            }
        }

        deserializer.deserialize_any(ProseVisitor)
    }
}
