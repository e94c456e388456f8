//! Atomics, collectives, arrays and `printf` in source text.

use super::{Language, Writer, cuda_execution, cuda_hip, list, opencl_execution};
use crate::{
    Array, Error, Space,
    ir::{Action, Id, Operation, Piece},
};

/// A string literal of C.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The definition of a variable that the host can find. C++ does not mangle its name.
pub(super) fn variable(array: &Array, name: &str, language: Language) -> Result<String, Error> {
    if language == Language::OpenCl {
        let what = "a variable that the host can reach".into();
        return Err(Error::Inexpressible { language: "OpenCL C", what });
    }
    Ok(definition(array, "__device__", &cuda_hip::ty(array.pointer.pointee()), name))
}

fn definition(array: &Array, space: &str, element: &str, name: &str) -> String {
    let values = list(array.bits.iter().map(|bits| format!("({element}){bits}UL")));
    format!("\n{space} {element} {name}[] = {{{values}}};")
}

impl Writer<'_> {
    pub(super) fn operation(&mut self, id: Id, operation: &Operation) -> Result<String, Error> {
        let ty = self.f.values[id];
        Ok(match *operation {
            Operation::Array(ref array) => self.array(array),
            Operation::PrivateArray { length } => {
                self.declarations += &format!("  {} a{id}[{length}];\n", self.ty(ty.pointee()));
                format!("a{id}")
            }
            Operation::Generic(from) | Operation::Cast(from) | Operation::Pointer(from) => {
                format!("({})v{from}", self.ty(ty))
            }
            Operation::IsNull(pointer) => format!("v{pointer} == 0"),
            Operation::Member { parameter, index } => format!("p{parameter}.m{index}"),
            Operation::ReadImage { image, sampler, at } => {
                self.read_image(id, image, sampler, at)?
            }
            Operation::QueryImage { image, what } => self.query_image(image, what)?,
            Operation::ReadBindless { pixel, level } => self.read_bindless(ty, pixel, level)?,
            Operation::Print(ref pieces) => {
                let is_vector =
                    |it: &Piece| matches!(*it, Piece::Value(id) if self.f.values[id].lanes > 1);
                let call = list(pieces.iter().map(|piece| match piece {
                    Piece::Value(id) => format!("v{id}"),
                    Piece::Text(text) => literal(text),
                }));
                match self.language {
                    Language::OpenCl => format!("printf({call})"),
                    _ if pieces.iter().any(is_vector) => {
                        return Err(self.lacks("printing a vector".into()));
                    }
                    // Theirs gives a count when it succeeds.
                    _ => format!("printf({call}) < 0 ? -1 : 0"),
                }
            }
            _ if self.is_opencl() => {
                let (preamble, declarations) = (&mut self.preamble, &mut self.declarations);
                opencl_execution::operation(self.f, id, operation, preamble, declarations)
            }
            _ => cuda_execution::operation(self.f, ty, operation, self.language)
                .map_err(|what| self.lacks(what.into()))?,
        })
    }

    pub(super) fn action(&self, action: &Action) -> Result<String, Error> {
        if let Action::WriteImage { image, at, texel } = *action {
            return self.write_image(image, at, texel);
        }
        if let Action::WriteBindless { pixel, texel } = *action {
            return self.write_bindless(pixel, texel);
        }
        if self.is_opencl() {
            return Ok(opencl_execution::action(self.f, action));
        }
        cuda_execution::action(self.f, action, self.language)
            .map_err(|what| self.lacks(what.into()))
    }

    /// The name of an array, which is defined before the first function that uses it.
    fn array(&mut self, array: &Array) -> String {
        if let Some(name) = &array.name {
            return name.clone();
        }
        let known = self.arrays.iter().position(|it| it.is(array));
        let name = format!("urcts__array{}", known.unwrap_or(self.arrays.len()));
        if known.is_none() {
            self.arrays.push(array.clone());
            let space = match (self.is_opencl(), array.pointer.space == Some(Space::Constant)) {
                (true, true) => "__constant",
                (true, false) => "__global",
                (false, true) => "__constant__",
                (false, false) => "__device__",
            };
            let element = self.ty(array.pointer.pointee());
            self.preamble += &definition(array, space, &element, &name);
        }
        name
    }
}
