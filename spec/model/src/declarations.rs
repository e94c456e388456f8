//! One revision of the API as plain data. Names are spelled as in C.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::CType;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Everything that one revision declares.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Api {
    /// Preprocessor definitions.
    pub macros: Vec<Macro>,
    /// Named types.
    pub types: IndexMap<String, TypeDef>,
    /// Entry points, by name.
    pub functions: IndexMap<String, Function>,
    /// Dispatch tables, in the order of `ur_dditable_t`.
    pub tables: Vec<Table>,
}

/// A `#define`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Macro {
    /// Its name, with the parameter list if it has one.
    pub name: String,
    /// Its replacement text.
    pub value: String,
    /// The `#if` around it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub condition: Option<String>,
    /// The replacement where the condition is false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub otherwise: Option<String>,
}

/// What a type name stands for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TypeDef {
    /// Another type.
    Alias(CType),
    /// A pointer to an object that only the adapter can read.
    Handle,
    /// An enumeration or a set of flags.
    Enum(Enum),
    /// A struct or a union.
    Record(Record),
    /// A function pointer.
    Callback(Callback),
}

/// An enumeration or a set of flags; 32 bits wide either way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enum {
    /// For flags, the bits that are *not* legal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mask: Option<u32>,
    /// The named values.
    pub enumerators: Vec<Enumerator>,
}

/// A named value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enumerator {
    /// Its name without the prefix of its type: `GPU` for `UR_DEVICE_TYPE_GPU`.
    pub name: String,
    /// Its value.
    pub value: u32,
    /// What the answer looks like, if this is an info query.
    #[serde(default, skip_serializing_if = "is_default")]
    pub query: Option<Query>,
    /// Marked `[deprecated-value]`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: bool,
    /// Added by an experimental feature's file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub experimental: bool,
}

/// The declared answer to an info query.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// The answer's type.
    #[serde(rename = "type")]
    pub ty: CType,
    /// An adapter may refuse it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// The answer may change between two calls. From the overlay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub volatile: bool,
}

/// A struct or a union, with its base's members first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Whether the members overlap.
    #[serde(default, skip_serializing_if = "is_default")]
    pub union: bool,
    /// The members, in order.
    pub members: Vec<Field>,
}

/// A function pointer type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Callback {
    /// The return type.
    pub returns: CType,
    /// The parameters.
    pub params: Vec<Field>,
}

/// A parameter or a member.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: CType,
    /// How it is used. A profile made from headers has no such notes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Notes,
}

/// The annotations of a [`Field`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// `[in]`: the callee reads it.
    #[serde(skip_serializing_if = "is_default")]
    pub input: bool,
    /// `[out]`: the callee writes through it.
    #[serde(skip_serializing_if = "is_default")]
    pub output: bool,
    /// `[optional]`: it may be null.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// `[nocheck]`: no rule is implied for it.
    #[serde(skip_serializing_if = "is_default")]
    pub nocheck: bool,
    /// `[alloc]`, `[retain]` or `[release]`.
    #[serde(skip_serializing_if = "is_default")]
    pub ownership: Option<Ownership>,
    /// `[range(0, n)]`: the sibling that counts its elements.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<String>,
    /// `[typename(query, size)]`: the siblings that give its type and its size in bytes.
    #[serde(skip_serializing_if = "is_default")]
    pub typename: Option<(String, String)>,
    /// `[bounds(offset, size)]`: the part of the allocation that the call touches.
    #[serde(skip_serializing_if = "is_default")]
    pub bounds: Option<(String, String)>,
    /// `[tagged_by(member)]`: the sibling that selects a union's member.
    #[serde(skip_serializing_if = "is_default")]
    pub tagged_by: Option<String>,
    /// A value that makes a valid call: an enumerator, a number or text. From the overlay.
    #[serde(skip_serializing_if = "is_default")]
    pub valid: Option<String>,
    /// By its description it points to the value, where today's spec passes the value itself.
    #[serde(skip_serializing_if = "is_default")]
    pub indirect: bool,
}

