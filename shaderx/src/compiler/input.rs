//! What every reader returns.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::model::{ArrayConstant, Constant, Value, WgslFeature};
use super::{Diagnostic, Options};
use crate::compiler::ir::{Line, Module, ValueId};
use crate::layout::Scalar;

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
    /// It is SPIR-V that names no source language and no known compiler, so only Vulkan says what it means.
    pub has_no_language: bool,
    /// It marks some index into an array of resources as differing between invocations.
    pub has_non_uniform_indices: bool,
    pub registers: Registers,
    /// The descriptor sets that the source asks to have as Metal argument buffers.
    pub argument_buffers: Vec<u32>,
    /// The specialization ids that the compiler chose, where the user wrote none. `overrides` tells that for WGSL.
    pub implicit_constant_ids: Vec<u32>,
    /// Push constants are immediates, whatever the settings say.
    pub has_immediates: bool,
    /// The named constants that the host gets too.
    pub constants: Vec<Constant>,
    pub array_constants: Vec<ArrayConstant>,
    pub overrides: Vec<OverrideFacts>,
    /// The user's WGSL. That target passes it on, so nothing may change its names, bindings or interface.
    pub verbatim: Option<Arc<Verbatim>>,
    /// Why the IR lacks a part of the source. Only the verbatim text can be used then.
    pub incomplete: Option<Diagnostic>,
    pub opengl: Option<OpenglFacts>,
}

/// What an OpenGL shader leaves to the linker.
#[derive(Clone, Debug, Default)]
pub(crate) struct OpenglFacts {
    /// The inputs, outputs, blocks and textures in the order of the source, each with the name by which the stages share it.
    pub names: Vec<(ValueId, String)>,
    /// A block of one member for each loose uniform, in the order of the source.
    pub loose_uniforms: Vec<ValueId>,
    pub frag_coord: FragCoordLayout,
    /// The block with the render target's height, if the shader mentions `gl_FragCoord`.
    pub render_target: Option<ValueId>,
    /// The block behind `gl_DepthRange`, if the shader mentions that.
    pub depth_range: Option<ValueId>,
}

/// The qualifiers of `gl_FragCoord`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FragCoordLayout {
    /// `origin_upper_left`.
    pub starts_at_top: bool,
    /// `pixel_center_integer`.
    pub has_whole_centers: bool,
}

impl Facts {
    /// A larger table stays in the shader alone, since rustc would take long over it.
    pub const MAX_CONSTANT_BYTES: usize = 16 << 10;

    /// `lengths` is empty for a scalar.
    pub fn add_constant(&mut self, name: &str, scalar: Scalar, lengths: Vec<u32>, bits: Vec<u64>) {
        let name = name.to_owned();
        if lengths.is_empty() {
            self.constants.push(Constant { name, value: Value { scalar, bits: bits[0] } });
        } else if bits.len() * scalar.size() as usize <= Self::MAX_CONSTANT_BYTES {
            self.array_constants.push(ArrayConstant { name, scalar, lengths, bits });
        }
    }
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

/// WGSL that wgpu can load.
#[derive(Debug)]
pub(crate) struct Verbatim {
    /// It lacks `enable subgroups`.
    pub code: String,
    pub features: Vec<WgslFeature>,
    /// Why a browser would refuse it.
    pub browser_error: Option<Diagnostic>,
    /// Where a line starts that does not follow the one before it in the user's files.
    pub jumps: Vec<(usize, Line)>,
    /// What negates Y in the vertex stages.
    pub flip_y: Edits,
    /// What makes each `discard` wait for the end of its entry point.
    pub deferred_discards: Edits,
    /// What then keeps a discarded fragment from storing, or the first store that cannot be held back.
    pub guarded_stores: Result<Edits, Diagnostic>,
}

/// Texts, each in place of a part of the verbatim code.
pub(crate) type Edits = Vec<(Range<usize>, String)>;

/// How WGSL declares an override.
#[derive(Clone, Debug)]
pub(crate) struct OverrideFacts {
    pub name: String,
    pub id: u32,
    pub scalar: Scalar,
    /// It has `@id`, by which the host then sets it.
    pub has_explicit_id: bool,
    pub has_literal_default: bool,
    /// Where the verbatim text has its `=` and its default, or would have them.
    pub default_text: Range<usize>,
}

impl OverrideFacts {
    /// The default that the setting `constants` gives it.
    pub fn setting(&self, options: &Options) -> Option<f64> {
        let by_id = || options.constants.get(&self.id.to_string()).filter(|_| self.has_explicit_id);
        options.constants.get(&self.name).or_else(by_id).copied()
    }
}
