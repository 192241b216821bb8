//! Descriptions of programs and their stages.

use core::ops::BitOr;

use super::metal::CompileOptions;
use super::{Constant, VertexBuffer};

/// A set of pipeline stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(u8);

impl Stages {
    /// No stage.
    pub const NONE: Self = Self(0);
    /// The vertex stage.
    pub const VERTEX: Self = Self(1);
    /// The fragment stage.
    pub const FRAGMENT: Self = Self(2);
    /// The compute stage.
    pub const COMPUTE: Self = Self(4);
    /// The vertex and fragment stages.
    pub const VERTEX_FRAGMENT: Self = Self(3);

    /// The stages with these [`bits`](Self::bits). Other bits are dropped.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 7)
    }

    /// The stages of both.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has all of `other`'s stages.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Its bits, as in WebGPU's `GPUShaderStage`. The lower two are those of `MTLRenderStages`.
    pub const fn bits(self) -> u8 {
        self.0
    }
}

impl BitOr for Stages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

/// Stands where the code of a target would be, had the setting `targets` listed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotBuilt;

/// One entry point with its code: `VERTEX`, `FRAGMENT` or `COMPUTE` in a generated module.
///
/// Code that was not built has the type [`NotBuilt`], so using it does not compile. `CLASS` is 0,
/// except in a program whose stages do not all fit each other: see [`Unpaired`](super::Unpaired).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage<W = &'static str, M = &'static str, const CLASS: usize = 0> {
    /// The WGSL of its module.
    pub wgsl: W,
    /// The Metal code of its module.
    pub msl: M,
    /// Its name in the WGSL.
    pub wgsl_entry_point: &'static str,
    /// Its name in the Metal code.
    pub msl_entry_point: &'static str,
    /// The Metal function to draw points with. It has a point size, which is 1 unless the shader writes another.
    /// Outside the vertex stage it is [`msl_entry_point`](Self::msl_entry_point).
    pub msl_entry_point_for_points: &'static str,
    /// Likewise for triangles and lines. It has no point size, which Metal refuses in a pipeline that is declared for those.
    pub msl_entry_point_for_triangles: &'static str,
    /// The lowest Metal language version that compiles it, as major and minor.
    pub msl_version: (u8, u8),
    /// The other options that its Metal code must be compiled with.
    pub msl_options: CompileOptions,
    /// Which one stage it is.
    pub kind: Stages,
    /// Its module, as an index into [`Program::modules`].
    pub module: usize,
    /// A compute stage's workgroup size with overrides at their defaults. Ones for other stages.
    pub workgroup_size: [u32; 3],
    /// For each dimension of the workgroup size, the id of the override that sets it.
    pub workgroup_size_overrides: [Option<u32>; 3],
    /// A vertex stage's buffers, in the order of their wgpu slots.
    pub vertex_buffers: &'static [VertexBuffer],
}

/// A [`Stage`] apart from its code, which hot reload may replace.
pub type EntryPoint = Stage<(), ()>;

impl<W: Copy, M: Copy, const CLASS: usize> Stage<W, M, CLASS> {
    /// The same entry point with other code.
    pub const fn with_code<W2, M2>(&self, wgsl: W2, msl: M2) -> Stage<W2, M2, CLASS> {
        self.recast(wgsl, msl)
    }

    /// The same entry point as a plain `Stage`, for code that takes any.
    pub const fn without_class(&self) -> Stage<W, M> {
        self.recast(self.wgsl, self.msl)
    }

    const fn recast<W2, M2, const CLASS2: usize>(&self, wgsl: W2, msl: M2) -> Stage<W2, M2, CLASS2> {
        Stage {
            wgsl,
            msl,
            wgsl_entry_point: self.wgsl_entry_point,
            msl_entry_point: self.msl_entry_point,
            msl_entry_point_for_points: self.msl_entry_point_for_points,
            msl_entry_point_for_triangles: self.msl_entry_point_for_triangles,
            msl_version: self.msl_version,
            msl_options: self.msl_options,
            kind: self.kind,
            module: self.module,
            workgroup_size: self.workgroup_size,
            workgroup_size_overrides: self.workgroup_size_overrides,
            vertex_buffers: self.vertex_buffers,
        }
    }

    /// The entry point without its code.
    pub const fn entry_point(&self) -> EntryPoint {
        self.recast((), ())
    }

    /// The same stage with the workgroup size that these constants give it.
    #[must_use]
    pub fn specialized(mut self, constants: &[Constant]) -> Self {
        for (size, id) in self.workgroup_size.iter_mut().zip(self.workgroup_size_overrides) {
            if let Some(value) = constants.iter().find(|constant| Some(constant.id) == id).and_then(|c| c.value) {
                *size = value.to_f64() as u32;
            }
        }
        self
    }

    /// How many workgroups to dispatch for at least this many invocations in each dimension.
    pub const fn workgroups_for(&self, [x, y, z]: [u32; 3]) -> [u32; 3] {
        let size = self.workgroup_size;
        [x.div_ceil(size[0]), y.div_ceil(size[1]), z.div_ceil(size[2])]
    }
}

/// The code of one source file, for the targets that were built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module {
    /// The WGSL.
    pub wgsl: Option<&'static str>,
    /// The Metal code.
    pub msl: Option<&'static str>,
}

/// What wgpu must know of a pipeline beyond its code. It is empty without the feature `wgpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipelineLayout {
    /// The descriptor sets that have bindings, by rising number.
    #[cfg(feature = "wgpu")]
    pub groups: &'static [super::gpu::GroupLayout],
    /// The optional features that the WGSL uses.
    #[cfg(feature = "wgpu")]
    pub features: &'static [wgpu::Features],
    /// The bytes of push constants, if they are immediates.
    #[cfg(feature = "wgpu")]
    pub immediate_size: u32,
}

/// All that a pipeline is made from: `PROGRAM` in a generated module.
///
/// A stage with several entry points is `None` until [`with`](Self::with) chooses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program {
    /// Its path, as `include_shader!` takes it.
    pub label: &'static str,
    /// Which of its variants this is. The default is 0.
    pub variant: u32,
    /// What hot reload needs to compile it again.
    pub reload: Option<&'static str>,
    /// The code of each source file.
    pub modules: &'static [Module],
    /// The vertex stage.
    pub vertex: Option<EntryPoint>,
    /// The fragment stage.
    pub fragment: Option<EntryPoint>,
    /// The compute stage.
    pub compute: Option<EntryPoint>,
    /// Its bindings and features, for wgpu.
    pub layout: PipelineLayout,
}

impl Program {
    /// The same program, with one of its own entry points chosen for that stage.
    #[must_use]
    pub const fn with<W: Copy, M: Copy>(mut self, stage: Stage<W, M>) -> Self {
        let chosen = match stage.kind {
            Stages::VERTEX => &mut self.vertex,
            Stages::FRAGMENT => &mut self.fragment,
            _ => &mut self.compute,
        };
        *chosen = Some(stage.entry_point());
        self
    }
}
