//! Vertex and fragment functions, where the comparison with SPIRV-Cross has nothing to say.

use std::collections::BTreeMap;

use shaderx::compiler::model::{MslSlot, Program, Role, VertexFunctions};
use shaderx::compiler::{Options, Target};
use shaderx_tests::msl::{self, Dispatch, Number};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;

use crate::{assert_in_order, assert_refuses, bytes_of, checked_msl, glsl, only_metal, translate};

type Outputs = BTreeMap<String, Vec<Number>>;

/// What the second vertex or fragment returns, by attribute.
fn outputs_of(dispatch: &Dispatch<'_>) -> Outputs {
    let outcome = msl::observe_all(std::slice::from_ref(dispatch)).remove(0);
    let mut outputs = Outputs::new();
    for (place, number) in outcome.unwrap_or_else(|error| panic!("{error}\n{}", dispatch.msl.source)).outputs {
        if place.invocation == 1 {
            outputs.entry(place.attribute).or_default().push(number);
        }
    }
    outputs
}

fn dispatch(program: &Program, entry: usize) -> Dispatch<'_> {
    Dispatch::of_program(program, entry, &[], &BTreeMap::new()).unwrap()
}

/// The size that the function for points gives, and whether that function has the entry point's own name.
/// The function for triangles must give all the rest alike, and no size.
#[track_caller]
fn point_size(program: &Program, entry: usize) -> (Number, bool) {
    let own = &program.interface.entry_points[entry];
    let VertexFunctions { for_points, for_triangles, .. } = checked_msl(program).functions_of(own).unwrap();
    let [mut points, triangles] = [for_points, for_triangles]
        .map(|name| outputs_of(&Dispatch { entry: name.clone(), ..dispatch(program, entry) }));
    let size = points.remove("point_size").unwrap()[0];
    assert!(points == triangles && points.contains_key("position"), "{points:?}\n{triangles:?}");
    (size, *for_points == own.msl_name)
}

#[test]
fn a_point_has_a_size_in_every_language() {
    let sources = [
        ("a.wgsl", "@vertex fn vs(@location(0) p: vec2f) -> @builtin(position) vec4f { return vec4f(p, 0, 1); }"),
        ("a.vert.hlsl", "float4 main(float2 p : POSITION) : SV_Position { return float4(p, 0, 1); }"),
        ("a.slang", "[shader(\"vertex\")] float4 vs(float2 p) : SV_Position { return float4(p, 0, 1); }"),
        (
            "a.vert",
            "#version 450
            layout(location = 0) in vec4 p;
            layout(location = 0) out vec2 uv;
            void main() { gl_Position = p; uv = p.zw; gl_ClipDistance[0] = p.x; gl_ClipDistance[1] = p.y; }",
        ),
    ];
    for (name, source) in sources {
        assert_eq!(point_size(&translate(name, source, &only_metal()), 0), (Number::Float(1.0), false), "{name}");
    }
}

#[test]
fn a_shader_that_writes_a_size_still_draws_triangles() {
    let code = "#extension GL_ARB_shader_viewport_layer_array : require
        void main() { gl_Position = vec4(gl_VertexIndex); gl_PointSize = 5.0; gl_Layer = gl_InstanceIndex; }";
    assert_eq!(point_size(&glsl("layered.vert", code, &only_metal()), 0), (Number::Float(5.0), true));
}

#[test]
fn each_vertex_entry_point_has_its_own_two_functions() {
    let source = "
        @vertex fn a() -> @builtin(position) vec4f { return vec4f(1); }
        @vertex fn a_for_points() -> @builtin(position) vec4f { return vec4f(2); }
        @vertex fn a_body() -> @builtin(position) vec4f { return vec4f(3); }";
    let program = translate("several.wgsl", source, &only_metal());
    for entry in 0..3 {
        assert_eq!(point_size(&program, entry), (Number::Float(1.0), false));
        assert_eq!(outputs_of(&dispatch(&program, entry))["position"][0], Number::Float(entry as f32 + 1.0));
    }
}

#[test]
fn clip_distances_are_passed_on_for_the_fragment_stage() {
    let code = "void main() { gl_Position = vec4(0); gl_ClipDistance[0] = 3.0; gl_ClipDistance[1] = 4.0; }";
    let outputs = outputs_of(&dispatch(&glsl("clipped.vert", code, &only_metal()), 0));
    assert_eq!([outputs["user(clip0)"][0], outputs["user(clip1)"][0]], [3.0, 4.0].map(Number::Float));
}

