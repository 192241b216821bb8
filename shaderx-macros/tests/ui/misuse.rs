use shaderx::ShaderLayout;

#[derive(ShaderLayout)]
#[layout(std140)]
struct NoRepr(f32);

#[derive(ShaderLayout)]
#[repr(C)]
struct NoRule(f32);

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std150)]
struct UnknownRule(f32);

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430)]
struct Generic<T>(T);

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430)]
enum Enum {
    A,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430)]
struct UnknownType {
    name: String,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430)]
struct UnknownHint(#[layout(vector)] [f32; 2]);

fn main() {}
