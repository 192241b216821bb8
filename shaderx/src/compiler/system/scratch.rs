//! Temporary folders.

use std::path::{Path, PathBuf};
use std::process::{self, Child};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;
use std::{env, fs, io};

use crate::compiler::Diagnostic;

/// A new, private folder that is removed with this value.
pub(crate) struct Scratch(pub PathBuf, Option<Child>);

impl Scratch {
    pub fn new() -> Result<Self, Diagnostic> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let name = format!("shaderx-{}-{}-{time:x}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = env::temp_dir().join(name);
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&path).map_err(|error| scratch_error(&error))?;
        let sweeper = start_sweeper(&path);
        Ok(Self(path, sweeper))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        if let Some(sweeper) = &mut self.1 {
            let _ = sweeper.kill();
            let _ = sweeper.wait();
        }
    }
}

pub(crate) fn scratch_error(error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write temporary files in {}: {error}", env::temp_dir().display()))
}

/// A shell that removes the folder when this process ends, however it does. A library can have no signal handler.
#[cfg(unix)]
fn start_sweeper(folder: &Path) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let mut command = Command::new("/bin/sh");
    command.args(["-c", "read -r line; command -p rm -rf -- \"$0\""]).arg(folder);
    // In a group of its own, it does not get the terminal's interrupt.
    command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

#[cfg(not(unix))]
fn start_sweeper(_: &Path) -> Option<Child> {
    None
}
