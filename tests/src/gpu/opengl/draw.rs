//! Draws a workload's triangles, and reads the picture back.

use glow::HasContext;
use shaderx::compiler::model::Type;
use shaderx::layout::Scalar;

use super::context::{self, Api, Context};
use super::{DEPTH_RANGE, Surface, textures};
use crate::gpu::texture::{Channel, Format, TARGET_SIZE, Texture};
use crate::gpu::workload::ATTRIBUTE_SIZE;
use crate::gpu::{Readback, Workload};

/// Makes a framebuffer object behave as a window does, which is stored from its top row.
const FRAMEBUFFER_FLIP_Y_MESA: u32 = 0x8bbb;

pub unsafe fn draw(
    context: &Context,
    program: glow::Program,
    workload: &Workload,
    surface: Surface,
) -> Result<Readback, String> {
    let gl = &context.gl;
    let (targets, depth) = (workload.targets(), Texture::attachment(Format::DEPTH, 1));
    let has_range = workload.interface.resources.iter().any(|resource| resource.name == "depth_range");
    let [near, far] = if has_range { DEPTH_RANGE } else { [0.0, 1.0] };
    let colors =
        (glow::COLOR_ATTACHMENT0..).zip(&targets).filter_map(|(slot, target)| Some((slot, &target.as_ref()?.texture)));
    let colors: Vec<(u32, &Texture)> = colors.collect();
    let mut readback = Readback::default();
    unsafe {
        let framebuffer = gl.create_framebuffer()?;
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        let set: unsafe extern "system" fn(u32, u32, i32) = context::function("glFramebufferParameteri");
        set(glow::FRAMEBUFFER, FRAMEBUFFER_FLIP_Y_MESA, (surface == Surface::Window).into());
        let handles = attach(gl, &colors, &depth)?;
        gl.viewport(0, 0, TARGET_SIZE as i32, TARGET_SIZE as i32);
        gl.depth_range_f32(near, far);
        gl.enable(glow::DEPTH_TEST);
        gl.depth_func(glow::ALWAYS);
        if context.api == Api::Desktop {
            gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
        }
        draw_triangles(gl, program, workload)?;

        for &(slot, texture) in &colors {
            readback
                .colors
                .insert((slot - glow::COLOR_ATTACHMENT0) as usize, textures::read_attached(gl, slot, texture));
        }
        // WebGPU's viewport has the whole range.
        let depths: Vec<f32> =
            bytemuck::pod_collect_to_vec(&textures::read_attached(gl, glow::DEPTH_ATTACHMENT, &depth));
        readback.depth =
            depths.iter().flat_map(|depth| ((depth - near) / (far - near)).min(1.0).to_le_bytes()).collect();
        gl.delete_framebuffer(framebuffer);
        for handle in handles {
            gl.delete_texture(handle);
        }
    }
    // OpenGL reads from the bottom.
    Ok(if surface == Surface::Window { readback.upside_down() } else { readback })
}

/// Makes the attachments, and clears them.
unsafe fn attach(
    gl: &glow::Context,
    colors: &[(u32, &Texture)],
    depth: &Texture,
) -> Result<Vec<glow::Texture>, String> {
    let (mut handles, mut slots) = (Vec::new(), vec![glow::NONE; 8]);
    unsafe {
        // No shader has this unit.
        gl.active_texture(glow::TEXTURE31);
        for &(slot, texture) in colors.iter().chain([&(glow::DEPTH_ATTACHMENT, depth)]) {
            handles.push(textures::create(gl, glow::TEXTURE_2D, texture)?);
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, slot, glow::TEXTURE_2D, handles.last().copied(), 0);
        }
        for &(slot, _) in colors {
            slots[(slot - glow::COLOR_ATTACHMENT0) as usize] = slot;
        }
        gl.draw_buffers(&slots);
        for &(slot, texture) in colors {
            let index = slot - glow::COLOR_ATTACHMENT0;
            match texture.format.channel {
                Channel::Number(Scalar::I32) => gl.clear_buffer_i32_slice(glow::COLOR, index, &[0; 4]),
                Channel::Number(Scalar::U32) => gl.clear_buffer_u32_slice(glow::COLOR, index, &[0; 4]),
                _ => gl.clear_buffer_f32_slice(glow::COLOR, index, &[0.0; 4]),
            }
        }
        gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
    }
    Ok(handles)
}

