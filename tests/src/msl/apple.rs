//! Apple's own compiler, on machines that have it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{AppleCompiler, ApplePlatform};
use shaderx::compiler::model::Msl;

/// The version that the code states must hold on both.
const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "aarch64-apple-ios"];

static COMPILERS: LazyLock<Result<Vec<AppleCompiler>, Diagnostic>> =
    LazyLock::new(|| TARGETS.into_iter().filter_map(ApplePlatform::of).map(AppleCompiler::find).collect());

pub fn is_installed() -> bool {
    COMPILERS.is_ok()
}

/// Compiles `msl` as the setting `metallib` does, for macOS and for iOS, with these macros. Returns the library for macOS.
pub fn compile(msl: &Msl, macros: &BTreeMap<String, String>) -> Result<Vec<u8>, String> {
    let mut msl = msl.clone();
    for (name, value) in macros {
        msl.source.insert_str(0, &format!("#define {name} {value}\n"));
    }
    let mut libraries = Vec::new();
    for (target, compiler) in TARGETS.iter().zip(COMPILERS.as_ref().map_err(ToString::to_string)?) {
        let library = compiler.compile(&msl, Path::new("shader.metal"));
        libraries.push(library.map_err(|error| format!("{target}: {error}"))?);
    }
    Ok(libraries.swap_remove(0))
}
