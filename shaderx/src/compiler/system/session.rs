//! Runs Slang's compiler without starting it for each shader, which costs ten times what the shader does.
//!
//! A session is a process of ours that has loaded the library beside `slangc`; see `session_server.rs`.
//! So a crash or a hang ends only that process. Where none can be started, `slangc` itself is run.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use super::files::{read_bytes, stamp};
use super::limits;
use super::scratch::Scratch;
use super::tool::{Compiler, Ending, Process, Run, SLANGC};
use crate::compiler::Diagnostic;

/// The server's executable. It is empty if it could not be built for this target.
const SERVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/session_server"));

/// The library keeps some memory for each shader, so a session ends after this many.
const MOST_REQUESTS: u32 = 1000;

static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), busy: 0, wishes: Vec::new(), library: None });
static RETURNED: Condvar = Condvar::new();

struct Pool {
    idle: Vec<Session>,
    busy: usize,
    /// How many sessions each [`Warm`] has work for.
    wishes: Vec<usize>,
    /// What was last found out about a `slangc`.
    library: Option<(Program, Option<PathBuf>)>,
}

/// A `slangc` as it is now.
type Program = (PathBuf, Option<(u64, SystemTime)>);

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one of these exists, sessions of Slang's compiler stay alive between shaders.
#[derive(Debug)]
pub struct Warm(usize);

impl Warm {
    /// Allows this many sessions at once, but at least one. None is started until it is needed.
    pub fn up_to(sessions: usize) -> Self {
        pool().wishes.push(sessions);
        Self(sessions)
    }
}

impl Drop for Warm {
    fn drop(&mut self) {
        let mut pool = pool();
        if let Some(own) = pool.wishes.iter().position(|&wish| wish == self.0) {
            pool.wishes.swap_remove(own);
        }
        let kept = pool.wishes.iter().max().map_or(0, |&most| most.max(1));
        pool.idle.truncate(kept);
    }
}

/// Says which compiler this is without starting it, if its library can say.
pub(crate) fn identify() -> Option<Compiler> {
    let program = SLANGC.locate().ok()?;
    match library_of(&program) {
        Some(library) => Some(Compiler { version: format!("{library:?} {:?}", stamp(&library)), path: Some(program) }),
        None => SLANGC.identify(),
    }
}

/// Does what `slangc` does with these arguments in this folder. A session has no `glsl` module.
pub(crate) fn run(folder: &Path, arguments: &[&str], needs_glsl: bool, limit: Duration) -> Result<Run, Diagnostic> {
    let program = SLANGC.locate()?;
    if let Some(folder) = folder.to_str().filter(|_| !needs_glsl)
        && let Some(mut session) = take((program.clone(), stamp(&program)))
    {
        let run = session.request(folder, arguments, limit);
        let is_alive = run.as_ref().is_ok_and(|run| matches!(run.ending, Ending::Success | Ending::Failure(_)));
        give_back(Some(session).filter(|session| is_alive && session.requests < MOST_REQUESTS));
        // A session that something ended while it was idle says nothing about the shader.
        if let Ok(run) = run {
            return Ok(run);
        }
    }
    SLANGC.run(Command::new(program).current_dir(folder).args(arguments), &mut |elapsed| elapsed > limit)
}

/// Waits for an idle session, or starts one if more are allowed. `None` if there can be none.
fn take(program: Program) -> Option<Session> {
    let mut pool = pool();
    let library = loop {
        if pool.library.as_ref().is_none_or(|(known, _)| *known != program) {
            pool.library = Some((program.clone(), library_of(&program.0)));
        }
        let library = pool.library.as_ref()?.1.clone()?;
        pool.idle.retain(|session| session.program == program);
        if !pool.idle.is_empty() || pool.busy < pool.wishes.iter().copied().fold(1, usize::max) {
            break library;
        }
        pool = RETURNED.wait(pool).unwrap_or_else(PoisonError::into_inner);
    };
    pool.busy += 1;
    let idle = pool.idle.pop();
    drop(pool);
    let session = idle.or_else(|| Session::start(&program, &library).ok());
    if session.is_none() {
        self::pool().library = Some((program, None));
        give_back(None);
    }
    session
}

fn give_back(session: Option<Session>) {
    let mut pool = pool();
    pool.busy -= 1;
    if !pool.wishes.is_empty() {
        pool.idle.extend(session);
    }
    RETURNED.notify_all();
}

/// The library that this `slangc` loads: one that it names, beside it or in `../lib`.
fn library_of(program: &Path) -> Option<PathBuf> {
    let program = program.canonicalize().ok()?;
    let folder = program.parent()?;
    let contents = read_bytes(&program).ok()?;
    let contents = String::from_utf8_lossy(&contents);
    for entry in [folder.join("../lib"), folder.to_owned()].iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_compiler = name.trim_start_matches("lib").starts_with("slang-compiler.");
        if is_compiler && contents.contains(&format!("{name}\0")) {
            return Some(entry.path());
        }
    }
    None
}

struct Session {
    program: Program,
    process: Process,
    requests: u32,
    /// It holds the executable, which Windows cannot remove while it runs.
    _folder: Option<Scratch>,
}

impl Session {
    fn start(program: &Program, library: &Path) -> io::Result<Self> {
        let folder = Scratch::new().map_err(|error| io::Error::other(error.message))?;
        let server = folder.0.join(format!("shaderx-slang{}", env::consts::EXE_SUFFIX));
        let mut options = fs::OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
        options.write(true).create_new(true).open(&server)?.write_all(SERVER)?;

        let mut command = Command::new(&server);
        command.arg(library).current_dir(env::temp_dir()).stdin(Stdio::piped());
        // A process that another thread starts just now holds the file open for writing, for a moment.
        let mut process = Process::start(&mut command);
        for _ in 0..20 {
            if process.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::ExecutableFileBusy) {
                thread::sleep(Duration::from_millis(5));
                process = Process::start(&mut command);
            }
        }
        let mut process = process?;
        match Self::answer(&mut process, Duration::from_secs(limits::SECONDS.into()))?.ending {
            Ending::Success => {
                Ok(Self { program: program.clone(), process, requests: 0, _folder: cfg!(windows).then_some(folder) })
            }
            _ => Err(io::Error::other("the library did not load")),
        }
    }

    fn request(&mut self, folder: &str, arguments: &[&str], limit: Duration) -> io::Result<Run> {
        self.requests += 1;
        self.process.send(format!("{folder}\0{}\0\0", arguments.join("\0")).as_bytes())?;
        Self::answer(&mut self.process, limit)
    }

    fn answer(process: &mut Process, limit: Duration) -> io::Result<Run> {
        let ending = |output: &[u8]| match output {
            [.., 0, b'+'] => Some(Ending::Success),
            [.., 0, b'-'] => Some(Ending::Failure("without a message".to_owned())),
            _ => None,
        };
        let mut run = process.wait(&ending, &mut |elapsed| elapsed > limit)?;
        match run.messages.rfind('\0') {
            Some(end) => run.messages.truncate(end),
            // Whatever its status, a server that has ended has failed.
            None if run.ending != Ending::TooSlow => run.ending = Ending::Crash(run.ending.to_string()),
            None => {}
        }
        Ok(run)
    }
}
