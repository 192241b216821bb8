//! Writes what a user would: the choice of each pipeline that a program offers, and its colour targets.

use std::fs;
use std::path::Path;

use shaderx::compiler::model::{EntryPoint, Interface, Stage, Type};

/// A list of expressions of type `Pipeline`, for the program that was generated for `path`.
pub fn pipelines(out_dir: &Path, path: &str, interface: &Interface) -> String {
    let rust = generated_rust(out_dir, path);
    let root = path.replace('/', "::");
    let mut all: Vec<Vec<usize>> = interface.pairs.iter().map(|pair| vec![pair.vertex, pair.fragment]).collect();
    for entry in 0..interface.entry_points.len() {
        if !all.iter().any(|known| known.contains(&entry)) {
            all.push(vec![entry]);
        }
    }

    let mut list = String::new();
    for chosen in all {
        let entries: Vec<&EntryPoint> = chosen.iter().map(|&index| &interface.entry_points[index]).collect();
        let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        let module_of = |label: &str| names_after(&rust, &format!("/// The pipeline `{label}`.\npub mod ")).pop();
        let program = if let Some(own) = module_of(&names.join("_")) {
            format!("{root}::{own}::PROGRAM")
        } else {
            let shared = module_of(if entries[0].stage == Stage::Compute { "compute" } else { "render" });
            let mut program = format!("{root}{}::PROGRAM", shared.map_or(String::new(), |name| format!("::{name}")));
            for entry in &entries {
                let doc = format!("/// The {} entry point `{}`.\npub const ", entry.stage.name(), entry.name);
                program += &format!(".with({root}::{})", names_after(&rust, &doc)[0]);
            }
            program
        };
        let fragment = entries.iter().find(|entry| entry.stage == Stage::Fragment);
        let formats = fragment.map_or(Vec::new(), |fragment| color_formats(fragment));
        list += &format!("Pipeline::new({program}, &[{}]), ", formats.join(", "));
    }
    list
}

fn generated_rust(out_dir: &Path, path: &str) -> String {
    let folder = out_dir.join("shaderx/rust");
    let index = fs::read_to_string(folder.join("index")).unwrap();
    let stem = index.split('\0').skip_while(|field| *field != path).nth(1).unwrap();
    fs::read_to_string(folder.join(stem).with_extension("rs")).unwrap()
}

/// The identifier after each occurrence of `start`.
fn names_after<'r>(rust: &'r str, start: &str) -> Vec<&'r str> {
    rust.split(start).skip(1).filter_map(|rest| rest.split([' ', ':']).next()).collect()
}

/// A target for each output, in a format that its type can be written to.
fn color_formats(fragment: &EntryPoint) -> Vec<&'static str> {
    let mut formats = Vec::new();
    for output in fragment.outputs.iter().filter(|output| output.active) {
        let (element, count) = match &output.ty {
            Type::Array { element, len, .. } => (&**element, len.unwrap_or(1)),
            other => (other, 1),
        };
        let format = match element {
            Type::Scalar(scalar) | Type::Vector { scalar, .. } if scalar.is_signed() => {
                "Some(wgpu::TextureFormat::R32Sint)"
            }
            Type::Scalar(scalar) | Type::Vector { scalar, .. } if scalar.is_integer() => {
                "Some(wgpu::TextureFormat::R32Uint)"
            }
            _ => "Some(wgpu::TextureFormat::R16Float)",
        };
        let (first, end) = (output.location as usize, (output.location + count) as usize);
        formats.resize(end.max(formats.len()), "None");
        formats[first..end].fill(format);
    }
    formats
}
