//! All that differs between the supported releases of wgpu.

use std::borrow::Cow;

#[cfg(wgpu = "29")]
pub use wgpu_29 as wgpu;
#[cfg(wgpu = "30")]
pub use wgpu_30 as wgpu;
#[cfg(wgpu = "31")]
pub use wgpu_31 as wgpu;

use super::limits::StageCounts;
#[cfg(not(wgpu = "29"))]
use super::limits::raise;

/// An element of `VertexState::buffers`. `.into()` makes one from a layout.
#[cfg(wgpu = "29")]
pub(super) type VertexSlot = wgpu::VertexBufferLayout<'static>;
#[cfg(not(wgpu = "29"))]
pub(super) type VertexSlot = Option<wgpu::VertexBufferLayout<'static>>;

/// The view of a mapped buffer. There is none if the buffer could not be made, and the device has then reported why.
#[cfg(wgpu = "29")]
pub(super) fn mapped<View>(view: View) -> Option<View> {
    Some(view)
}

#[cfg(not(wgpu = "29"))]
pub(super) fn mapped<View>(view: Result<View, wgpu::MapRangeError>) -> Option<View> {
    view.ok()
}

/// The WGSL as this release takes it.
pub(super) fn loadable(mut wgsl: &str) -> Cow<'_, str> {
    // Browsers demand this directive, and native wgpu refuses it.
    if cfg!(not(target_family = "wasm")) {
        wgsl = wgsl.strip_prefix("enable subgroups;").unwrap_or(wgsl);
    }
    // It has binding arrays without one.
    if cfg!(wgpu = "29") { wgsl.replace("enable wgpu_binding_array;", "").into() } else { wgsl.into() }
}

/// Raises the limits that not every release has.
#[allow(unused_variables, reason = "the oldest release has none of them")]
pub(super) fn raise_newer_limits(
    limits: &mut wgpu::Limits,
    groups: u32,
    vertex_buffers: u32,
    [vertex, fragment, compute]: &[StageCounts; 3],
) {
    #[cfg(not(wgpu = "29"))]
    {
        raise(&mut limits.max_bind_groups_plus_vertex_buffers, groups + vertex_buffers);
        let all = |stage: &StageCounts| stage.uniform_buffers + stage.storage_buffers + stage.acceleration_structures;
        let buffers = (all(vertex) + vertex_buffers).max(all(fragment)).max(all(compute));
        raise(&mut limits.max_buffers_and_acceleration_structures_per_shader_stage, buffers);
    }
    #[cfg(wgpu = "31")]
    {
        raise(&mut limits.max_storage_buffers_in_vertex_stage, vertex.storage_buffers);
        raise(&mut limits.max_storage_buffers_in_fragment_stage, fragment.storage_buffers);
        raise(&mut limits.max_storage_textures_in_vertex_stage, vertex.storage_textures);
        raise(&mut limits.max_storage_textures_in_fragment_stage, fragment.storage_textures);
    }
}
