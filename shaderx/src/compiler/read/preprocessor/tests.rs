use super::{Files, Preprocessed, preprocess};
use crate::compiler::Diagnostic;
use crate::compiler::read::Job;

fn run(text: &str) -> Result<Preprocessed, Diagnostic> {
    preprocess(&mut Files::new(&Job::new("a.hlsl"), text), 0, &[])
}

/// The tokens, one space apart.
fn output(text: &str) -> String {
    let preprocessed = run(text).unwrap();
    assert_eq!(preprocessed.complaints, []);
    preprocessed.tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ")
}

#[test]
fn macros_expand_as_in_c() {
    let cases = [
        ("#define A A + B\n#define B A\nA B", "A + A A + B"),
        ("#define F(x) [x]\nF F(F(1)) F\n(2) F((a, b))", "F [ [ 1 ] ] [ 2 ] [ ( a , b ) ]"),
        ("#define F (x) x\nF(1)", "( x ) x ( 1 )"),
        (
            "#define N 4\n#define P(a, b) a##b\n#define Q(a, b) P(a, b)\nP(t, N) Q(t, N) P(, N) P(t, ) P(+, =)",
            "tN t4 4 t +=",
        ),
        ("#define T(a, b, c) x a##b##c\nT(, , 3) T(1, , 3) T(, , )", "x 3 x 13 x"),
        ("#define S(x) #x\nS(a  +b \"c\")", r#""a +b \"c\"""#),
        ("#define V(a, ...) f(a, ## __VA_ARGS__)\nV(1) V(1, 2, 3)", "f ( 1 ) f ( 1 , 2 , 3 )"),
        ("#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"),
        ("#define I(x) x\n#define M I(M\nM)", "M"),
        ("#define f 2\n#define e3 7\n1.f 1.e3 1e-3f .5f 0xe+f", "1.f 1.e3 1e-3f .5f 0xe + 2"),
        ("#define F(a, b) a b\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)", "1 3"),
        ("#def\\\nine F\\\n(x) x +\\\n= 1.\\\n5\nF(na\\\nme) a \\\nb \"c\\\nd\"", "name += 1.5 a b \"cd\""),
        ("#define __FILE__ 0\n#define N 5\n__FILE__\n#line 10 + N 3 + 4\n__LINE__ __FILE__", "0 15 7"),
        ("#define A 1\nA\n#undef A\nA __LINE__ // A\n\"A\"", "1 A 4 \"A\""),
    ];
    for (text, expected) in cases {
        assert_eq!(output(text), expected, "{text}");
    }
}

#[test]
fn an_expansion_never_touches_its_neighbours() {
    let tokens = run("#define N -1\n#define M -\n#define F(x) -x-\n-N M-2 F(-)").unwrap().tokens;
    assert_eq!(super::spell(&tokens), "- -1 - -2 - - -");
}

#[test]
fn conditions_follow_c() {
    let true_ones = [
        "1 + 2 * 3 == 7 && -7 % 3 == -1 && 7 >> 1 == 3",
        "-1 > 0u",
        "0x10 == 020 && 0b11 == 3L",
        "defined A && defined(A) && !defined B && A == 2 && !B",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 1 ? true : 0",
        "(1 | 2 ^ 3 & 4) == 3",
        "!__has_include(\"absent.h\")",
    ];
    for condition in true_ones {
        assert_eq!(output(&format!("#define A 2\n#if {condition}\nyes\n#else\nno\n#endif")), "yes", "{condition}");
    }
    let arms = "#if 0\n#if 1\na\n#else\nb\n#endif\n#nonsense\n#elif 1\nc\n#elif 1 +\nd\n#else\ne\n#endif";
    assert_eq!(output(arms), "c");
}

#[test]
fn tokens_keep_the_line_that_the_user_sees() {
    let text = "#define F(x) [ \\\n x ]\nF(\na) /*\n*/ b\n#line 40\nc";
    let lines: Vec<u32> = run(text).unwrap().tokens.iter().map(|token| token.at.line).collect();
    assert_eq!(lines, [3, 4, 3, 5, 40]);
}

#[test]
fn bad_input_is_an_error_at_its_line() {
    let doubling: String = (0..60).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let cases = [
        ("\n#if 1\n".to_owned(), "a.hlsl:2: this `#if` has no `#endif`"),
        ("#if 1\n#else\n#elif 1\n#endif".to_owned(), "a.hlsl:3: this `#elif` belongs to no `#if`"),
        ("#define F(a) a\nF(1, 2)".to_owned(), "a.hlsl:2: the macro `F` takes 1 arguments, not 2"),
        ("#define F(a) a\nF(1".to_owned(), "a.hlsl:2: the call of the macro `F` has no `)`"),
        ("#inclde \"a\"".to_owned(), "a.hlsl:1: `#inclde \"a\"` is not a directive"),
        (format!("{doubling}M0"), "a.hlsl:61: macros expand to more than the limit"),
        (format!("#define F(a) a\n{}{}", "F(".repeat(300), ")".repeat(300)), "a.hlsl:2: macro calls nest deeper"),
    ];
    for (text, expected) in cases {
        let error = run(&text).err().expect(expected).to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    let complaints = run("#error not alone\n#if 1 / 0\n#endif").unwrap().complaints;
    let messages: Vec<&str> = complaints.iter().map(|complaint| complaint.message.as_str()).collect();
    assert_eq!(messages, ["#error not alone", "cannot read the condition: it divides by zero"]);
}
