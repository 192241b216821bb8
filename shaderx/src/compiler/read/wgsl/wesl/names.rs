//! Puts the declarations of all modules in one scope, under their own names where that changes no meaning.
//!
//! ```text
//! let view = bindings::view;      ->  let view_1 = view;
//! sky::Vertex, mesh::Vertex       ->  sky_Vertex, mesh_Vertex
//! math::saturate(x), saturate(y)  ->  math_saturate(x), saturate(y)
//! ```

use std::collections::{HashMap, HashSet};

use wesl::syntax::{GlobalDeclaration, Ident, ModulePath};

use super::Linked;
use super::walk::{self, Node};

/// The names in one declaration. An [`Ident`] is shared by a declaration and its uses, and compares by address.
#[derive(Default)]
struct Names {
    locals: Vec<Ident>,
    uses: Vec<Ident>,
    /// The host knows an entry point's parameters by name.
    fixed_locals: Vec<String>,
}

#[expect(clippy::mutable_key_type, reason = "an `Ident` hashes by its address")]
pub fn make_distinct(linked: &mut [Linked<'_>], root: &ModulePath) {
    let all: Vec<Names> = linked.iter_mut().map(Names::of).collect();
    let globals: Vec<(Ident, &Linked<'_>)> =
        linked.iter().filter_map(|it| Some((walk::name_of(&it.declaration)?.clone(), it))).collect();
    let addresses: HashSet<&Ident> = globals.iter().map(|(name, _)| name).collect();

    let mut taken: HashSet<String> = globals.iter().map(|(name, _)| name.to_string()).collect();
    // Built-in functions and types, defines, and names that nothing declares.
    let mut predeclared = HashSet::new();
    let mut hidden = HashSet::new();
    for names in &all {
        taken.extend(names.locals.iter().chain(&names.uses).map(Ident::to_string));
        let locals: HashSet<&Ident> = names.locals.iter().collect();
        for used in names.uses.iter().filter(|used| !locals.contains(used)) {
            if !addresses.contains(used) {
                predeclared.insert(used.to_string());
            } else if names.fixed_locals.contains(&used.name()) {
                hidden.insert(used);
            }
        }
    }

    let mut counts: HashMap<String, usize> = HashMap::new();
    for (name, _) in &globals {
        *counts.entry(name.to_string()).or_default() += 1;
    }
    for (name, Linked { module, declaration, .. }) in &globals {
        let text = name.to_string();
        let is_shared = counts[&text] > 1 && module.path != *root;
        let is_entry_point = module.path == *root && walk::is_entry_point(declaration);
        if !is_entry_point && (is_shared || predeclared.contains(&text) || hidden.contains(name)) {
            let prefix = module.path.last().unwrap_or_default().replace(|c: char| !c.is_alphanumeric(), "_");
            let prefix = prefix.trim_start_matches(|c: char| !c.is_alphabetic());
            name.clone().rename(fresh(&format!("{prefix}_{text}"), &mut taken));
        }
    }

    for names in &all {
        let used: HashSet<String> =
            names.uses.iter().filter(|it| addresses.contains(it)).map(Ident::to_string).collect();
        for local in &names.locals {
            let text = local.to_string();
            if used.contains(&text) {
                local.clone().rename(fresh(&text, &mut taken));
            }
        }
    }
}

impl Names {
    fn of(linked: &mut Linked<'_>) -> Self {
        let mut names = Self::default();
        walk::declaration(&mut linked.declaration, &mut |node| match node {
            Node::Local(name) => names.locals.push(name.clone()),
            Node::Use(name) => names.uses.push(name.ident.clone()),
            Node::At(_) | Node::Declared(_) => {}
        });
        if let GlobalDeclaration::Function(function) = linked.declaration.node()
            && walk::is_entry_point(&linked.declaration)
        {
            names.fixed_locals = function.parameters.iter().map(|parameter| parameter.ident.to_string()).collect();
        }
        names
    }
}

fn fresh(wanted: &str, taken: &mut HashSet<String>) -> String {
    let mut name = wanted.to_owned();
    let mut number = 0;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name
}
