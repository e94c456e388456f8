//! The generated check of each info query.

mod special;

use urcts_spec::{Enumerator, Function, cases, enumerator_prefix};
use urcts_target::{outcome::CaseResult, query::QueryCall};

use crate::fixtures::{Cx, valid_call::ValidCalls};

/// The generated case for one query of `function`.
pub fn run(cx: &Cx, function: &'static Function, query: &Enumerator) -> CaseResult {
    let name = enumerator_prefix(cases::query_type(function).unwrap_or_default()) + &query.name;
    let mut fixtures = ValidCalls::new(cx, function);
    special::prepare(&mut fixtures, &name)?;
    let subject = fixtures.subject()?;
    let call = QueryCall { target: cx, function: &function.name, subject, query: query.value };
    special::check(&call, &name, query)
}

pub fn describe(name: &str, enumerator: &Enumerator) -> String {
    let Some(query) = &enumerator.query else { return String::new() };
    let refusal = match urcts_target::query::why_optional(enumerator) {
        _ if enumerator.deprecated => {
            "It is deprecated, so UR_RESULT_ERROR_INVALID_ENUMERATION and \
             UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION are skips."
                .to_owned()
        }
        Some(kind) => {
            format!("It is {kind}, so UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION is a skip.")
        }
        None => "It is required, so a refusal fails.".to_owned(),
    };
    format!(
        "Checks {name} against its declared type, `{}`: the size, the value with an exact and an \
         oversized buffer, the refusal of a short one, and that the value is legal. {refusal}",
        query.ty
    )
}
