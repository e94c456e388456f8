//! Arrays in private memory and at program scope, and pointers that change their space or type.

use std::sync::Arc;

use crate::{
    Builder, Space, Type, Value,
    ir::{Expression, Operation},
};

/// An array of scalars at program scope. It and its clones are one array in each module that uses it.
#[derive(Debug, Clone)]
pub struct Array {
    pub(crate) pointer: Type,
    pub(crate) bits: Arc<[u64]>,
    /// The name by which the host finds it, if it is a [`crate::Module::variable`].
    pub(crate) name: Option<String>,
}

impl Array {
    /// `pointer` is the type of its address, in global or constant memory. It starts with these `bits`.
    pub fn new(pointer: Type, bits: impl IntoIterator<Item = u64>) -> Self {
        Self { pointer, bits: bits.into_iter().collect(), name: None }
    }

    /// Why there can be no such array.
    pub(crate) fn flaw(&self) -> Option<String> {
        let Self { pointer, bits, .. } = self;
        let possible = matches!(pointer.space, Some(Space::Global | Space::Constant))
            && pointer.pointee().is_scalar_integer()
            && !bits.is_empty()
            && bits.iter().all(|&it| u128::from(it) >> (8 * pointer.scalar.size()) == 0);
        (!possible).then(|| format!("no array behind a {pointer} has these elements"))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bits, &other.bits)
    }
}

impl Builder {
    /// A pointer to the start of `array`.
    pub fn array(&self, array: &Array) -> Value<'_> {
        let flaw = array.flaw();
        self.require(flaw.is_none(), || flaw.unwrap_or_default());
        self.bind(array.pointer, Expression::Operate(Operation::Array(array.clone())))
    }

    /// A pointer to an array of the work-item's own, with undefined content.
    pub fn private_array(&self, element: Type, length: u32) -> Value<'_> {
        self.require(element.is_number() && length > 0, || {
            format!("it cannot have a private array of {length} {element}")
        });
        let operation = Operation::PrivateArray { length };
        self.bind(element.pointer(Space::Private), Expression::Operate(operation))
    }
}

impl Value<'_> {
    /// This global, local or private pointer, in the generic address space.
    pub fn generic(self) -> Self {
        let named = matches!(self.ty.space, Some(Space::Global | Space::Local | Space::Private));
        let operation = Operation::Generic(self.only(named, "a cast to generic"));
        self.builder.bind(self.ty.pointer(Space::Generic), Expression::Operate(operation))
    }

    /// This pointer as one to an `element` in the same space. Its address must be aligned for that.
    pub fn cast(self, element: Type) -> Self {
        let possible = self.ty.space.is_some() && element.is_number();
        let operation = Operation::Cast(self.only(possible, &format!("a cast to {element}")));
        self.builder.bind(Type { space: self.ty.space, ..element }, Expression::Operate(operation))
    }

    /// `to_global`, `to_local` or `to_private`: this generic pointer in `space`, or null if the device
    /// cannot cast it.
    pub fn narrow(self, space: Space) -> Self {
        let possible = self.ty.space == Some(Space::Generic)
            && matches!(space, Space::Global | Space::Local | Space::Private);
        let operation = Operation::Narrow(self.only(possible, &format!("a cast to {space:?}")));
        self.builder.bind(self.ty.pointer(space), Expression::Operate(operation))
    }

    /// Whether this pointer is null, which need not be the address 0.
    pub fn is_null(self) -> Self {
        let operation = Operation::IsNull(self.only(self.ty.space.is_some(), "a test for null"));
        self.builder.bind(Type::BOOL, Expression::Operate(operation))
    }

    /// This `u64` as the address of an `element` in global memory.
    pub fn pointer_to(self, element: Type) -> Self {
        let operation = Operation::Pointer(self.builder.typed(self, Type::U64, "an address"));
        self.builder.bind(element.global(), Expression::Operate(operation))
    }
}
