use shaderx::compiler::driver::limits;

use crate::{Folder, assert_has, has_constant, storing_value};

#[test]
fn a_cycle_is_an_error_unless_it_is_guarded() {
    let folder = Folder::new(&[
        ("a.comp", &storing_value("#include \"x.glsl\"\n#include \"x.glsl\"")),
        ("x.glsl", "#include \"sub/y.glsl\"\nconst uint VALUE = 3u;"),
        ("sub/y.glsl", "\n#include \"../x.glsl\""),
    ]);
    assert_has(&folder.error("a.comp"), &["sub/y.glsl:2: `../x.glsl` ends up including itself", "#pragma once"]);
    for (start, end) in [("#pragma once", ""), ("#ifndef X\n#define X", "#endif")] {
        folder.write("x.glsl", format!("{start}\n#include \"sub/y.glsl\"\nconst uint VALUE = 3u;\n{end}"));
        assert!(has_constant(&folder.compile("a.comp"), 3));
    }
}

/// A shader whose includes nest `depth` deep, each naming the next `width` times.
fn nested(depth: usize, width: usize) -> Folder {
    let folder = Folder::new(&[("a.comp", &storing_value("#include \"1.glsl\""))]);
    for level in 1..depth {
        folder.write(&format!("{level}.glsl"), format!("#include \"{}.glsl\"\n", level + 1).repeat(width));
    }
    folder.write(&format!("{depth}.glsl"), "#define VALUE 8u");
    folder
}

#[test]
fn includes_nest_up_to_the_limit() {
    assert!(has_constant(&nested(limits::INCLUDE_DEPTH, 1).compile("a.comp"), 8));
    assert_has(&nested(limits::INCLUDE_DEPTH + 1, 1).error("a.comp"), &["100.glsl:1", "limit of 100"]);
}

#[test]
fn size_is_limited_for_a_file_and_for_what_includes_make_of_it() {
    let folder = nested(90, 2);
    assert_has(&folder.error("a.comp"), &["with its includes", "limit of 32 MiB"]);
    std::fs::File::create(folder.path("huge.comp")).unwrap().set_len(limits::SOURCE_BYTES as u64 + 1).unwrap();
    assert_has(&folder.error("huge.comp"), &["huge.comp", "limit of 32 MiB"]);
}

/// The library shares its process, so it cannot be stopped and must not crash.
#[cfg(not(feature = "shaderc"))]
#[test]
fn a_crash_or_a_hang_costs_only_its_own_shader() {
    use shaderx::compiler::driver::{self, Job};

    let doubling: String = (0..60).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let folder = Folder::new(&[
        ("good.comp", &storing_value("#define VALUE 4u")),
        ("crash.comp", &storing_value(&format!("#define VALUE word{}", "+word".repeat(200_000)))),
        ("hang.comp", &storing_value(&format!("{doubling}#define M60\n#define VALUE M0 1u"))),
    ]);
    let hang = Job { time_limit: Some(2), ..folder.job("hang.comp") };
    let (good, crash) = (folder.job("good.comp"), folder.job("crash.comp"));
    let results: Vec<_> = [[&good, &crash, &good], [&good, &hang, &good]].map(|jobs| driver::to_spirv(&jobs)).into();
    for (outcomes, cause) in results.iter().zip(["crash.comp: `glslc` failed", "hang.comp: `glslc` did not finish"]) {
        assert_has(&folder.describe(&outcomes[1].module.as_ref().unwrap_err()[0]), &[cause]);
        assert!([0, 2].iter().all(|&index| has_constant(outcomes[index].module.as_ref().unwrap(), 4)));
    }
}
