//! Prose as words and sentences.

use std::ops::Range;

use urcts_spec::outline::expand;

/// A run of the characters that C names have.
pub(super) struct Word<'a> {
    /// With its `$x` tag expanded.
    pub text: String,
    pub range: Range<usize>,
    /// What lies between the previous word and this one.
    pub gap: &'a str,
    /// It stands alone between backticks.
    pub quoted: bool,
    /// It is in a fenced block of example code.
    pub in_example: bool,
}

/// The words of `text`, after the annotations that may start it.
pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let (mut end, mut in_example) = (annotated(text), false);
    let is_letter = |c: char| c.is_ascii_alphanumeric() || "_$".contains(c);
    while let Some(start) = text[end..].find(is_letter).map(|offset| end + offset) {
        let gap = &text[end..start];
        let tag = ["${x}", "${X}"].into_iter().find(|tag| text[start..].starts_with(tag));
        let rest = start + tag.map_or(0, str::len);
        end = text[rest..].find(|c| !is_letter(c)).map_or(text.len(), |offset| rest + offset);
        in_example ^= gap.matches("```").count() % 2 == 1;
        let quoted = gap.ends_with('`') && text[end..].starts_with('`');
        let expanded = expand(&text[start..end]);
        words.push(Word { text: expanded, range: start..end, gap, quoted, in_example });
    }
    words
}

/// How many bytes the leading annotations take.
fn annotated(text: &str) -> usize {
    let mut depth = 0;
    let is_prose = |c: char| {
        let outside = depth == 0 && c != '[' && !c.is_whitespace();
        depth += i32::from(c == '[') - i32::from(c == ']');
        outside
    };
    text.find(is_prose).unwrap_or(text.len())
}

/// A sentence that starts with "Otherwise" is the rest of the one before it.
pub(super) fn sentences<'w>(words: &'w [Word<'w>]) -> impl Iterator<Item = &'w [Word<'w>]> {
    words.chunk_by(|_, next| {
        let stop = next.gap.split_once('.').is_some_and(|(_, after)| after.contains([' ', '\n']));
        !stop || next.text == "Otherwise"
    })
}
