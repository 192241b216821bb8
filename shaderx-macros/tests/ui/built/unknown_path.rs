shaderx::include_shader!("shaders/lti");
shaderx::include_shader!("blur.comp");
shaderx::include_shader!("../shaders/post");
shaderx::include_shader!(lit);

fn main() {}
