//! Runs Apple's compiler on the Metal code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::compiler::model::Msl;
use crate::compiler::system::limits;
use crate::compiler::system::scratch::{Scratch, scratch_error};
use crate::compiler::system::tool::{Ending, Run, XCRUN};
use crate::compiler::{Diagnostic, Location};

/// The name under which the compiler gets the code.
const SOURCE: &str = "shader.metal";

/// Each language version, with the first releases of macOS and of iOS that have it. tvOS counts as iOS does.
const RELEASES: [((u8, u8), Release, Release); 9] = [
    ((2, 0), (10, 13), (11, 0)),
    ((2, 1), (10, 14), (12, 0)),
    ((2, 2), (10, 15), (13, 0)),
    ((2, 3), (11, 0), (14, 0)),
    ((2, 4), (12, 0), (15, 0)),
    ((3, 0), (13, 0), (16, 0)),
    ((3, 1), (14, 0), (17, 0)),
    ((3, 2), (15, 0), (18, 0)),
    ((4, 0), (26, 0), (26, 0)),
];

type Release = (u32, u32);

/// One of Apple's systems that has Metal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ApplePlatform {
    sdk: &'static str,
    /// What comes before and after the release in the compiler's target.
    system: &'static str,
    environment: &'static str,
    /// The environment variable that has the oldest release which the app runs on.
    pub variable: &'static str,
    /// The oldest language version that is asked for there.
    lowest_version: (u8, u8),
}

impl ApplePlatform {
    /// The platform of one of Rust's targets, such as `aarch64-apple-ios-sim`.
    pub fn of(target: &str) -> Option<Self> {
        const IOS: &str = "IPHONEOS_DEPLOYMENT_TARGET";
        const TVOS: &str = "TVOS_DEPLOYMENT_TARGET";
        const XROS: &str = "XROS_DEPLOYMENT_TARGET";
        let (architecture, rest) = target.split_once("-apple-")?;
        let is_intel = matches!(architecture, "x86_64" | "i386");
        let (sdk, system, environment, variable, lowest_version) = match (rest, is_intel) {
            ("darwin", _) => ("macosx", "macos", "", "MACOSX_DEPLOYMENT_TARGET", (2, 0)),
            ("ios", false) => ("iphoneos", "ios", "", IOS, (2, 0)),
            ("ios" | "ios-sim", _) => ("iphonesimulator", "ios", "-simulator", IOS, (2, 2)),
            // From 3.0 on, macOS and iOS have one language.
            ("ios-macabi", _) => ("macosx", "ios", "-macabi", IOS, (3, 0)),
            ("tvos", false) => ("appletvos", "tvos", "", TVOS, (2, 0)),
            ("tvos" | "tvos-sim", _) => ("appletvsimulator", "tvos", "-simulator", TVOS, (2, 2)),
            ("visionos", _) => ("xros", "xros", "", XROS, (3, 1)),
            ("visionos-sim", _) => ("xrsimulator", "xros", "-simulator", XROS, (3, 1)),
            _ => return None,
        };
        Some(Self { sdk, system, environment, variable, lowest_version })
    }

    fn first_release_with(&self, version: (u8, u8)) -> Release {
        let (_, macos, ios) = RELEASES.into_iter().find(|(known, ..)| *known >= version).unwrap_or(RELEASES[8]);
        match self.system {
            "macos" => macos,
            "xros" if ios.0 < 26 => (ios.0 - 16, 0),
            _ => ios,
        }
    }
}

/// `xcrun metal` for one platform. It hashes to all that its output depends on, beside the code.
#[derive(Clone, Debug, Hash)]
pub struct AppleCompiler {
    platform: ApplePlatform,
    xcrun: PathBuf,
    /// What the compiler says of itself.
    version: String,
    deployment_target: Option<Release>,
}

impl AppleCompiler {
    /// The environment variables that choose the compiler, beside its platform's own.
    pub const VARIABLES: [&str; 2] = [XCRUN.variable, "DEVELOPER_DIR"];

