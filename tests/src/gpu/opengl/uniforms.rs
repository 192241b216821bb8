//! Copies the values of loose uniforms from shaderx's block to OpenGL, by their names.

use glow::HasContext;
use shaderx::compiler::model::{Member, Resource, ResourceKind, Type};
use shaderx::layout::Scalar;

use super::{DEPTH_RANGE, context};
use crate::gpu::texture::TARGET_SIZE;
use crate::gpu::{Content, Workload, leaves};

fn members(resource: &Resource) -> &[Member] {
    match &resource.kind {
        ResourceKind::Buffer { ty: Type::Struct(block), .. } => &block.members,
        _ => &[],
    }
}

/// Fills the blocks as a port's host would: with the uniforms' initial values, the target's height and the depth range.
pub fn fill_as_host(workload: &mut Workload) {
    for (resource, contents) in workload.interface.resources.iter().zip(&mut workload.contents) {
        let [Content::Buffer(bytes)] = &mut contents[..] else { continue };
        for member in members(resource) {
            let value = match (resource.name.as_str(), member.name.as_str(), &member.initial) {
                ("render_target", "height", _) => (TARGET_SIZE as f32).to_le_bytes().to_vec(),
                ("depth_range", "near", _) => DEPTH_RANGE[0].to_le_bytes().to_vec(),
                ("depth_range", "far", _) => DEPTH_RANGE[1].to_le_bytes().to_vec(),
                (_, _, Some(initial)) => [initial, &vec![0; member.ty.size() as usize - initial.len()][..]].concat(),
                (_, _, None) => continue,
            };
            bytes[member.offset as usize..][..value.len()].copy_from_slice(&value);
        }
    }
}

/// The block of loose uniforms.
fn block<'w>(workload: &'w Workload) -> Option<(&'w [Member], &'w [u8])> {
    let named = |name: &str| workload.interface.resources.iter().position(|resource| resource.name == name);
    let index = named("loose_uniforms").or(named("uniforms"))?;
    let [Content::Buffer(bytes)] = &workload.contents[index][..] else { return None };
    Some((members(&workload.interface.resources[index]), bytes))
}

/// The type and offset of what OpenGL calls `lights[1].color`.
fn find<'m>(mut members: &'m [Member], name: &str) -> Option<(&'m Type, usize)> {
    let (mut ty, mut offset) = (None, 0);
    for step in name.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        let (inner, start) = match (step.parse::<u32>(), ty) {
            (Ok(index), Some(&Type::Array { ref element, stride, .. })) => (&**element, index * stride),
            _ => members.iter().find(|member| member.name == step).map(|member| (&member.ty, member.offset))?,
        };
        (ty, offset) = (Some(inner), offset + start as usize);
        members = if let Type::Struct(inner) = inner { &inner.members } else { &[] };
    }
    Some((ty?, offset))
}

/// Sets one scalar, vector or matrix. One with an initial value keeps the value that OpenGL has for it.
pub unsafe fn set(location: &glow::UniformLocation, name: &str, workload: &Workload) -> Result<(), String> {
    let lacking = || format!("the reflection lacks the uniform `{name}`");
    let (members, bytes) = block(workload).ok_or_else(lacking)?;
    let (ty, offset) = find(members, name).ok_or_else(lacking)?;
    if members.iter().any(|member| name.split(['.', '[']).next() == Some(&member.name) && member.initial.is_some()) {
        return Ok(());
    }
    let value: Vec<u8> = leaves(ty, usize::MAX).iter().flat_map(|leaf| leaf.bytes(&bytes[offset..])).copied().collect();
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&value);
    let location = location.0.cast_signed();
    let suffix = |scalar| match scalar {
        Scalar::I32 => "iv",
        Scalar::U32 => "uiv",
        _ => "fv",
    };
    type SetVector = unsafe extern "system" fn(i32, i32, *const u32);
    type SetMatrix = unsafe extern "system" fn(i32, i32, u8, *const u32);
    unsafe {
        match *ty {
            Type::Scalar(scalar) | Type::Vector { scalar, .. } => {
                let set: SetVector = context::function(&format!("glUniform{}{}", words.len(), suffix(scalar)));
                set(location, 1, words.as_ptr());
            }
            Type::Matrix { columns, rows, .. } => {
                let shape = if columns == rows { columns.to_string() } else { format!("{columns}x{rows}") };
                let set: SetMatrix = context::function(&format!("glUniformMatrix{shape}fv"));
                set(location, 1, 0, words.as_ptr());
            }
            Type::Array { .. } | Type::Struct(_) => return Err(format!("`{name}` has another type in the reflection")),
        }
    }
    Ok(())
}

