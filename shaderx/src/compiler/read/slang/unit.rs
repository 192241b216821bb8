//! A shader and the modules that it imports, as the copies that the compiler gets.
//!
//! The compiler never opens the user's files. So a file that is saved or added meanwhile cannot
//! make the result differ from what the cache is told.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::outline::{Kind, Outline};
use super::{assignments, constants, counters, dxc, entry_points, notes, parameters, probe, structs, support};
use crate::compiler::lists::sort;
use crate::compiler::model::Stage;
use crate::compiler::read::preprocessor::{self, Edits, Files, Preprocessed};
use crate::compiler::read::{FileName, Language};
use crate::compiler::{Diagnostic, Location};

/// What the compiler calls the user's files, each followed by its index.
const FILE_PREFIX: &str = "shaderx_file_";

const SLANG_MACROS: &[(&str, &str)] =
    &[("__SLANG_COMPILER__", "1"), ("__SLANG__", "1"), ("__HLSL__", "0"), ("__HLSL_VERSION", "2018")];

/// What `dxc -spirv` defines.
const HLSL_MACROS: &[(&str, &str)] = &[
    ("__SLANG_COMPILER__", "1"),
    ("__HLSL_VERSION", "2021"),
    ("__spirv__", "1"),
    ("__SHADER_TARGET_MAJOR", "6"),
    ("__SHADER_TARGET_MINOR", "6"),
    ("__SHADER_STAGE_PIXEL", "0"),
    ("__SHADER_STAGE_VERTEX", "1"),
    ("__SHADER_STAGE_GEOMETRY", "2"),
    ("__SHADER_STAGE_HULL", "3"),
    ("__SHADER_STAGE_DOMAIN", "4"),
    ("__SHADER_STAGE_COMPUTE", "5"),
    ("__SHADER_STAGE_LIBRARY", "6"),
    ("__SHADER_STAGE_MESH", "13"),
    ("__SHADER_STAGE_AMPLIFICATION", "14"),
];

pub(super) struct Unit<'f, 'j> {
    pub files: &'f mut Files<'j>,
    pub is_hlsl: bool,
    /// It has failed once, and gets all that `support.slang` has for HLSL.
    pub is_retry: bool,
    /// The stage in the file's name.
    stage: Option<Stage>,
    /// The first is the shader.
    pub parts: Vec<Part>,
    /// Modules that are not plain source, each with its index in `files` and the name of its copy.
    opaque: Vec<(usize, String)>,
    /// The names of the constants that the probe computes, by their numbers.
    pub constants: Vec<String>,
    /// What [`Preprocessed::complaints`] has, for all parts.
    pub complaints: Vec<Diagnostic>,
}

/// A file that is preprocessed by itself.
pub(super) struct Part {
    file: usize,
    /// What its copy is called, without the extension.
    name: String,
    pub outline: Outline,
    directives: Vec<(usize, Vec<preprocessor::Token>)>,
    pub edits: Edits,
    /// The parts that it imports or includes.
    pub imports: Vec<usize>,
    /// It belongs to the shader's own module, which is where entry points are.
    is_own: bool,
    /// The statements of its probe.
    pub probed: Vec<String>,
}

impl<'f, 'j> Unit<'f, 'j> {
    /// Preprocesses the shader and all that it imports.
    pub fn load(files: &'f mut Files<'j>) -> Result<Self, Diagnostic> {
        files.job.check_defines()?;
        let FileName { language, stage, .. } = FileName::of_shader(&files.job.path)?;
        let is_hlsl = language == Language::Hlsl;
        let mut unit = Self {
            files,
            is_hlsl,
            is_retry: false,
            stage,
            parts: Vec::new(),
            opaque: Vec::new(),
            constants: Vec::new(),
            complaints: Vec::new(),
        };
        unit.add_part(0, true)?;
        unit.follow_imports(0)?;
        Ok(unit)
    }

    pub fn path(&self) -> &Path {
        self.files.path(0)
    }

    /// Whether it uses the compiler's module of GLSL's names.
    pub fn needs_glsl(&self) -> bool {
        let imports_it = |outline: &Outline| {
            let is_it = |name: &Range<usize>| outline.text(name.start).trim_matches('"') == "glsl";
            outline.items.iter().any(|item| matches!(&item.kind, Kind::Import { name, .. } if is_it(name)))
        };
        let is_versioned = |part: &Part| part.directives.iter().any(|(_, words)| words[0].is("version"));
        self.parts.iter().any(|part| imports_it(&part.outline) || is_versioned(part))
    }

    pub fn has_precise(&self) -> bool {
        let is_modifier = |pair: &[preprocessor::Token]| pair[0].is("precise") && pair[1].is_identifier();
        self.parts.iter().any(|part| part.outline.tokens.windows(2).any(is_modifier))
    }

