//! The Metal code of each shader in `cases/graphics` and `cases/metal` does what SPIRV-Cross's does.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use shaderx::compiler::model::{Program, Stage};
use shaderx::compiler::{Options, Target};
use shaderx_tests::msl::cross::{self, Agreed, Comparison, Disagreement, Reference};
use shaderx_tests::render::Agreement;
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;

use super::named_differences::{self, Difference};
use crate::cases::{self, Report};
use crate::graphics;

/// One entry point of a case in one form.
pub struct Subject {
    pub shader: Shader,
    flavor: Flavor,
    pub program: Program,
    pub entry: usize,
    /// Before the case's differences are put in.
    uncorrected: Reference,
    differences: Vec<Difference>,
}

/// The cases that Metal must take, of those that `list` gives for each folder.
pub fn paths(list: fn(&str) -> Vec<PathBuf>) -> Vec<PathBuf> {
    [graphics::translatable(list("graphics"), Target::Msl), list("metal")].concat()
}

pub fn plain_options() -> Options {
    shader::options(|it| it.targets = [Target::Msl].into())
}

/// The other way of binding each resource.
pub fn indirect_options() -> Options {
    let mut options = plain_options();
    (options.argument_buffers, options.framebuffer_fetch) = ((0..4).collect(), true);
    options
}

/// Each distinct text that the cases give from these forms of their SPIR-V. The plain one comes first.
pub fn subjects(paths: &[PathBuf], flavors: &[Flavor], options: &Options) -> Vec<Subject> {
    let compile = |&flavor| Shader::compile_all(paths, flavor).into_iter().map(Result::unwrap).collect::<Vec<_>>();
    let by_flavor: Vec<_> = flavors.iter().map(compile).collect();
    let of_each_case = parallel_map(&Vec::from_iter(0..paths.len()), |&case| {
        let differences = named_differences::read(&paths[case]);
        let mut subjects = Vec::new();
        let mut seen = BTreeSet::new();
        for (shaders, &flavor) in by_flavor.iter().zip(flavors) {
            let (shader, program) = (&shaders[case], translate(&shaders[case], options));
            if !seen.insert(shader::msl(&program.code[0]).unwrap().source.clone()) {
                continue;
            }
            // A case's edits are written for the code that its plain form gives.
            let original = if differences.is_empty() { shader } else { &by_flavor[0][case] };
            for (entry, uncorrected) in references(original, options).into_iter().enumerate() {
                let (shader, program, differences) = (shader.clone(), program.clone(), differences.clone());
                subjects.push(Subject { shader, flavor, program, entry, uncorrected, differences });
            }
        }
        subjects
    });
    of_each_case.into_iter().flatten().collect()
}

/// One for each entry point.
fn references(shader: &Shader, options: &Options) -> Vec<Reference> {
    if let Some(text) = named_differences::written_reference(&shader.path) {
        return vec![Reference::written(&text, &translate(shader, &plain_options()).interface)];
    }
    let interface = translate(shader, options).interface;
    let reference = |entry| Reference::translate(&shader.spirv, &interface, entry);
    let references: Result<_, _> = (0..interface.entry_points.len()).map(reference).collect();
    references.unwrap_or_else(|error| panic!("{}: {error}", shader.path.display()))
}

fn translate(shader: &Shader, options: &Options) -> Program {
    let translated = || -> Result<Program, Failure> {
        let program = shader::translate(std::slice::from_ref(shader), options)?;
        shader::msl(&program.code[0])?;
        Ok(program)
    };
    translated().unwrap_or_else(|failure| panic!("{}: {failure}", shader.path.display()))
}

impl Subject {
    /// With each of the case's differences but the one with the number `left_out`.
    pub fn reference(&self, left_out: Option<usize>) -> Reference {
        let mut reference = self.uncorrected.clone();
        for (number, difference) in self.differences.iter().enumerate() {
            if Some(number) != left_out {
                reference.msl.source = difference.apply(&reference.msl.source);
            }
        }
        reference
    }

    fn report(&self, report: &mut Report, subject: &str, reference: &Reference, outcome: Result<(), String>) {
        if outcome.is_err() {
            let name = format!("{}.{}.reference.metal", cases::name(&self.shader.path), self.flavor);
            fs::write(cases::failures().join(name), &reference.msl.source).unwrap();
        }
        report.check_shader(&self.shader, Some(self.flavor), Some(&self.program), subject, outcome);
    }

    fn check(&self, result: Result<Agreed, Disagreement>) -> Result<(), String> {
        let agreed = result.map_err(|disagreement| disagreement.to_string())?;
        let is_idle = agreed.agreement == Agreement::Blank && !graphics::draws_nothing(&self.shader.path);
        if is_idle { Err("it does nothing".to_owned()) } else { Ok(()) }
    }
}

#[test]
fn metal_code_does_what_spirv_crosss_does() {
    let paths = paths(cases::selected);
    let mut subjects = subjects(&paths, &graphics::FLAVORS, &plain_options());
    subjects.extend(self::subjects(&paths, &[Flavor::PLAIN], &indirect_options()));
    let references: Vec<_> = subjects.iter().map(|subject| subject.reference(None)).collect();
    let (mut owners, mut comparisons) = (Vec::new(), Vec::new());
    for (subject, reference) in subjects.iter().zip(&references) {
        comparisons.extend(Comparison::each(&subject.program, subject.entry, reference));
        if subject.program.interface.entry_points[subject.entry].stage == Stage::Compute
            && subject.flavor == Flavor::PLAIN
        {
            comparisons
                .push(Comparison { optimised: true, ..Comparison::new(&subject.program, subject.entry, reference) });
        }
        owners.resize(comparisons.len(), subject);
    }
    let mut report = Report::default();
    for ((subject, comparison), result) in owners.iter().zip(&comparisons).zip(cross::compare_all(&comparisons)) {
        let name = if comparison.optimised { "optimised, against SPIRV-Cross" } else { "against SPIRV-Cross" };
        subject.report(&mut report, name, comparison.reference, subject.check(result));
    }
    report.finish();
}

#[test]
fn each_named_difference_is_one() {
    let mut paths = paths(cases::selected);
    paths.retain(|path| !named_differences::read(path).is_empty());
    let subjects = subjects(&paths, &[Flavor::PLAIN], &plain_options());
    let mut trials = Vec::new();
    for subject in &subjects {
        for (number, difference) in subject.differences.iter().enumerate() {
            let without = subject.reference(Some(number));
            if without.msl != subject.reference(None).msl {
                trials.push((subject, difference, without));
            }
        }
    }
    let comparisons: Vec<_> =
        trials.iter().map(|(it, _, without)| Comparison::new(&it.program, it.entry, without)).collect();
    let mut report = Report::default();
    for ((subject, difference, without), result) in trials.iter().zip(cross::compare_all(&comparisons)) {
        let outcome = if result.is_ok() { Err(format!("no run shows this: {}", difference.reason)) } else { Ok(()) };
        subject.report(&mut report, "its differences", without, outcome);
    }
    report.finish();
}
