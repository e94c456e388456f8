//! Info queries: reading an answer, and the generated check of each one.

mod device_query;
mod protocol;
mod read;
mod special;
mod value;

pub use device_query::DeviceQuery;
pub use protocol::check;
pub use read::{Asker, Queryable};
pub use special::binaries;
use urcts_spec::{Enumerator, enumerator_prefix};

use super::{Cx, plan, probe::Fixtures};
use crate::{outcome::Verdict, target::built};

/// The generated case for one query of `function`.
pub fn run(cx: &Cx, function: &str, query: &Enumerator) -> Verdict {
    let function = &built().functions[function];
    let name = enumerator_prefix(plan::query_type(function).unwrap_or_default()) + &query.name;
    let mut fixtures = Fixtures::new(cx, function);
    special::prepare(&mut fixtures, &name)?;
    let subject = fixtures.subject()?;
    let asker = Asker { target: cx, function: &function.name, subject, query: query.value };
    special::check(&asker, &name, query)
}

pub fn describe(name: &str, enumerator: &Enumerator) -> String {
    let Some(query) = &enumerator.query else { return String::new() };
    let refusal = match protocol::excuse(enumerator) {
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
