//! Copies each function for the places that its pointer parameters lead to.
//!
//! naga refuses a pointer parameter to anything but a function's or a private variable, and its SPIR-V writer
//! panics on an argument that points to a part of one. A copy makes the pointer itself, from the indices.
//!
//! ```text
//! before: fn dim(p: ptr<storage, f32, read_write>) { ... }       dim(&lights[i].power);
//! after:  fn dim_1(p_index: u32) { let p = &lights[p_index].power; ... }       dim_1(u32(i));
//! ```

use naga::common::wgsl::TypeContext;
use rustc_hash::FxHashMap;

use super::Names;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::Source;
use crate::compiler::read::wgsl::syntax::{ExprId, ExprKind, Fault, Function, Span, Tree, VariableId, VariableKind};
use crate::compiler::read::wgsl::text::{Edit, Text};

/// Copies multiply with each level of calls.
const MAX_COPIES: usize = 10_000;

/// Where a pointer leads. In the key of a copy, the texts that differ from call to call are empty.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    root: Root,
    steps: Vec<Step>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Root {
    Global(VariableId),
    /// A variable that the callee cannot name, and so gets a pointer to.
    Passed {
        ty: String,
        pointer: String,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Member(String),
    Index(String),
}

/// A function's position, and the place of each parameter that is not passed as it is.
type Key = (usize, Vec<Option<Place>>);

struct Specializer<'a> {
    source: &'a Source,
    names: Names,
    /// The type of each `var` in a function, by where its declaration starts.
    local_types: FxHashMap<usize, String>,
    copies: FxHashMap<Key, String>,
    waiting: Vec<Key>,
    // The rest is about the copy that is being made.
    edits: Vec<Edit>,
    /// Where its pointer parameters and `let`s lead, as far as that has been needed.
    places: FxHashMap<VariableId, Place>,
    renamed: FxHashMap<VariableId, String>,
}

/// `None` if no function needs it. `module` is what naga has made of the source, before validation.
pub(in crate::compiler::read::wgsl) fn specialize(
    source: &Source,
    module: &naga::Module,
) -> Result<Option<Text>, Fault> {
    let tree = &source.tree;
    let has_pointers = |function: &Function| function.parameters.iter().any(|&it| tree.address_space(it).is_some());
    let passes_part = |expression: ExprId| {
        let arguments = tree.function_call(expression).map_or(&[][..], |(_, arguments)| arguments);
        arguments.iter().any(|&argument| tree.view(argument).is_some_and(|view| view.is_pointer && !view.is_whole))
    };
    let is_loadable = |function: &Function| function.parameters.iter().all(|&it| can_pass(tree, it));
    if !tree.functions.iter().any(has_pointers)
        || tree.functions.iter().all(is_loadable) && !tree.expressions().any(passes_part)
    {
        return Ok(None);
    }
    let mut specializer = Specializer {
        source,
        names: Names::of(tree),
        local_types: local_types(module),
        copies: FxHashMap::default(),
        waiting: Vec::new(),
        edits: Vec::new(),
        places: FxHashMap::default(),
        renamed: FxHashMap::default(),
    };
    for (position, function) in tree.functions.iter().enumerate().filter(|(_, function)| is_loadable(function)) {
        let key = (position, vec![None; function.parameters.len()]);
        specializer.copies.insert(key.clone(), tree.text(function.name).to_owned());
        specializer.waiting.push(key);
    }
    let mut copies = vec![Vec::new(); tree.functions.len()];
    while let Some(key) = specializer.waiting.pop() {
        if specializer.copies.len() > tree.functions.len() + MAX_COPIES {
            let message = format!("pointer arguments need more than {MAX_COPIES} copies of functions");
            return Err(Fault::new(tree.functions[key.0].name.start, message).help("pass indices instead"));
        }
        copies[key.0].push(specializer.copy(&key));
    }
    Ok(Some(assemble(source, copies)))
}

/// Whether naga can pass a pointer to the whole of a variable or a pointer parameter, or it is neither.
fn can_pass(tree: &Tree, root: VariableId) -> bool {
    !matches!(tree.address_space(root), Some(("storage" | "uniform" | "workgroup" | "immediate", _)))
}

