//! Keeps text from users and adapters as text, wherever it is shown.

use serde::Serialize;

/// Whether a terminal would act on `c`, a reader be misled by it, or an XML parser refuse it.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with control and direction characters escaped.
pub fn line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line
}

/// As [`line()`], keeping the line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// One word for a shell, in printable ASCII. It has no trigraph and does not end in a backslash, so it
/// is also fit for a comment in C.
pub fn shell_word(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-+:,=@".contains(byte);
    let is_quotable = |byte: &u8| (b' '..=b'~').contains(byte) && !b"'?\\".contains(byte);
    let escape = |byte: &u8| match is_quotable(byte) {
        true => char::from(*byte).to_string(),
        false => format!("\\x{byte:02x}"),
    };
    let text: String = bytes.iter().map(escape).collect();
    if !bytes.iter().all(is_quotable) {
        format!("$'{text}'")
    } else if bytes.is_empty() || !bytes.iter().all(is_plain) {
        format!("'{text}'")
    } else {
        text
    }
}

/// `1 case`, `2 cases`, `2 passes`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// `value` as JSON that is safe to print. For a string, that is TOML too.
pub(crate) fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("results are plain data");
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c != '\n' && is_unsafe(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}
