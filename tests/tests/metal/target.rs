//! What only the Metal target has.

use shaderx::compiler::Options;
use shaderx::compiler::model::{MslSlot, Program, Role};
use shaderx_tests::msl;
use shaderx_tests::{shader, verdict};

use crate::{checked_msl, glsl, run, translate, try_translate};

fn with_argument_buffers<const N: usize>(sets: [u32; N]) -> Options {
    shader::options(|it| it.argument_buffers = sets.into())
}

/// Clang must put each member of an argument buffer where the reflection says.
fn check_argument_offsets(program: &Program) {
    let layouts = msl::layouts(checked_msl(program)).unwrap();
    for buffer in &program.interface.argument_buffers {
        let layout = &layouts[&format!("DescriptorSet{}", buffer.set)];
        let members = program.interface.resources.iter().filter(|resource| resource.set == buffer.set);
        let offsets =
            members.filter_map(|it| if let Some(MslSlot::Argument(offset)) = it.msl { Some(offset) } else { None });
        let mut found: Vec<_> = layout.offsets.values().copied().collect();
        found.sort_unstable();
        assert_eq!((layout.size, found), (buffer.size, offsets.collect()));
    }
}

#[test]
fn a_slang_parameter_block_with_an_empty_struct_is_an_argument_buffer() {
    let source = "
        struct Nothing {}
        struct Material {
            Nothing before;
            float3 tint;
            Nothing between;
            uint count;
            Texture2D<float4> albedo;
            StructuredBuffer<uint> terms;
        }
        [[vk::binding(0, 0)]] RWStructuredBuffer<uint> results;
        ParameterBlock<Material> material;
        ParameterBlock<Nothing> nothing;

        [shader(\"compute\")] [numthreads(2, 1, 1)]
        void sum(uint index : SV_GroupIndex) {
            results[index] = material.count * material.terms[index] + uint(material.tint.z);
        }";
    let program = translate("block.slang", source, &Options::default());
    assert_eq!(program.interface.argument_buffers.iter().map(|it| (it.set, it.size)).collect::<Vec<_>>(), [(1, 24)]);
    assert!(!checked_msl(&program).source.contains("Nothing"));
    check_argument_offsets(&program);
    let buffers: [(_, _, &[_]); 3] = [(0, 0, &[0, 0]), (1, 0, &[0, 0, 100f32.to_bits(), 3]), (1, 2, &[5, 7])];
    assert_eq!(run(&program, &buffers, &[]), [115, 121]);
}

#[test]
fn slang_stages_of_one_file_share_their_push_constants() {
    let source = "
        [shader(\"vertex\")] float4 place(uniform float4 shift) : SV_Position { return shift; }
        [shader(\"fragment\")] float4 paint(uniform float4 shift, uniform float gain) : SV_Target { return shift * gain; }";
    let program = translate("pushed.slang", source, &Options::default());
    let [block] = &program.interface.resources[..] else { panic!("{:?}", program.interface.resources) };
    assert_eq!((&block.role, &block.active_in[..]), (&Role::PushConstants, &[0, 1][..]));
    verdict::judge(&[Ok(&program.code[0])]).remove(0).into_values().for_each(Result::unwrap);
}

#[test]
fn argument_buffers_hold_arrays_of_every_kind() {
    let code = "
        #extension GL_EXT_nonuniform_qualifier : require
        layout(set = 0, binding = 0) buffer Results { uint results[]; };
        layout(set = 0, binding = 1) uniform sampler2D maps[3];
        layout(set = 0, binding = 4) readonly buffer Pair { uint words[]; } pair[2];
        layout(set = 1, binding = 0) readonly buffer Any { uint word; } many[];
        void main() {
            uint one = results[0];
            results[0] = pair[one].words[1];
            results[1] = pair[one].words.length();
            results[2] = many[one + 1].word;
        }";
    let program = glsl("arrays.comp", code, &with_argument_buffers([0, 1, 2]));
    assert_eq!(program.interface.argument_buffers.len(), 2, "a set with nothing in it gets no buffer");
    check_argument_offsets(&program);
    let buffers: [(_, _, &[_]); 6] =
        [(0, 0, &[1, 0, 0]), (0, 4, &[1]), (0, 4, &[2, 3, 4, 5]), (1, 0, &[6]), (1, 0, &[7]), (1, 0, &[8])];
    assert_eq!(run(&program, &buffers, &[]), [3, 4, 8]);
}

#[test]
fn unsized_texture_arrays_go_through_an_argument_buffer() {
    let code = "
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D maps[];
        layout(location = 0) flat in int index;
        layout(location = 0) out vec4 color;
        void main() { color = texture(maps[nonuniformEXT(index)], vec2(0.5)); }";
    check_argument_offsets(&glsl("bindless.frag", code, &with_argument_buffers([0])));
}

#[test]
fn going_over_a_limit_suggests_argument_buffers() {
    let code = "#version 460
        layout(binding = 0) uniform sampler2D maps[17];
        layout(location = 0) out vec4 color;
        void main() { color = texture(maps[16], vec2(0.5)); }";
    let refusal = try_translate("many.frag", code, &Options::default())
        .and_then(|mut program| program.code.remove(0).msl.unwrap())
        .unwrap_err();
    assert!(refusal.to_string().contains("argument-buffers"), "{refusal}");
    check_argument_offsets(&translate("many.frag", code, &with_argument_buffers([0])));
}

#[test]
fn constants_are_function_constants_or_macros() {
    let code = "
        layout(local_size_x_id = 3) in;
        layout(constant_id = 0) const bool NEGATE = false;
        layout(constant_id = 1) const float GAIN = 1.5;
        layout(constant_id = 2) const int LENGTH = 2;
        layout(binding = 0) buffer Results { int results[4]; };
        shared int tile[LENGTH + 1];
        void main() {
            tile[LENGTH] = int(GAIN * 10.0);
            barrier();
            results[gl_LocalInvocationIndex] = (NEGATE ? -1 : 1) * (tile[LENGTH] + tile.length() * 100);
        }";
    let program = glsl("constants.comp", code, &Options::default());
    let macros: Vec<_> = program.interface.overrides.iter().map(|it| it.msl_macro.is_some()).collect();
    assert_eq!(macros, [false, false, true, false]);
    let run =
        |overrides| run(&program, &[(0, 0, &[0; 4])], overrides).into_iter().map(u32::cast_signed).collect::<Vec<_>>();
    assert_eq!(run(&[]), [315, 0, 0, 0]);
    assert_eq!(run(&[(0, 1.0), (1, 4.0), (2, 8.0), (3, 3.0)]), [-940, -940, -940, 0]);
}

#[test]
fn a_setting_for_one_constant_holds_for_all_with_its_id() {
    let code = "
        layout(local_size_x_id = 0) in;
        layout(constant_id = 0) const uint BLOCK = 32;
        layout(binding = 0) buffer Results { uint results[BLOCK]; };
        void main() { results[gl_LocalInvocationIndex] = BLOCK; }";
    let program = glsl("twins.comp", code, &shader::options(|it| it.constants = [("BLOCK".into(), 2.0)].into()));
    assert_eq!(run(&program, &[(0, 0, &[0; 2])], &[]), [2, 2]);
}

#[test]
fn a_texture_in_an_argument_buffer_sees_its_own_writes() {
    let code = "
        layout(binding = 0, r32f) uniform image2D images[2];
        void main() { imageStore(images[0], ivec2(0), imageLoad(images[0], ivec2(1))); }";
    assert!(checked_msl(&glsl("fence.comp", code, &with_argument_buffers([0]))).source.contains(".fence()"));
}

#[test]
fn only_a_shader_that_asks_for_a_length_reads_the_table_of_sizes() {
    let reads_table = |value: &str| {
        let code =
            format!("layout(binding = 0) buffer Data {{ uint words[]; }}; void main() {{ words[0] = {value}; }}");
        let resources = glsl("sizes.comp", &code, &Options::default()).interface.resources;
        resources
            .iter()
            .any(|resource| matches!(resource.role, Role::BufferSizes { .. }) && !resource.active_in.is_empty())
    };
    assert_eq!([reads_table("words[1]"), reads_table("words.length()")], [false, true]);
}

#[test]
fn built_ins_that_webgpu_lacks_become_attributes() {
    let vertex = "
        #extension GL_ARB_shader_viewport_layer_array : require
        void main() {
            gl_Position = vec4(gl_BaseVertex, gl_BaseInstance, 0, 1);
            gl_PointSize = 4.0;
            gl_Layer = 1;
            gl_ViewportIndex = 2;
        }";
    let fragment = "
        layout(early_fragment_tests) in;
        layout(input_attachment_index = 2, binding = 0) uniform subpassInput before;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(before) + vec4(gl_PointCoord, gl_Layer, gl_ViewportIndex); }";
    let covered = "
        #extension GL_ARB_post_depth_coverage : require
        #extension GL_EXT_multiview : require
        layout(post_depth_coverage) in;
        layout(location = 0) out ivec4 color;
        void main() { color = ivec4(gl_SampleMaskIn[0], gl_ViewIndex, gl_Layer, gl_ViewportIndex); }";
    let both = "render_target_array_index viewport_array_index";
    let cases = [
        ("points.vert", vertex, "base_vertex base_instance point_size", (2, 1)),
        ("points.frag", fragment, "early_fragment_tests color(2) point_coord", (2, 3)),
        ("covered.frag", covered, "early_fragment_tests sample_mask, amplification_id", (2, 3)),
    ];
    for (name, code, attributes, version) in cases {
        let program = glsl(name, code, &shader::options(|it| it.framebuffer_fetch = true));
        let msl = checked_msl(&program);
        for attribute in attributes.split(' ').chain(both.split(' ')) {
            assert!(msl.source.contains(&format!("[[{attribute}")), "{attribute}\n{}", msl.source);
        }
        assert_eq!(msl.version, version);
    }
}

#[test]
fn the_code_checks_its_own_layouts() {
    let code = "
        layout(binding = 0) buffer Data { vec3 first; float second; float third; } data;
        void main() { data.third = data.first.x + data.second; }";
    let program = glsl("checked.comp", code, &Options::default());
    let mut tampered = checked_msl(&program).clone();
    tampered.source = tampered.source.replacen("packed_float3", "float3", 1);
    assert!(msl::check(&tampered).unwrap_err().contains("static assertion failed"));
}
