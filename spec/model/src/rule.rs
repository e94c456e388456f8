//! Rules with their conditions parsed and their stable IDs.

use crate::{
    Api, Function,
    condition::{self, Expr},
};

/// "If this is true of the arguments, the call returns that code."
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    /// Unique within the function, and unchanged by reordering or respelling the condition.
    pub id: String,
    /// The condition as the spec writes it.
    pub text: String,
    /// The condition, parsed.
    pub condition: Expr,
    /// The result code, without the `UR_RESULT_` prefix.
    pub code: String,
}

const IMPLIED_CODES: [&str; 3] =
    ["ERROR_INVALID_NULL_HANDLE", "ERROR_INVALID_NULL_POINTER", "ERROR_INVALID_ENUMERATION"];

impl Api {
    /// The rules of `function`, each once, in the order that the generated checks apply them.
    ///
    /// # Panics
    /// If a condition does not parse, which every way of reading an [`Api`] has ruled out.
    pub fn rules(&self, function: &Function) -> Vec<Rule> {
        self.try_rules(function).expect("conditions are checked when an API is read")
    }

    /// As [`Self::rules`], with an error for a condition that does not parse.
    pub fn try_rules(&self, function: &Function) -> Result<Vec<Rule>, String> {
        let mut rules: Vec<Rule> = Vec::new();
        for written in &function.rules {
            let (text, code) = (written.condition.clone(), written.code.clone());
            let condition = condition::parse(self, &function.params, &text)
                .map_err(|error| format!("{}: `{text}`: {error}", function.name))?;
            let id = condition::id(self, &condition);
            if !rules.iter().any(|rule| rule.id == id && rule.code == code) {
                rules.push(Rule { id, text, condition, code });
            }
        }
        // One condition can be given two codes. The implied code, or else the first by name,
        // keeps the plain ID.
        let rank = |rule: &Rule| (!IMPLIED_CODES.contains(&rule.code.as_str()), rule.code.clone());
        let outranked: Vec<_> = rules
            .iter()
            .map(|rule| rules.iter().any(|other| other.id == rule.id && rank(other) < rank(rule)))
            .collect();
        for (rule, _) in rules.iter_mut().zip(outranked).filter(|(_, outranked)| *outranked) {
            rule.id = format!("{}.{}", rule.id, rule.code.trim_start_matches("ERROR_"));
        }
        Ok(rules)
    }
}
