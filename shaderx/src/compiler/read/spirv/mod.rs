//! Reads a SPIR-V binary.

mod addresses;
mod annotations;
mod canonical;
mod declarations;
mod dialect;
mod entry_points;
mod file_names;
mod functions;
mod operands;
mod sources;

use std::path::Path;
use std::sync::Arc;

use rspirv::spirv::Capability;
use rustc_hash::FxHashMap;

use self::annotations::AnnotationTable;
use self::dialect::Dialect;
pub(crate) use self::file_names::with_file_names;
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::input::{Facts, Input};
use crate::compiler::ir::{
    BlockId, Function, FunctionId, Inst, Line, Module, Op, SourceFile, Sources, TypeId, ValueId,
};
use crate::compiler::spirv::words::{self, HEADER_WORDS, string};

/// The highest id bound that Vulkan asks drivers to take.
const MAX_BOUND: u32 = 0x3f_ffff;

type Result<T> = std::result::Result<T, Diagnostic>;

/// What an id of the binary stands for, if not for something in the module.
#[derive(Clone, Copy, PartialEq)]
enum Import {
    StandardFunctions,
    /// AMD's minimum, maximum and median of three.
    TrinaryMinMax,
    DebugInfo,
    /// Any other set that a consumer may ignore.
    NonSemantic,
}

/// What an id of the binary stands for in the module.
#[derive(Clone, Copy)]
enum Entity {
    Type(TypeId),
    Value(ValueId),
    Block(BlockId),
    Function(FunctionId),
}

struct Parser<'w> {
    module: Module,
    sources: Sources,
    dialect: Dialect,
    /// What each of the binary's ids is in the module, once it has been named.
    ids: Vec<Option<Entity>>,
    /// Which of the binary's ids have had their definition.
    defined: Vec<bool>,
    annotations: AnnotationTable<'w>,
    imports: FxHashMap<u32, Import>,
    strings: FxHashMap<u32, &'w [u32]>,
    files: FxHashMap<u32, u32>,
    /// Entry points and execution modes, which refer to ids that come later.
    deferred: Vec<(Op, &'w [u32])>,
    /// The nesting depth and the number of members, counted recursively, of each type.
    complexity: FxHashMap<TypeId, (u32, u32)>,
    blocks: FxHashMap<u32, declarations::BlockUse>,
    workgroup_size: Option<ValueId>,
    addresses: addresses::Addresses,
    function: Option<Function>,
    /// What goes in front of the instruction being read.
    pending: Vec<Inst>,
    line: Line,
    has_non_uniform_indices: bool,
}

/// Reads and verifies a module in either byte order.
pub(crate) fn read(bytes: &[u8], path: &Path) -> Result<Input> {
    catch_panic(path, || {
        let mut parser = Parser::new(path);
        let words = parser.words(bytes)?;
        parser.read(&words)?;
        let Parser { mut module, mut sources, dialect, has_non_uniform_indices, .. } = parser;
        sources::load(&mut sources);
        if dialect.is_hlsl() && !sources::has_explicit_locations(&sources) {
            for variable in module.globals.clone() {
                module.edit_global(variable, |global| global.io.has_implicit_location = global.io.semantic.is_some());
            }
        }
        module.sources = Arc::new(sources);
        module.verify()?;
        Ok(Input { module, facts: Facts { has_non_uniform_indices, ..dialect.facts() } })
    })
}

impl<'w> Parser<'w> {
    fn new(path: &Path) -> Self {
        Self {
            module: Module::new(Sources::new(path, None)),
            sources: Sources::new(path, None),
            dialect: Dialect::default(),
            ids: Vec::new(),
            defined: Vec::new(),
            annotations: AnnotationTable::default(),
            imports: FxHashMap::default(),
            strings: FxHashMap::default(),
            files: FxHashMap::default(),
            deferred: Vec::new(),
            complexity: FxHashMap::default(),
            blocks: FxHashMap::default(),
            workgroup_size: None,
            addresses: addresses::Addresses::default(),
            function: None,
            pending: Vec::new(),
            line: Line::default(),
            has_non_uniform_indices: false,
        }
    }

    /// The module so far, able to say where an error is.
    fn located(&self) -> Module {
        Module::new(self.sources.clone())
    }

    fn invalid(&self, what: impl std::fmt::Display) -> Diagnostic {
        self.located().invalid(self.line, what)
    }

    fn refuse(&self, feature: &str, help: &str) -> Diagnostic {
        self.located().refuse_everywhere(self.line, feature, help)
    }

    fn words(&self, bytes: &[u8]) -> Result<Vec<u32>> {
        if !words::is_spirv(bytes) {
            let message = if bytes.is_empty() { "the file is empty" } else { "the file is not a SPIR-V binary" };
            return Err(self
                .located()
                .error(self.line, message)
                .help("a `.spv` file is what a shader compiler writes"));
        }
        words::from_bytes(bytes).ok_or_else(|| self.invalid("it is cut short"))
    }

