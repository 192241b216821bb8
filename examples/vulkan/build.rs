//! Compiles everything under `shaders/`.

fn main() {
    shaderx_build::build();
}
