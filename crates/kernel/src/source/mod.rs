//! The lowerings to source text: what OpenCL C, CUDA and HIP have in common.

mod bindless;
mod cpp_builtins;
mod cpp_conversions;
mod cuda_execution;
mod cuda_hip;
mod execution;
mod images;
mod opencl;
mod opencl_execution;

pub use cpp_builtins::is_vendor_function;
pub use opencl::ty as opencl_type;

use crate::{
    Array, Error, Module, Scalar, Type,
    ir::{Binary, Definition, Expression, Id, Kind, Output, Statement},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    OpenCl,
    Cuda,
    Hip,
}

pub fn lower(module: &Module, language: Language) -> Result<String, Error> {
    let (mut text, mut arrays) = (String::new(), Vec::new());
    for (array, name) in module.variables.iter().zip(module.variables()) {
        text += &execution::variable(array, name, language)?;
    }
    for f in &module.definitions {
        let (preamble, declarations, arrays) = (String::new(), String::new(), &mut arrays);
        text += &Writer { language, module, f, arrays, preamble, declarations, costly: false }
            .function()?;
    }
    let prelude = match language {
        Language::OpenCl => opencl::prelude(module, &text),
        Language::Cuda => cuda_hip::prelude(&text),
        Language::Hip => format!("#pragma clang fp contract(off)\n{}", cuda_hip::prelude(&text)),
    };
    Ok(prelude + &text)
}

/// Writes one function. Its parameters are `p0`..., its values `v0`... and its variables `x0`...
struct Writer<'m> {
    language: Language,
    module: &'m Module,
    f: &'m Definition,
    /// The arrays at program scope so far, and the definitions of those that this function adds.
    arrays: &'m mut Vec<Array>,
    preamble: String,
    declarations: String,
    /// Whether it calls built-ins, which are slow to compile.
    costly: bool,
}

/// A helper's name cannot clash with a built-in's.
fn symbol(f: &Definition) -> String {
    format!("urcts_{}", f.signature.name)
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "long",
        Scalar::U64 => "ulong",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

fn operator(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Sub => "-",
        Binary::Mul => "*",
        Binary::Div => "/",
        Binary::Rem => "%",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::Shl => "<<",
        Binary::Shr => ">>",
        Binary::Eq => "==",
        Binary::Ne => "!=",
        Binary::Lt => "<",
        Binary::Le => "<=",
        Binary::Gt => ">",
        Binary::Ge => ">=",
    }
}

/// Whether C could overflow, so that the operation has to be done unsigned.
fn wraps(op: Binary, scalar: Scalar) -> bool {
    scalar.is_integer() && matches!(op, Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl)
}

