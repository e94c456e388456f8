//! A call's arguments as a tree that a condition can read and the solver can change.

use std::ffi::CString;

use urcts_spec::{
    Function,
    condition::{Place, Step},
};

use crate::outcome::Stop;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Scalar(u64),
    /// A pointer or a handle. While it is null it remembers what it would refer to.
    Reference {
        null: bool,
        to: Referent,
    },
    /// A struct's members by name.
    Record(Vec<(String, Value)>),
    /// An array member's elements.
    Array(Vec<Value>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Referent {
    /// A handle or a function.
    Address(u64),
    Text(CString),
    /// Elements for the target to read; never empty.
    Input(Vec<Value>),
    /// Room for the target to write, sized when the call is made.
    Output,
    /// An object that cannot be made here, and why. No call is made with it.
    Missing(Stop),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Arguments {
    pub function: &'static Function,
    /// One per parameter.
    pub values: Vec<Value>,
}

impl Value {
    pub fn to(referent: Referent) -> Self {
        Self::Reference { null: false, to: referent }
    }

    pub fn at(address: u64) -> Self {
        Self::to(Referent::Address(address))
    }

    /// What the callee receives, if that is known before the call.
    pub fn plain(&self) -> Option<u64> {
        match self {
            Self::Reference { null: true, .. } => Some(0),
            Self::Scalar(word) | Self::Reference { to: Referent::Address(word), .. } => Some(*word),
            _ => None,
        }
    }

    fn missing(&self) -> Option<&Stop> {
        match self {
            Self::Reference { null: false, to: Referent::Missing(why) } => Some(why),
            Self::Reference { null: false, to: Referent::Input(all) } | Self::Array(all) => {
                all.iter().find_map(Self::missing)
            }
            Self::Record(members) => members.iter().find_map(|(_, value)| value.missing()),
            _ => None,
        }
    }

    /// What a condition sees: a reference is 0 or 1.
    pub fn word(&self) -> Option<u64> {
        match self {
            Self::Scalar(word) => Some(*word),
            Self::Reference { null, .. } => Some((!null).into()),
            Self::Record(_) | Self::Array(_) => None,
        }
    }

    pub fn member(&mut self, name: &str) -> Option<&mut Self> {
        let Self::Record(members) = self else { return None };
        members.iter_mut().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

impl Arguments {
    /// Why the call cannot be made, if it needs an object that is missing.
    pub fn missing(&self) -> Option<&Stop> {
        self.values.iter().find_map(Value::missing)
    }

    /// Replaces the argument `name`, if the function has one.
    pub fn set(&mut self, name: &str, value: Value) {
        if let Some(position) = self.function.position(name) {
            self.values[position] = value;
        }
    }

    /// The value at `place`, or `None` behind a null pointer.
    pub fn read(&self, place: &Place) -> Option<u64> {
        let mut value = &self.values[self.function.position(&place.param)?];
        for step in &place.steps {
            value = match (step, value) {
                (Step::Member(name), Value::Record(members)) => {
                    &members.iter().find(|m| m.0 == *name)?.1
                }
                (Step::Element(index), Value::Array(elements)) => elements.get(*index)?,
                (
                    Step::Pointee(index),
                    Value::Reference { null: false, to: Referent::Input(all) },
                ) => all.get(*index)?,
                _ => return None,
            };
        }
        value.word()
    }

    /// Sets `place`, making each pointer on the way to it point somewhere. `None` if the place is
    /// out of reach, as one inside an output is.
    pub fn write(&mut self, place: &Place, word: u64) -> Option<()> {
        let mut value = &mut self.values[self.function.position(&place.param)?];
        for step in &place.steps {
            value = match (step, value) {
                (Step::Member(name), record) => record.member(name)?,
                (Step::Element(index), Value::Array(elements)) => elements.get_mut(*index)?,
                (Step::Pointee(index), Value::Reference { null, to: Referent::Input(all) }) => {
                    *null = false;
                    all.resize(all.len().max(index + 1), all[0].clone());
                    &mut all[*index]
                }
                _ => return None,
            };
        }
        match value {
            Value::Scalar(own) => *own = word,
            Value::Reference { null, .. } => *null = word == 0,
            Value::Record(_) | Value::Array(_) => return None,
        }
        Some(())
    }
}
