use shaderx_build::Builder;

use crate::project::Project;
use crate::{assert_has, storing, storing_value};

#[test]
fn each_combination_is_compiled_and_equal_code_is_stored_once() {
    let header = "#if MODE == MODE_SLOW\n#define VALUE (7000u + COUNT)\n#elif defined(BIG)\n#define VALUE 7100u\n\
        #else\n#define VALUE 7200u\n#endif";
    let settings = "variants = { BIG = [false, true], COUNT = [1, 2, 4], MODE = [\"FAST\", \"SLOW\"] }";
    let project = Project::new("app", settings, &[("shaders/a.comp", &storing_value(header))]);
    project.build();
    let texts = project.code("a", ".wgsl");
    assert_eq!(texts.len(), 5, "of twelve combinations");
    assert_has(&texts.concat(), &["7001", "7002", "7004", "7100", "7200"]);
}

#[test]
fn an_error_names_its_variant() {
    let shader = storing_value("#ifndef BROKEN\n#define VALUE 1u\n#endif");
    let project =
        Project::new("app", "variants = { A = [false, true], BROKEN = [false, true] }", &[("shaders/a.comp", &shader)]);
    let errors = project.build_errors();
    assert_has(&errors, &["a.comp:6", "in the variant BROKEN"]);
    assert_eq!(errors.matches("error").count(), 1);
}

#[test]
fn a_condition_that_cannot_tell_variants_apart_is_refused() {
    let project = Project::new("app", "variants.MODE = [\"FAST\", \"SLOW\"]", &[]);
    for condition in ["#ifdef MODE_SLOW", "#if !defined(MODE_SLOW)", "#if MODE == SLOW"] {
        project.write("shaders/a.comp", storing_value(&format!("{condition}\n#endif\n#define VALUE 1u")));
        assert_has(&project.build_errors(), &["a.comp:2", "write `#if MODE == MODE_SLOW`"]);
    }
}

#[test]
fn bad_declarations_are_refused_before_anything_is_compiled() {
    let flags = |count| (0..count).map(|n| format!("variants.F{n} = [false, true]\n")).collect::<String>();
    let cases = [
        (flags(11), "2048 combinations; the limit is 1024"),
        (flags(200), "the limit is 1024"),
        ("variants.A = []".to_owned(), "`A` has values that make no variants"),
        ("variants.A = [\"x\", \"x\"]".to_owned(), "make no variants"),
        ("variants.A = [\"a b\", \"c\"]".to_owned(), "make no variants"),
        ("variants.A = [true, 2]".to_owned(), "make no variants"),
        ("variants.A = [1, 2]\nexclude-variants = [{ B = 1 }]".to_owned(), "`B` is no variant define"),
        ("variants.A = [1, 2]\nonly-variants = [{ A = 3 }]".to_owned(), "`A` is given a value that"),
        ("variants.A = [1, 2]\nexclude-variants = [{}]".to_owned(), "leaves `shaders/a` no variant"),
        ("variants.A = [1, 2]\ndefines.A = 1".to_owned(), "in both `defines` and `variants`"),
    ];
    let project = Project::new("app", "", &[("shaders/a.comp", &storing(1))]);
    for (settings, message) in cases {
        project.set(&settings);
        assert_has(&project.build_errors(), &[message, "Cargo.toml:1"]);
        assert!(project.generated().is_empty());
    }
    let project = Project::new("app", &flags(1), &[("shaders/a.comp.spv", "")]);
    assert_has(&project.build_errors(), &["no preprocessor"]);
}

#[test]
fn wgsl_takes_variants_defines_include_folders_and_target_macros() {
    let shader = "#import word
        @compute @workgroup_size(1) fn main() {
        #if BIG
            word = LARGE;
        #elif defined(SHADERX_TARGET_MSL)
            word = 7200;
        #else
            word = 7300;
        #endif
        }";
    let word = "@group(0) @binding(0) var<storage, read_write> word: u32;";
    let settings = "variants.BIG = [false, true]\ndefines.LARGE = 7100\ninclude-dirs = [\"shared\"]";
    let project = Project::new("app", settings, &[("shaders/a.wgsl", shader), ("shared/word.wgsl", word)]);
    project.build();
    assert_has(&project.code("a", ".wgsl").concat(), &["7100", "7300"]);
    assert_has(&project.code("a", ".metal").concat(), &["7100", "7200"]);
}

#[test]
fn a_combination_that_is_left_out_is_not_compiled() {
    let shader = storing_value("#if defined(FOG) && defined(SUN)\n#error not together\n#endif\n#define VALUE 1u");
    let project = Project::new("app", "", &[("shaders/a.comp", &shader)]);
    let both = || Builder::new().variant("FOG", [false, true]).variant("SUN", [false, true]);
    assert!(project.build_with(both()).is_err());
    project.build_with(both().exclude_variant([("FOG", true), ("SUN", true)])).unwrap();
    project.build_with(Builder::new().only_variant([("FOG", true)]).only_variant([("SUN", true)])).unwrap();
}

#[test]
fn a_define_that_no_code_tests_gets_a_warning_in_every_build() {
    let shader = storing_value("// SHADOWS\n#ifdef SHADOW\n#endif\n#include \"value.glsl\"");
    let files = [("shaders/a.comp", &*shader), ("shaders/value.glsl", "#define VALUE COUNT")];
    let project = Project::new("app", "variants = { SHADOWS = [false, true], COUNT = [1, 2] }", &files);
    for _ in 0..2 {
        let [warning] = &project.build_with(Builder::new()).unwrap().warnings[..] else { panic!() };
        assert_has(&warning.message, &["no code of `shaders/a` tests the variant define `SHADOWS`"]);
    }
}
