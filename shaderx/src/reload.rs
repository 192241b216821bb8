//! Hot reload: new code for a running app when a shader is saved. Needs the feature `hot-reload`.
//!
//! ```no_run
//! # fn frame(_: &shaderx::host::Program) {}
//! # fn run(compiled_in: shaderx::host::Program) -> Result<(), shaderx::reload::HeldBack> {
//! let mut program = compiled_in; // `PROGRAM` in a generated module
//! let mut watcher = shaderx::reload::Watcher::new(program)?;
//! loop {
//!     match watcher.poll() {
//!         Some(Ok(reloaded)) => program = reloaded, // and make the pipeline again
//!         Some(Err(held_back)) => eprintln!("{held_back}"),
//!         None => {}
//!     }
//!     frame(&program);
//! }
//! # }
//! ```

mod layout;

use std::borrow::BorrowMut;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::{CStr, CString};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{fmt, thread};

use serde::Deserialize;

use crate::compiler::driver::{self, Binary, Blueprint, Dependency, Job, Outcome, Places, Recipe, Warm};
use crate::compiler::{Diagnostic, model};
use crate::host::{Module, Program, vulkan};

/// How often the files are looked at.
const INTERVAL: Duration = Duration::from_millis(15);
/// How long they must rest before they are read, since editors save in steps.
const REST: Duration = Duration::from_millis(5);

/// Watches the files of one program, includes too, and compiles it on a thread of its own.
///
/// Settings are those of the build. Each new version's text stays in memory until the app ends,
/// which is what lets it stand in for the compiled-in `&'static str`.
///
/// `P` is the type of the generated `PROGRAM`, and of each new version: a [`Program`], or an
/// [`Unpaired`](crate::host::Unpaired) one.
#[derive(Debug)]
pub struct Watcher<P = Program> {
    compiled_in: P,
    updates: Receiver<Result<Program, HeldBack>>,
    /// Dropping it stops the thread.
    _alive: Sender<()>,
}

/// Why the app must go on with the code that it has.
#[derive(Clone, Debug)]
pub struct HeldBack {
    /// The program, as `include_shader!` names it.
    pub label: &'static str,
    /// What is wrong.
    pub errors: Vec<Diagnostic>,
}

impl<P: BorrowMut<Program> + Copy> Watcher<P> {
    /// Starts to watch. An edit made between the build and now counts too.
    ///
    /// # Errors
    /// If the program did not come from `include_shader!`, or no thread can be started.
    pub fn new(compiled_in: P) -> Result<Self, HeldBack> {
        let program: Program = *compiled_in.borrow();
        let failed = |message: String| HeldBack { label: program.label, errors: vec![Diagnostic::new(message)] };
        let worker = Worker::new(program).ok_or_else(|| failed("it does not say how it was built".to_owned()))?;
        let ((sender, updates), (alive, stop)) = (mpsc::channel(), mpsc::channel());
        let thread = driver::compiler_thread().name("shaderx reload".to_owned());
        thread.spawn(move || worker.run(&sender, &stop)).map_err(|error| failed(error.to_string()))?;
        Ok(Self { compiled_in, updates, _alive: alive })
    }

    /// The next new version of the program, or why an edit was held back. It never waits.
    pub fn poll(&mut self) -> Option<Result<P, HeldBack>> {
        self.wait(Duration::ZERO)
    }

    /// Like [`poll`](Self::poll), but waits up to `timeout` for an edit.
    pub fn wait(&mut self, timeout: Duration) -> Option<Result<P, HeldBack>> {
        let update = self.updates.recv_timeout(timeout).ok()?;
        Some(update.map(|program| {
            let mut reloaded = self.compiled_in;
            *reloaded.borrow_mut() = program;
            reloaded
        }))
    }
}

impl fmt::Display for HeldBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not reloaded:", self.label)?;
        for error in &self.errors {
            write!(f, "\n{error}")?;
        }
        Ok(())
    }
}

impl std::error::Error for HeldBack {}

struct Worker {
    /// The version that the app was last given.
    program: Program,
    blueprint: Blueprint,
    recipe: Recipe,
    /// Every file that any version has depended on. A failed compile may name only some.
    watched: BTreeSet<PathBuf>,
    /// What an outside compiler last made of each file, so that only a changed one is compiled again.
    binaries: RefCell<HashMap<Job, Outcome<Binary>>>,
    _warm: Warm,
}

