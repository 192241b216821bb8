//! Colour and progress. A stream that cannot be written, such as a closed pipe, is no reason to stop.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::ColorChoice;

use crate::Report;

pub struct Terminal {
    shows_progress: bool,
}

impl Terminal {
    pub fn new(color: ColorChoice) -> Self {
        match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        Self { shows_progress: io::stderr().is_terminal() }
    }

    /// Prints a result. Its colours are removed where they are not wanted.
    pub fn print(&self, text: &str) -> io::Result<()> {
        anstream::stdout().write_all(text.as_bytes())
    }

    pub fn report(&self, report: &Report) {
        let _ = anstream::stderr().write_all(report.render(true).as_bytes());
    }

    pub fn warn(&self, text: &str) {
        let _ = writeln!(anstream::stderr(), "\x1b[1;33mwarning\x1b[0m: {text}");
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
