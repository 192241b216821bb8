//! What stays in the shader although nothing uses it.
//!
//! The linker drops all that no entry point reaches. Commenting out a call would then remove bindings, and with
//! them change Metal's slots and the Rust types. So a resource or an override stays if the shader's file imports
//! it or its module, or if that holds for a module from which the file imports a function, and so on.
//! A module whose bindings clash with those of a nearer one is made for other pipelines, and keeps only what is used.

use wesl::syntax::{
    Attribute, ConstAssert, DeclarationKind, Expression, GlobalDeclaration, GlobalDeclarationNode, Ident, ModulePath,
    Span, Spanned, TypeExpression,
};

use super::modules::Modules;
use super::walk;

/// Anchors those of other modules in the shader's own, and returns the names to keep there.
pub fn keep_declared(modules: &mut Modules<'_, '_>) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut reached = vec![modules.root.clone()];
    let mut next = 0;
    while let Some(path) = reached.get(next).cloned() {
        next += 1;
        // What is wrong with an import that nothing uses is no error in WESL.
        let Ok(module) = modules.load(&path) else { continue };
        let own = module.syntax.global_declarations.iter().filter(|it| next > 1 && is_set_by_host(it));
        anchors.extend(own.filter_map(|it| Some(anchor(&path, &walk::name_of(it)?.name()))));

        for import in module.mentions.clone().into_iter().filter(|mention| mention.offset.is_none()) {
            let is_named = |it: &&GlobalDeclarationNode| walk::name_of(it).is_some_and(|it| *it.name() == import.name);
            let holder = modules.load(&import.module).ok();
            let further = match holder.and_then(|module| module.syntax.global_declarations.iter().find(is_named)) {
                Some(item) if item.is_function() => import.module,
                Some(item) => {
                    anchors.extend(is_set_by_host(item).then(|| anchor(&import.module, &import.name)));
                    continue;
                }
                None => import.module.join([import.name]),
            };
            if !reached.contains(&further) {
                reached.push(further);
            }
        }
    }
    let root = modules.root.clone();
    let foreign = clashing(modules, anchors.iter().map(|(module, _)| module));
    anchors.retain(|(module, _)| *module != root && !foreign.contains(module));
    let declarations = &mut modules.root_mut().syntax.global_declarations;
    let kept = declarations.iter().filter(|it| !it.is_function() || walk::is_entry_point(it));
    let kept = kept.filter_map(|it| Some(walk::name_of(it)?.to_string())).collect();
    declarations.extend(anchors.into_iter().map(|(_, anchor)| anchor));
    kept
}

/// Those of `paths` that declare a binding which the shader's own module or an earlier one has.
fn clashing<'p>(modules: &mut Modules<'_, '_>, paths: impl Iterator<Item = &'p ModulePath>) -> Vec<ModulePath> {
    let (mut seen, mut taken, mut clashing) = (Vec::new(), Vec::new(), Vec::new());
    for path in [modules.root.clone()].into_iter().chain(paths.cloned()) {
        if seen.contains(&path) {
            continue;
        }
        seen.push(path.clone());
        let Ok(module) = modules.load(&path) else { continue };
        let own: Vec<_> = module.syntax.global_declarations.iter().filter_map(|it| group_and_binding(it)).collect();
        if own.iter().any(|binding| taken.contains(binding)) {
            clashing.push(path);
        } else {
            taken.extend(own);
        }
    }
    clashing
}

/// As they are spelled, since nothing is evaluated yet.
fn group_and_binding(declaration: &GlobalDeclaration) -> Option<(String, String)> {
    let GlobalDeclaration::Declaration(variable) = declaration else { return None };
    let (mut group, mut binding) = (None, None);
    for attribute in &variable.attributes {
        match attribute.node() {
            Attribute::Group(value) => group = Some(value.to_string()),
            Attribute::Binding(value) => binding = Some(value.to_string()),
            _ => {}
        }
    }
    group.zip(binding)
}

fn is_set_by_host(declaration: &GlobalDeclaration) -> bool {
    let GlobalDeclaration::Declaration(variable) = declaration else { return false };
    variable.kind == DeclarationKind::Override
        || variable.attributes.iter().any(|attribute| matches!(attribute.node(), Attribute::Binding(_)))
}

/// `const_assert module::name;`, which the linker follows. It is never printed.
fn anchor(module: &ModulePath, name: &str) -> (ModulePath, GlobalDeclarationNode) {
    let name = TypeExpression { path: Some(module.clone()), ident: Ident::new(name.to_owned()), template_args: None };
    let expression = Spanned::new(Expression::TypeOrIdentifier(name), Span::default());
    let assertion = GlobalDeclaration::ConstAssert(ConstAssert { attributes: Vec::new(), expression });
    (module.clone(), Spanned::new(assertion, Span::default()))
}

pub fn is_anchor(declaration: &GlobalDeclarationNode) -> bool {
    declaration.span().range().is_empty()
}
