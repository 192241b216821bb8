//! WGSL. naga reads and validates it, and its module is lowered to the IR for the reflection and for Metal.
//! The WGSL target gets the user's own text.

mod constants;
mod directives;
mod lower;
mod scan;
mod source;
mod text;

use std::error::Error;
use std::path::Path;

use naga::Span;
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};

use self::text::Text;
use super::job::{self, Job, Outcome};
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::input::Input;
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location, Target};

/// A file's text, for saying where an error is.
struct File<'a> {
    text: &'a Text,
    items: &'a [scan::Item],
}

pub(crate) fn read(code: &str, path: &Path) -> Result<Input, Diagnostic> {
    catch_panic(path, || read_text(&Text::new(code, path)))
}

pub(crate) fn read_job(job: &Job) -> Outcome<Input> {
    job::read_shader(&job.path).and_then(|code| read(&code, &job.path).map_err(|error| vec![error]))
}

/// Whether a file has no entry point.
pub(crate) fn is_library(job: &Job) -> bool {
    job::read_shader(&job.path).module.is_ok_and(|code| parse_str(&code).is_ok_and(|it| it.entry_points.is_empty()))
}

fn read_text(text: &Text) -> Result<Input, Diagnostic> {
    let scan = scan::scan(&text.code);
    let file = File { text, items: &scan.items };
    if scan.depth > limits::WGSL_DEPTH {
        let message = format!("an expression or `else if` chain is longer than the limit of {}", limits::WGSL_DEPTH);
        return Err(text.error(scan.deepest_at, message).help("split it up with `let`, or use `switch`"));
    }
    let native = directives::without_subgroups(&text.code, &scan.items);
    let module = parse_str(&native).map_err(|error| file.parse_error(&error, &native))?;
    if module.entry_points.is_empty() {
        let help = "give a function `@vertex`, `@fragment` or `@compute`, or list the file under the setting `exclude`";
        let location = Location::in_file(text.sources().path());
        return Err(Diagnostic::new("the shader has no entry point").at(location).help(help));
    }
    let (info, unportable) = file.validate_portably(&module)?;
    let mut facts = source::facts(&module, &file, &native, unportable);
    let lowered = lower::lower(&module, &info, text)?;
    facts.incomplete = lowered.metal_refusal;
    Ok(Input { module: lowered.module, facts })
}

impl File<'_> {
    fn parse_error(&self, error: &ParseError, code: &str) -> Diagnostic {
        let mut labels = error.labels().filter(|(span, _)| span.is_defined());
        let (span, remark) = labels.next().unwrap_or_else(|| (function_at_fault(code, self.items), ""));
        let is_new = !remark.is_empty() && !error.message().contains(remark);
        let message = if is_new { format!("{}: {remark}", error.message()) } else { error.message().to_owned() };
        let notes: Vec<_> = error.notes().collect();
        Diagnostic {
            related: labels.map(|(span, remark)| (self.text.location(span), remark.to_owned())).collect(),
            help: (!notes.is_empty()).then(|| notes.join("; ")),
            ..Diagnostic::new(without_handles(&message)).at(self.text.location(span))
        }
    }

    /// Also returns the WGSL target's refusal, if the module is valid only with wgpu's extensions.
    fn validate_portably(&self, module: &naga::Module) -> Result<(ModuleInfo, Option<Diagnostic>), Diagnostic> {
        let help = "do without it, or build only for Metal with the setting `targets`";
        let message =
            |feature: &str| format!("{feature} is not in WebGPU, and cannot be translated to {}", Target::Wgsl);
        let unportable = directives::extensions(&self.text.code, self.items)
            .into_iter()
            .find(|(name, _)| directives::feature(name).is_none());
        let mut unportable = unportable
            .map(|(name, offset)| self.text.error(offset, message(&format!("the extension `{name}`"))).help(help));
        let info = self.validate(module, directives::portable_capabilities()).or_else(|error| {
            let feature = capability_in(&error.message)
                .map_or_else(|| "what this line uses".to_owned(), |name| format!("wgpu's capability `{name}`"));
            unportable.get_or_insert(Diagnostic {
                location: error.location,
                ..Diagnostic::new(message(&feature)).help(help)
            });
            self.validate(module, Capabilities::all() - Capabilities::TEXTURE_EXTERNAL)
        })?;
        Ok((info, unportable))
    }

    fn validate(&self, module: &naga::Module, allowed: Capabilities) -> Result<ModuleInfo, Diagnostic> {
        Validator::new(ValidationFlags::all(), allowed).validate(module).map_err(|error| {
            let outermost: &dyn Error = error.as_inner();
            let causes = std::iter::successors(Some(outermost), |&error| error.source());
            let causes: Vec<_> = causes.map(|cause| without_handles(&cause.to_string())).collect();
            // The spans run from the outside in, and a type's is wherever it was first named.
            let spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
            let innermost = spans.iter().rfind(|span| spans[0].contains(&span.start));
            let span = innermost.cloned().or_else(|| match error.as_inner() {
                ValidationError::EntryPoint { name, .. } => self.function_named(name),
                _ => None,
            });
            Diagnostic::new(causes.join(": ")).at(self.text.location(span.map_or(Span::UNDEFINED, Span::from)))
        })
    }

    fn function_named(&self, name: &str) -> Option<std::ops::Range<usize>> {
        let code = &self.text.code;
        let declares = |item: &&scan::Item| item.operands(code).skip_while(|token| *token != "fn").nth(1) == Some(name);
        self.items.iter().find(declares).map(|item| item.span.clone())
    }
}

/// Finds the place of an error that has none, by reading the text with the later functions emptied.
fn function_at_fault(text: &str, items: &[scan::Item]) -> Span {
    let functions = items.iter().filter(|item| item.keyword(text) != "struct");
    let bodies: Vec<_> = functions.filter_map(|item| Some(item.body? + 1..item.span.end - 1)).collect();
    let reads_with = |kept: usize| {
        let mut text = text.to_owned();
        bodies[kept..].iter().rev().for_each(|body| text.replace_range(body.clone(), ""));
        parse_str(&text).is_ok()
    };
    let first_failing = Vec::from_iter(0..bodies.len()).partition_point(|&kept| reads_with(kept));
    first_failing.checked_sub(1).map_or(Span::UNDEFINED, |index| bodies[index].clone().into())
}

fn capability_in(message: &str) -> Option<&str> {
    let (_, rest) = message.rsplit_once("Capabilities")?;
    rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').find(|name| !name.is_empty())
}

/// naga's messages number expressions and types, as in `Expression [3] is invalid`.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).is_some_and(|it| it.parse::<u32>().is_ok())
    };
    message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}
