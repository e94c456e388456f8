//! Queues on the device.

use std::{sync::Barrier, thread};

use urcts_api::ur_queue_flags_t as Flags;

use crate::on_device;

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn threads_that_ask_for_the_default_queue_get_one() {
    let flags = Flags::ON_DEVICE | Flags::ON_DEVICE_DEFAULT | Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    on_device("intel", |device, _| {
        for context in (0..50).map(|_| device.context()) {
            let start = Barrier::new(8);
            let ask = || {
                start.wait();
                context.queue(device, flags).unwrap()
            };
            let queues = thread::scope(|scope| {
                [(); 8].map(|()| scope.spawn(ask)).map(|t| t.join().unwrap())
            });
            assert_eq!(queues, [queues[0]; 8]);
            queues.into_iter().for_each(|queue| queue.release());
        }
    });
}
