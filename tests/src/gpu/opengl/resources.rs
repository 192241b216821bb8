//! Binds what Mesa says that a program uses, and reads back what it may have written.

use std::collections::BTreeMap;

use glow::HasContext;
use shaderx::compiler::model::{Count, Resource, ResourceKind, Type};

use super::context::{self, Api, Context};
use super::{textures, uniforms};
use crate::gpu::{Content, Workload};

/// A resource's index in the reflection, and the element.
type Key = (usize, usize);

type AskResource = unsafe extern "system" fn(u32, u32, u32, i32, &u32, i32, Option<&mut i32>, &mut u32);

#[derive(Default)]
pub struct Bound {
    buffers: Vec<(Key, glow::Buffer)>,
    textures: Vec<(Key, glow::Texture)>,
}

struct Binder<'a> {
    context: &'a Context,
    program: glow::Program,
    workload: &'a Workload<'a>,
    bound: Bound,
}

pub unsafe fn bind(context: &Context, program: glow::Program, workload: &Workload) -> Result<Bound, String> {
    let (gl, mut binder) = (&context.gl, Binder { context, program, workload, bound: Bound::default() });
    unsafe {
        for index in 0..gl.get_active_uniforms(program) {
            let uniform = gl.get_active_uniform(program, index).expect("an active uniform");
            for element in 0..uniform.size {
                let name = uniform
                    .name
                    .strip_suffix("[0]")
                    .map_or(uniform.name.clone(), |array| format!("{array}[{element}]"));
                // What is in a block or is built in has no location.
                let Some(location) = gl.get_uniform_location(program, &name) else { continue };
                match binder.texture_named(&name) {
                    Some(key) => binder.bind_texture(key, &location, uniform.utype)?,
                    None => uniforms::set(&location, &name, workload)?,
                }
            }
        }
        uniforms::set_subroutines(gl, program, workload);
        for index in 0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS).cast_unsigned() {
            let name = gl.get_active_uniform_block_name(program, index);
            let key = binder.block_named(&name).ok_or_else(|| format!("the reflection lacks the block `{name}`"))?;
            gl.uniform_block_binding(program, index, index);
            let bytes =
                uniforms::in_mesas_layout(gl, program, index, &workload.interface.resources[key.0], binder.bytes(key))?;
            binder.bind_buffer(key, glow::UNIFORM_BUFFER, index, &bytes)?;
        }
        for (index, resource) in workload.interface.resources.iter().enumerate() {
            if matches!(resource.kind, ResourceKind::Buffer { storage: Some(_), .. }) {
                binder.bind_storage(index, block_name(resource))?;
            }
        }
    }
    Ok(binder.bound)
}

fn block_name(resource: &Resource) -> &str {
    match &resource.kind {
        ResourceKind::Buffer { ty: Type::Struct(block), .. } => &block.name,
        _ => "",
    }
}

/// The words and the numbers in `lights[1].map`.
fn parts(name: &str) -> (Vec<&str>, Vec<usize>) {
    let steps = name.split(['.', '[', ']']).filter(|step| !step.is_empty());
    (steps.clone().filter(|step| step.parse::<usize>().is_err()).collect(), steps.flat_map(str::parse).collect())
}

