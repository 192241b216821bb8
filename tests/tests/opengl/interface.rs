//! What the host sees of an OpenGL program.

use shaderx::compiler::model::{Member, Program, ResourceKind, Role, Type, Varying};
use shaderx::compiler::{self, Module, Options, Target};
use shaderx_tests::{opengl, shader};

use crate::{build, build_case, read_with};

/// Each resource that is not a split sampler, as `name binding`.
fn bindings(program: &Program) -> Vec<String> {
    let resources = program.interface.resources.iter().filter(|resource| resource.role != Role::SplitSampler);
    resources.map(|resource| format!("{} {}", resource.name, resource.binding)).collect()
}

fn members<'p>(program: &'p Program, block: &str) -> &'p [Member] {
    let resource = program.interface.resources.iter().find(|resource| resource.name == block).expect(block);
    let ResourceKind::Buffer { ty: Type::Struct(block), .. } = &resource.kind else { panic!("{resource:?}") };
    &block.members
}

fn offsets(program: &Program, block: &str) -> Vec<String> {
    members(program, block).iter().map(|member| format!("{} {}", member.name, member.offset)).collect()
}

fn locations(varyings: &[Varying]) -> Vec<String> {
    varyings.iter().map(|varying| format!("{} {}", varying.name, varying.location)).collect()
}

const VERTEX: &str = "uniform float time; uniform mat3 turn; uniform vec3 spare;
    attribute vec3 position; void main() { gl_Position = vec4(turn * position, time); }";
const FRAGMENT: &str = "uniform float gains[2], time; uniform vec2 tint; uniform sampler2D idle, image;
    void main() { gl_FragColor = texture2D(image, tint) * gains[1] * time; }";

#[test]
fn the_loose_uniforms_of_all_stages_are_one_block_in_std140() {
    for files in [[("a.vs", VERTEX), ("a.fs", FRAGMENT)], [("a.fs", FRAGMENT), ("a.vs", VERTEX)]] {
        let program = build(&files);
        assert_eq!(bindings(&program), ["uniforms 0", "idle 1", "image 2"]);
        assert_eq!(offsets(&program, "uniforms"), ["time 0", "turn 16", "spare 64", "gains 80", "tint 112"]);
    }
}

#[test]
fn inactive_uniforms_leave_the_code_and_keep_their_place() {
    let program = build(&[("a.vs", VERTEX), ("a.fs", FRAGMENT)]);
    let fewer =
        build(&[("a.vs", VERTEX), ("a.fs", &FRAGMENT.replace("texture2D(image, tint) * gains[1]", "vec4(1.0)"))]);
    assert_eq!((bindings(&fewer), members(&fewer, "uniforms")), (bindings(&program), members(&program, "uniforms")));
    for target in [Target::Wgsl, Target::Msl] {
        let text = |program: &Program, module: usize| shader::text(&program.code[module], target).unwrap().clone();
        assert!(text(&program, 0).contains("turn") && !text(&program, 0).contains("spare"), "{}", text(&program, 0));
        assert!(text(&program, 1).contains("gains") && !text(&program, 1).contains("idle"), "{}", text(&program, 1));
        assert!(["gains", "tint", "image"].iter().all(|name| !text(&fewer, 1).contains(name)), "{}", text(&fewer, 1));
    }
}

#[test]
fn initial_values_are_in_the_reflection() {
    let program = build_case(&["initial_values.frag"]);
    let initial =
        |name: &str| members(&program, "uniforms").iter().find(|member| member.name == name).unwrap().initial.clone();
    let floats = |values: &[f32]| Some(bytemuck::cast_slice(values).to_vec());
    assert_eq!((initial("gain"), initial("bias"), initial("whole")), (floats(&[1.5]), None, floats(&[2.0])));
    assert_eq!(initial("weights"), floats(&[0.25, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.125]));
    // Mesa keeps its own values for those that have one here, so the pictures show that they are right.
    let with_values = members(&program, "uniforms").iter().filter(|member| member.initial.is_some());
    assert_eq!(with_values.count(), 9);

    let vertex = "#version 120\nuniform float gain; void main() { gl_Position = vec4(gain); }";
    let program = build(&[("a.vert", vertex), ("a.frag", "#version 120\nuniform float gain = 3.0; void main() {}")]);
    assert_eq!(members(&program, "uniforms")[0].initial, floats(&[3.0]));
}

