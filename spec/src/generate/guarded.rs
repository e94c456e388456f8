//! A condition as source text in Rust or C, with the guards that make it safe on any arguments.

use super::ident;
use crate::{
    Api, Shape,
    condition::{ArgumentPath, Expr, Op, PathStep},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Rust,
    C,
}

pub(super) struct Writer<'a> {
    pub api: &'a Api,
    pub language: Language,
}

impl Writer<'_> {
    /// A boolean expression that agrees with [`Expr::holds`].
    pub fn test(&self, expr: &Expr) -> String {
        if let Expr::Binary(op, a, b) = expr
            && op.is_logical()
        {
            return format!("({}) {} ({})", self.test(a), op.symbol(), self.test(b));
        }
        let mut parts = Vec::new();
        self.guards(expr, &mut parts);
        parts.push(self.truth(expr));
        parts.join(" && ")
    }

    /// What must be true before `expr` can be evaluated, innermost first.
    fn guards(&self, expr: &Expr, guards: &mut Vec<String>) {
        if matches!(expr, Expr::Binary(op, ..) if op.is_logical()) {
            return;
        }
        expr.children().into_iter().for_each(|child| self.guards(child, guards));
        let own: Vec<_> = match expr {
            Expr::Binary(Op::Div | Op::Rem, _, divisor) => {
                vec![format!("{} != 0", self.value(divisor))]
            }
            Expr::ArgumentPath(place) => {
                let guard = |count| match self.language {
                    Language::Rust => format!("!{}.is_null()", self.path(place, count)),
                    Language::C => format!("{} != NULL", self.path(place, count)),
                };
                place.pointers().map(guard).collect()
            }
            _ => Vec::new(),
        };
        for guard in own {
            if !guards.contains(&guard) {
                guards.push(guard);
            }
        }
    }

    fn truth(&self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(op, ..) if op.is_logical() => format!("({})", self.test(expr)),
            Expr::Binary(op, a, b) if op.is_comparison() => {
                format!("{} {} {}", self.value(a), op.symbol(), self.value(b))
            }
            Expr::Not(inner) => format!("!({})", self.truth(inner)),
            number => format!("{} != 0", self.value(number)),
        }
    }

    /// An unsigned 64-bit expression that needs no further parentheses.
    fn value(&self, expr: &Expr) -> String {
        let rust = self.language == Language::Rust;
        let widen = |text: String| {
            if rust { format!("({text} as u64)") } else { format!("(uint64_t){text}") }
        };
        match expr {
            Expr::Number(number) if rust => format!("{number}u64"),
            Expr::Number(number) => format!("UINT64_C({number})"),
            Expr::Constant(_, value) if rust => format!("{value:#x}u64"),
            Expr::Constant(name, _) => widen(name.clone()),
            Expr::ArgumentPath(place) => {
                let path = self.path(place, place.steps.len());
                widen(match self.api.shape(&place.ty) {
                    Some(Shape::Enum(_) | Shape::Handle) if rust => format!("{path}.0"),
                    Some(Shape::Callback) if rust => format!("{path}.map_or(0, |f| f as usize)"),
                    _ => path,
                })
            }
            Expr::Choice(test, a, b) => {
                let (test, a, b) = (self.truth(test), self.value(a), self.value(b));
                if rust {
                    format!("(if {test} {{ {a} }} else {{ {b} }})")
                } else {
                    format!("({test} ? {a} : {b})")
                }
            }
            Expr::Binary(op @ (Op::Add | Op::Sub | Op::Mul), a, b) if rust => {
                let method = format!("wrapping_{op:?}").to_lowercase();
                format!("{}.{method}({})", self.value(a), self.value(b))
            }
            Expr::Binary(op, a, b) if !op.is_logical() && !op.is_comparison() => {
                format!("({} {} {})", self.value(a), op.symbol(), self.value(b))
            }
            Expr::Binary(..) | Expr::Not(_) => widen(format!("({})", self.truth(expr))),
        }
    }

    fn path(&self, place: &ArgumentPath, count: usize) -> String {
        if self.language == Language::C {
            return place.spell(count, str::to_owned);
        }
        let name = |name: &str| ident(name).to_string();
        place.steps[..count].iter().fold(name(&place.param), |text, step| match step {
            PathStep::Member(member) => format!("{text}.{}", name(member)),
            PathStep::Pointee(0) => format!("(*{text})"),
            PathStep::Pointee(index) => format!("(*{text}.add({index}))"),
            PathStep::Element(index) => format!("{text}[{index}]"),
        })
    }
}
