//! The target `spirv` in an app and on the command line.

use crate::project::Project;
use crate::{FRAGMENT, VERTEX, assert_has};

const DOUBLES: &str = "#version 450
layout(set = 2, binding = 7) buffer Sums { float scale; dvec2 sum; };
layout(set = 1, binding = 0) uniform sampler2D maps[3];
layout(push_constant) uniform Step { vec3 by; };
void main() { sum += dvec2(by.xy) * 7001.0 * GAIN; }
";

const APP: &str = r#"
mod all { shaderx::include_shader!("shaders"); }

fn main() {
    const LIT: shaderx::host::vulkan::Shader = all::lit::FRAGMENT.spirv();
    println!("{:?} {:#x} {:#x} {:?}", LIT.entry_point, LIT.stage, LIT.module.code[0], LIT.descriptors);
    let [first, second] = [0, 1].map(|index| all::sum::Variant::ALL[index].compute().spirv());
    assert!(first.module.code != second.module.code && first.descriptors == all::sum::vulkan::DESCRIPTORS);
    println!("{:?} {:?} {:?}", first.module.features, first.descriptors, first.push_constants);
    println!("sum at {}", std::mem::offset_of!(all::sum::Sums, sum));

    let mut watcher = shaderx::reload::Watcher::new(all::sum::PROGRAM).unwrap();
    let text = std::fs::read_to_string("shaders/sum.comp").unwrap();
    for edited in [text.replace("7001", "7002"), text.replace("7001.0", "texture(maps[int(by.z)], by.xy).x")] {
        std::fs::write("saving", edited).unwrap();
        std::fs::rename("saving", "shaders/sum.comp").unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("new code: {}", program.spirv(&program.compute.unwrap()).module != first.module),
            Err(held_back) => println!("{held_back}"),
        }
    }
}"#;

#[test]
fn an_app_gets_words_and_tables_and_reloads_them() {
    let settings = "targets = [\"spirv\"]\nshaders.\"shaders/sum\".variants.GAIN = [1, 2]";
    let files = [
        ("shaders/lit.vert", VERTEX),
        ("shaders/lit.frag", FRAGMENT),
        ("shaders/sum.comp", DOUBLES),
        ("src/main.rs", APP),
    ];
    let printed = Project::new("for_vulkan", settings, &files).cargo("run --features shaderx/hot-reload").success();
    let expected = [
        "\"main\" 0x10 0x7230203 [Descriptor { name: \"scene\", set: 0, binding: 0, kind: UniformBuffer, count: 1, stages: 16 }]",
        "[\"shaderFloat64\"] [Descriptor { name: \"maps\", set: 1, binding: 0, kind: CombinedImageSampler, count: 3, stages: 32 }",
        "set: 2, binding: 7, kind: StorageBuffer, count: 1, stages: 32 }] [PushConstantRange { stages: 32, offset: 0, size: ",
        "sum at 16\nnew code: true\n",
        "now needs Vulkan's `shaderSampledImageArrayDynamicIndexing`",
    ];
    assert_has(&printed, &expected);
}

#[test]
fn the_command_line_writes_a_module_that_it_can_read_and_only_vulkan_takes_doubles() {
    let project = Project::new("app", "", &[("sum.comp", DOUBLES), ("lit.frag", FRAGMENT)]);
    project.shaderx("compile sum.comp lit.frag -DGAIN --target spirv -o made").success();
    assert_has(&project.read("made/sum.comp.json"), &["\"shaderFloat64\"", "\"kind\": \"combined_image_sampler\""]);
    project.shaderx("compile made/lit.frag.spv -o again").success();
    assert_has(&project.shaderx("compile sum.comp -DGAIN --target spirv,msl -o made").failure(), &["64-bit float"]);
}

const STAGES_APP: &str = r#"
mod all { shaderx::include_shader!("shaders"); }

fn main() {
    for stage in [all::outlined::VERTEX.spirv(), all::outlined::GEOMETRY.spirv(), all::sky::MISS.spirv()] {
        let descriptors: Vec<_> = stage.descriptors.iter().map(|it| (it.name, it.stages)).collect();
        println!("{:#x} {:?} {descriptors:?}", stage.stage, stage.module.features);
    }
    println!("tint at {}", std::mem::offset_of!(all::sky::Record, tint));
}"#;

#[test]
fn a_geometry_stage_of_another_name_joins_a_program_and_a_shader_record_gets_a_struct() {
    let vertex = "#version 450\nvoid main() { gl_Position = vec4(1); }";
    let geometry = "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;
layout(binding = 3) uniform Line { vec4 color; } line;\nlayout(location = 0) out vec4 color;
void main() { color = line.color; gl_Position = gl_in[0].gl_Position; EmitVertex(); }";
    let fragment =
        "#version 450\nlayout(location = 0) in vec4 a;\nlayout(location = 0) out vec4 b;\nvoid main() { b = a; }";
    let miss = "#version 460\n#extension GL_EXT_ray_tracing : require\nlayout(location = 0) rayPayloadInEXT vec3 color;
layout(shaderRecordEXT) buffer Record { float gain; vec3 tint; };\nvoid main() { color = tint * gain; }";
    let settings = r#"targets = ["spirv"]
        programs.outlined = ["shaders/base.vert", "shaders/lines.geom", "shaders/base.frag"]"#;
    let files = [
        ("shaders/base.vert", vertex),
        ("shaders/lines.geom", geometry),
        ("shaders/base.frag", fragment),
        ("shaders/sky.rmiss", miss),
        ("src/main.rs", STAGES_APP),
    ];
    let printed = Project::new("with_stages", settings, &files).cargo("run").success();
    let expected = [
        "0x1 [] [(\"line\", 8)]",
        "0x8 [\"geometryShader\"] [(\"line\", 8)]",
        "0x800 [\"rayTracingPipeline\"] []",
        "tint at 16",
    ];
    assert_has(&printed, &expected);
}
