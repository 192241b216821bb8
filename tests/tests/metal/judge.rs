//! The Metal judge itself: it must refuse what Metal refuses, and run functions as Metal does.

use shaderx::compiler::model::{Msl, Value};
use shaderx::layout::Scalar;
use shaderx_tests::msl::{self, Dispatch, Number};

use crate::{bytes_of, words_of};

fn file(version: (u8, u8), code: &str) -> Msl {
    Msl::new(format!("#include <metal_stdlib>\nusing namespace metal;\n{code}\n"), version)
}

/// The kernel `k`, with `count` zeroed words in buffer 0.
fn dispatch(msl: &Msl, threads: u32, count: usize) -> Dispatch<'_> {
    let mut dispatch = Dispatch::new(msl, "k", [threads, 1, 1]);
    dispatch.add_buffer(Some(0), &vec![0; 4 * count]);
    dispatch
}

fn first_buffer(dispatch: &Dispatch) -> Vec<u32> {
    words_of(&msl::run(dispatch).unwrap_or_else(|error| panic!("{error}"))[0])
}

/// The lines of a file of `note | code`, without comments.
fn table(text: &str) -> Vec<(&str, &str)> {
    text.lines().filter(|line| !line.starts_with("//")).filter_map(|line| line.split_once(" | ")).collect()
}

#[test]
fn invalid_programs_are_refused_for_their_own_fault() {
    let cases = table(include_str!("invalid.txt"));
    let files: Vec<_> = cases.iter().map(|(_, code)| file((3, 2), code)).collect();
    for ((expected, code), result) in cases.iter().zip(msl::check_all(&files.iter().collect::<Vec<_>>())) {
        let error = result.expect_err(code);
        assert!(error.contains(expected) && error.contains("shader.metal:3"), "{code}\n{error}");
    }
}

