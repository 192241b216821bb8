//! Every library call and attribute that the Metal printer can write is in code that some case runs.
//!
//! Only the cases whose results are checked count, and only the statements that a run reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use shaderx_tests::msl::{self, cross};
use shaderx_tests::spirv::Flavor;

use super::against_spirv_cross::{self, indirect_options, plain_options};
use super::printer_words::Words;
use crate::{cases, compute};

/// Literals of one word that are neither a call nor an attribute.
const NO_CALLS: [&str; 4] = ["Metal", "auto", "1u", "__has_builtin"];

fn compiler_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaderx/src/compiler")
}

fn sources(folder: &str) -> Vec<String> {
    let files = fs::read_dir(compiler_folder().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// The math functions that every target names as SPIR-V does, in lower case.
fn shared_names() -> BTreeSet<String> {
    let source = fs::read_to_string(compiler_folder().join("text/expressions.rs")).unwrap();
    let (_, function) = source.split_once("fn shared_name(").expect("the shared names are in this function");
    let (body, _) = function.split_once("\n}\n").unwrap();
    let lines = body.lines().filter(|line| !line.contains("=> \"") && !line.contains("None"));
    lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).map(str::to_lowercase).collect()
}

/// What the sources can write and `reached` lacks. `shared` is also other targets' printer, so there only the
/// names in Metal's library count.
fn unreached(own: &[String], shared: &[String], reached: &BTreeSet<String>) -> BTreeSet<String> {
    let [own, shared] = [own, shared].map(|sources| sources.iter().map(|it| Words::of(it)).collect::<Vec<_>>());
    let mut missing = BTreeSet::new();
    for name in msl::library_words().difference(reached) {
        if own.iter().chain(&shared).any(|words| words.can_spell(name)) {
            missing.insert(name.clone());
        }
    }
    // This finds the attributes, and any call that the stand-in lacks.
    for piece in own.iter().flat_map(Words::pieces) {
        if !NO_CALLS.contains(&piece) && !reached.iter().any(|word| word.contains(piece)) {
            missing.insert(piece.to_owned());
        }
    }
    missing
}

fn reached_words() -> BTreeSet<String> {
    let paths = against_spirv_cross::paths(cases::all);
    let mut subjects = against_spirv_cross::subjects(&paths, &[Flavor::PLAIN], &plain_options());
    subjects.extend(against_spirv_cross::subjects(&paths, &[Flavor::PLAIN], &indirect_options()));
    let mut dispatches = Vec::new();
    for subject in &subjects {
        dispatches.push(cross::dispatch(&subject.program, subject.entry, &BTreeMap::new()).unwrap());
    }
    let mut reached = compute::reached_metal_words();
    reached.extend(msl::reached_words(&dispatches).unwrap());
    reached
}

#[test]
fn every_call_and_attribute_is_run_by_some_case() {
    let reached = reached_words();
    let mut own = sources("targets/msl/printer");
    own.push(fs::read_to_string(compiler_folder().join("targets/msl/capabilities.rs")).unwrap());
    let mut missing = unreached(&own, &sources("text"), &reached);
    missing.extend(shared_names().intersection(msl::library_words()).filter(|it| !reached.contains(*it)).cloned());
    assert!(missing.is_empty(), "no case runs these; add one to cases/metal: {missing:#?}");
}

#[test]
fn a_call_or_attribute_that_no_case_runs_is_noticed() {
    let printer = r#"
        /// Writes `sinh(x)`.
        fn print() {
            let name = if load { "load" } else { "store" };
            put(format!("atomic_{name}_explicit({pointer}); {texture}.atomic_{name}(at); made_up({value})"));
            put(", centroid_perspective");
            put("[[made_up_attribute]] fragment");
            refuse("cosh(x)", "tanh");
        }"#;
    let reached = ["atomic_load_explicit", "atomic_store_explicit", "atomic_load"].map(str::to_owned).into();
    let missing = unreached(&[printer.to_owned()], &[], &reached);
    assert_eq!(Vec::from_iter(missing), ["atomic_store", "centroid_perspective", "made_up", "made_up_attribute"]);
}
