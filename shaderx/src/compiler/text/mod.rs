//! What the printers of C-like languages share: names, liveness, expressions and statements.
//!
//! A target's [`Dialect`] has the rest. The module must have been through that target's passes.

pub(crate) mod constants;
mod dialect;
pub(crate) mod expressions;
mod liveness;
pub(crate) mod names;
mod nesting;
mod places;
pub(crate) mod source_lines;
mod statements;
mod switches;
mod textures;
mod types;
pub(crate) mod values;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(crate) use self::dialect::{Dialect, Field, Syntax};
use self::liveness::Liveness;
use self::names::Namer;
use self::values::{Expr, Operands};
use super::Diagnostic;
use super::passes::Context;
use crate::compiler::ir::{Function, FunctionId, Line, Module, Producers, StorageClass, Table, TypeId, ValueId};
use crate::compiler::lists::{CollectVec, sort_unique};

/// The room that a new text gets for what is appended to it, which spares most expressions a reallocation.
const SPARE_BYTES: usize = 32;

pub(crate) struct Printer<'a, D> {
    pub module: &'a Module,
    pub context: &'a Context<'a>,
    pub dialect: D,
    pub producers: Producers<'a>,
    pub names: Namer,
    /// The declarations of types, which go before `out`.
    pub structs: String,
    pub out: String,
    /// The source line of what is being printed.
    pub line: Line,
    /// The variable that is being declared. A refusal is then at its line.
    pub declared: Option<ValueId>,
    /// What a plain `return` returns in the current function.
    pub result: Option<String>,
    /// The structs that are declared now are ones that the host fills.
    pub is_declaring_buffer: bool,
    /// For a global that stands for a group of them, the name under which the group is passed.
    pub renamed_parameters: FxHashMap<ValueId, String>,
    /// What the operands of the current instruction amount to.
    pub operands: Operands,
    liveness: Table<Liveness>,
    /// The text of each value, variable and function that has one so far.
    exprs: Table<Option<Expr>>,
    /// The values whose text reads memory and waits for its one use.
    pending: Vec<ValueId>,
    type_names: Table<Option<Rc<str>>>,
    member_names: FxHashMap<TypeId, Vec<String>>,
    /// The globals that each function is passed after its own parameters.
    passed_globals: FxHashMap<FunctionId, Vec<ValueId>>,
    /// The names of the current function's flags, by number.
    flags: FxHashMap<usize, String>,
    indent: usize,
    /// The file and the line that the last comment named.
    marked_line: Option<(u32, u32)>,
    /// The first refusal. Printing goes on, which spares every step a `Result`.
    error: Option<Diagnostic>,
}

impl<'a, D: Dialect> Printer<'a, D> {
    pub fn new(module: &'a Module, context: &'a Context<'a>) -> Self {
        let mut printer = Self {
            module,
            context,
            dialect: D::default(),
            producers: module.producers(),
            names: Namer::new(D::vocabulary()),
            structs: String::with_capacity(2048),
            out: String::with_capacity(16 * module.bound() as usize),
            line: Line::default(),
            declared: None,
            result: None,
            is_declaring_buffer: false,
            renamed_parameters: FxHashMap::default(),
            operands: Operands::default(),
            liveness: module.table(Liveness::default()),
            exprs: module.empty_table(),
            pending: Vec::new(),
            type_names: module.empty_table(),
            member_names: FxHashMap::default(),
            passed_globals: FxHashMap::default(),
            flags: FxHashMap::default(),
            indent: 0,
            marked_line: None,
            error: None,
        };
        let reflected = context.interface.entry_points.iter().filter(|entry| entry.module == context.module);
        for (entry, reflected) in module.entry_points.iter().zip(reflected) {
            let name = D::entry_point_name(reflected);
            printer.names.reserve(name);
            printer.bind(entry.function, name.to_owned());
        }
        printer.name_globals();
        printer
    }

    /// Names the buffers' types first, so that those keep the user's names.
    fn name_globals(&mut self) {
        let module = self.module;
        self.is_declaring_buffer = true;
        for &id in module.globals.iter().filter(|&&id| module.global(id).is_buffer()) {
            self.type_name(module.innermost(module.global(id).ty));
        }
        self.is_declaring_buffer = false;
        for &id in module.globals.iter().filter(|&&id| module.global(id).class != StorageClass::Output) {
            let global = module.global(id);
            let reflected = self.context.resource(module, id).map(|resource| resource.name.as_str());
            let mut name = Cow::from(module.name(id).map(|name| &**name).or(reflected).unwrap_or("global"));
            if global.is_buffer() && *module.structure(module.innermost(global.ty)).name == *name {
                name = names::lower_first(&name).into();
            }
            if let Some(element) = global.element {
                name = format!("{name}_{element}").into();
            }
            let name = self.names.global(&name);
            self.bind(id, name);
        }
    }

