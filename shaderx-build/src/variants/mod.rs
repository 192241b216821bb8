//! The combinations of a program's variant defines.

mod axis;
mod conditions;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::CollectVec;

use self::axis::Axis;
use crate::codegen::{Define, Selection};
use crate::names;
use crate::settings::{Settings, Value};

/// The most combinations that one program may have.
const LIMIT: usize = 1024;
/// The most that are gone through to find those that are not excluded.
const LIMIT_BEFORE_EXCLUDING: usize = 1 << 16;

/// The value of some defines, as an entry of `only-variants` or `exclude-variants` has them.
type Entry = BTreeMap<String, Value>;

pub struct Variants {
    axes: Vec<(String, Axis)>,
    /// For each variant, which of its values each axis has.
    choices: Vec<Vec<usize>>,
    /// The settings list or exclude variants.
    is_partial: bool,
}

impl Variants {
    pub fn new(settings: &Settings, program: &str) -> Result<Self, Diagnostic> {
        let is_partial = !settings.only_variants.is_empty() || !settings.exclude_variants.is_empty();
        let mut variants = Self { axes: axes(settings, program)?, choices: Vec::new(), is_partial };
        for entry in &settings.only_variants {
            let listed = variants.resolve(entry, program)?.into_iter().map(Option::unwrap_or_default).collect_vec();
            if !variants.choices.contains(&listed) {
                variants.choices.push(listed);
            }
        }
        if settings.only_variants.is_empty() {
            let count = variants.axes.iter().map(|(_, axis)| axis.len()).fold(1, usize::saturating_mul);
            check_count(count, if is_partial { LIMIT_BEFORE_EXCLUDING } else { LIMIT }, program)?;
            variants.choices = (0..count).map(|index| variants.choices_at(index)).collect_vec();
        }
        for entry in &settings.exclude_variants {
            let excluded = variants.resolve(entry, program)?;
            let differs = |(choice, excluded): (&usize, &Option<usize>)| excluded.is_some_and(|it| it != *choice);
            variants.choices.retain(|choices| choices.iter().zip(&excluded).any(differs));
        }
        if variants.choices.is_empty() {
            return Err(Diagnostic::new(format!("`exclude-variants` leaves `{program}` no variant")));
        }
        check_count(variants.choices.len(), LIMIT, program)?;
        Ok(variants)
    }

    /// One of all the combinations, the last define changing fastest.
    fn choices_at(&self, mut index: usize) -> Vec<usize> {
        let mut choices = vec![0; self.axes.len()];
        for (choice, (_, axis)) in choices.iter_mut().zip(&self.axes).rev() {
            (*choice, index) = (index % axis.len(), index / axis.len());
        }
        choices
    }

    /// For each axis, which of its values an entry has, if it has any.
    fn resolve(&self, entry: &Entry, program: &str) -> Result<Vec<Option<usize>>, Diagnostic> {
        let mut choices = vec![None; self.axes.len()];
        for (name, value) in entry {
            let Some(index) = self.axes.iter().position(|(known, _)| known == name) else {
                let error = Diagnostic::new(format!("`{name}` is no variant define of `{program}`"));
                return Err(names::suggest(error, name, self.axes.iter().map(|(known, _)| known.as_str())));
            };
            choices[index] = self.axes[index].1.position(value);
            if choices[index].is_none() {
                return Err(Diagnostic::new(format!("`{name}` is given a value that `variants` does not list for it")));
            }
        }
        Ok(choices)
    }

    /// Whether there is any define to choose variants by.
    pub fn has_defines(&self) -> bool {
        !self.axes.is_empty()
    }

    pub fn selection(&self) -> Selection {
        let values = |axis: &Axis| match axis {
            Axis::Flag => None,
            Axis::Numbers(values) | Axis::Names(values) => Some(values.clone()),
        };
        let defines =
            self.axes.iter().map(|(name, axis)| Define { name: name.clone(), values: values(axis) }).collect_vec();
        Selection { defines, choices: self.choices.clone(), is_partial: self.is_partial }
    }

    /// The macros of each variant.
    pub fn combinations(&self) -> Vec<BTreeMap<String, String>> {
        let macros = |choices: &Vec<usize>| {
            let mut macros = BTreeMap::new();
            for ((name, axis), &choice) in self.axes.iter().zip(choices) {
                macros.extend(axis.macros(name, choice));
            }
            macros
        };
        self.choices.iter().map(macros).collect_vec()
    }

    /// The variant that has the values of one of `other`'s, for the defines that both have. If several do, the first.
    pub fn counterpart(&self, other: &Self, variant: usize) -> Option<usize> {
        let agrees = |choices: &Vec<usize>| {
            other.axes.iter().zip(&other.choices[variant]).all(|((name, axis), &choice)| {
                let own = self.axes.iter().zip(choices).find(|((own, _), _)| own == name);
                own.is_none_or(|((_, own), &own_choice)| own.value(own_choice) == axis.value(choice))
            })
        };
        self.choices.iter().position(agrees)
    }

    /// The macros that stand for the values of variants, each with its variant's name.
    pub fn named_values(&self) -> BTreeMap<String, String> {
        let mut macros = BTreeMap::new();
        for (name, axis) in &self.axes {
            if let Axis::Names(values) = axis {
                macros.extend(values.iter().map(|value| (format!("{name}_{value}"), name.clone())));
            }
        }
        macros
    }
}

/// The defines of `variants`, and those that only the entries of `only-variants` have, with the values that they give.
fn axes(settings: &Settings, program: &str) -> Result<Vec<(String, Axis)>, Diagnostic> {
    let mut listed = settings.variants.clone();
    for (name, value) in settings.only_variants.iter().flatten() {
        let values = listed.entry(name.clone()).or_default();
        match value {
            _ if settings.variants.contains_key(name) || values.contains(value) => {}
            Value::Bool(_) => values.extend([Value::Bool(false), Value::Bool(true)]),
            Value::Text(_) => values.push(value.clone()),
        }
    }
    let mut axes = Vec::new();
    for (name, values) in listed {
        if settings.defines.contains_key(&name) {
            return Err(Diagnostic::new(format!("`{name}` is in both `defines` and `variants` of `{program}`")));
        }
        let axis = Axis::new(&values).ok_or_else(|| {
            Diagnostic::new(format!("`{name}` has values that make no variants"))
                .help("list `[false, true]`, or different numbers, or different names made of letters, digits and `_`")
        })?;
        axes.push((name, axis));
    }
    check_value_macros(&axes, settings, program)?;
    Ok(axes)
}

/// The macro that stands for a named value must not be one that the settings define in another way.
fn check_value_macros(axes: &[(String, Axis)], settings: &Settings, program: &str) -> Result<(), Diagnostic> {
    let mut taken: FxHashSet<String> =
        settings.defines.keys().chain(axes.iter().map(|(name, _)| name)).cloned().collect();
    for (name, axis) in axes {
        let Axis::Names(values) = axis else { continue };
        if let Some(value) = values.iter().find(|value| !taken.insert(format!("{name}_{value}"))) {
            return Err(Diagnostic::new(format!(
                "`{name}` has the value `{value}`, whose macro `{name}_{value}` is already a define or a variant of `{program}`"
            ))
            .help("rename one of them"));
        }
    }
    Ok(())
}

fn check_count(count: usize, limit: usize, program: &str) -> Result<(), Diagnostic> {
    if count <= limit {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`variants` gives `{program}` {count} combinations; the limit is {limit}"))
        .help("list the ones that you need in `only-variants`, or make some of the defines specialization constants"))
}
