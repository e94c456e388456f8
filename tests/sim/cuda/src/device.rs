//! Device management.

use std::ffi::{c_char, c_int, c_uint};

use crate::{
    cards::{CARDS, Card},
    status::*,
};

pub fn card(device: c_int) -> Result<&'static Card> {
    started()?;
    usize::try_from(device).ok().and_then(|index| CARDS.get(index)).ok_or(INVALID_DEVICE)
}

/// Writes as much of `text` as fits, with a terminator.
fn put_text(buffer: *mut c_char, length: c_int, text: &str) -> Result {
    require(!buffer.is_null() && length > 0, INVALID_VALUE)?;
    let kept = text.len().min(length as usize - 1);
    // SAFETY: the driver's caller gives `length` writable bytes, and `kept` is less.
    unsafe {
        buffer.copy_from(text.as_ptr().cast(), kept);
        buffer.add(kept).write(0);
    }
    Ok(())
}

export! {
    fn cuDeviceGetCount(count: Out<c_int>) {
        started()?;
        put(count, CARDS.len() as c_int)
    }

    fn cuDeviceGet(device: Out<c_int>, ordinal: c_int) {
        card(ordinal)?;
        put(device, ordinal)
    }

    fn cuDeviceGetName(name: *mut c_char, length: c_int, device: c_int) {
        put_text(name, length, card(device)?.name)
    }

    fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: c_int) {
        put(bytes, card(device)?.memory)
    }

    fn cuDeviceGetAttribute(value: Out<c_int>, attribute: c_uint, device: c_int) {
        put(value, *card(device)?.attributes.get(&attribute).ok_or(INVALID_VALUE)?)
    }

    fn cuDeviceGetUuid_v2(uuid: Out<[u8; 16]>, device: c_int) {
        card(device)?;
        let mut bytes = *b"simulated GPU #0";
        bytes[15] += device as u8;
        put(uuid, bytes)
    }

    fn cuDeviceGetPCIBusId(address: *mut c_char, length: c_int, device: c_int) {
        card(device)?;
        let text = format!("0000:{:02X}:00.0", device + 1);
        require(length > text.len() as c_int, INVALID_VALUE)?;
        put_text(address, length, &text)
    }
}
