//! What a handle points to.

use std::{
    ops::Deref,
    sync::{
        Arc, Weak,
        atomic::{AtomicU32, Ordering},
    },
};

use urcts_api::{Handle, entry::Given, ur_dditable_t};

use crate::Backend;

/// A type that the application holds by handle. Each back end has one such type per handle type,
/// which is what makes [`Object::of`] sound.
pub(crate) trait Exposed: Send + Sync + 'static {
    type Backend: Backend;
    type Handle: Handle;
}

/// A `T` behind a handle.
///
/// The application's references are counted apart from the adapter's own, such as a sub-device's on
/// its parent, so that `REFERENCE_COUNT` shows the application's alone.
#[repr(C)]
pub(crate) struct Object<T> {
    /// The loader dispatches through the first word of a handle.
    table: &'static ur_dditable_t,
    references: AtomicU32,
    this: Weak<Self>,
    value: T,
}

impl<T: Exposed> Object<T> {
    /// An object to which the application has no reference yet.
    pub fn new(value: T) -> Arc<Self> {
        let (table, references) = (T::Backend::tables(), AtomicU32::new(0));
        Arc::new_cyclic(|this| Self { table, references, this: this.clone(), value })
    }

    /// The object behind a handle.
    pub fn of<'a>(handle: Given<'a, T::Handle>) -> &'a Self {
        // SAFETY: a `Given` handle came from this adapter and is alive, and the adapter makes
        // handles of this type only from an `Object<T>`.
        unsafe { &*handle.raw().as_ptr().cast() }
    }

    /// Its handle, with no new reference.
    pub fn handle(&self) -> T::Handle {
        T::Handle::from_ptr(self.this.as_ptr().cast_mut().cast())
    }

    /// A reference for the adapter's own use.
    pub fn share(&self) -> Arc<Self> {
        self.this.upgrade().expect("an object is alive while it is borrowed")
    }

    /// Gives the application a reference.
    pub fn retain(&self) -> T::Handle {
        let _ = Arc::into_raw(self.share());
        self.references.fetch_add(1, Ordering::Relaxed);
        self.handle()
    }

    /// Takes one of the application's references back. False if it had none.
    pub fn release(handle: Given<'_, T::Handle>) -> bool {
        let references = &Self::of(handle).references;
        let held =
            references.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1));
        if held.is_ok() {
            // SAFETY: each counted reference stands for one `Arc` that `retain` leaked.
            unsafe { Arc::<Self>::decrement_strong_count(handle.raw().as_ptr().cast()) };
        }
        held.is_ok()
    }

    /// Whether both are one object.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// How many references the application holds.
    pub fn references(&self) -> u32 {
        self.references.load(Ordering::Relaxed)
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Makes a state the object behind a type of handle.
macro_rules! exposed {
    ($state:ident, $handle:ident) => {
        impl<B: Backend> $crate::object::Exposed for $state<B> {
            type Backend = B;
            type Handle = urcts_api::$handle;
        }
    };
}

pub(crate) use exposed;