#[test]
fn the_index_of_a_draw_comes_from_a_buffer() {
    let code = "#extension GL_EXT_device_group : require
        void main() { gl_Position = vec4(gl_DrawID, gl_DeviceIndex, gl_BaseInstance, 1); }";
    let program = glsl("draws.vert", code, &Options::default());
    let [parameters] = &program.interface.resources[..] else { panic!("{:?}", program.interface.resources) };
    assert_eq!((&parameters.role, parameters.msl), (&Role::DrawParameters, Some(MslSlot::Buffer(0))));
    let buffers = [((parameters.set, parameters.binding), bytes_of(&[5, 6, 7]))];
    let outputs = outputs_of(&Dispatch::of_program(&program, 0, &buffers, &BTreeMap::new()).unwrap());
    assert_eq!(outputs["position"], [7.0, 0.0, 0.0, 1.0].map(Number::Float));
    assert!(shader::text(&program.code[0], Target::Wgsl).unwrap().contains(".draw_index"));
}

#[test]
fn early_tests_exclude_a_stencil_output() {
    let code = "#extension GL_ARB_shader_stencil_export : require
        layout(early_fragment_tests) in;
        void main() { gl_FragStencilRefARB = 3; }";
    assert_refuses(
        &glsl("stencil.frag", code, &only_metal()),
        Target::Msl,
        "stencil reference with early fragment tests",
    );
}

#[test]
fn wgsl_keeps_its_position_at_the_centre_of_the_pixel() {
    let source =
        "@fragment fn fs(@builtin(position) at: vec4f, @builtin(sample_index) index: u32) -> @location(0) vec4f {
        return vec4f(at.xy, f32(index), 1);
    }";
    let outputs = outputs_of(&dispatch(&translate("centre.wgsl", source, &only_metal()), 0));
    assert_eq!(outputs["color(0)"], [1.5, 0.5, 0.0, 1.0].map(Number::Float));
}

/// The same inputs must give the same colour, whichever language reads them.
#[test]
fn every_language_reads_the_vertices_and_chosen_points_alike() {
    let per_vertex = [
        (
            "a.frag",
            "#version 450
            #extension GL_EXT_fragment_shader_barycentric : require
            layout(location = 0) pervertexEXT in vec2 uv[];
            layout(location = 0) out vec4 color;
            void main() { color = vec4(uv[1], uv[2]); }",
        ),
        (
            "a.wgsl",
            "enable wgpu_per_vertex;
            @fragment fn fs(@location(0) @interpolate(per_vertex) uv: array<vec2f, 3>) -> @location(0) vec4f {
                return vec4f(uv[1], uv[2]);
            }",
        ),
        (
            "a.frag.hlsl",
            "float4 main(nointerpolation float2 uv : TEXCOORD) : SV_Target {
                return float4(GetAttributeAtVertex(uv, 1), GetAttributeAtVertex(uv, 2));
            }",
        ),
    ];
    let chosen_points = [
        (
            "a.frag",
            "#version 450
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(interpolateAtSample(uv, 2) + interpolateAtCentroid(uv), interpolateAtOffset(uv, vec2(0.25, -0.125))); }",
        ),
        (
            "a.frag.hlsl",
            "float4 main(float2 uv : TEXCOORD) : SV_Target {
                return float4(EvaluateAttributeAtSample(uv, 2) + EvaluateAttributeCentroid(uv), EvaluateAttributeSnapped(uv, int2(4, -2)));
            }",
        ),
    ];
    for sources in [&per_vertex[..], &chosen_points] {
        let run = |(name, source): &(&str, &str)| outputs_of(&dispatch(&translate(name, source, &only_metal()), 0));
        for other in &sources[1..] {
            assert_eq!(run(other), run(&sources[0]), "{}", other.0);
        }
    }
}

#[test]
fn a_fragment_stage_reads_no_clip_distance_that_is_never_written() {
    let fragment = "#version 450
        in float gl_ClipDistance[2];
        layout(location = 0) out vec4 color;
        void main() { color = vec4(gl_ClipDistance[1]); }";
    let link = |writes: &str| {
        let vertex = format!("#version 450\nvoid main() {{ gl_Position = vec4(0); {writes} }}");
        let texts = [("a.vert".to_owned(), vertex), ("a.frag".to_owned(), fragment.to_owned())];
        let shaders: Vec<_> = Shader::compile_texts(&texts, Flavor::PLAIN).into_iter().map(Result::unwrap).collect();
        shader::translate(&shaders, &only_metal()).map(drop).map_err(|failure| failure.to_string())
    };
    assert_eq!(link("gl_ClipDistance[1] = 1.0;"), Ok(()));
    for too_few in ["", "gl_ClipDistance[0] = 1.0;"] {
        assert!(link(too_few).unwrap_err().contains("clip distances that the vertex stage never writes"));
    }
}

#[test]
fn hlsl_asks_whether_a_texel_is_mapped() {
    let source = "Texture2D<float4> map : register(t0);
        SamplerState linear_ : register(s0);
        float4 main(float2 uv : UV) : SV_Target {
            uint status;
            float4 texel = map.Sample(linear_, uv, int2(0, 0), 0.0, status);
            return CheckAccessFullyMapped(status) ? texel : 0.0;
        }";
    assert_in_order(&translate("mapped.frag.hlsl", source, &only_metal()), &[".sparse_sample(", ".resident()"]);
}
