//! Rules that no call breaks, and rules that every call does.

use urcts_spec::{
    Diagnostic,
    condition::{Expr, Op},
};

use super::{Subject, never_holds};

pub(super) fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let rules =
        subject.functions().flat_map(|(written, function)| subject.rules(written, function));
    let never = |condition: &Expr| never_holds(subject.api, condition);
    let findings = rules.filter_map(|rule| {
        let (condition, code) = (&rule.condition, &rule.code);
        // `&& 1` makes a test behind a null pointer false before it is negated.
        let whole = Expr::Binary(Op::And, condition.clone().into(), Expr::Number(1).into());
        Some(if never(condition) {
            let message = format!("this condition can never hold, so it never gives {code}");
            rule.at.error("never-holds", message)
        } else if never(&Expr::Not(whole.into())) {
            let message = format!("this condition always holds, so every call gives {code}");
            rule.at.error("always-holds", message)
        } else {
            let dead = condition.operands(Op::Or).into_iter().position(never)?;
            let message = format!("alternative {} of this condition can never hold", dead + 1);
            rule.at.error("never-holds", message).warning()
        })
    });
    findings.collect()
}
