//! The types by which rustc refuses a vertex and a fragment stage that do not fit. See [`shaderx::host::Unpaired`].

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{CollectVec, sort_unique};
use shaderx::compiler::model::{Interface, Stage};
use shaderx::host::DEPTH_ONLY;

use super::draft::Draft;
use super::names::quoted;

/// The type that implements `Fits`.
pub const MARKER: &str = "EntryPointPairs";

/// The type of a `PROGRAM`.
pub fn program_type(is_unpaired: bool) -> &'static str {
    if is_unpaired { "host::Unpaired<EntryPointPairs>" } else { "host::Program" }
}

pub fn has_unfit_pair(interface: &Interface) -> bool {
    let count = |stage| interface.entry_points_of(stage).len();
    interface.pairs.len() < count(Stage::Vertex) * count(Stage::Fragment)
}

/// The entry points of the other stage that one fits.
fn partners(interface: &Interface, entry: usize) -> Vec<usize> {
    let mut partners = Vec::new();
    for pair in &interface.pairs {
        if pair.vertex == entry {
            partners.push(pair.fragment);
        } else if pair.fragment == entry {
            partners.push(pair.vertex);
        }
    }
    partners
}

/// The class of each entry point. Those with the same partners share one, and so can be in one array.
pub fn classes(interface: &Interface) -> Vec<usize> {
    let mut classes = vec![0; interface.entry_points.len()];
    if !has_unfit_pair(interface) {
        return classes;
    }
    let mut known: Vec<Vec<usize>> = vec![Vec::new()];
    for entry in [interface.entry_points_of(Stage::Vertex), interface.entry_points_of(Stage::Fragment)].concat() {
        let partners = partners(interface, entry);
        let index = known.iter().position(|other| *other == partners).unwrap_or(known.len());
        if index == known.len() {
            known.push(partners);
        }
        classes[entry] = DEPTH_ONLY + index;
    }
    classes
}

/// Adds the marker type with its implementations of `Fits`, if some pair does not fit.
pub fn add_marker(interface: &Interface, draft: &mut Draft) -> Result<(), Diagnostic> {
    if !has_unfit_pair(interface) {
        return Ok(());
    }
    let name = |entry: usize| quoted(&interface.entry_points[entry].name);
    for fragment in interface.entry_points_of(Stage::Fragment) {
        // The linker has found it a partner in each variant, but not the same one.
        if partners(interface, fragment).is_empty() {
            let message = format!("no vertex stage fits the fragment stage {} in every variant", name(fragment));
            return Err(Diagnostic::new(message).help("let one of them write what it reads, whatever the defines"));
        }
    }

    let mut text = String::from("/// Which vertex and fragment stages make a pipeline together.\n///\n");
    for vertex in interface.entry_points_of(Stage::Vertex) {
        let fragments = partners(interface, vertex).into_iter().map(name).collect_vec();
        if fragments.is_empty() {
            put!(text, "/// - {} without a fragment stage", name(vertex));
        } else {
            put!(text, "/// - {} with {}", name(vertex), fragments.join(" or "));
        }
    }
    put!(text, "#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub struct {MARKER};\n");
    let classes = classes(interface);
    let mut fitting = interface.pairs.iter().map(|pair| (classes[pair.vertex], classes[pair.fragment])).collect_vec();
    sort_unique(&mut fitting);
    for (vertex, fragment) in fitting {
        put!(text, "impl host::Fits<{vertex}, {fragment}> for {MARKER} {{}}");
        put!(text, "impl host::Fits<{fragment}, {vertex}> for {MARKER} {{}}");
    }
    draft.item(&text);
    Ok(())
}
