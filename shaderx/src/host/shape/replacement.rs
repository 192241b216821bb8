//! Checks a type that the setting `types` puts in place of a generated struct.
//!
//! The type may come from a crate that knows nothing of shaderx, so it is reached through the names of its fields.

use core::marker::PhantomData;

use bytemuck::Pod;

use super::against_block::Block;
use super::{Mismatch, ShaderLayout, Shape};

/// Compares the user's type `T` with the shader's struct.
pub struct Comparison<T> {
    own: &'static str,
    shader: &'static str,
    ty: PhantomData<T>,
}

impl<T: Pod> Comparison<T> {
    /// Takes the names of the two, for messages.
    pub const fn new(own: &'static str, shader: &'static str) -> Self {
        Self { own, shader, ty: PhantomData }
    }

    /// Asserts that a field of type `F` is at the `expected` offset, and holds what an `E` does.
    ///
    /// Of a type that has no [`ShaderLayout`], such as another math library's matrix, only the size is known.
    pub const fn member<E: ShaderLayout, F, L: MaybeLayout>(
        &self,
        path: &str,
        expected: usize,
        (_field, offset): (*const F, usize),
        _probe: fn(*const F) -> L,
    ) {
        let path = Mismatch::at(self.own).text(".").text(path);
        let outcome = match L::SHAPE {
            _ if offset != expected => Err(path.misplaced(offset, self.shader, expected)),
            Some(shape) => Block(self.shader).check(shape, E::SHAPE, offset, path),
            None if size_of::<F>() != size_of::<E>() => Err(path.missized(size_of::<F>(), self.shader, size_of::<E>())),
            None => Ok(()),
        };
        if let Err(mismatch) = outcome {
            panic!("{}", mismatch.message());
        }
    }

    /// Asserts the size. That of a buffer's whole contents need not be exact, since buffers are padded to 16 bytes.
    pub const fn size(&self, expected: usize, is_exact: bool) {
        let step = if is_exact { 1 } else { 16 };
        if size_of::<T>().next_multiple_of(step) != expected.next_multiple_of(step) {
            panic!("{}", Mismatch::at(self.own).missized(size_of::<T>(), self.shader, expected).message());
        }
    }
}

/// Finds out whether `F` has a layout: rustc prefers the inherent method `layout`, and falls back to the trait's.
pub struct Probe<F>(PhantomData<F>);

impl<F> Probe<F> {
    /// The probe for the type of a field.
    pub const fn of(_field: *const F) -> Self {
        Self(PhantomData)
    }
}

impl<F: ShaderLayout> Probe<F> {
    /// Says by its type that there is a layout.
    pub fn layout(self) -> Self {
        self
    }
}

/// The fallback of [`Probe::layout`].
pub trait WithoutLayout: Sized {
    /// Says by its type that there is none.
    fn layout(self) {}
}

impl<F> WithoutLayout for Probe<F> {}

/// What a probe has found.
pub trait MaybeLayout {
    /// The layout, if there is one.
    const SHAPE: Option<&'static Shape>;
}

impl<F: ShaderLayout> MaybeLayout for Probe<F> {
    const SHAPE: Option<&'static Shape> = Some(F::SHAPE);
}

impl MaybeLayout for () {
    const SHAPE: Option<&'static Shape> = None;
}
