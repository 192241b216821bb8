shaderx::include_shader!("shaders/lit");

fn main() {}
