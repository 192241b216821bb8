//! WGSL. The steps are:
//!
//! 1. [`compose`] makes one text of the shader and the files that it includes. For WESL, `wesl` does.
//! 2. [`syntax`] parses that, [`evaluate`] finds its constants, and [`rules`] checks what only browsers check.
//! 3. [`rewrite`] changes what naga would refuse or misread. The WGSL target gets this text.
//! 4. naga checks the types, and [`lower`] makes the IR of its module, for the reflection and for Metal.

mod compose;
mod evaluate;
mod facts;
mod features;
mod gaps;
mod library;
mod lower;
mod rewrite;
mod rules;
mod sizes;
mod syntax;
mod text;
mod validate;
#[cfg(feature = "wesl")]
mod wesl;

use std::path::Path;
use std::rc::Rc;

use self::compose::Composer;
use self::evaluate::Constants;
pub(crate) use self::library::is_library;
use self::rewrite::Effort;
use self::syntax::{Fault, Tree};
use self::text::Text;
use self::validate::Valid;
#[cfg(feature = "wesl")]
use self::wesl::link as link_wesl;
use super::job::{self, Job, Outcome};
use super::lexer::{self, Syntax};
use super::{Language, spaces};
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::input::Input;
use crate::compiler::{Diagnostic, Location};

/// A text and its syntax tree.
#[derive(Clone)]
struct Source {
    text: Text,
    tree: Rc<Tree>,
}

impl Source {
    fn parse(text: Text) -> Result<Self, Diagnostic> {
        let tree = syntax::parse(&text.code).map_err(|fault| text.explain(fault))?;
        Ok(Self { text, tree: tree.into() })
    }
}

/// Reads `code` as the text of the file at `path`.
pub(crate) fn read(code: &str, path: &Path) -> Result<Input, Diagnostic> {
    read_with(&mut Composer::new(&Job::new(path), code), code)
}

pub(crate) fn read_job(job: &Job) -> Outcome<Input> {
    job::read_shader(&job.path).and_read(|code| {
        let mut composer = Composer::new(job, &code);
        let input = read_with(&mut composer, &code);
        composer.files.into_outcome(input.map_err(|error| vec![error]))
    })
}

fn read_with(composer: &mut Composer<'_>, code: &str) -> Result<Input, Diagnostic> {
    let job = composer.files.job;
    catch_panic(&job.path, || {
        let is_wesl = job.language() == Some(Language::Wesl);
        let text = if is_wesl { link_wesl(&mut composer.files, code)? } else { composer.compose()? };
        check_spaces(&text.code).map_err(|fault| text.explain(fault))?;
        read_source(&compose::apply_defines(Source::parse(text)?, &composer.defines)?)
    })
}

fn check_spaces(code: &str) -> Result<(), Fault> {
    if code.is_ascii() {
        return Ok(());
    }
    for token in lexer::tokens(code, Syntax::Wgsl) {
        if let Some((index, message)) = spaces::find(token.text) {
            return Err(Fault::new(token.offset + index, message).help(spaces::HELP));
        }
    }
    Ok(())
}

#[cfg(not(feature = "wesl"))]
fn link_wesl(files: &mut super::preprocessor::Files<'_>, _: &str) -> Result<Text, Diagnostic> {
    Err(Diagnostic::new("a WESL shader needs the feature `wesl`")
        .at(Location::in_file(&files.job.path))
        .help("turn it on for shaderx-build, and for hot reload also for shaderx"))
}

fn read_source(written: &Source) -> Result<Input, Diagnostic> {
    let Source { text, tree } = written;
    rewrite::check_features(tree).map_err(|fault| text.explain(fault))?;
    let constants = Constants::of(tree);
    sizes::check(tree, &constants).map_err(|fault| text.explain(fault))?;
    let basic_fault = rules::check_basics(tree, &constants).err().map(|fault| text.explain(fault));
    let (loadable, valid) = make_loadable(written, &constants).map_err(|error| {
        let is_at_error = |offset: usize| error.location == Some(text.location(offset));
        let gap = || Some(text.explain(gaps::find(tree, &constants, &is_at_error)?));
        basic_fault.clone().or_else(gap).unwrap_or(error)
    })?;
    if valid.module.entry_points.is_empty() {
        let help = "give a function `@vertex`, `@fragment` or `@compute`";
        let location = Location::in_file(text.sources().path());
        return Err(Diagnostic::new("the shader has no entry point").at(location).help(help));
    }
    let browser_error = basic_fault
        .or_else(|| Some(text.explain(rules::check_further(tree).err()?)))
        .or_else(|| Some(loadable.text.explain(rules::check_types(&loadable.tree, &valid).err()?)));
    let lowered = lower::lower(&valid.module, &valid.info, &loadable.text)?;
    let mut facts = facts::gather(&loadable, &valid, browser_error);
    facts::add_constants(tree, &constants, &valid.module, &mut facts);
    facts.incomplete = lowered.metal_refusal;
    Ok(Input { module: lowered.module, facts })
}

/// The text that naga reads right with the least rewriting, and what it makes of that.
fn make_loadable(written: &Source, constants: &Constants) -> Result<(Source, Valid), Diagnostic> {
    let attempt = |effort: Effort| {
        let edits = rewrite::edits(written, constants, effort);
        load(if edits.is_empty() { written.clone() } else { Source::parse(written.text.edited(edits))? })
    };
    // An error that outlasts the known gaps is the user's, and is clearest with the constants as they wrote them.
    attempt(Effort::Corrections)
        .or_else(|_| attempt(Effort::KnownGaps))
        .or_else(|error| attempt(Effort::AllConstants).or(Err(error)))
}

fn load(mut source: Source) -> Result<(Source, Valid), Diagnostic> {
    let mut module = validate::parse(&source)?;
    if let Some(text) = rewrite::specialize(&source, &module).map_err(|fault| source.text.explain(fault))? {
        source = Source::parse(text)?;
        module = validate::parse(&source)?;
    }
    let valid = validate::validate(&source, module)?;
    Ok((source, valid))
}
