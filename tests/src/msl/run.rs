//! Runs Metal functions on the CPU, through the runner.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::clang::{CLANG, Unit, check_rules, in_batches, namespace, stdout_of};
use super::outline::{Function, Outline};
use super::tokens::text_at;
use super::{Dispatch, Outcome, invoke, marks, rewrite};

/// Before this version, the neighbours of a discarded fragment have no derivatives.
const DISCARD_DEMOTES_SINCE: (u8, u8) = (2, 3);

/// A dispatch that is ready for clang.
struct Prepared<'d> {
    dispatch: &'d Dispatch<'d>,
    unit: Unit,
    flags: Vec<&'static str>,
    is_fragment: bool,
    /// The attribute of each output.
    outputs: Vec<String>,
}

/// Checks and runs a function on the CPU, and returns the contents of its buffers afterwards.
pub fn run(dispatch: &Dispatch) -> Result<Vec<Vec<u8>>, String> {
    run_all(std::slice::from_ref(dispatch)).remove(0)
}

/// [`run`] for many functions, with few compiler starts. One that fails does not affect the others.
pub fn run_all(dispatches: &[Dispatch]) -> Vec<Result<Vec<Vec<u8>>, String>> {
    observe_all(dispatches).into_iter().map(|outcome| Ok(outcome?.buffers)).collect()
}

/// [`run_all`] with all that each function did.
pub fn observe_all(dispatches: &[Dispatch]) -> Vec<Result<Outcome, String>> {
    let mut outcomes = BTreeMap::new();
    let mut by_flags = BTreeMap::<_, Vec<_>>::new();
    for (index, dispatch) in dispatches.iter().enumerate() {
        match prepare(dispatch) {
            Ok(prepared) => by_flags.entry(prepared.flags.clone()).or_default().push((index, prepared)),
            Err(error) => _ = outcomes.insert(index, Err(error)),
        }
    }
    for (flags, group) in by_flags {
        let units: Vec<_> = group.iter().map(|(_, prepared)| &prepared.unit).collect();
        let results = in_batches(&units, |places, units, folder| {
            let runner = build(units, &flags, folder)?;
            Ok(places.iter().enumerate().map(|(number, &place)| execute(&runner, number, &group[place].1)).collect())
        });
        outcomes.extend(group.iter().map(|(index, _)| *index).zip(results));
    }
    outcomes.into_values().collect()
}

fn prepare<'d>(dispatch: &'d Dispatch) -> Result<Prepared<'d>, String> {
    let outline = Outline::of(&dispatch.msl.source);
    let function = outline.entry_point(&dispatch.entry);
    let function = function.ok_or_else(|| format!("there is no entry point named {}", dispatch.entry))?;
    if !dispatch.is_reference {
        check_rules(dispatch.msl, &outline, &dispatch.macros)?;
        check_constants(dispatch, &outline, function)?;
    }
    let invocation = invoke::write(dispatch, &outline, function)?;
    let has_marks = dispatch.records_lines || marks::has_exchanges(&outline.tokens);
    let text = rewrite::to_opencl(&outline, &dispatch.constants, has_marks) + &invocation.text;
    Ok(Prepared {
        dispatch,
        unit: Unit::new(dispatch.msl, &outline, text, &dispatch.macros),
        flags: flags(dispatch),
        is_fragment: function.stage() == Some("fragment"),
        outputs: invocation.outputs,
    })
}

/// An optimised run takes every liberty that Metal's compiler has under the options that the code asks for.
fn flags(dispatch: &Dispatch) -> Vec<&'static str> {
    if !dispatch.optimised {
        // A C array of one element at a struct's end stands for a runtime-sized one. All others are checked.
        let bounds = ["-fsanitize=array-bounds", "-fsanitize-trap=array-bounds", "-fstrict-flex-arrays=1"];
        return [["-O0", "-fwrapv", "-ffp-contract=off"], bounds].concat();
    }
    let mut flags = vec!["-O2", "-ffp-contract=fast"];
    if cfg!(target_arch = "x86_64") {
        flags.push("-mfma");
    }
    if dispatch.msl.options.fast_math {
        flags.push("-ffast-math");
    }
    flags
}

