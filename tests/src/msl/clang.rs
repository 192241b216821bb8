//! Finds clang, and gives it many files at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs};

use shaderx::compiler::model::{Msl, Value};

use super::outline::Outline;
use super::{apple, rewrite, rules};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/msl");

/// Locals that are not initialised get a pattern, so that reading one shows.
const FLAGS: &str = "-x clcpp -cl-std=clc++2021 -cl-no-stdinc -cl-single-precision-constant -Xclang -cl-ext=+all \
    -nostdinc -fdeclspec -fsigned-char -fwrapv -ffp-contract=off -fno-strict-aliasing -fPIC -O0 \
    -fno-omit-frame-pointer -ftrivial-auto-var-init=pattern -fbracket-depth=1024 -Xclang -fno-validate-pch \
    -ferror-limit=20 -Wno-everything -Werror=return-type -Werror=c++11-narrowing -Werror=zero-length-array \
    -Werror=implicitly-unsigned-literal";

/// Clang with the stand-in header and the runner compiled.
pub struct Clang {
    program: String,
    cache: PathBuf,
    library_names: BTreeSet<String>,
}

pub static CLANG: LazyLock<Clang> = LazyLock::new(Clang::prepare);

impl Clang {
    fn prepare() -> Self {
        let (program, version) = find_program();
        let mut hasher = DefaultHasher::new();
        let headers = fs::read_dir(format!("{SOURCES}/include")).expect("the stand-in header is in the checkout");
        let mut files: Vec<_> = headers.flatten().map(|entry| entry.path()).collect();
        files.push(format!("{SOURCES}/runner.c").into());
        files.sort();
        (version, FLAGS, files.iter().map(|file| (file, fs::read(file).ok())).collect::<Vec<_>>()).hash(&mut hasher);
        let test_binary = env::current_exe().expect("the running program has a path");
        let cache = test_binary.with_file_name(format!("msl-stand-in-{:016x}", hasher.finish()));
        if !cache.exists() {
            fill_cache(&program, &cache);
        }
        let names = fs::read_to_string(cache.join("names")).expect("the cache is complete");
        let names = names.lines().filter_map(|name| name.strip_prefix("metal::"));
        // The list has template parameters too, which start with a capital.
        let library_names = names.filter(|name| !name.starts_with(char::is_uppercase)).map(str::to_owned).collect();
        Self { program, cache, library_names }
    }

    /// Compiles the units as one file, each in the namespace that [`namespace`] names.
    pub fn compile(&self, units: &[&Unit], trailer: &str, arguments: &[&str], folder: &Path) -> Result<String, String> {
        let mut text = String::new();
        for (index, unit) in units.iter().enumerate() {
            unit.write(&namespace(index), &mut text);
        }
        let file = folder.join("batch.cpp");
        fs::write(&file, text + trailer).map_err(|error| error.to_string())?;
        let mut command = Command::new(&self.program);
        command.args(FLAGS.split(' ')).args(["-Xclang", "-include-pch", "-Xclang"]).arg(self.cache.join("header.pch"));
        stdout_of(command.args(arguments).arg(file).current_dir(folder))
    }

    /// Links an object file with the runner.
    pub fn link(&self, object: &Path, executable: &Path) -> Result<String, String> {
        let mut command = Command::new(&self.program);
        stdout_of(command.arg(object).arg(self.cache.join("runner.o")).args(["-lm", "-o"]).arg(executable))
    }
}

fn find_program() -> (String, String) {
    let usual = (16..=24).map(|version| format!("clang-{version}")).chain(["clang".to_owned()]);
    let candidates: Vec<_> = env::var("CLANG").map_or_else(|_| usual.collect(), |chosen| vec![chosen]);
    let with_version = |name: String| Some((stdout_of(Command::new(&name).arg("--version")).ok()?, name));
    let (version, program) = candidates
        .into_iter()
        .find_map(with_version)
        .expect("the Metal judge needs clang 16 or later: run `sudo apt-get install clang-16`, or name one in $CLANG");
    (program, version)
}

