//! Slang, through `slangc`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde_json::Value;

use super::{Binary, FileName, Job, Outcome, entry_points, job};
use crate::compiler::model::Stage;
use crate::compiler::system::files::{Dependency, read_text};
use crate::compiler::system::tool::{SLANGC, Scratch, scratch_error};
use crate::compiler::{Diagnostic, Location};

pub(crate) fn compile(job: &Job) -> Outcome<Binary> {
    let mut imports = BTreeSet::new();
    let mut outcome = job::read_shader(&job.path).and_then(|text| {
        let session = Session::new(job).map_err(|error| vec![error])?;
        let result = session.compile(&text).unwrap_or_else(|error| Err(vec![error]));
        imports = session.files_read();
        imports.extend(files_named_by(&result));
        result
    });
    for path in imports.iter().filter(|path| **path != job.path) {
        let text = read_text(path).ok();
        outcome.asks_for_target |= text.as_deref().is_some_and(job::asks_for_target);
        outcome.dependencies.push(Dependency::holding(path, text.as_deref().map(str::as_bytes)));
    }
    outcome
}

/// A failed run lists no imports, but the files that have the errors are the ones to watch.
fn files_named_by(result: &Result<Binary, Vec<Diagnostic>>) -> impl Iterator<Item = PathBuf> {
    result.as_ref().err().into_iter().flatten().filter_map(|error| Some(error.location.as_ref()?.path.clone()))
}

struct Session<'a> {
    job: &'a Job,
    folder: Scratch,
    /// The folders that `slangc` reads in, each with the path that the job knows it by.
    aliases: Vec<(PathBuf, &'a Path)>,
}

impl<'a> Session<'a> {
    fn new(job: &'a Job) -> Result<Self, Diagnostic> {
        job.check_defines()?;
        let folder = Scratch::new()?;
        let mut aliases = Vec::new();
        // A search path cannot give a folder another name, so each library is copied under its own.
        for (name, library) in &job.libraries {
            let copy = folder.0.join("libraries").join(name);
            copy_folder(library, &copy).map_err(|error| scratch_error(&error))?;
            aliases.push((copy, library.as_path()));
        }
        let searched = job.path.parent().into_iter().chain(job.include_dirs.iter().map(PathBuf::as_path));
        aliases.extend(searched.map(|folder| (Path::new(".").join(folder), folder)));
        let canonical = aliases.iter().filter_map(|(path, known_as)| Some((path.canonicalize().ok()?, *known_as)));
        aliases.extend(canonical.collect::<Vec<_>>());
        Ok(Self { job, folder, aliases })
    }

    /// The outer error is about running `slangc`, the inner ones are from it.
    fn compile(&self, text: &str) -> Result<Result<Binary, Vec<Diagnostic>>, Diagnostic> {
        let limit = self.job.time_limit();
        let mut run = SLANGC.run(self.command(text)?.arg("-preserve-params"), &mut |elapsed| elapsed > limit)?;
        // Keeping unused declarations makes slangc crash on a pointer in push constants.
        if run.status.is_some() && run.was_cut_short() {
            run = SLANGC.run(&mut self.command(text)?, &mut |elapsed| elapsed > limit)?;
        }
        let errors = self.errors(&run.messages);
        if !errors.is_empty() {
            return Ok(Err(errors));
        }
        let read = |name| fs::read(self.folder.0.join(name)).ok().filter(|_| run.status.is_some_and(|s| s.success()));
        let reflection = read("reflection.json").and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let (spirv, reflection) =
            read("out.spv").zip(reflection).ok_or_else(|| SLANGC.failure(&run, &self.job.path, limit))?;
        let binary = Binary { spirv, argument_buffers: parameter_block_sets(&reflection) };
        Ok(Ok(binary.with_file_names(&|name| Some(self.users_path(name).to_str()?.to_owned()))))
    }

