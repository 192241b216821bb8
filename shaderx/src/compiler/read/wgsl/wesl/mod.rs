//! WESL: WGSL with `import` and `@if`. The crate `wesl` parses and links it.
//!
//! 1. [`modules`] finds each file, and parses what its [`conditions`] leave.
//! 2. [`kept`] says what stays although nothing uses it.
//! 3. [`names`] gives each declaration its own name back, where the one scope of WGSL allows that.
//! 4. [`text`] joins the declarations as the user wrote them.

mod conditions;
mod kept;
mod modules;
mod names;
mod paths;
mod places;
mod text;
mod walk;

use std::borrow::Cow;
use std::cell::RefCell;

use wesl::syntax::{GlobalDeclarationNode, ModulePath, TranslationUnit};
use wesl::{CompileOptions, CompileResult, ImportError, NoMangler, ResolveError, Resolver};

use self::modules::{Module, Modules};
use super::text::Text;
use crate::compiler::Diagnostic;
use crate::compiler::read::preprocessor::Files;

/// A declaration of the linked shader.
struct Linked<'m> {
    declaration: GlobalDeclarationNode,
    module: &'m Module,
    /// Its place among those of its module.
    index: usize,
}

/// Links the job's file, which holds `code`, with all that it imports.
pub(super) fn link(files: &mut Files<'_>, code: &str) -> Result<Text, Diagnostic> {
    files.job.check_defines()?;
    let mut modules = Modules::new(files, code)?;
    let root = modules.root.clone();
    let keep = kept::keep_declared(&mut modules);
    let options = CompileOptions { condcomp: false, validate: false, keep: Some(keep), ..CompileOptions::default() };

    let loader = Loader { modules: RefCell::new(modules), error: RefCell::default() };
    let result = wesl::compile(&root, &loader, &NoMangler, &options);
    let modules = loader.modules.into_inner();
    let result = result.map_err(|error| loader.error.into_inner().unwrap_or_else(|| explain(&error, &modules)))?;

    let directives = result.syntax.global_directives.clone();
    let mut declarations = with_their_modules(result, &modules);
    names::make_distinct(&mut declarations, &root);
    Ok(text::join(&directives, declarations, modules.sources()))
}

/// Hands the modules to the linker, and keeps the error that it has no type for.
struct Loader<'a, 'j> {
    modules: RefCell<Modules<'a, 'j>>,
    error: RefCell<Option<Diagnostic>>,
}

impl Resolver for Loader<'_, '_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Err(ResolveError::ModuleNotFound(path.clone(), "modules are handed over parsed".to_owned()))
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        match self.modules.borrow_mut().load(path) {
            Ok(module) => Ok(module.syntax.clone()),
            Err(error) => {
                let message = error.message.clone();
                self.error.replace(Some(error));
                Err(ResolveError::ModuleNotFound(path.clone(), message))
            }
        }
    }
}

/// The linker does not say where a name was asked for.
fn explain(error: &wesl::Error, modules: &Modules<'_, '_>) -> Diagnostic {
    match error {
        wesl::Error::Error(inner) => explain(&inner.error, modules),
        wesl::Error::ImportError(ImportError::MissingDecl(module, name)) => {
            let error = match paths::spelling(module).as_str() {
                modules::CONSTANTS => Diagnostic::new(format!("there is no define `{name}` with a value"))
                    .help("give it one with the setting `defines` or `variants`"),
                module => Diagnostic::new(format!("`{module}` has no `{name}`, or has it under a false `@if`")),
            };
            error.at(modules.first_mention(module, Some(name)))
        }
        wesl::Error::ImportError(ImportError::Private(name, module)) => {
            Diagnostic::new(format!("`{}` only imports `{name}`", paths::spelling(module)))
                .at(modules.first_mention(module, Some(name)))
                .help("import it from the module that declares it, or write `@publish import` there")
        }
        _ => Diagnostic::new(error.to_string()).at(modules.location(0, 0)),
    }
}

/// The linker keeps the order of the modules and of their declarations, and a declaration is known by its name's address.
fn with_their_modules<'m>(result: CompileResult, modules: &'m Modules<'_, '_>) -> Vec<Linked<'m>> {
    let mut remaining = result.syntax.global_declarations.into_iter().peekable();
    let mut linked = Vec::new();
    for path in result.modules {
        let Some(module) = modules.loaded(&path) else { continue };
        for (index, own) in module.syntax.global_declarations.iter().enumerate() {
            let is_own = |next: &GlobalDeclarationNode| walk::name_of(next) == walk::name_of(own);
            if let Some(declaration) = remaining.next_if(is_own).filter(|next| !kept::is_anchor(next)) {
                linked.push(Linked { declaration, module, index });
            }
        }
    }
    linked
}