    /// Fails with the first refusal, if there was one.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn refuse(&mut self, feature: &str, help: &str) {
        let target = self.context.capabilities.target;
        if self.error.is_none() {
            let line = self.declared.map_or(self.line, |variable| self.module.declaration_line(variable));
            self.error = Some(self.module.refuse(line, feature, target, help));
        }
    }

    /// Refuses what the target has no spelling for, and returns a text to go on with.
    pub fn unsupported(&mut self, what: impl std::fmt::Debug) -> &'static str {
        self.refuse(&format!("`{what:?}`"), "do without the extension that has it");
        ""
    }

    pub fn put(&mut self, text: &str) {
        self.put_parts(&[text]);
    }

    /// Writes one line, without joining its parts first.
    pub fn put_parts(&mut self, parts: &[&str]) {
        if self.context.options.debug_info && !parts[0].starts_with('}') {
            self.mark_source_line();
        }
        for _ in 0..self.indent {
            self.out.push_str("    ");
        }
        for part in parts {
            self.out.push_str(part);
        }
        self.out.push('\n');
    }

    /// `head {`, what `inside` writes, and `}`.
    pub fn braces(&mut self, head: &str, inside: impl FnOnce(&mut Self)) {
        self.put_parts(&[head, " {"]);
        self.indented(inside);
        self.put("}");
    }

    pub fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        self.indent += 1;
        if self.indent > D::SYNTAX.max_depth {
            let feature = format!("loops and switches nested more than {} deep", D::SYNTAX.max_depth - 1);
            self.refuse(&feature, "move the inner ones to a function");
        }
        inside(self);
        self.indent -= 1;
    }

    /// Starts a function: finds the globals that it needs, and names it and its parameters.
    pub fn begin_function(&mut self, function: &Function) -> Vec<ValueId> {
        let mut passed_globals = Vec::new();
        function.visit(|inst| {
            if let Some(callee) = inst.callee {
                passed_globals.extend(&self.passed_globals[&callee]);
            } else if let Some(variable) = inst.source().or_else(|| inst.accessed())
                && self.module.as_global(variable).is_some()
            {
                passed_globals.extend(D::passed_for(self, variable));
            }
        });
        sort_unique(&mut passed_globals);
        self.passed_globals.insert(function.id, passed_globals.clone());
        self.names.begin_function();
        self.result = None;
        if self.exprs[function.id].is_none() {
            let name = self.names.global(self.module.name(function.id).map_or("function", |name| name));
            self.bind(function.id, name);
        }
        for &param in &function.params {
            let name = self.names.local(Some(self.module.name(param).map_or("argument", |name| name)));
            self.bind(param, name);
        }
        self.out.push('\n');
        passed_globals
    }

    /// Binds an entry point's outputs to the members of a result, and returns the members' names.
    pub fn bind_outputs(&mut self, outputs: &[ValueId]) -> Vec<String> {
        let (result, mut members) = (self.names.local(Some("out")), self.names.for_members());
        let bind = |&id: &ValueId| {
            let member = members.global(self.module.display_name(id));
            self.bind(id, join(&[&result, ".", &member]));
            member
        };
        let names = outputs.iter().map(bind).collect_vec();
        self.result = (!outputs.is_empty()).then_some(result);
        names
    }
}

/// The parts as one text, with room for more. On the paths that every value takes, this is several times as fast as `format!`.
pub fn join(parts: &[&str]) -> String {
    let mut len = SPARE_BYTES;
    for part in parts {
        len += part.len();
    }
    let mut text = String::with_capacity(len);
    for part in parts {
        text.push_str(part);
    }
    text
}

/// A function's head, with one parameter on each line if they are long.
pub fn signature(start: &str, params: &[String], end: &str) -> String {
    if params.iter().map(|param| param.len() + 2).sum::<usize>() + start.len() < 100 {
        return join(&[start, "(", &params.join(", "), ")", end]);
    }
    join(&[start, "(\n    ", &params.join(",\n    "), "\n)", end])
}
