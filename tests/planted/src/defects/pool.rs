//! Defects of USM pools.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::prelude::*;

const CREATE: &str = "urUSMPoolCreate";
const ALLOCATORS: [&str; 3] = ["urUSMHostAlloc", "urUSMDeviceAlloc", "urUSMSharedAlloc"];

pub fn all() -> Vec<Defect> {
    let mut all = vec![
        lie(Info::USM_POOL_SUPPORT, 0).caught_by("urUSMPoolCreate/agrees_with_pool_support"),
        defect(CREATE, "is-unsupported", |_| Err(Code::ERROR_UNSUPPORTED_FEATURE))
            .caught_by("agrees_with_pool_support"),
        leaves_blocks_dirty().caught_by("zeroes_new_blocks").saying("is not zero"),
        refuses(ALLOCATORS[1], "more-than-is-pooled", |c| {
            c.arg("pool") != 0 && c.arg("size") > 4096
        })
        .caught_by("urUSMPoolCreate/serves_sizes_around_its_limits"),
        reuses_what_was_freed().caught_by("pool_reuses_only_freed_memory"),
        lie(ur_usm_pool_info_t::CONTEXT, 0).caught_by("names_the_context"),
    ];
    for function in ALLOCATORS {
        all.push(
            has_one_pool(function)
                .caught_by("pools_are_isolated urUSMGetMemAllocInfo/names_the_pool"),
        );
    }
    all
}

/// The first pool that it meets serves for all.
fn has_one_pool(function: &'static str) -> Defect {
    static FIRST: AtomicU64 = AtomicU64::new(0);
    let hook = move |c: &Call| {
        if !c.is(function) {
            let _ = FIRST.compare_exchange(c.words[0], 0, SeqCst, SeqCst);
            return c.forward();
        }
        match c.arg("pool") {
            0 => c.forward(),
            pool => c
                .with("pool", FIRST.compare_exchange(0, pool, SeqCst, SeqCst).err().unwrap_or(pool))
                .forward(),
        }
    };
    defect(function, "has-one-pool", hook).also("urUSMPoolRelease")
}

/// A pool's memory holds what a driver's might.
fn leaves_blocks_dirty() -> Defect {
    let hook = |c: &Call| {
        c.forward()?;
        if c.is(CREATE) || c.arg("pool") == 0 {
            return Ok(());
        }
        let last = c.read::<u64>("ppMem", 0).unwrap_or(0) + c.arg("size") - 1;
        c.with("ppMem", last).write("ppMem", 0xcdu8)
    };
    defect(CREATE, "leaves-blocks-dirty", hook).also(ALLOCATORS[1])
}

/// A freed slot stays on the list of free ones when it is given out again.
fn reuses_what_was_freed() -> Defect {
    static FREED: AtomicU64 = AtomicU64::new(0);
    let hook = |c: &Call| match FREED.load(SeqCst) {
        0 if c.is("urUSMFree") => {
            FREED.store(c.arg("pMem"), SeqCst);
            Ok(())
        }
        freed if freed != 0 && !c.is("urUSMFree") && c.arg("pool") != 0 && c.arg("size") <= 200 => {
            c.write("ppMem", freed)
        }
        _ => c.forward(),
    };
    ALLOCATORS.into_iter().fold(defect("urUSMFree", "lists-a-slot-for-ever", hook), Defect::also)
}
