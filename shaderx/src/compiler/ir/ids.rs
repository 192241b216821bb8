//! The ids of a module's parts. As in SPIR-V they are numbered together, but each kind has its type.

use std::ops::{Index, IndexMut};

/// An id of any kind.
pub(crate) trait Id: Copy {
    fn number(self) -> u32;
}

macro_rules! id_types {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(pub(super) u32);

        impl Id for $name {
            // Build scripts are unoptimised, and inline nothing else.
            #[inline(always)]
            fn number(self) -> u32 {
                self.0
            }
        }
    )*};
}

id_types! {
    /// A type. Equal ids mean equal types.
    TypeId
    /// A constant, a variable, a parameter or an instruction's result.
    ValueId
    /// A block's label.
    BlockId
    /// A function.
    FunctionId
}

impl TypeId {
    /// The type of what has no value. Every module starts with it.
    pub const VOID: Self = Self(1);
}

/// An entry for each id that a module had when the table was made.
#[derive(Clone, Debug)]
pub(crate) struct Table<T>(pub(super) Vec<T>);

impl<T> Table<T> {
    /// `None` for an id that is younger than the table.
    #[inline(always)]
    pub fn get(&self, id: impl Id) -> Option<&T> {
        let (entries, index) = (self.0.as_slice(), id.number() as usize);
        if index < entries.len() { Some(&entries[index]) } else { None }
    }
}

impl<T, I: Id> Index<I> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0.as_slice()[id.number() as usize]
    }
}

impl<T, I: Id> IndexMut<I> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0.as_mut_slice()[id.number() as usize]
    }
}
