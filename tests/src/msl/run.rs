//! Runs kernels on the CPU, through runner.c.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use super::Dispatch;
use super::clang::{CLANG, Unit, in_batches, namespace, stdout_of};
use super::outline::{Declaration, Function, Outline};
use super::tokens::{join, text_at};

/// The attributes that the runner supplies, each with its first word in the runner's `built_ins`.
const BUILT_INS: [(&str, usize); 13] = [
    ("thread_position_in_grid", 0),
    ("thread_position_in_threadgroup", 3),
    ("threadgroup_position_in_grid", 6),
    ("threadgroups_per_grid", 9),
    ("threads_per_threadgroup", 12),
    ("dispatch_threads_per_threadgroup", 12),
    ("threads_per_grid", 15),
    ("thread_index_in_threadgroup", 18),
    ("threads_per_simdgroup", 19),
    ("thread_execution_width", 19),
    ("thread_index_in_simdgroup", 20),
    ("simdgroup_index_in_threadgroup", 21),
    ("simdgroups_per_threadgroup", 22),
];

/// Checks and runs a kernel on the CPU, and returns the contents of its buffers afterwards.
pub fn run(dispatch: &Dispatch) -> Result<Vec<Vec<u8>>, String> {
    run_all(std::slice::from_ref(dispatch)).remove(0)
}

/// [`run`] for many kernels, with few compiler starts. One that fails does not affect the others.
pub fn run_all(dispatches: &[Dispatch]) -> Vec<Result<Vec<Vec<u8>>, String>> {
    let units: Vec<_> = dispatches.iter().map(unit_of).collect();
    in_batches(&units, |indices, units, folder| {
        let kernels: Vec<_> = (0..units.len()).map(|index| format!("{}::__invoke", namespace(index))).collect();
        let table = format!(
            "#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable\n\
             extern \"C\" void (*const __msl_kernels[])(thread uint *) = {{{}}};\n",
            kernels.join(", ")
        );
        let runner = folder.join("runner");
        CLANG.compile(units, &table, &["-c", "-o", "batch.o"], folder)?;
        CLANG.link(&folder.join("batch.o"), &runner)?;
        // Every kernel's constants are initialised at the start, so one of them can stop all.
        stdout_of(&mut Command::new(&runner))?;
        Ok(indices.iter().enumerate().map(|(kernel, &index)| execute(&runner, kernel, &dispatches[index])).collect())
    })
}

fn unit_of(dispatch: &Dispatch) -> Result<Unit, String> {
    let outline = Outline::of(&dispatch.msl.source);
    let mut unit = Unit::new(dispatch.msl, &outline, &dispatch.constants, &dispatch.macros)?;
    let (_, kernel) = outline
        .entry_points()
        .find(|(stage, function)| *stage == "kernel" && function.head.name == dispatch.entry)
        .ok_or_else(|| format!("there is no kernel named {}", dispatch.entry))?;
    check_constants(dispatch, &outline, kernel)?;
    let arguments = kernel.parameters.iter().map(|it| argument(dispatch, it)).collect::<Result<Vec<_>, _>>()?;
    unit.text +=
        &format!("\nvoid __invoke(thread uint *__built_ins) {{ {}({}); }}", dispatch.entry, arguments.join(", "));
    Ok(unit)
}

/// Metal creates no pipeline unless each constant that a kernel needs is set, with the right type.
fn check_constants(dispatch: &Dispatch, outline: &Outline, kernel: &Function) -> Result<(), String> {
    let code = outline.code_reached_from(kernel).concat();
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

/// The expression that the kernel gets for a parameter.
fn argument(dispatch: &Dispatch, parameter: &Declaration) -> Result<String, String> {
    let ty = join(&parameter.specifiers);
    if let Some(slot) = parameter.attribute("buffer") {
        let index = dispatch.buffers.iter().position(|buffer| buffer.slot == slot.parse().ok());
        let address = dispatch.address(index.ok_or_else(|| format!("no buffer is bound to slot {slot}"))?);
        let dereference = if parameter.has("&") { "*" } else { "" };
        return Ok(format!("{dereference}({}){address}ul", ty.replace('&', "*")));
    }
    let (_, first) = BUILT_INS
        .into_iter()
        .find(|(attribute, _)| parameter.attribute(attribute).is_some())
        .ok_or_else(|| format!("the runner cannot supply the parameter {}", parameter.name))?;
    let ty = parameter.type_name();
    let count = ty.trim_matches(char::is_alphabetic).parse().unwrap_or(1);
    let words: Vec<_> = (first..first + count).map(|word| format!("__built_ins[{word}]")).collect();
    Ok(format!("{ty}({})", words.join(", ")))
}

fn execute(runner: &Path, kernel: usize, dispatch: &Dispatch) -> Result<Vec<Vec<u8>>, String> {
    let sizes = dispatch.workgroups.into_iter().chain(dispatch.workgroup_size).map(u64::from);
    let job = [kernel as u64].into_iter().chain(sizes).chain([dispatch.buffers.len() as u64]);
    let mut input: Vec<_> = job.flat_map(u64::to_ne_bytes).collect();
    for (index, buffer) in dispatch.buffers.iter().enumerate() {
        input.extend([dispatch.address(index), buffer.bytes.len() as u64].map(u64::to_ne_bytes).as_flattened());
        input.extend(&buffer.bytes);
    }
    let input_file = runner.with_extension("input");
    let Output { status, stdout, stderr } = fs::write(&input_file, input)
        .and_then(|()| Command::new(runner).stdin(File::open(&input_file)?).output())
        .map_err(|error| error.to_string())?;
    if !status.success() {
        return Err(format!("the kernel stopped ({status}): {}", String::from_utf8_lossy(&stderr).trim_end()));
    }
    let mut bytes = stdout.into_iter();
    Ok(dispatch.buffers.iter().map(|buffer| bytes.by_ref().take(buffer.bytes.len()).collect()).collect())
}
