//! Writes a module as SPIR-V: for Vulkan, and so that outside tools can check what a pass did.

mod declarations;
mod entry_points;
mod header;

use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{AddressingModel, Capability, Decoration, MAGIC_NUMBER, MemoryAccess, MemoryModel};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::entry_points::size_is_built_in;
pub(crate) use self::header::Header;
use super::grammar;
use super::words::{self, of_string};
use crate::compiler::ir::{
    Coherence, Function, Global, Id, Inst, Length, Line, Module, Op, StorageClass, Type, TypeId, View,
};
use crate::compiler::lists::{CollectVec, sort_unique};

#[derive(Default)]
struct Section(Vec<u32>);

impl Section {
    fn put(&mut self, op: Op, parts: &[&[u32]]) {
        words::push_instruction(&mut self.0, op, parts);
    }
}

/// Interleaves an instruction's ids and literals again. `OpExtInst` gets its `set`.
fn operands(inst: &Inst, set: u32) -> Vec<u32> {
    let (values, blocks) = (inst.args.iter().map(|id| id.number()), inst.blocks.iter().map(|id| id.number()));
    let ids: Vec<u32> = match inst.op {
        Op::Phi => values.zip(blocks).flat_map(<[u32; 2]>::from).collect_vec(),
        Op::ExtInst => [set].into_iter().chain(values).collect_vec(),
        _ => inst.callee.map(Id::number).into_iter().chain(values).chain(blocks).collect_vec(),
    };
    let (mut ids, mut literals) = (ids.into_iter(), inst.literals.iter().copied());
    let mut words = Vec::new();
    for operand in grammar(inst.op) {
        loop {
            let before = words.len();
            match operand.kind {
                OperandKind::IdResultType => words.push(inst.ty.number()),
                OperandKind::IdResult => words.push(inst.id.map_or(0, Id::number)),
                OperandKind::IdRef
                | OperandKind::IdScope
                | OperandKind::IdMemorySemantics
                | OperandKind::PairIdRefIdRef => {
                    words.extend(ids.next());
                }
                OperandKind::PairLiteralIntegerIdRef => words.extend(literals.next().into_iter().chain(ids.next())),
                OperandKind::ImageOperands => words.extend(literals.next().into_iter().chain(&mut ids)),
                _ => words.extend(literals.next()),
            }
            if operand.quantifier != OperandQuantifier::ZeroOrMore || words.len() == before {
                break;
            }
        }
    }
    words
}

fn numbers(ids: &[impl Id]) -> Vec<u32> {
    ids.iter().map(|id| id.number()).collect_vec()
}

#[derive(Default)]
struct Lines {
    /// The id of each file's name.
    files: FxHashMap<u32, u32>,
    strings: Section,
    /// The line that the code so far ends in.
    line: Line,
}

struct Encoder {
    module: Module,
    standard_functions: u32,
    declared: FxHashSet<u32>,
    signatures: FxHashMap<Vec<u32>, u32>,
    /// `None` if the binary has no lines.
    lines: Option<Lines>,
    modes: Section,
    names: Section,
    decorations: Section,
    declarations: Section,
    code: Section,
}

/// A module at any point between the passes, with every capability that one can need.
pub(crate) fn encode(module: &Module) -> Vec<u32> {
    encode_with(module, &Header::for_any_module())
}

pub(crate) fn encode_with(module: &Module, header: &Header) -> Vec<u32> {
    let mut encoder = Encoder {
        module: module.clone(),
        standard_functions: 0,
        declared: FxHashSet::default(),
        signatures: FxHashMap::default(),
        lines: header.has_lines.then(Lines::default),
        modes: Section::default(),
        names: Section::default(),
        decorations: Section::default(),
        declarations: Section::default(),
        code: Section::default(),
    };
    encoder.standard_functions = encoder.spare_id();
    for &global in &module.globals {
        encoder.declare_value(global);
    }
    encoder.mark_blocks();
    for function in &module.functions {
        encoder.function(function);
    }
    for &(value, decoration) in &header.decorations {
        encoder.decorate(&[value.number()], decoration, Some(&[]));
    }
    let mut start = Section::default();
    for &capability in &header.capabilities {
        start.put(Op::Capability, &[&[capability as u32]]);
    }
    for extension in &header.extensions {
        start.put(Op::Extension, &[&of_string(extension)]);
    }
    start.put(Op::ExtInstImport, &[&[encoder.standard_functions], &of_string("GLSL.std.450")]);
    let has_addresses = header.capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
    let addressing = if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
    start.put(Op::MemoryModel, &[&[addressing as u32, MemoryModel::GLSL450 as u32]]);
    for entry in &module.entry_points {
        encoder.entry_point(entry, header.minor_version, &mut start);
    }
    let Encoder { module, lines, modes, names, decorations, declarations, code, .. } = encoder;
    let first_words = Section(vec![MAGIC_NUMBER, 1 << 16 | header.minor_version << 8, 0, module.bound(), 0]);
    let (strings, names) =
        (lines.unwrap_or_default().strings, if header.has_names { names } else { Section::default() });
    [first_words, start, modes, strings, names, decorations, declarations, code].map(|section| section.0).concat()
}

