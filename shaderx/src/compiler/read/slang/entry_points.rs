//! Finds the entry points of HLSL and Slang, whose files need not name a stage.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::outline::{Item, Kind, Outline};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{PipelineKind, Stage};
use crate::compiler::read::preprocessor::{Files, Position};
use crate::compiler::{Diagnostic, Location};

pub(super) const HOW_TO_NAME_THEM: &str = "mark each with [shader(\"vertex\")], [shader(\"pixel\")] or \
    [numthreads(...)], or list them in the setting `entry-points`";

/// The entry points to compile, in the order of their declarations. `named` is the stage in the file's name.
pub(super) fn choose(
    files: &Files<'_>,
    parts: &[&Outline],
    named: Option<Stage>,
) -> Result<Vec<(String, Stage)>, Diagnostic> {
    if let Some(stage) = named {
        check_stage(stage).map_err(|error| error.at(Location::in_file(files.path(0))))?;
    }
    let is_wanted = |stage: Stage| named.is_none_or(|named| named == stage);
    let mut chosen = files.job.entry_points.clone().into_iter().collect_vec();
    chosen.retain(|&(_, stage)| is_wanted(stage));
    if !chosen.is_empty() {
        for &(_, stage) in &chosen {
            check_stage(stage).map_err(|error| error.at(Location::in_file(files.path(0))))?;
        }
        return Ok(chosen);
    }
    let functions = functions(parts);
    if let Some(stage) = named.filter(|_| functions.iter().any(Function::is_main)) {
        return Ok(vec![("main".to_owned(), stage)]);
    }
    for (function, stage) in entry_points(&functions) {
        let name = function.outline.qualified(function.item, function.name());
        if is_wanted(stage) && !chosen.contains(&(name.clone(), stage)) {
            let at = function.position();
            check_stage(stage).map_err(|error| error.at(Location::at_line(files.path(at.file), at.line)))?;
            chosen.push((name, stage));
        }
    }
    if chosen.is_empty() {
        let message = match named {
            Some(_) => "the entry point `main` is not defined",
            None => "cannot tell which functions are entry points, and of which stages",
        };
        return Err(Diagnostic::new(message).at(Location::in_file(files.path(0))).help(HOW_TO_NAME_THEM));
    }
    Ok(chosen)
}

/// Slang's compiler gives a patch's constants the locations of its control points, and its reflection leaves
/// out the varyings of patches and meshes, so nothing could put them right.
fn check_stage(stage: Stage) -> Result<(), Diagnostic> {
    if stage.is_portable() || stage.pipeline() == PipelineKind::RayTracing {
        return Ok(());
    }
    Err(Diagnostic::new(format!("{} cannot be read from HLSL or Slang", stage.description())).help(
        "only the target `spirv` has it, from GLSL or from a `.spv` file such as DXC writes; \
         or leave the shader out with the setting `exclude`",
    ))
}

/// Whether anything looks like an entry point.
pub(super) fn has_any(parts: &[&Outline]) -> bool {
    let functions = functions(parts);
    functions.iter().any(Function::is_main) || !entry_points(&functions).is_empty()
}

struct Function<'o> {
    outline: &'o Outline,
    item: &'o Item,
    name: usize,
    parameters: Range<usize>,
}

fn functions<'o>(parts: &[&'o Outline]) -> Vec<Function<'o>> {
    let mut functions = Vec::new();
    for &outline in parts {
        for item in &outline.items {
            if let (Kind::Function { name, parameters }, Some(_)) = (&item.kind, &item.body) {
                functions.push(Function { outline, item, name: *name, parameters: parameters.clone() });
            }
        }
    }
    functions
}

/// Attributes decide where a file has a `[shader]`. Elsewhere a function that nothing calls also
/// counts if its name or its semantics are an entry point's.
fn entry_points<'f, 'o>(functions: &'f [Function<'o>]) -> Vec<(&'f Function<'o>, Stage)> {
    let is_marked = functions.iter().any(|function| function.attribute("shader").is_some());
    let called = if is_marked { FxHashSet::default() } else { called(functions) };
    let has_pixel_shader = !is_marked && functions.iter().any(|function| function.writes("sv_target"));
    let mut found = Vec::new();
    for function in functions {
        let is_candidate = !is_marked && function.item.parent.is_none() && !called.contains(function.name());
        let guess = || if is_candidate { function.guessed_stage(has_pixel_shader) } else { None };
        if let Some(stage) = function.stated_stage().or_else(guess) {
            found.push((function, stage));
        }
    }
    found
}

