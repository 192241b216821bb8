//! Directives and comments mean the same whichever preprocessor reads them: shaderc's for Vulkan's GLSL, or shaderx's.

use shaderx::compiler::driver::{self, GlslDialect, Job};
use shaderx::compiler::{self, Options};

use crate::{Folder, assert_has};

/// Puts `body` in a kernel of each language that has C's preprocessor, from line 4. It must add to `sum`.
fn jobs(folder: &Folder, body: impl AsRef<[u8]>) -> [Job; 4] {
    let glsl = "#version 450\nlayout(binding = 0) buffer B { int word; };\nvoid main() { int sum = 0;\n";
    let hlsl = "RWStructuredBuffer<int> words;\n[numthreads(1, 1, 1)]\nvoid main() { int sum = 0;\n";
    folder.write("a.comp", [glsl.as_bytes(), body.as_ref(), b"\nword = sum; }"].concat());
    for name in ["a.comp.hlsl", "a.comp.slang"] {
        folder.write(name, [hlsl.as_bytes(), body.as_ref(), b"\nwords[0] = sum; }"].concat());
    }
    let opengl = Job { glsl: GlslDialect::Opengl, ..folder.job("a.comp") };
    [folder.job("a.comp"), opengl, folder.job("a.comp.hlsl"), folder.job("a.comp.slang")]
}

/// Each job's WGSL, or its first error.
fn results(folder: &Folder, jobs: &[Job]) -> Vec<String> {
    let mut results = Vec::new();
    for outcome in driver::compile(jobs) {
        results.push(match outcome.module.and_then(|module| compiler::translate(&[module], &Options::default())) {
            Ok(mut program) => program.code.remove(0).wgsl.unwrap().unwrap().source,
            Err(errors) => folder.describe(&errors[0]),
        });
    }
    results
}

#[track_caller]
fn assert_all_have(folder: &Folder, jobs: &[Job], part: &str) {
    for result in results(folder, jobs) {
        assert_has(&result, &[part]);
    }
}

#[test]
fn pragma_once_counts_only_where_it_is_reached() {
    let folder = Folder::new(&[("step.h", "#ifdef SINGLE\n#pragma once\n#endif\n+ 1000")]);
    let twice = "sum = 1\n#include \"step.h\"\n#include \"step.h\"\n;";
    assert_all_have(&folder, &jobs(&folder, twice), "2001");
    assert_all_have(&folder, &jobs(&folder, format!("#define SINGLE\n{twice}")), "1001");
}

#[test]
fn a_file_may_include_itself_until_a_condition_ends_that() {
    let header = "+ 1000\n#if !defined ONE\n#define ONE\n#include \"again.h\"\n\
        #elif !defined TWO\n#define TWO\n#include \"again.h\"\n#endif";
    let nested = "+ 1000\n#ifndef TWO\n#ifdef ONE\n#define TWO\n#endif\n#define ONE\n#include \"again.h\"\n#endif";
    for header in [header, nested] {
        let folder = Folder::new(&[("again.h", header)]);
        assert_all_have(&folder, &jobs(&folder, "sum = 1\n#include \"again.h\"\n;"), "3001");
    }
    let folder = Folder::new(&[("again.h", "#include \"again.h\"\n#include \"again.h\"")]);
    assert_all_have(&folder, &jobs(&folder, "#include \"again.h\""), "again.h:1: `again.h` ends up including itself");
}

#[test]
fn a_directive_may_be_split_anywhere() {
    let folder = Folder::new(&[("value.h", "#pragma on\\\nce\n+ 1000")]);
    let includes = [
        "#include \\\n\"value.h\"",
        "#inc\\\nlude \"val\\\nue.h\"",
        "#\\\ninclude /* the\none */ \"value.h\"",
        "#include \"value.h\" // and\\\n more",
    ];
    let lines = 5 + includes.concat().matches('\n').count() + includes.len();
    let body = format!("sum = 0\n{}\n+ __LINE__;", includes.join("\n"));
    assert_all_have(&folder, &jobs(&folder, body), &(1000 + lines).to_string());
}