fn is_lanewise(expression: &Expression) -> bool {
    use Expression as E;
    matches!(
        expression,
        E::Binary(..)
            | E::Negate(_)
            | E::Not(_)
            | E::Select(..)
            | E::Convert(_)
            | E::ConvertWith { .. }
            | E::Builtin { .. }
            | E::LoadPacked(_)
    )
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    fn is_opencl(&self) -> bool {
        self.language == Language::OpenCl
    }

    fn lacks(&self, what: String) -> Error {
        let language = match self.language {
            Language::OpenCl => "OpenCL C",
            Language::Cuda => "CUDA",
            Language::Hip => "HIP",
        };
        Error::Inexpressible { language, what }
    }

    fn ty(&self, ty: Type) -> String {
        if self.is_opencl() { opencl::ty(ty) } else { cuda_hip::ty(ty) }
    }

    fn function(mut self) -> Result<String, Error> {
        let f = self.f;
        if matches!(f.kind, Kind::Import | Kind::Export) {
            return Err(self.lacks(format!("the linkage of `{}`", f.signature.name)));
        }
        for (index, &ty) in f.variables.iter().enumerate() {
            self.declarations += &format!("  {} x{index};\n", self.ty(ty));
        }
        for (index, members) in &f.structures {
            let members =
                members.iter().zip(0..).map(|(&ty, at)| format!(" {} m{at};", self.ty(ty)));
            let members: String = members.collect();
            self.preamble += &format!("\nstruct {}__{index} {{{members} }};", symbol(f));
        }
        let statements = self.block(&f.body, 1)?;
        let exit = f.returned.map_or(String::new(), |id| format!("  return v{id};\n"));
        let body = format!("{{\n{}{statements}{exit}}}\n", self.declarations);
        let result = f.signature.result.map_or("void".into(), |ty| self.ty(ty));
        let parameters = f.signature.parameters.iter().enumerate();
        let parameters = Vec::from_iter(parameters.map(|(index, &ty)| {
            if f.structures.contains_key(&index) {
                return format!("struct {}__{index} p{index}", symbol(f));
            }
            let opaque = f.opaque.get(&index).filter(|_| self.is_opencl());
            format!("{} p{index}", opaque.map_or(self.ty(ty), |&it| images::opencl_type(it)))
        }));
        let definition = if self.is_opencl() {
            opencl::define(f, &result, parameters, &body)
        } else {
            cuda_hip::define(f, &result, parameters, &body, self.costly)
        };
        Ok(self.preamble + &definition)
    }

    fn block(&mut self, statements: &[Statement], depth: usize) -> Result<String, Error> {
        let (mut text, pad) = (String::new(), "  ".repeat(depth));
        for statement in statements {
            let line = match statement {
                Statement::Let(id, expression) => self.binding(*id, expression)?,
                &Statement::StorePacked(to, value, rounding) => {
                    let store = if self.is_opencl() {
                        opencl::store_packed
                    } else {
                        cpp_conversions::store_packed
                    };
                    store(to, value, self.f.values[value], rounding)
                }
                Statement::Set(variable, value) => format!("x{variable} = v{value};"),
                Statement::Store(pointer, value) => format!("*v{pointer} = v{value};"),
                Statement::Call(function, arguments) => self.call(*function, arguments) + ";",
                Statement::Act(action) => self.action(action)?,
                Statement::Barrier if self.is_opencl() => {
                    "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);".into()
                }
                Statement::Barrier => "__syncthreads();".into(),
                Statement::If(condition, then, otherwise) => {
                    let (then, otherwise) =
                        (self.block(then, depth + 1)?, self.block(otherwise, depth + 1)?);
                    format!("if (v{condition}) {{\n{then}{pad}}} else {{\n{otherwise}{pad}}}")
                }
                Statement::While { header, condition, body } => {
                    let (header, body) =
                        (self.block(header, depth + 1)?, self.block(body, depth + 1)?);
                    format!("for (;;) {{\n{header}{pad}  if (!v{condition}) break;\n{body}{pad}}}")
                }
            };
            text += &format!("{pad}{line}\n");
        }
        Ok(text)
    }

    /// Declares a value. C++ computes a vector's lanes in a loop, which keeps the source short.
    fn binding(&mut self, id: Id, expression: &Expression) -> Result<String, Error> {
        let ty = self.f.values[id];
        let builtin = matches!(expression, Expression::Builtin { .. });
        self.costly |= builtin;
        let (name, value) = (self.ty(ty), self.expression(id, expression)?);
        Ok(if matches!(expression, Expression::Verbatim(..)) {
            format!("{name} v{id}; {{ {value} }}")
        } else if self.is_opencl() || ty.lanes == 1 || !is_lanewise(expression) {
            format!("{name} v{id} = {value};")
        } else {
            let each = cuda_hip::each_lane(ty, &format!("v{id}.s[i] = {value};"));
            // A copy of a maths function for every lane takes several times as long to compile.
            let hint = if builtin { "_Pragma(\"unroll 1\") " } else { "" };
            format!("{name} v{id} = {{}}; {hint}{each}")
        })
    }

    fn call(&self, function: usize, arguments: &[Id]) -> String {
        let offset = (!self.is_opencl()).then(|| "offset".into());
        let arguments = list(arguments.iter().map(|id| format!("v{id}")).chain(offset));
        format!("{}({arguments})", symbol(&self.module.definitions[function]))
    }

    fn bitcast(&self, from: Type, to: Type, value: &str) -> String {
        if self.is_opencl() {
            format!("as_{}({value})", self.ty(to))
        } else {
            format!("bit_cast<{}, {}>({value})", self.ty(to), self.ty(from))
        }
    }

    /// In C++, a lane-wise expression gives the lane `i`.
    fn expression(&mut self, id: Id, expression: &Expression) -> Result<String, Error> {
        use Expression as E;
        let (ty, opencl) = (self.f.values[id], self.is_opencl());
        Ok(match *expression {
            E::Parameter(index) => format!("p{index}"),
            E::Constant(bits) if ty.scalar.is_float() => {
                let integer = ty.with(ty.scalar.unsigned());
                self.bitcast(integer, ty, &format!("({}){bits:#x}UL", self.ty(integer)))
            }
            E::Constant(bits) => format!("({}){bits}UL", self.ty(ty)),
            E::Specialization { id, .. } => {
                return Err(self.lacks(format!("specialization constant {id}")));
            }
            E::LocalArray { length } => {
                // Our vectors ask for no more than 16 bytes, so that they can be parameters.
                let shared =
                    format!("__shared__ __attribute__((aligned({})))", ty.pointee().size());
                let space = if opencl { "__local" } else { &shared };
                self.declarations +=
                    &format!("  {space} {} a{id}[{length}];\n", self.ty(ty.pointee()));
                format!("a{id}")
            }
            E::Query(query, dimension) if opencl => opencl::query(query, dimension),
            E::Query(query, dimension) => cuda_hip::query(query, dimension)
                .ok_or_else(|| self.lacks("the number of dimensions".into()))?,
            E::Bitcast(a) => self.bitcast(self.f.values[a], ty, &format!("v{a}")),
            E::Address(pointer) => format!("({})v{pointer}", self.ty(ty)),
            E::Vector(ref lanes) if opencl => opencl::vector(ty, lanes),
            E::Vector(ref lanes) => {
                format!("{{{{{}}}}}", list(lanes.iter().map(|id| format!("v{id}"))))
            }
            E::Lane(vector, lane) if opencl => format!("v{vector}.s{lane:x}"),
            E::Lane(vector, lane) => format!("v{vector}.s[{lane}]"),
            E::Swizzle(vector, ref lanes) if opencl => {
                format!(
                    "v{vector}.s{}",
                    String::from_iter(lanes.iter().map(|it| format!("{it:x}")))
                )
            }
            E::Swizzle(vector, ref lanes) => {
                format!("{{{{{}}}}}", list(lanes.iter().map(|lane| format!("v{vector}.s[{lane}]"))))
            }
            E::Verbatim(ref text, ref operands) if opencl => {
                let fill =
                    |text: String, (at, id)| text.replace(&format!("${at}"), &format!("v{id}"));
                operands.iter().enumerate().fold(text.replace("$r", &format!("v{id}")), fill)
            }
            E::Verbatim(ref text, _) => return Err(self.lacks(format!("OpenCL C's `{text}`"))),
            E::Element(pointer, index) => format!("v{pointer} + v{index}"),
            E::Load(pointer) => format!("*v{pointer}"),
            E::Operate(ref operation) => self.operation(id, operation)?,
            E::Get(variable) => format!("x{variable}"),
            E::Call(function, ref arguments) => self.call(function, arguments),
            E::LoadPacked(from) if opencl => opencl::load_packed(from, ty),
            E::LoadPacked(from) => cpp_conversions::load_packed(from, ty),
            E::Builtin { which, ref arguments, output } if opencl => {
                let output = output.map(|output| match output {
                    Output::Variable(variable) => format!("&x{variable}"),
                    Output::Pointer(pointer) => format!("v{pointer}"),
                });
                let arguments = arguments.iter().map(|id| format!("v{id}"));
                format!("{which}({})", list(arguments.chain(output)))
            }
            E::Builtin { which, ref arguments, output } => {
                cpp_builtins::call(self.f, which, id, arguments, output).ok_or_else(|| {
                    self.lacks(format!("{which} of {}", self.f.values[arguments[0]].vector(1)))
                })?
            }
            E::ConvertWith { value, rounding, saturate } if opencl => {
                opencl::convert(value, ty, rounding, saturate)
            }
            E::ConvertWith { value, rounding, saturate } => {
                cpp_conversions::convert(value, self.f.values[value], ty, rounding, saturate)
            }
            E::Convert(value)
                if !opencl
                    && [ty, self.f.values[value]].iter().any(|it| it.scalar == Scalar::F16) =>
            {
                cpp_conversions::convert(value, self.f.values[value], ty, None, false)
            }
            E::Binary(Binary::Div, ..) if !opencl && ty.scalar == Scalar::F16 => {
                return Err(self.lacks("division of f16".into()));
            }
            E::Binary(..) | E::Negate(_) | E::Not(_) | E::Select(..) | E::Convert(_) => {
                if opencl && ty.lanes > 1 {
                    opencl::lanewise(self.f, ty, expression)
                } else {
                    self.lane(ty.scalar, expression, cuda_hip::at(ty))
                }
            }
        })
    }

    /// One lane of a lane-wise expression. `at` picks that lane of an operand.
    fn lane(&self, result: Scalar, expression: &Expression, at: &str) -> String {
        use Expression as E;
        let wide = self.ty(if result.size() == 8 { Type::U64 } else { Type::U32 });
        let value = match *expression {
            E::Binary(op, a, b) if wraps(op, result) => {
                format!("({wide})v{a}{at} {} ({wide})v{b}{at}", operator(op))
            }
            E::Binary(op, a, b) => format!("v{a}{at} {} v{b}{at}", operator(op)),
            E::Negate(a) if result.is_float() => format!("-v{a}{at}"),
            E::Negate(a) => format!("0 - ({wide})v{a}{at}"),
            E::Not(a) if result == Scalar::Bool => format!("!v{a}{at}"),
            E::Not(a) => format!("~v{a}{at}"),
            E::Select(condition, a, b) => format!("v{condition}{at} ? v{a}{at} : v{b}{at}"),
            E::Convert(a) => format!("v{a}{at}"),
            _ => unreachable!("{expression:?} is not lane-wise"),
        };
        format!("({})({value})", self.ty(Type::of(result)))
    }
}
