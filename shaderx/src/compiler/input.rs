//! What every reader returns.

use std::sync::Arc;

use super::Diagnostic;
use super::model::{Constant, Wgsl};
use crate::compiler::ir::{Line, Module};

/// One shader file, read. Its source texts are in [`Module::sources`].
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub module: Module,
    pub facts: Facts,
}

/// What the source language says of a module, and SPIR-V cannot.
///
/// A fact about one variable, type or entry point is a field of that instead, so that passes keep it in step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// The source's rows are the IR's columns, as in HLSL and Slang.
    pub has_transposed_matrices: bool,
    /// No access leaves its variable, and no arithmetic is undefined.
    pub has_wgsl_guarantees: bool,
    pub registers: Registers,
    /// The descriptor sets that the source asks to have as Metal argument buffers.
    pub argument_buffers: Vec<u32>,
    /// The specialization ids that the compiler chose, where the user wrote none. `overrides` tells that for WGSL.
    pub implicit_constant_ids: Vec<u32>,
    /// Push constants are immediates, whatever the settings say.
    pub has_immediates: bool,
    /// The named constants that the host gets too.
    pub constants: Vec<Constant>,
    pub overrides: Vec<OverrideFacts>,
    /// The user's WGSL, or why WebGPU cannot have it. That target passes it on, so nothing may
    /// change its names, bindings or interface.
    pub verbatim: Option<Arc<Result<Wgsl, Diagnostic>>>,
    /// Why the IR lacks a part of the source. Only the verbatim text can be used then.
    pub incomplete: Option<Diagnostic>,
}

/// Whether resources of different kinds may share a binding, as HLSL's `b0` and `t0` do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Registers {
    /// A binding is one resource.
    #[default]
    None,
    /// Each class of register is numbered by itself.
    ByClass,
    /// The module does not say what its language is. Two kinds at one binding show that it had registers.
    Unknown,
}

/// How WGSL declares an override.
#[derive(Clone, Debug)]
pub(crate) struct OverrideFacts {
    pub name: String,
    pub id: u32,
    pub line: Line,
    /// It has `@id`, by which the host then sets it.
    pub has_explicit_id: bool,
    pub has_literal_default: bool,
}