impl Worker {
    fn new(program: Program) -> Option<Self> {
        let mut json = serde_json::Deserializer::from_str(program.reload?);
        let (places, blueprint) = (Places::deserialize(&mut json).ok()?, Blueprint::deserialize(&mut json).ok()?);
        let recipe = blueprint.recipe(program.variant as usize, &places)?;
        let (watched, binaries) = Default::default();
        Some(Self { program, blueprint, recipe, watched, binaries, _warm: Warm::up_to(1) })
    }

    fn run(mut self, updates: &Sender<Result<Program, HeldBack>>, stop: &Receiver<()>) {
        let mut was_held_back = false;
        loop {
            let (result, dependencies) = self.compile();
            // An edit that is undone gives the old code again, which tells the app that all is well.
            if was_held_back || !result.as_ref().is_ok_and(|code| self.is_running(code)) {
                was_held_back = result.is_err();
                let update = result.map(|code| self.adopt(code));
                let _ = updates.send(update.map_err(|errors| HeldBack { label: self.program.label, errors }));
            }
            self.watched.extend(dependencies.iter().map(|file| file.path.clone()));
            let stamps = self.stamps();
            if dependencies.iter().all(Dependency::is_current) {
                while self.stamps() == stamps {
                    if stop.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
                        return;
                    }
                }
            }
            self.let_files_rest();
        }
    }

    fn compile(&self) -> (Result<Vec<model::Code>, Vec<Diagnostic>>, Vec<Dependency>) {
        let loaded = Recipe::load_all(&[&self.recipe], &|jobs| self.to_spirv(jobs)).remove(0);
        let checked = loaded.translate_for_all_targets().and_then(|program| {
            self.blueprint.check(self.program.variant as usize, &program).map_err(|error| vec![error])?;
            layout::check(&self.program, &program).map_err(|error| vec![error])?;
            Ok(program.code)
        });
        (checked, loaded.dependencies().cloned().collect())
    }

    fn to_spirv(&self, jobs: &[&Job]) -> Vec<Outcome<Binary>> {
        let mut binaries = self.binaries.borrow_mut();
        let holds =
            |known: &Outcome<Binary>| known.module.is_ok() && known.dependencies.iter().all(Dependency::is_current);
        let stale: Vec<&Job> = jobs.iter().copied().filter(|&job| !binaries.get(job).is_some_and(holds)).collect();
        binaries.extend(stale.iter().map(|&job| job.clone()).zip(driver::to_spirv(&stale)));
        jobs.iter().map(|&job| binaries[job].clone()).collect()
    }

    fn is_running(&self, code: &[model::Code]) -> bool {
        let running = |module: &Module| (module.wgsl, module.msl, module.spirv.map(|spirv| spirv.code));
        code.iter().map(texts).eq(self.program.modules.iter().map(running))
    }

    fn adopt(&mut self, code: Vec<model::Code>) -> Program {
        self.program.modules = code.into_iter().map(leak).collect::<Vec<_>>().leak();
        self.program
    }

    fn stamps(&self) -> Vec<Option<(u64, SystemTime)>> {
        self.watched.iter().map(|path| driver::stamp(path)).collect()
    }

    fn let_files_rest(&self) {
        let mut before = Vec::new();
        while before != self.stamps() {
            before = self.stamps();
            thread::sleep(REST);
        }
    }
}

fn texts(code: &model::Code) -> (Option<&str>, Option<&str>, Option<&[u32]>) {
    let (wgsl, msl) = (code.built_wgsl().map(|it| &*it.source), code.built_msl().map(|it| &*it.source));
    (wgsl, msl, code.built_spirv().map(|it| &*it.words))
}

fn leak(code: model::Code) -> Module {
    let c_name = |name: &&str| -> &'static CStr { Box::leak(CString::new(*name).unwrap_or_default().into()) };
    let spirv = code.spirv.and_then(Result::ok).map(|spirv| vulkan::Module {
        code: spirv.words.leak(),
        vulkan_version: spirv.vulkan_version,
        extensions: spirv.extensions.iter().map(c_name).collect::<Vec<_>>().leak(),
        features: spirv.features.leak(),
    });
    Module {
        wgsl: code.wgsl.and_then(Result::ok).map(|wgsl| &*wgsl.source.leak()),
        msl: code.msl.and_then(Result::ok).map(|msl| &*msl.source.leak()),
        metallib: None,
        spirv: spirv.map(|spirv| &*Box::leak(Box::new(spirv))),
    }
}
