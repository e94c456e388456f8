//! Splits a plan into rows of cells, as Khronos writes it or a spreadsheet saves it.

use csv_core::{Reader, ReaderBuilder};

/// What may lie between cells, the likeliest first.
pub(super) const SEPARATORS: [u8; 3] = *b",;\t";

/// Each row's line number, and its cells that are not blank. As in Khronos's runner a row is one
/// line, so that a stray quote cannot swallow the next.
pub(super) fn split(text: &str, separator: u8) -> Vec<(usize, Vec<String>)> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']));
    let lines = lines.filter(|&(number, line)| number > 1 || !line.starts_with("sep="));
    let rows = lines.map(|(number, line)| (number, cells(&mut reader, line, separator)));
    rows.filter(|(_, cells)| cells.first().is_some_and(|cell| !cell.starts_with('#'))).collect()
}

fn cells(reader: &mut Reader, mut line: &str, separator: u8) -> Vec<String> {
    reader.reset();
    let (mut cells, mut buffer) = (Vec::new(), vec![0; line.len()]);
    while !line.is_empty() {
        // The reader takes a quote for one only at the very start of a cell.
        line = line.trim_start_matches(|c: char| c.is_whitespace() && c != char::from(separator));
        let (_, read, written) = reader.read_field(line.as_bytes(), &mut buffer);
        let cell = str::from_utf8(&buffer[..written]).expect("only quotes are taken out").trim();
        cells.extend((!cell.is_empty()).then(|| cell.to_owned()));
        line = &line[read..];
    }
    cells
}