unsafe fn draw_triangles(gl: &glow::Context, program: glow::Program, workload: &Workload) -> Result<(), String> {
    let (vertices, instances) = (workload.vertices(), workload.instances());
    // OpenGL takes a flat value from a triangle's last vertex, and WebGPU from its first.
    let indices: Vec<u32> =
        (0..vertices.len() as u32 / 3).flat_map(|triangle| [1, 2, 0].map(|corner| 3 * triangle + corner)).collect();
    unsafe {
        let array = gl.create_vertex_array()?;
        gl.bind_vertex_array(Some(array));
        let buffers = [gl.create_buffer()?, gl.create_buffer()?];
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffers[0]));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &workload.attributes().1, glow::STATIC_DRAW);
        gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffers[1]));
        gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices), glow::STATIC_DRAW);
        point_attributes(gl, program, workload)?;
        gl.draw_elements_instanced_base_vertex_base_instance(
            glow::TRIANGLES,
            indices.len() as i32,
            glow::UNSIGNED_INT,
            0,
            instances.len() as i32,
            vertices.start.cast_signed(),
            instances.start,
        );
        gl.delete_vertex_array(array);
        for buffer in buffers {
            gl.delete_buffer(buffer);
        }
    }
    Ok(())
}

unsafe fn point_attributes(gl: &glow::Context, program: glow::Program, workload: &Workload) -> Result<(), String> {
    let (scalars, _, stride) = workload.attributes();
    let stride = stride.cast_signed();
    unsafe {
        for index in 0..gl.get_active_attributes(program) {
            let name = gl.get_active_attribute(program, index).expect("an active attribute").name;
            let mut inputs = workload.shaders[0].entry.inputs.iter();
            let Some(input) = inputs.find(|input| input.name == name.trim_end_matches("[0]")) else {
                if name.starts_with("gl_") && ["ID", "Base"].iter().any(|part| name.contains(part)) {
                    continue;
                }
                return Err(format!("the reflection lacks the attribute `{name}`"));
            };
            let offset = |step: u32| ((input.location + step) * ATTRIBUTE_SIZE).cast_signed();
            let Some(first) = gl.get_attrib_location(program, &name) else {
                point_built_in(&name, stride, offset(0) as usize)?;
                continue;
            };
            for step in 0..locations(&input.ty) {
                gl.enable_vertex_attrib_array(first + step);
                match scalars[&(input.location + step)] {
                    Scalar::I32 => gl.vertex_attrib_pointer_i32(first + step, 4, glow::INT, stride, offset(step)),
                    Scalar::U32 => {
                        gl.vertex_attrib_pointer_i32(first + step, 4, glow::UNSIGNED_INT, stride, offset(step))
                    }
                    _ => gl.vertex_attrib_pointer_f32(first + step, 4, glow::FLOAT, false, stride, offset(step)),
                }
            }
        }
    }
    Ok(())
}

fn locations(ty: &Type) -> u32 {
    match ty {
        Type::Matrix { columns, .. } => *columns,
        Type::Array { element, len, .. } => locations(element) * len.unwrap_or(1),
        Type::Scalar(_) | Type::Vector { .. } | Type::Struct(_) => 1,
    }
}

/// The attributes of the fixed-function pipeline have functions of their own.
unsafe fn point_built_in(name: &str, stride: i32, offset: usize) -> Result<(), String> {
    let (function, array) = match name {
        "gl_Vertex" => ("glVertexPointer", 0x8074),
        "gl_Normal" => ("glNormalPointer", 0x8075),
        "gl_Color" => ("glColorPointer", 0x8076),
        "gl_MultiTexCoord0" => ("glTexCoordPointer", 0x8078),
        _ => return Err(format!("the OpenGL runner cannot feed `{name}`")),
    };
    unsafe {
        context::function::<unsafe extern "system" fn(u32)>("glEnableClientState")(array);
        if name == "gl_Normal" {
            context::function::<unsafe extern "system" fn(u32, i32, usize)>(function)(glow::FLOAT, stride, offset);
        } else {
            context::function::<unsafe extern "system" fn(i32, u32, i32, usize)>(function)(
                4,
                glow::FLOAT,
                stride,
                offset,
            );
        }
    }
    Ok(())
}
