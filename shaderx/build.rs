//! Completes the link line of the feature `shaderc` on Debian and Ubuntu, whose `libshaderc` leaves
//! out the libraries that it is made of.

use std::env;
use std::path::Path;

const PARTS: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_SHADERC").is_none() {
        return;
    }
    let folder = format!("/usr/lib/{}-linux-gnu", env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default());
    let has = |file: &str| Path::new(&folder).join(file).exists();
    let is_for_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    let uses_another_copy = ["SHADERC_LIB_DIR", "VULKAN_SDK"].into_iter().any(|variable| {
        println!("cargo::rerun-if-env-changed={variable}");
        env::var_os(variable).is_some()
    });
    if is_for_linux && !uses_another_copy && has("libshaderc_combined.a") {
        let parts = PARTS.into_iter().filter(|part| has(&format!("lib{part}.a")));
        for library in ["shaderc_combined"].into_iter().chain(parts).chain(["stdc++"]) {
            println!("cargo::rustc-link-lib={library}");
        }
    }
}
