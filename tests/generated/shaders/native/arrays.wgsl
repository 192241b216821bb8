enable wgpu_binding_array;
#import total

@group(1) @binding(0) var maps: binding_array<texture_2d<f32>, 3>;
@group(1) @binding(1) var samplers: binding_array<sampler, 1>;

@compute @workgroup_size(1)
fn main() {
    total.sum = textureDimensions(maps[2]).x + u32(textureSampleLevel(maps[0], samplers[0], vec2(0), 0).x);
}
