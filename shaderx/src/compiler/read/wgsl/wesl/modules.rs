//! Finds the file of each module, parses it and keeps it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use wesl::syntax::{Expression, ModulePath, TranslationUnit};

use super::paths::{self, Mention, OWN_PACKAGE};
use super::{conditions, places, walk};
use crate::compiler::ir::{SourceFile, Sources};
use crate::compiler::read::job;
use crate::compiler::read::lexer::{self, Syntax, Token};
use crate::compiler::read::preprocessor::Files;
use crate::compiler::read::wgsl::check_spaces;
use crate::compiler::read::wgsl::syntax::{Fault, Span};
use crate::compiler::system::{files, limits};
use crate::compiler::{Diagnostic, Location};

/// The package that has a `const` for each define with a value.
pub const CONSTANTS: &str = "constants";

pub struct Modules<'a, 'j> {
    files: &'a mut Files<'j>,
    /// The texts of those files, in the same order.
    sources: Sources,
    /// The folder that `package::` stands for.
    folder: PathBuf,
    /// The shader's own module.
    pub root: ModulePath,
    /// In the order in which they were first asked for.
    loaded: Vec<Module>,
}

pub struct Module {
    pub path: ModulePath,
    pub syntax: TranslationUnit,
    /// Its place in the sources. The module of the defines has none.
    pub file: Option<usize>,
    pub mentions: Vec<Mention>,
    /// The text that its conditions remove.
    pub dropped: Vec<Span>,
    /// For each declaration, where its names are written.
    pub places: Vec<Vec<Span>>,
}

impl<'a, 'j> Modules<'a, 'j> {
    /// `code` is the text of the job's file.
    pub fn new(files: &'a mut Files<'j>, code: &str) -> Result<Self, Diagnostic> {
        let job = files.job;
        let place = job.generated.as_ref().and_then(|it| it.place_of(&job.path)).unwrap_or_else(|| job.path.clone());
        let holder = job.folder.iter().chain(&job.include_dirs).find(|folder| place.starts_with(folder));
        let folder = holder.cloned().unwrap_or_else(|| place.with_file_name(""));
        let below = place.strip_prefix(&folder).unwrap_or(&place).with_extension("");
        let parts = below.iter().map(|part| part.to_string_lossy().into_owned());
        let root = paths::from_parts([OWN_PACKAGE.to_owned()]).join(parts);

        let sources = Sources::new(&job.path, Some(code.into()));
        let mut modules = Self { files, sources, folder, root: root.clone(), loaded: Vec::new() };
        modules.add(&root, code, Some(0))?;
        Ok(modules)
    }

    pub fn sources(&self) -> Sources {
        self.sources.clone()
    }

    pub fn loaded(&self, path: &ModulePath) -> Option<&Module> {
        self.loaded.iter().find(|module| module.path == *path)
    }

    pub fn root_mut(&mut self) -> &mut Module {
        &mut self.loaded[0]
    }

    pub fn load(&mut self, path: &ModulePath) -> Result<&Module, Diagnostic> {
        if let Some(index) = self.loaded.iter().position(|module| module.path == *path) {
            return Ok(&self.loaded[index]);
        }
        let candidates = self.candidates(path);
        let Some(file) = self.files.find(&candidates)? else {
            if path.components == [CONSTANTS] {
                return self.add(path, &constants(&self.files.job.defines), None);
            }
            return Err(not_found(path, &candidates).at(self.first_mention(path, None)));
        };
        if file == self.sources.files.len() {
            self.sources.files.push(SourceFile { path: self.files.path(file).to_owned(), text: None });
        }
        let text = files::text_of(self.files.bytes(file)).map_err(|error| {
            Diagnostic::new(format!("cannot read the file: {error}")).at(Location::in_file(self.files.path(file)))
        })?;
        self.files.asks_for_target |= job::asks_for_target(&text);
        self.sources.files[file].text = Some(text.as_str().into());
        self.add(path, &text, Some(file))
    }

    /// The folders that may hold the package of this name.
    fn folders(&self, package: &str) -> Vec<PathBuf> {
        let job = self.files.job;
        if package == OWN_PACKAGE {
            return vec![self.folder.clone()];
        }
        job.include_dirs.iter().map(|folder| folder.join(package)).chain(job.libraries.get(package).cloned()).collect()
    }

    fn candidates(&self, path: &ModulePath) -> Vec<PathBuf> {
        let Some((package, below)) = path.components.split_first() else { return Vec::new() };
        let mut stems: Vec<PathBuf> = Vec::new();
        for folder in self.folders(package) {
            if below.is_empty() {
                stems.extend([folder.join("package"), folder.join("lib")]);
            } else {
                stems.push(folder.join(below.join("/")));
            }
        }
        if below.is_empty() && package != OWN_PACKAGE {
            stems.extend(self.files.job.include_dirs.iter().map(|folder| folder.join(package)));
        }
        let places = stems.iter().flat_map(|stem| ["wesl", "wgsl"].map(|extension| stem.with_extension(extension)));
        places.map(|place| self.files.job.locate(place)).collect()
    }

