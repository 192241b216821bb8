//! From a program to a pipeline.

use super::release::{self, VertexSlot, wgpu};
use crate::host::{Constant, EntryPoint, Program, VertexBuffer};

impl Program {
    /// Creates the pipeline layout. A set without bindings is left out, and needs no bind group.
    pub fn create_pipeline_layout(&self, device: &wgpu::Device) -> wgpu::PipelineLayout {
        let mut groups = Vec::new();
        for set in self.sets() {
            groups.resize(set.number as usize, None);
            groups.push(Some(set.create_layout(device)));
        }
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(self.label),
            bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: self.needs().iter().map(|needs| needs.immediate_size).max().unwrap_or(0),
        })
    }

    /// Creates the shader module that holds `stage`.
    ///
    /// # Panics
    /// If the setting `targets` leaves out WGSL.
    pub fn create_shader_module(&self, device: &wgpu::Device, stage: &EntryPoint) -> wgpu::ShaderModule {
        let Some(source) = self.module_of(stage).wgsl else {
            panic!("`{}` has no WGSL: add \"wgsl\" to the setting `targets`", self.label)
        };
        let source = wgpu::ShaderSource::Wgsl(release::loadable(source));
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.label), source })
    }

    /// Creates the shader modules and the pipeline layout.
    ///
    /// # Panics
    /// If the setting `targets` leaves out WGSL.
    pub fn load(&self, device: &wgpu::Device) -> Shaders {
        let mut stages: [Option<LoadedStage>; 3] = [None, None, None];
        for (index, entry_point) in [self.vertex, self.fragment, self.compute].into_iter().enumerate() {
            let Some(entry_point) = entry_point else { continue };
            let code = self.module_of(&entry_point);
            let sibling = stages.iter().flatten().find(|stage| self.module_of(&stage.entry_point) == code);
            let module =
                sibling.map_or_else(|| self.create_shader_module(device, &entry_point), |stage| stage.module.clone());
            stages[index] = Some(LoadedStage { entry_point, module, constants: Vec::new() });
        }
        let [vertex, fragment, compute] = stages;
        let vertex_buffers = self.vertex.iter().flat_map(|stage| stage.vertex_buffers);
        Shaders {
            label: self.label,
            device: device.clone(),
            layout: self.create_pipeline_layout(device),
            vertex_buffers: vertex_buffers.map(|buffer| wgpu::VertexBufferLayout::from(buffer).into()).collect(),
            vertex,
            fragment,
            compute,
        }
    }
}

/// A program on a device, from [`Program::load`]. It makes pipelines.
///
/// Its methods panic if the program lacks the stage that they need, or has several entry points
/// for it and [`Program::with`] chose none.
#[derive(Debug)]
pub struct Shaders {
    label: &'static str,
    device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    vertex_buffers: Vec<VertexSlot>,
    vertex: Option<LoadedStage>,
    fragment: Option<LoadedStage>,
    compute: Option<LoadedStage>,
}

#[derive(Debug)]
struct LoadedStage {
    entry_point: EntryPoint,
    module: wgpu::ShaderModule,
    constants: Vec<(&'static str, f64)>,
}

impl LoadedStage {
    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

impl Shaders {
    /// Sets overrides, from `Overrides::constants`. Each stage gets the ones that it declares.
    #[must_use]
    pub fn with_constants(mut self, constants: &[Constant]) -> Self {
        for stage in [&mut self.vertex, &mut self.fragment, &mut self.compute].into_iter().flatten() {
            let declared = constants.iter().filter(|constant| constant.modules.contains(&stage.entry_point.module));
            stage.constants = declared.filter_map(|c| Some((c.wgsl_key, c.value?.to_f64()))).collect();
        }
        self
    }

    /// Describes a render pipeline with wgpu's default state. Change the rest with `..` syntax.
    ///
    /// Without targets, a program needs no fragment stage.
    pub fn render_pipeline<'a>(
        &'a self,
        targets: &'a [Option<wgpu::ColorTargetState>],
    ) -> wgpu::RenderPipelineDescriptor<'a> {
        let vertex = self.chosen(self.vertex.as_ref(), "vertex");
        let fragment = match targets {
            [] => self.fragment.as_ref(),
            _ => Some(self.chosen(self.fragment.as_ref(), "fragment")),
        };
        wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(vertex.entry_point.wgsl_entry_point),
                compilation_options: vertex.options(),
                buffers: &self.vertex_buffers,
            },
            fragment: fragment.map(|fragment| wgpu::FragmentState {
                module: &fragment.module,
                entry_point: Some(fragment.entry_point.wgsl_entry_point),
                compilation_options: fragment.options(),
                targets,
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        }
    }

    /// Describes the compute pipeline.
    pub fn compute_pipeline(&self) -> wgpu::ComputePipelineDescriptor<'_> {
        let compute = self.chosen(self.compute.as_ref(), "compute");
        wgpu::ComputePipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            module: &compute.module,
            entry_point: Some(compute.entry_point.wgsl_entry_point),
            compilation_options: compute.options(),
            cache: None,
        }
    }

    /// Creates the compute pipeline.
    pub fn create_compute_pipeline(&self) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&self.compute_pipeline())
    }

    fn chosen<'a>(&self, stage: Option<&'a LoadedStage>, kind: &str) -> &'a LoadedStage {
        let label = self.label;
        stage.unwrap_or_else(|| panic!("`{label}` has no {kind} stage, or several: choose one with `Program::with`"))
    }
}

impl From<&VertexBuffer> for wgpu::VertexBufferLayout<'static> {
    fn from(buffer: &VertexBuffer) -> Self {
        Self {
            array_stride: buffer.stride.into(),
            step_mode: if buffer.per_instance { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex },
            attributes: buffer.wgpu_attributes,
        }
    }
}