/// The names that any function calls.
fn called<'o>(functions: &[Function<'o>]) -> FxHashSet<&'o str> {
    let mut called = FxHashSet::default();
    for &Function { outline, item, .. } in functions {
        for index in item.body.clone().unwrap_or_default() {
            if outline.text(index + 1) == "(" {
                called.insert(outline.text(index));
            }
        }
    }
    called
}

impl<'o> Function<'o> {
    fn name(&self) -> &'o str {
        self.outline.text(self.name)
    }

    fn position(&self) -> Position {
        self.outline.tokens[self.name].at
    }

    fn is_main(&self) -> bool {
        self.name() == "main" && self.item.parent.is_none()
    }

    fn attribute(&self, name: &str) -> Option<usize> {
        self.outline.attribute(self.item, name)
    }

    fn stated_stage(&self) -> Option<Stage> {
        if let Some(attribute) = self.attribute("shader") {
            let word = self.outline.tokens.get(attribute + 2)?.unquoted()?;
            return stage_by_convention(word).or_else(|| ray_tracing_stage(word));
        }
        let by_attribute = [
            ("maxvertexcount", Stage::Geometry),
            ("patchconstantfunc", Stage::TessellationControl),
            ("domain", Stage::TessellationEvaluation),
            ("outputtopology", Stage::Mesh),
            ("numthreads", Stage::Compute),
        ];
        by_attribute.into_iter().find(|(name, _)| self.attribute(name).is_some()).map(|(_, stage)| stage)
    }

    fn guessed_stage(&self, has_pixel_shader: bool) -> Option<Stage> {
        let by_name = stage_by_convention(self.name());
        // A header may hold helpers that this shader does not call, so its functions need two signs.
        let is_included = self.position().file != 0;
        let reads_attributes = self.is_main()
            || self.outline.find(self.parameters.clone(), &[":"]).is_some()
            || by_name == Some(Stage::Vertex)
            || has_pixel_shader && !is_included;
        if self.writes("sv_target") || self.writes("sv_depth") {
            let has_own_semantic = self.outline.text(self.parameters.end + 1) == ":";
            let is_clear = !is_included || self.is_main() || has_own_semantic || by_name.is_some();
            is_clear.then_some(Stage::Fragment)
        } else if self.writes("sv_position") && reads_attributes {
            Some(Stage::Vertex)
        } else {
            by_name.filter(|_| !is_included)
        }
    }

    /// Whether the function's result or an `out` parameter has a semantic that starts like this.
    fn writes(&self, semantic: &str) -> bool {
        let outline = self.outline;
        let mut outputs =
            (self.item.head.start..self.name).chain(self.parameters.end..self.item.head.end).collect_vec();
        let mut is_output = false;
        for index in outline.outermost(self.parameters.clone()) {
            match outline.text(index) {
                "out" => is_output = true,
                "," => is_output = false,
                _ if is_output => outputs.push(index),
                _ => {}
            }
        }
        let matches = |index: usize| {
            outline.text_before(index) == ":"
                && outline.text(index).get(..semantic.len()).is_some_and(|start| start.eq_ignore_ascii_case(semantic))
        };
        let has_such_a_member = |item: &Item| match item.kind {
            Kind::Struct { name } => {
                outputs.iter().any(|&index| outline.text(index) == outline.text(name))
                    && item.whole.clone().any(matches)
            }
            _ => false,
        };
        outputs.iter().copied().any(matches) || outline.items.iter().any(has_such_a_member)
    }
}

/// The stage in a name such as `VSMain`, `main_ps` or `fragment`.
fn stage_by_convention(name: &str) -> Option<Stage> {
    let word = name.to_ascii_lowercase().replace("main", "").replace("shader", "").replace('_', "");
    Some(match word.as_str() {
        "vs" | "vert" | "vertex" => Stage::Vertex,
        "ps" | "fs" | "frag" | "fragment" | "pixel" => Stage::Fragment,
        "cs" | "compute" => Stage::Compute,
        "gs" | "geometry" => Stage::Geometry,
        "hs" | "hull" => Stage::TessellationControl,
        "ds" | "domain" => Stage::TessellationEvaluation,
        "mesh" => Stage::Mesh,
        "amplification" => Stage::Task,
        _ => return None,
    })
}

/// These are too common as names to count anywhere but in `[shader]`.
fn ray_tracing_stage(word: &str) -> Option<Stage> {
    Some(match word.to_ascii_lowercase().as_str() {
        "raygeneration" | "raygen" => Stage::RayGeneration,
        "anyhit" => Stage::AnyHit,
        "closesthit" => Stage::ClosestHit,
        "miss" => Stage::Miss,
        "intersection" => Stage::Intersection,
        "callable" => Stage::Callable,
        _ => return None,
    })
}
