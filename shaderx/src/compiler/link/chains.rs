//! Links a render pipeline that has tessellation, geometry or mesh stages.
//!
//! Its varyings stay as they are declared, so each stage must read what the one before it writes, with the same type.
//! Only those that have a semantic and no location may move:
//!
//! ```text
//! vertex: 0 NORMAL, 1 TEXCOORD0     geometry reads: 0 TEXCOORD0     ->     geometry reads: 1 TEXCOORD0
//! ```

use super::resources::Conflict;
use super::{Entry, Unit, entries, of_stage, pairs};
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Pair, Stage};

/// The entry points that may come just before one. A stage with several may skip a tessellation or geometry stage.
fn writers(entries: &[Entry<'_>], reader: usize) -> Vec<usize> {
    use Stage::*;
    let stage = entries[reader].point.stage;
    let earlier: &[Stage] = match stage {
        TessellationControl => &[Vertex],
        TessellationEvaluation => &[TessellationControl],
        Geometry => &[TessellationEvaluation, TessellationControl, Vertex],
        Fragment => &[Geometry, TessellationEvaluation, TessellationControl, Vertex],
        _ => &[],
    };
    let mut writers = Vec::new();
    for &earlier in earlier {
        let found = of_stage(entries, earlier);
        // The evaluation stage between the two is then in another program.
        if earlier != TessellationControl || stage == TessellationEvaluation {
            writers.extend(&found);
        }
        if !found.is_empty() && of_stage(entries, stage).len() == 1 {
            break;
        }
    }
    if stage == Fragment {
        writers.extend(of_stage(entries, Mesh));
    }
    writers
}

/// Gives each input that meets its output by a semantic the location of that output.
pub(super) fn meet_by_semantics(units: &mut [Unit]) -> Result<(), Diagnostic> {
    let entries = entries(units)?;
    let mut moves = Vec::new();
    for (index, reader) in entries.iter().enumerate() {
        let Ok(fit) = pairs::writers_that_fit(&entries, &writers(&entries, index), index, &[]) else { continue };
        for input in reader.io.inputs.iter().filter(|input| input.is_active && input.io.location.is_some()) {
            let start = reader.module.global(input.variable).io.location;
            for output in fit.iter().filter_map(|&writer| pairs::source(&entries[writer], input)) {
                // Where the variable must start for this part of it to meet its output.
                let shifted = (|| (start? + output.io.location?).checked_sub(input.io.location?))();
                let known =
                    moves.iter().find(|&&(unit, variable, _)| (unit, variable) == (reader.unit, input.variable));
                let is_possible = shifted.is_some() || output.io.location == input.io.location;
                if !is_possible || known.is_some_and(|&(_, _, location)| location != shifted) {
                    let error =
                        Diagnostic::new(format!("no location for `{}` suits all that it is read from", input.name));
                    return Err(error
                        .at(reader.location_of(input.variable))
                        .help("give it one location in all stages"));
                }
                moves.push((reader.unit, input.variable, shifted));
            }
        }
    }
    for (unit, variable, location) in moves {
        units[unit].module.edit_global(variable, |global| global.io.location = location);
    }
    Ok(())
}

/// Each vertex stage with each fragment stage, once every stage is known to fit one before it.
pub(super) fn fitting(entries: &[Entry<'_>]) -> Result<Vec<Pair>, Vec<Diagnostic>> {
    let check = |reader| pairs::writers_that_fit(entries, &writers(entries, reader), reader, &[]).err();
    let errors = (0..entries.len()).filter_map(check).flatten().collect_vec();
    let mut pairs = Vec::new();
    for vertex in of_stage(entries, Stage::Vertex) {
        pairs.extend(of_stage(entries, Stage::Fragment).into_iter().map(|fragment| Pair { vertex, fragment }));
    }
    if errors.is_empty() { Ok(pairs) } else { Err(errors) }
}

/// All the stages of such a pipeline, or of one for ray tracing, share one layout.
pub(super) fn check_bindings(entries: &[Entry<'_>], conflicts: &[Conflict]) -> Result<(), Vec<Diagnostic>> {
    let stage = |entry: usize| entries[entry].point.stage;
    let has_further_stage = |entry| {
        entries.iter().any(|it| !it.point.stage.is_portable() && it.point.stage.pipeline() == stage(entry).pipeline())
    };
    let is_met = |conflict: &&Conflict| {
        (0..entries.len())
            .filter(|&a| has_further_stage(a))
            .any(|a| (0..a).any(|b| stage(a).may_run_with(stage(b)) && conflict.parts([a, b])))
    };
    let errors = conflicts.iter().filter(is_met).map(|conflict| conflict.error.clone()).collect_vec();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
