//! The `shaderx` command line.

fn main() -> std::process::ExitCode {
    shaderx_build::cli::main()
}
