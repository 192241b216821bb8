//! What the build says about the Rust types of a package: warnings, and settings that do not fit.

use shaderx_build::Builder;

use crate::project::Project;
use crate::{VERTEX, assert_has};

fn with_camera(members: &str) -> String {
    format!(
        "#version 450\nstruct Camera {{ {members} }};\n\
         layout(binding = 0) buffer Cameras {{ Camera all[]; }};\nvoid main() {{}}\n"
    )
}

#[test]
fn two_layouts_of_one_name_in_a_folder_are_shown_in_every_build() {
    let files = [
        ("shaders/a.comp", &*with_camera("vec3 eye; float zoom;")),
        ("shaders/b.comp", &with_camera("float zoom; vec3 eye;")),
        ("shaders/other/c.comp", &with_camera("int unrelated;")),
    ];
    let project = Project::new("app", "", &files);
    for _ in 0..2 {
        let warnings = project.build_with(Builder::new()).unwrap().warnings;
        let a = "in `shaders/a`: { eye: vec3<f32> at 0, zoom: f32 at 12 }";
        assert_has(
            &warnings[0].message,
            &["`Camera` has different layouts", a, "in `shaders/b`: { zoom: f32 at 0, eye: vec3<f32> at 16 }"],
        );
        assert!(!format!("{warnings:?}").contains("unrelated"));
    }
    project.write("shaders/b.comp", files[0].1);
    assert_eq!(project.build_with(Builder::new()).unwrap().warnings, []);
}

#[test]
fn settings_for_types_must_name_structs_and_paths() {
    let project = Project::new("app", "", &[("shaders/a.comp", &with_camera("float zoom;"))]);
    let cases = [
        ("types.Camra = \"crate::Camera\"", "the nearest is `Camera`"),
        ("types.Camera = \"Camera\"", "no path to a type"),
        ("types.Camera = \"u8; fn escaped() {}\"", "no path to a type"),
        ("types.Cameras = \"crate::Cameras\"", "ends in the runtime-sized array `all`"),
        ("derives = [\"Hash)] fn escaped() {} #[derive(Eq\"]", "no path to a derive macro"),
        ("vectors = \"nalgebra\"", "unknown value `nalgebra`"),
    ];
    for (settings, message) in cases {
        project.set(settings);
        assert_has(&project.build_errors(), &[message]);
    }
}

#[test]
fn rustc_checks_the_apps_own_type_and_needs_no_wgpu_for_the_bindings() {
    let app = |fields: &str| {
        format!(
            "mod a {{ shaderx::include_shader!(\"shaders/a\"); }}
            #[derive(Clone, Copy)] #[repr(C)] pub struct Camera {{ {fields} }}
            unsafe impl shaderx::bytemuck::Zeroable for Camera {{}}
            unsafe impl shaderx::bytemuck::Pod for Camera {{}}
            fn main() {{ println!(\"{{:?}} {{}}\", a::PROGRAM.layout.sets, a::Cameras::size_for(2)); }}"
        )
    };
    let files = [("shaders/a.comp", &*with_camera("vec3 eye; float zoom;"))];
    let project = Project::new("own_types", "types.Camera = \"crate::Camera\"", &files);
    let cases = [
        ("zoom: f32, eye: [f32; 3]", "::Camera.eye` is at offset 4, but the shader's `Camera` puts it at offset 0"),
        ("eye: [f32; 3], zoom: u32", "::Camera.zoom` is `u32`, but the shader's `Camera` has `f32`"),
        ("eye: [f32; 3], zoom: f32, more: f32", "has size 20, but the shader's `Camera` gives it size 16"),
        ("eye: [f32; 3], scale: f32", "no field `zoom`"),
    ];
    for (fields, message) in cases {
        project.write("src/main.rs", app(fields));
        assert_has(&project.cargo("build").stderr, &[message]);
    }
    project.write("src/main.rs", app("eye: [f32; 3], zoom: f32"));
    assert_has(
        &project.cargo("run").success(),
        &["number: 0", "name: \"Cameras\"", "StorageBuffer { min_size: 16", " 32\n"],
    );
}

#[test]
fn a_shared_vertex_layout_follows_its_owner_and_must_have_each_attribute() {
    let mesh =
        VERTEX.replace("layout(location = 0) out", "layout(location = 1) in vec4 extra;\nlayout(location = 0) out");
    let files = [("shaders/depth.vert", VERTEX), ("shaders/mesh.vert", &mesh)];
    let setting = "shaders.\"shaders/*\".vertex-layout = \"shaders/mesh\"";
    let project = Project::new("app", setting, &files);
    let stride = |stride: u32| {
        project.build();
        assert_has(&project.code("depth", ".rs")[0], &[&format!("vertex_stride: {stride},")]);
    };
    stride(28);
    project.edit("shaders/mesh.vert", "vec4 extra", "float extra");
    stride(16);
    project.set(&format!("{setting}\nshaders.\"shaders/mesh\".attributes.position.format = \"float16x4\""));
    stride(12);

    project.write(
        "shaders/depth.vert",
        VERTEX.replace("(location = 0) in vec3 position", "(location = 1) in vec3 place").replace("position", "place"),
    );
    assert_has(&project.build_errors(), &["depth.vert", "`shaders/mesh` has no attribute for `place: vec3<f32>`"]);
    project.set(&setting.replace("= \"shaders/mesh", "= \"shaders/mash"));
    assert_has(&project.build_errors(), &["Cargo.toml:10", "the nearest is `shaders/mesh`"]);
}

#[test]
fn a_comment_on_a_member_documents_its_field_in_every_language() {
    let glsl =
        "#version 450\n#include \"camera.h\"\nlayout(binding = 0) buffer B { Camera camera; int n; };\nvoid main() {}";
    let hlsl = "#include \"camera.h\"\nRWStructuredBuffer<Camera> all;\n[numthreads(1, 1, 1)] void main() { all[0].zoom = 1; }";
    let wgsl = "struct Camera {\n    // Not below [0].\n    zoom: f32,\n}\n@group(0) @binding(0) var<uniform> camera: Camera;\n\
        @compute @workgroup_size(1) fn main() {}";
    let header = "struct Camera {\n    float zoom; // Not below [0].\n};\n";
    let files =
        [("shaders/camera.h", header), ("shaders/a.comp", glsl), ("shaders/b.hlsl", hlsl), ("shaders/c.wgsl", wgsl)];
    let project = Project::new("app", "", &files);
    project.build();
    for program in ["a", "b", "c"] {
        assert_has(
            &project.code(program, ".rs")[0],
            &["/// Not below \\[0\\].\n    ///\n    /// `zoom: f32`, at offset 0."],
        );
    }
}
