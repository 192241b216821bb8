use crate::project::{Project, run};
use crate::{FRAGMENT, VERTEX, WGSL, assert_has, storing, storing_value};

fn outputs(project: &Project) -> String {
    project.files("out").into_keys().collect::<Vec<_>>().join(" ")
}

#[test]
fn compile_keeps_paths_below_a_folder_and_goes_on_after_a_bad_shader() {
    let files = [
        ("in/a.wgsl", WGSL),
        ("in/bad.comp", "#version 450\nnope"),
        ("in/sub/b.comp", &storing(1)),
        ("c.frag", FRAGMENT),
    ];
    let project = Project::new("app", "", &files);
    let ran = project.shaderx("compile --target wgsl --out-dir out in/ ./c.frag absent.vert Cargo.toml");
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stderr, &["--> in/bad.comp:2", "= in absent.vert", "not a shader's\n = in Cargo.toml"]);
    assert_eq!(outputs(&project), "a.wgsl.json a.wgsl.wgsl c.frag.json c.frag.wgsl sub/b.comp.json sub/b.comp.wgsl");
    assert_eq!(project.read("out/a.wgsl.wgsl"), WGSL);
    let reflection: serde_json::Value = serde_json::from_str(&project.read("out/c.frag.json")).unwrap();
    assert_eq!(reflection["resources"][0]["kind"]["buffer"]["type"]["struct"]["members"][1]["offset"], 12);
    assert_eq!(project.shaderx("compile --target hlsl c.frag").code, Some(2));
}

#[test]
fn each_shader_that_a_bad_include_breaks_is_named() {
    let shader = storing_value("#include \"bad.glsl\"");
    let project = Project::new("app", "", &[("a.comp", &shader), ("b.comp", &shader), ("bad.glsl", "nope nope;")]);
    let errors = project.shaderx("compile .").failure();
    assert_has(&errors, &["--> bad.glsl:1", "--> a.comp:2", "--> b.comp:2", "included from here"]);
    assert_eq!(errors.matches("error:").count(), 1);
}

#[test]
fn stages_are_linked_and_else_written_alone() {
    let vertex = VERTEX
        .replace("void main() {", "layout(binding = 5) uniform Late { float z; };\nvoid main() { gl_Position.z = z;");
    let project = Project::new("app", "", &[("lit.vert", &vertex), ("lit.frag", FRAGMENT)]);
    project.shaderx("compile -o out lit.vert lit.frag").success();
    assert_has(&project.read("out/lit.vert.metal"), &["[[buffer(1)]]"]);

    project.edit("lit.frag", "location = 0) in", "location = 3) in");
    assert_has(&project.shaderx("compile -o out lit.vert lit.frag").failure(), &["lit.frag"]);
    assert_has(&project.read("out/lit.vert.metal"), &["[[buffer(0)]]"]);
    assert_has(&project.read("out/lit.frag.wgsl"), &["@location(3)"]);
}

#[test]
fn one_targets_refusal_leaves_the_others_file() {
    let points = VERTEX.replace("uv =", "gl_PointSize = position.z; uv =");
    let project = Project::new("app", "", &[("points.vert", &points)]);
    assert_has(&project.shaderx("compile -o out points.vert").failure(), &["WGSL", "points.vert:4"]);
    assert_eq!(outputs(&project), "points.vert.json points.vert.metal");
    project.shaderx("compile -o out --set drop-point-size=true points.vert").success();
    assert_has(&project.shaderx("compile --set drop-points=true points.vert").failure(), &["`drop-point-size`"]);
}

#[test]
fn a_dependency_file_lists_outputs_and_includes() {
    let files =
        [("a.comp", &*storing_value("#include <my $value.glsl>")), ("inc/my $value.glsl", "#define VALUE (BASE + ON)")];
    let project = Project::new("app", "", &files);
    project.shaderx("compile --target metal -o out -I inc -D BASE=7000u -DON --depfile a.d a.comp").success();
    assert_has(&project.read("out/a.comp.metal"), &["7001"]);
    assert_eq!(
        project.read("a.d"),
        "out/a.comp.json out/a.comp.metal: a.comp inc/my\\ $$value.glsl\na.comp:\ninc/my\\ $$value.glsl:\n"
    );
}

#[test]
fn nothing_is_overwritten_by_mistake_and_outputs_are_not_taken_for_input() {
    let files = [("one/a.comp", &*storing(7001)), ("two/a.comp", &storing(7002)), ("two/a.comp.wgsl", WGSL)];
    let project = Project::new("app", "", &files);
    assert_has(&project.shaderx("compile -o out one two").failure(), &["would replace that of one/a.comp"]);
    assert_has(&project.read("out/a.comp.wgsl"), &["7001"]);
    assert_has(&project.shaderx("compile -o two two/a.comp two/a.comp.wgsl").failure(), &["would replace the input"]);
    assert_eq!(project.read("two/a.comp.wgsl"), WGSL);

    for arguments in ["compile -o one one", "compile -o one one", "compile -o one/out one", "compile -o one/out one"] {
        project.shaderx(arguments).success();
    }
    assert_eq!(project.files("one").len(), 7);
}

#[test]
fn output_does_not_depend_on_the_folder_or_on_what_else_is_compiled() {
    let (alone, crowded) = (Project::new("app", "", &[("x.frag", FRAGMENT)]), Project::new("app", "", &[]));
    (0..30).for_each(|index| crowded.write(&format!("deep/er/{index}.comp"), storing(index)));
    crowded.write("deep/er/x.frag", FRAGMENT);
    alone.shaderx("compile -o out x.frag").success();
    run(crowded.shaderx_command("compile -o out").arg(crowded.path("deep/er"))).success();
    for name in ["out/x.frag.wgsl", "out/x.frag.metal", "out/x.frag.json"] {
        assert_eq!(alone.read(name), crowded.read(name));
    }
}

#[test]
fn layout_draws_offsets_and_padding() {
    let shader = storing_value(
        "#define VALUE 1u\nlayout(binding = 1) uniform Scene { float a; vec2 b; mat2 m; float list[9]; };",
    );
    let drawing = Project::new("app", "", &[("a.comp", &shader)]).shaderx("layout a.comp").success();
    let expected = "\
Scene: uniform buffer, set 0, binding 1, 192 bytes
  offset    size  |0   4   8   12  |  member      type
       0       4  |####            |  a           f32
       4       4  |    ....        |  (padding)
       8       8  |        ########|  b           vec2<f32>
      16       8  |########        |  m           mat2x2<f32>, column 0
      24       8  |        ........|  (padding)
      32       8  |########        |  m           mat2x2<f32>, column 1
      40       8  |        ........|  (padding)
      48       4  |####            |  list[0]     f32
      52      12  |    ............|  (padding)
      64     128  |================|  list[1..9]  8 more like [0], 16 bytes apart
";
    assert_has(&drawing, &["B: storage buffer, set 0, binding 0", expected]);
}

#[test]
fn colour_follows_the_conventions() {
    let project = Project::new("app", "", &[("a.comp", "")]);
    let is_coloured = |flag: &str, variables: &[(&str, &str)]| {
        run(project.shaderx_command(&format!("compile {flag} a.comp")).envs(variables.to_vec()))
            .failure()
            .contains('\x1b')
    };
    assert!(!is_coloured("", &[]) && is_coloured("--color always", &[]));
    assert!(is_coloured("", &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured("", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(!is_coloured("--color never", &[("CLICOLOR_FORCE", "1")]));
}
