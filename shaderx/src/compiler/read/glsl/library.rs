//! shaderc as a linked library.

use std::collections::BTreeMap;
use std::sync::{OnceLock, mpsc};

use shaderc::{CompileOptions, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

use super::unit::Unit;
use super::{Compiled, messages};
use crate::compiler::model::Stage;
use crate::compiler::system::parallel::compiler_thread;
use crate::compiler::system::tool::{Compiler, too_slow};
use crate::compiler::{Diagnostic, Location};

pub fn identify() -> Option<Compiler> {
    Some(Compiler { path: None, version: format!("shaderc for SPIR-V {:?}", shaderc::get_spirv_version()) })
}

pub fn compile(units: &[&Unit]) -> Vec<Compiled> {
    units.iter().map(|unit| compile_in_time(unit)).collect()
}

/// A thread cannot be stopped, so one that takes too long is left behind.
fn compile_in_time(unit: &Unit) -> Compiled {
    let request = Request {
        root: unit.file_name(0),
        files: unit.files().map(|(name, text)| (name, text.to_owned())).collect(),
        stage: unit.stage,
        is_opengl: unit.opengl.is_some(),
    };
    let failed =
        |message: &str| vec![Diagnostic::new(format!("shaderc failed: {message}")).at(Location::in_file(unit.path()))];
    let (sender, receiver) = mpsc::channel();
    compiler_thread().spawn(move || sender.send(request.run()).is_ok()).map_err(|error| failed(&error.to_string()))?;
    let answer = receiver.recv_timeout(unit.time_limit);
    let (spirv, printed) = match answer.map_err(|_| vec![too_slow("shaderc", unit.path(), unit.time_limit)])? {
        Ok((spirv, warnings)) => (Some(spirv), warnings),
        Err(shaderc::Error::CompilationError(_, errors)) => (None, errors),
        Err(error) => (None, error.to_string()),
    };
    let errors = messages::errors(unit, printed.lines());
    if !errors.is_empty() {
        return Err(errors);
    }
    Ok((spirv.ok_or_else(|| failed(printed.trim()))?, messages::warnings(unit, printed.lines())))
}

struct Request {
    root: String,
    files: BTreeMap<String, String>,
    stage: Stage,
    is_opengl: bool,
}

impl Request {
    /// The SPIR-V and the warnings.
    fn run(&self) -> shaderc::Result<(Vec<u8>, String)> {
        // glslang builds its tables of built-ins again whenever its last compiler is dropped.
        static COMPILER: OnceLock<Option<shaderc::Compiler>> = OnceLock::new();
        let compiler = COMPILER.get_or_init(|| shaderc::Compiler::new().ok()).as_ref();
        let compiler = compiler.ok_or_else(|| shaderc::Error::InternalError("it cannot start".to_owned()))?;

        let mut options = CompileOptions::new()?;
        // These are the flags that `glslc` gets.
        options.set_generate_debug_info();
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_auto_map_locations(self.is_opengl);
        options.set_auto_bind_uniforms(self.is_opengl);
        options.set_include_callback(|name, _, _, _| {
            let content = self.files.get(name).ok_or("no such file")?.clone();
            Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
        });
        let kind = match self.stage {
            Stage::Vertex => ShaderKind::Vertex,
            Stage::Fragment => ShaderKind::Fragment,
            Stage::Compute => ShaderKind::Compute,
            Stage::TessellationControl => ShaderKind::TessControl,
            Stage::TessellationEvaluation => ShaderKind::TessEvaluation,
            Stage::Geometry => ShaderKind::Geometry,
            Stage::Task => ShaderKind::Task,
            Stage::Mesh => ShaderKind::Mesh,
            Stage::RayGeneration => ShaderKind::RayGeneration,
            Stage::AnyHit => ShaderKind::AnyHit,
            Stage::ClosestHit => ShaderKind::ClosestHit,
            Stage::Miss => ShaderKind::Miss,
            Stage::Intersection => ShaderKind::Intersection,
            Stage::Callable => ShaderKind::Callable,
        };
        let source = &self.files[&self.root];
        let artifact = compiler.compile_into_spirv(source, kind, &self.root, "main", Some(&options))?;
        Ok((artifact.as_binary_u8().to_vec(), artifact.get_warning_messages()))
    }
}
