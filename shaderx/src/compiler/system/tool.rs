//! Finds outside compilers, and runs them so that a crash or a hang becomes an error.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fmt, fs, thread};

use super::limits;
use super::work_clock::WorkClock;
use crate::compiler::lists::CollectVec;
use crate::compiler::{Diagnostic, Location};

/// How often a running compiler is asked whether it still gets on.
const PATIENCE_STEP: Duration = Duration::from_millis(200);
const MESSAGE_BYTES: usize = 16 << 20;

/// The outside compiler of a language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Compiler {
    /// Its program, unless it is linked in.
    pub path: Option<PathBuf>,
    /// What it says its version is.
    pub version: String,
}

pub(crate) struct Tool {
    name: &'static str,
    /// The environment variable that names its program.
    pub variable: &'static str,
    version_flag: &'static str,
    pub install_help: fn() -> String,
}

pub(crate) const GLSLC: Tool = Tool {
    name: "glslc",
    variable: "SHADERX_GLSLC",
    version_flag: "--version",
    install_help: || {
        let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
        format!("{}, or turn on the feature `shaderc` of shaderx-build", install_glslc(env::consts::OS, &release))
    },
};

pub(crate) const SLANGC: Tool = Tool {
    name: "slangc",
    variable: "SHADERX_SLANGC",
    version_flag: "-v",
    install_help: || {
        "HLSL and Slang need it; install the Vulkan SDK, or a release from https://github.com/shader-slang/slang"
            .to_owned()
    },
};

pub(crate) const XCRUN: Tool = Tool {
    name: "xcrun",
    variable: "SHADERX_XCRUN",
    version_flag: "--version",
    install_help: || {
        "the setting `metallib` needs a Mac with Xcode; choose that with `sudo xcode-select -s /Applications/Xcode.app`, \
         and from Xcode 26 on run `xcodebuild -downloadComponent MetalToolchain`"
            .to_owned()
    },
};

fn install_glslc(os: &str, os_release: &str) -> String {
    let ids = os_release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let mut systems = ids.flat_map(|ids| ids.trim_matches('"').split(' ')).chain([os]);
    let command = systems.find_map(|system| match system {
        "debian" | "ubuntu" => Some("sudo apt install glslc"),
        "fedora" | "rhel" => Some("sudo dnf install glslc"),
        "arch" => Some("sudo pacman -S shaderc"),
        "suse" | "opensuse" => Some("sudo zypper install shaderc"),
        "alpine" => Some("apk add shaderc"),
        "nixos" => Some("nix-shell -p shaderc"),
        "freebsd" => Some("pkg install shaderc"),
        "macos" => Some("brew install shaderc"),
        "windows" => Some("winget install KhronosGroup.VulkanSDK"),
        _ => None,
    });
    command.map_or("install shaderc or the Vulkan SDK".to_owned(), |command| format!("install it with `{command}`"))
}

impl Tool {
    /// The program that the variable names, or else the one on the `PATH` or in the Vulkan SDK.
    pub fn locate(&self) -> Result<PathBuf, Diagnostic> {
        let chosen = env::var_os(self.variable).filter(|value| !value.is_empty()).map(PathBuf::from);
        let name = chosen.clone().unwrap_or_else(|| format!("{}{}", self.name, env::consts::EXE_SUFFIX).into());
        let mut folders = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect_vec();
        folders.extend(env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("bin")));
        if name.components().count() > 1 {
            folders = vec![PathBuf::new()];
        }
        let found = folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file());
        found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
            let message = match chosen {
                Some(path) => format!("cannot find `{}`, which {} names", path.display(), self.variable),
                None => format!("cannot find `{}` on the PATH (or through {})", self.name, self.variable),
            };
            Diagnostic::new(message).help((self.install_help)())
        })
    }

    pub fn is_searched_for(&self) -> bool {
        env::var_os(self.variable).is_none_or(|program| Path::new(&program).components().count() < 2)
    }

    pub fn identify(&self) -> Option<Compiler> {
        let path = self.locate().ok()?;
        let limit = Duration::from_secs(limits::SECONDS.into());
        let run = self.run(Command::new(&path).arg(self.version_flag), &mut |elapsed| elapsed > limit).ok()?;
        Some(Compiler { path: Some(path), version: run.messages })
    }

    /// Runs the command until it ends or `give_up`, which is told how long it has worked, says so.
    pub fn run(&self, command: &mut Command, give_up: &mut dyn FnMut(Duration) -> bool) -> Result<Run, Diagnostic> {
        let run = Process::start(command.stdin(Stdio::null())).and_then(|mut process| process.wait(&|_| None, give_up));
        run.map_err(|error| Diagnostic::new(format!("cannot run `{}`: {error}", self.name)))
    }

    /// The error for a run that gave neither code nor an error that we know how to read.
    pub fn failure(&self, run: &Run, path: &Path, limit: Duration) -> Diagnostic {
        if run.ending == Ending::TooSlow {
            return too_slow(self.name, path, limit);
        }
        let message = format!("`{}` failed on this shader ({})\n{}", self.name, run.ending, run.messages);
        let error = Diagnostic::new(message.trim_end()).at(Location::in_file(path));
        if matches!(run.ending, Ending::Crash(_)) {
            error.help("it crashed or ran out of memory; look for a huge expression or very deep nesting")
        } else {
            error
        }
    }
}

