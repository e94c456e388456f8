//! How a user's file becomes text, and how much of that text an error may quote.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8};

/// The unit of size limits.
pub const MIB: usize = 1 << 20;

/// The bytes of a file, a pipe or a device, unless there are more than `limit`.
pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    // A pipe or a device claims to be empty, so only reading shows its size.
    check_size(file.metadata()?.len().try_into().unwrap_or(usize::MAX), limit)?;
    let mut bytes = Vec::new();
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len(), limit).map(|()| bytes)
}

/// Refuses a file of more than `limit` bytes.
pub fn check_size(size: usize, limit: usize) -> io::Result<()> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("it is larger than the limit of {} MiB", limit / MIB);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// Why some bytes are not text.
#[derive(Debug, thiserror::Error)]
pub enum Undecodable {
    /// With the line of the first wrong byte, from 1.
    #[error("line {0} is not UTF-8; save the file in that encoding")]
    Utf8(usize),
    /// The file starts as UTF-16 does.
    #[error("it has the byte-order mark of UTF-16, and is not UTF-16; save the file as UTF-8")]
    Utf16,
}

/// The text of a file that is UTF-8, or UTF-16 with a byte-order mark. No byte is ever replaced.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Undecodable> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.ok_or_else(|| {
        if encoding != UTF_8 {
            return Undecodable::Utf16;
        }
        let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
        Undecodable::Utf8(valid.split(|&byte| byte == b'\n').count())
    })
}

/// `text` as the new contents of a file that held `old`: with a byte-order mark if that had one.
pub fn marked_like(old: &[u8], text: String) -> String {
    if Encoding::for_bom(old).is_some() { format!("\u{feff}{text}") } else { text }
}

/// `message`, without the middle of any long line, and without the middle lines if it has many.
pub fn abridged(message: &str) -> String {
    const FIRST_LINES: usize = 40;
    let mut lines = message.lines();
    let mut kept: Vec<_> = lines.by_ref().take(FIRST_LINES).map(abridged_line).collect();
    let last = lines.next_back();
    kept.extend(lines.next().map(|_| "...".into()));
    kept.extend(last.map(abridged_line));
    kept.join("\n")
}

fn abridged_line(line: &str) -> Cow<'_, str> {
    const END: usize = 200;
    if line.len() <= 2 * END {
        return line.into();
    }
    let (start, end) = (line.floor_char_boundary(END), line.ceil_char_boundary(line.len() - END));
    format!("{}...{}", &line[..start], &line[end..]).into()
}
