//! Compiles the generated structs in a package that has only `shaderx`, and reads the buffers through them.

use std::fs;
use std::path::Path;
use std::process::Command;

use shaderx::compiler::model::Program;
use shaderx::layout::Scalar;
use shaderx_build::codegen::{self, ProgramInput};

use crate::block::{Block, Leaf, Step};

/// The numbers that each block's struct finds in its bytes.
pub fn read(blocks: &[Block], programs: &[Program]) -> Vec<Vec<u32>> {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-blocks");
    let mut main = String::from("#![forbid(unsafe_code)]\n#![deny(warnings)]\n");
    main += "mod blocks { shaderx::include_shader!(\"blocks\"); }\nfn main() {\n";
    let mut written = Vec::new();
    for (block, program) in blocks.iter().zip(programs) {
        let path = format!("blocks/block{}", block.seed);
        let input = ProgramInput::plain(&path, program);
        written.push(codegen::write_program(&package, &input).unwrap());
        main += &print_leaves(block);
    }
    codegen::write_index(&package, &written).unwrap();
    run(&package, &(main + "}\n")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn print_leaves(block: &Block) -> String {
    let (seed, bytes) = (block.seed, block.bytes().escape_ascii().to_string());
    let numbers: Vec<_> = block.leaves.iter().map(as_number).collect();
    format!(
        "    let bytes = &b\"{bytes}\"[..size_of::<blocks::block{seed}::Block>()];
    let block: blocks::block{seed}::Block = shaderx::bytemuck::pod_read_unaligned(bytes);
    println!(\"{{:?}}\", &[{}][..]);\n",
        numbers.join(", ")
    )
}

fn as_number(leaf: &Leaf) -> String {
    // `identity` copies a field out, since a packed struct lends no references.
    let place = leaf.path.iter().fold("block".to_owned(), |place, step| match step {
        Step::Member(index) => format!("std::convert::identity({place}.m{index})"),
        Step::Index(index) => format!("{place}[{index}]"),
        Step::Entry { column, row } => format!("{place}[({column}, {row})]"),
    });
    if leaf.scalar == Scalar::F16 { format!("{place}.to_f32() as u32") } else { format!("{place} as u32") }
}

/// Runs `main`, with the package's folder standing in for a build script's `OUT_DIR`.
fn run(package: &Path, main: &str) -> String {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        "[package]\nname = \"random-blocks\"\nedition = \"2021\"\n\n[workspace]\n\n[profile.dev]\ndebug = false\n\n\
         [dependencies]\nshaderx = {{ path = {:?} }}\n",
        workspace.join("shaderx")
    );
    fs::create_dir_all(package.join("src")).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("src/main.rs"), main).unwrap();
    fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "--offline", "--target-dir", "../projects"])
        .current_dir(package)
        .env("OUT_DIR", package);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
