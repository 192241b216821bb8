//! Objects that have one mesh and one material, and so are one draw.

use example_support::{Gpu, Result};
use shaderx::host::gpu::{Buffer, PushBuffer};
use wgpu::BufferUsages;
use wgpu::util::DrawIndirectArgs;

use crate::pipelines::Pipelines;
use crate::scene::Model;
use crate::shaders::surface::skinned::Skin;
use crate::shaders::surface::{Material, Pose, Vertex};
use crate::shaders::{cull, shadow, surface};

pub struct Batch {
    vertices: Buffer<[Vertex]>,
    skin: Option<Buffer<[Skin]>>,
    material: Material,
    object_count: u32,
    /// Culling counts the instances in it.
    draw: Buffer<DrawIndirectArgs>,
    cull_group: cull::set1::BindGroup,
    /// For the shadows too, and for both variants.
    draw_group: surface::set1::BindGroup,
}

impl Batch {
    pub fn new(device: &wgpu::Device, model: &Model, pose: &Buffer<Pose>) -> Self {
        let objects = Buffer::from_slice(device, BufferUsages::STORAGE, &model.objects);
        let visible: Buffer<[u32]> = Buffer::zeroed(device, BufferUsages::STORAGE, objects.len());
        let draw = Buffer::new(device, BufferUsages::STORAGE | BufferUsages::INDIRECT, &DrawIndirectArgs::default());
        let for_culling =
            cull::set1::Bindings { objects: objects.binding(), visible: visible.binding(), draw: draw.binding() };
        let for_drawing =
            surface::set1::Bindings { objects: objects.binding(), visible: visible.binding(), pose: pose.binding() };
        Self {
            vertices: Buffer::from_slice(device, BufferUsages::VERTEX, &model.vertices),
            skin: model.skin.as_ref().map(|skin| Buffer::from_slice(device, BufferUsages::VERTEX, skin)),
            material: model.material,
            object_count: objects.len() as u32,
            cull_group: for_culling.create(device),
            draw_group: for_drawing.create(device),
            draw,
        }
    }

    pub fn cull(&self, queue: &wgpu::Queue, pass: &mut wgpu::ComputePass<'_>) {
        self.draw.write(queue, &DrawIndirectArgs { vertex_count: self.vertices.len() as u32, ..Default::default() });
        self.cull_group.set(pass);
        let [x, y, z] = cull::COMPUTE.workgroups_for([self.object_count, 1, 1]);
        pass.dispatch_workgroups(x, y, z);
    }

    pub fn draw_shadows(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &Pipelines) {
        if let Some(skin) = &self.skin {
            pass.set_pipeline(&pipelines.shadow.skinned);
            shadow::skinned::set_vertex_buffers(pass, &self.vertices, skin);
        } else {
            pass.set_pipeline(&pipelines.shadow.rigid);
            shadow::set_vertex_buffers(pass, &self.vertices);
        }
        self.draw_group.set(pass);
        pass.draw(0..self.vertices.len() as u32, 0..self.object_count);
    }

    pub fn draw_surfaces(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &Pipelines, pushes: &PushBuffer) {
        if let Some(skin) = &self.skin {
            pass.set_pipeline(&pipelines.surface.skinned);
            surface::skinned::set_vertex_buffers(pass, &self.vertices, skin);
        } else {
            pass.set_pipeline(&pipelines.surface.rigid);
            surface::set_vertex_buffers(pass, &self.vertices);
        }
        self.draw_group.set(pass);
        surface::set_push_constants(pass, pushes, &self.material);
        pass.draw_indirect(&self.draw, 0);
    }

    /// How many objects the last frame drew, and how many there are.
    pub fn count_objects(&self, gpu: &Gpu) -> Result<(u32, u32)> {
        Ok((self.draw.read(&gpu.device, &gpu.queue).wait()?.instance_count, self.object_count))
    }
}