impl<'a> Binder<'a> {
    fn bytes(&self, key: Key) -> &'a [u8] {
        let Content::Buffer(bytes) = &self.workload.contents[key.0][key.1] else { panic!("a block has bytes") };
        bytes
    }

    fn block_named(&self, name: &str) -> Option<Key> {
        let (words, indices) = parts(name);
        let index = self.workload.interface.resources.iter().position(|resource| block_name(resource) == words[0])?;
        Some((index, indices.first().copied().unwrap_or(0)))
    }

    fn texture_named(&self, name: &str) -> Option<Key> {
        let (words, indices) = parts(name);
        // A sampler from a struct gets underscores until its name is free.
        let is_it = |resource: &Resource| {
            let own = if words.len() > 1 { resource.name.trim_end_matches('_') } else { &resource.name };
            own == words.join("_") && block_name(resource).is_empty()
        };
        let index = self.workload.interface.resources.iter().position(is_it)?;
        // The reflection has only the product of two lengths, so the first must be 2.
        let element = match (&indices[..], self.workload.interface.resources[index].count) {
            (&[outer, inner], Count::Array(len)) => outer * len as usize / 2 + inner,
            _ => indices.first().copied().unwrap_or(0),
        };
        Some((index, element))
    }

    unsafe fn bind_texture(
        &mut self,
        key: Key,
        location: &glow::UniformLocation,
        uniform_type: u32,
    ) -> Result<(), String> {
        let (gl, contents) = (&self.context.gl, &self.workload.contents);
        let Some(Content::Texture(texture)) = contents[key.0].get(key.1) else {
            return Err("not a texture".to_owned());
        };
        let (mut unit, target) = ([self.bound.textures.len() as i32], textures::target(texture, uniform_type)?);
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit[0].cast_unsigned());
            let handle = textures::create(gl, target, texture)?;
            self.bound.textures.push((key, handle));
            let is_image = matches!(self.workload.interface.resources[key.0].kind, ResourceKind::StorageTexture { .. });
            // ES lets only the shader choose an image's unit.
            if is_image && self.context.api == Api::Es {
                gl.get_uniform_i32(self.program, location, &mut unit);
            } else {
                gl.uniform_1_i32(Some(location), unit[0]);
            }
            if is_image {
                let [format, ..] = textures::formats(texture)?;
                gl.bind_image_texture(unit[0].cast_unsigned(), Some(handle), 0, true, 0, glow::READ_WRITE, format);
            } else if let Content::Sampler { kind, repeats } = contents[key.0 + 1][key.1] {
                textures::set_sampler(gl, target, kind, repeats);
            }
        }
        Ok(())
    }

    /// OpenGL gets the very bytes, so its layout must be the reflection's. ES lets only the shader choose the binding.
    unsafe fn bind_storage(&mut self, resource: usize, name: &str) -> Result<(), String> {
        let (gl, bytes) = (&self.context.gl, self.bytes((resource, 0)));
        unsafe {
            if let Some(binding) = name.strip_prefix("AtomicCounters").and_then(|number| number.parse().ok()) {
                return self.bind_buffer((resource, 0), glow::ATOMIC_COUNTER_BUFFER, binding, bytes);
            }
            let Some(index) = gl.get_shader_storage_block_index(self.program, name) else { return Ok(()) };
            if self.context.api == Api::Desktop {
                gl.shader_storage_block_binding(self.program, index, index);
            }
            let (ask, mut binding): (AskResource, u32) = (context::function("glGetProgramResourceiv"), 0);
            ask(
                self.program.0.get(),
                glow::SHADER_STORAGE_BLOCK,
                index,
                1,
                &glow::BUFFER_BINDING,
                1,
                None,
                &mut binding,
            );
            self.bind_buffer((resource, 0), glow::SHADER_STORAGE_BUFFER, binding, bytes)
        }
    }

    unsafe fn bind_buffer(&mut self, key: Key, target: u32, binding: u32, bytes: &[u8]) -> Result<(), String> {
        let gl = &self.context.gl;
        unsafe {
            let buffer = gl.create_buffer()?;
            gl.bind_buffer_base(target, binding, Some(buffer));
            gl.buffer_data_u8_slice(target, bytes, glow::DYNAMIC_COPY);
            self.bound.buffers.push((key, buffer));
        }
        Ok(())
    }
}

impl Bound {
    /// The bytes of each resource that is writable.
    pub unsafe fn read_and_delete(self, gl: &glow::Context, workload: &Workload) -> BTreeMap<Key, Vec<u8>> {
        let mut written = BTreeMap::new();
        let content = |key: Key| Some(&workload.contents[key.0][key.1]).filter(|_| workload.is_writable(key.0));
        unsafe {
            for (key, buffer) in self.buffers {
                if let Some(Content::Buffer(bytes)) = content(key) {
                    gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer));
                    let mapped = gl.map_buffer_range(glow::COPY_READ_BUFFER, 0, bytes.len() as i32, glow::MAP_READ_BIT);
                    written.insert(key, std::slice::from_raw_parts(mapped, bytes.len()).to_vec());
                }
                gl.delete_buffer(buffer);
            }
            for (key, handle) in self.textures {
                if let Some(Content::Texture(texture)) = content(key) {
                    written.insert(key, textures::read(gl, handle, texture));
                }
                gl.delete_texture(handle);
            }
        }
        written
    }
}
