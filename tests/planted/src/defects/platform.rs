//! Defects of platforms.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    let (option, wrap) = ("urPlatformGetBackendOption", "urPlatformCreateWithNativeHandle");
    vec![
        defect("urPlatformGet", "fails-for-want-of-a-driver", |_| {
            Err(Code::ERROR_INVALID_PLATFORM)
        })
        .caught_by("exact_entries")
        .catch(Catch::AtDiscovery)
        .saying("a valid call fails: urPlatformGet("),
        defect("urPlatformGetNativeHandle", "is-one-driver-twice", |c| {
            c.write("phNativePlatform", 0x1000usize)
        })
        .caught_by("urPlatformGet/each_driver_once"),
        defect("urPlatformGetNativeHandle", "drifts", |c| c.write("phNativePlatform", tick()))
            .caught_by("is_stable"),
        defect(wrap, "gives-the-next-platform", |c| {
            c.with("hNativePlatform", c.arg("hNativePlatform") + 8).forward()
        })
        .caught_by("round_trip"),
        defect(wrap, "refuses-properties", |c| match c.arg("pProperties") {
            0 => c.forward(),
            _ => Err(Code::ERROR_INVALID_VALUE),
        })
        .caught_by("round_trip"),
        defect(wrap, "gives-null", |c| c.write("phPlatform", 0usize)).caught_by("round_trip"),
        query(ur_platform_info_t::VERSION, "is-blank", |c| c.reply(b"\0"))
            .caught_by("names_are_not_empty"),
        lie(ur_platform_info_t::ADAPTER, 0).caught_by("adapter_is_its_own"),
        lie(ur_platform_info_t::BACKEND, word(ur_backend_t::CUDA))
            .caught_by("backend_is_the_adapters"),
        defect("urPlatformGetApiVersion", "is-unknown", |c| c.write("pVersion", 0x7_0000u32))
            .caught_by("is_a_known_version"),
        defect(option, "gives-null", |c| c.write("ppPlatformOption", 0usize))
            .caught_by("usual_options"),
        defect(option, "drifts", |c| {
            c.amend("ppPlatformOption", |_| if tick() == 0 { c"-a" } else { c"-b" }.as_ptr())
        })
        .caught_by("usual_options"),
        defect(option, "accepts-anything", |c| c.write("ppPlatformOption", c"".as_ptr()))
            .caught_by("unknown_option"),
        defect(option, "shares-one-buffer", |c| {
            static BUFFER: [AtomicU8; 2] = [AtomicU8::new(0), AtomicU8::new(0)];
            BUFFER[0].store(c.text("pFrontendOption").bytes().last().unwrap_or(0), SeqCst);
            c.amend("ppPlatformOption", |_| BUFFER.as_ptr())
        })
        .caught_by("string_is_thread_local"),
    ]
}
