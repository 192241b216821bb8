//! Judges WGSL with naga and with Tint. Each accepts things that the other rejects.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command};
use std::sync::{Mutex, PoisonError};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use shaderx::compiler::model::{WgpuFeature, Wgsl, WgslFeature};
use shaderx::compiler::{self, Module, Options, Target};

use crate::{shader, tools};

/// Checks `wgsl` against core WebGPU and the features that it reports. Tint has none of wgpu's own.
pub fn check(wgsl: &Wgsl) -> Result<(), String> {
    if !wgsl.features.iter().any(|feature| matches!(feature, WgslFeature::Wgpu(_))) {
        check_with_tint(&wgsl.source).map_err(|error| format!("Tint: {error}"))?;
    }
    check_with_naga(wgsl).map_err(|error| format!("naga: {error}"))
}

/// The text for naga and native wgpu, which have subgroups but refuse the line that enables them.
pub fn native_source(wgsl: &Wgsl) -> &str {
    wgsl.source.strip_prefix("enable subgroups;").unwrap_or(&wgsl.source)
}

/// The SPIR-V that shaderx makes of WGSL input, with WGSL's guarantees and before any target's passes.
pub fn lowered(module: &Module) -> Option<Vec<u32>> {
    let trace = compiler::trace(module, &Options::default(), Target::Msl).ok()?;
    trace.into_iter().find(|(pass, _)| *pass == "dead-code").map(|(_, words)| words)
}

/// SPIR-V for the runners' own shaders, made without shaderx.
pub fn to_spirv_with_naga(source: &str) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(source).expect("well-formed WGSL");
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).expect("valid WGSL");
    let options = naga::back::spv::Options { flags: naga::back::spv::WriterFlags::empty(), ..Default::default() };
    naga::back::spv::write_vec(&module, &info, &options, None).expect("WGSL that naga can translate")
}

/// Checks `wgsl` as native wgpu does.
pub fn check_with_naga(wgsl: &Wgsl) -> Result<(), String> {
    // Unoptimised, naga needs a large stack for deep nesting.
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, || ask_naga(wgsl)).expect("a thread").join())
        .unwrap_or_else(|_| Err("it panicked".to_owned()))
}

fn ask_naga(wgsl: &Wgsl) -> Result<(), String> {
    let source = native_source(wgsl);
    let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let core = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION | Capabilities::TEXTURE_EXTERNAL;
    let allowed = wgsl.features.iter().fold(core, |allowed, &feature| allowed | capabilities(feature));
    let validated = Validator::new(ValidationFlags::all(), allowed).validate(&module);
    let info = validated.map_err(|error| error.emit_to_string(source))?;
    // naga's SPIR-V writer has no external textures, and wgpu offers none on Vulkan.
    let is_external = module.special_types.external_texture_params.is_some();
    if is_external || module.overrides.iter().any(|(_, constant)| constant.init.is_none()) {
        return Ok(());
    }
    shader::guard(|| Ok(compile_with_naga(&module, &info)))?.map_err(|error| error.to_string())
}

/// What wgpu does when it creates a pipeline. It can fail, or panic, on a valid module.
fn compile_with_naga(module: &naga::Module, info: &ModuleInfo) -> Result<(), Box<dyn std::error::Error>> {
    let (module, info) = naga::back::pipeline_constants::process_overrides(module, info, None, &Default::default())?;
    let options = naga::back::spv::Options { fake_missing_bindings: true, lang_version: (1, 3), ..Default::default() };
    naga::back::spv::write_vec(&module, &info, &options, None)?;
    Ok(())
}

fn capabilities(feature: WgslFeature) -> Capabilities {
    match feature {
        WgslFeature::ShaderF16 => Capabilities::SHADER_FLOAT16,
        WgslFeature::ClipDistances => Capabilities::CLIP_DISTANCES,
        WgslFeature::DualSourceBlending => Capabilities::DUAL_SOURCE_BLENDING,
        WgslFeature::Subgroups => Capabilities::SUBGROUP,
        WgslFeature::PrimitiveIndex => Capabilities::PRIMITIVE_INDEX,
        WgslFeature::Immediates => Capabilities::IMMEDIATES,
        WgslFeature::TextureFormatsTier1 | WgslFeature::TextureFormatsTier2 => {
            Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS
        }
        WgslFeature::Wgpu(own) => {
            let feature = wgpu::Features::from_name(own.name()).expect("a feature of wgpu's");
            // Some capabilities take two features, and no shader reports one of those without the other.
            let with_partner = match own {
                WgpuFeature::StorageResourceBindingArray => {
                    feature | wgpu::Features::TEXTURE_BINDING_ARRAY | wgpu::Features::BUFFER_BINDING_ARRAY
                }
                _ => feature,
            };
            wgpu::wgc::device::features_to_naga_capabilities(with_partner, wgpu::DownlevelFlags::empty())
        }
        other => panic!("the judge does not know naga's capabilities for {other:?}"),
    }
}

/// Tint's first error. One process serves every shader, since starting Dawn costs as much as a hundred checks.
pub fn check_with_tint(source: &str) -> Result<(), String> {
    static TINT: Mutex<Option<Tint>> = Mutex::new(None);
    let mut running = TINT.lock().unwrap_or_else(PoisonError::into_inner);
    running.get_or_insert_with(Tint::start).ask(source).unwrap_or_else(|| {
        *running = None;
        Err("it crashed".to_owned())
    })
}

struct Tint {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Tint {
    fn start() -> Self {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tint/check.js");
        let mut process = tools::spawn(Command::new("node").arg(script));
        let answers = BufReader::new(process.stdout.take().expect("stdout is piped"));
        let mut tint = Self { process, answers };
        if tint.ask("").is_none() {
            tools::missing("Tint", "tests/tint/check.js does not start");
        }
        tint
    }

    /// `None` if the process has died.
    fn ask(&mut self, source: &str) -> Option<Result<(), String>> {
        let question = format!("{}\n", serde_json::Value::from(source));
        self.process.stdin.as_mut()?.write_all(question.as_bytes()).ok()?;
        let mut lines = (&mut self.answers).lines().map_while(Result::ok);
        let answer = lines.find_map(|line| Some(line.strip_prefix("verdict ")?.to_owned()))?;
        let error: Option<String> = serde_json::from_str(&answer).ok()?;
        Some(error.map_or(Ok(()), Err))
    }
}