/// The values of a uniform block at the offsets that Mesa has chosen, which it may for `shared` and `packed`.
pub unsafe fn in_mesas_layout(
    gl: &glow::Context,
    program: glow::Program,
    block: u32,
    resource: &Resource,
    bytes: &[u8],
) -> Result<Vec<u8>, String> {
    unsafe {
        let size = gl.get_active_uniform_block_parameter_i32(program, block, glow::UNIFORM_BLOCK_DATA_SIZE);
        let mut moved = vec![0; size as usize];
        let mut uniforms = vec![
            0;
            gl.get_active_uniform_block_parameter_i32(program, block, glow::UNIFORM_BLOCK_ACTIVE_UNIFORMS)
                as usize
        ];
        gl.get_active_uniform_block_parameter_i32_slice(
            program,
            block,
            glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES,
            &mut uniforms,
        );
        for index in uniforms.into_iter().map(i32::cast_unsigned) {
            let name = gl.get_active_uniform(program, index).expect("an active uniform").name;
            let name = name.trim_end_matches("[0]");
            // Its name starts with the block's, if the block has a variable.
            let found = find(members(resource), name).or_else(|| find(members(resource), name.split_once('.')?.1));
            let (ty, offset) = found.ok_or_else(|| format!("the reflection lacks the member `{name}`"))?;
            let [start, array_stride, matrix_stride] =
                [glow::UNIFORM_OFFSET, glow::UNIFORM_ARRAY_STRIDE, glow::UNIFORM_MATRIX_STRIDE]
                    .map(|property| gl.get_active_uniforms_parameter(program, &[index], property)[0].cast_unsigned());
            let theirs = leaves(&with_strides(ty, array_stride, matrix_stride), usize::MAX);
            for (ours, theirs) in leaves(ty, usize::MAX).into_iter().zip(theirs) {
                moved[start as usize + theirs.offset..][..4].copy_from_slice(ours.bytes(&bytes[offset..]));
            }
        }
        Ok(moved)
    }
}

fn with_strides(ty: &Type, array_stride: u32, matrix_stride: u32) -> Type {
    match *ty {
        Type::Matrix { scalar, columns, rows, major, .. } => {
            Type::Matrix { scalar, columns, rows, major, stride: matrix_stride }
        }
        Type::Array { ref element, len, .. } => {
            Type::Array { element: Box::new(with_strides(element, 0, matrix_stride)), len, stride: array_stride }
        }
        Type::Scalar(_) | Type::Vector { .. } | Type::Struct(_) => ty.clone(),
    }
}

/// Sets the subroutine uniforms of each stage. The numbers are the same only where the functions have a `layout(index)`.
pub unsafe fn set_subroutines(gl: &glow::Context, program: glow::Program, workload: &Workload) {
    type Locate = unsafe extern "system" fn(u32, u32, *const u8) -> i32;
    type Set = unsafe extern "system" fn(u32, i32, *const u32);
    let Some((members, bytes)) = block(workload).filter(|_| !gl.version().is_embedded) else { return };
    let (locate, set): (Locate, Set) =
        unsafe { (context::function("glGetSubroutineUniformLocation"), context::function("glUniformSubroutinesuiv")) };
    for shader in &workload.shaders {
        let stage = super::shader_type(shader.entry.stage);
        let mut chosen = Vec::new();
        for member in members {
            let location = unsafe { locate(program.0.get(), stage, format!("{}\0", member.name).as_ptr()) };
            let Ok(first) = usize::try_from(location) else { continue };
            for (index, leaf) in (first..).zip(leaves(&member.ty, usize::MAX)) {
                chosen.resize(chosen.len().max(index + 1), 0);
                chosen[index] = bytemuck::pod_read_unaligned(leaf.bytes(&bytes[member.offset as usize..]));
            }
        }
        if !chosen.is_empty() {
            unsafe { set(stage, chosen.len() as i32, chosen.as_ptr()) };
        }
    }
}
