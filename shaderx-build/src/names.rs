//! Names in settings that match nothing, and what was meant.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{Program, Stage};

use crate::settings::Settings;

/// Adds the nearest of the `known` names as the way out.
pub fn suggest<'a>(error: Diagnostic, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    suggest_one_of(error, name, &mut known.into_iter())
}

/// Not generic, so that rustc compiles it once.
fn suggest_one_of(error: Diagnostic, name: &str, known: &mut dyn Iterator<Item = &str>) -> Diagnostic {
    // A path that only lacks its leading folders is the likeliest mistake.
    let ending = format!("/{name}");
    match known.min_by_key(|known| (!known.ends_with(&ending), strsim::osa_distance(known, name))) {
        Some(nearest) => error.help(format!("the nearest is `{nearest}`")),
        None => error,
    }
}

/// The names in a program that settings can speak of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declared {
    resources: BTreeSet<String>,
    constants: BTreeSet<String>,
    pub attributes: BTreeSet<String>,
    pub types: BTreeSet<String>,
}

impl Declared {
    pub fn of(variants: &[Program]) -> Self {
        let mut declared = Self::default();
        for Program { interface, .. } in variants {
            declared.resources.extend(interface.resources.iter().map(|resource| resource.name.clone()));
            declared.constants.extend(interface.overrides.iter().map(|constant| constant.name.clone()));
            declared.constants.extend(interface.constants.iter().map(|constant| constant.name.clone()));
            let vertex_stages = interface.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex);
            for input in vertex_stages.flat_map(|entry| &entry.inputs) {
                declared.attributes.insert(input.name.clone());
                declared.attributes.extend(input.input_struct.clone());
            }
        }
        declared
    }
}

/// Whether the settings speak of anything by its name in a shader.
pub fn has_any(settings: &Settings) -> bool {
    !(settings.resources.is_empty()
        && settings.constants.is_empty()
        && settings.attributes.is_empty()
        && settings.types.is_empty())
}

/// An error for each name in the settings that none of the programs that they are for declares.
pub fn check(settings: &Settings, programs: &[&Declared]) -> Vec<Diagnostic> {
    let unknown = |what: &str, names: Vec<&String>, declared: fn(&Declared) -> &BTreeSet<String>| -> Vec<_> {
        let known = || programs.iter().flat_map(|program| declared(program)).map(String::as_str);
        let error =
            |name: &String| Diagnostic::new(format!("`{name}` is no {what} of the shaders that this setting is for"));
        let names = names.into_iter().filter(|name| !programs.iter().any(|program| declared(program).contains(*name)));
        names.map(|name| suggest(error(name), name, known())).collect_vec()
    };
    // A constant that is fixed at build time keeps no id to look for.
    let named_constants = settings.constants.keys().filter(|name| name.parse::<u32>().is_err());
    [
        unknown("resource", settings.resources.keys().collect_vec(), |program| &program.resources),
        unknown("specialization constant", named_constants.collect_vec(), |program| &program.constants),
        unknown("vertex attribute", settings.attributes.keys().collect_vec(), |program| &program.attributes),
        unknown("struct", settings.types.keys().collect_vec(), |program| &program.types),
    ]
    .concat()
}