    fn own_outlines(&self) -> Vec<&Outline> {
        self.parts.iter().filter(|part| part.is_own).map(|part| &part.outline).collect()
    }

    pub fn has_entry_points(&self) -> bool {
        entry_points::has_any(&self.own_outlines())
    }

    pub fn entry_points(&self) -> Result<Vec<(String, Stage)>, Diagnostic> {
        let mut chosen = entry_points::choose(self.files, &self.own_outlines(), self.stage)?;
        if self.is_hlsl {
            sort(&mut chosen);
        }
        Ok(chosen)
    }

    fn add_part(&mut self, file: usize, is_own: bool) -> Result<usize, Diagnostic> {
        let mut predefined = SLANG_MACROS.to_vec();
        if self.is_hlsl && file == 0 {
            let stage = match self.stage {
                Some(Stage::Vertex) => "__SHADER_STAGE_VERTEX",
                Some(Stage::Fragment) => "__SHADER_STAGE_PIXEL",
                Some(Stage::Compute) => "__SHADER_STAGE_COMPUTE",
                // DXC compiles the ray-tracing stages as a library, and the others are refused.
                Some(_) | None => "__SHADER_STAGE_LIBRARY",
            };
            predefined = [HLSL_MACROS, &[("__SHADER_TARGET_STAGE", stage)]].concat();
        }
        let Preprocessed { tokens, directives, complaints } = preprocessor::preprocess(self.files, file, &predefined)?;
        // An `#error` says more than the brackets that it leaves open.
        let outline = Outline::of(tokens)
            .map_err(|unbalanced| complaints.first().cloned().unwrap_or_else(|| unbalanced.error(self.files)))?;
        self.complaints.extend(complaints);
        let (name, edits) = (self.free_name(file), Edits::default());
        self.parts.push(Part {
            file,
            name,
            outline,
            directives,
            edits,
            imports: Vec::new(),
            is_own,
            probed: Vec::new(),
        });
        Ok(self.parts.len() - 1)
    }

    /// A copy keeps its module's name if it can, since a binary module imports others by name.
    fn free_name(&self, file: usize) -> String {
        let own = self.files.path(file).file_name().unwrap_or_default().to_string_lossy();
        let stem = own.split('.').next().unwrap_or_default();
        let name = stem.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let mut taken = self.parts.iter().map(|part| &part.name).chain(self.opaque.iter().map(|(_, name)| name));
        let is_taken =
            taken.any(|other| other.split('.').next().is_some_and(|other| other.eq_ignore_ascii_case(&name)));
        if is_taken || !name.starts_with(char::is_alphabetic) { format!("shaderx_{file}_{name}") } else { name }
    }

    /// Finds what the parts from `first` on import, and points each import at its copy.
    fn follow_imports(&mut self, first: usize) -> Result<(), Diagnostic> {
        let mut importer = first;
        while let Some(part) = self.parts.get(importer) {
            let mut imports = Vec::new();
            for item in &part.outline.items {
                if let Kind::Import { keyword, name } = &item.kind {
                    let tokens = &part.outline.tokens[name.clone()];
                    let dotted = || tokens.iter().map(|token| if token.is(".") { "/" } else { &*token.text }).collect();
                    let written: String = tokens[0].unquoted().map_or_else(dotted, str::to_owned);
                    imports.push((part.outline.tokens[*keyword].clone(), name.clone(), written));
                }
            }
            for (keyword, tokens, written) in imports {
                let here = Location::at_line(self.files.path(keyword.at.file), keyword.at.line);
                let found = self.find_module(&written, keyword.at.file, keyword.text.ends_with("import"));
                // What is not found may be one of the compiler's own modules. If not, it says so.
                let Some(file) = found.map_err(|error| error.at(here))? else { continue };
                self.files.note_include(file, keyword.at);
                let is_own = keyword.is("__include") && self.parts[importer].is_own;
                let (name, part) = self.add_module(file, is_own)?;
                self.parts[importer].edits.replace(tokens, &format!("\"{name}.slang\""));
                self.parts[importer].imports.extend(part.filter(|_| !keyword.is("implementing")));
            }
            importer += 1;
        }
        Ok(())
    }

    /// Looks where Slang does, and in its order.
    fn find_module(&mut self, written: &str, beside: usize, may_be_binary: bool) -> Result<Option<usize>, Diagnostic> {
        if written == "glsl" {
            return Ok(None);
        }
        let stem = written.trim_end_matches(".md").trim_end_matches(".slang");
        let mut stems = vec![stem.to_owned(), stem.replace('_', "-")];
        stems.dedup();
        let mut candidates: Vec<PathBuf> = Vec::new();
        for extension in ["slang-module", "slang", "slang.md"].into_iter().skip(usize::from(!may_be_binary)) {
            for stem in &stems {
                candidates.extend(self.files.candidates(&format!("{stem}.{extension}"), Some(beside)));
            }
        }
        self.files.find(&candidates)
    }

