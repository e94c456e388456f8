//! What kernels print. Intel's driver holds it until the host waits for the kernel's own event, its list
//! or its queue.

use std::sync::{Arc, Mutex};

/// The text of one command, as far as it has not been printed.
#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Vec<u8>>>);

impl Output {
    pub fn hold(&self, text: &[u8]) {
        self.0.lock().unwrap().extend(text);
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().unwrap().is_empty()
    }

    pub fn print(&self) {
        let mut text = self.0.lock().unwrap();
        if !text.is_empty() {
            urcts_spirv_interpreter::to_standard_output(&std::mem::take(&mut *text));
        }
    }
}
