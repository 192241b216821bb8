//! The README's code is a package that works.

use std::fs;

use crate::assert_has;
use crate::project::{Project, repository};

#[test]
fn the_readme_makes_a_package() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    // A block's first line is a comment that starts with its file's name.
    let block = |name: &str| {
        let mut blocks = readme.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1);
        blocks.find(|code| code.trim_start_matches(['#', '/', ' ']).starts_with(name)).unwrap()
    };
    let files = ["build.rs", "shaders/tint.frag", "src/main.rs"].map(|name| (name, block(name)));
    let project = Project::new("readme", "", &files);
    let dependencies = block("Cargo.toml").replace("../shaderx/", &format!("{}/", repository().display()));
    project.write("Cargo.toml", format!("[package]\nname = 'readme'\nedition = '2024'\n{dependencies}"));
    assert_has(&project.cargo("run").success(), &["80 bytes", "@fragment", "fragment_main"]);

    project.build();
    assert_has(&project.code("tint", ".rs")[0], &Vec::from_iter(block("Generated").lines().skip(1)));
}
