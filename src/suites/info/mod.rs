//! Info queries: reading an answer, and the generated check of each one.

mod protocol;
mod read;
mod value;

pub use protocol::check;
pub use read::{Asker, Queryable};
use urcts_spec::Enumerator;

use super::{Cx, probe::Fixtures};
use crate::{outcome::Verdict, target::built};

/// The generated case for one query of `function`.
pub fn run(cx: &Cx, function: &str, query: &Enumerator) -> Verdict {
    let mut fixtures = Fixtures::new(cx);
    let handle = fixtures.handle(&built().functions[function].params[0].ty.base)?;
    check(&Asker { target: cx, function, handle, query: query.value }, query)
}

pub fn describe(name: &str, enumerator: &Enumerator) -> String {
    let Some(query) = &enumerator.query else { return String::new() };
    let refusal = match protocol::excuse(enumerator) {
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
