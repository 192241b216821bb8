//! Judges Metal code with stock clang and a stand-in for Metal's standard library.
//!
//! Passing is evidence, not proof, that Apple's compiler takes a file. Where `xcrun metal` exists,
//! every file goes through it too. `$CLANG` picks the compiler, and a missing one is a panic.

mod apple;
mod clang;
pub mod cross;
mod dispatch;
mod invoke;
mod marks;
mod outcome;
mod outline;
mod rewrite;
mod rules;
mod run;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};

use shaderx::compiler::model::Msl;

pub use self::apple::compile as compile_with_xcrun;
use self::clang::{CLANG, Unit, check_rules, in_batches, namespace};
pub use self::dispatch::{Buffer, Dispatch};
pub use self::outcome::{Number, Outcome, OutputPlace, TexelPlace};
use self::outline::Outline;
pub use self::run::{observe_all, run, run_all};

/// Checks `msl` at its own language version. The error is the compiler's text.
pub fn check(msl: &Msl) -> Result<(), String> {
    check_all(&[msl]).remove(0)
}

/// [`check`] for many files, with few compiler starts.
pub fn check_all(files: &[&Msl]) -> Vec<Result<(), String>> {
    let units: Vec<_> = files.iter().map(|msl| unit_of(msl, &Outline::of(&msl.source))).collect();
    let checked = in_batches(&units.iter().flatten().collect::<Vec<_>>(), |_, units, folder| {
        CLANG.compile(units, "", &["-fsyntax-only"], folder)?;
        Ok(vec![Ok(()); units.len()])
    });
    let mut checked = checked.into_iter();
    units.into_iter().map(|unit| unit.and_then(|_| checked.next().expect("one result for each unit"))).collect()
}

fn unit_of(msl: &Msl, outline: &Outline) -> Result<Unit, String> {
    check_rules(msl, outline, &BTreeMap::new())?;
    Ok(Unit::new(msl, outline, rewrite::to_opencl(outline, &BTreeMap::new(), false), &BTreeMap::new()))
}

/// The names that the stand-in declares: functions, methods, types, constants and the attributes of inputs.
pub fn library_words() -> &'static BTreeSet<String> {
    &CLANG.words
}

/// Runs each function, and returns the words of their files, but for those in statements that no thread reached.
pub fn reached_words(dispatches: &[Dispatch]) -> Result<BTreeSet<String>, String> {
    let recording: Vec<_> = dispatches.iter().map(|it| Dispatch { records_lines: true, ..it.clone() }).collect();
    let mut words = BTreeSet::new();
    for (dispatch, outcome) in dispatches.iter().zip(observe_all(&recording)) {
        let (outline, reached) = (Outline::of(&dispatch.msl.source), outcome?.lines);
        let in_functions = outline.functions.iter().flat_map(|function| &function.body);
        let unreached: BTreeSet<_> = in_functions.map(|token| token.line).filter(|it| !reached.contains(it)).collect();
        let kept = outline.tokens.iter().filter(|token| token.is_word() && !unreached.contains(&token.line));
        words.extend(kept.map(|token| token.text.to_owned()));
    }
    Ok(words)
}

/// A struct as clang lays it out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    /// Its size.
    pub size: u32,
    /// Its alignment.
    pub align: u32,
    /// The offset of each member, by name.
    pub offsets: BTreeMap<String, u32>,
}

/// Checks `msl`, and returns the layout of each struct that it declares, by name.
pub fn layouts(msl: &Msl) -> Result<BTreeMap<String, StructLayout>, String> {
    let outline = Outline::of(&msl.source);
    let structs: Vec<_> = outline.structs.iter().filter(|it| !it.is_template).collect();
    let mut numbers = String::new();
    for it in &structs {
        let ty = format!("struct {}::{}", namespace(0), it.name);
        numbers += &format!("sizeof({ty}), alignof({ty}), ");
        numbers.extend(it.members.iter().map(|member| format!("__builtin_offsetof({ty}, {}), ", member.name)));
    }
    // Clang prints the numbers in the mangled name of a function that has them as template arguments.
    let trailer = format!("template <uint...> struct __list; void __numbers(thread __list<{numbers} 0> *) {{}}");
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let code = CLANG.compile(&[&unit_of(msl, &outline)?], &trailer, &["-S", "-emit-llvm", "-o-"], folder.path())?;
    let name = code.split("__numbers").nth(1).ok_or("clang printed no layouts")?;
    let mut numbers = name.split("Lj").filter_map(|part| part.split_once('E')?.0.parse().ok());
    let mut next = || numbers.next().ok_or("clang printed too few numbers");
    let layout_of = |it: &&outline::Struct| {
        let (size, align) = (next()?, next()?);
        let offsets = it.members.iter().map(|member| Ok((member.name.to_owned(), next()?)));
        Ok((it.name.to_owned(), StructLayout { size, align, offsets: offsets.collect::<Result<_, String>>()? }))
    };
    structs.iter().map(layout_of).collect()
}
