//! A rule's condition as a typed expression.
//!
//! Every value is an unsigned 64-bit number and arithmetic wraps. A test that would read through a
//! null pointer or divide by zero is false, so a condition is safe on any arguments.

mod id;
mod parse;

pub use id::id;
pub use parse::parse_integer;
pub use parse::{Error, parse};

use crate::CType;

/// A condition or a part of one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    /// A number; `NULL` is 0.
    Number(u64),
    /// An enumerator or a flag mask.
    Constant(String, u32),
    /// An argument or a part of one.
    ArgumentPath(ArgumentPath),
    /// `!a`.
    Not(Box<Expr>),
    /// `a op b`.
    Binary(Op, Box<Expr>, Box<Expr>),
    /// `a ? b : c`.
    Choice(Box<Expr>, Box<Expr>, Box<Expr>),
}

/// A parameter and the way from it to a scalar.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ArgumentPath {
    /// The parameter's name.
    pub param: String,
    /// Members and elements, outermost first.
    pub steps: Vec<PathStep>,
    /// The scalar's type.
    pub ty: CType,
}

/// One step into an argument.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PathStep {
    /// `.name`.
    Member(String),
    /// `[n]` of a pointer; `p->m` is element 0, then a member.
    Pointee(usize),
    /// `[n]` of an array member.
    Element(usize),
}

/// A binary operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "`symbol` says it all")]
pub enum Op {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl Op {
    /// Each operator with its spelling and its precedence in C, longer spellings first.
    const ALL: [(Self, &str, u8); 16] = [
        (Self::Or, "||", 1),
        (Self::And, "&&", 2),
        (Self::Eq, "==", 6),
        (Self::Ne, "!=", 6),
        (Self::Le, "<=", 7),
        (Self::Ge, ">=", 7),
        (Self::BitOr, "|", 3),
        (Self::BitXor, "^", 4),
        (Self::BitAnd, "&", 5),
        (Self::Lt, "<", 7),
        (Self::Gt, ">", 7),
        (Self::Add, "+", 8),
        (Self::Sub, "-", 8),
        (Self::Mul, "*", 9),
        (Self::Div, "/", 9),
        (Self::Rem, "%", 9),
    ];

    /// How C and Rust both spell it.
    pub fn symbol(self) -> &'static str {
        Self::ALL.iter().find(|(op, ..)| *op == self).map_or("", |(_, symbol, _)| symbol)
    }

    /// Whether it is `&&` or `||`.
    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    /// Whether it compares its operands.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

impl ArgumentPath {
    /// The first `count` steps as C spells them, with `rename` applied to each name.
    pub fn spell(&self, count: usize, rename: impl Fn(&str) -> String) -> String {
        self.steps[..count].iter().fold(rename(&self.param), |text, step| match step {
            PathStep::Member(name) => format!("{text}.{}", rename(name)),
            PathStep::Pointee(index) | PathStep::Element(index) => format!("{text}[{index}]"),
        })
    }

    /// For each pointer on the way, how many steps lead to it.
    pub fn pointers(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&at| matches!(self.steps[at], PathStep::Pointee(_)))
    }
}

impl Expr {
    /// Whether the condition is true. `read` gives a place's value, or `None` behind a null pointer.
    pub fn holds(&self, read: &dyn Fn(&ArgumentPath) -> Option<u64>) -> bool {
        match self {
            Self::Binary(Op::And, a, b) => a.holds(read) && b.holds(read),
            Self::Binary(Op::Or, a, b) => a.holds(read) || b.holds(read),
            test => test.value(read).is_some_and(|value| value != 0),
        }
    }

    /// The value, or `None` if it reads through a null pointer or divides by zero. Both sides of every
    /// operator are evaluated, which is what the generated guards assume.
    pub fn value(&self, read: &dyn Fn(&ArgumentPath) -> Option<u64>) -> Option<u64> {
        Some(match self {
            Self::Number(number) => *number,
            Self::Constant(_, value) => (*value).into(),
            Self::ArgumentPath(place) => read(place)?,
            Self::Binary(op, ..) if op.is_logical() => self.holds(read).into(),
            Self::Not(a) => (a.value(read)? == 0).into(),
            Self::Choice(test, a, b) => {
                let (test, a, b) = (test.value(read)?, a.value(read)?, b.value(read)?);
                if test != 0 { a } else { b }
            }
            Self::Binary(op, a, b) => {
                let (a, b) = (a.value(read)?, b.value(read)?);
                match op {
                    Op::Or | Op::BitOr => a | b,
                    Op::And | Op::BitAnd => a & b,
                    Op::BitXor => a ^ b,
                    Op::Eq => (a == b).into(),
                    Op::Ne => (a != b).into(),
                    Op::Lt => (a < b).into(),
                    Op::Le => (a <= b).into(),
                    Op::Gt => (a > b).into(),
                    Op::Ge => (a >= b).into(),
                    Op::Add => a.wrapping_add(b),
                    Op::Sub => a.wrapping_sub(b),
                    Op::Mul => a.wrapping_mul(b),
                    Op::Div => a.checked_div(b)?,
                    Op::Rem => a.checked_rem(b)?,
                }
            }
        })
    }

    fn is_always_zero(&self) -> bool {
        self.places().is_empty() && self.value(&|_| None) == Some(0)
    }

    /// The operands of a chain of `op`; the expression itself if it is no such chain.
    pub fn operands(&self, op: Op) -> Vec<&Self> {
        match self {
            Self::Binary(own, a, b) if *own == op => [a.operands(op), b.operands(op)].concat(),
            other => vec![other],
        }
    }

    /// The direct sub-expressions.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Constant(..) | Self::ArgumentPath(_) => Vec::new(),
            Self::Not(a) => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::Choice(test, a, b) => vec![test, a, b],
        }
    }

    /// Every sub-expression, innermost first and this one last.
    pub fn walk(&self) -> Vec<&Self> {
        self.children().into_iter().flat_map(Self::walk).chain([self]).collect()
    }

    /// Every place that it reads, once each.
    pub fn places(&self) -> Vec<&ArgumentPath> {
        let mut places = Vec::new();
        for expr in self.walk() {
            if let Self::ArgumentPath(place) = expr
                && !places.contains(&place)
            {
                places.push(place);
            }
        }
        places
    }
}
