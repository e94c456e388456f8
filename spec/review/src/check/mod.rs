//! Faults in a spec that its reader accepts.

mod conditions;
mod duplicates;
mod names;
mod prose_codes;
mod satisfiable;
mod siblings;
mod words;

pub use satisfiable::never_holds;
use urcts_spec::{
    Api, Diagnostic, Diagnostics, Function, Spec,
    condition::{self, Expr},
    outline::{Declaration, Passage, expand},
};

/// Every finding in `spec`, the reader's warnings included, by file and line.
///
/// An error is a proof that the spec contradicts itself. A warning needs a person's judgement.
pub fn check(spec: &Spec) -> Diagnostics {
    let subject = Subject { api: &spec.api, declarations: spec.outline() };
    let checks =
        [prose_codes::check, siblings::check, names::check, duplicates::check, conditions::check];
    let slips = spec.warnings.0.iter().cloned().map(|mut slip| {
        slip.check = Some("malformed");
        slip
    });
    let mut found: Vec<_> = slips.chain(checks.iter().flat_map(|check| check(&subject))).collect();
    found.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Diagnostics(found)
}

/// A spec both as it is written and as it is compiled.
struct Subject<'a> {
    api: &'a Api,
    declarations: Vec<Declaration<'a>>,
}

/// A backticked condition in a function's `returns`.
struct WrittenRule<'a> {
    at: &'a Passage<'a>,
    condition: Expr,
    code: String,
}

impl<'a> Subject<'a> {
    fn function(&self, declaration: &Declaration<'_>) -> Option<&'a Function> {
        self.api.functions.get(&declaration.name).filter(|_| declaration.kind == "function")
    }

    fn functions(&self) -> impl Iterator<Item = (&Declaration<'a>, &'a Function)> {
        self.declarations.iter().filter_map(|written| Some((written, self.function(written)?)))
    }

    /// The result code that `word` names, without the `UR_RESULT_` prefix.
    fn code(&self, word: &str) -> Option<String> {
        let word = expand(word);
        let code = word.strip_prefix("UR_RESULT_")?;
        self.api.constant(&word).map(|_| code.to_owned())
    }

    fn rules<'d>(&self, written: &'d Declaration<'a>, function: &Function) -> Vec<WrittenRule<'d>> {
        let rules = written.returns.iter().flat_map(|clause| {
            clause.rules.iter().filter_map(|at| {
                let condition = condition::parse(self.api, &function.params, &expand(&at.text));
                let code = self.code(&clause.code.text)?;
                Some(WrittenRule { at, condition: condition.ok()?, code })
            })
        });
        rules.collect()
    }
}

fn warning(at: &Passage<'_>, check: &'static str, message: String) -> Diagnostic {
    at.error(check, message).warning()
}

fn noted(mut finding: Diagnostic, notes: impl IntoIterator<Item = String>) -> Diagnostic {
    finding.notes.extend(notes);
    finding
}

/// All the prose of a declaration, each passage with the parameter or member that it describes.
fn passages<'d>(
    written: &'d Declaration<'d>,
) -> impl Iterator<Item = (Option<&'d str>, &'d Passage<'d>)> {
    let items = (written.items.iter())
        .filter_map(|item| Some((Some(item.name.text.as_str()), item.desc.as_ref()?)));
    let conditions = written.returns.iter().flat_map(|clause| &clause.prose);
    written.prose.iter().chain(conditions).map(|passage| (None, passage)).chain(items)
}
