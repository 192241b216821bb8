//! The `shaderx` command line.

/// Translating is mostly small allocations, on several threads, which the system's allocator is slow at.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    shaderx_build::cli::main()
}
