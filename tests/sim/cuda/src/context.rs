//! Primary contexts, and each thread's stack of current ones.

use std::{
    cell::RefCell,
    ffi::{c_int, c_uint},
    mem::ManuallyDrop,
};

use crate::{cards, device::card, settings, status::*};

/// A context's handle is this plus its device.
const FIRST: usize = 0x1000;

thread_local! {
    /// Never dropped, so that an exit handler can still call the driver.
    static STACK: RefCell<ManuallyDrop<Vec<usize>>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// The device of this thread's current context.
pub fn current() -> Result<c_int> {
    started()?;
    STACK.with_borrow(|stack| stack.last().map(|top| (top - FIRST) as c_int)).ok_or(INVALID_CONTEXT)
}

export! {
    fn cuDevicePrimaryCtxRetain(context: Out<usize>, device: c_int) {
        const COMPUTE_MODE: c_uint = 20;
        const PROHIBITED: c_int = 2;
        let mode = card(device)?.attributes.get(&COMPUTE_MODE);
        require(mode != Some(&PROHIBITED), DEVICE_UNAVAILABLE)?;
        require(settings::gets_device(device), DEVICE_UNAVAILABLE)?;
        put(context, FIRST + device as usize)
    }

    fn cuCtxGetCurrent(context: Out<usize>) {
        started()?;
        put(context, STACK.with_borrow(|stack| stack.last().copied()).unwrap_or(0))
    }

    fn cuCtxPushCurrent_v2(context: usize) {
        started()?;
        require(context != 0, INVALID_VALUE)?;
        require((FIRST..FIRST + cards::CARDS.len()).contains(&context), INVALID_CONTEXT)?;
        STACK.with_borrow_mut(|stack| stack.push(context));
        Ok(())
    }

    fn cuCtxPopCurrent_v2(context: Out<usize>) {
        started()?;
        let popped = STACK.with_borrow_mut(|stack| stack.pop()).ok_or(INVALID_CONTEXT)?;
        // A thread that ends with no context current then leaves nothing behind.
        STACK.with_borrow_mut(|stack| stack.shrink_to_fit());
        put(context, popped).or(Ok(()))
    }

    fn cuCtxGetLimit(value: Out<usize>, limit: c_uint) {
        const PRINTF_FIFO_SIZE: c_uint = 1;
        current()?;
        require(limit == PRINTF_FIFO_SIZE, INVALID_VALUE)?;
        put(value, cards::answer("context", "cuCtxGetLimit").parse().expect("a size"))
    }

    fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) {
        let card = card(current()?)?;
        put(free, card.free_memory())?;
        put(total, card.memory)
    }

    fn cuCtxGetDevice(device: Out<c_int>) {
        put(device, current()?)
    }
}
