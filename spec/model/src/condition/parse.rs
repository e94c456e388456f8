//! Parses the subset of C in which conditions are written, resolving every name.

use super::{ArgumentPath, Expr, Op, PathStep};
use crate::{Api, ArrayLength, Field, Shape};

/// Bounds the depth of the tree, and so of every recursion over it.
const MOST_OPERANDS: usize = 100;

/// Why a condition was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn refuse<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error(message.into()))
}

/// Parses a condition over `params`.
pub fn parse(api: &Api, params: &[Field], text: &str) -> Result<Expr, Error> {
    let mut parser = Parser { api, params, rest: text, operands: 0 };
    let expr = parser.choice()?;
    if !parser.rest.trim().is_empty() {
        return parser.expected("an operator");
    }
    if expr.places().is_empty() {
        return refuse("the condition mentions no parameter");
    }
    Ok(expr)
}

/// A decimal, octal or hexadecimal literal, as in C.
pub fn parse_integer(text: &str) -> Option<u64> {
    let text = text.trim_end_matches(['u', 'U', 'l', 'L']);
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => u64::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

struct Parser<'a> {
    api: &'a Api,
    params: &'a [Field],
    rest: &'a str,
    operands: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Error> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T, Error> {
        match self.rest.trim().chars().take(30).collect::<String>().as_str() {
            "" => refuse(format!("the condition ends where {what} should follow")),
            rest => refuse(format!("expected {what} in the condition, at `{rest}`")),
        }
    }

    fn word(&mut self) -> Result<&'a str, Error> {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        if end == 0 {
            return self.expected("a name or a number");
        }
        self.rest = &rest[end..];
        Ok(&rest[..end])
    }

    fn choice(&mut self) -> Result<Expr, Error> {
        let test = self.binary(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.choice()?;
        self.expect(":")?;
        Ok(Expr::Choice(test.into(), then.into(), self.choice()?.into()))
    }

    fn binary(&mut self, above: u8) -> Result<Expr, Error> {
        let mut left = self.operand()?;
        while let Some(&(op, symbol, precedence)) =
            Op::ALL.iter().find(|(_, symbol, _)| self.rest.trim_start().starts_with(symbol))
            && precedence > above
        {
            self.eat(symbol);
            let right = self.binary(precedence)?;
            if matches!(op, Op::Div | Op::Rem) && right.is_always_zero() {
                return refuse("the condition divides by zero");
            }
            let tests = op.is_logical() || matches!(op, Op::Eq | Op::Ne);
            for side in [&left, &right] {
                if let Expr::ArgumentPath(place) = side
                    && !tests
                    && let Some(Shape::Pointer | Shape::Handle | Shape::Callback) =
                        self.api.shape(&place.ty)
                {
                    return refuse(format!("`{symbol}` does not apply to a `{}`", place.ty));
                }
            }
            left = Expr::Binary(op, left.into(), right.into());
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr, Error> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            return refuse(format!("the condition is past the limit of {MOST_OPERANDS} operands"));
        }
        if self.eat("!") {
            return Ok(Expr::Not(self.operand()?.into()));
        }
        if self.eat("(") {
            let inner = self.choice()?;
            return self.expect(")").map(|()| inner);
        }
        match self.word()? {
            "NULL" | "nullptr" | "false" => Ok(Expr::Number(0)),
            "true" => Ok(Expr::Number(1)),
            word if let Some(number) = parse_integer(word) => Ok(Expr::Number(number)),
            word if let Some(param) = self.params.iter().find(|p| p.name == word) => {
                self.place(param)
            }
            word if let Some(value) = self.api.constant(word) => {
                Ok(Expr::Constant(word.to_owned(), value))
            }
            word => refuse(format!("`{word}` is neither a parameter nor an enumerator")),
        }
    }

    fn place(&mut self, param: &Field) -> Result<Expr, Error> {
        let mut place =
            ArgumentPath { param: param.name.clone(), steps: vec![], ty: param.ty.clone() };
        loop {
            if self.eat("->") {
                self.index(&mut place, 0)?;
                self.member(&mut place)?;
            } else if self.eat(".") {
                self.member(&mut place)?;
            } else if self.eat("[") {
                let Some(index) = parse_integer(self.word()?).and_then(|n| u16::try_from(n).ok())
                else {
                    return refuse("an index must be a small number");
                };
                self.expect("]")?;
                self.index(&mut place, index.into())?;
            } else {
                break;
            }
        }
        match self.api.shape(&place.ty) {
            Some(Shape::Bool | Shape::Unsigned(_) | Shape::Enum(_)) => {
                Ok(Expr::ArgumentPath(place))
            }
            Some(Shape::Pointer | Shape::Handle | Shape::Callback) => Ok(Expr::ArgumentPath(place)),
            _ => refuse(format!(
                "a condition tests unsigned numbers, enumerations and pointers, not a `{}`",
                place.ty
            )),
        }
    }

    fn index(&self, place: &mut ArgumentPath, index: usize) -> Result<(), Error> {
        place.steps.push(match place.ty.array {
            Some(ArrayLength::Fixed(length)) if index < length => PathStep::Element(index),
            None if place.ty.is_pointer() => PathStep::Pointee(index),
            _ => return refuse(format!("a `{}` has no element {index}", place.ty)),
        });
        place.ty = place.ty.element();
        Ok(())
    }

    fn member(&mut self, place: &mut ArgumentPath) -> Result<(), Error> {
        let name = self.word()?;
        let members = match self.api.shape(&place.ty) {
            Some(Shape::Record(record)) => record.members.as_slice(),
            _ => &[],
        };
        let Some(member) = members.iter().find(|member| member.name == name) else {
            return refuse(format!("a `{}` has no member `{name}`", place.ty));
        };
        place.steps.push(PathStep::Member(name.to_owned()));
        place.ty = member.ty.clone();
        Ok(())
    }
}
