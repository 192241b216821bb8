//! What HLSL and Slang declare reaches the reflection, whether or not it is used.

use rspirv::spirv::{Decoration, Op};
use shaderx::compiler::driver::{self, Warm};
use shaderx::compiler::model::{
    Count, Member, Program, Resource, ResourceKind, SampleType, StorageFormat, Type, Varying,
};
use shaderx::compiler::{self, Options, ResourceOptions};
use shaderx::layout::Scalar;

use crate::{Folder, assert_has, bindings};

fn translate(name: &str, text: &str) -> Program {
    Folder::new(&[(name, text)]).translate(name)
}

/// Runs a check on one text as HLSL and as Slang.
fn in_both(text: &str, check: impl Fn(&Program)) {
    let _warm = Warm::up_to(1);
    for name in ["x.hlsl", "x.slang"] {
        println!("{name}");
        check(&translate(name, text));
    }
}

fn resource<'p>(program: &'p Program, name: &str) -> &'p Resource {
    let found = program.interface.resources.iter().find(|resource| resource.name == name);
    found.unwrap_or_else(|| panic!("{name} is not among {:?}", bindings(program)))
}

fn block(resource: &Resource) -> (&str, &[Member]) {
    match &resource.kind {
        ResourceKind::Buffer { ty: Type::Struct(block), .. } => (&block.name, &block.members),
        other => panic!("{other:?} is not a block"),
    }
}

fn places(varyings: &[Varying]) -> Vec<(&str, u32)> {
    varyings.iter().map(|varying| (varying.name.as_str(), varying.location)).collect()
}

#[track_caller]
fn wgsl(program: &Program) -> &str {
    &program.code[0].wgsl.as_ref().unwrap().as_ref().unwrap().source
}

#[track_caller]
fn msl(program: &Program) -> &str {
    &program.code[0].msl.as_ref().unwrap().as_ref().unwrap().source
}