/// What a call does to a handle's reference count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ownership {
    /// The caller receives a reference.
    Alloc,
    /// The count goes up.
    Retain,
    /// The count goes down.
    Release,
}

/// An entry point. All of them return `ur_result_t`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Its name, such as `urDeviceGet`.
    pub name: String,
    /// The group in its case IDs, after its file. Empty in a profile made from headers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: String,
    /// Only the loader has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loader_only: bool,
    /// The user's overlay says that the default arguments, with its hints, make a valid call.
    #[serde(default, skip_serializing_if = "is_default")]
    pub callable: bool,
    /// The parameters.
    pub params: Vec<Field>,
    /// Its machine-checkable rules, implied ones first. [`Api::rules`] parses them.
    pub rules: Vec<RuleText>,
    /// Every result code that it may return, without the `UR_RESULT_` prefix.
    pub codes: Vec<String>,
}

/// A rule as written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleText {
    /// The C expression that is true of a call that breaks the rule.
    pub condition: String,
    /// The code for such a call, without the `UR_RESULT_` prefix.
    pub code: String,
}

/// One dispatch table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// Its member in `ur_dditable_t`, such as `DeviceExp`.
    pub name: String,
    /// Its struct, such as `ur_device_exp_dditable_t`.
    pub type_name: String,
    /// The function in each slot. A release's profile has an empty name where it leaves one unused.
    pub slots: Vec<String>,
}

impl Table {
    /// The exported function that fills it.
    pub fn getter(&self) -> String {
        format!("urGet{}ProcAddrTable", self.name)
    }

    /// The member that holds `function`: `pfnGetInfo` for `urDeviceGetInfo`.
    pub fn member(&self, function: &str) -> String {
        let rest = function.strip_prefix("ur").unwrap_or(function);
        format!("pfn{}", rest.strip_prefix(self.class()).unwrap_or(rest))
    }

    /// The function that `member` holds; the reverse of [`Self::member`].
    pub fn function(&self, member: &str) -> String {
        let class = if self.name == "Global" { "" } else { self.class() };
        format!("ur{class}{}", member.strip_prefix("pfn").unwrap_or(member))
    }

    fn class(&self) -> &str {
        self.name.strip_suffix("Exp").unwrap_or(&self.name)
    }
}

/// What the enumerators of a type start with: `UR_QUEUE_FLAG_` for `ur_queue_flags_t`.
pub fn enumerator_prefix(type_name: &str) -> String {
    let stem = type_name.strip_suffix("_t").unwrap_or(type_name);
    let stem = stem.strip_suffix("_flags").map_or_else(|| stem.to_owned(), |s| format!("{s}_flag"));
    format!("{}_", stem.to_uppercase())
}

/// The macro that holds a flag type's illegal bits.
pub fn mask_name(type_name: &str) -> String {
    format!("{}_MASK", type_name.strip_suffix("_t").unwrap_or(type_name).to_uppercase())
}

impl Enum {
    /// The enumerator with this short name.
    pub fn named(&self, name: &str) -> Option<&Enumerator> {
        self.enumerators.iter().find(|enumerator| enumerator.name == name)
    }

    /// The first enumerator with this value.
    pub fn with_value(&self, value: u32) -> Option<&Enumerator> {
        self.enumerators.iter().find(|enumerator| enumerator.value == value)
    }

    /// The enumerator with the greatest value.
    pub fn last(&self) -> Option<&Enumerator> {
        self.enumerators.iter().max_by_key(|enumerator| enumerator.value)
    }

    /// Whether `value` is a named value or, for flags, a set of legal bits.
    pub fn allows(&self, value: u32) -> bool {
        self.mask.map_or_else(|| self.with_value(value).is_some(), |mask| value & mask == 0)
    }
}

impl Function {
    /// The position of the parameter `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// Its C prototype, without the semicolon.
    pub fn prototype(&self) -> String {
        format!("ur_result_t {}({})", self.name, parameter_list(&self.params))
    }
}

