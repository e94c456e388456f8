//! Breaks long statements into lines.

const WIDTH: usize = 98;

/// `statement` with line breaks after commas, at the outermost ones that will do.
pub fn fold(statement: &str) -> String {
    // The places after a comma that is in no string, each with its depth in brackets.
    let (mut breaks, mut depth, mut in_string, mut escaped) = (Vec::new(), 0usize, false, false);
    for (at, byte) in statement.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            b' ' if statement[..at].ends_with(',') => breaks.push((at, depth)),
            b' ' if depth == 0 && statement[..at].ends_with(')') => breaks.push((at, 0)),
            _ => {}
        }
    }
    let (mut folded, mut start, mut indent) = (String::new(), 0, 0);
    let mut breaks = &breaks[..];
    loop {
        let line_end = statement[start..].find('\n').map_or(statement.len(), |end| start + end);
        let limit = start + WIDTH - indent;
        breaks = &breaks[breaks.partition_point(|&(at, _)| at < start)..];
        let within = breaks.iter().take_while(|&&(at, _)| at <= limit.min(line_end));
        // A break near the start would leave nearly as long a line.
        let best = within.max_by_key(|&&(at, depth)| (at > start + WIDTH / 3, !depth, at));
        match best.or(breaks.first()).filter(|&&(at, _)| line_end > limit && at < line_end) {
            Some(&(at, depth)) => {
                indent = (2 + 2 * depth).min(16);
                folded += &format!("{}\n  {}", &statement[start..at], " ".repeat(indent));
                start = at + 1;
            }
            None if line_end == statement.len() => return folded + &statement[start..],
            None => {
                folded += &statement[start..=line_end];
                (start, indent) = (line_end + 1, 0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_arguments_and_never_in_a_string() {
        let text = format!("\"{}\"", "a, \\\", ".repeat(9));
        let statement = format!("CALL(urX({text}, {text}, (T){{1, 2}}), CODE);");
        let folded = fold(&statement);
        assert_eq!(folded.matches(&text).count(), 2);
        assert_eq!(folded.lines().map(str::trim).collect::<Vec<_>>().join(" "), statement);
        assert!(folded.lines().count() > 1 && folded.lines().all(|line| line.len() <= 100));
    }
}
