//! Runs shaderx's Metal code and SPIRV-Cross's on the same inputs, and compares all that they do.

mod differences;
mod inputs;
mod reference;

use std::collections::BTreeMap;

use shaderx::compiler::model::{Program, Value};

pub use self::reference::Reference;
use super::{Dispatch, Outcome, observe_all};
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

/// Two runs that agree.
#[derive(Clone, Debug)]
pub struct Agreed {
    /// How much that proves.
    pub agreement: Agreement,
    /// What shaderx's code did.
    pub outcome: Outcome,
}

impl<'a> Comparison<'a> {
    /// Unoptimised, with the constants at their defaults.
    pub fn new(program: &'a Program, entry: usize, reference: &'a Reference) -> Self {
        Self { program, entry, reference, constants: BTreeMap::new(), optimised: false }
    }

    /// That one, and another with other constants if the program has any.
    pub fn each(program: &'a Program, entry: usize, reference: &'a Reference) -> Vec<Self> {
        let plain = Self::new(program, entry, reference);
        let constants = render::other_constants(&program.interface);
        if constants.is_empty() { vec![plain] } else { vec![plain.clone(), Self { constants, ..plain }] }
    }

    /// shaderx's run and the reference's.
    fn dispatches(&self) -> Result<[Dispatch<'a>; 2], String> {
        let buffers = inputs::buffers(&self.program.interface, self.entry);
        let numbers = self.constants.iter().map(|(&id, &value)| (id, webgpu::number(value))).collect();
        let mut ours = Dispatch::of_program(self.program, self.entry, &buffers, &numbers)?;
        if self.program.interface.entry_points[self.entry].workgroup_size.is_some() {
            ours.workgroups = [2, 1, 1];
        }
        (ours.optimised, ours.records_lines, ours.cpu_seconds) = (self.optimised, !self.optimised, CPU_SECONDS);
        let mut theirs = self.reference.dispatch(&ours, &buffers);
        // It takes some as macros that shaderx takes as function constants, and the other way round.
        theirs.constants.clone_from(&self.constants);
        theirs.macros.extend(numbers.iter().map(|(id, it)| (format!("SPIRV_CROSS_CONSTANT_ID_{id}"), it.to_string())));
        Ok([ours, theirs])
    }
}

/// Makes the comparisons with few compiler starts. A run that several share is made once.
pub fn compare_all(comparisons: &[Comparison]) -> Vec<Result<Agreed, Disagreement>> {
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
        let agreement = differences::check(comparison, runs).map_err(Disagreement::Differs)?;
        Ok(Agreed { agreement, outcome: actual.clone() })
    };
    comparisons.iter().zip(pairs).map(judge).collect()
}
