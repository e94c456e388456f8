//! OpenCL's `printf`. The C library formats each lane.

use std::{
    ffi::{CStr, CString, c_char},
    io::{self, Write},
    ptr,
};

use crate::{
    decode::Value,
    operations::{float, ones, signed},
    types::Data,
};

/// The text to print, unless the format does not suit the arguments.
///
/// # Safety
/// The first argument, and each one for `%s`, points to a terminated string.
pub unsafe fn print(arguments: &[Value], registers: &[u64]) -> Option<Vec<u8>> {
    let mut arguments = arguments
        .iter()
        .map(|it| (it.data(), &registers[it.register as usize..][..it.data().lanes.into()]));
    // SAFETY: the caller vouches for the string.
    let mut rest = unsafe { CStr::from_ptr(string(arguments.next()?.1[0])?) }.to_bytes();
    let mut text = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' || rest.first() == Some(&b'%') {
            rest = &rest[usize::from(byte == b'%')..];
            text.push(byte);
            continue;
        }
        let layout = take(&mut rest, b"-+ #.0123456789");
        let lanes = match take(&mut rest, b"v") {
            "" => 1,
            _ => take(&mut rest, b"0123456789").parse().ok()?,
        };
        let (length, &conversion) = (take(&mut rest, b"hl"), rest.split_off_first()?);
        let (data, values) = arguments.next().filter(|(_, values)| values.len() == lanes)?;
        for (lane, &bits) in values.iter().enumerate() {
            text.extend((lane > 0).then_some(b','));
            // SAFETY: the caller vouches for strings.
            text.extend(unsafe { convert(layout, length, conversion.into(), data, bits) }?);
        }
    }
    Some(text)
}

/// Takes the text of a call to `printf`, and says whether it could.
pub type Printer<'a> = &'a (dyn Fn(&[u8]) -> bool + Sync);

/// The usual [`Printer`].
pub fn to_standard_output(text: &[u8]) -> bool {
    let mut out = io::stdout().lock();
    out.write_all(text).and_then(|()| out.flush()).is_ok()
}

/// Splits off the leading bytes that are among `set`, which is ASCII.
fn take<'a>(rest: &mut &'a [u8], set: &[u8]) -> &'a str {
    let (taken, after) = rest.split_at(rest.iter().take_while(|it| set.contains(it)).count());
    *rest = after;
    str::from_utf8(taken).unwrap_or_default()
}

fn string(address: u64) -> Option<*const c_char> {
    (address != 0).then(|| ptr::with_exposed_provenance(address as usize))
}

/// # Safety
/// For `s`, `bits` is the address of a terminated string.
unsafe fn convert(layout: &str, length: &str, how: char, data: Data, bits: u64) -> Option<Vec<u8>> {
    let mut text = vec![0u8; 4096];
    macro_rules! format_with {
        ($length:literal, $value:expr) => {{
            let format = CString::new(format!("%{layout}{}{how}", $length)).ok()?;
            let value = $value;
            // SAFETY: the format has one conversion, of this value's type, and the size is the buffer's.
            unsafe { libc::snprintf(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), value) }
        }};
    }
    let width = match length {
        "hh" => 8,
        "h" => 16,
        "l" => 64,
        _ => 32,
    };
    let cut = bits & ones(width);
    let written = match (how, data.float, data.bits) {
        ('d' | 'i', false, _) => format_with!("ll", signed(cut, width)),
        ('o' | 'u' | 'x' | 'X', false, _) => format_with!("ll", cut),
        ('c', false, _) => format_with!("", bits as i32),
        ('s', false, 64) => format_with!("", string(bits)?),
        ('p', false, 64) => format_with!("", ptr::without_provenance::<u8>(bits as usize)),
        (_, true, 32 | 64) if "aAeEfFgG".contains(how) => {
            format_with!("", float::widen(bits, data.bits))
        }
        _ => return None,
    };
    text.truncate(usize::try_from(written).ok().filter(|&it| it < text.len())?);
    Some(text)
}
