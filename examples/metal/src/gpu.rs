//! The glue between what shaderx generates and Metal's objects.

use std::ffi::c_void;
use std::ptr::NonNull;

use dispatch2::DispatchData;
use objc2::rc::Retained;
use objc2::runtime::{NSObject, ProtocolObject};
use objc2_foundation::{NSMutableDictionary, NSString};
use objc2_metal::*;
use shaderx::host::{Constant, Stage, VertexBuffer};

// `MTLCreateSystemDefaultDevice` finds no device without it.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {}

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
pub type Object<P> = Retained<ProtocolObject<P>>;

pub struct Gpu {
    pub device: Object<dyn MTLDevice>,
    queue: Object<dyn MTLCommandQueue>,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let device = MTLCreateSystemDefaultDevice().ok_or("there is no Metal device")?;
        Ok(Self { queue: device.newCommandQueue().ok_or("no command queue")?, device })
    }

    /// `stage` must be specialized with the same constants.
    pub fn compute_pipeline<W: Copy>(
        &self,
        stage: &Stage<W>,
        constants: &[Constant],
    ) -> Result<Object<dyn MTLComputePipelineState>> {
        let descriptor = MTLComputePipelineDescriptor::new();
        descriptor.setComputeFunction(Some(&*self.function(stage, stage.msl_entry_point, constants)?));
        descriptor.setMaxTotalThreadsPerThreadgroup(stage.max_total_threads_per_threadgroup());
        Ok(self.device.newComputePipelineStateWithDescriptor_options_reflection_error(
            &descriptor,
            MTLPipelineOption::None,
            None,
        )?)
    }

    /// A stage's function of this name with these constants. It is compiled now, unless the build has done that.
    pub fn function<W: Copy>(
        &self,
        stage: &Stage<W>,
        name: &str,
        constants: &[Constant],
    ) -> Result<Object<dyn MTLFunction>> {
        let (values, macros) = (MTLFunctionConstantValues::new(), NSMutableDictionary::<NSString, NSObject>::new());
        for constant in constants {
            match (constant.value, constant.msl_macro) {
                (None, _) => {}
                (Some(value), Some(name)) => {
                    macros.insert(&*NSString::from_str(name), &NSString::from_str(&value.to_string()));
                }
                // SAFETY: the bytes are those of a value of this data type.
                (Some(value), None) => unsafe {
                    let ty = MTLDataType(value.metal_data_type());
                    values.setConstantValue_type_atIndex(pointer(value.bytes()), ty, constant.id as usize);
                },
            }
        }
        let library = match stage.specialized(constants).metallib {
            Some(library) => self.device.newLibraryWithData_error(&DispatchData::from_static_bytes(library))?,
            None => self.compile(stage, &macros)?,
        };
        Ok(library.newFunctionWithName_constantValues_error(&NSString::from_str(name), &values)?)
    }

    fn compile<W>(
        &self,
        stage: &Stage<W>,
        macros: &NSMutableDictionary<NSString, NSObject>,
    ) -> Result<Object<dyn MTLLibrary>> {
        let options = MTLCompileOptions::new();
        let (major, minor) = stage.msl_version;
        options.setLanguageVersion(MTLLanguageVersion(usize::from(major) << 16 | usize::from(minor)));
        #[expect(deprecated, reason = "`mathMode` needs macOS 15")]
        options.setFastMathEnabled(stage.msl_options.fast_math);
        options.setPreserveInvariance(stage.msl_options.preserve_invariance);
        // SAFETY: the values are strings.
        unsafe { options.setPreprocessorMacros(Some(macros)) };
        Ok(self.device.newLibraryWithSource_options_error(&NSString::from_str(stage.msl), Some(&options))?)
    }

    pub fn buffer(&self, bytes: &[u8]) -> Result<Object<dyn MTLBuffer>> {
        let shared = MTLResourceOptions::StorageModeShared;
        // SAFETY: the pointer and the length are a slice's.
        Ok(unsafe { self.device.newBufferWithBytes_length_options(pointer(bytes), bytes.len(), shared) }
            .ok_or("no buffer")?)
    }

    /// Runs what `encode` records, and waits for it.
    pub fn submit(&self, encode: impl FnOnce(&ProtocolObject<dyn MTLCommandBuffer>) -> Result<()>) -> Result<()> {
        let commands = self.queue.commandBuffer().ok_or("no command buffer")?;
        encode(&commands)?;
        commands.commit();
        commands.waitUntilCompleted();
        commands.error().map_or(Ok(()), |error| Err(error.into()))
    }
}

pub fn pointer(bytes: &[u8]) -> NonNull<c_void> {
    NonNull::from(bytes).cast()
}

/// Copies out a buffer that the GPU has finished with.
pub fn contents(buffer: &ProtocolObject<dyn MTLBuffer>) -> Vec<u32> {
    // SAFETY: the buffer is shared, aligned to a page, and this long.
    unsafe { std::slice::from_raw_parts(buffer.contents().cast().as_ptr(), buffer.length() / 4) }.to_vec()
}

pub fn size([width, height, depth]: [u32; 3]) -> MTLSize {
    MTLSize { width: width as usize, height: height as usize, depth: depth as usize }
}

pub fn vertex_descriptor(buffer: VertexBuffer, slot: usize) -> Retained<MTLVertexDescriptor> {
    let descriptor = MTLVertexDescriptor::new();
    // SAFETY: shaderx keeps locations and slots within Metal's limits.
    unsafe {
        for attribute in buffer.attributes {
            let entry = descriptor.attributes().objectAtIndexedSubscript(attribute.location as usize);
            entry.setFormat(MTLVertexFormat(attribute.format.metal()));
            entry.setOffset(attribute.offset as usize);
            entry.setBufferIndex(slot);
        }
        let layout = descriptor.layouts().objectAtIndexedSubscript(slot);
        layout.setStride(buffer.stride as usize);
        if buffer.per_instance {
            layout.setStepFunction(MTLVertexStepFunction::PerInstance);
        }
    }
    descriptor
}