#[test]
fn features_need_their_version() {
    const VERSIONS: [(u8, u8); 10] = [(1, 2), (2, 0), (2, 1), (2, 2), (2, 3), (2, 4), (3, 0), (3, 1), (3, 2), (4, 0)];
    let mut accepted = Vec::new();
    for (version, code) in table(include_str!("versions.txt")) {
        let index = VERSIONS.iter().position(|(major, minor)| format!("{major}.{minor}") == version).unwrap();
        let error = msl::check(&file(VERSIONS[index - 1], code)).expect_err(code);
        assert!(error.contains(&format!("needs Metal {version}")), "{code}\n{error}");
        accepted.push(file(VERSIONS[index], code));
    }
    for result in msl::check_all(&accepted.iter().collect::<Vec<_>>()) {
        result.unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn layouts_follow_the_specification() {
    let msl =
        file((2, 0), "struct S { bool a; half3 b; packed_float3 c; float3x3 d; array<float2, 3> e; char f[3]; };");
    let layout = &msl::layouts(&msl).unwrap()["S"];
    assert_eq!((layout.size, layout.align), (112, 16));
    assert_eq!(layout.offsets.values().copied().collect::<Vec<_>>(), [0, 8, 16, 32, 80, 104]);
}

#[test]
fn constants_macros_and_argument_buffers_reach_the_kernel() {
    let msl = file(
        (3, 0),
        "constant float F [[function_constant(4)]];
         constant int N_value [[function_constant(0)]];
         constant int N = is_function_constant_defined(N_value) ? N_value : 3;
         #ifndef M
         #define M 5
         #endif
         struct Set { texture2d<float> t [[id(0)]]; const device uint* words [[id(1)]]; };
         kernel void k(device uint* out [[buffer(0)]], constant Set& set [[buffer(9)]]) {
             out[0] = N; out[1] = uint(F); out[2] = M; out[3] = set.words[1];
         }",
    );
    let mut plain = dispatch(&msl, 1, 4);
    let address = plain.add_buffer(None, &bytes_of(&[7, 8]));
    plain.add_buffer(Some(9), bytemuck::cast_slice(&[0, address]));
    assert!(msl::run(&plain).unwrap_err().contains("F must be set"));

    plain.constants.insert(4, Value { scalar: Scalar::F32, bits: 2.5f32.to_bits().into() });
    let mut set = plain.clone();
    set.constants.insert(0, Value { scalar: Scalar::I32, bits: 11 });
    set.macros.insert("M".into(), "6".into());
    let results = msl::run_all(&[set, plain]).into_iter().map(|result| words_of(&result.unwrap()[0]));
    assert_eq!(results.collect::<Vec<_>>(), [[11, 2, 6, 8], [3, 2, 5, 8]]);
}

#[test]
fn threads_meet_at_barriers_and_simd_group_functions() {
    let msl = file(
        (2, 3),
        "static inline uint count() { return simd_sum(1u); }
         kernel void k(device uint4* out [[buffer(0)]], uint i [[thread_index_in_threadgroup]]) {
             threadgroup array<uint, 40> shared;
             shared[i] = i;
             threadgroup_barrier(mem_flags::mem_threadgroup);
             uint in_loop = 0;
             for (uint round = 0; round <= i % 2; round++) {
                 in_loop += count();
                 if (i % 4 == 1) { in_loop += 100 * count(); }
             }
             out[i] = uint4(shared[39 - i], simd_prefix_exclusive_sum(i), in_loop, count());
         }",
    );
    let words = first_buffer(&dispatch(&msl, 40, 160));
    assert_eq!(words[..16], [39, 0, 32, 32, 38, 0, 1648, 32, 37, 1, 32, 32, 36, 3, 48, 32]);
    assert_eq!(words[4 * 33..][..4], [6, 32, 412, 8]);
}

#[test]
fn one_failing_kernel_leaves_the_rest_of_its_batch_alone() {
    let cases = [
        ("out[0] = 1;", ""),
        ("out[4] = 1;", "invalid memory access"),
        ("out[-1] = 1;", "outside a buffer"),
        ("out[0] = 1 / out[1];", "division"),
        ("array<uint, 2> a = {}; out[0] = a[out[1] + 2];", "out of range"),
        ("out[0] = nothing;", "undeclared"),
        ("uint undefined(); out[0] = undefined();", "undefined"),
        ("out[0] = 1;", ""),
    ];
    let files =
        cases.map(|(body, _)| file((2, 0), &format!("kernel void k(device uint* out [[buffer(0)]]) {{ {body} }}")));
    let results = msl::run_all(&files.each_ref().map(|msl| dispatch(msl, 1, 4)));
    for ((body, fault), result) in cases.into_iter().zip(results) {
        match result {
            Ok(buffers) => assert_eq!((fault, words_of(&buffers[0])), ("", vec![1, 0, 0, 0]), "{body}"),
            Err(error) => assert!(!fault.is_empty() && error.contains(fault), "{body}\n{error}"),
        }
    }
}

#[test]
fn an_optimised_run_takes_the_liberties_of_metals_compiler() {
    let (big, nan, near_one) = (1e8_f32.to_bits(), f32::NAN.to_bits(), (1.0_f32 + 1.0 / 4096.0).to_bits());
    // Each expression holds as it is written, for its word. The flag is whether only fast math breaks it.
    let cases = [
        ("int(word) + 1 < int(word)", i32::MAX as u32, false),
        ("x * x - (x + x) == -1.0f", near_one, false),
        ("x != x", nan, true),
        ("isnan(x)", nan, true),
        ("(x + 1.0f) - x == 0.0f", big, true),
    ];
    let mut files = Vec::new();
    for (expression, ..) in cases {
        let body = format!("uint word = out[0]; float x = as_type<float>(word); out[1] = {expression};");
        let fast = file((2, 0), &format!("kernel void k(device uint* out [[buffer(0)]]) {{ {body} }}"));
        let mut safe = fast.clone();
        safe.options.fast_math = false;
        files.push([fast, safe]);
    }
    let mut dispatches = Vec::new();
    for ([fast, safe], (_, word, _)) in files.iter().zip(cases) {
        for (msl, optimised) in [(fast, false), (fast, true), (safe, true)] {
            let mut dispatch = Dispatch { optimised, ..Dispatch::new(msl, "k", [1; 3]) };
            dispatch.add_buffer(Some(0), &bytes_of(&[word, 0]));
            dispatches.push(dispatch);
        }
    }
    let holds: Vec<_> = msl::run_all(&dispatches).into_iter().map(|it| words_of(&it.unwrap()[0])[1] == 1).collect();
    for (holds, (expression, _, needs_fast_math)) in holds.chunks(3).zip(cases) {
        assert_eq!(holds, [true, false, needs_fast_math], "{expression}");
    }
}

#[test]
fn a_derivative_needs_its_whole_quad() {
    let cases = [
        ((2, 3), "", false),
        ((2, 3), "if (is_odd) { discard_fragment(); }", false),
        ((2, 3), "for (int i = 0; i < int(p.x); i++) { dfdy(p.y); }", true),
        ((2, 3), "if (is_odd) { discard_fragment(); return out; }", true),
        ((2, 2), "if (is_odd) { discard_fragment(); }", true),
        ((2, 3), "if (is_odd) { t.sample(s, p.xy); }", true),
        ((2, 3), "if (is_odd) { t.sample(s, p.xy, level(0)); }", false),
    ];
    let files = cases.map(|(version, before, _)| {
        let parameters = "float4 p [[position]], texture2d<float> t [[texture(0)]], sampler s [[sampler(0)]]";
        let body =
            format!("Out out = {{}}; bool is_odd = int(p.x) % 2; {before} out.slope = dfdx(3 * p.x); return out;");
        file(version, &format!("struct Out {{ float slope [[color(0)]]; }}; fragment Out f({parameters}) {{ {body} }}"))
    });
    let handles = [(("texture", 0), 1), (("sampler", 0), 2)];
    let dispatches =
        files.each_ref().map(|msl| Dispatch { handles: handles.into(), ..Dispatch::new(msl, "f", [64, 1, 1]) });
    for ((_, before, lacks_lanes), outcome) in cases.into_iter().zip(msl::observe_all(&dispatches)) {
        let outcome = outcome.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(!outcome.missing_lanes.is_empty(), lacks_lanes, "{before}");
        assert!(lacks_lanes || outcome.outputs.values().all(|&slope| slope == Number::Float(3.0)), "{before}");
    }
}
