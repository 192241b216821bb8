//! Compiles the shaders.

fn main() {
    shaderx_build::build();
}
