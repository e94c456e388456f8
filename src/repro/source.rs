//! Puts a program together around its statements, with only the support that they use.

use std::collections::{BTreeSet, HashSet};

use urcts_spec::{Api, Shape, TypeDef};
use urcts_target::{Library, Revision, outcome::Ending};

use super::{Reproduced, finding::Check, layout, replay::Body, text};

/// Pieces of C, each after a line `//: NAME`.
const SUPPORT: &str = include_str!("support.c");
/// Pieces that are used through another name than their own.
const ALIASES: [(&str, &str); 2] = [("drifts", "LIKELY"), ("callbacks", "hear")];

const INCLUDES: &str = "#define _POSIX_C_SOURCE 200809L
#include <dlfcn.h>
#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"
";

const FINISH: &str = "// Ends at once, whatever the library is still doing.
static _Noreturn void finish(int status, const char *message) {
  puts(message);
  _Exit(status);
}
";

/// The identifiers of `source` that are outside its strings and comments.
fn identifiers(source: &str) -> HashSet<&str> {
    let mut found = HashSet::new();
    for line in source.lines() {
        let (mut in_string, mut escaped, mut start) = (false, false, 0);
        for (at, byte) in line.bytes().chain([b' ']).enumerate() {
            if !in_string && (byte.is_ascii_alphanumeric() || byte == b'_') {
                continue;
            }
            found.extend((start < at).then(|| &line[start..at]));
            start = at + 1;
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => in_string = !in_string,
                b'/' if !in_string && line[at..].starts_with("//") => break,
                _ => {}
            }
        }
    }
    found
}

fn block(statements: &[String]) -> String {
    let indented = |statement: &String| match statement.strip_prefix('\n') {
        Some(rest) => format!("\n  {rest}\n"),
        None if statement.is_empty() => "\n".to_owned(),
        None => format!("  {statement}\n"),
    };
    statements.iter().map(indented).collect()
}

/// Everything below the comment at the top.
pub fn assemble(subject: &Reproduced, body: &Body, check: Check) -> String {
    let api = subject.api;
    let main = main(subject, body, check);
    let used = identifiers(&main);
    let functions: Vec<_> =
        api.functions.keys().map(String::as_str).filter(|name| used.contains(name)).collect();

    let mut code: String = (body.scope.callbacks.iter())
        .filter(|(.., name)| used.contains(name.as_str()))
        .map(|(ty, _, name)| callback(api, ty, name))
        .collect();
    code += &load(subject, &functions);
    let arrays = || body.scope.arrays.iter().filter(|(name, _)| used.contains(name.as_str()));
    let arrays: Vec<_> = arrays().map(|(name, bytes)| array(name, bytes)).collect();
    if !arrays.is_empty() {
        code += "// Defined at the end.\n";
        code.extend(arrays.iter().map(|(declaration, _)| format!("{declaration};\n")));
        code += "\n";
    }
    code += &main;

    let header = if is_loader(subject) { "ur_api.h" } else { "ur_ddi.h" };
    let mut source = format!(
        "{INCLUDES}\n#if __has_include(<unified-runtime/{header}>)\n\
         #include <unified-runtime/{header}>\n#else\n#include <{header}>\n#endif\n\n"
    );
    source += &revision_check(api, &used);
    source += FINISH;
    if !functions.is_empty() {
        source += "\nstatic struct {\n";
        source.extend(functions.iter().map(|name| format!("  __typeof__({name}) *{name};\n")));
        source += "} api;\n";
        source += &result_names(api, &functions, &used);
    }
    source += &support(&code);
    source += "\n";
    source += &code;
    source.extend(arrays.iter().map(|(declaration, value)| format!("\n{declaration} ={value};\n")));
    source
}

fn is_loader(subject: &Reproduced) -> bool {
    matches!(subject.selection.library, Library::Loader { .. })
}

fn main(subject: &Reproduced, body: &Body, check: Check) -> String {
    let mut text: String =
        body.scope.globals.iter().flatten().map(|it| format!("{it}\n")).collect();
    let mut start = vec![
        "setvbuf(stdout, NULL, _IONBF, 0);".to_owned(),
        layout::fold(&format!("load(argc > 1 ? argv[1] : {});", text::literal(&subject.library()))),
    ];
    if check == Check::Hang || !body.scope.caveats.is_empty() {
        let seconds = subject.timeout.as_secs_f64().ceil().min(u32::MAX.into());
        start.push(format!("alarm({seconds}); // A hang ends in SIGALRM."));
    }
    if check == Check::Death && subject.outcome.ending == Some(Ending::Exit) {
        start.push("atexit(exited);".to_owned());
    }
    if !body.at_exit.is_empty() {
        text += &format!("\nstatic void at_exit(void) {{\n{}}}\n\n", block(&body.at_exit));
        start.push("atexit(at_exit);".to_owned());
    }
    text + &format!(
        "int main(int argc, char **argv) {{\n{}\n{}}}\n",
        block(&start),
        block(&body.main)
    )
}

