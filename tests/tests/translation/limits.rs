//! Code at and past each of WGSL's limits runs right or is refused, and no output outgrows its source.

use std::fs;

use rspirv::spirv::Op;
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Options, Target, WgslDialect};
use shaderx_tests::gpu::Platform;
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::{shader, wgsl};

use crate::cases;
use crate::sources::{Source, each, kernel};

fn without(pass: &str, source: &Source) -> Program {
    compiler::translate_without(pass, &[source.shader().module().unwrap()], &source.options).unwrap()
}

/// Lavapipe takes minutes to compile an array of thousands of elements, so only the browser runs these.
fn with_long_arrays(invocations: u32, code: &str) -> Source {
    let mut source = kernel(invocations, code);
    source.platforms = &[Platform::Browser];
    source
}

fn wgsl_text(program: &Program) -> &str {
    shader::text(&program.code[0], Target::Wgsl).unwrap()
}

#[test]
fn precise_arithmetic_is_kept_unless_a_setting_drops_it() {
    let text = fs::read_to_string(cases::folder("compute").join("precise_rounding_errors.comp")).unwrap();
    let (mut source, input) = (Source::new("precise.comp", text), [1e8_f32, 1.0, 1.0, 1.0].map(f32::to_bits));
    assert_eq!(source.run_wgsl(Platform::Native, &source.valid(), &input, 5)[0], 1_f32.to_bits());
    let rearranged = without("precise", &source);
    assert_eq!(
        source.run_wgsl(Platform::Native, &rearranged, &input, 5)[0],
        0,
        "this driver does not show what `precise` is for"
    );
    source.options.drop_precise = true;
    assert_eq!(wgsl_text(&source.valid()), wgsl_text(&rearranged));
}

#[test]
fn a_precise_position_is_invariant() {
    let text = "#version 450
        layout(binding = 0) uniform Camera { mat4 view; mat4 model; };
        layout(location = 0) in vec4 position;
        precise gl_Position;
        void main() { gl_Position = view * model * position; }";
    let mut source = Source::new("precise.vert", text.to_owned());
    for drop_precise in [false, true] {
        source.options.drop_precise = drop_precise;
        let program = source.valid();
        assert!(wgsl_text(&program).contains("@builtin(position) @invariant"));
        assert!(shader::text(&program.code[0], Target::Msl).unwrap().contains("[[position, invariant]]"));
    }
}

#[test]
fn long_tables_are_split() {
    // The first just fits in private memory.
    for len in [2048, 5000] {
        let values = each(len, ", ", |index| format!("{}u", 3 * index + 1));
        let source = with_long_arrays(
            4,
            &format!(
                "const uint table[{len}] = uint[]({values});
                void main() {{ uint id = gl_LocalInvocationIndex; result[id] = table[given[id]]; }}"
            ),
        );
        let indices = [0, 1023, 1024, len - 1];
        source.assert_gives(&indices, &indices.map(|index| 3 * index + 1));
        assert!(shader::wgsl(&without("long-arrays", &source).code[0]).is_err());
    }
}

#[test]
fn a_table_may_have_long_rows() {
    let row = |first: u32| format!("uint[]({})", each(2050, ", ", |index| format!("{}u", first + index)));
    let code = format!(
        "const uint table[2][2050] = uint[][]({}, {});
        void main() {{ result[0] = table[given[0]][given[1]]; result[1] = table[given[2]][2049]; }}",
        row(0),
        row(10_000)
    );
    with_long_arrays(1, &code).assert_gives(&[1, 1500, 0], &[11_500, 2049]);
}

