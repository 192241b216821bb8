//! Uploads textures, and reads images back.

use glow::{HasContext, PixelPackData, PixelUnpackData};
use shaderx::compiler::model::{Dimension, SamplerKind};
use wgpu::TextureFormat;

use crate::gpu::texture::Texture;

const SAMPLER_EXTERNAL_OES: u32 = 0x8d66;

/// The internal format, the format and the type.
pub fn formats(texture: &Texture) -> Result<[u32; 3], String> {
    Ok(match texture.format.wgpu {
        TextureFormat::Rgba32Float => [glow::RGBA32F, glow::RGBA, glow::FLOAT],
        TextureFormat::Rgba32Sint => [glow::RGBA32I, glow::RGBA_INTEGER, glow::INT],
        TextureFormat::Rgba32Uint => [glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT],
        TextureFormat::Rgba16Float => [glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT],
        TextureFormat::Rgba8Unorm => [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE],
        TextureFormat::R32Float => [glow::R32F, glow::RED, glow::FLOAT],
        TextureFormat::R32Uint => [glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT],
        TextureFormat::Depth16Unorm => [glow::DEPTH_COMPONENT16, glow::DEPTH_COMPONENT, glow::UNSIGNED_SHORT],
        TextureFormat::Depth32Float => [glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT],
        other => return Err(format!("the OpenGL runner lacks the format {other:?}")),
    })
}

/// What a texture is bound to. shaderx binds a rectangle texture as a 2D one.
pub fn target(texture: &Texture, uniform_type: u32) -> Result<u32, String> {
    Ok(match texture.dimension {
        _ if texture.samples > 1 => return Err("the OpenGL runner lacks multisampled textures".to_owned()),
        _ if uniform_type == SAMPLER_EXTERNAL_OES => return Err("the OpenGL runner lacks external textures".to_owned()),
        _ if matches!(uniform_type, glow::SAMPLER_2D_RECT | glow::SAMPLER_2D_RECT_SHADOW) => glow::TEXTURE_RECTANGLE,
        Dimension::D1 | Dimension::D2 if texture.one_dimensional => glow::TEXTURE_1D,
        Dimension::D2 => glow::TEXTURE_2D,
        Dimension::D2Array if !texture.one_dimensional => glow::TEXTURE_2D_ARRAY,
        Dimension::D3 => glow::TEXTURE_3D,
        Dimension::Cube => glow::TEXTURE_CUBE_MAP,
        Dimension::CubeArray => glow::TEXTURE_CUBE_MAP_ARRAY,
        other => return Err(format!("the OpenGL runner lacks textures of the shape {other:?}")),
    })
}

/// Makes the texture, and binds it to the active unit.
pub unsafe fn create(gl: &glow::Context, target: u32, texture: &Texture) -> Result<glow::Texture, String> {
    let [internal, format, ty] = formats(texture)?;
    let levels = if target == glow::TEXTURE_RECTANGLE { 1 } else { texture.levels };
    let [width, height, depth] = texture.size.map(u32::cast_signed);
    unsafe {
        let handle = gl.create_texture()?;
        gl.bind_texture(target, Some(handle));
        gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        match target {
            glow::TEXTURE_1D => {}
            glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE | glow::TEXTURE_CUBE_MAP => {
                gl.tex_storage_2d(target, levels as i32, internal, width, height);
            }
            _ => gl.tex_storage_3d(target, levels as i32, internal, width, height, depth),
        }
        let mut rest = &texture.bytes[..];
        for level in 0..levels {
            let Some(bytes) = rest.split_off(..texture.level_bytes(level)) else { break };
            let ([width, height, depth], level) = (texture.level_size(level).map(u32::cast_signed), level as i32);
            let data = |bytes| PixelUnpackData::Slice(Some(bytes));
            match target {
                glow::TEXTURE_1D => gl.tex_image_1d(target, level, internal as i32, width, 0, format, ty, data(bytes)),
                glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE => {
                    gl.tex_sub_image_2d(target, level, 0, 0, width, height, format, ty, data(bytes));
                }
                glow::TEXTURE_CUBE_MAP => {
                    for (face, bytes) in (glow::TEXTURE_CUBE_MAP_POSITIVE_X..).zip(bytes.chunks(bytes.len() / 6)) {
                        gl.tex_sub_image_2d(face, level, 0, 0, width, height, format, ty, data(bytes));
                    }
                }
                _ => gl.tex_sub_image_3d(target, level, 0, 0, 0, width, height, depth, format, ty, data(bytes)),
            }
        }
        gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, levels as i32 - 1);
        Ok(handle)
    }
}

/// Gives the texture that is bound to `target` the state of the sampler that WebGPU gets.
pub unsafe fn set_sampler(gl: &glow::Context, target: u32, kind: SamplerKind, repeats: bool) {
    let is_rectangle = target == glow::TEXTURE_RECTANGLE;
    let wrap = if repeats && !is_rectangle { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
    let (filter, between_levels) = match kind {
        SamplerKind::NonFiltering => (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST),
        SamplerKind::Filtering | SamplerKind::Comparison => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
    };
    let compare = if kind == SamplerKind::Comparison { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE };
    for (name, value) in [
        (glow::TEXTURE_WRAP_S, wrap),
        (glow::TEXTURE_WRAP_T, wrap),
        (glow::TEXTURE_WRAP_R, wrap),
        (glow::TEXTURE_MAG_FILTER, filter),
        (glow::TEXTURE_MIN_FILTER, if is_rectangle { filter } else { between_levels }),
        (glow::TEXTURE_COMPARE_MODE, compare),
        (glow::TEXTURE_COMPARE_FUNC, glow::LESS),
    ] {
        unsafe { gl.tex_parameter_i32(target, name, value.cast_signed()) };
    }
}

/// The texels of a 2D texture, as the framebuffer that it is attached to gives them.
pub unsafe fn read_attached(gl: &glow::Context, attachment: u32, texture: &Texture) -> Vec<u8> {
    let [_, format, ty] = formats(texture).expect("the texture was made");
    let (mut bytes, [width, height, _]) = (vec![0; texture.level_bytes(0)], texture.size.map(u32::cast_signed));
    unsafe {
        if !texture.is_depth() {
            gl.read_buffer(attachment);
        }
        gl.read_pixels(0, 0, width, height, format, ty, PixelPackData::Slice(Some(&mut bytes)));
    }
    bytes
}

/// The texels of a 2D image.
pub unsafe fn read(gl: &glow::Context, handle: glow::Texture, texture: &Texture) -> Vec<u8> {
    unsafe {
        let framebuffer = gl.create_framebuffer().expect("a framebuffer");
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(handle), 0);
        let bytes = read_attached(gl, glow::COLOR_ATTACHMENT0, texture);
        gl.delete_framebuffer(framebuffer);
        bytes
    }
}
