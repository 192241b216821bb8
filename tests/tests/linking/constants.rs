//! The constants that the host gets, from each language.

use shaderx::layout::Scalar;

use crate::support::build;

/// Each as `name: type = numbers`.
fn constants(files: &[(&str, &str)]) -> Vec<String> {
    let interface = build(files).program.interface;
    let number = |scalar: Scalar, bits: u64| match scalar {
        Scalar::F32 => f32::from_bits(bits as u32).to_string(),
        Scalar::F64 => f64::from_bits(bits).to_string(),
        Scalar::I32 => (bits as i32).to_string(),
        _ => bits.to_string(),
    };
    let mut found = Vec::new();
    for it in &interface.constants {
        found.push(format!("{}: {} = {}", it.name, it.value.scalar.name(), number(it.value.scalar, it.value.bits)));
    }
    for it in &interface.array_constants {
        let numbers: Vec<String> = it.bits.iter().map(|&bits| number(it.scalar, bits)).collect();
        found.push(format!("{}: {}{:?} = {}", it.name, it.scalar.name(), it.lengths, numbers.join(" ")));
    }
    found
}

#[test]
fn glsl_gives_what_its_compiler_folds() {
    let text = "#version 450
        #define HALF 8
        #define DECLARE const int HIDDEN = 1;
        const uint TILE = 2 * HALF, _MASK = (1u << 4) - 1u; // const int COMMENTED = 1;
        const highp float GAIN = sqrt(6.25);
        const bool ON = GAIN > 2.0;
        const double EXACT = 0.1lf;
        #if HALF > 8
        const int LEVEL = 1;
        int twice(int x) {
        #else
        const int LEVEL = -2;
        int twice(const int x) {
        #endif
            const int LOCAL = 2;
            return LOCAL * x;
        }
        const ivec2 STEP = ivec2(1, -1) * LEVEL;
        const float TAPS[] = { 0.25,
        #ifndef NO
            0.5,
        #endif
            0.25 };
        const vec2[2] CORNERS = vec2[](vec2(0), vec2(1, 2));
        const mat3x2 TURN = mat3x2(1, 2, 3, 4, 5, 6);
        #ifdef NO
        const vec2 FIRST = vec2(
        #else
        const vec2 SECOND = vec2(
        #endif
            1);
        const struct Pair { int a, b; } PAIR = Pair(1, 2);
        const Pair OTHER = Pair(3, 4);
        layout(constant_id = 0) const uint COUNT = 3;
        const uint DOUBLED = COUNT * 2;
        layout(binding = 0) buffer Out { uint words[TILE]; };
        void main() { words[DOUBLED] = twice(PAIR.a + OTHER.b); }";
    let expected = [
        "TILE: u32 = 16",
        "_MASK: u32 = 15",
        "GAIN: f32 = 2.5",
        "ON: bool = 1",
        "EXACT: f64 = 0.1",
        "LEVEL: i32 = -2",
        "STEP: i32[2] = -2 2",
        "TAPS: f32[3] = 0.25 0.5 0.25",
        "CORNERS: f32[2, 2] = 0 0 1 2",
        "TURN: f32[3, 2] = 1 2 3 4 5 6",
    ];
    assert_eq!(constants(&[("a.comp", text)]), expected);
}

#[test]
fn hlsl_and_slang_give_static_constants_and_enumerators() {
    let text = "static const uint TILE = 2 * 8, MASK = (1u << 4) - 1;
        const static float2 STEP = float2(1, -1) * 0.5;
        static const int TAPS[] = { 1, -2, 1 };
        static const float2x3 TURN = { 1, 2, 3, 4, 5, 6 };
        static const uint2 FLAGS = uint2(1, 2) << 4;
        namespace sky { static const bool ON = TILE > 2; }
        enum Mode { SOFT, HARD = 5, HARDER };
        enum class Side : uint { Left = 1 << 2, Right };
        static const Side FIRST = Side::Right;
        struct Pair { int a; };
        static const Pair PAIR = { 1 };
        static uint counter = 3;
        [[vk::constant_id(0)]] const uint COUNT = 3;
        RWStructuredBuffer<uint> words;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { words[0] = TILE + COUNT + counter + PAIR.a; }";
    let expected = |scope: &str| {
        [
            "TILE: u32 = 16",
            "MASK: u32 = 15",
            "sky::ON: bool = 1",
            &format!("{scope}SOFT: i32 = 0"),
            &format!("{scope}HARD: i32 = 5"),
            &format!("{scope}HARDER: i32 = 6"),
            "Side::Left: u32 = 4",
            "Side::Right: u32 = 5",
            "FIRST: u32 = 5",
            "STEP: f32[2] = 0.5 -0.5",
            "TAPS: i32[3] = 1 -2 1",
            "TURN: f32[2, 3] = 1 2 3 4 5 6",
            "FLAGS: u32[2] = 16 32",
        ]
        .map(str::to_owned)
    };
    assert_eq!(constants(&[("a.hlsl", text)]), expected(""));
    assert_eq!(constants(&[("a.slang", text)]), expected("Mode::"));
}

#[test]
fn wgsl_gives_abstract_and_concrete_constants() {
    let text = "const SIZE = vec2u(8, 8); const TILE: u32 = 16; const LARGE = array(1, 4000000000);
        const KERNEL = array(0.25, 0.5); const TYPED: vec2f = vec2(1, 2); const TURN = transpose(mat2x2(1., 2, 3, 4));
        struct Pair { a: u32 } const PAIR = Pair(1); const HUGE = array<f32, 5000>();
        @compute @workgroup_size(1) fn main() { const LOCAL = 1; }";
    let expected = [
        "TILE: u32 = 16",
        "SIZE: u32[2] = 8 8",
        "LARGE: u32[2] = 1 4000000000",
        "KERNEL: f32[2] = 0.25 0.5",
        "TYPED: f32[2] = 1 2",
        "TURN: f32[2, 2] = 1 3 2 4",
    ];
    assert_eq!(constants(&[("a.wgsl", text)]), expected);
}