    /// The name of the module's copy, and its part if it is plain source.
    fn add_module(&mut self, file: usize, is_own: bool) -> Result<(String, Option<usize>), Diagnostic> {
        let extension = match self.files.path(file).extension() {
            Some(extension) if extension == "slang-module" => "slang-module",
            Some(extension) if extension == "md" => "slang.md",
            _ => {
                let known = self.parts.iter().position(|part| part.file == file);
                let part = known.map_or_else(|| self.add_part(file, is_own), Ok)?;
                return Ok((self.parts[part].name.clone(), Some(part)));
            }
        };
        let known = self.opaque.iter().find(|(own, _)| *own == file).map(|(_, copy)| copy.clone());
        let copy = known.unwrap_or_else(|| {
            self.opaque.push((file, format!("{}.{extension}", self.free_name(file))));
            self.opaque[self.opaque.len() - 1].1.clone()
        });
        Ok((copy.split('.').next().unwrap_or_default().to_owned(), None))
    }

    /// Adds a module that the compiler says is missing, since only it can read what a binary module
    /// imports. Returns whether there is one more now.
    pub fn add_missing_module(&mut self, written: &str) -> Result<bool, Diagnostic> {
        let (parts, opaque) = (self.parts.len(), self.opaque.clone());
        for &(importer, _) in &opaque {
            if let Some(file) = self.find_module(written, importer, true)? {
                self.add_module(file, false)?;
                break;
            }
        }
        self.follow_imports(parts)?;
        self.edit(parts)?;
        Ok((self.parts.len(), self.opaque.len()) != (parts, opaque.len()))
    }

    /// Makes the changes that the parts from `first` on need.
    pub fn edit(&mut self, first: usize) -> Result<(), Diagnostic> {
        let mut initial_values = self.parts.iter().map(|part| part.probed.len()).sum();
        for (index, part) in self.parts.iter_mut().enumerate().skip(first) {
            let is_hlsl = self.is_hlsl && index == 0;
            if is_hlsl {
                dxc::respell(self.files, &part.outline, &mut part.edits)?;
                structs::respell(&part.outline, &mut part.edits);
                parameters::copy_where_aliased(&part.outline, &mut part.edits);
            }
            support::redirect_calls(&part.outline, is_hlsl, &mut part.edits);
            support::hide_selectors(&part.outline, &mut part.edits);
            counters::declare(&part.outline, &mut part.edits);
            probe::add_initial_values(part, is_hlsl, &mut initial_values);
            constants::probe(part, is_hlsl, &mut self.constants);
            notes::add(self.files, &part.outline, is_hlsl, &mut part.edits)?;
            if is_hlsl {
                dxc::apply_pack_matrix(&part.outline, &part.directives, &mut part.edits);
            }
        }
        Ok(())
    }

    /// The name and contents of each file for the compiler. The first is the one to compile.
    pub fn copies(&self) -> Vec<(String, Vec<u8>)> {
        let mut copies = Vec::new();
        let mut needed = support::Needed::default();
        for (index, part) in self.parts.iter().enumerate() {
            let mut text = String::new();
            for (_, words) in part.directives.iter().filter(|(_, words)| !words[0].is("pragma")) {
                text.extend(["#", &preprocessor::spell(words), "\n"]);
            }
            part.edits.print(&part.outline.tokens, &|file| format!("{FILE_PREFIX}{file}"), &mut text);
            text.push_str(&probe::functions(&self.parts, index));
            let is_hlsl = self.is_hlsl && index == 0;
            if is_hlsl && assignments::may_mix_types(&part.outline) {
                text.push_str("\n// shaderx_mixed_assignment\n");
            }
            if needed.add(&text, is_hlsl, self.is_retry) {
                text.extend(["import ", support::MODULE, ";\n"]);
            }
            copies.push((format!("{}.slang", part.name), text.into_bytes()));
        }
        copies.extend(self.opaque.iter().map(|(file, name)| (name.clone(), self.files.bytes(*file).to_vec())));
        copies.extend(needed.text().map(|text| (format!("{}.slang", support::MODULE), text.into_bytes())));
        copies
    }

    /// The user's file behind a name that the compiler gives.
    pub fn users_path(&self, name: &str) -> Option<&Path> {
        let name = Path::new(name).file_name()?.to_str()?;
        if let Some(index) = name.strip_prefix(FILE_PREFIX) {
            return self.files.paths().nth(index.parse().ok()?);
        }
        let in_part =
            self.parts.iter().find(|part| name.strip_suffix(".slang") == Some(&part.name)).map(|part| part.file);
        let file = in_part.or(self.opaque.iter().find(|(_, copy)| copy == name).map(|(file, _)| *file))?;
        Some(self.files.path(file))
    }
}
