//! Makes, reads and validates SPIR-V without shaderx, so that it can serve as the reference.

mod compile;
pub mod declarations;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use rspirv::spirv::Op;
use shaderx::compiler::{self, Module, Options};

pub use self::compile::{Flavor, compile};
use crate::tools;

/// The number of words before the first instruction.
pub const HEADER_WORDS: usize = 5;

/// The words of a module in this machine's byte order.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect()
}

/// Where each instruction of a well-formed module lies.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let at = |start: usize| words.get(start).map(|first| start..start + (*first as usize >> 16).max(1));
    std::iter::successors(at(HEADER_WORDS), move |previous| at(previous.end))
}

/// The module with other words in place of each instruction for which `replace` has some.
pub fn replace_instructions(words: &[u32], mut replace: impl FnMut(Op, &[u32]) -> Option<Vec<u32>>) -> Vec<u32> {
    let mut result = words[..HEADER_WORDS].to_vec();
    for range in instructions(words) {
        let instruction = &words[range];
        let op = Op::from_u32(instruction[0] & 0xffff).unwrap_or(Op::Nop);
        result.extend(replace(op, instruction).as_deref().unwrap_or(instruction));
    }
    result
}

/// The module as assembly, or why it cannot be read.
pub fn disassemble(words: &[u32]) -> String {
    let text = tools::pipe(Command::new("spirv-dis").arg("-"), bytemuck::cast_slice(words));
    text.map_or_else(|error| error, |text| String::from_utf8_lossy(&text).into_owned())
}

/// Asks `spirv-val`, under the loosest block layout.
pub fn validate(words: &[u32]) -> Result<(), String> {
    // Most passes change nothing, and most are common to both targets.
    static VALID: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let valid = || VALID.lock().expect("nothing panics under this lock");
    let mut hasher = DefaultHasher::new();
    words.hash(&mut hasher);
    if !valid().contains(&hasher.finish()) {
        let arguments = ["--target-env", "spv1.6", "--scalar-block-layout", "-"];
        tools::pipe(Command::new("spirv-val").args(arguments), bytemuck::cast_slice(words))?;
        valid().insert(hasher.finish());
    }
    Ok(())
}

/// Validates the module after each of shaderx's passes, and names the first that breaks it. Input that
/// `glslc` itself got wrong must be valid after the last.
pub fn validate_passes(module: &Module, options: &Options) -> Result<(), String> {
    for &target in &options.targets {
        // A refusal is judged where the module is translated.
        let mut trace = compiler::trace(module, options, target).unwrap_or_default();
        if trace.first().is_some_and(|(_, input)| validate(input).is_err()) {
            trace.drain(..trace.len() - 1);
        }
        for (pass, words) in trace {
            validate(&words)
                .map_err(|error| format!("invalid SPIR-V after the pass `{pass}` for {target}: {error}"))?;
        }
    }
    Ok(())
}
