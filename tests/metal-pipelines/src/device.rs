//! Pipelines from a library alone, with no reflection of ours.

use std::ptr::NonNull;

use dispatch2::DispatchData;
use objc2::rc::Retained;
use objc2::runtime::ProtocolObject;
use objc2_foundation::NSString;
use objc2_metal::*;

// `MTLCreateSystemDefaultDevice` finds no device without it.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {}

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Function = Retained<ProtocolObject<dyn MTLFunction>>;

/// The last buffer slot, which a shader's own buffers reach last.
const VERTEX_SLOT: usize = 30;

pub struct Device(Retained<ProtocolObject<dyn MTLDevice>>);

impl Device {
    pub fn new() -> Result<Self> {
        Ok(Self(MTLCreateSystemDefaultDevice().ok_or("there is no Metal device")?))
    }

    /// Returns how many it made. A fragment function needs a partner, and is only specialized.
    pub fn make_pipelines(&self, library: &[u8]) -> Result<usize> {
        let library = self.0.newLibraryWithData_error(&DispatchData::from_bytes(library))?;
        let mut count = 0;
        for name in library.functionNames() {
            let function = specialized(&library, &name)?;
            match function.functionType() {
                MTLFunctionType::Kernel => drop(self.0.newComputePipelineStateWithFunction_error(&function)?),
                MTLFunctionType::Vertex => {
                    drop(self.0.newRenderPipelineStateWithDescriptor_error(&depth_only(&function))?);
                }
                _ => continue,
            }
            count += 1;
        }
        Ok(count)
    }
}

/// A constant without a default gets the bits of 1.
fn specialized(library: &ProtocolObject<dyn MTLLibrary>, name: &NSString) -> Result<Function> {
    let values = MTLFunctionConstantValues::new();
    let declared = library.newFunctionWithName(name).ok_or("a listed function is missing")?;
    for constant in declared.functionConstantsDictionary().objects().filter(|constant| constant.required()) {
        // SAFETY: no scalar is wider than this value.
        unsafe {
            values.setConstantValue_type_atIndex(NonNull::from(&1_u64).cast(), constant.r#type(), constant.index())
        };
    }
    Ok(library.newFunctionWithName_constantValues_error(name, &values)?)
}

fn depth_only(function: &Function) -> Retained<MTLRenderPipelineDescriptor> {
    let vertices = MTLVertexDescriptor::new();
    for attribute in function.vertexAttributes().iter().flatten() {
        // SAFETY: the index is one that Metal's compiler took, and the slot is within its limit.
        unsafe {
            let entry = vertices.attributes().objectAtIndexedSubscript(attribute.attributeIndex());
            entry.setFormat(format_for(attribute.attributeType()));
            entry.setBufferIndex(VERTEX_SLOT);
            vertices.layouts().objectAtIndexedSubscript(VERTEX_SLOT).setStride(16);
        }
    }
    let descriptor = MTLRenderPipelineDescriptor::new();
    descriptor.setVertexFunction(Some(function));
    descriptor.setVertexDescriptor(Some(&vertices));
    descriptor.setDepthAttachmentPixelFormat(MTLPixelFormat::Depth32Float);
    // SAFETY: any class is valid. A function that chooses a layer needs one, and only this one allows a point size.
    unsafe { descriptor.setInputPrimitiveTopology(MTLPrimitiveTopologyClass::Point) };
    descriptor
}

/// Metal fills in and drops components, but converts no integer to another kind.
fn format_for(ty: MTLDataType) -> MTLVertexFormat {
    let is_among = |first: MTLDataType| (first.0..first.0 + 4).contains(&ty.0);
    if is_among(MTLDataType::Int) {
        MTLVertexFormat::Int4
    } else if is_among(MTLDataType::UInt) {
        MTLVertexFormat::UInt4
    } else if is_among(MTLDataType::Short) || is_among(MTLDataType::Char) {
        MTLVertexFormat::Char4
    } else if is_among(MTLDataType::UShort) || is_among(MTLDataType::UChar) {
        MTLVertexFormat::UChar4
    } else {
        MTLVertexFormat::Float4
    }
}
