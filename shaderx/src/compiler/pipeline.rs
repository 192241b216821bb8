//! The way from modules to code: reflect, link, legalise, write.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::front::wgsl;
use super::legalize::{self, Context};
use super::link::{self, Linked, Unit};
use super::model::{Code, Program};
use super::{Diagnostic, Location, Module, Options, Target, back, reflect, spirv};

/// Links the modules of one program and translates each for the chosen targets.
///
/// # Errors
/// If the modules do not fit each other, or no target can have one. What one target refuses is in
/// [`Code`] instead.
pub fn translate(modules: &[Module], options: &Options) -> Result<Program, Vec<Diagnostic>> {
    Pipeline::default().run(modules, options)
}

/// [`translate`] with one of the passes that [`trace`] names left out, to show that tests notice.
#[doc(hidden)]
pub fn translate_without(pass: &str, modules: &[Module], options: &Options) -> Result<Program, Vec<Diagnostic>> {
    Pipeline { skipped: Some(pass), snapshots: None }.run(modules, options)
}

/// The SPIR-V of `module` as it was read and after each pass for `target`, with the pass's name.
/// For debugging.
///
/// # Errors
/// If a pass refuses the module.
pub fn trace(module: &Module, options: &Options, target: Target) -> Result<Vec<(&'static str, Vec<u32>)>, Diagnostic> {
    let mut pipeline = Pipeline { skipped: None, snapshots: Some(vec![("input", module.spirv.encode())]) };
    let options = Options { targets: [target].into(), ..options.clone() };
    let mut program = pipeline.run(std::slice::from_ref(module), &options).map_err(|mut errors| errors.remove(0))?;
    let Code { wgsl, msl } = program.code.remove(0);
    wgsl.transpose().and(msl.transpose())?;
    Ok(pipeline.snapshots.unwrap_or_default())
}

/// Turns a panic, which is a fault of shaderx's, into an error for one shader.
pub(super) fn guarded<T>(path: &Path, work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let error = Diagnostic::new("internal error in shaderx").at(Location { path: path.to_owned(), line: None });
        Err(error.help("please report it, with this shader"))
    })
}

#[derive(Default)]
struct Pipeline<'a> {
    skipped: Option<&'a str>,
    snapshots: Option<Vec<(&'static str, Vec<u32>)>>,
}

impl Pipeline<'_> {
    fn run(&mut self, modules: &[Module], options: &Options) -> Result<Program, Vec<Diagnostic>> {
        let mut options = options.clone();
        options.argument_buffers.extend(modules.iter().flat_map(|module| &module.argument_buffers));
        let sources = || modules.iter().filter_map(|module| module.wgsl.as_ref());
        options.immediates |= sources().any(|source| source.has_immediates);
        let path = modules.first().map_or(Path::new(""), |module| &module.spirv.sources.files[0]);
        let (units, Linked { interface, ports }) =
            guarded(path, || Ok(self.link(modules, &options))).map_err(|error| vec![error])??;
        let mut ports = &ports[..];
        let mut code = Vec::new();
        for (index, Unit { module, declarations }) in units.into_iter().enumerate() {
            let own = ports.split_off(..module.entry_points.len()).unwrap_or_default();
            let context = |target: Target| {
                options.targets.contains(&target).then_some(Context {
                    target,
                    options: &options,
                    interface: &interface,
                    module: index,
                    ports: own,
                })
            };
            let source = modules[index].wgsl.as_deref();
            let wgsl = context(Target::Wgsl).map(|context| match source {
                Some(source) => source.code(&module, &declarations, &options),
                None => self.write(module.clone(), &context, back::write_wgsl),
            });
            let msl =
                context(Target::Msl).map(|context| match source.and_then(|source| source.metal_refusal.clone()) {
                    Some(refusal) => Err(refusal),
                    None => self.write(module, &context, back::write_msl),
                });
            code.push(Code { wgsl, msl });
        }
        Ok(Program { interface, code })
    }

    fn link(&mut self, modules: &[Module], options: &Options) -> Result<(Vec<Unit>, Linked), Vec<Diagnostic>> {
        let mut copies: Vec<spirv::Module> = modules.iter().map(|module| module.spirv.clone()).collect();
        let mut interface = link::settle_constants(&mut copies, options).map_err(|error| vec![error])?;
        let (mut units, mut errors) = (Vec::new(), Vec::new());
        for (index, (copy, Module { wgsl, .. })) in copies.into_iter().zip(modules).enumerate() {
            if let Some(source) = wgsl {
                errors.extend(source.check_settings(&copy, options).err());
                source.complete_interface(index, &mut interface);
            }
            self.prepare(copy, wgsl.as_deref()).map_or_else(|error| errors.push(error), |unit| units.push(unit));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let linked = link::link(&mut units, interface, options)?;
        Ok((units, linked))
    }

    fn prepare(&mut self, mut module: spirv::Module, wgsl: Option<&wgsl::Source>) -> Result<Unit, Diagnostic> {
        let mut declarations = reflect::declarations(&module)?;
        wgsl.into_iter().for_each(|source| source.correct_declarations(&module, &mut declarations));
        for &(name, pass) in legalize::SHARED {
            self.apply(name, &mut module, pass)?;
        }
        Ok(Unit { module, declarations })
    }

    fn write<T>(
        &mut self,
        mut module: spirv::Module,
        context: &Context<'_>,
        writer: fn(&spirv::Module, &Context<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let sources = module.sources.clone();
        guarded(&sources.files[0], || {
            for &(name, pass) in legalize::PER_TARGET {
                self.apply(name, &mut module, |module| pass(module, context))?;
            }
            writer(&module, context)
        })
    }

    fn apply(
        &mut self,
        name: &'static str,
        module: &mut spirv::Module,
        pass: impl FnOnce(&mut spirv::Module) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if self.skipped != Some(name) {
            pass(module)?;
        }
        self.snapshots.iter_mut().for_each(|snapshots| snapshots.push((name, module.encode())));
        Ok(())
    }
}
