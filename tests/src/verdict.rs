//! What the validators say of shaderx's output.

use std::collections::{BTreeMap, BTreeSet};

use shaderx::compiler::Target;
use shaderx::compiler::model::{Code, Msl, Wgsl};

use crate::shader::{self, Failure};
use crate::{msl, tools, wgsl};

/// For each target, whether a module gave valid code.
pub type Verdict = BTreeMap<Target, Result<(), Failure>>;

/// Asks Tint, naga and the Metal checker about each module's code. Equal texts are judged once.
pub fn judge(codes: &[Result<&Code, &Failure>]) -> Vec<Verdict> {
    let mut seen = BTreeSet::new();
    let wgsls = codes.iter().flatten().flat_map(|code| shader::wgsl(code));
    let wgsls: Vec<&Wgsl> = wgsls.filter(|wgsl| seen.insert(&wgsl.source)).collect();
    let msls = codes.iter().flatten().flat_map(|code| shader::msl(code));
    let msls: Vec<&Msl> = msls.filter(|msl| seen.insert(&msl.source)).collect();

    let texts = wgsls.iter().map(|wgsl| &wgsl.source).chain(msls.iter().map(|msl| &msl.source));
    let answers = tools::parallel_map(&wgsls, |wgsl| wgsl::check(wgsl)).into_iter().chain(msl::check_all(&msls));
    let answers: BTreeMap<_, _> = texts.zip(answers).collect();

    let verdict = |code: &Result<&Code, &Failure>| {
        let answer =
            |target| answers[shader::text(code.map_err(Failure::clone)?, target)?].clone().map_err(Failure::Fault);
        [Target::Wgsl, Target::Msl].into_iter().map(|target| (target, answer(target))).collect()
    };
    codes.iter().map(verdict).collect()
}
