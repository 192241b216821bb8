//! What a kernel needs in order to run as written on Apple's GPUs.

use shaderx::compiler::model::Program;
use shaderx::compiler::{Options, Target};
use shaderx_tests::spirv::Flavor;

use crate::{assert_in_order, assert_refuses, checked_msl, glsl, only_metal, run, translate, translate_validated};

const HEADER: &str = "#version 460
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_shuffle_relative : require
    #extension GL_EXT_shader_subgroup_extended_types_int64 : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    #extension GL_NV_compute_shader_derivatives : require
    #extension GL_AMD_shader_trinary_minmax : require
    layout(binding = 0) buffer Data { uint words[]; };
";

fn kernel(code: &str) -> Program {
    translate_validated("kernel.comp", [HEADER, code].concat(), Flavor { minor: 5, ..Flavor::PLAIN }, &only_metal())
}

fn results(program: &Program, words: &[u32]) -> Vec<u32> {
    run(program, &[(0, 0, words)], &[])
}

#[test]
fn a_kernel_states_its_threads_unless_the_host_sets_them() {
    let fixed = kernel("layout(local_size_x = 32, local_size_y = 8, local_size_z = 4) in; void main() {}");
    assert_in_order(&fixed, &["[[max_total_threads_per_threadgroup(1024)]]\nkernel void"]);
    let specialised = kernel("layout(local_size_x_id = 0, local_size_y = 8) in; void main() {}");
    assert!(!checked_msl(&specialised).source.contains("max_total_threads"));

    let large = glsl("large.comp", "layout(local_size_x = 64, local_size_y = 32) in; void main() {}", &only_metal());
    assert_refuses(&large, Target::Msl, "more than 1024 invocations");
}

#[test]
fn variables_start_as_zero() {
    let program = kernel(
        "struct Pair { mat2 turn; uint parts[2]; };
        uint tally;
        void add(inout uint sum) { sum += words[0]; }
        void main() {
            uint sum; Pair pair; vec3 point;
            add(sum); add(tally); add(pair.parts[words[1]]);
            point.y = 2.0;
            words[0] = sum + tally; words[1] = pair.parts[0] + pair.parts[1]; words[2] = uint(length(point) + pair.turn[1].y);
        }",
    );
    assert_eq!(results(&program, &[5, 1, 9]), [10, 5, 2]);
}

#[test]
fn workgroup_memory_holds_no_booleans() {
    let program = kernel(
        "layout(local_size_x = 2) in;
        struct State { bool is_on; uint count; bvec3 sides; };
        shared bool is_set;
        shared bvec2 pairs[2];
        shared State state;
        void main() {
            uint id = gl_LocalInvocationIndex;
            pairs[id] = bvec2(id == 0, true);
            if (id == 0) { is_set = true; state = State(false, 6, bvec3(true, false, false)); state.sides[words[0]] = true; }
            barrier();
            State copy = state;
            words[1 + id] = uint(is_set) + 2 * uint(pairs[1 - id].x) + 4 * uint(copy.is_on) + 8 * uint(copy.sides.z) + 16 * copy.count;
        }",
    );
    assert_eq!(results(&program, &[2, 0, 0]), [2, 105, 107]);
    assert_in_order(&program, &["uchar is_on_", "uchar3 sides_", "threadgroup uchar is_set_"]);
    assert!(!checked_msl(&program).source.lines().any(|line| line.contains("threadgroup ") && line.contains("bool")));
}

#[test]
fn a_ballot_has_no_bits_past_the_subgroup() {
    let program = kernel(
        "layout(local_size_x = 32) in;
        void main() { uvec4 votes = subgroupBallot(gl_LocalInvocationIndex != 1); words[0] = votes.x; words[1] = votes.y; }",
    );
    assert_eq!(results(&program, &[0, 9]), [!2, 0]);
    assert_in_order(&program, &["[[threads_per_simdgroup]]", "simd_ballot", " & "]);
}