/// Links the units into one runner, and returns its path.
fn build(units: &[&Unit], flags: &[&str], folder: &Path) -> Result<PathBuf, String> {
    let functions: Vec<_> = (0..units.len()).map(|index| format!("{}::__invoke", namespace(index))).collect();
    let table = format!(
        "#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable\n\
         extern \"C\" void (*const __msl_functions[])(thread uint *) = {{{}}};\n",
        functions.join(", ")
    );
    let runner = folder.join("runner");
    CLANG.compile(units, &table, &[flags, &["-c", "-o", "batch.o"]].concat(), folder)?;
    CLANG.link(&folder.join("batch.o"), &runner)?;
    // Every function's constants are initialised at the start, so one of them can stop all.
    stdout_of(&mut Command::new(&runner))?;
    Ok(runner)
}

/// Metal creates no pipeline unless each constant that a function needs is set, with the right type.
fn check_constants(dispatch: &Dispatch, outline: &Outline, function: &Function) -> Result<(), String> {
    let code = outline.code_reached_from(function).concat();
    for (index, constant) in outline.function_constants() {
        let uses: Vec<_> = (0..code.len()).filter(|&at| code[at].text == constant.name).collect();
        let is_optional = uses.iter().any(|at| text_at(&code, at.wrapping_sub(2)) == "is_function_constant_defined");
        match index.parse().ok().and_then(|index| dispatch.constants.get(&index)) {
            None if !uses.is_empty() && !is_optional => {
                return Err(format!("the function constant {} must be set", constant.name));
            }
            Some(value) if rust_name(constant.type_name()) != value.scalar.name() => {
                return Err(format!("the function constant {} is not {}", constant.name, value.scalar.name()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn rust_name(scalar: &str) -> &str {
    match scalar {
        "char" => "i8",
        "uchar" => "u8",
        "short" => "i16",
        "ushort" => "u16",
        "int" => "i32",
        "uint" => "u32",
        "long" => "i64",
        "ulong" => "u64",
        "half" => "f16",
        "float" => "f32",
        other => other,
    }
}

/// `struct job` in runner.h.
fn job(number: usize, prepared: &Prepared) -> Vec<u64> {
    let dispatch = prepared.dispatch;
    let mut job = vec![number as u64];
    job.extend(dispatch.workgroups.into_iter().chain(dispatch.workgroup_size).map(u64::from));
    let discard_ends_thread = dispatch.msl.version < DISCARD_DEMOTES_SINCE;
    job.extend([prepared.is_fragment, discard_ends_thread, !dispatch.is_reference].map(u64::from));
    job.extend([dispatch.cpu_seconds, dispatch.buffers.len() as u64]);
    job
}

fn execute(runner: &Path, number: usize, prepared: &Prepared) -> Result<Outcome, String> {
    let dispatch = prepared.dispatch;
    let mut input: Vec<_> = job(number, prepared).into_iter().flat_map(u64::to_ne_bytes).collect();
    for (index, buffer) in dispatch.buffers.iter().enumerate() {
        input.extend([dispatch.address(index), buffer.bytes.len() as u64].map(u64::to_ne_bytes).as_flattened());
        input.extend(&buffer.bytes);
    }
    let input_file = runner.with_extension("input");
    let Output { status, stdout, stderr } = fs::write(&input_file, input)
        .and_then(|()| Command::new(runner).stdin(File::open(&input_file)?).output())
        .map_err(|error| error.to_string())?;
    if !status.success() {
        return Err(format!("the function stopped ({status}): {}", String::from_utf8_lossy(&stderr).trim_end()));
    }
    let sizes = dispatch.buffers.iter().map(|buffer| buffer.bytes.len());
    Outcome::read(&stdout, sizes, &prepared.outputs).ok_or_else(|| "the runner's output cannot be read".to_owned())
}
