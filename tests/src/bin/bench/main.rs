//! Runs shaderx beside its peers and prints a table. `docs/performance.md` gives the method.

mod build_script;
mod command_line;
mod kernels;
mod languages;
mod measure;
mod package;
mod report;
mod run_time;
mod shaders;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Row = fn(&Bench) -> Result;

/// A child inherits its parent's peak memory, so the row that loads a driver comes last.
const ROWS: [(&str, Row); 14] = [
    ("cli", command_line::folder),
    ("script", build_script::empty_cache),
    ("wgsl", languages::wgsl),
    ("slang", languages::slang),
    ("spirv", languages::spirv),
    ("bulk", command_line::bulk),
    ("edit", build_script::one_edit),
    ("first-build", build_script::first_build),
    ("rustc", build_script::generated_code),
    ("variants", build_script::variants),
    ("reload", run_time::reload),
    ("upload", run_time::upload),
    ("scale", command_line::scale),
    ("kernels", kernels::compare),
];

/// What the rows share.
struct Bench {
    /// Where packages are written and built. It is kept between runs.
    work: PathBuf,
    /// A project with the GLSL that was named, or else with generated GLSL.
    project: PathBuf,
    /// The folder that was named for each of the other languages, by its option.
    folders: BTreeMap<String, PathBuf>,
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in the workspace")
}

fn main() -> Result {
    let (mut chosen, mut folders) = (Vec::new(), BTreeMap::new());
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match &*argument {
            row if ROWS.iter().any(|(name, _)| *name == row) => chosen.push(argument),
            "--wgsl" | "--slang" | "--spirv" => {
                folders.extend([(argument, arguments.next().unwrap_or_default().into())])
            }
            _ => folders.extend([(String::new(), PathBuf::from(argument))]),
        }
    }
    if folders.values().any(|folder| !folder.is_dir()) {
        let rows = ROWS.map(|row| row.0).join(" ");
        eprintln!(
            "usage: bench [GLSL_FOLDER] [--wgsl FOLDER] [--slang FOLDER] [--spirv FOLDER] [ROW]...\nrows: {rows}"
        );
        std::process::exit(2);
    }
    let work = repository().join("target/bench");
    fs::create_dir_all(&work)?;
    let files = match folders.get("") {
        Some(folder) => shaders::under(folder, &["vert", "frag", "comp", "glsl", "h", "inc"])?,
        None => shaders::glsl(300),
    };
    let bench = Bench { project: package::project(&work, "folder", "", &files)?, work, folders };

    report::heading();
    for (name, row) in ROWS {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            row(&bench).map_err(|error| eprintln!("{name}: {error}")).map_err(|()| "a row failed")?;
        }
    }
    Ok(())
}
