//! The setting `debug-info` names the source's lines, and changes nothing else.

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::{self, Target};
use shaderx_tests::{shader, wgsl};

use crate::sources::kernel;

#[test]
fn generated_code_names_the_line_of_each_statement() {
    let mut source = kernel(1, "void main() {\nif (given[0] > 0u) {\nresult[0] = 7001u;\n}\n\nresult[1] = 7002u; }");
    let plain = source.valid();
    source.options.debug_info = true;
    let marked = source.assert_gives(&[1], &[7001, 7002]);
    let is_mark = |line: &&str| line.starts_with("#line") || line.contains("kernel.comp");
    for (target, marks) in
        [(Target::Wgsl, ["kernel.comp:11", "kernel.comp:14"]), (Target::Msl, ["#line 11 \"", "#line 14 \""])]
    {
        let lines: Vec<&str> = shader::text(&marked.code[0], target).unwrap().lines().collect();
        for (value, mark) in ["7001", "7002"].into_iter().zip(marks) {
            let position = lines.iter().position(|line| line.contains(value)).unwrap();
            assert!(lines[position - 1].contains(mark), "{lines:#?}");
        }
        let unmarked = lines.into_iter().filter(|line| !is_mark(line));
        assert!(unmarked.eq(shader::text(&plain.code[0], target).unwrap().lines()));
    }
}

#[test]
fn composed_wgsl_names_each_file_and_line_that_it_jumps_to() {
    let folder = tempfile::Builder::new().prefix("a \"*\n").tempdir().unwrap();
    let main =
        "const A = 1;\n#import part\n#ifdef NO\nconst B = 2;\n#endif\n@compute @workgroup_size(A, B) fn main() {}";
    std::fs::write(folder.path().join("main.wgsl"), main).unwrap();
    std::fs::write(folder.path().join("part.wgsl"), "const B = 3;").unwrap();
    let module = driver::compile(&[Job::new(folder.path().join("main.wgsl"))]).remove(0).module.unwrap();
    let program = compiler::translate(&[module], &shader::options(|it| it.debug_info = true)).unwrap();
    let code = shader::wgsl(&program.code[0]).unwrap();
    wgsl::check(code).unwrap();
    let lines: Vec<&str> = code.source.lines().map(|line| line.rsplit('/').next().unwrap()).collect();
    assert_eq!(lines[..5], ["main.wgsl:1", "const A = 1;", "part.wgsl:1", "const B = 3;", "main.wgsl:6"]);
}
