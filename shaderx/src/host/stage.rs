//! Descriptions of entry points.

use core::ops::BitOr;

use super::metal::CompileOptions;
use super::{Constant, Origin, VertexBuffer};

/// A set of pipeline stages. Only Vulkan has others than the vertex, fragment and compute stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(
    /// `VkShaderStageFlags`, which has them all.
    u16,
);

impl Stages {
    /// No stage.
    pub const NONE: Self = Self(0);
    /// The vertex stage.
    pub const VERTEX: Self = Self(1);
    /// The fragment stage.
    pub const FRAGMENT: Self = Self(0x10);
    /// The compute stage.
    pub const COMPUTE: Self = Self(0x20);
    /// The vertex and fragment stages.
    pub const VERTEX_FRAGMENT: Self = Self(0x11);
    /// The tessellation control stage.
    pub const TESSELLATION_CONTROL: Self = Self(0x2);
    /// The tessellation evaluation stage.
    pub const TESSELLATION_EVALUATION: Self = Self(0x4);
    /// The geometry stage.
    pub const GEOMETRY: Self = Self(0x8);
    /// The task stage.
    pub const TASK: Self = Self(0x40);
    /// The mesh stage.
    pub const MESH: Self = Self(0x80);
    /// The ray generation stage.
    pub const RAY_GENERATION: Self = Self(0x100);
    /// The any-hit stage.
    pub const ANY_HIT: Self = Self(0x200);
    /// The closest-hit stage.
    pub const CLOSEST_HIT: Self = Self(0x400);
    /// The miss stage.
    pub const MISS: Self = Self(0x800);
    /// The intersection stage.
    pub const INTERSECTION: Self = Self(0x1000);
    /// The callable stage.
    pub const CALLABLE: Self = Self(0x2000);

    /// The stages with these [`bits`](Self::bits). Other bits are dropped.
    pub const fn from_bits(bits: u8) -> Self {
        Self((bits & 1 | (bits & 6) << 3) as u16)
    }

    /// The stages of both.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These stages, and with the feature `hot-reload` also those that an edit may come to use a binding in.
    #[doc(hidden)]
    #[must_use]
    pub const fn or_reloaded(self, more: Self) -> Self {
        if cfg!(feature = "hot-reload") { self.union(more) } else { self }
    }

    /// Whether it has all of `other`'s stages.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Its bits, as in WebGPU's `GPUShaderStage`. The lower two are those of `MTLRenderStages`.
    pub const fn bits(self) -> u8 {
        (self.0 & 1 | self.0 >> 3 & 6) as u8
    }

    /// As `VkShaderStageFlags`.
    pub const fn vulkan(self) -> u32 {
        self.0 as u32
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
    /// What Apple's compiler made of that code, under the setting `metallib`. Where it is `None`, compile `msl`.
    pub metallib: Option<&'static [u8]>,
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
    /// Its module, as an index into [`Program::modules`](super::Program::modules).
    pub module: usize,
    /// A compute, task or mesh stage's workgroup size with overrides at their defaults. Ones for other stages.
    pub workgroup_size: [u32; 3],
    /// For each dimension of the workgroup size, the id of the override that sets it.
    pub workgroup_size_overrides: [Option<u32>; 3],
    /// A vertex stage's buffers, in the order of their wgpu slots.
    pub vertex_buffers: &'static [VertexBuffer],
    /// The variant of its program that it is from.
    pub variant: u32,
    /// Its place among its program's entry points.
    #[doc(hidden)]
    pub index: usize,
    #[doc(hidden)]
    pub origin: &'static Origin,
}

/// A [`Stage`] apart from its code, which hot reload may replace.
pub type EntryPoint = Stage<(), ()>;

impl<W: Copy, M: Copy, const CLASS: usize> Stage<W, M, CLASS> {
    /// The same entry point in another variant, which has this code.
    #[doc(hidden)]
    #[must_use]
    pub const fn in_variant(self, variant: u32, wgsl: W, msl: M) -> Self {
        let metallib = self.origin.variants[variant as usize][self.module].metallib;
        Self { wgsl, msl, metallib, variant, ..self }
    }

    /// The same entry point as a plain `Stage`, for code that takes any.
    pub const fn without_class(&self) -> Stage<W, M> {
        self.recast(self.wgsl, self.msl, self.metallib)
    }

    const fn recast<W2, M2, const CLASS2: usize>(
        &self,
        wgsl: W2,
        msl: M2,
        metallib: Option<&'static [u8]>,
    ) -> Stage<W2, M2, CLASS2> {
        Stage {
            wgsl,
            msl,
            metallib,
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
            variant: self.variant,
            index: self.index,
            origin: self.origin,
        }
    }

    /// The entry point without its code.
    pub const fn entry_point(&self) -> EntryPoint {
        self.recast((), (), None)
    }

    /// The same stage with the workgroup size that these constants give it.
    ///
    /// It has no [`metallib`](Self::metallib) if one of them is a macro on Metal, since that is compiled in.
    #[must_use]
    pub fn specialized(mut self, constants: &[Constant]) -> Self {
        if constants.iter().any(|it| it.msl_macro.is_some() && it.value.is_some() && it.modules.contains(&self.module))
        {
            self.metallib = None;
        }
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
