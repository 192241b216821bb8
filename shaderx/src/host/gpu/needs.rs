//! What a program needs of a device.

use wgpu::{
    BindGroupLayoutEntry, BindingType, BufferBindingType, Features, Limits, ShaderStages, StorageTextureAccess,
    TextureFormatFeatureFlags,
};

use crate::host::Program;

impl Program {
    /// The features that a device needs for this program.
    pub fn required_features(&self) -> Features {
        let bindings = self.entries().map(binding_features);
        self.layout.features.iter().copied().chain(bindings).fold(Features::empty(), Features::union)
    }

    /// Raises `limits` to what this program's bindings, attributes and default workgroup size need.
    pub fn required_limits(&self, mut limits: Limits) -> Limits {
        let attributes = self.vertex.iter().flat_map(|stage| stage.vertex_buffers).flat_map(|buffer| buffer.attributes);
        let highest_binding = self.entries().map(|entry| entry.binding).max();
        let [x, y, z] = self.compute.map_or([0; 3], |stage| stage.workgroup_size);
        let invocations = x.saturating_mul(y).saturating_mul(z);
        // WGSL that asks for subgroup ids has its whole workgroup along one axis.
        let x = if self.layout.features.contains(&Features::SUBGROUP) { invocations } else { x };
        let needs = [
            (&mut limits.max_bind_groups, self.set_count()),
            (&mut limits.max_bindings_per_bind_group, highest_binding.map_or(0, |binding| binding.saturating_add(1))),
            (&mut limits.max_immediate_size, self.layout.immediate_size),
            (&mut limits.max_vertex_attributes, attributes.map(|attribute| attribute.location + 1).max().unwrap_or(0)),
            (&mut limits.max_compute_workgroup_size_x, x),
            (&mut limits.max_compute_workgroup_size_y, y),
            (&mut limits.max_compute_workgroup_size_z, z),
            (&mut limits.max_compute_invocations_per_workgroup, invocations),
        ];
        for (limit, need) in needs {
            *limit = need.max(*limit);
        }
        for stage in [ShaderStages::VERTEX, ShaderStages::FRAGMENT, ShaderStages::COMPUTE] {
            self.raise_binding_counts(stage, &mut limits);
        }
        limits
    }

    fn raise_binding_counts(&self, stage: ShaderStages, limits: &mut Limits) {
        let [mut uniforms, mut buffers, mut textures, mut images, mut samplers] = [0; 5];
        let [mut structures, mut elements, mut sampler_elements] = [0; 3];
        for entry in self.entries().filter(|entry| entry.visibility.contains(stage)) {
            match (entry.ty, entry.count) {
                (BindingType::Sampler(_), Some(len)) => sampler_elements += len.get(),
                (_, Some(len)) => elements += len.get(),
                (BindingType::Buffer { ty: BufferBindingType::Uniform, .. }, None) => uniforms += 1,
                (BindingType::Buffer { .. }, None) => buffers += 1,
                (BindingType::StorageTexture { .. }, None) => images += 1,
                (BindingType::Sampler(_), None) => samplers += 1,
                (BindingType::Texture { .. }, None) => textures += 1,
                (BindingType::AccelerationStructure { .. }, None) => structures += 1,
                // WebGPU counts its planes, and what converts their colours.
                (BindingType::ExternalTexture, None) => {
                    [textures, samplers, uniforms] = [textures + 4, samplers + 1, uniforms + 1]
                }
            }
        }
        let only_in = |own, count| if stage == own { count } else { 0 };
        let needs = [
            (&mut limits.max_binding_array_elements_per_shader_stage, elements + sampler_elements),
            (&mut limits.max_binding_array_sampler_elements_per_shader_stage, sampler_elements),
            (&mut limits.max_acceleration_structures_per_shader_stage, structures),
            (&mut limits.max_uniform_buffers_per_shader_stage, uniforms),
            (&mut limits.max_sampled_textures_per_shader_stage, textures),
            (&mut limits.max_samplers_per_shader_stage, samplers),
            (&mut limits.max_storage_buffers_per_shader_stage, buffers),
            (&mut limits.max_storage_buffers_in_vertex_stage, only_in(ShaderStages::VERTEX, buffers)),
            (&mut limits.max_storage_buffers_in_fragment_stage, only_in(ShaderStages::FRAGMENT, buffers)),
            (&mut limits.max_storage_textures_per_shader_stage, images),
            (&mut limits.max_storage_textures_in_vertex_stage, only_in(ShaderStages::VERTEX, images)),
            (&mut limits.max_storage_textures_in_fragment_stage, only_in(ShaderStages::FRAGMENT, images)),
        ];
        for (limit, need) in needs {
            *limit = need.max(*limit);
        }
    }

    fn entries(&self) -> impl Iterator<Item = &'static BindGroupLayoutEntry> {
        self.layout.groups.iter().flat_map(|group| group.entries)
    }
}

fn binding_features(entry: &BindGroupLayoutEntry) -> Features {
    let (writable, mut features) = match entry.ty {
        BindingType::Buffer { ty: BufferBindingType::Storage { read_only }, .. } => (!read_only, Features::empty()),
        BindingType::StorageTexture { access, format, .. } => {
            (access != StorageTextureAccess::ReadOnly, storage_format_features(format, access))
        }
        BindingType::ExternalTexture => (false, Features::EXTERNAL_TEXTURE),
        _ => (false, Features::empty()),
    };
    if writable && entry.visibility.contains(ShaderStages::VERTEX) {
        features |= Features::VERTEX_WRITABLE_STORAGE;
    }
    features
}

fn storage_format_features(format: wgpu::TextureFormat, access: StorageTextureAccess) -> Features {
    let needed = match access {
        StorageTextureAccess::ReadOnly => TextureFormatFeatureFlags::STORAGE_READ_ONLY,
        StorageTextureAccess::WriteOnly => TextureFormatFeatureFlags::STORAGE_WRITE_ONLY,
        _ => TextureFormatFeatureFlags::STORAGE_READ_WRITE,
    };
    let mut features = format.required_features();
    features.set(Features::BGRA8UNORM_STORAGE, format == wgpu::TextureFormat::Bgra8Unorm);
    let guaranteed = format.guaranteed_format_features(features).flags.contains(needed);
    features.set(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES, !guaranteed);
    features
}