#[test]
fn a_table_of_structs_is_not_copied_at_each_use() {
    let code = format!(
        "struct Row {{ uint id; vec3 at; mat2 turn; }};
        const Row rows[100] = Row[]({});
        void main() {{
            Row row = rows[given[0]];
            result[0] = row.id + uint(rows[given[1]].at.z + rows[given[0]].turn[1].y);
        }}",
        each(100, ", ", |n| format!("Row({n}u, vec3({n}00.0), mat2({n}0000.0))"))
    );
    with_long_arrays(1, &code).assert_gives(&[7, 99], &[79_907]);
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let chain = |links: u32| {
        let arms = each(links, " else ", |n| format!("if (given[0] == {n}u) {{ barrier(); result[0] = {n}u; }}"));
        kernel(1, &format!("void main() {{ {arms} }}"))
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(move || {
        let source = chain(255);
        assert!(wgsl_text(&shader::translate(&[source.shader()], &source.options).unwrap()).contains("254u"));
        chain(300).assert_refused("nested more than");
    });
    thread.unwrap().join().unwrap();
}

#[test]
fn a_long_array_that_changes_is_filled_element_by_element() {
    let values = each(2048, ", ", |index| format!("{index}u"));
    let code =
        format!("void main() {{ uint own[2048] = uint[]({values}); own[given[0]] = 1u; result[0] = own[given[1]]; }}");
    with_long_arrays(1, &code).assert_gives(&[0, 2047], &[2047]);
}

#[test]
fn a_long_array_is_copied_within_storage() {
    let code = "struct Half { uint words[20000]; };
        layout(binding = 1) buffer Halves { Half halves[2]; };
        void main() { halves[1].words[19999] = given[0]; halves[0] = halves[1]; }";
    let mut expected = vec![0; 40_000];
    (expected[19_999], expected[39_999]) = (5, 5);
    let source = kernel(1, code);
    source.assert_gives(&[5], &expected);
    assert!(shader::wgsl(&without("large-copies", &source).code[0]).is_err());
}

#[test]
fn a_long_array_is_copied_between_layouts() {
    let code = "struct List { uint words[3000]; mat2 turn; };
        layout(binding = 1, std430) buffer Tight { List tight; };
        layout(binding = 0, std140) readonly buffer Loose { List loose; };
        void main() { tight = loose; }";
    let input: Vec<u32> = (0..12_008).collect();
    let expected: Vec<u32> = (0..3000).map(|index| 4 * index).chain([12_000, 12_001, 12_004, 12_005]).collect();
    let mut source = kernel(1, code);
    // For older versions glslang copies each element by itself.
    source.flavor.minor = 4;
    source.assert_gives(&input, &expected);
}

#[test]
fn a_samples_position_is_refused_where_the_source_promises_it() {
    let refusal = |value: &str, has_language: bool| {
        let text = format!(
            "#version 450
            layout(location = 0) out vec4 color;
            void main() {{ color = vec4({value}, gl_SampleID, gl_FragCoord.z); }}"
        );
        let mut shader = Source::new("x.frag", text).shader();
        if !has_language {
            shader.spirv = spirv::replace_instructions(&shader.spirv, |op, _| (op == Op::Source).then(Vec::new));
            shader.spirv[2] = 0;
        }
        let program = shader::translate(&[shader], &Options::default()).unwrap();
        shader::wgsl(&program.code[0]).err().map(|refusal| refusal.to_string())
    };
    assert!(refusal("fract(gl_FragCoord.xy)", false).unwrap().contains("within its pixel"));
    assert_eq!(refusal("fract(gl_FragCoord.xy)", true), None);
    assert_eq!(refusal("ivec2(gl_FragCoord.xy) + floor(gl_FragCoord.y)", false), None);
}

#[test]
fn a_long_chain_of_else_if_is_flattened() {
    for optimised in [false, true] {
        // Some arms leave the loop, so the flags must be reset for each round, and each jump must keep its target.
        let arm = |n: u32| match n % 50 {
            7 => format!("if (x == {n}u) {{ continue; }}"),
            8 => format!("if (x == {n}u) {{ sum += 5u; break; }}"),
            _ => format!("if (x == {n}u) {{ y = given[0] + {n}u; }}"),
        };
        let code = format!(
            "void main() {{
                uint id = gl_LocalInvocationIndex, sum = 0u;
                for (uint round = 0u; round < 2u; round++) {{
                    uint x = given[id + 1u] - round, y;
                    {} else {{ y = 1u; }}
                    sum += y;
                }}
                result[id] = sum;
            }}",
            each(200, "\nelse ", arm)
        );
        let mut source = kernel(5, &code);
        source.flavor = Flavor { optimised, ..Flavor::PLAIN };
        source.assert_gives(&[1000, 1, 63, 157, 159, 200], &[2001, 2125, 1156, 1164, 1200]);
    }
}

