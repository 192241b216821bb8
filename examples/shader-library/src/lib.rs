//! Tone-mapping curves. A dependent's shaders get them with `#include <shader_library/tone_map.glsl>`.

/// What the GLSL function of this name computes for one channel.
pub fn reinhard(light: f32) -> f32 {
    light / (1.0 + light)
}

/// What the GLSL function of this name computes for one channel.
pub fn film(light: f32) -> f32 {
    1.0 - (-light).exp()
}