#[test]
fn removing_a_use_changes_no_binding_slot_or_type() {
    let text = |uses: &str| {
        format!(
            "struct Camera {{ float4x4 view; bool on; }};
            struct Outer {{ Camera inner; }};
            struct Streams {{ ByteAddressBuffer words[2]; }};
            struct Attributes {{ float3 position : POSITION; float3 normal : NORMAL; float4x4 model : MODEL; bool flag : FLAG; }};
            ConstantBuffer<Camera> camera; ConstantBuffer<Outer> outer; StructuredBuffer<Camera> cameras;
            namespace raw {{ ByteAddressBuffer bytes; }}
            Streams streams; Texture2D maps[2]; SamplerState smooth; float loose;
            AppendStructuredBuffer<Outer> list; cbuffer Block {{ float inside; }}
            [[vk::constant_id(3)]] const int COUNT = 4;
            [shader(\"vertex\")] float4 vs(Attributes v, float2 uv : TEXCOORD) : SV_Position {{ return uv.x {uses}; }}"
        )
    };
    let all = "+ v.position.x + v.normal.x + v.model[1] + v.flag + camera.on + outer.inner.view[0] + cameras[0].view[1]
        + raw::bytes.Load<float>(0) + streams.words[1].Load(0) + maps[1].SampleLevel(smooth, uv, 0) + loose + COUNT";
    let _warm = Warm::up_to(1);
    for name in ["x.hlsl", "x.slang"] {
        let [used, unused] = [all, ""].map(|uses| translate(name, &text(uses)).interface);
        let declared = |own: &Resource| (own.name.clone(), own.set, own.binding, own.msl, own.count, own.kind.clone());
        assert!(used.resources.len() >= 8 && used.overrides.len() == 1);
        assert_eq!(
            Vec::from_iter(used.resources.iter().map(declared)),
            Vec::from_iter(unused.resources.iter().map(declared))
        );
        assert_eq!(used.overrides.len(), unused.overrides.len());
        let inputs =
            |own: &[Varying]| Vec::from_iter(own.iter().map(|own| (own.name.clone(), own.location, own.ty.clone())));
        assert_eq!(inputs(&used.entry_points[0].inputs), inputs(&unused.entry_points[0].inputs));
        assert_eq!(
            places(&unused.entry_points[0].inputs),
            [("v_position", 0), ("v_normal", 1), ("v_model", 2), ("v_flag", 6), ("uv", 7)]
        );
    }
}

#[test]
fn types_have_the_users_names() {
    let text = "struct Camera { float3 eye; bool on; bool2 both; };
        struct Outer { Camera inner; };
        ConstantBuffer<Camera> camera; ConstantBuffer<Outer> outer; RWStructuredBuffer<Camera> cameras;
        cbuffer Scene { float gain; } RWStructuredBuffer<bool> flags;
        [numthreads(1, 1, 1)] void main() { cameras[0] = camera; cameras[1] = outer.inner; flags[0] = gain > 0; }";
    in_both(text, |program| {
        let names = ["camera", "cameras", "Scene", "flags"].map(|name| block(resource(program, name)).0);
        assert_eq!(names, ["Camera", "cameras", "Scene", "flags"]);
        let members = block(resource(program, "camera")).1;
        assert_eq!(
            [&members[1].ty, &members[2].ty],
            [&Type::Scalar(Scalar::U32), &Type::Vector { scalar: Scalar::U32, len: 2 }]
        );
        assert_has(wgsl(program), &["data: array<u32>"]);
    });
}

#[test]
fn vulkan_attributes_are_honoured() {
    let text = "struct Push { float a; [[vk::offset(20)]] float2 b; };
        [[vk::push_constant]] Push push;
        [[vk::binding(5, 1)]] Texture2D moved : register(t0);
        [[vk::binding(6), vk::counter_binding(9)]] RWStructuredBuffer<uint> list;
        [[vk::binding(7)]] [[vk::image_format(\"rgba8\")]] RWTexture2D<float4> image;
        [[vk::constant_id(12)]] const float SCALE = 2;
        static const int FIRST = 3;
        struct Varyings { float4 p : SV_Position; [[vk::builtin(\"PointSize\")]] float size : PSIZE; float2 uv : UV; };
        struct Colors { [[vk::location(0), vk::index(1)]] float4 weight : SV_Target1; [[vk::location(0), vk::index(0)]] float4 color : SV_Target0; };
        [shader(\"vertex\")] Varyings vs([[vk::location(FIRST + 1)]] float2 uv : UV, float4 p : P, [[vk::builtin(\"BaseInstance\")]] uint base : B) {
            Varyings v; v.p = p + base; v.size = 1; v.uv = uv * SCALE + push.b; return v;
        }
        [shader(\"pixel\")] Colors ps(Varyings v) {
            Colors c; c.weight = v.uv.x; c.color = list.IncrementCounter(); image[uint2(0, 0)] = 1; return c;
        }";
    in_both(text, |program| {
        assert_eq!(bindings(program)[..4], ["list 0.6", "image 0.7", "list_count 0.9", "moved 1.5"]);
        assert_eq!(block(resource(program, "push")).1[1].offset, 20);
        assert_eq!(program.interface.overrides[0].id, 12);
        let vertex = program.interface.entry_points.iter().find(|entry| entry.name == "vs").unwrap();
        assert_eq!(places(&vertex.inputs), [("p", 0), ("uv", 4)]);
        assert_has(wgsl(program), &["rgba8unorm", "@blend_src(0) color", "@blend_src(1) weight"]);
        assert_has(msl(program), &["[[point_size]]", "[[base_instance]]"]);
    });
}

#[test]
fn system_values_mean_what_they_do_to_dxc() {
    let text = "struct Varyings {
            float4 p : SV_Position; float far : SV_ClipDistance1; float2 near : SV_ClipDistance0; uint instance : SV_InstanceID;
        };
        Varyings vs(inout float2 uv : UV, float4 p : SV_Position, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
            Varyings v = { p + vertex, 7003, float2(7001, 7002), instance }; uv *= 2; return v;
        }
        [shader(\"pixel\")] float4 lit(linear noperspective float2 uv : UV, uint instance : SV_InstanceID, uint front : SV_IsFrontFace) : SV_Target1 {
            return float4(uv, instance, front);
        }";
    let program = translate("x.hlsl", &text.replace("Varyings vs", "[shader(\"vertex\")] Varyings vs"));
    let [pixel, vertex] = &program.interface.entry_points[..] else { panic!("{:?}", program.interface) };
    assert_eq!((pixel.name.as_str(), pixel.outputs[0].location), ("lit", 1));
    assert_eq!(places(&vertex.inputs), [("uv", 0), ("p", 1)]);
    assert_eq!(places(&vertex.outputs), [("instance", 0), ("uv", 1)]);
    // Neither index has its base taken off.
    assert_eq!(program.interface.resources, []);
    assert_has(
        wgsl(&program),
        &["vertex_index", "instance_index", "front_facing", "array<f32, 3>", "@interpolate(linear"],
    );
}

#[test]
fn a_format_in_the_source_or_the_settings_wins_over_the_guess() {
    let text = "RWTexture2D<float4> guessed; RWTexture2D<float4> set; [[vk::image_format(\"rgba16f\")]] RWTexture2D<float4> stated;
        [numthreads(1, 1, 1)] void main(uint2 id : SV_DispatchThreadID) { guessed[id] = 1; set[id] = 1; stated[id] = 1; }";
    let folder = Folder::new(&[("x.hlsl", text)]);
    let (mut options, mut setting) = (Options::default(), ResourceOptions::default());
    setting.format = Some(StorageFormat::Rgba8Unorm);
    options.resources.extend(["set", "stated"].map(|name| (name.to_owned(), setting)));
    let module = driver::compile(&[folder.job("x.hlsl")]).remove(0).module.unwrap();
    let program = compiler::translate(&[module], &options).unwrap();
    let formats = [
        "guessed: texture_storage_2d<rgba32float",
        "set_: texture_storage_2d<rgba8unorm",
        "stated: texture_storage_2d<rgba16float",
    ];
    assert_has(&wgsl(&program).replace("set:", "set_:"), &formats);
}

#[test]
fn initial_values_are_computed_and_laid_out() {
    let text = "static const float HALF = 0.5;
        struct Range { float low; int high; };
        uniform float gain = 5 * HALF, plain;
        uniform float2 toward = normalize(float2(3, -4));
        cbuffer Look { bool on = true; int steps[2] = { 7, -8 }; float2x2 turn = float2x2(1, 2, 3, 4); Range range = { 0.25, 9 }; };
        RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = gain; }";
    in_both(text, |program| {
        let initial = |name: &str| {
            let mut members = program.interface.resources.iter().flat_map(|resource| block(resource).1);
            let bytes = members.find(|member| member.name == name).unwrap().initial.clone().unwrap_or_default();
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>()
        };
        assert_eq!(initial("gain"), [2.5_f32.to_bits()]);
        assert_eq!(initial("plain"), [0_u32; 0]);
        assert_eq!(initial("toward"), [0.6, -0.8].map(f32::to_bits));
        assert_eq!(initial("on"), [1]);
        assert_eq!(initial("steps"), [7, 0, 0, 0, -8_i32 as u32]);
        assert_eq!(initial("turn"), [1.0, 3.0, 0.0, 0.0, 2.0, 4.0].map(f32::to_bits));
        assert_eq!(initial("range"), [0.25_f32.to_bits(), 9]);
        assert_eq!(program.interface.entry_points.len(), 1);
    });
    let folder =
        Folder::new(&[("x.hlsl", "float other;\nfloat gain = other * 2;\n[numthreads(1, 1, 1)] void main() {}")]);
    let errors = driver::compile(&[folder.job("x.hlsl")]).remove(0).module.unwrap_err();
    assert_has(&folder.describe(&errors[0]), &["x.hlsl:2", "cannot be computed"]);
}

#[test]
fn uniform_parameters_of_several_entry_points_share_one_block() {
    let text = "[shader(\"vertex\")] float4 a(uniform float scale, uniform float4x4 view) : SV_Position { return view[0] * scale; }
        [shader(\"fragment\")] float4 b(uniform float gain, uniform bool on, uniform float4x4 view) : SV_Target { return view[1] * gain + on; }";
    in_both(text, |program| {
        let [only] = &program.interface.resources[..] else { panic!("{:?}", bindings(program)) };
        let members: Vec<_> = block(only).1.iter().map(|member| (member.name.as_str(), member.offset)).collect();
        assert_eq!(members, [("scale", 0), ("view", 16), ("gain", 80), ("on", 84)]);
        assert_has(wgsl(program), &[".scale", ".gain", "on: u32"]);
    });
}

#[test]
fn nested_arrays_of_buffers_are_one_array() {
    let text = "struct Part { StructuredBuffer<float> streams[2]; }
        struct Mesh { float scale; Part parts[3]; }
        ParameterBlock<Mesh> mesh;
        RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = mesh.parts[1].streams[1][0]; }";
    let program = translate("x.slang", text);
    assert_eq!(bindings(&program)[..3], ["result 0.0", "mesh 1.0", "mesh.parts.streams 1.1"]);
    let streams = resource(&program, "mesh.parts.streams");
    assert_eq!(streams.count, Count::Array(6));
    assert_has(wgsl(&program), &[&format!("@binding({}) var<storage, read>", streams.wgsl_bindings[3])]);
    assert_has(msl(&program), &["[3]"]);
}

#[test]
fn a_depth_texture_may_be_compared_and_sampled() {
    let text = "Texture2D<float> depth; SamplerComparisonState comparing; SamplerState plain;
        [shader(\"pixel\")] float4 ps(float3 uv : UV) : SV_Target { return depth.SampleCmp(comparing, uv.xy, uv.z) + depth.Sample(plain, uv.xy); }";
    in_both(text, |program| {
        assert!(matches!(resource(program, "depth").kind, ResourceKind::Texture { sample: SampleType::Depth, .. }));
        assert_has(wgsl(program), &["textureSampleCompare(depth, comparing", "textureSample(depth, plain"]);
        assert_has(msl(program), &["depth_.sample_compare(comparing_", "depth_.sample(plain_"]);
    });
}

#[test]
fn what_the_compiler_numbers_in_two_files_is_not_one_thing() {
    let link = |vertex: &str, fragment: &str| {
        let vertex =
            format!("[SpecializationConstant] const float A = 1;\nfloat4 main({vertex}) : SV_Position {{ return A; }}");
        let fragment =
            format!("[SpecializationConstant] const float B = 2;\nfloat4 main({fragment}) : SV_Target {{ return B; }}");
        let folder = Folder::new(&[("x.vert.slang", &vertex), ("x.frag.slang", &fragment)]);
        let outcomes = driver::compile(&[folder.job("x.vert.slang"), folder.job("x.frag.slang")]);
        compiler::translate(
            &Vec::from_iter(outcomes.into_iter().map(|outcome| outcome.module.unwrap())),
            &Options::default(),
        )
    };
    let overrides = link("", "").unwrap().interface.overrides;
    assert_eq!(Vec::from_iter(overrides.iter().map(|own| (own.name.as_str(), own.id))), [("A", 0), ("B", 1)]);
    assert_has(&link("uniform float4 offset", "uniform float4 tint").unwrap_err()[0].message, &["push constants"]);
}

#[test]
fn precise_reaches_the_spirv() {
    let text = "RWStructuredBuffer<float> b;\n[numthreads(1, 1, 1)] void main() { precise float x = b[0] * b[1] + b[2]; b[0] = x; }";
    let forbids_fusing = |text: &str| {
        let decorations = crate::instructions(&Folder::new(&[("x.hlsl", text)]).compile("x.hlsl"), Op::Decorate);
        decorations.iter().filter(|own| own.operands[1].unwrap_decoration() == Decoration::NoContraction).count()
    };
    assert_eq!([forbids_fusing(text), forbids_fusing(&text.replace("precise", ""))], [2, 0]);
}

/// Each is alone in its shader, since one that is noticed puts all of them right.
#[test]
fn an_integer_is_scaled_by_a_fraction_however_it_is_declared() {
    let _warm = Warm::up_to(1);
    let cases = [
        ("int a = 1, n = words[0];", "n"),
        ("vector<int, 2> n = words[0];", "n[0]"),
        ("int2 pair = words[0]; float x;", "pair.x"),
        ("struct Counts { int n; }; Counts counts = { words[0] };", "counts.n"),
        ("typedef int floaty; floaty n = words[0];", "n"),
        ("int n = words[0];", "(n)"),
        ("", "words[words[1]]"),
    ];
    for (declarations, target) in cases {
        let text = format!(
            "RWStructuredBuffer<int> words; float other(float n) {{ return n; }}
            [numthreads(1, 1, 1)] void main() {{ {declarations} {target} *= 0.375; words[2] = {target}; }}"
        );
        assert_has(wgsl(&translate("x.hlsl", &text)), &["0.375"]);
    }
}
