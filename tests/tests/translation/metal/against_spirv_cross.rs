//! The Metal code of each shader in `cases/graphics`, `cases/metal` and `cases/wgsl/drawn` does what SPIRV-Cross's does.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::{Program, Stage};
use shaderx::compiler::{self, Module, Options, ResourceOptions, Target};
use shaderx_tests::msl::cross::{self, Comparison, Disagreement, NamedDifference, Reference};
use shaderx_tests::render::Agreement;
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;

use crate::cases::{self, Report};
use crate::graphics;

/// Comes before the name of a texture that the host says holds depth.
const DEPTH_MARK: &str = "// holds depth: ";

/// One entry point of a case in one form.
pub struct Subject {
    pub shader: Shader,
    flavor: Flavor,
    pub program: Program,
    pub entry: usize,
    /// Before the case's differences are put in.
    uncorrected: Reference,
    differences: Vec<NamedDifference>,
}

/// The cases that Metal must take, of those that `list` gives for each folder.
pub fn paths(list: fn(&str) -> Vec<PathBuf>) -> Vec<PathBuf> {
    [graphics::translatable(list("graphics"), Target::Msl), list("metal"), list("wgsl/drawn")].concat()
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
    let by_flavor: Vec<_> = flavors.iter().map(|&flavor| Shader::compile_all(paths, flavor)).collect();
    let of_each_case = parallel_map(&Vec::from_iter(0..paths.len()), |&case| {
        let (path, differences) = (&paths[case], differences_of(&paths[case]));
        let forms = match path.extension() {
            Some(extension) if extension == "wgsl" => vec![lower(path)],
            _ => by_flavor.iter().map(|shaders| read(shaders[case].clone().unwrap())).collect(),
        };
        let mut subjects = Vec::new();
        let mut seen = BTreeSet::new();
        for (form @ (shader, _), &flavor) in forms.iter().zip(flavors) {
            let program = translate(form, options);
            if !seen.insert(shader::msl(&program.code[0]).unwrap().source.clone()) {
                continue;
            }
            // A case's edits are written for the code that its plain form gives.
            let original = if differences.is_empty() { form } else { &forms[0] };
            for (entry, uncorrected) in references(original, options).into_iter().enumerate() {
                let (shader, program, differences) = (shader.clone(), program.clone(), differences.clone());
                subjects.push(Subject { shader, flavor, program, entry, uncorrected, differences });
            }
        }
        subjects
    });
    of_each_case.into_iter().flatten().collect()
}

/// A case's SPIR-V, and what shaderx has read.
type Form = (Shader, Module);

fn read(shader: Shader) -> Form {
    let module = shader.module().unwrap();
    (shader, module)
}

fn lower(path: &Path) -> Form {
    let module = driver::compile(&[Job::new(path)]).remove(0).module.unwrap();
    (Shader { path: path.to_owned(), spirv: cross::spirv_of_wgsl(&module).unwrap() }, module)
}

fn differences_of(case: &Path) -> Vec<NamedDifference> {
    NamedDifference::all_in(&fs::read_to_string(case).unwrap())
}

/// One for each entry point. Where SPIRV-Cross writes nothing of use, the case has Metal code in `cases/stand_ins`.
fn references(form @ (shader, _): &Form, options: &Options) -> Vec<Reference> {
    let stand_in = cases::folder("stand_ins").join(cases::name(&shader.path)).with_added_extension("metal");
    if let Ok(text) = fs::read_to_string(&stand_in) {
        assert!(!differences_of(&shader.path).is_empty(), "the case does not say why it has {}", stand_in.display());
        return vec![Reference::written(&text, &translate(form, &plain_options()).interface)];
    }
    let interface = translate(form, options).interface;
    let reference = |entry| Reference::translate(&shader.spirv, &interface, entry);
    let references: Result<_, _> = (0..interface.entry_points.len()).map(reference).collect();
    references.unwrap_or_else(|error| panic!("{}: {error}", shader.path.display()))
}

fn translate((shader, module): &Form, options: &Options) -> Program {
    let mut options = options.clone();
    let text = fs::read_to_string(&shader.path).unwrap();
    for name in text.lines().filter_map(|line| line.strip_prefix(DEPTH_MARK)) {
        options.resources.insert(name.to_owned(), ResourceOptions { depth: true, ..Default::default() });
    }
    let translated = || -> Result<Program, Failure> {
        let program = shader::guard(|| compiler::translate(std::slice::from_ref(module), &options))?;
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
                difference.apply(&mut reference);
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

    fn check(&self, result: Result<Agreement, Disagreement>) -> Result<(), String> {
        let agreement = result.map_err(|disagreement| disagreement.to_string())?;
        let is_idle = agreement == Agreement::Blank && !graphics::draws_nothing(&self.shader.path);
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
    paths.retain(|path| !differences_of(path).is_empty());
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