    fn read(&mut self, words: &'w [u32]) -> Result<()> {
        if words[3] > MAX_BOUND {
            return Err(self.invalid(format_args!("it has more than {MAX_BOUND} ids")));
        }
        // A binary may state a bound that is far above its ids. The passes add about as many again.
        self.module.reserve(2 * (words[3] as usize).min(words.len()));
        self.annotations = AnnotationTable::new(words[3]);
        self.ids = [None].repeat(words[3] as usize);
        self.defined = vec![false; words[3] as usize];
        self.dialect = Dialect::of_generator(words[2]);
        let mut rest = &words[HEADER_WORDS..];
        while let Some((opcode, operands)) = words::take_instruction(&mut rest) {
            let Some(op) = Op::from_u32(opcode) else {
                return Err(self.invalid(format_args!("it has the unknown opcode {opcode}")));
            };
            self.instruction(op, operands)?;
        }
        if !rest.is_empty() {
            return Err(self.invalid("it is cut short, or an instruction has a wrong length"));
        }
        if self.function.is_some() {
            return Err(self.invalid("it ends inside a function"));
        }
        self.line = Line::default();
        self.list_addressed_types();
        for (op, operands) in std::mem::take(&mut self.deferred) {
            self.entry_point_part(op, operands)?;
        }
        Ok(())
    }

    fn instruction(&mut self, op: Op, words: &'w [u32]) -> Result<()> {
        match (op, words) {
            (Op::Line, &[file, number, ..]) => self.line = Line { file: self.file(file)?, number, column: 0 },
            (Op::NoLine, _) => self.line = Line::default(),
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[_, id, set, number, ref operands @ ..])
                if self
                    .imports
                    .get(&set)
                    .is_some_and(|import| matches!(import, Import::DebugInfo | Import::NonSemantic)) =>
            {
                if self.imports[&set] == Import::DebugInfo {
                    self.debug_info(id, number, operands)?;
                }
            }
            (Op::Nop, _) => {}
            _ if self.function.is_some() || op == Op::Function => self.function_part(op, words)?,
            (Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId, _) => self.deferred.push((op, words)),
            (Op::String, &[id, ref text @ ..]) => _ = self.strings.insert(id, text),
            (Op::ExtInstImport, &[id, ref name @ ..]) => self.import(id, &string(name))?,
            (Op::Source, &[language, _, ref rest @ ..]) => {
                self.dialect.set_language(language);
                if let [file, ..] = *rest {
                    self.file(file)?;
                }
            }
            (Op::SourceContinued, _) => {}
            (Op::Capability, &[capability]) if capability == Capability::ShaderNonUniform as u32 => {
                self.has_non_uniform_indices = true;
            }
            (Op::Capability | Op::Extension | Op::MemoryModel | Op::SourceExtension | Op::ModuleProcessed, _) => {}
            _ if self.annotation(op, words)? => {}
            _ => self.declaration(op, words)?,
        }
        Ok(())
    }

    fn import(&mut self, id: u32, name: &str) -> Result<()> {
        let import = match name {
            "GLSL.std.450" => Import::StandardFunctions,
            "SPV_AMD_shader_trinary_minmax" => Import::TrinaryMinMax,
            "NonSemantic.Shader.DebugInfo.100" => Import::DebugInfo,
            _ if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => Import::NonSemantic,
            _ => return Err(self.refuse(&format!("the extension `{name}`"), "use the standard functions instead")),
        };
        self.imports.insert(id, import);
        Ok(())
    }

    fn debug_info(&mut self, id: u32, number: u32, operands: &[u32]) -> Result<()> {
        const DEBUG_SOURCE: u32 = 35;
        const DEBUG_LINE: u32 = 103;
        match (number, operands) {
            (DEBUG_SOURCE, &[name, ..]) => {
                let file = self.file(name)?;
                self.files.insert(id, file);
            }
            (DEBUG_LINE, &[source, line, ..]) => {
                let number = self.module.index(self.declared_value(line)?).unwrap_or(0);
                self.line = Line { file: self.file(source)?, number, column: 0 };
            }
            _ => {}
        }
        Ok(())
    }

    fn file(&mut self, name: u32) -> Result<u32> {
        if let Some(&file) = self.files.get(&name) {
            return Ok(file);
        }
        let path = string(self.strings.get(&name).ok_or_else(|| self.invalid("a line is in a file that has no name"))?);
        let file = if path.is_empty() { 0 } else { self.sources.files.len() as u32 };
        self.sources.files.push(SourceFile { path: path.into_owned().into(), text: None });
        self.files.insert(name, file);
        Ok(file)
    }

    /// What the binary has defined under `id` already.
    fn declared(&self, id: u32) -> Result<Entity> {
        match (self.defined.get(id as usize), self.ids.get(id as usize)) {
            (Some(true), Some(&Some(entity))) => Ok(entity),
            _ => Err(self.invalid("it uses an id that is not defined")),
        }
    }

    fn declared_value(&self, id: u32) -> Result<ValueId> {
        match self.declared(id)? {
            Entity::Value(value) => Ok(value),
            _ => Err(self.invalid("something else stands where a value is needed")),
        }
    }

    fn declared_type(&self, id: u32) -> Result<TypeId> {
        match self.declared(id)? {
            Entity::Type(ty) => Ok(ty),
            _ => Err(self.invalid("something else stands where a type is needed")),
        }
    }

    /// Notes that the binary defines `id` here.
    fn mark_defined(&mut self, id: u32) -> Result<()> {
        match self.defined.get(id as usize) {
            Some(false) => self.defined[id as usize] = true,
            _ => return Err(self.invalid("an id is defined twice, or is past the bound")),
        }
        Ok(())
    }
}
