@group(0) @binding(0) var flat: texture_2d<f32>;
@group(0) @binding(1) var layers: texture_2d_array<f32>;
@group(0) @binding(2) var volume: texture_3d<f32>;
@group(0) @binding(3) var cubes: texture_cube_array<f32>;
@group(0) @binding(4) var plain: sampler;

struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn corner(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2(f32(index & 1), f32((index >> 1) & 1)) * 2;
    return Varyings(vec4(uv * 2 - 1, 0.5, 1), uv);
}

fn through_parameters(texture: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f {
    return textureSample(texture, how, uv, vec2(1, -2));
}

@fragment fn implicit_level(in: Varyings) -> @location(0) vec4f {
    return through_parameters(flat, plain, in.uv) + textureSample(layers, plain, in.uv, 1u) / 2
        + textureSampleBias(volume, plain, in.uv.xyx, in.uv.y) / 4;
}

@fragment fn explicit_level(in: Varyings) -> @location(0) vec4f {
    return textureSampleLevel(cubes, plain, vec3(in.uv - 0.5, 0.3), 1, 1.0)
        + textureSampleGrad(layers, plain, in.uv, 1, vec2(0.4, 0), vec2(0, 0.1)) / 2
        + textureSampleBaseClampToEdge(flat, plain, in.uv * 1.5 - 0.25) / 4;
}

@fragment fn gathers(in: Varyings) -> @location(0) vec4f {
    return textureGather(2, layers, plain, in.uv, 1, vec2(-1, 1)) + textureGather(0, flat, plain, in.uv) / 2;
}

@fragment fn loads_and_sizes(in: Varyings) -> @location(0) vec4f {
    let texel = vec2u(in.position.xy) % textureDimensions(layers, 1);
    let counts = vec4(textureNumLayers(cubes), textureNumLevels(flat), textureDimensions(flat).y, textureDimensions(volume, 1).z);
    return textureLoad(layers, texel, 1, 1u) + textureLoad(flat, vec2i(texel), 0) / 2 + vec4f(counts) / 32;
}

@fragment fn goes_on_after_discard(in: Varyings) -> @location(0) vec4f {
    if (u32(in.position.x) & 1) == 0 { discard; }
    return vec4(dpdxFine(in.uv * in.uv), fwidth(in.uv)) * 8;
}
