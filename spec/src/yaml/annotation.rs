//! The bracketed annotations that start a description.

/// The contents of each leading bracket: `in` and `range(0, n)` for `[in][range(0, n)] text`.
pub(crate) fn annotations(description: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = description.trim_start();
    while rest.starts_with('[') {
        // A query's type nests brackets, as in `[size_t[3]]`.
        let mut depth = 0;
        let Some(end) = rest.find(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0
        }) else {
            break;
        };
        found.push(rest[1..end].trim());
        rest = rest[end + 1..].trim_start();
    }
    found
}