#[test]
fn samplers_come_out_of_structs_under_their_path() {
    let program = build_case(&["samplers_in_structs.frag"]);
    let expected = [
        "uniforms 0",
        "material_maps_albedo 1",
        "material_maps_normals 2",
        "material_sky_ 3",
        "lights_shadow 4",
        "lights_cookies 5",
        "detail_albedo 6",
        "detail_normals 7",
    ];
    assert_eq!(bindings(&program), expected);
    assert_eq!(offsets(&program, "uniforms"), ["material 0", "lights 16", "material_sky 48"]);
}

#[test]
fn shared_and_packed_blocks_are_std140_and_such_storage_blocks_std430() {
    for layout in ["", "layout(shared)", "layout(packed)"] {
        let text = format!(
            "#version 430\n{layout} uniform U {{ float a[2]; float b; }};\n{layout} buffer S {{ float c[2]; float d; }};
            void main() {{ d = b; }}"
        );
        let program = build(&[("a.comp", &text)]);
        assert_eq!([offsets(&program, "U"), offsets(&program, "S")], [["a 0", "b 32"], ["c 0", "d 8"]], "{layout}");
    }
}

#[test]
fn a_written_binding_stays_unless_an_earlier_class_has_it() {
    let program = build_case(&["every_class_at_0.comp"]);
    assert_eq!(bindings(&program), ["Scene 0", "Shared 1", "uniforms 2", "source 64", "Sums 96", "target 112"]);
    let program = build_case(&["blocks_by_name.vert", "blocks_by_name.frag"]);
    assert_eq!(bindings(&program), ["camera 0", "heights 1", "lights 2", "colors 3"]);
}

