//! What is written and when. `tests/generated` compiles and runs the Rust itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, slice};

use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Diagnostic, Options, driver};
use tempfile::TempDir;

use super::{AttributeSettings, ProgramInput, Written, write_index, write_program};

const DRAW: &str = "
struct Camera { zoom: f32 }
@group(0) @binding(0) var<uniform> camera: Camera;
@vertex fn draw(@location(0) position: vec4f, @location(1) id: u32) -> @builtin(position) vec4f {
    return position * camera.zoom;
}";

struct Package(TempDir);

impl Package {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn out_dir(&self) -> &Path {
        self.0.path()
    }

    fn translate(&self, wgsl: &str) -> Program {
        let source = self.out_dir().join("source.wgsl");
        fs::write(&source, wgsl).unwrap();
        let module = driver::compile(&[driver::Job::new(source)]).remove(0).module.unwrap();
        compiler::translate(&[module], &Options::default()).unwrap()
    }

    fn try_write(
        &self,
        path: &str,
        wgsl: &str,
        attributes: &[(&str, AttributeSettings)],
    ) -> Result<Written, Diagnostic> {
        let attributes = &attributes.iter().map(|(name, settings)| (name.to_string(), settings.clone())).collect();
        let (files, program) = (&[format!("{path}.wgsl")], self.translate(wgsl));
        let variants = slice::from_ref(&program);
        write_program(self.out_dir(), &ProgramInput { path, files, defines: &[], variants, attributes, reload: None })
    }

    fn write(&self, path: &str, wgsl: &str) -> Written {
        self.try_write(path, wgsl, &[]).unwrap()
    }

    /// Writes the index, and returns the Rust file of each path in it.
    fn index(&self, programs: &[Written]) -> BTreeMap<String, PathBuf> {
        write_index(self.out_dir(), programs).unwrap();
        let folder = self.out_dir().join("shaderx/rust");
        let index = fs::read_to_string(folder.join("index")).unwrap();
        let fields: Vec<_> = index.split_terminator('\0').collect();
        fields.chunks(2).map(|record| (record[0].to_owned(), folder.join(record[1]).with_extension("rs"))).collect()
    }
}

fn modified(path: &Path) -> SystemTime {
    path.metadata().unwrap().modified().unwrap()
}

#[test]
fn files_programs_and_folders_are_listed() {
    let package = Package::new();
    let index = package.index(&[package.write("s/a", DRAW), package.write("s/a/b", DRAW)]);
    assert_eq!(Vec::from_iter(index.keys()), ["", "s/", "s/a", "s/a.wgsl", "s/a/", "s/a/b", "s/a/b.wgsl"]);
    assert_eq!(index["s/a"], index["s/a.wgsl"]);
    let folder = fs::read_to_string(&index["s/"]).unwrap();
    assert!(folder.contains("pub mod a_2 {") && folder.contains("pub use super::super::a::Camera;"), "{folder}");
}

#[test]
fn a_folder_is_written_again_only_for_a_new_interface() {
    let package = Package::new();
    let other = package.write("s/other", DRAW);
    let folder = package.index(&[package.write("s/a", DRAW), other.clone()]).remove("s/").unwrap();
    let before = modified(&folder);

    package.index(&[package.write("s/a", &DRAW.replace('*', "/")), other.clone()]);
    assert_eq!(modified(&folder), before);

    package.index(&[package.write("s/a", &DRAW.replace("zoom", "scale")), other.clone()]);
    assert!(fs::read_to_string(&folder).unwrap().contains("pub scale: f32"));

    assert!(!package.index(&[other]).contains_key("s/a"));
    assert!(!fs::read_to_string(&folder).unwrap().contains("pub mod a "));
}

#[test]
fn damage_is_noticed() {
    let package = Package::new();
    let programs = [package.write("s/a", DRAW), package.write("s/b", DRAW)];
    let index = package.index(&programs);
    let folder = fs::read(&index["s/"]).unwrap();
    fs::write(&index["s/"], "").unwrap();
    fs::write(index["s/a"].with_extension("0.wgsl"), "").unwrap();

    assert_eq!(programs.each_ref().map(|program| program.is_intact(package.out_dir())), [false, true]);
    package.index(&programs);
    assert_eq!(fs::read(&index["s/"]).unwrap(), folder);
}

#[test]
fn a_path_stays_text() {
    let package = Package::new();
    let path = "s/a\"\n*/ fn escaped() {} \u{1f}\u{202e}";
    let index = package.index(&[package.write(path, DRAW), package.write("s/b", DRAW)]);
    for file in [&index[path], &index["s/"]] {
        let rust = fs::read_to_string(file).unwrap();
        let mut mentions = rust.lines().map(str::trim).filter(|line| line.contains("fn escaped"));
        assert!(mentions.all(|line| line.starts_with("//") || line == format!("label: {path:?},")), "{rust}");
        assert!(!rust.contains(['\u{1f}', '\u{202e}']));
    }
}

#[test]
fn attribute_settings_must_fit() {
    let message = |attributes: &[_]| Package::new().try_write("a", DRAW, attributes).unwrap_err().to_string();
    let format = |name: &str| AttributeSettings { format: Some(name.to_owned()), ..Default::default() };
    let buffer = |per_instance| AttributeSettings { buffer: Some("Mixed".to_owned()), per_instance, format: None };

    assert!(message(&[("id", format("unorm8"))]).starts_with("a.wgsl: `unorm8` is no vertex format for the `u32`"));
    assert!(message(&[("position", buffer(false)), ("id", buffer(true))]).contains("both per vertex and per instance"));
}

#[test]
fn vertex_buffers_count_against_metals_slots() {
    let with_uniforms = |count| {
        let declare = |binding| format!("@group(1) @binding({binding}) var<uniform> u{binding}: f32;");
        let apart = [("id", AttributeSettings { per_instance: true, ..Default::default() })];
        Package::new().try_write("a", &((0..count).map(declare).collect::<String>() + DRAW), &apart)
    };
    with_uniforms(28).unwrap();
    assert!(with_uniforms(29).unwrap_err().to_string().contains("argument buffer"));
}
