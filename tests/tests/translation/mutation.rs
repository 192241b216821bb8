//! Damaged SPIR-V gives an error or a translation: never a panic, a hang or runaway memory.
//!
//! `MUTANTS=n` sets how many mutants are made of each case.

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs, slice};

use fastrand::Rng;
use shaderx::compiler::{Module, Options, Target};
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::{self, Flavor, HEADER_WORDS};
use shaderx_tests::tools::parallel_map;

use crate::cases;

const CAPPED: &str = "SHADERX_TEST_IS_CAPPED";
const MEMORY_KIB: u64 = 2 << 20;

fn originals() -> Vec<Shader> {
    let paths = ["compute", "graphics", "metal"].map(cases::selected).concat();
    // Lines are left out, or most mutations would land on them.
    let flavors = [Flavor { debug: false, ..Flavor::PLAIN }, Flavor { minor: 5, debug: true, optimised: true }];
    flavors.into_iter().flat_map(|flavor| Shader::compile_all(&paths, flavor)).map(Result::unwrap).collect()
}

fn mutate(words: &mut Vec<u32>, rng: &mut Rng) {
    let instructions: Vec<_> = spirv::instructions(words).filter(|range| range.end <= words.len()).collect();
    let Some(((one, other), bound)) = rng.choice(&instructions).zip(rng.choice(&instructions)).zip(words.get(3)) else {
        return;
    };
    let (one, other, bound) = (one.clone(), other.clone(), (*bound).max(1));
    let operand = rng.usize(one.clone()).max(one.start + 1).min(one.end - 1);
    let with_len = |first: u32, len: usize| first & 0xffff | (len as u32) << 16;
    match rng.u8(..16) {
        0 => words.truncate(rng.usize(..words.len())),
        1 => words[rng.usize(..HEADER_WORDS)] = extreme(rng),
        2 => words[one.start] = with_len(words[one.start], rng.usize(..one.len() + 3)),
        3 => words[one.start] = with_len(words[other.start], one.len()),
        4 => drop(words.drain(one)),
        5 => drop(words.splice(other.start..other.start, words[one].to_vec())),
        6 => {
            words[one.start] = with_len(words[one.start], one.len() - 1);
            words.remove(one.end - 1);
        }
        7 => {
            words[one.start] = with_len(words[one.start], one.len() + 1);
            words.insert(one.end, rng.u32(..bound));
        }
        8 | 9 => words[operand] = extreme(rng),
        10 => words[operand] ^= 1 << rng.u8(..32),
        // A near id is often of the same kind, and so gets past the first checks.
        11 | 12 => words[operand] = words[operand].wrapping_add_signed(rng.i32(-3..=3)),
        _ => words[operand] = rng.u32(..bound),
    }
}

fn extreme(rng: &mut Rng) -> u32 {
    rng.choice([0, 1, 2, 5, 0xffff, 0x10_0000, 0x7fff_ffff, 0x8000_0000, u32::MAX]).unwrap()
}

fn fault(mutant: &Shader) -> Option<String> {
    let failures = match shader::translate(slice::from_ref(mutant), &Options::default()) {
        Ok(program) => [Target::Wgsl, Target::Msl].map(|target| shader::text(&program.code[0], target).err()),
        Err(failure) => [Some(failure), None],
    };
    failures.into_iter().flatten().find(|failure| matches!(failure, Failure::Fault(_))).map(String::from)
}

#[test]
fn mutants_give_an_error_or_a_translation() {
    let count: u64 = env::var("MUTANTS").map_or(20, |count| count.parse().unwrap());
    if env::var_os(CAPPED).is_none() {
        return run_capped("mutation::mutants_give_an_error_or_a_translation", 200 + count * 10);
    }
    let faults = parallel_map(&originals(), |original| {
        let mutant = |number| {
            let mut mutant = original.clone();
            let mut rng = Rng::with_seed(number << 32 | original.spirv.len() as u64);
            (0..rng.choice([1, 1, 1, 2, 4]).unwrap()).for_each(|_| mutate(&mut mutant.spirv, &mut rng));
            Some((fault(&mutant)?, number, mutant))
        };
        (0..count).filter_map(mutant).collect::<Vec<_>>()
    });
    let mut kinds = BTreeMap::<String, Vec<_>>::new();
    for (fault, number, mutant) in faults.iter().flatten() {
        let kind = fault.replace(&*mutant.path.to_string_lossy(), "").replace(|c: char| c.is_ascii_digit(), "");
        kinds.entry(kind).or_default().push((fault, number, mutant));
    }
    for examples in kinds.values() {
        let (fault, number, mutant) = examples[0];
        let file = cases::failures().join(format!("{}.{number}.spv", cases::name(&mutant.path)));
        fs::write(&file, bytemuck::cast_slice(&mutant.spirv)).unwrap();
        println!("{} like {}: {fault}", examples.len(), file.display());
    }
    assert!(kinds.is_empty(), "{} kinds of fault", kinds.len());
}

/// Runs a test of this program again, in a process whose memory and processor time are capped.
fn run_capped(test: &str, cpu_seconds: u64) {
    let script = format!("ulimit -d {MEMORY_KIB} && ulimit -t {cpu_seconds} && exec \"$0\" --exact {test} --nocapture");
    let mut command = Command::new("sh");
    let output = command.args(["-c", &script]).arg(env::current_exe().unwrap()).env(CAPPED, "1").output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && stdout.contains("1 passed"), "{}\n{stdout}\n{stderr}", output.status);
}

#[test]
fn swapped_byte_order_changes_nothing() {
    let originals = Shader::compile_all(&cases::selected("graphics"), Flavor::PLAIN);
    for original in originals.into_iter().map(Result::unwrap) {
        let swapped =
            Shader { spirv: original.spirv.iter().map(|word| word.swap_bytes()).collect(), ..original.clone() };
        let [expected, actual] =
            [&original, &swapped].map(|shader| shader::translate(slice::from_ref(shader), &Options::default()).ok());
        assert!(expected == actual, "{}", original.path.display());
    }
}

#[test]
fn every_truncation_is_an_error() {
    let path = cases::folder("graphics").join("combined_sampler.frag");
    let shader = Shader::compile_all(slice::from_ref(&path), Flavor::PLAIN).remove(0).unwrap();
    let bytes: &[u8] = bytemuck::cast_slice(&shader.spirv);
    for len in 0..bytes.len() {
        let outcome = shader::guard(|| {
            let module = Module::from_spirv(&bytes[..len], &path).map_err(|error| vec![error])?;
            shaderx::compiler::translate(&[module], &Options::default())
        });
        assert!(matches!(outcome, Err(Failure::Refused(_))), "{len} bytes: {outcome:?}");
    }
}
