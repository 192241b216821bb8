//! Breaks valid WGSL at random. What still builds for browsers must be valid to Tint and to naga.
//!
//! `WGSL_FOLDER` takes the files of another folder, and `MUTANTS` says how many are made in all.
//! With `--nocapture`, those that only shaderx refuses are listed.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use shaderx::compiler::{self, Module, Target};
use shaderx_tests::shader::{self, Failure};
use shaderx_tests::wgsl;

use crate::cases;

const REPLACEMENTS: &[&str] = &[
    "0",
    "1",
    "-1",
    "0u",
    "1.0",
    "32u",
    "4294967295",
    "1e38",
    "true",
    "false",
    "i32",
    "u32",
    "f32",
    "bool",
    "vec2",
    "vec3",
    "vec4",
    "let",
    "var",
    "const",
    "override",
    "+",
    "-",
    "*",
    "/",
    "%",
    "&",
    "|",
    "^",
    "<<",
    "&&",
    "||",
    "<",
    "==",
    "=",
    "+=",
    "break;",
    "continue;",
    "return;",
    "discard;",
    "workgroupBarrier();",
    "read",
    "read_write",
    "uniform",
    "storage",
    "private",
    "workgroup",
    "function",
];

/// Words, numbers and single symbols, with the white space between them. Comments are left out.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut pieces = Vec::new();
    for line in text.lines() {
        let mut rest = line.split("//").next().unwrap_or_default();
        while let Some(first) = rest.chars().next() {
            let len = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
            pieces.push(&rest[..len]);
            rest = &rest[len..];
        }
        pieces.push("\n");
    }
    pieces
}

fn mutant(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let mut pieces = pieces(text);
    let tokens: Vec<usize> = (0..pieces.len()).filter(|&index| !pieces[index].trim().is_empty()).collect();
    // Few mutants get past the parser if their punctuation is changed.
    let is_punctuation = |index: usize| "(){}[],;:@.".contains(pieces[index]);
    let mut pick = || (0..4).filter_map(|_| random.choice(&tokens).copied()).min_by_key(|&index| is_punctuation(index));
    let (at, other) = (pick()?, pick()?);
    // A name in place of a name, or a symbol in place of a symbol, is likelier to get past the parser.
    let kind = |piece: &str| piece.chars().next().map(|c| (c.is_alphanumeric(), c.is_ascii_digit()));
    let alike: Vec<&str> = REPLACEMENTS.iter().copied().filter(|&new| kind(new) == kind(pieces[at])).collect();
    match random.u8(..10) {
        0 => pieces[at] = "",
        1..=4 if kind(pieces[at]) == kind(pieces[other]) => pieces[at] = pieces[other],
        5 => pieces.insert(at, random.choice(REPLACEMENTS)?),
        _ => pieces[at] = random.choice(&alike)?,
    }
    Some(pieces.concat())
}

fn files_below(folder: &Path, files: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files_below(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            files.push(path);
        }
    }
}

#[test]
fn what_builds_is_valid_in_a_browser_and_on_wgpu() {
    // Files from elsewhere may nest deeper than a test's own stack allows.
    thread::Builder::new().stack_size(64 << 20).spawn(check_mutants).unwrap().join().unwrap();
}

fn check_mutants() {
    let mut files = Vec::new();
    match env::var_os("WGSL_FOLDER") {
        Some(folder) => files_below(folder.as_ref(), &mut files),
        None => files = cases("wgsl"),
    }
    files.sort();
    let count: u64 = env::var("MUTANTS").map_or(600, |count| count.parse().unwrap());
    let options = shader::options(|it| it.targets = [Target::Wgsl].into());
    let (mut built, mut only_refused, mut faults) = (0, 0, Vec::new());
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let path = random.choice(&files).unwrap();
        let original = fs::read_to_string(path).unwrap();
        let Some(text) = mutant(&original, &mut random) else { continue };
        let translate = |text: &str| {
            let program = shader::guard(|| compiler::translate(&[Module::from_wgsl(text, path)?], &options))?;
            shader::wgsl(&program.code[0]).cloned()
        };
        let changed =
            text.lines().zip(pieces(&original).concat().lines()).find(|(new, old)| new != old).map(|it| it.0.trim());
        let subject = format!("seed {seed}, {}, `{}`", path.display(), changed.unwrap_or_default());
        match translate(&text) {
            Ok(code) => {
                built += 1;
                faults.extend(wgsl::check(&code).err().map(|error| format!("{subject}: {error}")));
            }
            Err(Failure::Fault(fault)) => faults.push(format!("{subject}: {fault}")),
            Err(Failure::Refused(refusal)) => {
                if wgsl::check_with_tint(&text).is_ok() && translate(&original).is_ok() {
                    only_refused += 1;
                    println!("{subject}: Tint takes it, but {}", refusal.message);
                }
            }
        }
    }
    println!("Of {count} mutants, {built} build, and Tint takes {only_refused} more.");
    assert!(faults.is_empty() && built * 20 > count, "{built} build\n{}", faults.join("\n"));
}
