//! The `shaderx` command line.

mod check;
mod compile;
mod depfile;
mod inputs;
mod layout;
mod outputs;
mod terminal;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ColorChoice, Parser, Subcommand};
use shaderx::compiler::{Diagnostic, Target, driver};

use self::terminal::{MessageFormat, Terminal};
use crate::Report;
use crate::settings::Settings;

/// Write a shader once; get Metal and WGSL whose bytes are the same on both.
#[derive(Parser)]
#[command(name = "shaderx", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// When to use colour. `auto` follows NO_COLOR, CLICOLOR_FORCE and the terminal
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// How to print errors and warnings
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Translates shaders: x.frag gives x.frag.wgsl, x.frag.metal and the reflection x.frag.json
    Compile(compile::Arguments),
    /// Compiles the shaders of a workspace's packages with their settings, and reports the errors
    Check(check::Arguments),
    /// Draws the bytes of each block in a shader, with offsets and padding
    Layout(layout::Arguments),
}

/// The settings, for commands that work outside a package.
#[derive(Args)]
struct SettingArguments {
    /// Adds a folder that #include and import look in
    #[arg(short = 'I', long = "include-dir", value_name = "DIR")]
    include_dirs: Vec<String>,
    /// Defines a macro, as 1 if no value is given
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// A setting as in [package.metadata.shaderx], such as flip-y=true or 'argument-buffers=[0]'
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
}

impl SettingArguments {
    fn settings(&self, targets: &[Target]) -> Result<Settings, Diagnostic> {
        let mut settings = Settings { include_dirs: self.include_dirs.clone(), ..Settings::default() };
        for define in &self.defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            settings.defines.insert(name.to_owned(), value.into());
        }
        for text in &self.settings {
            settings.merge(&Settings::parse(text)?);
        }
        if !targets.is_empty() {
            settings.targets = Some(targets.iter().copied().collect());
        }
        let for_rust = [("variants", !settings.variants.is_empty()), ("attributes", !settings.attributes.is_empty())];
        let for_rust = for_rust.into_iter().filter_map(|(key, is_set)| is_set.then_some(key));
        let misplaced = settings.package_keys().filter(|key| *key != "exclude").chain(for_rust).next();
        misplaced.map_or(Ok(settings), |key| {
            Err(Diagnostic::new(format!("the setting `{key}` is only for a Cargo package")))
        })
    }
}

/// Runs the command line. The status is 1 if a shader is wrong, and 2 if the arguments are.
pub fn main() -> ExitCode {
    // SAFETY: nothing has been opened or closed yet.
    unsafe { driver::follow_job_server() };
    let arguments = Arguments::parse();
    driver::with_large_stack(|| run(arguments))
}

fn run(arguments: Arguments) -> ExitCode {
    let terminal = Terminal::new(arguments.color, arguments.message_format);
    let result = match arguments.command {
        Command::Compile(arguments) => compile::run(&arguments, &terminal),
        Command::Check(arguments) => check::run(&arguments, &terminal),
        Command::Layout(arguments) => layout::run(&arguments, &terminal),
    };
    result.map_or_else(
        |report| {
            terminal.report(&report);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Success if there are no errors. Paths are shown as they were typed.
fn outcome(errors: Vec<Diagnostic>) -> Result<(), Report> {
    if errors.is_empty() { Ok(()) } else { Err(Report::new(errors, &PathBuf::new())) }
}
