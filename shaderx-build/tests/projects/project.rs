//! A package in a temporary folder, outside this repository.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use shaderx_build::{Builder, Report, Summary};

pub struct Project {
    pub name: &'static str,
    folder: tempfile::TempDir,
}

/// How a command ended.
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

impl Ran {
    /// What a command that must succeed printed.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// What a command that must fail, and not by a panic or a signal, complained of.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(self.code.is_some_and(|code| code != 0) && !self.stderr.contains("panicked"), "{}", self.stderr);
        self.stderr
    }
}

/// The manifest that the README shows, with the settings last.
pub fn manifest(name: &str, settings: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\
         [dependencies]\nshaderx = \"0.1\"\n[build-dependencies]\nshaderx-build = \"0.1\"\n\
         [package.metadata.shaderx]\n{settings}\n"
    )
}

impl Project {
    /// Projects that Cargo builds share a target folder, so each needs a name of its own.
    pub fn new(name: &'static str, settings: &str, files: &[(&str, &str)]) -> Self {
        let project = Self { name, folder: tempfile::Builder::new().prefix("a prøject ").tempdir().unwrap() };
        project.set(settings);
        project.write("build.rs", "fn main() { shaderx_build::build(); }");
        project.write("src/main.rs", "fn main() {}");
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is not in {path}");
        self.write(path, text.replace(old, new));
    }

    /// Replaces the settings. Their first line is the manifest's tenth.
    pub fn set(&self, settings: &str) {
        self.write("Cargo.toml", manifest(self.name, settings));
    }

    pub fn build_with(&self, builder: Builder) -> Result<Summary, Report> {
        builder.build_in(self.root(), &self.path("out"))
    }

    /// Builds in this process, and returns the programs that had to be compiled.
    #[track_caller]
    pub fn build(&self) -> Vec<String> {
        self.build_with(Builder::new()).unwrap().compiled
    }

    #[track_caller]
    pub fn build_errors(&self) -> String {
        self.build_with(Builder::new()).unwrap_err().to_string()
    }

    /// The files in and below a folder, by their paths from it.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                let inner = self.files(&format!("{folder}/{name}"));
                files.extend(inner.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    /// What a crate is compiled from, of the files that a build left in `out`.
    pub fn generated(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = self.files("out/shaderx/rust");
        files.retain(|name, _| [".rs", ".wgsl", ".metal", "index"].iter().any(|ending| name.ends_with(ending)));
        files
    }

    /// The generated texts with this ending, of the program whose name starts so.
    pub fn code(&self, program: &str, ending: &str) -> Vec<String> {
        let files = self.generated().into_iter();
        let files = files.filter(|(name, _)| name.starts_with(&format!("{program}_")) && name.ends_with(ending));
        files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
    }

    /// Makes Cargo take shaderx from this repository, and the other crates as it has them locked.
    fn prepare_for_cargo(&self) {
        if self.path(".cargo").exists() {
            return;
        }
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects");
        let mut config = format!("build.target-dir = {target:?}\nnet.offline = true\nprofile.dev.debug = false\n");
        for name in ["shaderx", "shaderx-build"] {
            config += &format!("patch.crates-io.{name}.path = {:?}\n", repository().join(name));
        }
        self.write(".cargo/config.toml", config);
        fs::copy(repository().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.root());
        for variable in ["CARGO_TARGET_DIR", "CARGO_TERM_COLOR", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn cargo_command(&self, arguments: &str) -> Command {
        self.prepare_for_cargo();
        self.command(env!("CARGO"), arguments)
    }

    pub fn cargo(&self, arguments: &str) -> Ran {
        run(&mut self.cargo_command(arguments))
    }

    pub fn shaderx_command(&self, arguments: &str) -> Command {
        if arguments.starts_with("check") {
            self.prepare_for_cargo();
        }
        self.command(env!("CARGO_BIN_EXE_shaderx"), arguments)
    }

    pub fn shaderx(&self, arguments: &str) -> Ran {
        run(&mut self.shaderx_command(arguments))
    }

    /// Runs a program from the project's root, after shell commands that set its limits.
    pub fn limited(&self, limits: &str, program: &Path, arguments: &str) -> Command {
        let mut command = self.command("sh", "-c");
        command.arg(format!("{limits}; exec \"$0\" {arguments}")).arg(program);
        command
    }
}
