//! Directives, and `@diagnostic`.

use crate::compiler::read::wgsl::features::BINDING_ARRAYS;
use naga::front::wgsl::LanguageExtension;

use super::Effort;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::Source;
use crate::compiler::read::wgsl::syntax::{Directive, Fault, Span, Tree};
use crate::compiler::read::wgsl::text::Edit;

/// The language features that naga does not know by name. `requires` only documents them, so it can go.
const REWRITTEN_FEATURES: [&str; 7] = [
    "fragment_depth",
    "linear_indexing",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_formats_tier1",
    "unrestricted_pointer_parameters",
];

/// Refuses the extensions and language features that neither naga nor a rewrite provides.
pub(in crate::compiler::read::wgsl) fn check_features(tree: &Tree) -> Result<(), Fault> {
    let refuse = |span: Span, what: &str| {
        Err(Fault::new(span.start, format!("{what} cannot be translated, since wgpu does not have it"))
            .help("do without it"))
    };
    for span in tree.directive_names("enable") {
        if let name @ ("atomic_vec2u_min_max" | "subgroup_size_control") = tree.text(span) {
            return refuse(span, &format!("the extension `{name}`"));
        }
    }
    for span in tree.directive_names("requires") {
        let name = tree.text(span);
        if LanguageExtension::from_ident(name).is_none() && !REWRITTEN_FEATURES.contains(&name) {
            return refuse(span, &format!("the language feature `{name}`"));
        }
    }
    for variable in tree.variables() {
        if let Some(ty) = tree[variable].ty.filter(|&ty| matches!(tree.predeclared(ty), Some(("buffer", _)))) {
            return refuse(tree[ty].span, "the type `buffer`");
        }
    }
    Ok(())
}

pub(super) fn edits(source: &Source, effort: Effort) -> Vec<Edit> {
    let (tree, mut edits) = (&source.tree, Vec::new());
    let is_composed = source.text.sources().files.len() > 1;
    if effort >= Effort::KnownGaps && lacks_enable_for_arrays(tree) {
        edits.push(Edit::insert(0, format!("enable {BINDING_ARRAYS};\n")));
    }
    for directive in &tree.directives {
        let rewritten = rewritten(tree, directive, effort);
        // A directive must come before every declaration, and one in an included file may not.
        let is_late = is_composed && tree.first_declaration.is_some_and(|first| first < directive.span.start);
        let rest = &tree.code[directive.span.end..];
        let with_line_break = Span::new(directive.span.start, directive.span.end + usize::from(rest.starts_with('\n')));
        match rewritten.as_deref() {
            Some("") => edits.push(Edit::remove(with_line_break)),
            text if is_late => {
                edits.push(Edit::insert(0, format!("{}\n", text.unwrap_or(tree.text(directive.span)))));
                edits.push(Edit::remove(with_line_break));
            }
            Some(text) => edits.push(Edit::replace(directive.span, text)),
            None => {}
        }
    }
    edits
}

/// wgpu 29 has `binding_array` without the directive that later releases ask for.
fn lacks_enable_for_arrays(tree: &Tree) -> bool {
    let is_array = |ty| matches!(tree.predeclared(ty), Some(("binding_array", _)));
    tree.variables().any(|variable| tree[variable].ty.is_some_and(is_array))
        && !tree.directive_names("enable").into_iter().any(|name| tree.text(name) == BINDING_ARRAYS)
}

/// The directive without the names that naga refuses, if it has any.
fn rewritten(tree: &Tree, directive: &Directive, effort: Effort) -> Option<String> {
    let keyword = tree.text(directive.keyword);
    let is_refused = |name: &&str| match keyword {
        "enable" => *name == "subgroups",
        _ => effort >= Effort::KnownGaps && REWRITTEN_FEATURES.contains(name),
    };
    let kept = directive.names.iter().map(|&name| tree.text(name)).filter(|it| !is_refused(it)).collect_vec();
    match kept.len() {
        len if len == directive.names.len() => None,
        0 => Some(String::new()),
        _ => Some(format!("{keyword} {};", kept.join(", "))),
    }
}

/// naga takes `@diagnostic` only on a function. The rules have been checked where they were written, so a
/// rule that is off anywhere in a function can be off in all of it.
pub(super) fn hoist_filters(tree: &Tree, edits: &mut Vec<Edit>) {
    for function in &tree.functions {
        let filters = tree.filters.iter().filter(|it| function.span.contains(it.span.start)).collect_vec();
        if filters.iter().all(|filter| filter.range == function.span) {
            continue;
        }
        let mut hoisted = Vec::new();
        for filter in filters {
            let rule = tree.text(filter.rule);
            if tree.text(filter.severity) != "error" && !hoisted.contains(&rule) {
                hoisted.push(rule);
                edits.push(Edit::insert(function.span.start, format!("@diagnostic(off, {rule}) ")));
            }
            edits.push(Edit::remove(filter.span));
        }
    }
}