    fn add(&mut self, path: &ModulePath, text: &str, file: Option<usize>) -> Result<&Module, Diagnostic> {
        let module = self.parse(path, text, file).map_err(|fault| {
            let location = file.map_or(self.location(0, 0), |file| self.location(file, fault.offset));
            Diagnostic { help: fault.help, ..Diagnostic::new(fault.message).at(location) }
        })?;
        self.loaded.push(module);
        Ok(&self.loaded[self.loaded.len() - 1])
    }

    fn parse(&self, path: &ModulePath, text: &str, file: Option<usize>) -> Result<Module, Fault> {
        // A pasted space after `@if` or `@else` would become a part of the attribute's name.
        check_spaces(text)?;
        let mut rest = lexer::tokens(text, Syntax::Wgsl);
        let mut tokens: Vec<Token<'_>> = rest.by_ref().collect();
        if let Some(offset) = rest.find_unclosed_comment() {
            return Err(Fault::new(offset, lexer::UNCLOSED_COMMENT));
        }
        if let Some(offset) = too_deep(&tokens) {
            let message = format!("an expression is longer or deeper than the limit of {}", limits::WGSL_DEPTH);
            return Err(Fault::new(offset, message).help("split it up with `let`"));
        }
        // Spaces take the place of what is dropped, so that the parser's offsets are the file's.
        let dropped = conditions::dropped(text, &tokens, self.files.job)?;
        let mut code = text.to_owned();
        for span in &dropped {
            code.replace_range(span.start..span.end, &" ".repeat(span.end - span.start));
        }
        tokens.retain(|token| code.as_bytes()[token.offset] != b' ');
        let mut syntax =
            code.parse::<TranslationUnit>().map_err(|error| Fault::new(error.span.start, error.error.to_string()))?;
        syntax.global_declarations.retain(|declaration| !declaration.is_void());

        let mut names = HashSet::new();
        for declaration in &syntax.global_declarations {
            if let Some(name) = walk::name_of(declaration).filter(|name| !names.insert(name.to_string())) {
                return Err(Fault::new(declaration.span().start, format!("`{name}` is declared twice")));
            }
        }
        let places = syntax.global_declarations.iter_mut().map(|it| places::of_names(it, &tokens)).collect();
        let is_own = |package: &str| self.folders(package).iter().any(|folder| is_same(folder, &self.folder));
        let mentions = paths::make_absolute(&mut syntax, path, &is_own);
        Ok(Module { path: path.clone(), syntax, file, mentions, dropped, places })
    }

    pub fn location(&self, file: usize, offset: usize) -> Location {
        let SourceFile { path, text } = &self.sources.files[file];
        let before = text.as_deref().and_then(|text| text.get(..offset)).unwrap_or_default();
        Location::after(path, before)
    }

    /// Where a module is first named, or one of its items.
    pub fn first_mention(&self, module: &ModulePath, item: Option<&String>) -> Location {
        for Module { file, mentions, .. } in &self.loaded {
            let is_it = |it: &&Mention| it.module == *module && item.is_none_or(|item| *item == it.name);
            let Some((file, mention)) = file.zip(mentions.iter().find(is_it)) else { continue };
            let text = self.sources.files[file].text.as_deref().unwrap_or_default();
            let imported = || lexer::tokens(text, Syntax::Wgsl).find(|token| token.text == mention.name);
            return self.location(file, mention.offset.or_else(|| Some(imported()?.offset)).unwrap_or(0));
        }
        self.location(0, 0)
    }
}

/// Leaves out the defines that could not be constants, which may be meant for other languages.
fn constants(defines: &BTreeMap<String, String>) -> String {
    let lines = defines.iter().filter(|(_, value)| value.parse::<Expression>().is_ok());
    let lines = lines.map(|(name, value)| format!("const {name} = {value}\n;"));
    lines.filter(|line| line.parse::<TranslationUnit>().is_ok()).collect()
}

fn not_found(path: &ModulePath, candidates: &[PathBuf]) -> Diagnostic {
    let error = Diagnostic::new(format!("cannot find the module `{}`", paths::spelling(path)));
    let is_wesl = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "wesl");
    let tried: Vec<String> = candidates.iter().filter(is_wesl).map(|path| path.display().to_string()).collect();
    if path.first() == Some(OWN_PACKAGE) {
        return error.help(format!("looked for {}", tried.join(", ")));
    }
    error.help("a path starts with `package`, with `super`, with a shader library, or with a name in `include-dirs`")
}

fn is_same(folder: &Path, other: &Path) -> bool {
    folder == other || folder.canonicalize().is_ok_and(|real| other.canonicalize().is_ok_and(|other| other == real))
}

/// Where the syntax tree gets so deep that a walk over it could overflow the stack.
fn too_deep(tokens: &[Token<'_>]) -> Option<usize> {
    // The symbols so far of the expression at each level of brackets, and their sum.
    let (mut levels, mut depth) = (vec![0], 0);
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => levels.push(0),
            ")" | "]" | "}" if levels.len() > 1 => depth -= levels.pop().unwrap_or(0),
            "," | ";" | "fn" | "if" | "case" => depth -= levels.last_mut().map_or(0, std::mem::take),
            text if text.starts_with(|c: char| c.is_ascii_punctuation()) => {
                depth += 1;
                *levels.last_mut()? += 1;
            }
            _ => {}
        }
        if depth + levels.len() > 4 * limits::WGSL_DEPTH {
            return Some(token.offset);
        }
    }
    None
}
