use shaderx::ShaderLayout;

mod lit {
    use shaderx::host::{Matrix, PaddedArray, Padding, plain_struct};

    #[derive(Clone, Copy)]
    #[repr(C)]
    pub struct Scene {
        pub near: f32,
        pub far: f32,
        pub _pad0: Padding<8>,
        pub view: Matrix<f32, 4, 4, 1, 4, 16>,
        pub weights: PaddedArray<f32, 2, 16, [u32; 8]>,
    }

    plain_struct!(Scene, size 112 { near: 0, far: 4, _pad0: 8, view: 16, weights: 80 });
}

type RowMajor = shaderx::host::Matrix<f32, 4, 4, 1, 4, 16>;

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = lit::Scene)]
struct Misplaced {
    near: f32,
    far: f32,
    view: RowMajor,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = lit::Scene)]
struct Swapped {
    far: f32,
    near: f32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = lit::Scene)]
struct OtherType {
    near: u32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = lit::Scene)]
struct Transposed {
    near: f32,
    far: f32,
    view: glam::Mat4,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = lit::Scene)]
struct Stride {
    near: f32,
    far: f32,
    _pad: [u32; 2],
    view: RowMajor,
    weights: [f32; 2],
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = lit::Scene)]
struct Missing {
    near: f32,
    far: f32,
}

fn main() {}
