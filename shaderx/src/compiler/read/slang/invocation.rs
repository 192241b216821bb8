//! Runs the compiler on a unit, and again where it needs help.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::reflection::Reflection;
use super::unit::Unit;
use super::{Compiled, facts, messages, probe, repairs};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::read::job::{MatrixOrder, Packing};
use crate::compiler::read::spirv::with_file_names;
use crate::compiler::system::digest::Digest;
use crate::compiler::system::scratch::{Scratch, scratch_error};
use crate::compiler::system::session;
use crate::compiler::system::tool::{Ending, Run, SLANGC};
use crate::compiler::{Diagnostic, Location};

const FLAGS: &[&str] = &[
    "-target",
    "spirv",
    "-O0",
    "-g1",
    "-fvk-use-entrypoint-name",
    "-default-image-format-unknown",
    "-capability",
    "SPV_EXT_demote_to_helper_invocation",
    "-enable-machine-readable-diagnostics",
    "-reflection-json",
    REFLECTION,
    "-o",
    SPIRV,
];
const SPIRV: &str = "shaderx.spv";
const REFLECTION: &str = "shaderx.json";

/// Keeps the resources that nothing uses.
const KEEP_UNUSED: &str = "-preserve-params";

/// One that is given anyway.
const NO_FLAG: &str = "-O0";

/// What the compiler gave for each input of one batch. Variants often differ in a define that only one stage reads.
#[derive(Default)]
pub(super) struct Shared(Mutex<HashMap<Digest, Arc<OnceLock<Answer>>>>);

type Answer = Result<Arc<Output>, Diagnostic>;

struct Output {
    run: Run,
    spirv: Option<Vec<u8>>,
    reflection: Option<Reflection>,
}

pub(super) fn compile(
    unit: &mut Unit<'_, '_>,
    mut entry_points: Vec<(String, Stage)>,
    shared: &Shared,
) -> Result<Compiled, Vec<Diagnostic>> {
    let attempt = |unit: &Unit<'_, '_>, entry_points: &[(String, Stage)], flag| {
        let output = shared.run(unit, entry_points, flag).map_err(|error| vec![error])?;
        Ok::<_, Vec<Diagnostic>>((messages::errors(unit, &output.run.messages), output))
    };
    let (mut errors, mut output) = attempt(unit, &entry_points, KEEP_UNUSED)?;
    while !errors.iter().any(messages::is_internal)
        && repairs::repair(unit, &mut entry_points, &errors).map_err(|error| vec![error])?
    {
        (errors, output) = attempt(unit, &entry_points, KEEP_UNUSED)?;
    }
    // The compiler cannot keep an unused byte-address buffer, nor an array of them.
    let keeps_unused = !matches!(output.run.ending, Ending::Crash(_)) && !errors.iter().any(messages::is_internal);
    if !keeps_unused {
        let probed = unit.parts.iter().map(|part| part.probed.len()).collect_vec();
        if let Some(reflection) = &attempt(unit, &entry_points, "-no-codegen")?.1.reflection {
            probe::use_everything(&mut unit.parts, reflection);
        }
        (errors, output) = attempt(unit, &entry_points, NO_FLAG)?;
        // A member may be private. If a resource is lost without the probe, that is refused later.
        if output.run.ending != Ending::Success {
            for (part, len) in unit.parts.iter_mut().zip(probed) {
                part.probed.truncate(len);
            }
            (errors, output) = attempt(unit, &entry_points, NO_FLAG)?;
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }

    let warnings = messages::warnings(unit, &output.run.messages);
    unit.files.warnings.extend(warnings);

    let job = unit.files.job;
    let Output { run: Run { ending: Ending::Success, .. }, spirv: Some(spirv), reflection: Some(reflection) } =
        &*output
    else {
        return Err(vec![SLANGC.failure(&output.run, &job.path, job.time_limit())]);
    };
    let (declarations, argument_buffers) =
        facts::of(reflection, unit.is_hlsl, job.packing, keeps_unused, unit.constants.clone())
            .map_err(|message| vec![Diagnostic::new(message).at(Location::in_file(&job.path))])?;
    // An empty name stands for the shader itself.
    let users_name = |name: &str| Some(unit.users_path(name).and_then(|path| path.to_str()).unwrap_or("").to_owned());
    Ok(Compiled { spirv: with_file_names(spirv, &users_name), argument_buffers, declarations })
}

impl Shared {
    fn run(&self, unit: &Unit<'_, '_>, entry_points: &[(String, Stage)], flag: &str) -> Answer {
        let (job, copies) = (unit.files.job, unit.copies());
        let mut arguments = vec![copies[0].0.as_str(), flag];
        let probe = probe::is_needed(&unit.parts).then_some((probe::ENTRY_POINT, Stage::Compute));
        for (name, stage) in entry_points.iter().map(|(name, stage)| (name.as_str(), *stage)).chain(probe) {
            let stage = match stage {
                Stage::Vertex => "vertex",
                Stage::Fragment => "fragment",
                Stage::Compute => "compute",
                Stage::TessellationControl => "hull",
                Stage::TessellationEvaluation => "domain",
                Stage::Geometry => "geometry",
                Stage::Task => "amplification",
                Stage::Mesh => "mesh",
                Stage::RayGeneration => "raygeneration",
                Stage::AnyHit => "anyhit",
                Stage::ClosestHit => "closesthit",
                Stage::Miss => "miss",
                Stage::Intersection => "intersection",
                Stage::Callable => "callable",
            };
            arguments.extend(["-entry", name, "-stage", stage]);
        }
        arguments.push(match job.matrix_order {
            MatrixOrder::ColumnMajor => "-matrix-layout-column-major",
            MatrixOrder::RowMajor => "-matrix-layout-row-major",
        });
        if unit.is_hlsl {
            arguments.push("-unscoped-enum");
        }
        // The compiler drops `precise`, so it holds for the whole shader.
        if unit.has_precise() {
            arguments.extend(["-fp-mode", "precise"]);
        }
        match job.packing {
            Packing::Vulkan => {}
            Packing::Direct3d => arguments.push("-fvk-use-dx-layout"),
            Packing::Scalar => arguments.push("-fvk-use-scalar-layout"),
        }
        arguments.extend(FLAGS);

        let key = Digest::of(&(&copies, &arguments, job.time_limit));
        let answer = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        let compile = || {
            let folder = Scratch::new()?;
            for (name, contents) in &copies {
                fs::write(folder.0.join(name), contents).map_err(|error| scratch_error(&error))?;
            }
            let run = session::run(&folder.0, &arguments, unit.needs_glsl(), job.time_limit())?;
            let read = |name| fs::read(folder.0.join(name)).ok();
            let reflection = read(REFLECTION).and_then(|json| serde_json::from_slice(&json).ok());
            Ok(Arc::new(Output { run, spirv: read(SPIRV), reflection }))
        };
        answer.get_or_init(compile).clone()
    }
}
