//! Names that would take each other's place.

use crate::project::Project;
use crate::{assert_has, storing};

#[test]
fn a_variants_value_does_not_take_the_place_of_a_define() {
    let project = Project::new("app", "", &[("shaders/a.comp", &storing(7001))]);
    for other in ["defines.SHADOW_PCF = 16", "variants.SHADOW_PCF = [false, true]"] {
        project.set(&format!("variants.SHADOW = [\"HARD\", \"PCF\"]\n{other}"));
        assert_has(&project.build_errors(), &["`SHADOW_PCF` is already a define or a variant", "Cargo.toml:10"]);
    }
    project.set("variants.A = [\"B_C\"]\nvariants.A_B = [\"C\"]");
    assert_has(&project.build_errors(), &["`A_B_C` is already"]);
}

fn with_struct(name: &str) -> String {
    format!(
        "#version 450\nconst int light = 3;\nstruct {name} {{ float x; }};\n\
         layout(binding = 0) buffer B {{ {name} one; int y; }};\nlayout(push_constant) uniform P {{ int z; }};\n\
         void main() {{ y = z; }}\n"
    )
}

#[test]
fn any_name_of_a_shader_or_a_shared_struct_compiles_and_two_modules_of_one_name_do_not() {
    let app = "mod all { shaderx::include_shader!(\"shaders\"); }
        fn main() {
            let shared: all::program_a::PROGRAM = all::program_b::PROGRAM { x: 1.0 };
            println!(\"{} {} {}\", all::shaderx_::PROGRAM.label, all::program_b::PROGRAM.label, shared.x);
        }";
    let project = Project::new("named", "", &[("src/main.rs", app)]);
    for name in ["shaderx", "core", "std", "host", "blur_h"] {
        project.write(&format!("shaders/{name}.comp"), storing(7001));
    }
    for name in ["PROGRAM", "COMPUTE", "LIGHT", "WORKGROUP_SIZE", "set_push_constants", "Option", "Some", "code"] {
        for copy in ["a", "b"] {
            project.write(&format!("shaders/{}_{copy}.comp", name.to_lowercase()), with_struct(name));
        }
    }
    assert_eq!(project.cargo("run").success(), "shaders/shaderx shaders/program_b 1\n");

    project.write("shaders/blur-h.comp", storing(7002));
    let errors = project.cargo("build").failure();
    assert_has(&errors, &["`shaders/blur-h` and `shaders/blur_h` would both be the module `blur_h`"]);
    project.write("src/main.rs", "mod one { shaderx::include_shader!(\"shaders/blur-h\"); }\nfn main() {}");
    project.cargo("build").success();
}
