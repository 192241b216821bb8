use shaderx_build::{Builder, Target};

use crate::project::Project;
use crate::{FRAGMENT, VERTEX, assert_has, storing, storing_value};

#[test]
fn the_particular_overrides_the_general_and_code_says_the_same() {
    let settings = r#"folders = ["gpu", "./more/"]
        exclude = ["*.wip.comp"]
        targets = ["wgsl"]
        include-dirs = ["common"]
        defines = { BASE = 7001, LOUD = true }
        shaders."gpu/post".defines.BASE = 7002
        shaders."gpu/post/c.comp" = { defines = { BASE = "7003", LOUD = false }, targets = ["msl"] }"#;
    let shader = storing_value("#include <value.glsl>");
    let files = [
        ("common/value.glsl", "#ifdef LOUD\n#define VALUE (BASE * 10)\n#else\n#define VALUE BASE\n#endif"),
        ("more/a.comp", &shader),
        ("gpu/post/b.comp", &shader),
        ("gpu/post/c.comp", &shader),
        ("gpu/d.wip.comp", "unfinished"),
    ];
    let project = Project::new("app", settings, &files);
    assert_eq!(project.build(), ["gpu/post/b", "gpu/post/c", "more/a"]);
    assert_has(&project.code("a", ".wgsl")[0], &["70010"]);
    assert_has(&project.code("b", ".wgsl")[0], &["70020"]);
    assert_has(&project.code("c", ".metal")[0], &["7003u"]);
    assert!(project.code("a", ".metal").is_empty() && project.code("c", ".wgsl").is_empty());

    let elsewhere = Project::new("app", "folders = [\"gpu\"]", &files);
    let builder = Builder::new()
        .folder("more")
        .exclude("*.wip.comp")
        .targets([Target::Wgsl])
        .include_dir("common")
        .define("BASE", 7001)
        .define("LOUD", true)
        .shader("gpu/post", |post| post.define("BASE", 7002))
        .shader("gpu/post/c.comp", |c| c.define("BASE", "7003").define("LOUD", false).targets([Target::Msl]));
    elsewhere.build_with(builder).unwrap();
    assert!(elsewhere.generated() == project.generated());
}

#[test]
fn a_mistake_is_shown_at_its_line_with_the_nearest_name() {
    let cases = [
        ("include_dirs = []", ["unknown setting `include_dirs`", "`include-dirs`"]),
        ("targets = [\"wsgl\"]", ["unknown value `wsgl`", "`wgsl`"]),
        ("targets = []", ["`targets` is empty", "msl"]),
        ("flip-y = \"yes\"", ["cannot read the settings", "boolean"]),
        ("folders = [\"shader\"]", ["`shader` is not a folder", "`shaders`"]),
        ("include-dirs = [\"scr\"]", ["`scr` is not a folder", "`src`"]),
        ("exclude = [\"shaders/lit.frog\"]", ["matches no shader", "`shaders/lit.frag`"]),
        ("shaders.lit.flip-y = true", ["`lit` matches no shader", "`shaders/lit`"]),
        ("shaders.\"shaders/lit\".flip = true", ["unknown setting `flip`", "`flip-y`"]),
        ("shaders.\"shaders/lit\".folders = [\"x\"]", ["`folders` can be set only", "package"]),
        ("programs.both = [\"shaders/lit.vret\"]", ["is not a shader file", "`shaders/lit.vert`"]),
        ("programs.lit = [\"shaders/lit.vert\"]", ["would take the place", "shaders/lit.frag"]),
        ("resources.seen.dynamic-offset = true", ["`seen` is no resource", "`scene`"]),
        ("resources.scene.dynamic = true", ["unknown setting `dynamic`", "nearest"]),
        ("attributes.positon.per-instance = true", ["`positon` is no vertex attribute", "`position`"]),
    ];
    let project = Project::new("app", "", &[("shaders/lit.vert", VERTEX), ("shaders/lit.frag", FRAGMENT)]);
    for (settings, parts) in cases {
        project.set(settings);
        let errors = project.build_errors();
        assert_has(&errors, &parts);
        assert_has(&errors, &["Cargo.toml:10", settings]);
    }
}

#[test]
fn a_name_need_be_in_only_one_of_the_shaders_that_it_is_set_for() {
    let settings = "resources.scene.dynamic-offset = true\nattributes.position.per-instance = true";
    let files = [("shaders/lit.vert", VERTEX), ("shaders/lit.frag", FRAGMENT), ("shaders/other.comp", &storing(1))];
    let project = Project::new("app", settings, &files);
    assert_eq!(project.build().len(), 2);
    project.write("shaders/other.comp", storing(2));
    assert_eq!(project.build(), ["shaders/other"]);
}

#[test]
fn named_programs_share_a_vertex_shader() {
    let settings = r#"programs.blur = ["shaders/screen.vert", "shaders/post/blur.frag"]
        programs."shaders/glow" = ["shaders/post/bloom.frag", "shaders/screen.vert"]"#;
    let files =
        [("shaders/screen.vert", VERTEX), ("shaders/post/blur.frag", FRAGMENT), ("shaders/post/bloom.frag", FRAGMENT)];
    let project = Project::new("app", settings, &files);
    assert_eq!(project.build(), ["shaders/glow", "shaders/post/blur"]);
    assert_has(&project.code("glow", ".rs")[0], &["const VERTEX", "const FRAGMENT"]);
}

#[test]
fn a_shader_may_ask_for_its_target_but_its_layouts_must_agree() {
    let header =
        "#if defined(SHADERX_TARGET_MSL)\n#define VALUE 7001u\n#elif SHADERX_TARGET_WGSL\n#define VALUE 7002u\n#endif";
    let files = [("shaders/a.comp", &*storing_value("#include \"value.glsl\"")), ("shaders/value.glsl", header)];
    let project = Project::new("app", "", &files);
    project.build();
    assert_has(&project.code("a", ".metal")[0], &["7001"]);
    assert_has(&project.code("a", ".wgsl")[0], &["7002"]);

    project.edit("shaders/a.comp", "uint word;", "\n#ifdef SHADERX_TARGET_MSL\nuint extra;\n#endif\nuint word;");
    assert_has(&project.build_errors(), &["`B` is not the same for every target", "shaders/a.comp"]);
}
