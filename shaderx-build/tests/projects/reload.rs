use crate::project::Project;
use crate::{FRAGMENT, VERTEX, assert_has, storing_value};

/// Saves files as an editor would, and prints what comes of each.
const APP: &str = r##"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let mut watcher = shaderx::reload::Watcher::new(a::Variant { loud: true }.program()).unwrap();
    let source = std::fs::read_to_string("shaders/a.comp").unwrap();
    let edits = [
        ("common/value.glsl", "#define VALUE (7002u * LOUD)".to_owned()),
        ("shaders/a.comp", source.replace("= VALUE", "= nope")),
        ("shaders/a.comp", source.replace("uint word;", "uint first, word;")),
        ("shaders/a.comp", source.replace("binding = 0", "binding = 1")),
        ("shaders/a.comp", source.clone()),
        ("shaders/value.glsl", "#define VALUE 7003u".to_owned()),
    ];
    for (path, text) in edits {
        std::fs::write("saving", text).unwrap();
        std::fs::rename("saving", path).unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("reloaded {:?}", program.modules[0]),
            Err(held_back) => println!("{:?}", held_back.to_string()),
        }
    }
}"##;

#[test]
fn a_running_app_gets_new_code_unless_it_would_not_fit() {
    let files = [
        ("src/main.rs", APP),
        ("shaders/a.comp", &storing_value("#include \"value.glsl\"")),
        ("common/value.glsl", "#define VALUE 7001u"),
    ];
    let project = Project::new("reloads", "include-dirs = [\"common\"]\nvariants.LOUD = [false, true]", &files);
    let output = project.cargo("run --features shaderx/hot-reload").success();
    let expected: [&[&str]; 6] = [
        &["reloaded Module { wgsl: Some(", "7002", "msl: Some("],
        &["is not reloaded", "a.comp:4:22: `nope`"],
        &["is not reloaded", "the layout or binding of `B` has changed"],
        &["is not reloaded", "the layout or binding of `B` has changed"],
        &["reloaded Module", "7002"],
        &["reloaded Module", "7003"],
    ];
    assert_eq!(output.lines().count(), expected.len());
    output.lines().zip(expected).for_each(|(line, parts)| assert_has(line, parts));
}

/// Chooses a pair from each new version, as it would from `PROGRAM`.
const PAIRING_APP: &str = r#"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let mut watcher = shaderx::reload::Watcher::new(a::PROGRAM).unwrap();
    let source = std::fs::read_to_string("shaders/a.wgsl").unwrap();
    for text in [source.replace("7001", "7002"), source.replace("(0) shade", "(1) shade")] {
        std::fs::write("saving", text).unwrap();
        std::fs::rename("saving", "shaders/a.wgsl").unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("{:?}", program.with(a::FIRST).with(a::FRAGMENT).modules[0].wgsl),
            Err(held_back) => println!("{:?}", held_back.to_string()),
        }
    }
}"#;

#[test]
fn a_reloaded_program_keeps_its_pairs() {
    let shader = "struct A { @builtin(position) p: vec4f, @location(0) v: f32 }
        struct B { @builtin(position) p: vec4f, @location(1) v: f32 }
        @vertex fn first() -> A { return A(); }
        @vertex fn second() -> B { return B(); }
        @fragment fn fs(@location(0) shade: f32) -> @location(0) vec4f { return vec4f(shade * 7001); }";
    let project = Project::new("reloads_pairs", "", &[("src/main.rs", PAIRING_APP), ("shaders/a.wgsl", shader)]);
    let output = project.cargo("run --features shaderx/hot-reload").success();
    let [reloaded, held_back] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert_has(reloaded, &["7002"]);
    assert_has(held_back, &["`fs` no longer fits `first`"]);
}

/// Makes each edit that the file `edits` lists to the original text of one shader, and prints what comes of it.
const EDITING_APP: &str = r#"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let mut watcher = shaderx::reload::Watcher::new(a::PROGRAM).unwrap();
    let edits = std::fs::read_to_string("edits").unwrap();
    let (path, edits) = edits.split_once('\n').unwrap();
    let source = std::fs::read_to_string(path).unwrap();
    for (old, new) in edits.lines().map(|line| line.split_once(" => ").unwrap()) {
        assert!(source.contains(old));
        std::fs::write("saving", source.replace(old, new)).unwrap();
        std::fs::rename("saving", path).unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("reloaded with {:?}", program.layout.sets.first().map(|set| set.bindings[0].visibility.bits())),
            Err(held_back) => println!("{:?}", held_back.to_string()),
        }
    }
}"#;

