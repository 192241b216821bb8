//! WGSL. naga reads it and writes SPIR-V, for the reflection and for Metal. The WGSL target gets
//! the user's own text.

mod arguments;
mod binary;
mod buffers;
mod constants;
mod directives;
mod lines;
mod overrides;
mod scan;
mod source;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Block, Span, Statement};

use self::lines::{Lines, Marks};
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::input::Input;
use crate::compiler::ir::{self, Image, Sources, Type};
use crate::compiler::model::StorageFormat;
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location, Target};

/// A file's text, for saying where an error is.
struct File<'a> {
    path: &'a Path,
    text: &'a str,
    lines: Lines,
    items: &'a [scan::Item],
}

pub(crate) fn read(text: &str, path: &Path) -> Result<Input, Diagnostic> {
    catch_panic(path, || read_text(text, path))
}

fn read_text(text: &str, path: &Path) -> Result<Input, Diagnostic> {
    let scan = scan::scan(text);
    let file = File { path, text, lines: Lines::of(text), items: &scan.items };
    if scan.depth > limits::WGSL_DEPTH {
        let message = format!("an expression or `else if` chain is longer than the limit of {}", limits::WGSL_DEPTH);
        return Err(Diagnostic::new(message)
            .at(file.at(scan.deepest_at))
            .help("split it up with `let`, or use `switch`"));
    }
    let native = directives::without_subgroups(text, &scan.items);
    let mut module = parse_str(&native).map_err(|error| file.parse_error(&error, &native))?;
    if module.entry_points.is_empty() {
        let help = "give a function `@vertex`, `@fragment` or `@compute`, or list the file under the setting `exclude`";
        return Err(Diagnostic::new("the shader has no entry point").at(Location::in_file(path)).help(help));
    }
    let (info, unportable) = file.validate_portably(&module)?;
    let mut facts = source::facts(&module, &file, &native, unportable);
    let (module, incomplete) = file.to_spirv(&mut module, info)?;
    facts.incomplete = incomplete;
    Ok(Input { module, facts })
}

