//! Keeps any bytes mere text in C. What comes out is ASCII, and has no trigraph.

use std::fmt::Write;

/// The width of a comment's text.
const WIDTH: usize = 96;

/// A string literal, in pieces that each take a line.
pub fn literal(bytes: &[u8]) -> String {
    let mut text = "\"".to_owned();
    let mut line_start = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            b'\n' => text += "\\n",
            b'?' if text.ends_with('?') => text += "\\?",
            b' '..=b'~' => text.push(byte.into()),
            // Unlike a hexadecimal escape, it cannot swallow the next character.
            _ => write!(text, "\\{byte:03o}").expect("a string takes any text"),
        }
        let length = text.len() - line_start;
        if at + 1 < bytes.len() && (byte == b'\n' || length > WIDTH || length > 72 && byte == b' ')
        {
            text += "\"\n      \"";
            line_start = text.len();
        }
    }
    text + "\""
}

/// One line of a comment, which nothing in `text` can end or continue.
pub fn comment(text: &str) -> String {
    let mut line = "// ".to_owned();
    for character in text.chars() {
        match character {
            '?' if line.ends_with('?') => line += "\\?",
            ' '..='~' => line.push(character),
            _ => line.extend(character.escape_default()),
        }
    }
    let line = line.trim_end();
    line.strip_suffix('\\').map_or_else(|| line.to_owned(), |rest| format!("{rest}\\x5c"))
}

/// A comment of as many lines as it takes, the first after `label`.
pub fn paragraph(label: &str, text: &str) -> String {
    let (text, indent) = (urcts_formats::text::line(text), " ".repeat(label.len()));
    let options = textwrap::Options::new(WIDTH).initial_indent(label).subsequent_indent(&indent);
    let lines = textwrap::wrap(
        &text,
        options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
    );
    lines.iter().map(|line| comment(line) + "\n").collect()
}

/// `phNativeDevice` as `native_device`.
pub fn variable(parameter: &str) -> String {
    let start = parameter.find(|c: char| c.is_ascii_uppercase()).unwrap_or(0);
    let is_prefix = ["p", "ph", "pp", "pph"].contains(&&parameter[..start]);
    let (mut name, mut after_lower) = (String::new(), false);
    for character in parameter[if is_prefix { start } else { 0 }..].chars() {
        if after_lower && character.is_ascii_uppercase() {
            name.push('_');
        }
        after_lower = character.is_ascii_lowercase();
        name.push(character.to_ascii_lowercase());
    }
    name.strip_suffix("_ret").unwrap_or(&name).to_owned()
}

#[cfg(test)]
mod tests {
    use std::{fs, process::Command};

    use urcts_formats::text::shell_word;

    use super::*;

    /// Compiles the texts into a program that prints them, with trigraphs on and warnings as errors.
    #[test]
    fn any_bytes_stay_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts: [&[u8]; 14] = [
            b"?",
            b"??/",
            b"\\",
            b"\"",
            b"*/",
            b"\n",
            b"\r",
            b"\0",
            b"7",
            b" ",
            b"\xff",
            b"%n",
            "\u{202e}".as_bytes(),
            b"'$(x)",
        ];
        let mut texts: Vec<Vec<u8>> = vec![(0..=255).collect()];
        texts.extend((0..300).map(|length| {
            (0..length % 70).flat_map(|_| parts[random.usize(..parts.len())]).copied().collect()
        }));
        let mut source = "#include <stdio.h>\nint main(void) {\n".to_owned();
        for text in &texts {
            let lossy = String::from_utf8_lossy(text);
            source += &format!("{}{}\n", paragraph("", &lossy), comment(&lossy));
            source += &format!("fwrite({}, 1, {}, stdout);\n", literal(text), text.len());
        }
        assert!(source.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.c"), source + "}\n").unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "a.c"]).current_dir(&folder);
        assert!(cc.status().unwrap().success());
        let printed = Command::new(folder.path().join("a.out")).output().unwrap().stdout;
        assert_eq!(printed, texts.concat());
    }

    #[test]
    fn a_shell_word_survives_a_comment() {
        assert_eq!(shell_word(b"/a/lib.so"), "/a/lib.so");
        let word = shell_word(b"a b'??/\n\xff\\");
        assert_eq!(word, r"$'a b\x27\x3f\x3f/\x0a\xff\x5c'");
        assert_eq!(comment(&word), format!("// {word}"));
    }
}