/// Parameters as C declares them, without the parentheses.
pub fn parameter_list(params: &[Field]) -> String {
    let params: Vec<_> = params.iter().map(|param| param.ty.declare(&param.name)).collect();
    if params.is_empty() { "void".to_owned() } else { params.join(", ") }
}

impl Api {
    /// Reads a profile's JSON as it is, without seeing that it is consistent.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// Sees that the types which the generated code and the suite name are there.
    pub fn has_essentials(&self) -> Result<(), String> {
        let essentials = ["ur_result_t", "ur_api_version_t", "ur_structure_type_t"];
        match essentials.into_iter().find(|name| self.enumeration(name).is_none()) {
            Some(name) => Err(format!("there is no enum `{name}`")),
            None => Ok(()),
        }
    }

    /// The enumeration or flag type `name`.
    pub fn enumeration(&self, name: &str) -> Option<&Enum> {
        match self.types.get(name)? {
            TypeDef::Enum(enumeration) => Some(enumeration),
            _ => None,
        }
    }

    /// The struct or union `name`.
    pub fn record(&self, name: &str) -> Option<&Record> {
        match self.types.get(name)? {
            TypeDef::Record(record) => Some(record),
            _ => None,
        }
    }

    /// Every enumeration and flag type, with its name.
    pub fn enumerations(&self) -> impl Iterator<Item = (&str, &Enum)> {
        self.types.iter().filter_map(|(name, definition)| match definition {
            TypeDef::Enum(enumeration) => Some((name.as_str(), enumeration)),
            _ => None,
        })
    }

    /// The word that an overlay's value stands for, if that is a number, an enumerator or a truth value.
    pub fn number(&self, text: &str) -> Option<u64> {
        let written = text.parse::<i128>().ok().or(text.parse::<bool>().ok().map(i128::from));
        written.map(|number| number as u64).or_else(|| self.constant(text).map(u64::from))
    }

    /// The value of an enumerator or a flag mask, by its full name.
    pub fn constant(&self, name: &str) -> Option<u32> {
        // An enumerator's name starts with that of its type, so try each prefix as the type.
        let lower = name.to_lowercase();
        if let Some(stem) = lower.strip_suffix("_mask")
            && let Some(mask) = self.enumeration(&format!("{stem}_t")).and_then(|e| e.mask)
        {
            return Some(mask);
        }
        lower.match_indices('_').find_map(|(at, _)| {
            let stem = &lower[..at];
            let enumeration = self
                .enumeration(&format!("{stem}_t"))
                .or_else(|| self.enumeration(&format!("{stem}s_t")))?;
            Some(enumeration.named(name.get(at + 1..)?)?.value)
        })
    }

    /// The enumerator of `ur_structure_type_t` that tags the struct `name`.
    pub fn structure_type(&self, name: &str) -> Option<&Enumerator> {
        self.record(name)?.members.first().filter(|member| member.name == "stype")?;
        let tag = name.strip_prefix("ur_")?.strip_suffix("_t")?.to_uppercase();
        self.enumeration("ur_structure_type_t")?.named(&tag)
    }

    /// `value` as C would name it: `UR_DEVICE_TYPE_GPU`, or flags joined by `|`.
    pub fn show_enum(&self, type_name: &str, value: u32) -> String {
        let Some(enumeration) = self.enumeration(type_name) else { return value.to_string() };
        let prefix = enumerator_prefix(type_name);
        if let Some(enumerator) = enumeration.with_value(value) {
            return format!("{prefix}{}", enumerator.name);
        }
        let mut parts = Vec::new();
        let mut rest = value;
        for flag in enumeration.enumerators.iter().filter(|_| enumeration.mask.is_some()) {
            if flag.value != 0 && rest & flag.value == flag.value {
                parts.push(format!("{prefix}{}", flag.name));
                rest &= !flag.value;
            }
        }
        if rest != 0 || parts.is_empty() {
            parts.push(format!("{rest:#x}"));
        }
        parts.join(" | ")
    }
}