fn load(subject: &Reproduced, functions: &[&str]) -> String {
    let mut statements = vec![
        "void *library = dlopen(path, RTLD_LAZY);".to_owned(),
        "if (!library) finish(2, dlerror());".to_owned(),
    ];
    if is_loader(subject) {
        statements.extend(functions.iter().map(|name| format!("EXPORTED({name});")));
    }
    for table in subject.api.tables.iter().filter(|_| !is_loader(subject)) {
        let slots = table.slots.iter().enumerate().filter(|it| functions.contains(&it.1.as_str()));
        for (index, (slot, name)) in slots.enumerate() {
            if index == 0 {
                statements.push(format!("TABLE({}, {});", table.name, table.type_name));
            }
            let (owner, member) = (&table.name, table.member(name));
            statements.push(layout::fold(&format!("SLOT({name}, {owner}, {member}, {slot});")));
        }
    }
    format!("static void load(const char *path) {{\n{}}}\n\n", block(&statements))
}

/// Refuses the headers of a revision that numbers one of the program's enumerators otherwise.
fn revision_check(api: &Api, used: &HashSet<&str>) -> String {
    let others: Vec<_> = Revision::names().filter_map(|name| Revision::find(name).ok()).collect();
    let names: BTreeSet<_> = used.iter().filter(|name| name.starts_with("UR_")).collect();
    let assertion = |name: &&str| {
        let value = api.constant(name)?;
        let mut values = others.iter().filter_map(|other| other.api.constant(name));
        let message = "\"these headers are of another revision\"";
        let assertion = format!("_Static_assert({name} == {value:#x}, {message});\n\n");
        values.any(|other| other != value).then_some(assertion)
    };
    names.into_iter().filter_map(assertion).collect()
}

/// Names the codes that the program mentions, and those that its functions list.
fn result_names(api: &Api, functions: &[&str], used: &HashSet<&str>) -> String {
    let listed: HashSet<_> =
        functions.iter().flat_map(|name| &api.functions[*name].codes).collect();
    let codes = api.enumeration("ur_result_t").into_iter().flat_map(|it| &it.enumerators);
    let is_mentioned = |name: &String| used.contains(format!("UR_RESULT_{name}").as_str());
    let codes = codes.filter(|code| listed.contains(&code.name) || is_mentioned(&code.name));
    let cases: Vec<_> = codes.map(|code| format!("NAME({})", code.name)).collect();
    let options = textwrap::Options::new(100).initial_indent("    ").subsequent_indent("    ");
    format!(
        "\nstatic const char *result_name(ur_result_t result) {{\n\
         #define NAME(code) case UR_RESULT_##code: return \"UR_RESULT_\" #code;\n  \
         switch (result) {{\n{}\n    default: return NULL;\n  }}\n}}\n",
        textwrap::fill(&cases.join(" "), options)
    )
}

/// The pieces that `code` uses, each after those that it uses itself.
fn support(code: &str) -> String {
    fn add(user: &str, written: &mut Vec<&'static str>, source: &mut String) {
        let used = identifiers(user);
        for (name, piece) in SUPPORT.split("//: ").filter_map(|piece| piece.split_once('\n')) {
            let by_alias = ALIASES.iter().any(|(alias, own)| *own == name && used.contains(alias));
            if (used.contains(name) || by_alias) && !written.contains(&name) {
                written.push(name);
                add(piece, written, source);
                *source += &format!("\n{piece}");
            }
        }
    }
    let mut source = String::new();
    add(code, &mut Vec::new(), &mut source);
    source
}

/// A function that prints its arguments, and notes them.
fn callback(api: &Api, ty: &str, name: &str) -> String {
    let Some(TypeDef::Callback(callback)) = api.types.get(ty) else { return String::new() };
    let params: Vec<_> = callback.params.iter().map(|it| it.ty.declare(&it.name)).collect();
    let word = |param: &urcts_spec::Field| format!("(uintptr_t){}", param.name);
    let (formats, values): (Vec<_>, Vec<_>) = (callback.params.iter())
        .map(|param| match param.ty.is_string() {
            true => ("%s", format!("{0} ? {0} : \"NULL\"", param.name)),
            false => ("%#zx", format!("(size_t){}", param.name)),
        })
        .unzip();
    let mut words: Vec<_> = callback.params.iter().map(word).collect();
    words.resize(3, "0".to_owned());
    let mut statements = vec![
        format!("printf(\"[{name}({})]\\n\", {});", formats.join(", "), values.join(", ")),
        format!("hear({});", words.join(", ")),
    ];
    let returns = &callback.returns;
    match api.shape(returns) {
        Some(Shape::Void) => {}
        _ if returns.base == "ur_code_location_t" => {
            statements.push(format!("return ({returns}){{__func__, __FILE__, __LINE__, 1}};"))
        }
        _ => statements.push(format!("return ({returns}){{0}};")),
    }
    let statements: Vec<_> = statements.iter().map(|it| layout::fold(it)).collect();
    format!("static {returns} {name}({}) {{\n{}}}\n\n", params.join(", "), block(&statements))
}

/// An array's declaration and its initializer.
fn array(name: &str, bytes: &[u8]) -> (String, String) {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || b" \n\t".contains(byte);
    let declare = |length| format!("static _Alignas(16) unsigned char {name}[{length}]");
    if bytes.iter().rev().skip(1).all(is_text) {
        return (declare(bytes.len() + 1), format!("\n      {}", text::literal(bytes)));
    }
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut value = b" {".to_vec();
    for line in bytes.chunks(16) {
        value.extend(b"\n ");
        for &byte in line {
            let [high, low] = [byte >> 4, byte & 15].map(|digit| DIGITS[usize::from(digit)]);
            value.extend_from_slice(&[b' ', b'0', b'x', high, low, b',']);
        }
    }
    (declare(bytes.len()), String::from_utf8(value).expect("it is ASCII") + "\n}")
}
