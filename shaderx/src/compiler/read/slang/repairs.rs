//! What to change when the compiler fails on a shader that its language allows. Each repair is made
//! only then, since it costs time or since only the compiler can tell where it is needed.

use super::dxc;
use super::outline::Kind;
use super::unit::{Part, Unit};
use crate::compiler::Diagnostic;
use crate::compiler::model::Stage;

/// What an entry point gets in front of its name, if the compiler has a function of that name too.
pub(super) const RENAMED_ENTRY_POINT: &str = "shaderx_entry_";

/// Returns whether another attempt is worth it.
pub(super) fn repair(
    unit: &mut Unit<'_, '_>,
    entry_points: &mut [(String, Stage)],
    errors: &[Diagnostic],
) -> Result<bool, Diagnostic> {
    let mut is_changed = false;
    for error in errors {
        let quoted_after = |start: &str| Some(error.message.split_once(start)?.1.split_once('\'')?.0);
        if let Some(module) = quoted_after("cannot open file '") {
            is_changed |= unit.add_missing_module(module)?;
        } else if let Some(name) = quoted_after("initializer of static const global '").filter(|_| unit.is_hlsl) {
            is_changed |= compute_at_run_time(&mut unit.parts[0], name);
        } else if let Some(name) = quoted_after("matching entry point name '") {
            is_changed |= rename_entry_point(&mut unit.parts[0], entry_points, name);
        }
    }
    if !is_changed && unit.is_hlsl && !unit.is_retry && !errors.is_empty() {
        let Part { outline, edits, .. } = &mut unit.parts[0];
        dxc::truncate_to_scalars(outline, edits);
        (unit.is_retry, is_changed) = (true, true);
    }
    Ok(is_changed)
}

/// HLSL's `static const` may have any value, and Slang's only one that it can fold.
fn compute_at_run_time(Part { outline, edits, .. }: &mut Part, name: &str) -> bool {
    let mut is_changed = false;
    for item in &outline.items {
        if let Kind::Variables(declarators) = &item.kind
            && declarators.iter().any(|declarator| outline.text(declarator.name) == name)
            && let Some(keyword) = outline.find(item.head.clone(), &["const"])
        {
            is_changed |= edits.spell(&outline.tokens, keyword..keyword + 1).trim().ends_with("const");
            edits.replace_one(keyword, "");
        }
    }
    is_changed
}

fn rename_entry_point(
    Part { outline, edits, .. }: &mut Part,
    entry_points: &mut [(String, Stage)],
    name: &str,
) -> bool {
    let Some((own, _)) = entry_points.iter_mut().find(|(own, _)| own == name) else { return false };
    let definition = outline.items.iter().rev().find_map(|item| match item.kind {
        Kind::Function { name: token, .. } if item.body.is_some() && outline.text(token) == name => Some(token),
        _ => None,
    });
    let Some(token) = definition else { return false };
    *own = format!("{RENAMED_ENTRY_POINT}{name}");
    edits.replace_one(token, own);
    true
}
