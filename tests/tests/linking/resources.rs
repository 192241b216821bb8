//! Which declarations are one resource, and where each is bound.

use shaderx::compiler::model::{MslSlot, ResourceKind, SamplerKind, Type};

use crate::support::{Built, build, case, link_error, try_build};

fn floats(values: &[f32]) -> Vec<u32> {
    bytemuck::cast_slice(values).to_vec()
}

/// An HLSL program whose stages have these declarations, and give two channels of the colour each.
fn stages(vertex: (&str, &str), fragment: (&str, &str)) -> Built {
    let vertex = format!(
        "{}\nfloat4 main(float4 p : POSITION, out float2 v : V) : SV_Position {{ v = {}; return p; }}",
        vertex.0, vertex.1
    );
    let fragment =
        format!("{}\nfloat4 main(float2 v : V) : SV_Target {{ return float4(v, {}); }}", fragment.0, fragment.1);
    build(&[("x.vert.hlsl", &vertex), ("x.frag.hlsl", &fragment)])
}

fn bindings(built: &Built) -> Vec<(&str, u32)> {
    built.program.interface.resources.iter().map(|resource| (resource.name.as_str(), resource.binding)).collect()
}

#[test]
fn unnumbered_resources_are_one_only_if_their_names_are() {
    let mut built = stages(
        ("struct S { float4 x; }; ConstantBuffer<S> own; ConstantBuffer<S> both;", "float2(own.x.x, both.x.x)"),
        ("struct S { float4 x; }; ConstantBuffer<S> both; ConstantBuffer<S> other;", "both.x.x, other.x.x"),
    );
    assert_eq!(bindings(&built), [("own", 0), ("both", 1), ("other", 2)]);
    built.buffers = vec![("own", floats(&[1.0; 4])), ("both", floats(&[2.0; 4])), ("other", floats(&[3.0; 4]))];
    built.assert_draws(0, [1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn unnumbered_resources_keep_clear_of_every_written_number() {
    let mut built = stages(
        ("cbuffer A { float4 a; }; cbuffer C { float4 c; };", "float2(a.x, c.x)"),
        ("cbuffer B : register(b0) { float4 b; }; cbuffer C : register(b7) { float4 c; };", "b.x, c.x"),
    );
    assert_eq!(bindings(&built), [("B", 0), ("A", 1), ("C", 7)]);
    built.buffers = vec![("A", floats(&[1.0; 4])), ("B", floats(&[2.0; 4])), ("C", floats(&[3.0; 4]))];
    built.assert_draws(0, [1.0, 3.0, 2.0, 3.0]);
}

#[test]
fn the_loose_uniforms_of_two_files_are_two_buffers() {
    let built = stages(("float4 scale;", "scale.xy"), ("float4 tint;", "tint.xy"));
    let mut members = Vec::new();
    for resource in &built.program.interface.resources {
        let ResourceKind::Buffer { ty: Type::Struct(block), .. } = &resource.kind else { panic!("{resource:?}") };
        members.push((resource.binding, block.members[0].name.as_str(), resource.declared_in.clone()));
    }
    assert_eq!(members, [(0, "scale", vec![0]), (1, "tint", vec![1])]);
}

const ALTERNATIVES: &str = "
    @group(0) @binding(0) var<storage> big: array<vec4f>;
    @group(0) @binding(0) var<uniform> small: vec4f;
    @vertex fn plain(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }
    @vertex fn moved(@location(0) p: vec4f) -> @builtin(position) vec4f { _ = small; return p; }
    @fragment fn from_uniform() -> @location(0) vec4f { return small; }";

#[test]
fn wgsl_variables_at_one_binding_stay_there_and_keep_their_users_apart() {
    let text = format!("{ALTERNATIVES} @fragment fn from_storage() -> @location(0) vec4f {{ return big[0]; }}");
    let mut built = build(&[("x.wgsl", &text)]);
    assert_eq!((built.resource("big").binding, built.resource("small").binding), (0, 0));
    assert_eq!(built.pair_names(), [["plain", "from_uniform"], ["plain", "from_storage"], ["moved", "from_uniform"]]);
    built.buffers = vec![("big", floats(&[1.0; 4])), ("small", floats(&[2.0; 4]))];
    built.assert_draws(0, [2.0; 4]);
    built.assert_draws(2, [2.0; 4]);
}

#[test]
fn a_wgsl_sampler_does_not_leave_its_textures_binding() {
    let text = "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(0) var s: sampler;
        @group(0) @binding(1) var other: texture_2d<f32>;
        @fragment fn loads() -> @location(0) vec4f { return textureLoad(t, vec2(0), 0); }
        @fragment fn samples() -> @location(0) vec4f { return textureSample(other, s, vec2f()); }";
    assert_eq!(build(&[("x.wgsl", text)]).resource("s").binding, 0);
}

#[test]
fn a_fragment_stage_that_needs_the_binding_of_the_only_vertex_stage_is_an_error() {
    let text = "@group(0) @binding(0) var<uniform> a: vec4f;
        @group(0) @binding(0) var<storage> b: vec4f;
        @vertex fn vs() -> @builtin(position) vec4f { return a; }
        @fragment fn good() -> @location(0) vec4f { return a; }
        @fragment fn bad() -> @location(0) vec4f { return b; }";
    let error = link_error(&[("x.wgsl", text)]);
    assert_eq!(error.message, "set 0, binding 0 is declared in two ways, as `b` and as `a`");
}

#[test]
fn slangs_rules_for_names_touch_no_other_language() {
    let block = |built: &Built, name: &str| {
        let ResourceKind::Buffer { ty: Type::Struct(block), .. } = &built.resource(name).kind else { panic!("{name}") };
        block.clone()
    };
    let wgsl = build(&[("x.wgsl", &case("slang_like_name.wgsl"))]);
    let (big, small) = (block(&wgsl, "big"), block(&wgsl, "small"));
    assert_eq!([(&*big.name, big.size), (&*small.name, small.size)], [("Light", 64), ("Light_std140", 16)]);

    let glsl = build(&[("x.comp", &case("slang_like_name.comp"))]);
    assert_eq!([block(&glsl, "a").name, block(&glsl, "b").name], ["Field_scalar", "Field_vector"]);
    assert!(matches!(&block(&glsl, "c").members[0].ty, Type::Struct(inner) if inner.name == "_Array_of"));
}

/// A vertex shader with so many runtime-sized buffers, which adds `term` to its position.
fn with_buffers(count: u32, term: &str) -> String {
    let buffers: String =
        (0..count).map(|n| format!("layout(binding = {n}) readonly buffer B{n} {{ vec4 v[]; }} b{n};\n")).collect();
    format!(
        "#version 450\n{buffers}layout(location = 0) in vec4 p;\nvoid main() {{ gl_Position = p + b0.v[0] + {term}; }}"
    )
}

#[test]
fn asking_for_a_length_changes_only_what_is_active() {
    let [mut with, mut without] =
        ["float(b1.v.length())", "0.0"].map(|term| build(&[("x.vert", &with_buffers(2, term))]));
    assert_eq!([&with, &without].map(|built| built.resource("buffer_sizes").active_in.len()), [1, 0]);
    assert_eq!(without.resource("buffer_sizes").msl, Some(MslSlot::Buffer(2)));
    for built in [&mut with, &mut without] {
        for resource in &mut built.program.interface.resources {
            resource.active_in.clear();
            resource.is_measured = false;
        }
    }
    assert_eq!(with.program.interface, without.program.interface);
}

#[test]
fn only_a_table_of_sizes_that_is_read_counts_against_metals_limit() {
    let is_refused = |term| try_build(&[("x.vert", &with_buffers(30, term))]).unwrap().code[0].built_msl().is_none();
    assert_eq!([is_refused("0.0"), is_refused("float(b0.v.length())")], [false, true]);
}

#[test]
fn overrides_without_an_id_are_one_only_if_their_names_are() {
    let vertex = "override lift = 1.0; override both = 2.0;
        struct V { @builtin(position) p: vec4f, @location(0) v: vec2f }
        @vertex fn vs(@location(0) p: vec4f) -> V { return V(p, vec2f(lift, both)); }";
    let fragment = "override tint = 3.0; override both = 2.0; @id(1) override stated = 5.0;
        @fragment fn fs(@location(0) v: vec2f) -> @location(0) vec4f { return vec4f(v, tint, both + stated); }";
    let built = build(&[("a.wgsl", vertex), ("b.wgsl", fragment)]);
    let overrides = built.program.interface.overrides.iter().map(|it| (it.id, it.wgsl_key.as_str(), it.modules.len()));
    assert_eq!(Vec::from_iter(overrides), [(0, "lift", 1), (1, "1", 1), (2, "both", 2), (3, "tint", 1)]);
    assert!(built.program.code[1].built_msl().unwrap().source.contains("function_constant(3)"));
    built.assert_draws(0, [1.0, 2.0, 3.0, 7.0]);
}

#[test]
fn a_wgsl_sample_that_is_dropped_still_decides_its_samplers_kind() {
    let text = "@group(0) @binding(0) var depth: texture_depth_2d;
        @group(0) @binding(1) var nearest: sampler;
        @fragment fn fs() { let unused = textureSample(depth, nearest, vec2f()); }";
    assert_eq!(build(&[("x.wgsl", text)]).resource("nearest").kind, ResourceKind::Sampler(SamplerKind::NonFiltering));
}
