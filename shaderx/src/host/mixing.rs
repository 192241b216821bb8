//! The layout of a pipeline whose vertex and fragment stages come from different programs or variants.

use alloc::vec::Vec;

use super::{Binding, Needs, Program, Set, Stages};

impl Program {
    /// The descriptor sets of its pipeline, by rising number. They are those of [`layout`](Self::layout), unless
    /// [`with`](Self::with) has put stages of two programs together.
    ///
    /// # Panics
    /// If those stages have different sets at one number, and neither set serves both.
    pub fn sets(&self) -> Vec<Set> {
        let Some([vertex, fragment]) = self.mixed_homes() else { return self.layout.sets.to_vec() };
        let mut sets = sets_seen_by(&fragment, Stages::FRAGMENT);
        for set in sets_seen_by(&vertex, Stages::VERTEX) {
            match sets.iter_mut().find(|other| other.number == set.number) {
                None => sets.push(set),
                Some(other) if serves(other, &set, Stages::VERTEX) => {}
                Some(other) if serves(&set, other, Stages::FRAGMENT) => *other = set,
                Some(_) => panic!(
                    "the vertex stage of `{}` and the fragment stage of `{}` each have a set {} of their own: \
                     make them one program, with the setting `programs`",
                    vertex.label, fragment.label, set.number
                ),
            }
        }
        sets.sort_by_key(|set| set.number);
        sets
    }

    /// What its code needs of a device: one entry for each program that its stages come from.
    pub fn needs(&self) -> Vec<Needs> {
        match self.mixed_homes() {
            Some(homes) => homes.iter().map(|home| home.layout.needs).collect(),
            None => Vec::from([self.layout.needs]),
        }
    }

    /// The programs of the vertex and the fragment stage, unless both are this one.
    fn mixed_homes(&self) -> Option<[Self; 2]> {
        let stages = [self.vertex?, self.fragment?];
        if stages.iter().all(|stage| self.owns(stage)) { None } else { Some(stages.map(|stage| self.home_of(&stage))) }
    }
}

fn sets_seen_by(program: &Program, stage: Stages) -> Vec<Set> {
    let mut sets = program.layout.sets.to_vec();
    sets.retain(|set| set.bindings.iter().any(|binding| binding.visibility.contains(stage)));
    sets
}

/// Whether `set` shows a stage all that its `own` set does.
fn serves(set: &Set, own: &Set, stage: Stages) -> bool {
    let is_shown = |binding: &&Binding| binding.visibility.contains(stage);
    let layout = |binding: &Binding| (binding.number, binding.kind, binding.array_len);
    let shown: Vec<_> = set.bindings.iter().filter(is_shown).map(layout).collect();
    own.bindings.iter().filter(is_shown).all(|binding| shown.contains(&layout(binding)))
}
