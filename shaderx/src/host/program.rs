//! Descriptions of programs.

use core::fmt;

use super::{EntryPoint, PipelineLayout, Stage, Stages, same_text, vulkan};

/// The code of one source file, for the targets that were built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Module {
    /// The WGSL.
    pub wgsl: Option<&'static str>,
    /// The Metal code.
    pub msl: Option<&'static str>,
    /// What Apple's compiler made of that, under the setting `metallib`. Reloaded code has none.
    pub metallib: Option<&'static [u8]>,
    /// The SPIR-V.
    pub spirv: Option<&'static vulkan::Module>,
}

/// The pipeline that an entry point was compiled for. It lets a [`Stage`] run outside its own [`Program`].
#[doc(hidden)]
#[derive(PartialEq, Eq)]
pub struct Origin {
    pub label: &'static str,
    /// Tells programs apart, where two packages have the same label.
    pub module_path: &'static str,
    pub reload: Option<&'static str>,
    /// The code of each variant.
    pub variants: &'static [&'static [Module]],
    /// The indices of the entry points that the layout serves.
    pub entry_points: &'static [usize],
    pub layout: PipelineLayout,
    pub vulkan: Option<&'static vulkan::Pipeline>,
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label.fmt(f)
    }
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
    /// Its bindings, and what it needs of a device.
    pub layout: PipelineLayout,
    #[doc(hidden)]
    pub origin: &'static Origin,
}

impl Program {
    /// A program with no stage chosen.
    #[doc(hidden)]
    pub const fn new(origin: &'static Origin, variant: u32) -> Self {
        let Origin { label, reload, variants, layout, .. } = *origin;
        let modules = variants[variant as usize];
        Self { label, variant, reload, modules, vertex: None, fragment: None, compute: None, layout, origin }
    }

    /// [`with`](Self::with) for a stage that is known to be its own, which rustc evaluates faster.
    #[doc(hidden)]
    #[must_use]
    pub const fn having<W: Copy, M: Copy, const CLASS: usize>(mut self, stage: Stage<W, M, CLASS>) -> Self {
        let chosen = Some(stage.entry_point());
        match stage.kind {
            Stages::VERTEX => self.vertex = chosen,
            Stages::FRAGMENT => self.fragment = chosen,
            Stages::COMPUTE => self.compute = chosen,
            _ => unreachable!(),
        }
        self
    }

    /// Another variant that has the same layout.
    #[doc(hidden)]
    #[must_use]
    pub const fn in_variant(self, variant: u32) -> Self {
        const fn moved(stage: Option<EntryPoint>, variant: u32) -> Option<EntryPoint> {
            match stage {
                Some(stage) => Some(EntryPoint { variant, ..stage }),
                None => None,
            }
        }
        Self {
            vertex: moved(self.vertex, variant),
            fragment: moved(self.fragment, variant),
            compute: moved(self.compute, variant),
            ..Self::new(self.origin, variant)
        }
    }

    /// The program with this entry point chosen for its stage.
    ///
    /// A stage of another variant or program brings its own code and bindings. The other stage stays as it is.
    ///
    /// # Panics
    /// If it is a stage that only Vulkan has.
    #[must_use]
    pub const fn with<W: Copy, M: Copy>(self, stage: Stage<W, M>) -> Self {
        let stage = stage.entry_point();
        let home = self.home_of(&stage);
        let (vertex, fragment, partner) = match stage.kind {
            Stages::VERTEX => (Some(stage), self.fragment, self.fragment),
            Stages::FRAGMENT => (self.vertex, Some(stage), self.vertex),
            Stages::COMPUTE => return Self { compute: Some(stage), ..home },
            _ => panic!("a `Program` holds only a vertex, fragment and compute stage: give this one to `spirv`"),
        };
        match partner {
            Some(partner) if !home.owns(&partner) => Self { vertex, fragment, ..self },
            _ => Self { vertex, fragment, ..home },
        }
    }

    /// The code that holds one of its stages. After a hot reload it is the new code.
    pub const fn module_of(&self, stage: &EntryPoint) -> Module {
        self.home_of(stage).modules[stage.module]
    }

    /// The program whose code and layout `stage` goes with, which is this one unless the stage is from another.
    pub(super) const fn home_of(&self, stage: &EntryPoint) -> Self {
        if self.owns(stage) { *self } else { Self::new(stage.origin, stage.variant) }
    }

    pub(super) const fn owns(&self, stage: &EntryPoint) -> bool {
        if self.variant != stage.variant || !same_text(self.origin.module_path, stage.origin.module_path) {
            return false;
        }
        let mut index = 0;
        while index < self.origin.entry_points.len() {
            if self.origin.entry_points[index] == stage.index {
                return true;
            }
            index += 1;
        }
        false
    }
}
