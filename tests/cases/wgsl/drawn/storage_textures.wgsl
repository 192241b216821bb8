@group(0) @binding(0) var source: texture_storage_2d_array<rgba8unorm, read>;
@group(0) @binding(1) var copy: texture_storage_3d<rgba8unorm, write>;
@group(0) @binding(2) var counts: texture_storage_2d<r32uint, read_write>;

@compute @workgroup_size(2, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(copy, vec3(id.xy, 1), textureLoad(source, id.yx, 1).wzyx);
    textureStore(counts, vec2i(id.xy), textureLoad(counts, id.xy) + textureDimensions(copy).z + textureNumLayers(source));
}
