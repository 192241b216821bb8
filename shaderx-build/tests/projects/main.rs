//! Real packages on disk, built in this process, by Cargo and by the command line.
#![cfg(unix)]

mod cargo;
mod cli;
mod diagnostics;
mod discovery;
mod generated;
mod hlsl;
mod host_types;
mod incremental;
mod metallib;
mod names;
mod neighbours;
mod opengl;
mod project;
mod publishing;
mod readme;
mod reload;
mod robustness;
mod settings;
mod variants;
mod vulkan;
mod wesl;

const VERTEX: &str = "#version 450
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;
void main() { uv = position.xy; gl_Position = vec4(position, 1.0); }
";

const FRAGMENT: &str = "#version 450
layout(binding = 0) uniform Scene { vec3 tint; float exposure; mat3 grade; } scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = vec4(scene.grade * scene.tint * scene.exposure, uv.x); }
";

const WGSL: &str = "@group(0) @binding(0) var<storage, read_write> word: u32;
@compute @workgroup_size(1) fn main() { word = 7001u; }
";

/// A compute shader that stores `VALUE`, with `header` from its second line on.
fn storing_value(header: &str) -> String {
    format!("#version 450\n{header}\nlayout(binding = 0) buffer B {{ uint word; }};\nvoid main() {{ word = VALUE; }}\n")
}

/// A compute shader that stores `value`, which can then be looked for in its code.
fn storing(value: u32) -> String {
    storing_value(&format!("#define VALUE {value}u"))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
