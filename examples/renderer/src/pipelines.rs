//! The pipelines of all passes, which hot reload makes again.

use example_support::depth_test;
use shaderx::host::Program;
use wgpu::{BlendComponent, BlendFactor, BlendState, ColorTargetState, RenderPipeline, TextureFormat};

use crate::shaders::{bloom, cull, shadow, surface};

/// The format of the picture before it is tone-mapped.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;

/// Something in the variant for rigid meshes, and in that for skinned ones.
pub struct Variants<T> {
    pub rigid: T,
    pub skinned: T,
}

pub struct Programs {
    cull: Program,
    shadow: Variants<Program>,
    surface: Variants<Program>,
    bloom: Program,
}

impl Programs {
    pub const BUILT: Self = Self {
        cull: cull::PROGRAM,
        shadow: Variants { rigid: shadow::PROGRAM, skinned: shadow::Variant { skinned: true }.program() },
        surface: Variants { rigid: surface::PROGRAM, skinned: surface::Variant { skinned: true }.program() },
        bloom: bloom::PROGRAM,
    };

    pub fn all(mut self) -> [Program; 6] {
        self.each_mut().map(|program| *program)
    }

    /// Takes new code for one of them.
    pub fn replace(&mut self, new: &Program) {
        for program in self.each_mut() {
            if (program.label, program.variant) == (new.label, new.variant) {
                *program = *new;
            }
        }
    }

    fn each_mut(&mut self) -> [&mut Program; 6] {
        let Self { cull, shadow, surface, bloom } = self;
        [cull, &mut shadow.rigid, &mut shadow.skinned, &mut surface.rigid, &mut surface.skinned, bloom]
    }
}

pub struct Pipelines {
    pub cull: wgpu::ComputePipeline,
    pub shadow: Variants<RenderPipeline>,
    pub surface: Variants<RenderPipeline>,
    /// It adds to what its target has.
    pub blur: RenderPipeline,
    pub tone_map: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, programs: &Programs, format: TextureFormat) -> Self {
        let create = |program: Program, targets: &[_], depth_stencil| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                depth_stencil,
                ..program.load(device).render_pipeline(targets)
            })
        };
        let with_depth = |programs: &Variants<Program>, targets: &[_]| Variants {
            rigid: create(programs.rigid, targets, Some(depth_test())),
            skinned: create(programs.skinned, targets, Some(depth_test())),
        };
        let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
        let adding = ColorTargetState { blend: Some(BlendState { color: add, alpha: add }), ..HDR.into() };
        Self {
            cull: programs.cull.load(device).create_compute_pipeline(),
            shadow: with_depth(&programs.shadow, &[]),
            surface: with_depth(&programs.surface, &[Some(HDR.into())]),
            blur: create(programs.bloom.with(bloom::BLUR), &[Some(adding)], None),
            tone_map: create(programs.bloom.with(bloom::TONE_MAP), &[Some(format.into())], None),
        }
    }
}