#[test]
fn deep_ifs_are_flattened_with_what_follows_them() {
    let opened = each(100, "\n", |level| format!("if (x > {level}u) {{ uint own{level} = sum + 1u; sum += 2u;"));
    let closed = each(100, "\n", |level| format!("sum = sum * 3u + own{}; }} else {{ sum += 7u; }}", 99 - level));
    let code = format!(
        "void main() {{ uint id = gl_LocalInvocationIndex, x = given[id], sum = 0u; {opened} {closed} result[id] = sum; }}"
    );
    let expected = |x: u32| {
        let innermost = 2 * x + if x < 100 { 7 } else { 0 };
        (0..x).rev().fold(innermost, |sum: u32, level| sum.wrapping_mul(3).wrapping_add(2 * level + 1))
    };
    let input = [0, 1, 70, 100];
    kernel(4, &code).assert_gives(&input, &input.map(expected));
}

#[test]
fn loops_nest_as_deep_as_tint_takes_them() {
    let nested = |depth: u32| {
        let opened = each(depth, "\n", |n| format!("for (uint i{n} = 0u; i{n} < given[0]; i{n}++) {{"));
        kernel(1, &format!("void main() {{ {opened} result[0] += 1u; {} }}", "}".repeat(depth as usize)))
    };
    nested(61).valid();
    nested(62).assert_refused("nested more than");
}

#[test]
fn parameters_past_the_limit_go_through_variables() {
    let code = format!(
        "uint weigh({}, out uint first) {{ first = p0; return {}; }}
        void main() {{ result[0] = weigh({}, result[1]); }}",
        each(300, ", ", |n| format!("uint p{n}")),
        each(300, " + ", |n| format!("{n}u * p{n}")),
        each(300, ", ", |n| format!("given[0] + {n}u")),
    );
    let source = kernel(1, &code);
    source.assert_gives(&[5], &[(0..300).map(|n| n * (5 + n)).sum(), 5]);
    assert!(shader::wgsl(&without("long-parameter-lists", &source).code[0]).is_err());
}

#[test]
fn a_switch_with_too_many_labels_becomes_several() {
    let cases = each(2100, "\n", |n| {
        format!("case {n}u: {}", if n % 7 == 0 { format!("x = {n}u; break;") } else { String::new() })
    });
    let code = format!(
        "void main() {{
            uint id = gl_LocalInvocationIndex, x;
            switch (given[id]) {{ default: x = 1u; break; {cases} x = 2u; }}
            result[id] = x;
        }}"
    );
    let program = kernel(4, &code).assert_gives(&[3, 1500, 2099, 9999], &[7, 1505, 2, 1]);
    assert_eq!(wgsl_text(&program).matches("switch").count(), 3);
}

#[test]
fn fall_through_grows_with_the_number_of_cases() {
    let falling = |count: u32| {
        let cases = each(count, "\n", |n| format!("case {n}u: x += {n}u;"));
        kernel(
            2,
            &format!(
                "void main() {{ uint id = gl_LocalInvocationIndex, x = 0u; switch (given[id]) {{ {cases} }} result[id] = x; }}"
            ),
        )
    };
    let program = falling(300).assert_gives(&[290, 300], &[(290..300).sum(), 0]);
    assert!(wgsl_text(&program).len() < 200 * 300);
    falling(3000).assert_refused("falling through more than");
}

#[test]
fn many_early_returns_may_come_before_barriers() {
    let rounds = each(40, "\n", |n| format!("if (given[id] == {n}u) return; latest[id] = {n}u; barrier();"));
    let code = format!(
        "shared uint latest[4];
        void main() {{ uint id = gl_LocalInvocationIndex; {rounds} result[id] = latest[id ^ 1u]; }}"
    );
    let source = kernel(4, &code);
    let program = source.valid();
    for platform in Platform::ALL {
        assert_eq!(source.run_wgsl(platform, &program, &[35, 99, 99, 2], 4), [0, 34, 1, 0]);
    }
}