#[test]
fn each_invocation_may_shuffle_by_a_step_of_its_own() {
    let program = kernel(
        "layout(local_size_x = 4) in;
        void main() {
            uint id = gl_LocalInvocationIndex, own = 10 * id;
            words[id] = subgroupShuffleXor(own, words[id]);
            words[4 + id] = subgroupShuffleUp(own, words[4 + id]);
            words[8 + id] = subgroupShuffleDown(own, words[8 + id]);
        }",
    );
    let found = results(&program, &[1, 3, 0, 2, 0, 1, 1, 3, 2, 2, 1, 0]);
    assert_eq!(found, [10, 20, 20, 10, 0, 0, 10, 0, 20, 30, 30, 30]);
    assert_eq!(checked_msl(&program).source.matches("simd_shuffle(").count(), 3);
}

#[test]
fn wide_integers_are_shuffled_by_halves() {
    let program = kernel(
        "layout(local_size_x = 2) in;
        void main() {
            uint id = gl_LocalInvocationIndex;
            i64vec2 other = subgroupShuffleXor(i64vec2(int64_t(id + 1) << 32 | 7, -int64_t(id)), 1);
            words[3 * id] = uint(other.x >> 32); words[3 * id + 1] = uint(other.x); words[3 * id + 2] = uint(other.y >> 32);
        }",
    );
    assert_eq!(results(&program, &[9; 6]), [2, 7, u32::MAX, 1, 7, 0]);
}

