//! Lets rustc check the choice of a vertex and a fragment stage, in programs where not all fit.
//!
//! Entry points that fit the same partners have one *class*, a number in the type of their
//! [`Stage`]. The generated type `EntryPointPairs` implements [`Fits`] for the classes that go together.

use core::borrow::{Borrow, BorrowMut};
use core::marker::PhantomData;
use core::ops::Deref;

use super::{Program, Stage};

/// The class of a vertex stage that fits no fragment stage of its program.
pub const DEPTH_ONLY: usize = 1;

/// Says that stages of the classes `A` and `B` make a pipeline.
#[diagnostic::on_unimplemented(
    message = "these two entry points do not make a pipeline",
    label = "this does not fit the stage that is already chosen",
    note = "choose a vertex stage, and a fragment stage that reads only what it writes",
    note = "the documentation of `{Self}` lists the pairs that fit"
)]
pub trait Fits<const A: usize, const B: usize> {}

/// The `PROGRAM` of a module in which some vertex stage does not fit some fragment stage.
///
/// It dereferences to a [`Program`], and two calls of `with` make it one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unpaired<Pairs>(Program, PhantomData<Pairs>);

/// An [`Unpaired`] program with one stage chosen, whose class is `FIRST`.
///
/// It dereferences to a [`Program`], which is complete for a depth-only pipeline, and if there is
/// only one fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HalfPaired<Pairs, const FIRST: usize>(Program, PhantomData<Pairs>);

impl<Pairs> Unpaired<Pairs> {
    #[doc(hidden)]
    pub const fn new(program: Program) -> Self {
        Self(program, PhantomData)
    }

    /// The same program, with its vertex or its fragment stage chosen.
    #[must_use]
    pub const fn with<W: Copy, M: Copy, const FIRST: usize>(
        self,
        stage: Stage<W, M, FIRST>,
    ) -> HalfPaired<Pairs, FIRST> {
        let mut program = self.0.with(stage.entry_point());
        if FIRST == DEPTH_ONLY {
            program.fragment = None;
        }
        HalfPaired(program, PhantomData)
    }
}

impl<Pairs, const FIRST: usize> HalfPaired<Pairs, FIRST> {
    /// The program with its other stage chosen too. This compiles only if the two fit.
    #[must_use]
    pub const fn with<W: Copy, M: Copy, const SECOND: usize>(self, stage: Stage<W, M, SECOND>) -> Program
    where
        Pairs: Fits<FIRST, SECOND>,
    {
        self.0.with(stage.entry_point())
    }
}

macro_rules! wraps_program {
    ([$($generics:tt)*] $wrapper:ty) => {
        impl<$($generics)*> $wrapper {
            /// What `*` gives, for use in constants.
            pub const fn program(self) -> Program {
                self.0
            }
        }

        impl<$($generics)*> Deref for $wrapper {
            type Target = Program;

            fn deref(&self) -> &Program {
                &self.0
            }
        }

        impl<$($generics)*> Borrow<Program> for $wrapper {
            fn borrow(&self) -> &Program {
                &self.0
            }
        }

        impl<$($generics)*> BorrowMut<Program> for $wrapper {
            fn borrow_mut(&mut self) -> &mut Program {
                &mut self.0
            }
        }
    };
}

wraps_program!([Pairs] Unpaired<Pairs>);
wraps_program!([Pairs, const FIRST: usize] HalfPaired<Pairs, FIRST>);