    /// Finds the compiler.
    ///
    /// # Errors
    /// If it is not installed. The error says how to get it.
    pub fn find(platform: ApplePlatform) -> Result<Self, Diagnostic> {
        let release = |text: String| {
            let mut numbers = text.trim().split('.').map(str::parse);
            Some((numbers.next()?.ok()?, numbers.next().unwrap_or(Ok(0)).ok()?))
        };
        let deployment_target = env::var(platform.variable).ok().and_then(release);
        let mut compiler = Self { platform, xcrun: XCRUN.locate()?, version: String::new(), deployment_target };
        let run = run(compiler.command().arg("--version"))?;
        if run.ending != Ending::Success {
            let message =
                format!("Apple's Metal compiler does not run for the SDK `{}`\n{}", platform.sdk, run.messages);
            return Err(Diagnostic::new(message.trim_end()).help((XCRUN.install_help)()));
        }
        // The path after it names a volume that is mounted anew at each start.
        compiler.version = run.messages.lines().next().unwrap_or_default().to_owned();
        Ok(compiler)
    }

    /// The arguments that say how this code is to be compiled.
    pub fn flags(&self, msl: &Msl) -> Vec<String> {
        let ApplePlatform { system, environment, lowest_version, .. } = self.platform;
        let version @ (major, minor) = msl.version.max(lowest_version);
        let language = match (major, system) {
            (3.., _) => "",
            (_, "macos") => "macos-",
            _ => "ios-",
        };
        let release = self.platform.first_release_with(version).max(self.deployment_target.unwrap_or_default());
        let mut flags = vec![
            format!("-std={language}metal{major}.{minor}"),
            "-target".to_owned(),
            format!("air64-apple-{system}{}.{}{environment}", release.0, release.1),
        ];
        if !msl.options.fast_math {
            flags.push("-fno-fast-math".to_owned());
        }
        if msl.options.preserve_invariance {
            flags.push("-fpreserve-invariance".to_owned());
        }
        flags
    }

    /// The library of the code that came from the shader at `path`.
    ///
    /// # Errors
    /// The compiler's first error, at the line that a `#line` in the code names, or else in that file.
    pub fn compile(&self, msl: &Msl, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let scratch = Scratch::new()?;
        fs::write(scratch.0.join(SOURCE), &msl.source).map_err(|error| scratch_error(&error))?;
        let run =
            run(self.command().args(self.flags(msl)).args([SOURCE, "-o", "shader.metallib"]).current_dir(&scratch.0))?;
        match fs::read(scratch.0.join("shader.metallib")) {
            Ok(library) if run.ending == Ending::Success => Ok(library),
            _ => Err(first_error(&run.messages, path).unwrap_or_else(|| XCRUN.failure(&run, path, TIME_LIMIT))),
        }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.xcrun);
        // Cargo passes on the SDK of the build script's own system.
        command.env_remove("SDKROOT").args(["-sdk", self.platform.sdk, "metal"]);
        command
    }
}

/// The compiler's first run after a start takes far longer than the others.
const TIME_LIMIT: Duration = Duration::from_secs(10 * limits::SECONDS as u64);

fn run(command: &mut Command) -> Result<Run, Diagnostic> {
    XCRUN.run(command, &mut |elapsed| elapsed > TIME_LIMIT)
}

/// Reads Clang's `file:line:column: error: message`.
fn first_error(messages: &str, shader: &Path) -> Option<Diagnostic> {
    let (place, message) = messages.lines().find_map(|line| line.split_once(" error: "))?;
    let mut parts = place.trim_end_matches(" fatal").trim_end_matches(':').rsplitn(3, ':').skip(1);
    let location = match (parts.next().and_then(|line| line.parse().ok()), parts.next()) {
        (Some(line), Some(file)) if file != SOURCE && !file.contains("/include/metal") => {
            Location::at_line(file.as_ref(), line)
        }
        _ => Location::in_file(shader),
    };
    let error = Diagnostic::new(format!("Apple's compiler refuses the Metal code: {message}")).at(location);
    Some(error.help("to read that code, run `shaderx compile` on the shader"))
}
