//! OpenCL C as it is written, for what only that language has, such as `v += s` or `a ? b : c` on vectors.

use crate::{Builder, Type, Value, ir::Expression, source};

impl Builder {
    /// The value that some `statements` of OpenCL C assign to `$r`, which is a `result`. In them, `$0`
    /// to `$9` are the operands, which they must not change.
    ///
    /// No other language can express a module that has these.
    pub fn verbatim(&self, result: Type, statements: &str, operands: &[Value]) -> Value<'_> {
        self.require(operands.len() <= 10, || "OpenCL C text has at most 10 operands".into());
        let operands = operands.iter().map(|&it| self.adopt(it).id).collect();
        self.bind(result, Expression::Verbatim(statements.into(), operands))
    }
}

impl Type {
    /// Its name in OpenCL C, such as `uchar4`.
    pub fn opencl_c(self) -> String {
        source::opencl_type(self)
    }
}
