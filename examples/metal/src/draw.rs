//! A textured quad whose material is a Metal 3 argument buffer.

use objc2::runtime::ProtocolObject;
use objc2_metal::*;
use shaderx::host::metal::{BufferAddress, SamplerId, TextureId};

use crate::gpu::{self, Gpu, Object, Result};

mod quad {
    shaderx::include_shader!("shaders/quad");
}

const FORMAT: MTLPixelFormat = MTLPixelFormat::RGBA8Unorm;
/// Both textures are two texels wide and high.
const SIZE: MTLSize = MTLSize { width: 2, height: 2, depth: 1 };
const ORIGIN: MTLOrigin = MTLOrigin { x: 0, y: 0, z: 0 };
const ROW_BYTES: usize = 4 * SIZE.width;

pub fn run(gpu: &Gpu) -> Result<()> {
    if gpu.device.argumentBuffersSupport() != MTLArgumentBuffersTier::Tier2 {
        return Err("this device has no tier 2 argument buffers".into());
    }
    let (albedo, target) = (texture(gpu)?, texture(gpu)?);
    let texels: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    // SAFETY: the texels fill the region.
    unsafe {
        let (region, bytes) = (MTLRegion { origin: ORIGIN, size: SIZE }, gpu::pointer(texels.as_flattened()));
        albedo.replaceRegion_mipmapLevel_withBytes_bytesPerRow(region, 0, bytes, ROW_BYTES);
    }
    let sampler = MTLSamplerDescriptor::new();
    sampler.setSupportArgumentBuffers(true);
    let sampler = gpu.device.newSamplerStateWithDescriptor(&sampler).ok_or("no sampler")?;
    let material = gpu.buffer(bytemuck::bytes_of(&quad::Material { tint: [1.0, 0.0, 1.0], opacity: 1.0 }))?;
    let arguments = gpu.buffer(bytemuck::bytes_of(&quad::metal::Set0 {
        material: BufferAddress(material.gpuAddress()),
        albedo: TextureId(albedo.gpuResourceID().to_raw()),
        albedo_sampler: SamplerId(sampler.gpuResourceID().to_raw()),
    }))?;

    draw(gpu, &target, &arguments, &[("material", material.as_ref()), ("albedo", albedo.as_ref())])?;

    let expected: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 0, 0, 255], [0, 0, 255, 255], [255, 0, 255, 255]];
    assert_eq!(read(gpu, &target)?, expected.map(u32::from_le_bytes));
    println!("4 pixels are right");
    Ok(())
}

/// `resources` has what the argument buffer refers to, by field.
fn draw(
    gpu: &Gpu,
    target: &ProtocolObject<dyn MTLTexture>,
    arguments: &ProtocolObject<dyn MTLBuffer>,
    resources: &[(&str, &ProtocolObject<dyn MTLResource>)],
) -> Result<()> {
    let corner = |[u, v]: [f32; 2]| quad::Vertex { position: [2.0 * u - 1.0, 1.0 - 2.0 * v], uv: [u, v] };
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(corner);
    let (vertices, pipeline) = (gpu.buffer(bytemuck::bytes_of(&corners))?, pipeline(gpu)?);
    let pass = MTLRenderPassDescriptor::new();
    // SAFETY: attachment 0 always exists.
    let attachment = unsafe { pass.colorAttachments().objectAtIndexedSubscript(0) };
    attachment.setTexture(Some(target));
    attachment.setStoreAction(MTLStoreAction::Store);
    gpu.submit(|commands| {
        let encoder = commands.renderCommandEncoderWithDescriptor(&pass).ok_or("no encoder")?;
        encoder.setRenderPipelineState(&pipeline);
        for resident in quad::metal::SET0_RESIDENT {
            let (_, resource) = resources.iter().find(|(field, _)| *field == resident.field).ok_or(resident.field)?;
            let stages = MTLRenderStages(resident.stages.bits().into());
            encoder.useResource_usage_stages(resource, MTLResourceUsage(resident.usage as usize), stages);
        }
        // SAFETY: the slots are the program's, and the buffers hold its types.
        unsafe {
            encoder.setVertexBuffer_offset_atIndex(Some(&vertices), 0, quad::metal::VERTEX_BUFFER);
            encoder.setFragmentBuffer_offset_atIndex(Some(arguments), 0, quad::metal::SET0_BUFFER);
            encoder.drawPrimitives_vertexStart_vertexCount(MTLPrimitiveType::TriangleStrip, 0, corners.len());
        }
        encoder.endEncoding();
        Ok(())
    })
}

fn pipeline(gpu: &Gpu) -> Result<Object<dyn MTLRenderPipelineState>> {
    let descriptor = MTLRenderPipelineDescriptor::new();
    descriptor.setVertexFunction(Some(&*gpu.function(
        &quad::VERTEX,
        quad::VERTEX.msl_entry_point_for_triangles,
        &[],
    )?));
    descriptor.setFragmentFunction(Some(&*gpu.function(&quad::FRAGMENT, quad::FRAGMENT.msl_entry_point, &[])?));
    descriptor.setVertexDescriptor(Some(&gpu::vertex_descriptor(quad::Vertex::LAYOUT, quad::metal::VERTEX_BUFFER)));
    // SAFETY: attachment 0 always exists.
    unsafe { descriptor.colorAttachments().objectAtIndexedSubscript(0) }.setPixelFormat(FORMAT);
    Ok(gpu.device.newRenderPipelineStateWithDescriptor_error(&descriptor)?)
}

fn texture(gpu: &Gpu) -> Result<Object<dyn MTLTexture>> {
    // SAFETY: the size is within every device's limits.
    let descriptor = unsafe {
        MTLTextureDescriptor::texture2DDescriptorWithPixelFormat_width_height_mipmapped(
            FORMAT,
            SIZE.width,
            SIZE.height,
            false,
        )
    };
    descriptor.setUsage(MTLTextureUsage::ShaderRead | MTLTextureUsage::RenderTarget);
    Ok(gpu.device.newTextureWithDescriptor(&descriptor).ok_or("no texture")?)
}

fn read(gpu: &Gpu, texture: &ProtocolObject<dyn MTLTexture>) -> Result<Vec<u32>> {
    let buffer = gpu.buffer(&[0; ROW_BYTES * SIZE.height])?;
    gpu.submit(|commands| {
        let encoder = commands.blitCommandEncoder().ok_or("no encoder")?;
        // SAFETY: the buffer holds the whole texture.
        unsafe {
            encoder.copyFromTexture_sourceSlice_sourceLevel_sourceOrigin_sourceSize_toBuffer_destinationOffset_destinationBytesPerRow_destinationBytesPerImage(
                texture, 0, 0, ORIGIN, SIZE, &buffer, 0, ROW_BYTES, 0,
            );
        }
        encoder.endEncoding();
        Ok(())
    })?;
    Ok(gpu::contents(&buffer))
}
