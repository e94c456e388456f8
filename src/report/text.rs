//! Makes text from users and adapters safe to show on a terminal.

/// `text` on one line, with control and direction characters escaped.
pub fn line(text: &str) -> String {
    let steers = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let escape = |c: char| {
        if c.is_control() || steers(c) { c.escape_default().collect() } else { c.to_string() }
    };
    text.chars().map(escape).collect()
}

/// As [`line`], keeping the line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
