//! Finds clang, and gives it many files at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs};

use shaderx::compiler::model::Msl;

use super::outline::Outline;
use super::{apple, rules};
use crate::tools;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/msl");

/// Locals that are not initialised get a pattern, so that reading one shows.
const FLAGS: &str = "-x clcpp -cl-std=clc++2021 -cl-no-stdinc -cl-single-precision-constant -Xclang -cl-ext=+all \
    -nostdinc -fdeclspec -fsigned-char -fno-strict-aliasing -fPIC \
    -ftrivial-auto-var-init=pattern -fbracket-depth=1024 -Xclang -fno-validate-pch \
    -ferror-limit=20 -Wno-everything -Werror=return-type -Werror=c++11-narrowing -Werror=zero-length-array \
    -Werror=implicitly-unsigned-literal";

const RUNNER: [&str; 3] = ["main", "threads", "textures"];

/// Clang with the stand-in header and the runner compiled.
pub struct Clang {
    program: String,
    cache: PathBuf,
    /// What the namespace `metal` declares.
    library_names: BTreeSet<String>,
    /// The last part of the name of each function, method, type and input attribute that Metal code may use.
    pub words: BTreeSet<String>,
}

pub static CLANG: LazyLock<Clang> = LazyLock::new(Clang::prepare);

impl Clang {
    fn prepare() -> Self {
        let (program, version) = find_program();
        let mut hasher = DefaultHasher::new();
        let list = |folder| fs::read_dir(format!("{SOURCES}/{folder}")).expect("the stand-in is in the checkout");
        let mut files: Vec<_> = list("include").chain(list("runner")).flatten().map(|entry| entry.path()).collect();
        files.sort();
        (version, FLAGS, files.iter().map(|file| (file, fs::read(file).ok())).collect::<Vec<_>>()).hash(&mut hasher);
        let test_binary = env::current_exe().expect("the running program has a path");
        let cache = test_binary.with_file_name(format!("msl-stand-in-{:016x}", hasher.finish()));
        if !cache.exists() {
            fill_cache(&program, &cache);
        }
        let names = fs::read_to_string(cache.join("names")).expect("the cache is complete");
        let (mut library_names, mut words) = (BTreeSet::new(), BTreeSet::new());
        for (scope, name) in names.lines().filter_map(|path| path.rsplit_once("::")) {
            // The list has template parameters too, which start with a capital.
            if name.starts_with(char::is_uppercase) {
                continue;
            }
            if scope == "metal" {
                library_names.insert(name.to_owned());
            }
            if scope == "__msl_input" || scope.starts_with("metal") && !scope.contains("__") {
                words.insert(name.to_owned());
            }
        }
        Self { program, cache, library_names, words }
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
        stdout_of(
            command
                .arg(object)
                .args(RUNNER.map(|part| self.cache.join(format!("{part}.o"))))
                .args(["-lm", "-o"])
                .arg(executable),
        )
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
    clang(
        FLAGS,
        "-O0 -ffp-contract=off -S -Xclang -emit-pch -fpch-instantiate-templates -o header.pch",
        "include/metal_stdlib",
    );
    for part in RUNNER {
        clang("-O1", &format!("-c -o {part}.o"), &format!("runner/{part}.c"));
    }
    let names = clang(FLAGS, "-fsyntax-only -Xclang -ast-list", "include/metal_stdlib");
    let names: BTreeSet<_> = names.split_inclusive('\n').collect();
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

/// A file that has been rewritten for clang.
pub struct Unit {
    text: String,
    macros: BTreeMap<String, String>,
    own_macros: Vec<String>,
}

/// Holds a file to the rules that clang knows nothing of, and to Apple's compiler where there is one.
pub fn check_rules(msl: &Msl, outline: &Outline, macros: &BTreeMap<String, String>) -> Result<(), String> {
    rules::check(outline, msl.version, &CLANG.library_names)?;
    if apple::is_installed() { apple::compile(msl, macros).map(drop) } else { Ok(()) }
}

impl Unit {
    /// `text` is the file as [`rewrite`](super::rewrite) leaves it.
    pub fn new(msl: &Msl, outline: &Outline, text: String, macros: &BTreeMap<String, String>) -> Self {
        let mut macros = macros.clone();
        macros.insert("__METAL_VERSION__".into(), format!("{}{}0", msl.version.0, msl.version.1));
        let definitions = outline.tokens.iter().filter_map(|token| token.text.strip_prefix("#define "));
        let own_macros = definitions.filter_map(|rest| rest.split([' ', '(']).next()).map(str::to_owned).collect();
        Self { text, macros, own_macros }
    }

    /// The inner namespace has no name, so that functions which nothing calls need not link.
    fn write(&self, namespace: &str, out: &mut String) {
        for (name, value) in &self.macros {
            _ = writeln!(out, "#define {name} {value}");
        }
        _ = writeln!(out, "namespace {namespace} {{ namespace {{\n#line 1 \"{namespace}.metal\"\n{}\n}} }}", self.text);
        for name in self.macros.keys().chain(&self.own_macros) {
            _ = writeln!(out, "#undef {name}");
        }
    }
}

/// Gives the units to `process` in batches, on all cores. It is told their places in `units`, and returns one
/// result for each or fails as a whole. The units that a failure names are then tried alone, so each error is its
/// unit's own.
pub fn in_batches<T: Send>(
    units: &[&Unit],
    process: impl Fn(&[usize], &[&Unit], &Path) -> Result<Vec<Result<T, String>>, String> + Sync,
) -> Vec<Result<T, String>> {
    const BATCH_SIZE: usize = 48;
    let places: Vec<_> = (0..units.len()).collect();
    let batches: Vec<_> = places.chunks(BATCH_SIZE).collect();
    let results = tools::parallel_map(&batches, |whole| {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let mut results = BTreeMap::new();
        let mut pending = vec![whole.to_vec()];
        while let Some(batch) = pending.pop() {
            let members: Vec<_> = batch.iter().map(|&place| units[place]).collect();
            match process(&batch, &members, folder.path()) {
                Ok(done) => results.extend(batch.into_iter().zip(done)),
                Err(error) if batch.len() == 1 => {
                    results.insert(batch[0], Err(error.replace(&namespace(0), "shader")));
                }
                Err(error) => pending.extend(split_after_failure(&batch, &error)),
            }
        }
        results
    });
    results.into_iter().flat_map(BTreeMap::into_values).collect()
}

fn split_after_failure(batch: &[usize], error: &str) -> Vec<Vec<usize>> {
    let (named, others): (Vec<_>, Vec<_>) = (0..batch.len()).partition(|&place| error.contains(&namespace(place)));
    if named.is_empty() {
        return batch.chunks(batch.len().div_ceil(2)).map(<[_]>::to_vec).collect();
    }
    let others: Vec<_> = others.into_iter().map(|place| batch[place]).collect();
    named.into_iter().map(|place| vec![batch[place]]).chain((!others.is_empty()).then_some(others)).collect()
}