fn local_types(module: &naga::Module) -> FxHashMap<usize, String> {
    let functions = module.functions.iter().map(|(_, function)| function);
    let mut types = FxHashMap::default();
    for function in functions.chain(module.entry_points.iter().map(|entry| &entry.function)) {
        for (handle, variable) in function.local_variables.iter() {
            if let Some(span) = function.local_variables.get_span(handle).to_range() {
                types.insert(span.start, module.to_ctx().type_to_string(variable.ty));
            }
        }
    }
    types
}

/// The text with each function replaced by its copies, each of which is a list of edits.
fn assemble(source: &Source, copies: Vec<Vec<Vec<Edit>>>) -> Text {
    let (mut builder, mut copied) = (source.text.builder(), 0);
    for (function, copies) in source.tree.functions.iter().zip(copies) {
        builder.copy(Span::new(copied, function.span.start));
        for (index, edits) in copies.into_iter().enumerate() {
            builder.write(if index == 0 { "" } else { "\n\n" }, function.span.start);
            builder.copy_with(function.span, edits);
        }
        copied = function.span.end;
    }
    builder.copy(Span::new(copied, source.tree.code.len()));
    builder.finish()
}

impl Specializer<'_> {
    fn copy(&mut self, key: &Key) -> Vec<Edit> {
        let tree = &self.source.tree;
        let (function, places) = (&tree.functions[key.0], &key.1);
        self.places.clear();
        self.rename_clashing(function, places);
        if places.iter().any(Option::is_some) {
            self.edits.push(Edit::replace(function.name, self.copies[key].clone()));
            self.bind_parameters(function, places);
        }
        for expression in function.expressions() {
            if let Some((callee, arguments)) = tree.function_call(expression) {
                self.call(expression, callee, arguments);
            }
        }
        std::mem::take(&mut self.edits)
    }

    /// Keeps the roots of pointers from being hidden where the copy has to name them.
    fn rename_clashing(&mut self, function: &Function, places: &[Option<Place>]) {
        let tree = &self.source.tree;
        let mut clashing: Vec<VariableId> = function.parameters.clone();
        clashing.retain(|&parameter| {
            let is_hidden =
                |place: &Place| matches!(place.root, Root::Global(it) if tree.name_of(it) == tree.name_of(parameter));
            places.iter().flatten().any(is_hidden)
        });
        for variable in function.variables().filter(|&variable| tree[variable].kind == VariableKind::Let) {
            let view = tree[variable].value.and_then(|value| tree.view(value)).filter(|view| view.is_pointer);
            let Some(root) = view.map(|view| view.root).filter(|&root| !tree[root].is_global) else { continue };
            if function.variables().any(|other| other > root && tree.name_of(other) == tree.name_of(root)) {
                clashing.push(root);
            }
        }
        self.renamed = clashing.into_iter().map(|it| (it, self.names.fresh(tree.name_of(it)))).collect();
        for (&variable, name) in &self.renamed {
            self.edits.push(Edit::replace(tree[variable].name, name));
        }
        for expression in function.expressions().filter(|&it| tree.meaning(it).is_some()) {
            if let Some(name) = tree.variable(expression).and_then(|variable| self.renamed.get(&variable)) {
                self.edits.push(Edit::replace(tree[expression].span, name));
            }
        }
    }

    fn name_of(&self, variable: VariableId) -> String {
        self.renamed.get(&variable).map_or(self.source.tree.name_of(variable), String::as_str).to_owned()
    }

    /// The text of a span with the edits so far, which are used up.
    fn take_text(&mut self, span: Span) -> String {
        let inside = self.edits.extract_if(.., |edit| span.start <= edit.span.start && edit.span.end <= span.end);
        let mut builder = self.source.text.builder();
        builder.copy_with(span, inside.collect_vec());
        builder.finish().code.to_string()
    }

    fn bind_parameters(&mut self, function: &Function, places: &[Option<Place>]) {
        let tree = &self.source.tree;
        let (mut parameters, mut pointers) = (Vec::new(), String::new());
        for (&parameter, place) in function.parameters.iter().zip(places) {
            let declaration = self.take_text(tree[parameter].span);
            let Some(mut place) = place.clone() else {
                parameters.push(declaration);
                continue;
            };
            let name = self.name_of(parameter);
            let mut reference = match &mut place.root {
                Root::Global(global) => tree.name_of(*global).to_owned(),
                Root::Passed { ty, pointer } => {
                    *pointer = self.names.fresh(&format!("{name}_root"));
                    parameters.push(format!("{pointer}: {ty}"));
                    format!("(*{pointer})")
                }
            };
            for step in &mut place.steps {
                match step {
                    Step::Member(member) => reference += &format!(".{member}"),
                    Step::Index(index) => {
                        *index = self.names.fresh(&format!("{name}_index"));
                        parameters.push(format!("{index}: u32"));
                        reference += &format!("[{index}]");
                    }
                }
            }
            pointers += &format!(" let {name} = &{reference};");
            self.places.insert(parameter, place);
        }
        self.edits.push(Edit::replace(function.parameter_list, parameters.join(", ")));
        self.edits.push(Edit::insert(function.body.span.start + 1, pointers));
    }

    fn call(&mut self, call: ExprId, callee: usize, arguments: &[ExprId]) {
        let tree = &self.source.tree;
        let needs_place = |this: &Self, argument: ExprId| {
            let is_bound = |root: VariableId| this.places.contains_key(&root);
            tree.view(argument)
                .is_some_and(|it| it.is_pointer && (!it.is_whole || !can_pass(tree, it.root) || is_bound(it.root)))
        };
        if !arguments.iter().any(|&argument| needs_place(self, argument)) {
            return;
        }
        let (mut texts, mut places) = (Vec::new(), Vec::new());
        for &argument in arguments {
            let mut place = if needs_place(self, argument) { self.place(argument, None) } else { None };
            let text = self.take_text(tree[argument].span);
            match &mut place {
                Some(Place { root, steps }) => {
                    if let Root::Passed { pointer, .. } = root {
                        texts.push(std::mem::take(pointer));
                    }
                    for step in steps {
                        if let Step::Index(index) = step {
                            texts.push(std::mem::take(index));
                        }
                    }
                }
                None => texts.push(text),
            }
            places.push(place);
        }
        let name = self.copies.entry((callee, places)).or_insert_with_key(|key| {
            self.waiting.push(key.clone());
            self.names.fresh(tree.text(tree.functions[callee].name))
        });
        self.edits.push(Edit::replace(tree[call].span, format!("{name}({})", texts.join(", "))));
    }

    /// Where a pointer or reference leads. In the value of a `let`, each index gets a `let` of its own in front of
    /// that one, since it is evaluated there.
    fn place(&mut self, expression: ExprId, within: Option<VariableId>) -> Option<Place> {
        let tree = &self.source.tree;
        let (mut place, step) = match tree[expression].kind {
            ExprKind::Parentheses(inner) | ExprKind::Unary(_, inner) => return self.place(inner, within),
            ExprKind::Member { base, name } => (self.place(base, within)?, Step::Member(tree.text(name).to_owned())),
            ExprKind::Index { base, index } => {
                let place = self.place(base, within)?;
                let mut text = format!("u32({})", self.take_text(tree[index].span));
                if let Some(pointer) = within {
                    let name = self.names.fresh(&format!("{}_index", tree.name_of(pointer)));
                    self.edits.push(Edit::insert(tree[pointer].span.start, format!("let {name} = {text}; ")));
                    self.edits.push(Edit::replace(tree[index].span, &name));
                    text = name;
                }
                (place, Step::Index(text))
            }
            _ => return self.place_of_name(tree.variable(expression)?),
        };
        place.steps.push(step);
        Some(place)
    }

    fn place_of_name(&mut self, variable: VariableId) -> Option<Place> {
        let (tree, name) = (&self.source.tree, self.name_of(variable));
        let declared = &tree[variable];
        if let Some(place) = self.places.get(&variable) {
            return Some(place.clone());
        }
        let root = match declared.kind {
            VariableKind::Let => {
                let place = self.place(declared.value?, Some(variable))?;
                self.places.insert(variable, place.clone());
                return Some(place);
            }
            VariableKind::Var if declared.is_global => Root::Global(variable),
            VariableKind::Var => {
                let ty = format!("ptr<function, {}>", self.local_types.get(&declared.span.start)?);
                Root::Passed { ty, pointer: format!("&{name}") }
            }
            _ => Root::Passed { ty: tree.text_of(declared.ty?).to_owned(), pointer: name },
        };
        Some(Place { root, steps: Vec::new() })
    }
}