#[test]
fn attributes_and_outputs_get_the_lowest_free_locations_in_order() {
    let vertex = "#version 330\nin vec2 unused; in mat2 turn; layout(location = 2) in vec4 position; in float size;
        void main() { gl_Position = position * size + turn[1].xyxy; }";
    let fragment = "#version 330\nout vec4 a; layout(location = 0) out vec4 b; out vec4 c;
        void main() { c = b = a = vec4(1.0); }";
    let program = build(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert_eq!(locations(&program.interface.entry_points[0].inputs), ["unused 0", "size 1", "position 2", "turn 3"]);
    assert_eq!(locations(&program.interface.entry_points[1].outputs), ["b 0", "a 1", "c 2"]);
}

#[test]
fn the_host_is_asked_only_for_what_the_code_reads() {
    let cases: [(&str, &str, bool, &[&str]); 9] = [
        ("", "gl_FragCoord.xyxy", false, &["render_target 997"]),
        ("", "vec4(gl_FragCoord.xzw, dFdy(gl_FragCoord.x))", false, &[]),
        ("", "vec4(gl_FrontFacing)", false, &[]),
        ("float uncalled() { return gl_FragCoord.y + gl_DepthRange.far; }", "vec4(1.0)", false, &[]),
        ("", "gl_FragCoord", true, &[]),
        ("layout(origin_upper_left) in vec4 gl_FragCoord;", "gl_FragCoord", false, &[]),
        ("layout(origin_upper_left) in vec4 gl_FragCoord;", "gl_FragCoord", true, &["render_target 997"]),
        ("", "vec4(gl_DepthRange.diff)", false, &["depth_range 996"]),
        ("uniform float height;", "vec4(gl_FragCoord.y / height)", false, &["uniforms 0", "render_target 997"]),
    ];
    for (declaration, value, flip_y, expected) in cases {
        let text = format!("#version 330\n{declaration}\nout vec4 color; void main() {{ color = {value}; }}");
        let options = shader::options(|options| options.flip_y = flip_y);
        let program = opengl::translate(&read_with(&[("a.frag", &text)], |_| {}).0, &options).unwrap();
        assert_eq!(bindings(&program), expected, "{text}");
    }
    let range = build_case(&["depth_range.frag"]);
    let initial: Vec<_> = members(&range, "depth_range").iter().map(|member| member.initial.clone()).collect();
    assert_eq!(initial, [None, Some(1_f32.to_le_bytes().to_vec())]);
}

/// Only Metal has points of a size, and no judge here draws one.
#[test]
fn the_point_coordinate_counts_from_the_top_of_the_picture() {
    let (sources, _folder) = read_with(&[("a.frag", "void main() { gl_FragColor = vec4(gl_PointCoord.y); }")], |_| {});
    for flip_y in [false, true] {
        let program = opengl::translate(&sources, &shader::options(|options| options.flip_y = flip_y)).unwrap();
        let metal = shader::text(&program.code[0], Target::Msl).unwrap();
        assert_eq!(metal.contains("1.0f - "), flip_y, "{metal}");
    }
}

#[test]
fn the_code_and_the_reflection_have_the_users_names() {
    let program = build_case(&["later_keywords.vert", "later_keywords.frag"]);
    assert_eq!(bindings(&program), ["uniforms 0", "texture 1", "textureLod 2"]);
    assert_eq!(offsets(&program, "uniforms"), ["shared 0"]);
    assert_eq!(locations(&program.interface.entry_points[0].inputs), ["buffer 0"]);
    for program in [program, build_case(&["initial_values.frag"]), build_case(&["later_functions.frag"])] {
        assert!(!format!("{program:?}").contains("shaderx_"), "{program:?}");
    }
}

#[test]
fn the_version_may_come_from_an_include_and_decides_the_macros() {
    let body =
        "#if __VERSION__ == 300 && defined(GL_ES) && EXTRA == 2\nuniform highp float seen;\n#endif\nvoid main() {}";
    let files = [("a.frag", &*format!("#include \"header.glsl\"\n{body}")), ("header.glsl", "#version 300 es\n")];
    let (sources, _folder) = read_with(&files, |job| job.defines = [("EXTRA".into(), "2".into())].into());
    assert_eq!(offsets(&opengl::translate(&sources, &Options::default()).unwrap(), "uniforms"), ["seen 0"]);
}

#[test]
fn every_version_and_extension_of_a_stage_is_taken() {
    let versions =
        "100,110,120,130,140,150,150 core,330,400,410,420,430,440,450 compatibility,460,300 es,310 es,320 es";
    let files: Vec<(String, String)> = (versions.split(',').zip(["vs", "fs", "vsh", "fsh", "vs.glsl"].iter().cycle()))
        .map(|(version, extension)| (format!("{version}.{extension}"), format!("#version {version}\nvoid main() {{}}")))
        .collect();
    let (sources, _folder) =
        read_with(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(), |_| {});
    assert_eq!(sources.len(), files.len());
    for source in sources {
        let program = opengl::translate(std::slice::from_ref(&source), &Options::default()).unwrap();
        let is_vertex = source.path.file_name().unwrap().to_str().unwrap().contains(".vs");
        assert_eq!(program.interface.entry_points[0].stage.name(), if is_vertex { "vertex" } else { "fragment" });
    }
}

#[test]
fn constants_reach_the_host_under_their_names() {
    let text = "#define HALF 2\nconst int sample = 2 * HALF, LIGHTS = gl_MaxLights;\nvoid main() {}";
    let constants = build(&[("a.frag", text)]).interface.constants;
    let values: Vec<_> = constants.iter().map(|constant| (constant.name.as_str(), constant.value.bits)).collect();
    assert_eq!(values, [("sample", 4), ("LIGHTS", 8)]);
}

#[test]
fn varyings_fit_the_sixteen_locations_of_webgpu() {
    for name in ["many_varyings", "packed_varyings"] {
        let program = build_case(&[&format!("{name}.vert"), &format!("{name}.frag")]);
        for code in &program.code {
            let wgsl = shader::text(code, Target::Wgsl).unwrap();
            assert!((16..64).all(|location| !wgsl.contains(&format!("@location({location})"))), "{wgsl}");
        }
    }
}

#[test]
fn a_stage_in_another_language_meets_it_in_the_order_of_the_source() {
    let vertex = "uniform float size; attribute vec4 p; varying vec2 uv; varying float fog;
        void main() { fog = p.z; uv = p.xy * size; gl_Position = p; }";
    let fragment = "@group(0) @binding(0) var<uniform> tint: vec4f;
        @fragment fn main(@location(0) uv: vec2f, @location(1) fog: f32) -> @location(0) vec4f { return tint * uv.x * fog; }";
    let (mut sources, _folder) = read_with(&[("a.vert", vertex)], |_| {});
    let modules = [sources.remove(0).module.unwrap(), Module::from_wgsl(fragment, "a.wgsl".as_ref()).unwrap()];
    let program = compiler::translate(&modules, &Options::default()).unwrap();
    assert_eq!(bindings(&program), ["tint 0", "uniforms 1"]);
    assert_eq!(locations(&program.interface.entry_points[0].outputs), ["uv 0", "fog 1"]);
}