#[test]
fn lanes_past_every_subgroup_may_stand_in_code_that_never_runs() {
    let code = "layout(constant_id = 0) const uint FAR = 300u;
        void main() {
            uint x = given[0];
            if (gl_SubgroupSize > 128u) {
                x = subgroupShuffleXor(x, 128u) + subgroupShuffleDown(x, 128u) + subgroupShuffleUp(x, FAR);
                x = subgroupBroadcast(x, 200u) + subgroupShuffle(x, 128u);
            }
            result[0] = x;
        }";
    kernel(1, code).assert_gives(&[5], &[5]);
}

#[test]
fn what_only_native_wgpu_takes_needs_its_dialect() {
    let members = each(1024, " ", |n| format!("uint m{n};"));
    let nested = each(15, "\n", |n| format!("struct S{} {{ S{n} inner; }};", n + 1));
    let table = each(17_000, ", ", |n| format!("{n}u"));
    let sources = [
        ("a value of more than", format!("const uint table[] = uint[]({table});\nvoid main() {{ result[0] = table[given[0]]; }} // here")),
        ("bytes of variables", "void main() {\nuint own[2049]; own[given[0]] = 1u; // here\nresult[0] = own[given[1]]; }".to_owned()),
        ("bytes of private", "uint own[2049];\nvoid main() { own[given[0]] = 1u; result[0] = own[given[1]]; } // here".to_owned()),
        (
            "outside a storage buffer",
            "layout(binding = 2) uniform Big { uvec4 big[70000]; };\nvoid main() { result[0] = big[given[0]].x; } // here".to_owned(),
        ),
        ("members", format!("layout(binding = 2) buffer Wide {{ {members} }};\nvoid main() {{ result[0] = m1023; }} // here")),
        (
            "nested more than",
            format!("struct S0 {{ uint x; }};\n{nested}\nlayout(binding = 2) buffer Deep {{ S15 a; uint b; }};\nvoid main() {{ result[0] = b; }} // here"),
        ),
    ];
    for (reason, code) in sources {
        let mut source = kernel(1, &code);
        assert!(source.assert_refused(reason).help.unwrap().contains("wgsl-dialect"));
        source.options.wgsl_dialect = WgslDialect::Wgpu;
        let program = shader::translate(&[source.shader()], &source.options).unwrap();
        wgsl::check_with_naga(shader::wgsl(&program.code[0]).unwrap()).unwrap();
    }
}

#[test]
fn dual_source_outputs_are_a_pair_and_nothing_else() {
    let outputs = [
        ("another location", "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;"),
        ("only one", "vec4 a, b;"),
    ];
    for (reason, others) in outputs {
        let text = format!(
            "#version 450
            {others}
            layout(location = 0, index = 1) out vec4 weight;
            void main() {{ a.x = 1; b = weight = vec4(1.0); }} // here"
        );
        Source::new("blend.frag", text).assert_refused(reason);
    }
}

#[test]
fn dual_source_outputs_of_two_lengths_are_widened() {
    let text = "#version 450
        layout(location = 0) out vec3 color;
        layout(location = 0, index = 1) out vec4 weight;
        void main() { color = vec3(1.0); weight = vec4(0.5); }";
    Source::new("blend.frag", text.to_owned()).valid();
}

#[test]
fn what_doubles_at_each_level_is_refused() {
    let structs = each(14, "\n", |n| format!("struct S{} {{ S{n} a; S{n} b; }};", n + 1));
    let code = format!("struct S0 {{ uint x; }};\n{structs}\nlayout(binding = 2) buffer Tree {{ S14 a; uint b; }};");
    kernel(1, &format!("{code}\nvoid main() {{ result[0] = b; }}")).assert_refused("nested members");

    let all = |order: &str| order.chars().map(|n| format!("t{n}")).collect::<Vec<_>>().join(", ");
    let parameters = each(8, ", ", |n| format!("sampler2D t{n}"));
    let levels = each(20, "\n", |n| {
        format!("vec4 f{}({parameters}) {{ return f{n}({}) + f{n}({}); }}", n + 1, all("12345670"), all("10234567"))
    });
    let code = format!(
        "{}
        vec4 f0({parameters}) {{ return textureLod(t0, vec2(0.0), 0.0); }}
        {levels}
        void main() {{ result[0] = uint(f20({}).x); }}",
        each(8, "\n", |n| format!("layout(set = 1, binding = {n}) uniform sampler2D t{n};")),
        all("01234567")
    );
    kernel(1, &code).assert_refused("this many different resources");
}
