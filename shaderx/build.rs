//! Chooses the release of wgpu, and builds what the features `compiler` and `shaderc` need besides Rust libraries.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SERVER: &str = "src/compiler/system/session_server.rs";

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
    choose_wgpu();
    if env::var_os("CARGO_FEATURE_COMPILER_CORE").is_some() {
        build_server();
    }
    if env::var_os("CARGO_FEATURE_SHADERC").is_some() {
        link_shaderc();
    }
}

/// Sets `cfg(wgpu)` if any release's feature is on, and `cfg(wgpu = "N")` for the newest of them.
fn choose_wgpu() {
    println!("cargo::rustc-check-cfg=cfg(wgpu, values(none(), \"29\", \"30\", \"31\"))");
    let is_on = |release: &u32| env::var_os(format!("CARGO_FEATURE_WGPU_{release}")).is_some();
    if let Some(release) = [31, 30, 29].into_iter().find(is_on) {
        println!("cargo::rustc-cfg=wgpu\ncargo::rustc-cfg=wgpu=\"{release}\"");
    }
}

/// Cargo cannot give a library a program of its own, so this compiles one for it to embed. If that
/// fails the file is empty, and `slangc` is started for each shader.
fn build_server() {
    println!("cargo::rerun-if-changed={SERVER}");
    let variable = |name| env::var_os(name).unwrap_or_default();
    let output = PathBuf::from(variable("OUT_DIR")).join("session_server");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args([SERVER, "--edition=2024", "-Cpanic=abort", "-Cstrip=symbols", "--target"]).arg(variable("TARGET"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    if !rustc.arg("-o").arg(&output).status().is_ok_and(|status| status.success()) {
        fs::write(output, []).expect("OUT_DIR can be written");
    }
}

/// Completes the link line on Debian and Ubuntu, whose `libshaderc` leaves out the libraries that it is made of.
fn link_shaderc() {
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