#[test]
fn line_takes_expressions_and_in_glsl_a_source_number() {
    let folder = Folder::new(&[]);
    assert_all_have(&folder, &jobs(&folder, "#define N 5\n#line 7000 + N\nsum = __LINE__;"), "7005");
    assert_all_have(&folder, &jobs(&folder, "#line 200 7\nsum = 1000 * __FILE__ + __LINE__;")[..2], "7200");
    assert_all_have(&folder, &jobs(&folder, "#line 200 7\n\nsum = nope;")[..2], "a.comp:201: `nope`");
    let named = "#define N 5\n#line N + 1 \"made.py\"\n#line 10 + N\nsum = nope;";
    assert_all_have(&folder, &jobs(&folder, named), "made.py:15: ");
}

#[test]
fn includes_work_after_all_extensions_are_disabled() {
    let folder = Folder::new(&[("value.h", "sum = 7000;\n#undef BASE\n#define BASE 7000")]);
    let body = "#extension all : disable\n#include \"value.h\"\nsum = BASE + __LINE__;";
    assert_all_have(&folder, &jobs(&folder, body)[..2], "7006");
}

#[cfg(unix)]
#[test]
fn a_header_behind_two_links_finds_its_neighbours_in_each_place() {
    let files = [("real/header.h", "#include \"value.h\""), ("a/value.h", "+ 7000"), ("b/value.h", "+ 20")];
    let folder = Folder::new(&files);
    for link in ["a/header.h", "b/header.h"] {
        std::os::unix::fs::symlink(folder.path("real/header.h"), folder.path(link)).unwrap();
    }
    let jobs = jobs(&folder, "sum = 1\n#include \"a/header.h\"\n#include \"b/header.h\"\n;");
    assert_all_have(&folder, &jobs, "7021");
    folder.write("real/header.h", "#pragma once\n#include \"value.h\"");
    assert_all_have(&folder, &jobs, "7001");
}

#[test]
fn a_shift_jis_comment_that_would_hide_code_is_refused() {
    let folder = Folder::new(&[]);
    // The last character of this comment is 0x95 0x5c.
    let with = |before: &str, after: &str| [before.as_bytes(), b"\x95\xcf\x8a\xb7\x95\\\n", after.as_bytes()].concat();
    let hiding = with("sum = 7001; // ", "sum = 7002;");
    assert_all_have(&folder, &jobs(&folder, &hiding), ":4: this comment is not UTF-8");
    folder.write("header.h", &hiding);
    assert_all_have(&folder, &jobs(&folder, "#include \"header.h\""), "header.h:1: this comment is not UTF-8");

    for harmless in [with("// ", "// more\nsum = 7002;"), with("// ", "\nsum = 7002;"), with("/* ", "*/ sum = 7002;")] {
        assert_all_have(&folder, &jobs(&folder, harmless), "7002");
    }
    assert_all_have(&folder, &jobs(&folder, "sum = 7001; // 表\\\nsum = 7002;"), "7001");
}

#[test]
fn latin_1_in_a_comment_does_no_harm_in_any_language() {
    let comments = b"// caf\xe9\n/* \xa9 \xff\xfe\x85\xe9*/ ";
    let folder = Folder::new(&[]);
    folder.write("header.h", comments);
    let mut jobs = jobs(&folder, [comments, &b"sum = 7002;\n#include \"header.h\""[..]].concat()).to_vec();
    let kernel = b"@group(0) @binding(0) var<storage, read_write> word: i32;
        @compute @workgroup_size(1) fn main() { word = 7002; }";
    folder.write("a.wgsl", [&b"#include \"header.h\"\n"[..], comments, kernel].concat());
    folder.write("module.slang", [comments, &b"public int value() { return 7002; }"[..]].concat());
    folder.write("b.slang", "import module; RWStructuredBuffer<int> w; [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { w[0] = value(); }");
    jobs.extend([folder.job("a.wgsl"), folder.job("b.slang")]);
    assert_all_have(&folder, &jobs, "7002");
}
