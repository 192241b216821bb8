//! Runs shaderx's Metal code and SPIRV-Cross's on the same inputs, and compares all that they do.

mod differences;
mod inputs;
mod named_differences;
mod reference;

use std::collections::BTreeMap;

use shaderx::compiler::model::{Program, Stage, Value};

pub use self::named_differences::NamedDifference;
pub use self::reference::{Reference, spirv_of_wgsl};
use super::{Dispatch, observe_all};
use crate::gpu::webgpu;
use crate::render::{self, Agreement};

/// Generated inputs can lead a shader into an endless loop.
const CPU_SECONDS: u64 = 4;

/// One entry point of a program of one module, and the code that it is held to.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    /// shaderx's translation.
    pub program: &'a Program,
    /// The entry point's number.
    pub entry: usize,
    /// What must give the same results.
    pub reference: &'a Reference,
    /// The specialization constants that are set, by id.
    pub constants: BTreeMap<u32, Value>,
    /// Whether shaderx's code is optimised, with fast math.
    pub optimised: bool,
    /// Which of a vertex entry point's two functions is run.
    pub draws_points: bool,
}

/// Why a comparison shows no agreement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Disagreement {
    /// The reference does not compile or run, so nothing is known.
    NoReference(String),
    /// shaderx's code does not run, or does something else.
    Differs(String),
}

impl std::fmt::Display for Disagreement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoReference(why) => write!(f, "the reference does not run: {why}"),
            Self::Differs(how) => f.write_str(how),
        }
    }
}

impl<'a> Comparison<'a> {
    /// Unoptimised, with the constants at their defaults.
    pub fn new(program: &'a Program, entry: usize, reference: &'a Reference) -> Self {
        Self { program, entry, reference, constants: BTreeMap::new(), optimised: false, draws_points: false }
    }

    /// That one, one with other constants if the program has any, and one for points if it is of the vertex stage.
    pub fn each(program: &'a Program, entry: usize, reference: &'a Reference) -> Vec<Self> {
        let mut each = vec![Self::new(program, entry, reference)];
        let constants = render::other_constants(&program.interface);
        if !constants.is_empty() {
            each.push(Self { constants, ..each[0].clone() });
        }
        if program.interface.entry_points[entry].stage == Stage::Vertex {
            each.push(Self { draws_points: true, ..each[0].clone() });
        }
        each
    }

    /// shaderx's run and the reference's.
    fn dispatches(&self) -> Result<[Dispatch<'a>; 2], String> {
        let mut ours = Dispatch { optimised: self.optimised, ..dispatch(self.program, self.entry, &self.constants)? };
        if let Some(functions) = ours.msl.functions_of(&self.program.interface.entry_points[self.entry]) {
            ours.entry.clone_from(if self.draws_points { &functions.for_points } else { &functions.for_triangles });
        }
        let mut theirs = self.reference.dispatch(&ours, &inputs::buffers(&self.program.interface, self.entry));
        // It takes some as macros that shaderx takes as function constants, and the other way round.
        theirs.constants.clone_from(&self.constants);
        for (id, &value) in &self.constants {
            theirs.macros.insert(format!("SPIRV_CROSS_CONSTANT_ID_{id}"), webgpu::number(value).to_string());
        }
        Ok([ours, theirs])
    }
}

/// shaderx's code for an entry point, with the inputs of a comparison.
pub fn dispatch<'a>(
    program: &'a Program,
    entry: usize,
    constants: &BTreeMap<u32, Value>,
) -> Result<Dispatch<'a>, String> {
    let numbers = constants.iter().map(|(&id, &value)| (id, webgpu::number(value))).collect();
    let mut dispatch = Dispatch::of_program(program, entry, &inputs::buffers(&program.interface, entry), &numbers)?;
    if program.interface.entry_points[entry].workgroup_size.is_some() {
        dispatch.workgroups = [2, 1, 1];
    }
    dispatch.cpu_seconds = CPU_SECONDS;
    Ok(dispatch)
}

/// Makes the comparisons with few compiler starts. A run that several share is made once.
pub fn compare_all(comparisons: &[Comparison]) -> Vec<Result<Agreement, Disagreement>> {
    let mut dispatches: Vec<Dispatch> = Vec::new();
    let mut place_of = |dispatch| {
        dispatches.iter().position(|known| *known == dispatch).unwrap_or_else(|| {
            dispatches.push(dispatch);
            dispatches.len() - 1
        })
    };
    let pairs: Vec<_> = comparisons.iter().map(|it| it.dispatches().map(|pair| pair.map(&mut place_of))).collect();
    let outcomes = observe_all(&dispatches);
    let judge = |(comparison, pair): (&Comparison, Result<[usize; 2], String>)| {
        let [ours, theirs] = pair.map_err(Disagreement::Differs)?;
        let expected = outcomes[theirs].as_ref().map_err(|error| Disagreement::NoReference(error.clone()))?;
        let actual = outcomes[ours].as_ref().map_err(|error| Disagreement::Differs(error.clone()))?;
        let runs = [(&dispatches[theirs], expected), (&dispatches[ours], actual)];
        differences::check(comparison, runs).map_err(Disagreement::Differs)
    };
    comparisons.iter().zip(pairs).map(judge).collect()
}
