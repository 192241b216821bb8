//! Judges Metal code with stock clang and a stand-in for Metal's standard library.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Msl, Program, Value};

/// Checks `msl` at its own language version. The error is the compiler's text.
pub fn check(_msl: &Msl) -> Result<(), String> {
    unimplemented!()
}

/// [`check`] for many files, with few compiler starts.
pub fn check_all(_files: &[&Msl]) -> Vec<Result<(), String>> {
    unimplemented!()
}

/// A struct as clang lays it out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    /// Its size.
    pub size: u32,
    /// Its alignment.
    pub align: u32,
    /// The offset of each member, by name.
    pub offsets: BTreeMap<String, u32>,
}

/// The layout of each struct that `msl` declares, by name.
pub fn layouts(_msl: &Msl) -> Result<BTreeMap<String, StructLayout>, String> {
    unimplemented!()
}

/// A buffer of a [`Dispatch`].
#[derive(Clone, Debug)]
pub struct Buffer {
    /// Its buffer slot. Without one it is reached by address only.
    pub slot: Option<u32>,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// A kernel with all that it needs to run.
#[derive(Clone, Debug)]
pub struct Dispatch<'a> {
    /// The code.
    pub msl: &'a Msl,
    /// The kernel's name.
    pub entry: String,
    /// The threads in a threadgroup.
    pub workgroup_size: [u32; 3],
    /// The threadgroups in the grid.
    pub workgroups: [u32; 3],
    /// The buffers.
    pub buffers: Vec<Buffer>,
    /// The function constants that are set, by index.
    pub constants: BTreeMap<u32, Value>,
    /// Preprocessor macros.
    pub macros: BTreeMap<String, String>,
}

impl<'a> Dispatch<'a> {
    /// One threadgroup, with nothing bound.
    pub fn new(_msl: &'a Msl, _entry: &str, _workgroup_size: [u32; 3]) -> Self {
        unimplemented!()
    }

    /// One threadgroup of the program's entry point number `entry`, set up as its reflection says:
    /// slots, argument buffers, buffer sizes, function constants, macros and the workgroup size.
    ///
    /// `buffers` are `((set, binding), bytes)`; the elements of an array repeat their key. They
    /// come first in the result of [`run`], in this order. `overrides` are by id.
    pub fn of_program(
        _program: &'a Program,
        _entry: usize,
        _buffers: &[((u32, u32), Vec<u8>)],
        _overrides: &BTreeMap<u32, f64>,
    ) -> Result<Self, String> {
        unimplemented!()
    }

    /// Adds a buffer and returns its address, which an argument buffer can hold.
    pub fn add_buffer(&mut self, _slot: Option<u32>, _bytes: &[u8]) -> u64 {
        unimplemented!()
    }
}

/// Checks and runs a kernel on the CPU, and returns the contents of its buffers afterwards.
pub fn run(_dispatch: &Dispatch) -> Result<Vec<Vec<u8>>, String> {
    unimplemented!()
}

/// [`run`] for many kernels, with few compiler starts. One that fails does not affect the others.
pub fn run_all(_dispatches: &[Dispatch]) -> Vec<Result<Vec<Vec<u8>>, String>> {
    unimplemented!()
}
