//! Spells every path from one root, as `package::PACKAGE::module`.
//!
//! The linker would take `a::x` as seen from two packages for two modules, and bring its bindings in twice.

use wesl::syntax::{Ident, ImportContent, ImportItem, ImportStatement, ModulePath, PathOrigin, TranslationUnit};

use super::walk::{self, Node};

/// What stands for the shader's own package. It is a keyword, so no other has this name.
pub const OWN_PACKAGE: &str = "package";

/// An item or a module that a module names.
#[derive(Clone)]
pub struct Mention {
    pub module: ModulePath,
    pub name: String,
    /// Where an expression or a declaration names it. An import has no place of its own.
    pub offset: Option<usize>,
}

pub fn from_parts(parts: impl IntoIterator<Item = String>) -> ModulePath {
    ModulePath::new(PathOrigin::Absolute, parts.into_iter().collect())
}

/// As the shader's own package would write it.
pub fn spelling(path: &ModulePath) -> String {
    path.components.join("::")
}

/// Rewrites the paths in the module at `own`, and returns them. `is_own` tells another name of the shader's package.
pub fn make_absolute(syntax: &mut TranslationUnit, own: &ModulePath, is_own: &dyn Fn(&str) -> bool) -> Vec<Mention> {
    let absolute = |path: &ModulePath| {
        let start = match &path.origin {
            PathOrigin::Absolute => own.components[..1].to_vec(),
            PathOrigin::Relative(up) => own.components[..own.components.len().saturating_sub(*up).max(1)].to_vec(),
            PathOrigin::Package(name) if is_own(name) => vec![OWN_PACKAGE.to_owned()],
            PathOrigin::Package(name) => vec![name.clone()],
        };
        from_parts(start).join(path.components.iter().cloned())
    };
    let mut mentions = Vec::new();
    // What each imported name stands for, if it is the name of a module.
    let mut imported: Vec<(String, ModulePath)> = Vec::new();
    for statement in std::mem::take(&mut syntax.imports) {
        let mut items = Vec::new();
        flatten(statement.path.clone(), statement.content, &mut items);
        for (path, item) in items {
            let name = item.ident.to_string();
            let visible = item.rename.as_ref().map_or(name.clone(), Ident::to_string);
            let Some(path) = path else {
                imported.push((visible, absolute(&ModulePath::new(PathOrigin::Package(name), Vec::new()))));
                continue;
            };
            let module = absolute(&path);
            imported.push((visible, module.clone().join([name.clone()])));
            mentions.push(Mention { module: module.clone(), name, offset: None });
            let (attributes, content) = (statement.attributes.clone(), ImportContent::Item(item));
            syntax.imports.push(ImportStatement { attributes, path: Some(module), content });
        }
    }
    let mut offset = 0;
    for declaration in &mut syntax.global_declarations {
        walk::declaration(declaration, &mut |node| match node {
            Node::At(at) => offset = at,
            Node::Use(name) => {
                let Some(path) = &mut name.path else { return };
                let is_start = |visible: &str| matches!(&path.origin, PathOrigin::Package(first) if first == visible);
                *path = match imported.iter().find(|(visible, _)| is_start(visible)) {
                    Some((_, module)) => module.clone().join(path.components.iter().cloned()),
                    None => absolute(path),
                };
                mentions.push(Mention { module: path.clone(), name: name.ident.to_string(), offset: Some(offset) });
            }
            Node::Local(_) | Node::Declared(_) => {}
        });
    }
    mentions
}

/// `a::{b, c::d}` is `a::b` and `a::c::d`.
fn flatten(path: Option<ModulePath>, content: ImportContent, items: &mut Vec<(Option<ModulePath>, ImportItem)>) {
    match content {
        ImportContent::Item(item) => items.push((path, item)),
        ImportContent::Collection(imports) => {
            for import in imports {
                let mut parts = import.path.into_iter();
                let start = path.clone().or_else(|| Some(ModulePath::new(origin(parts.next()?), Vec::new())));
                flatten(start.map(|start| start.join(parts)), import.content, items);
            }
        }
    }
}

fn origin(first: String) -> PathOrigin {
    if first == OWN_PACKAGE { PathOrigin::Absolute } else { PathOrigin::Package(first) }
}