/// Builds in a scratch folder and renames it, since several test programs may get here at once.
fn fill_cache(program: &str, cache: &Path) {
    let scratch = tempfile::tempdir_in(cache.with_file_name("")).expect("the target folder is writable");
    let clang = |flags: &str, more: &str, file: &str| {
        let mut command = Command::new(program);
        command.args(flags.split(' ')).args(more.split(' ')).arg(format!("{SOURCES}/{file}"));
        stdout_of(command.current_dir(&scratch)).unwrap_or_else(|error| panic!("{file} does not compile:\n{error}"))
    };
    clang(FLAGS, "-S -Xclang -emit-pch -fpch-instantiate-templates -o header.pch", "include/metal_stdlib");
    clang("-O0 -fno-omit-frame-pointer", "-c -o runner.o", "runner.c");
    let names = clang(FLAGS, "-fsyntax-only -Xclang -ast-list", "include/metal_stdlib");
    let names: BTreeSet<_> = names.split_inclusive('\n').filter(|name| name.matches("::").count() == 1).collect();
    fs::write(scratch.path().join("names"), String::from_iter(names)).expect("the target folder is writable");
    // This fails only if another program has just filled the cache.
    _ = fs::rename(&scratch, cache);
}

/// Runs a command. The error is what it printed.
pub fn stdout_of(command: &mut Command) -> Result<String, String> {
    let Output { status, stdout, stderr } = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if status.success() {
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    } else {
        Err(format!("{}({status})", String::from_utf8_lossy(&stderr)))
    }
}

pub fn namespace(index: usize) -> String {
    format!("shader_{index}_")
}

/// A file that has passed every check but clang's, rewritten for clang.
pub struct Unit {
    pub text: String,
    macros: BTreeMap<String, String>,
    own_macros: Vec<String>,
}

impl Unit {
    pub fn new(
        msl: &Msl,
        outline: &Outline,
        constants: &BTreeMap<u32, Value>,
        macros: &BTreeMap<String, String>,
    ) -> Result<Self, String> {
        rules::check(outline, msl.version, &CLANG.library_names)?;
        if *apple::IS_INSTALLED {
            apple::compile(msl, macros)?;
        }
        let mut macros = macros.clone();
        macros.insert("__METAL_VERSION__".into(), format!("{}{}0", msl.version.0, msl.version.1));
        let definitions = outline.tokens.iter().filter_map(|token| token.text.strip_prefix("#define "));
        let own_macros = definitions.filter_map(|rest| rest.split([' ', '(']).next()).map(str::to_owned).collect();
        Ok(Self { text: rewrite::to_opencl(outline, constants), macros, own_macros })
    }

    /// The inner namespace has no name, so that functions which nothing calls need not link.
    fn write(&self, namespace: &str, out: &mut String) {
        for (name, value) in &self.macros {
            _ = writeln!(out, "#define {name} {value}");
        }
        _ = writeln!(out, "#line 1 \"{namespace}.metal\"\nnamespace {namespace} {{ namespace {{ {}\n}} }}", self.text);
        for name in self.macros.keys().chain(&self.own_macros) {
            _ = writeln!(out, "#undef {name}");
        }
    }
}

/// Gives the sound units to `process` in batches, which returns one result for each or fails as a
/// whole. The units that a failure names are then tried alone, so each error is its unit's own.
pub fn in_batches<T>(
    units: &[Result<Unit, String>],
    process: impl Fn(&[usize], &[&Unit], &Path) -> Result<Vec<Result<T, String>>, String>,
) -> Vec<Result<T, String>> {
    const BATCH_SIZE: usize = 64;
    let mut results: Vec<_> = units.iter().map(|unit| Err(unit.as_ref().err().cloned().unwrap_or_default())).collect();
    let sound: Vec<_> = (0..units.len()).filter(|&index| units[index].is_ok()).collect();
    let mut pending: Vec<_> = sound.chunks(BATCH_SIZE).map(<[_]>::to_vec).collect();
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    while let Some(batch) = pending.pop() {
        let members: Vec<_> = batch.iter().flat_map(|&index| &units[index]).collect();
        match process(&batch, &members, folder.path()) {
            Ok(done) => batch.iter().zip(done).for_each(|(&index, result)| results[index] = result),
            Err(error) if batch.len() == 1 => results[batch[0]] = Err(error.replace(&namespace(0), "shader")),
            Err(error) => pending.extend(split_after_failure(&batch, &error)),
        }
    }
    results
}

fn split_after_failure(batch: &[usize], error: &str) -> Vec<Vec<usize>> {
    let (named, others): (Vec<_>, Vec<_>) = (0..batch.len()).partition(|&place| error.contains(&namespace(place)));
    if named.is_empty() {
        return batch.chunks(batch.len().div_ceil(2)).map(<[_]>::to_vec).collect();
    }
    let others: Vec<_> = others.into_iter().map(|place| batch[place]).collect();
    named.into_iter().map(|place| vec![batch[place]]).chain((!others.is_empty()).then_some(others)).collect()
}