impl File<'_> {
    fn at(&self, offset: usize) -> Location {
        Location::at_line(self.path, self.lines.at(offset))
    }

    fn at_span(&self, span: Span) -> Location {
        Location { path: self.path.to_owned(), line: self.lines.of_span(span), column: None }
    }

    fn parse_error(&self, error: &ParseError, text: &str) -> Diagnostic {
        let mut labels = error.labels().filter(|(span, _)| span.is_defined());
        let (span, remark) = labels.next().unwrap_or_else(|| (function_at_fault(text, self.items), ""));
        let is_new = !remark.is_empty() && !error.message().contains(remark);
        let message = if is_new { format!("{}: {remark}", error.message()) } else { error.message().to_owned() };
        let notes: Vec<_> = error.notes().collect();
        Diagnostic {
            related: labels.map(|(span, remark)| (self.at_span(span), remark.to_owned())).collect(),
            help: (!notes.is_empty()).then(|| notes.join("; ")),
            ..Diagnostic::new(without_handles(&message)).at(self.at_span(span))
        }
    }

    /// Also returns the WGSL target's refusal, if the module is valid only with wgpu's extensions.
    fn validate_portably(&self, module: &naga::Module) -> Result<(ModuleInfo, Option<Diagnostic>), Diagnostic> {
        let refusal = |feature: &str| {
            let help = "do without it, or build only for Metal with the setting `targets`";
            Diagnostic::new(format!("{feature} is not in WebGPU, and cannot be translated to {}", Target::Wgsl))
                .help(help)
        };
        let unportable = directives::extensions(self.text, self.items)
            .into_iter()
            .find(|(name, _)| directives::feature(name).is_none());
        let mut unportable =
            unportable.map(|(name, offset)| refusal(&format!("the extension `{name}`")).at(self.at(offset)));
        let info =
            self.validate(module, ValidationFlags::all(), directives::portable_capabilities()).or_else(|error| {
                let feature = capability_in(&error.message)
                    .map_or_else(|| "what this line uses".to_owned(), |name| format!("wgpu's capability `{name}`"));
                unportable.get_or_insert(Diagnostic { location: error.location, ..refusal(&feature) });
                self.validate(module, ValidationFlags::all(), naga::back::spv::supported_capabilities())
            })?;
        Ok((info, unportable))
    }

    fn validate(
        &self,
        module: &naga::Module,
        flags: ValidationFlags,
        allowed: Capabilities,
    ) -> Result<ModuleInfo, Diagnostic> {
        Validator::new(flags, allowed).validate(module).map_err(|error| {
            let outermost: &dyn Error = error.as_inner();
            let causes = std::iter::successors(Some(outermost), |&error| error.source());
            let causes: Vec<_> = causes.map(|cause| without_handles(&cause.to_string())).collect();
            // The spans run from the outside in, and a type's is wherever it was first named.
            let spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
            let innermost = spans.iter().rfind(|span| spans[0].contains(&span.start));
            let start = innermost.map(|span| span.start).or_else(|| match error.as_inner() {
                ValidationError::EntryPoint { name, .. } => self.function_named(name),
                _ => None,
            });
            let location = start.map_or_else(|| Location::in_file(self.path), |start| self.at(start));
            Diagnostic::new(causes.join(": ")).at(location)
        })
    }

    fn function_named(&self, name: &str) -> Option<usize> {
        let declares =
            |item: &&scan::Item| item.operands(self.text).skip_while(|token| *token != "fn").nth(1) == Some(name);
        self.items.iter().find(declares).map(|item| item.span.start)
    }

    /// Also returns Metal's refusal, if there is one.
    fn to_spirv(
        &self,
        source: &mut naga::Module,
        mut info: ModuleInfo,
    ) -> Result<(ir::Module, Option<Diagnostic>), Diagnostic> {
        let (hidden, roots, ids) = (buffers::hide_uniforms(source), overrides::roots(source), overrides::ids(source));
        if !ids.is_empty() {
            overrides::copy_roots(source, &info, &roots);
        }
        if arguments::add_stand_ins(source) || !ids.is_empty() || !hidden.is_empty() {
            info = self.validate(source, ValidationFlags::empty(), Capabilities::all())?;
        }
        if !ids.is_empty() {
            overrides::replace_by_placeholders(source);
        }
        let marks = Marks::place(source, &self.lines);
        let words = binary::write(source, &info, &marks, &ids).map_err(|error| {
            Diagnostic::new(format!("the shader cannot be translated: {error}")).at(Location::in_file(self.path))
        })?;
        let mut module = super::spirv::read(bytemuck::cast_slice(&words), self.path)?.module;
        self.describe_source(&mut module, source);
        buffers::restore(&mut module, source, &hidden)?;
        let refusal = if ids.is_empty() { None } else { overrides::restore(&mut module, source, &self.lines, &roots)? };
        Ok((module, refusal))
    }

    /// Adds what SPIR-V has no way to say. naga writes the module's variables first, and in order.
    fn describe_source(&self, module: &mut ir::Module, source: &naga::Module) {
        module.sources = Arc::new(Sources::new(self.path, Some(self.text.into())));
        for (handle, variable) in source.global_variables.iter() {
            let line = self.lines.line_of(source.global_variables.get_span(handle));
            module.edit_global(module.globals[handle.index()], |global| {
                global.line = line;
                source::describe_variable(source, variable.ty, global);
            });
        }
        module.retype(|module, ty| match module.ty(ty) {
            Type::Image(image) => {
                // SPIR-V lacks this one format.
                let format = image.format.or(image.storage.then_some(StorageFormat::Bgra8Unorm));
                module.intern(Type::Image(Image { format, is_exact: true, ..image }))
            }
            _ => ty,
        });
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

fn functions_mut(module: &mut naga::Module) -> impl Iterator<Item = &mut naga::Function> {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    functions.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function))
}

fn blocks_mut(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}
