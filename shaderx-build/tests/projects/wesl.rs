//! WESL through the build script, the command line and hot reload.

use crate::assert_has;
use crate::project::Project;

const KERNEL: &str = "import package::common::{Camera, VALUE};
@group(0) @binding(0) var<storage, read_write> camera: Camera;
@compute @workgroup_size(1) fn main() {
    @if(MODE_SOFT) camera.word = VALUE + 100u;
    @elif(MODE_HARD) camera.word = VALUE + 200u;
}";

const FILES: [(&str, &str); 3] = [
    ("shaders/post/blur.wesl", KERNEL),
    ("shaders/sharpen.wesl", KERNEL),
    ("shaders/common.wesl", "struct Camera { word: u32 }\nconst VALUE = 7001u;"),
];

const SETTINGS: &str = "variants.MODE = [\"SOFT\", \"HARD\"]";

#[test]
fn variants_the_cache_and_the_command_line_serve_wesl() {
    let project = Project::new("wesl-in-process", SETTINGS, &FILES);
    assert_eq!(project.build(), ["shaders/post/blur", "shaders/sharpen"]);
    let mut texts = project.code("blur", ".wgsl");
    texts.sort();
    let additions: Vec<_> = texts.iter().map(|text| [text.contains("+ 100u"), text.contains("+ 200u")]).collect();
    assert_eq!(additions, [[true, false], [false, true]]);
    assert!(project.build().is_empty());
    project.edit("shaders/common.wesl", "7001", "7002");
    assert_eq!(project.build().len(), 2);

    project.shaderx("compile shaders -o made -D MODE_HARD --depfile made/rule").success();
    assert_has(&project.read("made/post/blur.wesl.wgsl"), &["7002u", "+ 200u"]);
    assert_has(&project.read("made/rule"), &["shaders/common.wesl"]);
    project.shaderx("compile shaders/post/blur.wesl -I shaders -o made").success();
}

const APP: &str = r#"
mod all { shaderx::include_shader!("shaders"); }

fn main() {
    let _: all::sharpen::Camera = all::post::blur::Camera { word: 1 };
    let mut watcher = shaderx::reload::Watcher::new(all::sharpen::Variant::ALL[1].program()).unwrap();
    std::fs::write("saving", "struct Camera { word: u32 }\nconst VALUE = 7002u;").unwrap();
    std::fs::rename("saving", "shaders/common.wesl").unwrap();
    println!("{:?}", watcher.wait(std::time::Duration::from_secs(60)).unwrap().unwrap().modules[0].wgsl);
}"#;

#[test]
fn an_app_has_the_users_names_once_it_turns_the_feature_on() {
    let project = Project::new("wesl-app", SETTINGS, &[&FILES[..], &[("src/main.rs", APP)]].concat());
    assert_has(&project.cargo("check").failure(), &["needs the feature `wesl`", "shaders/sharpen.wesl"]);
    let output = project.cargo("run --features shaderx/hot-reload,shaderx/wesl,shaderx-build/wesl").success();
    assert_has(&output, &["7002u", "+ 200u"]);
}

#[test]
fn a_pasted_space_is_named() {
    let kernel = KERNEL.replace("fn main", "fn\u{a0}main");
    let library = format!("// A\u{a0}comment.\n{}", FILES[2].1.replace("const ", "const\u{a0}"));
    let condition = KERNEL.replace("@elif(MODE_HARD) ", "@else\u{a0}");
    for (kernel, library, place) in [
        (&*kernel, FILES[2].1, "sharpen.wesl:3"),
        (&*condition, FILES[2].1, "sharpen.wesl:5"),
        (KERNEL, &*library, "common.wesl:3"),
    ] {
        let project = Project::new("app", "", &[("shaders/sharpen.wesl", kernel), ("shaders/common.wesl", library)]);
        assert_has(
            &project.shaderx("compile shaders/sharpen.wesl --message-format short").failure(),
            &[place, "U+00A0"],
        );
    }
}