pub(crate) fn too_slow(compiler: &str, path: &Path, limit: Duration) -> Diagnostic {
    Diagnostic::new(format!("`{compiler}` did not finish this shader within the limit of {} s", limit.as_secs()))
        .at(Location::in_file(path))
        .help("look for macros or includes that expand without end, or raise the setting `time-limit`")
}

pub(crate) struct Run {
    pub ending: Ending,
    /// What it printed, on either stream.
    pub messages: String,
}

/// How a run ended. The texts say more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Success,
    Failure(String),
    Crash(String),
    /// It had to be stopped.
    TooSlow,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Success => "no output",
            Self::Failure(status) | Self::Crash(status) => status,
            Self::TooSlow => "stopped",
        })
    }
}

/// A running program, which ends with this value.
pub(super) struct Process {
    child: Child,
    /// What it prints, on either stream.
    chunks: Receiver<Vec<u8>>,
}

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let (mut reader, writer) = io::pipe()?;
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn();
        // The pipe ends only once the command lets go of it too.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (sender, chunks) = mpsc::channel();
        let process = Self { child: child?, chunks };
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(len @ 1..) = reader.read(&mut buffer) {
                if sender.send(buffer[..len].to_vec()).is_err() {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.child.try_wait()?.is_some() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    /// Collects what it prints until it exits, until that has an `ending`, or until `give_up` says so.
    pub fn wait(
        &mut self,
        ending: &dyn Fn(&[u8]) -> Option<Ending>,
        give_up: &mut dyn FnMut(Duration) -> bool,
    ) -> io::Result<Run> {
        let start = Instant::now();
        let mut next_check = PATIENCE_STEP;
        let mut work = WorkClock::start(self.child.id());
        let mut output = Vec::new();
        let ending = loop {
            match self.chunks.recv_timeout(PATIENCE_STEP) {
                Ok(chunk) => {
                    output.truncate(MESSAGE_BYTES);
                    output.extend(chunk);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.child.wait()?;
                    break match status.code() {
                        Some(0) => Ending::Success,
                        Some(1 | 2 | 255) => Ending::Failure(status.to_string()),
                        _ => Ending::Crash(status.to_string()),
                    };
                }
            }
            if let Some(ending) = ending(&output) {
                break ending;
            }
            if start.elapsed() >= next_check {
                next_check = start.elapsed() + PATIENCE_STEP;
                if give_up(work.read()) {
                    break Ending::TooSlow;
                }
            }
        };
        Ok(Run { ending, messages: String::from_utf8_lossy(&output).into_owned() })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::install_glslc;

    #[test]
    fn the_install_command_fits_the_system() {
        assert!(install_glslc("linux", "ID=pop\nID_LIKE=\"ubuntu debian\"\n").contains("apt install glslc"));
        assert!(install_glslc("linux", "NAME=\"Arch Linux\"\nID=arch\n").contains("pacman -S shaderc"));
        assert!(install_glslc("macos", "").contains("brew install shaderc"));
        assert!(install_glslc("windows", "").contains("winget install"));
        assert!(install_glslc("linux", "").contains("Vulkan SDK"));
    }
}