impl Encoder {
    fn mark_blocks(&mut self) {
        let module = &self.module;
        let globals = module.globals.iter().map(|&id| (module.global(id), module.innermost(module.global(id).ty)));
        let is_block = |global: &Global, ty: TypeId| {
            global.is_buffer()
                || global.class == StorageClass::ShaderRecordBufferKHR
                || module.members(ty).iter().any(|member| member.io.built_in.is_some())
                || global.io.is_block
        };
        let mut blocks = globals.filter(|&(global, ty)| is_block(global, ty)).map(|(_, ty)| ty).collect_vec();
        // What an address leads to must be one too, if it ends in a runtime-sized array.
        let is_unsized = |ty: Type| matches!(ty, Type::Array { len: Length::Runtime, .. });
        module.visit(|inst| {
            let block = (inst.op == Op::ConvertUToPtr).then(|| module.pointee(inst.result()));
            blocks.extend(block.filter(|&it| module.members(it).iter().any(|member| is_unsized(module.ty(member.ty)))));
        });
        sort_unique(&mut blocks);
        for ty in blocks {
            self.decorate(&[ty.number()], Decoration::Block, Some(&[]));
        }
    }

    /// An id for something that the IR does not keep.
    fn spare_id(&mut self) -> u32 {
        self.module.new_block().number()
    }

    fn name(&mut self, id: impl Id) {
        if let Some(name) = self.module.name(id) {
            self.names.put(Op::Name, &[&[id.number()], &of_string(name)]);
        }
    }

    fn function(&mut self, function: &Function) {
        let mut signature = vec![self.declare_type(function.result)];
        for &param in &function.params {
            signature.push(self.declare_type(self.module.type_of(param)));
        }
        if !self.signatures.contains_key(&signature) {
            let id = self.spare_id();
            self.declarations.put(Op::TypeFunction, &[&[id], &signature]);
            self.signatures.insert(signature.clone(), id);
        }
        self.name(function.id);
        self.code
            .put(Op::Function, &[&[function.result.number(), function.id.number(), 0, self.signatures[&signature]]]);
        for &param in &function.params {
            self.name(param);
            self.code.put(Op::FunctionParameter, &[&[self.module.type_of(param).number(), param.number()]]);
        }
        let mut variables = &function.variables[..];
        for block in &function.blocks {
            self.code.put(Op::Label, &[&[block.label.number()]]);
            // A line holds only to the end of its block.
            if let Some(lines) = &mut self.lines {
                lines.line = Line::default();
            }
            // They go in the first block.
            for &variable in std::mem::take(&mut variables) {
                self.name(variable);
                let ty = self.declare_type(self.module.type_of(variable));
                self.code.put(Op::Variable, &[&[ty, variable.number(), StorageClass::Function as u32]]);
            }
            for (index, inst) in block.insts.iter().enumerate() {
                // Nothing may come between a merge instruction and its branch.
                if index <= block.body().len() {
                    self.line(inst.line);
                }
                self.instruction(inst);
            }
        }
        self.code.put(Op::FunctionEnd, &[]);
    }

    fn line(&mut self, line: Line) {
        let Some(lines) = self.lines.as_mut().filter(|lines| line.is_known() && line != lines.line) else { return };
        lines.line = line;
        let file = *lines.files.entry(line.file).or_insert_with(|| {
            let id = self.module.new_block().number();
            let path = self.module.location(line).path;
            lines.strings.put(Op::String, &[&[id], &of_string(&path.to_string_lossy())]);
            id
        });
        self.code.put(Op::Line, &[&[file, line.number, line.column]]);
    }

    fn instruction(&mut self, inst: &Inst) {
        self.declare_values(&inst.args);
        self.declare_type(inst.ty);
        if let Some(result) = inst.id.filter(|_| inst.is_precise) {
            self.decorate(&[result.number()], Decoration::NoContraction, Some(&[]));
        }
        self.code.put(inst.op, &[&operands(inst, self.standard_functions), &memory_access(&self.module, inst)]);
    }
}

/// The last operands of a load or a store.
fn memory_access(module: &Module, inst: &Inst) -> Vec<u32> {
    let (View::Load { pointer } | View::Store { pointer, .. }) = inst.view() else { return Vec::new() };
    let mask = if inst.coherence == Coherence::None { 0 } else { MemoryAccess::VOLATILE.bits() };
    if module.class_of(pointer) != Some(StorageClass::PhysicalStorageBuffer) {
        return if mask == 0 { Vec::new() } else { vec![mask] };
    }
    // Every layout aligns a value at least as its widest scalar.
    let mut alignment = 1;
    module.find_in_type(module.pointee(pointer), &mut |part| {
        if let Type::Numeric(scalar, _) | Type::Matrix { scalar, .. } = part {
            alignment = alignment.max(scalar.size());
        }
        None::<()>
    });
    vec![mask | MemoryAccess::ALIGNED.bits(), alignment]
}
