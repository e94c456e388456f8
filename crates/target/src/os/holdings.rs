//! How much of each resource this process holds. A figure is `None` where it is hidden, as in some
//! sandboxes, or would mislead.

use std::{env, fs, hint::black_box, ptr, sync::LazyLock};

/// Whether glibc's own allocator serves `malloc`. Sanitizers and valgrind hold freed blocks back, and
/// map memory for their records, so that a sound process grows steadily.
static HAS_PLAIN_HEAP: LazyLock<bool> = LazyLock::new(|| {
    /// Far more than other threads allocate in a moment. It is never touched.
    const PROBE: usize = 48 << 20;
    let under_valgrind =
        env::var_os("LD_PRELOAD").is_some_and(|it| it.to_string_lossy().contains("vgpreload"));
    let before = allocated_bytes();
    // SAFETY: `malloc` takes any size.
    let block = black_box(unsafe { libc::malloc(PROBE) });
    let is_counted = allocated_bytes().abs_diff(before) >= PROBE as u64 / 2;
    // SAFETY: the block came from `malloc` or is null, and has no other use.
    unsafe { libc::free(block) };
    is_counted && !under_valgrind
});

/// Modulo 4 GiB. `mallinfo2` has wider fields, but would rule out a glibc before 2.33.
fn allocated_bytes() -> u64 {
    // SAFETY: the call has no arguments, and takes the allocator's locks itself.
    let info = unsafe { libc::mallinfo() };
    info.uordblks.wrapping_add(info.hblkhd).cast_unsigned().into()
}

/// glibc counts the freed blocks in a thread's cache as allocated, so a small leak could feed on them
/// unseen. A full cache always holds the same number of bytes.
fn fill_thread_cache() {
    /// More than the cache keeps of one size.
    const BLOCKS: usize = 20;
    for size in (24..=1032).step_by(16) {
        let mut blocks = [ptr::null_mut(); BLOCKS];
        // SAFETY: `malloc` takes any size.
        blocks.fill_with(|| black_box(unsafe { libc::malloc(size) }));
        // SAFETY: each block came from `malloc` or is null, and is freed once.
        blocks.iter().for_each(|&block| unsafe { libc::free(block) });
    }
}

/// The bytes that `malloc` has given out, in every arena. Only differences mean anything.
pub fn heap_bytes() -> Option<u64> {
    HAS_PLAIN_HEAP.then(|| {
        fill_thread_cache();
        allocated_bytes()
    })
}

/// The size of all mappings, be they touched, reserved or a device's.
pub fn mapped_bytes() -> Option<u64> {
    HAS_PLAIN_HEAP.then(|| status("VmSize:")).flatten().map(|kibibytes| kibibytes << 10)
}

pub fn descriptors() -> Option<u64> {
    Some(fs::read_dir("/proc/self/fd").ok()?.count() as u64)
}

pub fn threads() -> Option<u64> {
    status("Threads:")
}

fn status(field: &str) -> Option<u64> {
    let text = fs::read_to_string("/proc/self/status").ok()?;
    text.split_once(field)?.1.split_whitespace().next()?.parse().ok()
}
