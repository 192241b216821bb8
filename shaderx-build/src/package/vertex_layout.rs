//! The program that the setting `vertex-layout` names. It is compiled again beside each one that reads its vertices.

use std::collections::BTreeMap;

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{CollectVec, Places, Recipe};
use shaderx::compiler::model::{Program, Stage};

use crate::codegen::VertexSource;
use crate::plan::{Plan, Planned};
use crate::settings::{Settings, normalize};
use crate::variants::Variants;
use crate::{AttributeSettings, names};

/// The program that `settings` name, by its path or by one of its files.
pub fn owner<'p>(plan: &'p Plan, settings: &Settings) -> Result<Option<&'p Planned>, Diagnostic> {
    let Some(setting) = &settings.vertex_layout else { return Ok(None) };
    let path = normalize(setting);
    let by_path = plan.programs.iter().find(|program| program.path == path);
    let by_file = || plan.programs.iter().find(|program| program.files.iter().any(|file| file.shader.path == path));
    let Some(program) = by_path.or_else(by_file) else {
        let error = Diagnostic::new(format!("`{setting}` is no program, and so has no vertex layout"));
        return Err(names::suggest(error, &path, plan.programs.iter().map(|program| program.path.as_str())));
    };
    if plan.settings(program).vertex_layout.is_some_and(|own| normalize(&own) != path) {
        return Err(Diagnostic::new(format!("`{setting}` has the vertex layout of another program"))
            .help("name that program in `vertex-layout`"));
    }
    Ok(Some(program))
}

pub struct VertexLayout {
    path: String,
    attributes: BTreeMap<String, AttributeSettings>,
    /// How to compile the variants of it that the reader needs.
    pub recipes: Vec<Recipe>,
    /// For each of the reader's variants, the index of its recipe.
    recipe_of: Vec<usize>,
}

impl VertexLayout {
    /// Each of the `reader`'s variants gets the one of `owner` that has its values.
    pub fn new(plan: &Plan, places: &Places, owner: &Planned, reader: &Variants) -> Result<Self, Diagnostic> {
        let settings = plan.settings(owner);
        let variants = Variants::new(&settings, &owner.path)?;
        let (base, combinations, selection) = (plan.recipe(owner)?, variants.combinations(), reader.selection());
        let (mut needed, mut recipe_of) = (Vec::new(), Vec::new());
        for variant in 0..selection.choices.len() {
            let Some(counterpart) = variants.counterpart(reader, variant) else {
                let message = format!("`{}` has no variant for `{}` to read", owner.path, selection.label(variant));
                return Err(Diagnostic::new(message).help("give the two programs the same values for their defines"));
            };
            if !needed.contains(&counterpart) {
                needed.push(counterpart);
            }
            recipe_of.extend(needed.iter().position(|&known| known == counterpart));
        }
        let recipes = needed.iter().map(|&variant| base.placed(places, &combinations[variant])).collect_vec();
        Ok(Self { path: owner.path.clone(), attributes: settings.attributes, recipes, recipe_of })
    }

    /// What each of the reader's variants reads. `programs` has what each recipe gave.
    pub fn sources(&self, programs: &[Program]) -> Vec<VertexSource> {
        let source = |&recipe: &usize| {
            let mut entry_points = programs[recipe].interface.entry_points.clone();
            entry_points.retain(|entry| entry.stage == Stage::Vertex);
            // Variants that differ only in what they do with the attributes give equal sources.
            for entry in &mut entry_points {
                entry.outputs.clear();
                for input in &mut entry.inputs {
                    input.active = true;
                }
            }
            VertexSource { path: self.path.clone(), entry_points, attributes: self.attributes.clone() }
        };
        self.recipe_of.iter().map(source).collect_vec()
    }
}