/// Each edit is the old and the new text of the first file, and a part of what the app must print.
/// `program` is the path of the constant to watch.
fn assert_reloads(
    name: &'static str,
    program: &str,
    settings: &str,
    files: &[(&str, &str)],
    edits: &[(&str, &str, &str)],
) {
    let project = Project::new(name, settings, files);
    project.write("src/main.rs", EDITING_APP.replace("PROGRAM", program));
    let lines: Vec<String> = edits.iter().map(|(old, new, _)| format!("{old} => {new}")).collect();
    project.write("edits", format!("{}\n{}", files[0].0, lines.join("\n")));
    let output = project.cargo("run --features shaderx/hot-reload").success();
    assert_eq!(output.lines().count(), edits.len());
    for (line, (.., expected)) in output.lines().zip(edits) {
        assert_has(line, &[expected]);
    }
}

/// The first binding is visible to both stages.
const IN_BOTH_STAGES: &str = "reloaded with Some(3)";

#[test]
fn an_edit_may_use_a_binding_in_another_stage_as_far_as_the_layout_allows() {
    let shader = "@group(0) @binding(0) var<uniform> time: f32;
        @group(0) @binding(1) var heights: texture_2d<f32>;
        @group(0) @binding(2) var albedo: texture_2d<f32>;
        @group(0) @binding(3) var linear: sampler;
        @group(0) @binding(4) var<storage, read_write> hits: f32;
        @group(0) @binding(5) var<uniform> unseen: f32;
        @compute @workgroup_size(1) fn count() { hits = unseen; }
        @vertex fn vs() -> @builtin(position) vec4f { return vec4f(time); }
        @fragment fn fs() -> @location(0) vec4f {
            return textureLoad(heights, vec2i(), 0) + textureSample(albedo, linear, vec2f());
        }";
    let edits = [
        ("return textureLoad", "return time * textureLoad", IN_BOTH_STAGES),
        ("vec4f(time)", "textureSampleLevel(albedo, linear, vec2f(), 0)", IN_BOTH_STAGES),
        ("textureSample(albedo, linear, vec2f())", "textureLoad(albedo, vec2i(), 0)", IN_BOTH_STAGES),
        ("textureSample(albedo", "textureSample(heights", "now uses `heights` in a way that"),
        ("vec4f(time)", "vec4f(unseen)", "`vs` now uses `unseen`, which the app's bind group layout does not show it"),
    ];
    assert_reloads("reloads_stages", "render::PROGRAM", "", &[("shaders/a.wgsl", shader)], &edits);
}

#[test]
fn an_edit_may_declare_a_binding_in_the_other_file() {
    let scene = FRAGMENT.lines().nth(1).unwrap();
    let new = format!("{scene} void main() {{ uv = scene.tint.xy");
    let files = [("shaders/a.vert", VERTEX), ("shaders/a.frag", FRAGMENT)];
    assert_reloads("reloads_files", "PROGRAM", "", &files, &[("void main() { uv = position.xy", &new, IN_BOTH_STAGES)]);
}

#[test]
fn metals_table_of_sizes_holds_back_a_length_only_if_metal_is_built_and_has_no_slot() {
    let with_buffers = |count: u32| {
        let declare = |binding| format!("@group(1) @binding({binding}) var<uniform> u{binding}: f32;");
        (1..count).map(declare).collect::<String>()
            + "@group(0) @binding(0) var<storage> list: array<f32>;
            @vertex fn vs(@location(0) a: f32, @location(1) b: f32) -> @builtin(position) vec4f { return vec4f(a); }"
    };
    let edit = |expected| [("vec4f(a)", "vec4f(f32(arrayLength(&list)))", expected)];
    let two_buffers = "attributes.b.per-instance = true";
    assert_reloads(
        "reloads_full",
        "PROGRAM",
        two_buffers,
        &[("shaders/a.wgsl", &with_buffers(29))],
        &edit("no slot left"),
    );
    let wgsl_only = "targets = [\"wgsl\"]";
    assert_reloads("reloads_wgsl", "PROGRAM", wgsl_only, &[("shaders/a.wgsl", &with_buffers(30))], &edit("reloaded"));
}