#[test]
fn a_switch_tells_all_64_bits_apart() {
    let source = "
        RWStructuredBuffer<uint> words;
        [shader(\"compute\")] [numthreads(5, 1, 1)]
        void choose(uint id : SV_GroupIndex) {
            uint sum = 0;
            switch (int64_t(words[2 * id]) | int64_t(words[2 * id + 1]) << 32) {
                case 1ll: sum += 1; break;
                case 0x100000001ll: sum += 20; break;
                case -1ll: sum += 300; break;
                default: sum += 4000; break;
            }
            words[2 * id] = sum;
        }";
    let found = results(&translate("wide.slang", source, &only_metal()), &[1, 0, 1, 1, !0, !0, !0, 0, 1, 2]);
    assert_eq!(found.into_iter().step_by(2).collect::<Vec<_>>(), [1, 20, 300, 4000, 4000]);
}

#[test]
fn the_least_greatest_and_middle_of_three() {
    let program = kernel(
        "void main() {
            uvec3 u = uvec3(words[0], words[1], words[2]);
            ivec3 i = ivec3(u);
            vec3 f = vec3(i);
            words[0] = min3(u.x, u.y, u.z); words[1] = max3(u.x, u.y, u.z); words[2] = mid3(u.x, u.y, u.z);
            words[3] = min3(i.x, i.y, i.z); words[4] = max3(i.x, i.y, i.z); words[5] = mid3(i.x, i.y, i.z);
            words[6] = int(min3(f.x, f.y, f.z)); words[7] = int(max3(f.x, f.y, f.z)); words[8] = int(mid3(f.x, f.y, f.z));
        }",
    );
    for given in [[5, !0, 3], [3, 5, !0], [!0, 3, 5]] {
        assert_eq!(results(&program, &[given; 3].concat()), [3, !0, 5, !0, 5, 3, !0, 5, 3]);
    }
}

#[test]
fn derivatives_are_taken_across_squares() {
    let program = kernel(
        "layout(local_size_x = 4, local_size_y = 4, local_size_z = 2, derivative_group_quadsNV) in;
        void main() {
            vec3 at = vec3(gl_LocalInvocationID);
            float value = at.x * at.x + 10.0 * at.x * at.y + 1000.0 * at.z;
            uint place = 3 * gl_LocalInvocationIndex;
            words[place] = uint(dFdx(value));
            words[place + 1] = uint(dFdy(value));
            words[place + 2] = uint(fwidth(-value)) + 1000 * gl_GlobalInvocationID.x;
        }",
    );
    let mut expected = Vec::new();
    for index in 0..32 {
        let (x, y) = (index % 4, index / 4 % 4);
        let (along_x, along_y) = (2 * (x & !1) + 1 + 10 * y, 10 * x);
        expected.extend([along_x, along_y, along_x + along_y + 1000 * x]);
    }
    assert_eq!(results(&program, &[0; 96]), expected);
}

#[test]
fn or_across_four_in_a_row() {
    let code = "layout(local_size_x = 8, derivative_group_linearNV) in;
        void main() {
            uint id = gl_LocalInvocationIndex;
            float value = float(words[id]);
            words[id] = uint(dFdx(value) + 100.0 * dFdy(value));
        }";
    assert_eq!(results(&kernel(code), &[1, 2, 4, 8, 0, 5, 7, 9]), [301, 601, 304, 604, 705, 405, 702, 402]);
    let program = translate("both.comp", &[HEADER, code].concat(), &Options::default());
    assert_refuses(&program, Target::Wgsl, "in a compute shader");
}

#[test]
fn hlsl_and_slang_take_derivatives_too() {
    let hlsl = "RWStructuredBuffer<uint> words : register(u0);
        [numthreads(2, 2, 1)] void main(uint index : SV_GroupIndex) { words[index] = uint(ddy(float(words[index]))); }";
    // The fragment stage shares the function.
    let slang = "RWStructuredBuffer<uint> words;
        float slope(float value) { return ddy(value); }
        [shader(\"compute\")] [DerivativeGroupQuad] [numthreads(2, 2, 1)]
        void slopes(uint index : SV_GroupIndex) { words[index] = uint(slope(float(words[index]))); }
        [shader(\"fragment\")] float4 paint(float shade : SHADE) : SV_Target { return slope(shade); }";
    for (name, source) in [("slopes.comp.hlsl", hlsl), ("slopes.slang", slang)] {
        assert_eq!(results(&translate(name, source, &only_metal()), &[1, 2, 4, 8]), [3, 6, 3, 6], "{name}");
    }
}

#[test]
fn a_texture_that_wgsl_declares_for_both_gets_the_access_that_it_needs() {
    for (statement, access) in [
        ("words[0] = textureDimensions(image).x", "read"),
        ("words[0] = textureLoad(image, vec2(0)).x", "read"),
        ("textureStore(image, vec2(0), vec4(words[0]))", "write"),
    ] {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> words: array<u32, 1>;
            @group(0) @binding(1) var image: texture_storage_2d<rg32uint, read_write>;
            @compute @workgroup_size(1) fn main() {{ {statement}; }}"
        );
        assert_in_order(&translate("narrow.wgsl", &source, &only_metal()), &[&format!("access::{access}>")]);
    }
}

#[test]
fn a_format_that_metal_cannot_both_read_and_write_is_refused() {
    let program = |format: &str, target: &str| {
        kernel(&format!(
            "layout(binding = 1, {format}) uniform image2D a;
            layout(binding = 2, {format}) uniform image2D b;
            void main() {{ imageStore({target}, ivec2(0), imageLoad(a, ivec2(1))); }}"
        ))
    };
    for format in ["rg16f", "rg32f", "rgba8_snorm", "r11f_g11f_b10f", "rgb10_a2", "rgba16"] {
        assert_refuses(&program(format, "a"), Target::Msl, "reading and writing one");
        assert!(!checked_msl(&program(format, "b")).source.contains("read_write"));
    }
    for format in ["r32f", "rgba8", "rgba16f", "r8"] {
        assert_in_order(&program(format, "a"), &["access::read_write>"]);
    }
}

#[test]
fn a_buffer_in_an_unsized_array_has_a_length() {
    let code = "#extension GL_EXT_nonuniform_qualifier : require
        layout(set = 0, binding = 0) buffer Data { uint words[]; };
        layout(set = 1, binding = 0) readonly buffer List { uint head; uvec2 items[]; } lists[];
        void main() { words[0] = lists[words[0]].items.length(); words[1] = lists[0].items.length() + words.length(); }";
    let program = glsl("lengths.comp", code, &only_metal());
    assert_eq!(run(&program, &[(0, 0, &[1, 0]), (1, 0, &[0; 4]), (1, 0, &[0; 12])], &[]), [5, 3]);
}
