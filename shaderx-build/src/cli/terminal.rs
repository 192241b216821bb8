//! Colour and progress. A stream that cannot be written, such as a closed pipe, is no reason to stop.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::{ColorChoice, ValueEnum};
use shaderx::compiler::Diagnostic;

use crate::Report;
use crate::report::{Format, Severity};

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    /// With their lines of source
    Human,
    /// One line each: `file:line:column: error: message`
    Short,
    /// One object a line, on standard output
    Json,
}

pub struct Terminal {
    format: Format,
    shows_progress: bool,
}

impl Terminal {
    pub fn new(color: ColorChoice, format: MessageFormat) -> Self {
        match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        let format = match format {
            MessageFormat::Human => Format::Human { color: true },
            MessageFormat::Short => Format::Short,
            MessageFormat::Json => Format::Json,
        };
        Self { format, shows_progress: io::stderr().is_terminal() }
    }

    /// Prints a result. Its colours are removed where they are not wanted.
    pub fn print(&self, text: &str) -> io::Result<()> {
        anstream::stdout().write_all(text.as_bytes())
    }

    pub fn report(&self, report: &Report) {
        self.diagnose(&report.render(self.format));
    }

    /// Paths are shown from `root`.
    pub fn warn(&self, warnings: &[Diagnostic], root: &Path) {
        self.diagnose(&self.format.render(Severity::Warning, warnings, root));
    }

    fn diagnose(&self, text: &str) {
        let _ =
            if self.format == Format::Json { self.print(text) } else { anstream::stderr().write_all(text.as_bytes()) };
    }

    /// Tells an editor or a person that one of the checks under `--watch` is complete.
    pub fn finish_round(&self, is_success: bool) {
        if self.format == Format::Json {
            self.diagnose(&format!("{{\"finished\":true,\"success\":{is_success}}}\n"));
        }
        self.status("Watching", "for changes");
    }

    pub fn status(&self, verb: &str, rest: &str) {
        let _ = writeln!(anstream::stderr(), "\x1b[1;32m{verb:>12}\x1b[0m {rest}");
    }

    pub fn progress(&self, total: usize) -> Progress {
        let progress = Progress { is_shown: self.shows_progress, done: AtomicUsize::new(0), total };
        progress.advance(0);
        progress
    }
}

/// A count that is redrawn in place, and wiped when it is dropped.
pub struct Progress {
    is_shown: bool,
    done: AtomicUsize,
    total: usize,
}

impl Progress {
    pub fn advance(&self, steps: usize) {
        let done = self.done.fetch_add(steps, Ordering::Relaxed) + steps;
        self.draw(&format!("   Compiling {done}/{} shaders", self.total));
    }

    fn draw(&self, text: &str) {
        if self.is_shown {
            let _ = io::stderr().write_all(format!("\r{text:40}\r").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.draw("");
    }
}
