//! The shaders to compile: a user's, or generated ones that all differ.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

/// Each file's path below `shaders/`, and its contents.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

const VERTEX: &str = include_str!("../../../bench/templates/mesh.vert");
const FRAGMENT: &str = include_str!("../../../bench/templates/mesh.frag");
const WGSL: &str = include_str!("../../../bench/templates/mesh.wgsl");
const HLSL: &str = include_str!("../../../bench/templates/mesh.hlsl");
const STEP: &str = include_str!("../../../bench/templates/step.glsl");

/// A template's `INDEX` stands for the number of the copy.
fn copy(template: &str, index: usize, extension: &str) -> (PathBuf, Vec<u8>) {
    (
        format!("group{}/mesh{index}.{extension}", index / 20).into(),
        template.replace("INDEX", &index.to_string()).into(),
    )
}

/// `count` files, as pairs of vertex and fragment shaders.
pub fn glsl(count: usize) -> Files {
    let pair = |index| [copy(FRAGMENT, index, "frag"), copy(VERTEX, index, "vert")];
    (0..).flat_map(pair).take(count).collect()
}

/// `count` files, each with a vertex and a fragment entry point.
pub fn wgsl(count: usize) -> Files {
    (0..count).map(|index| copy(WGSL, index, "wgsl")).collect()
}

/// Likewise.
pub fn hlsl(count: usize) -> Files {
    (0..count).map(|index| copy(HLSL, index, "hlsl")).collect()
}

/// Like [`glsl`], each grown to about `bytes` by a pasted library: comments, code that is switched off, and functions
/// that nothing calls, in equal parts.
/// They come one by one, since a child process inherits this one's peak memory.
pub fn padded_glsl(count: usize, bytes: usize) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let functions = |first: usize| {
        let indices = first..first + bytes / 3 / STEP.len();
        indices.map(|index| STEP.replace("INDEX", &index.to_string())).collect::<String>()
    };
    let library = format!("/*\n{}*/\n#ifdef EXTRAS\n{}#endif\n{}", functions(0), functions(1000), functions(2000));
    let pad = move |(path, text): (PathBuf, Vec<u8>)| {
        (path, String::from_utf8_lossy(&text).replacen("void main", &format!("{library}void main"), 1).into_bytes())
    };
    glsl(count).into_iter().map(pad)
}

/// A fragment shader with a light for each of these defines.
pub fn with_switches(defines: &[String]) -> Files {
    let light = |(index, name)| format!("#if {name}\n    color += shade({index}, normal, view, albedo);\n#endif\n");
    let lights: String = defines.iter().enumerate().map(light).collect();
    vec![copy(&FRAGMENT.replace("    // More lights.\n", &lights), 0, "frag")]
}

/// A compute shader of about this many lines, in functions of ten that are all called.
pub fn long_glsl(lines: usize) -> Files {
    let head = "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer Data { vec4 values[]; };\n";
    let main = [
        "void main() {\n    vec4 v = values[gl_LocalInvocationIndex];\n",
        "    values[gl_LocalInvocationIndex] = v;\n}\n",
    ];
    vec![("long.comp".into(), long(head, STEP, main, lines))]
}

/// The same in WGSL.
pub fn long_wgsl(lines: usize) -> Files {
    let head = "@group(0) @binding(0) var<storage, read_write> values: array<vec4f>;\n";
    let main = [
        "@compute @workgroup_size(64)\nfn main(@builtin(local_invocation_index) i: u32) {\n    var v = values[i];\n",
        "    values[i] = v;\n}\n",
    ];
    vec![("long.wgsl".into(), long(head, include_str!("../../../bench/templates/step.wgsl"), main, lines))]
}

fn long(head: &str, function: &str, [main_start, main_end]: [&str; 2], lines: usize) -> Vec<u8> {
    let (mut text, mut calls) = (head.to_owned(), String::new());
    for index in 0..lines / (function.lines().count() + 1) {
        text += &function.replace("INDEX", &index.to_string());
        _ = writeln!(calls, "    v = step{index}(v);");
    }
    [&text, main_start, &calls, main_end].concat().into()
}

pub fn is_glsl_stage(path: &Path) -> bool {
    has_extension(path, &["vert", "frag", "comp"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|it| extension == *it))
}

/// The files in and below a folder that have one of these extensions.
pub fn under(folder: &Path, extensions: &[&str]) -> Result<Files> {
    let read = |path: PathBuf| Ok((path.strip_prefix(folder)?.to_owned(), fs::read(&path)?));
    files_under(folder)?.into_iter().filter(|path| has_extension(path, extensions)).map(read).collect()
}

pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}
