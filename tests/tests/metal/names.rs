//! No name of a user's can meet one of Apple's.

use shaderx::compiler::Options;

use crate::{checked_msl, glsl, only_metal, run, translate};

/// Types, traits, macros and keywords that Apple has, and words that it may have one day.
const WORDS: &str = "quad complex llong conditional is_signed M_TAU_F FLT_MAX tensor_ops device_coherent not_yet_taken";

#[test]
fn no_name_of_the_users_is_left_as_it_is() {
    let roles = [
        "fn f(x: u32) -> u32 { var NAME = array(x, 7u); return NAME[x]; }",
        "fn NAME() -> u32 { return 7u; } fn f(x: u32) -> u32 { return NAME(); }",
        "struct NAME { a: u32 } fn f(x: u32) -> u32 { var own = NAME(x); own.a += 6u; return own.a; }",
        "struct S { NAME: u32 } fn f(x: u32) -> u32 { var own = S(x); own.NAME += 6u; return own.NAME; }",
        "override NAME = 7u; fn f(x: u32) -> u32 { return NAME; }",
        "var<private> NAME = 6u; fn f(x: u32) -> u32 { NAME += x; return NAME; }",
    ];
    for role in roles {
        let (mut source, mut sum) = (String::new(), String::new());
        for (index, word) in WORDS.split(' ').enumerate() {
            let own = role.replace("f(", &format!("f{index}(")).replace('S', &format!("S{index}"));
            source += &own.replace("NAME", word);
            sum += &format!(" + f{index}(data)");
        }
        source += "@group(0) @binding(0) var<storage, read_write> data: u32;";
        source += &format!("@compute @workgroup_size(1) fn main() {{ data = 0u{sum}; }}");
        let program = translate("names.wgsl", &source, &only_metal());
        let code = &checked_msl(&program).source;
        let words: Vec<&str> = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
        for word in WORDS.split(' ') {
            assert!(!words.contains(&word) && words.contains(&&*format!("{word}_")), "{word}\n{code}");
        }
        assert_eq!(run(&program, &[(0, 0, &[1])], &[]), [70]);
    }
}

#[test]
fn an_entry_point_is_no_exception() {
    let source = "@vertex fn quad() -> @builtin(position) vec4f { return vec4f(); }";
    let program = translate("entry.wgsl", source, &Options::default());
    assert_eq!(program.interface.entry_points[0].msl_name, "quad_");
    assert!(checked_msl(&program).source.contains(" quad_("));
}

#[test]
fn names_that_differ_in_their_underscores_stay_apart() {
    let code = "layout(binding = 0) buffer Data { uint a, a_, a_1, a_1_; };
        void main() { uint b = a, b_ = a_; a_1 = b + 2u * b_; a_1_ = b_ - b; }";
    let program = glsl("underscores.comp", code, &Options::default());
    assert_eq!(run(&program, &[(0, 0, &[1, 10, 0, 0])], &[]), [1, 10, 21, 9]);
    assert!(!checked_msl(&program).source.replace("__builtin", "").replace("__has", "").contains("__"));
}

#[test]
fn a_member_may_be_named_like_a_type() {
    let wgsl = "
        struct Light { c: u32 }
        struct Scene { Light: Light, fill: Light, Scene: array<Light, 1> }
        @group(0) @binding(0) var<storage, read_write> s: Scene;
        @compute @workgroup_size(1) fn main() { s.fill = s.Light; s.Scene[0] = s.Light; }";
    let hlsl = "
        struct Light { uint c; };
        struct Scene { Light Light; Light Fill; Light Rest[1]; };
        RWStructuredBuffer<Scene> s : register(u0);
        [numthreads(1, 1, 1)] void main() { s[0].Fill = s[0].Light; s[0].Rest[0] = s[0].Light; }";
    let glsl = "#version 450
        struct Light { uint c; };
        struct Scene { Light Light; Light Fill; Light Rest[1]; };
        layout(binding = 0) buffer Data { Scene s; };
        void main() { s.Fill = s.Light; s.Rest[0] = s.Light; }";
    for (name, source) in [("member.wgsl", wgsl), ("member.comp.hlsl", hlsl), ("member.comp", glsl)] {
        assert_eq!(run(&translate(name, source, &only_metal()), &[(0, 0, &[5, 0, 0])], &[]), [5; 3], "{name}");
    }
}
