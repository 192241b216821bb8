//! Tells dependents where `include/` is.

fn main() {
    shaderx_build::build();
}
