//! Splits a plan into rows of cells, as Khronos writes it or a spreadsheet saves it.

/// What may lie between cells, the likeliest first.
pub(super) const SEPARATORS: [u8; 3] = *b",;\t";

/// Each row's line number, and its cells that are not blank. As in Khronos's runner a row is one
/// line, so that a stray quote cannot swallow the next.
pub(super) fn split(text: &str, separator: u8) -> Vec<(usize, Vec<String>)> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']));
    let lines = lines.filter(|&(number, line)| number > 1 || !line.starts_with("sep="));
    let rows = lines.map(|(number, line)| (number, cells(line, separator)));
    rows.filter(|(_, cells)| cells.first().is_some_and(|cell| !cell.starts_with('#'))).collect()
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    // A quote counts only at the very start of a cell.
    let mut tight = String::with_capacity(line.len());
    let (mut quoted, mut at_start) = (false, true);
    for c in line.chars() {
        let ends = !quoted && c == char::from(separator);
        if at_start && !ends && c.is_whitespace() {
            continue;
        }
        quoted ^= c == '"';
        at_start = ends;
        tight.push(c);
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(tight.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    record.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
}
