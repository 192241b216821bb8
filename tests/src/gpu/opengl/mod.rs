//! Runs unchanged OpenGL source on Mesa's llvmpipe, with the inputs that a workload gives the WGSL.
//!
//! OpenGL's own reflection says what the program needs, and each thing is looked up in shaderx's by its name.
//!
//! All that is unsafe here is a call into OpenGL, on the thread whose context is current.

mod context;
mod draw;
mod resources;
mod textures;
mod uniforms;

use glow::HasContext;
use shaderx::compiler::driver::{Syntax, directives};
use shaderx::compiler::model::Stage;

use self::context::{Api, Context};
pub use self::uniforms::fill_as_host;
use super::{Readback, Workload};

/// The depth range of a draw whose shaders read it.
const DEPTH_RANGE: [f32; 2] = [0.25, 0.75];

/// Where the picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A window. Its rows are read from the top, as it is seen.
    Window,
    /// A texture. Its rows are read as they are stored, which is as a shader would sample them.
    Texture,
}

/// The stages of one pipeline, compiled and linked by Mesa.
pub struct Program {
    api: Api,
    handle: glow::Program,
}

impl Program {
    /// Compiles and links each stage's text.
    ///
    /// # Errors
    /// With Mesa's log.
    pub fn link(stages: &[(Stage, &str)]) -> Result<Self, String> {
        match stages.iter().find_map(|(_, text)| version(text)) {
            Some(version) if version == "100" || version.ends_with("es") => Self::link_for(Api::Es, stages),
            Some(_) => Self::link_for(Api::Desktop, stages),
            None => Self::link_for(Api::Desktop, stages).or_else(|_| Self::link_for(Api::Es, stages)),
        }
    }

    fn link_for(api: Api, stages: &[(Stage, &str)]) -> Result<Self, String> {
        context::with(api, |Context { gl, .. }| unsafe {
            let handle = gl.create_program()?;
            for &(stage, text) in stages {
                let shader = gl.create_shader(shader_type(stage))?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader));
                }
                gl.attach_shader(handle, shader);
            }
            gl.link_program(handle);
            if gl.get_program_link_status(handle) {
                Ok(Self { api, handle })
            } else {
                Err(gl.get_program_info_log(handle))
            }
        })
    }

    /// Draws or dispatches.
    ///
    /// # Errors
    /// If the program needs what the workload's reflection lacks, or OpenGL reports an error.
    pub fn run(&self, workload: &Workload, surface: Surface) -> Result<Readback, String> {
        context::with(self.api, |context| unsafe {
            let gl = &context.gl;
            // An error of an earlier run is not this one's.
            gl.get_error();
            gl.use_program(Some(self.handle));
            let bound = resources::bind(context, self.handle, workload)?;
            let mut readback = Readback::default();
            if workload.is_compute() {
                gl.dispatch_compute(workload.workgroups, 1, 1);
            } else {
                readback = draw::draw(context, self.handle, workload, surface)?;
            }
            gl.memory_barrier(glow::ALL_BARRIER_BITS);
            readback.resources = bound.read_and_delete(gl, workload);
            match gl.get_error() {
                glow::NO_ERROR => Ok(readback),
                code => Err(format!("OpenGL's error {code:#x}")),
            }
        })
    }
}

/// What follows a shader's `#version`.
pub fn version(text: &str) -> Option<String> {
    let directive = directives(text, Syntax::C).into_iter().find(|directive| directive.name == "version")?;
    Some(directive.operands.iter().map(|word| word.text).collect::<Vec<_>>().join(" "))
}

fn shader_type(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        Stage::Compute => glow::COMPUTE_SHADER,
        other => panic!("the runner has no {} stage", other.name()),
    }
}
