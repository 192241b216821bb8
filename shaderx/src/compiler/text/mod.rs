//! Writes a legalised module as text. What the targets share is here; a [`Dialect`] has the rest.

pub(crate) mod constants;
pub(crate) mod expressions;
pub(crate) mod liveness;
pub(crate) mod names;
pub(crate) mod statements;
pub(crate) mod textures;
pub(crate) mod values;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::liveness::Facts;
use self::names::{Namer, Vocabulary};
use self::values::{Expr, Operands};
use super::Diagnostic;
use super::ir::{Function, Id, Inst, Line, Module, Op, Producers, Qualifier, StorageClass, Type};
use super::model::{self, WgslFeature};
use super::passes::Context;
use crate::layout::{Layout, Scalar, round_up};

/// How one target spells things.
pub(crate) trait Dialect {
    fn numeric_name(&self, w: &mut Writer<'_>, scalar: Scalar, len: u32) -> String;
    /// Any type but a scalar, a vector or a struct.
    fn type_name(&self, w: &mut Writer<'_>, ty: Id, qualifier: Qualifier) -> String;
    fn declare_struct(&self, w: &mut Writer<'_>, name: &str, fields: &[Field], layout: Layout) -> String;
    fn scalar_literal(&self, w: &mut Writer<'_>, scalar: Scalar, bits: u64) -> String;
    /// A matrix, array or struct from its parts, or from none for zeros.
    fn aggregate(&self, w: &mut Writer<'_>, ty: Id, parts: &str) -> String;
    /// A local variable, or with `is_mutable` false a named value.
    fn local(&self, w: &mut Writer<'_>, name: &str, ty: Id, value: Option<&str>, is_mutable: bool) -> String;
    /// A global's element that is not reached by plain indexing.
    fn resource_element(&self, w: &Writer<'_>, variable: Id, array: &str, index: &str) -> Option<String>;
    /// An operation that the targets spell differently.
    fn operation(&self, w: &mut Writer<'_>, inst: &Inst) -> Expr;
    /// An instruction with an effect, other than a store or a call.
    fn effect(&self, w: &mut Writer<'_>, inst: &Inst);
    /// The global that a function must be passed in order to use `variable`.
    fn carrier(&self, w: &Writer<'_>, variable: Id) -> Option<Id>;
}

/// A struct's member, as it is to be declared.
pub(crate) struct Field {
    pub name: String,
    pub ty: String,
    /// The bytes of padding before it, beyond what its alignment brings.
    pub gap: u32,
    pub offset: u32,
    pub layout: Layout,
}

/// What the code asks of the device and the compiler.
#[derive(Default)]
pub(crate) struct Needs {
    pub features: Vec<WgslFeature>,
    pub version: (u8, u8),
    pub derivatives: bool,
    pub float_from_bits: bool,
}

pub(crate) struct Writer<'a> {
    pub module: &'a Module,
    pub context: &'a Context<'a>,
    pub dialect: &'static dyn Dialect,
    pub producers: Producers<'a>,
    pub facts: Vec<Facts>,
    pub names: Namer,
    /// The text of each value, variable and function that has one so far.
    pub exprs: Vec<Option<Expr>>,
    /// The values whose text reads memory and waits for its one use.
    pub pending: Vec<Id>,
    /// What the operands of the current instruction amount to.
    pub operands: Operands,
    pub type_names: Vec<Option<Rc<str>>>,
    pub member_names: FxHashMap<Id, Vec<String>>,
    /// The globals that each function is passed after its own parameters.
    pub carried: FxHashMap<Id, Vec<Id>>,
    /// For a global that stands for a whole argument buffer, that buffer's name.
    pub carriers: FxHashMap<Id, String>,
    pub structs: String,
    pub out: String,
    pub indent: usize,
    pub line: Line,
    /// What a plain `return` returns in the current function.
    pub result: Option<String>,
    pub in_buffer: bool,
    pub needs: Needs,
    /// The first refusal. Writing goes on, which spares every step a `Result`.
    pub error: Option<Diagnostic>,
}

impl<'a> Writer<'a> {
    pub fn new(
        module: &'a Module,
        context: &'a Context<'a>,
        dialect: &'static dyn Dialect,
        vocabulary: &'static Vocabulary,
    ) -> Self {
        let mut writer = Self {
            module,
            context,
            dialect,
            producers: module.producers(),
            facts: vec![Facts::default(); module.bound()],
            names: Namer::new(vocabulary),
            exprs: vec![None; module.bound()],
            pending: Vec::new(),
            operands: Operands::default(),
            type_names: vec![None; module.bound()],
            member_names: FxHashMap::default(),
            carried: FxHashMap::default(),
            carriers: FxHashMap::default(),
            structs: String::new(),
            out: String::new(),
            indent: 0,
            line: Line::default(),
            result: None,
            in_buffer: false,
            needs: Needs::default(),
            error: None,
        };
        for (entry, reflected) in module.entry_points.iter().zip(writer.reflected_entry_points()) {
            let name = if context.is_wgsl() { &reflected.wgsl_name } else { &reflected.msl_name };
            writer.names.reserve(name);
            writer.bind(entry.function, name.clone());
        }
        writer.name_globals();
        writer
    }

    pub fn reflected_entry_points(&self) -> impl Iterator<Item = &'a model::EntryPoint> + use<'a> {
        let own = self.context.module;
        self.context.interface.entry_points.iter().filter(move |entry| entry.module == own)
    }

    /// Names the buffers' types first, so that those keep the user's names.
    pub fn name_globals(&mut self) {
        let module = self.module;
        self.in_buffer = true;
        for &id in module.globals.iter().filter(|&&id| module.global(id).is_buffer()) {
            self.type_name(module.innermost(module.global(id).ty));
        }
        self.in_buffer = false;
        for &id in &module.globals {
            let global = module.global(id);
            let own = self.context.resource(module, id).map(|resource| resource.name.as_str());
            let mut name = module.name(id).map(|name| &**name).or(own).unwrap_or("global").to_owned();
            if global.is_buffer() && *module.structure(module.innermost(global.ty)).name == name {
                name = names::lower_first(&name);
            }
            global.element.into_iter().for_each(|element| name = format!("{name}_{element}"));
            if global.class != StorageClass::Output {
                let name = self.names.global(&name);
                self.bind(id, name);
            }
        }
    }

    pub fn refuse(&mut self, feature: &str, help: &str) {
        self.error.get_or_insert_with(|| self.module.refuse(self.line, feature, self.context.target, help));
    }

    pub fn require(&mut self, version: (u8, u8)) {
        self.needs.version = self.needs.version.max(version);
    }

    pub fn enable(&mut self, feature: WgslFeature) {
        if !self.needs.features.contains(&feature) {
            self.needs.features.push(feature);
        }
    }

    pub fn put(&mut self, text: &str) {
        for _ in 0..self.indent {
            self.out.push_str("    ");
        }
        self.out.push_str(text);
        self.out.push('\n');
    }

    /// `head {`, what `inside` writes, and `}`.
    pub fn braces(&mut self, head: &str, inside: impl FnOnce(&mut Self)) {
        self.put(&format!("{head} {{"));
        self.indented(inside);
        self.put("}");
    }

    pub fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        self.indent += 1;
        inside(self);
        self.indent -= 1;
    }

    /// A function's head, with one parameter on each line if they are long.
    pub fn signature(start: &str, params: &[String], end: &str) -> String {
        if params.iter().map(|param| param.len() + 2).sum::<usize>() + start.len() < 100 {
            return format!("{start}({}){end}", params.join(", "));
        }
        format!("{start}(\n    {}\n){end}", params.join(",\n    "))
    }

    pub fn type_name(&mut self, ty: Id) -> Rc<str> {
        if let Some(name) = &self.type_names[ty as usize] {
            return name.clone();
        }
        let name: Rc<str> = match self.module.ty(ty) {
            Type::Numeric(scalar, len) => self.dialect.numeric_name(self, scalar, len),
            Type::Struct(_) => self.declare_struct(ty),
            _ => self.dialect.type_name(self, ty, Qualifier::Plain),
        }
        .into();
        self.type_names[ty as usize] = Some(name.clone());
        name
    }

    pub fn qualified_name(&mut self, ty: Id, qualifier: Qualifier) -> String {
        match qualifier {
            Qualifier::Plain | Qualifier::Broadcast => self.type_name(ty).to_string(),
            _ => self.dialect.type_name(self, ty, qualifier),
        }
    }

    /// Declares a struct, and checks that the target's rule gives it the offsets that it must have.
    pub fn declare_struct(&mut self, ty: Id) -> String {
        let (module, rule) = (self.module, self.context.target.layout_rule());
        let mut names = self.names.for_members();
        let mut placed = rule.structure();
        let mut fields = Vec::new();
        let mut end = 0;
        for member in module.members(ty) {
            let (offset, layout) = (member.offset.unwrap_or(0), module.layout(rule, member.ty, member.qualifier));
            let gap = if round_up(end, layout.align) == offset { 0 } else { offset.saturating_sub(end) };
            placed.push(Layout { size: gap, align: 1 });
            if placed.push(layout) != offset {
                self.refuse(
                    &format!("the offset of `{}`", member.name),
                    "this is a fault in shaderx: please report it",
                );
            }
            end = offset.saturating_add(layout.size);
            fields.push(Field {
                name: names.global(&member.name),
                ty: self.qualified_name(member.ty, member.qualifier),
                gap,
                offset,
                layout,
            });
        }
        let name = self.names.global(&module.structure(ty).name);
        let declaration = self.dialect.declare_struct(self, &name, &fields, module.layout(rule, ty, Qualifier::Plain));
        self.structs.push_str(&declaration);
        self.member_names.insert(ty, fields.into_iter().map(|field| field.name).collect());
        name
    }

    /// Starts a function: finds the globals that it needs, and names it and its parameters.
    pub fn begin_function(&mut self, function: &Function) -> Vec<Id> {
        let mut carried = Vec::new();
        function.visit(|inst| {
            if matches!(inst.op, Op::FunctionCall) {
                carried.extend(&self.carried[&inst.args[0]]);
            } else if inst.args.first().is_some_and(|&first| self.module.as_global(first).is_some()) {
                carried.extend(self.dialect.carrier(self, inst.args[0]));
            }
        });
        carried.sort_unstable();
        carried.dedup();
        self.carried.insert(function.id, carried.clone());
        self.names.begin_function();
        self.result = None;
        if self.exprs[function.id as usize].is_none() {
            let name = self.names.global(self.module.name(function.id).map_or("function", |name| name));
            self.bind(function.id, name);
        }
        for &param in &function.params {
            let name = self.names.local(Some(self.module.name(param).map_or("argument", |name| name)));
            self.bind(param, name);
        }
        self.out.push('\n');
        carried
    }

    /// Binds an entry point's outputs to the members of a result, and returns the members' names.
    pub fn bind_outputs(&mut self, outputs: &[Id]) -> Vec<String> {
        let (result, mut members) = (self.names.local(Some("out")), self.names.for_members());
        let bind = |&id: &Id| {
            let member = members.global(self.module.display_name(id));
            self.bind(id, format!("{result}.{member}"));
            member
        };
        let names = outputs.iter().map(bind).collect();
        self.result = (!outputs.is_empty()).then_some(result);
        names
    }
}
