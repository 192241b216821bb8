//! What `shaderx-build` and hot reload need beyond the public API: jobs, outside compilers,
//! fingerprints and threads. It changes between releases without notice.

mod blueprint;
mod fingerprint;
mod include_only;
mod metallib;
mod recipe;

pub use self::blueprint::{Blueprint, Places};
pub use self::metallib::{AppleCompiler, ApplePlatform};
pub use self::recipe::{Loaded, Recipe, batches};
use super::Module;
pub use super::lists::{CollectVec, sort, sort_by_key, sort_unique};
pub use super::read::comments::{MemberComment, member_comments};
pub use super::read::lexer::{Directive, Syntax, directives, tokens};
pub use super::read::{
    Binary, Declarations, FileName, Generated, GlslDialect, Job, Language, MatrixOrder, Outcome, Packing,
};
use super::read::{glsl, job, slang, wgsl};
pub use super::system::digest::Digest;
pub use super::system::files::{Dependency, read_text, stamp};
pub use super::system::limits;
#[cfg(feature = "hot-reload")]
pub(crate) use super::system::parallel::compiler_thread;
pub use super::system::parallel::{follow_job_server, map_in_chunks, parallel_map, side_by_side, with_large_stack};
pub use super::system::session::Warm;
pub use super::system::tool::Compiler;
use super::system::{session, tool};

/// Compiles the jobs on all cores. The outcomes are in the jobs' order.
pub fn compile(jobs: &[Job]) -> Vec<Outcome<Module>> {
    compile_with(jobs, &to_spirv)
}

/// Something that stands in for [`to_spirv`], such as a store of its earlier results.
pub type SpirvSource<'a> = &'a dyn Fn(&[&Job]) -> Vec<Outcome<Binary>>;

/// Like [`compile`], but asks `spirv` for whatever needs an outside compiler.
pub fn compile_with(jobs: &[Job], spirv: SpirvSource<'_>) -> Vec<Outcome<Module>> {
    let is_outside = |job: &Job| job.language().is_some_and(Language::needs_outside_compiler);
    let mut binaries = spirv(&jobs.iter().filter(|job| is_outside(job)).collect_vec()).into_iter();
    let pending = jobs.iter().map(|job| (job, is_outside(job).then(|| binaries.next()).flatten()));
    parallel_map(pending.collect_vec(), |(job, binary)| match binary {
        Some(binary) => binary.and_then(|binary| binary.read(&job.path).map(Module).map_err(|error| vec![error])),
        None => read_directly(job),
    })
}

/// Runs the outside compilers on GLSL, HLSL and Slang jobs. The outcomes are in the jobs' order.
pub fn to_spirv(jobs: &[&Job]) -> Vec<Outcome<Binary>> {
    let is_slang = |job: &Job| matches!(job.language(), Some(Language::Hlsl | Language::Slang));
    let (slang_jobs, glslang_jobs): (Vec<&Job>, Vec<&Job>) = jobs.iter().partition(|job| is_slang(job));
    let mut from_slang =
        slang::compile(&slang_jobs).into_iter().map(|outcome| outcome.and_then(|own| Ok(Binary::from_slang(own))));
    let mut from_glslang = glsl::compile(&glslang_jobs).into_iter();
    jobs.iter().filter_map(|job| if is_slang(job) { from_slang.next() } else { from_glslang.next() }).collect_vec()
}

impl Compiler {
    /// The environment variables that name the compilers' programs.
    pub const VARIABLES: [&str; 2] = [tool::GLSLC.variable, tool::SLANGC.variable];

    /// The further variables that choose the compiler of `language`, unless the one above has its path.
    pub fn search_variables(language: Language) -> &'static [&'static str] {
        let tool = match language {
            Language::Glsl if cfg!(not(feature = "shaderc")) => tool::GLSLC,
            Language::Hlsl | Language::Slang => tool::SLANGC,
            Language::Glsl | Language::Spirv | Language::Wesl | Language::Wgsl => return &[],
        };
        if tool.is_searched_for() { &["PATH", "VULKAN_SDK"] } else { &[] }
    }

    /// Finds the compiler that `language` needs, if it needs one and that is installed.
    pub fn of(language: Language) -> Option<Self> {
        match language {
            Language::Glsl => glsl::identify(),
            Language::Hlsl | Language::Slang => session::identify(),
            Language::Spirv | Language::Wesl | Language::Wgsl => None,
        }
    }
}

/// Reads the languages that need no outside compiler.
fn read_directly(job: &Job) -> Outcome<Module> {
    let path = &job.path;
    match FileName::of_shader(path).map(|name| name.language) {
        Ok(Language::Wesl | Language::Wgsl) => wgsl::read_job(job).and_then(|input| Ok(Module(input))),
        Ok(_) => job::read_binary(path).and_then(|bytes| Module::from_spirv(&bytes, path).map_err(|e| vec![e])),
        Err(error) => Outcome::failed(error),
    }
}
