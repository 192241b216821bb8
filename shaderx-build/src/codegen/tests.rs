//! What is written and when. `tests/generated` compiles and runs the Rust itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use shaderx::compiler::model::{Program, ResourceKind, Type};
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
        write_program(self.out_dir(), &ProgramInput { files, attributes, ..ProgramInput::plain(path, &program) })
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
    assert!(
        folder.contains("would both be the module `a`") && folder.contains("pub use super::super::a::Camera;"),
        "{folder}"
    );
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
fn initial_values_reach_default() {
    let package = Package::new();
    let text = "struct Inner { gain: f32 }
        struct Outer { tint: vec2i, unset: f32, inner: array<Inner, 2> }
        @group(0) @binding(0) var<storage> outer: Outer;";
    let mut program = package.translate(&format!("{text} @compute @workgroup_size(1) fn main() {{}}"));
    let ResourceKind::Buffer { ty: Type::Struct(outer), .. } = &mut program.interface.resources[0].kind else {
        panic!()
    };
    outer.members[0].initial = Some([7_i32, -1].map(i32::to_le_bytes).concat());
    let Type::Array { element, .. } = &mut outer.members[2].ty else { panic!() };
    let Type::Struct(inner) = &mut **element else { panic!() };
    inner.members[0].initial = Some(2.5_f32.to_le_bytes().into());

    let input = ProgramInput::plain("a", &program);
    let rust = fs::read_to_string(&package.index(&[write_program(package.out_dir(), &input).unwrap()])["a"]).unwrap();
    for expected in ["default { gain: 2.5 }", "tint: [7, -1],", "(&[0, 0, 32, 64, 0, 0, 32, 64]),"] {
        assert!(rust.contains(expected), "{expected}: {rust}");
    }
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

#[test]
fn vertex_buffers_take_the_slot_of_an_unread_table_of_sizes_if_they_must() {
    let uniforms: String =
        (0..27).map(|binding| format!("@group(1) @binding({binding}) var<uniform> u{binding}: f32;")).collect();
    let text = uniforms + "@group(2) @binding(0) var<storage> list: array<f32>;" + DRAW;
    let apart = [("id", AttributeSettings { per_instance: true, ..Default::default() })];
    let package = Package::new();
    let rust = fs::read_to_string(&package.index(&[package.try_write("a", &text, &apart).unwrap()])["a"]).unwrap();
    assert!(rust.contains("INSTANCE_BUFFER: usize = 30;") && !rust.contains("BUFFER_SIZES_BUFFER"), "{rust}");
    assert!(package.try_write("a", &text.replace("camera.zoom", "f32(arrayLength(&list))"), &apart).is_err());
}
