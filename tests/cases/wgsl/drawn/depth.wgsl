@group(0) @binding(0) var shadow: texture_depth_2d_array;
@group(0) @binding(1) var compare: sampler_comparison;
@group(0) @binding(2) var depths: texture_depth_2d;

@vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2(f32(index & 1), f32((index >> 1) & 1)) * 4 - 1, 0.5, 1);
}

@fragment fn compares(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let uv = position.xy / 32;
    let four = textureGatherCompare(shadow, compare, uv, 1, uv.x);
    return vec4(
        textureSampleCompare(shadow, compare, uv, 1, uv.y),
        textureSampleCompareLevel(shadow, compare, uv, 0u, uv.x, vec2(1, 0)),
        dot(four, vec4(0.5, 0.25, 0.125, 0.0625)),
        textureLoad(depths, vec2i(position.xy) & vec2(1), 0),
    );
}