    fn command(&self, text: &str) -> Result<Command, Diagnostic> {
        let (job, folder) = (self.job, &self.folder.0);
        let stage = FileName::checked(&job.path)?.stage.and_then(Result::ok);
        let mut entry_points = entry_points::find(job, text, stage)?;
        if stage.is_none() && job.entry_points.is_empty() && text.contains("[shader(") {
            // slangc finds these itself, and knows which of them `#if` leaves.
            entry_points.clear();
        }
        let mut command = Command::new(SLANGC.locate()?);
        command.args(["-lang", "slang"]).arg(Path::new(".").join(&job.path));
        command.args(["-target", "spirv", "-O0", "-g1", "-fvk-use-entrypoint-name"]);
        for (name, stage) in entry_points {
            command.args(["-entry", &name, "-stage"]).arg(match stage {
                Stage::Vertex => "vertex",
                Stage::Fragment => "fragment",
                Stage::Compute => "compute",
            });
        }
        for include_dir in job.include_dirs.iter().chain([&folder.join("libraries")]) {
            command.arg("-I").arg(include_dir);
        }
        command.args(job.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        for (flag, name) in [("-reflection-json", "reflection.json"), ("-depfile", "out.d"), ("-o", "out.spv")] {
            command.arg(flag).arg(folder.join(name));
        }
        Ok(command)
    }

    fn users_path(&self, name: &str) -> PathBuf {
        let path = Path::new(name);
        let known =
            self.aliases.iter().find_map(|(alias, known_as)| Some(known_as.join(path.strip_prefix(alias).ok()?)));
        known.unwrap_or_else(|| path.to_owned())
    }

    fn files_read(&self) -> BTreeSet<PathBuf> {
        let rule = fs::read_to_string(self.folder.0.join("out.d")).unwrap_or_default();
        let files =
            rule.lines().filter_map(|line| line.split_once(": ")).flat_map(|(_, files)| split_make_words(files));
        files.map(|name| self.users_path(&name)).collect()
    }

    /// Reads both of Slang's forms: `file(line): error 1: message`, and `error[E1]: message` above
    /// ` --> file:line:column` and a snippet with a remark.
    fn errors(&self, messages: &str) -> Vec<Diagnostic> {
        let location =
            |name: &str, line: &str| Location { path: self.users_path(name), line: line.parse().ok(), column: None };
        let mut errors: Vec<Diagnostic> = Vec::new();
        let mut in_error = false;
        for line in messages.lines() {
            let unplaced = errors.last_mut().filter(|_| in_error);
            if let Some((level, message)) = line.split_once("]: ").filter(|_| line.starts_with(char::is_alphabetic)) {
                in_error = level.contains("error[");
                errors.extend(in_error.then(|| Diagnostic::new(message)));
            } else if let Some(place) = line.trim_start().strip_prefix("--> ") {
                let place = place.rsplit_once(':').and_then(|(place, _)| place.rsplit_once(':'));
                if let Some((error, (name, line))) = unplaced.zip(place) {
                    error.location.get_or_insert_with(|| location(name, line));
                }
            } else if let Some((_, remark)) = line.split_once("^ ").filter(|_| line.trim_start().starts_with('|')) {
                if let Some(error) = unplaced.filter(|error| !remark.trim().is_empty() && remark != error.message) {
                    error.message = if remark.starts_with(&error.message) {
                        remark.to_owned()
                    } else {
                        format!("{}: {remark}", error.message)
                    };
                }
            } else if let Some((place, rest)) = line.split_once("): error ").or(line.split_once("): fatal error ")) {
                let (name, line) = place.rsplit_once('(').unwrap_or((place, ""));
                errors.push(
                    Diagnostic::new(rest.split_once(": ").map_or(rest, |(_, text)| text)).at(location(name, line)),
                );
            }
        }
        for error in &mut errors {
            error.location.get_or_insert_with(|| Location::in_file(&self.job.path));
        }
        errors
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// The file names in a rule of a Makefile.
fn split_make_words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, words.last_mut()) {
            ('\\' | '$', Some(word)) => word.extend(characters.next()),
            (' ', _) | (_, None) => words.push(String::new()),
            (_, Some(word)) => word.push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The descriptor sets that Slang's reflection gives to parameter blocks, nested ones too.
fn parameter_block_sets(reflection: &Value) -> Vec<u32> {
    let mut sets = BTreeSet::new();
    let entry_points = items(&reflection["entryPoints"]);
    for parameter in entry_points.iter().chain([reflection]).flat_map(|scope| items(&scope["parameters"])) {
        add_sets(parameter, 0, &mut sets);
    }
    sets.into_iter().collect()
}

/// A variable's set counts from that of what holds it.
fn add_sets(variable: &Value, outer_set: u32, sets: &mut BTreeSet<u32>) {
    let mut bindings = items(&variable["bindings"]).iter().chain([&variable["binding"]]);
    let Some(space) = bindings.find(|binding| binding["kind"] == "subElementRegisterSpace") else { return };
    let set = outer_set + space["index"].as_u64().map_or(0, |index| index as u32);
    let ty = &variable["type"];
    if ty["kind"] == "parameterBlock" {
        sets.insert(set);
    }
    for inner in items(&ty["fields"]).iter().chain([&ty["elementVarLayout"]]) {
        add_sets(inner, set, sets);
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
