//! SPIR-V in a form that is easy to edit.
//!
//! Types and constants are interned and never change, so equal ids mean equal types. Decorations
//! live on what they decorate, and every instruction carries its source line.

#![allow(dead_code, unused_imports)]

mod branches;
mod builder;
mod calls;
mod constants;
mod evaluate;
mod image;
mod instruction;
mod layout;
mod queries;
mod retype;
mod source;
mod structure;
mod types;
mod verify;
mod views;

use std::sync::Arc;

pub(crate) use rspirv::spirv::{BuiltIn, Dim, GlslStd450Op as Math, GroupOperation, Op, StorageClass};
use rustc_hash::FxHashMap;

pub(crate) use self::builder::{Builder, Rewrite};
pub(crate) use self::constants::{Constant, float_bits, float_value, sign_extend, truncate};
pub(crate) use self::image::ImageOp;
pub(crate) use self::instruction::{Block, Function, Inst};
pub(crate) use self::source::{Line, SourceFile, Sources};
pub(crate) use self::structure::{Case, Node};
pub(crate) use self::types::{Image, Length, Member, Qualifier, Struct, Type, Wrapper};
pub(crate) use self::views::View;
use super::model::Stage;

/// Names a type, constant, variable, value, label or function.
pub(crate) type Id = u32;
pub(crate) type TypeId = u32;
/// A constant, a variable, a parameter or an instruction's result.
pub(crate) type ValueId = u32;
pub(crate) type BlockId = u32;
pub(crate) type FunctionId = u32;

/// The id of nothing.
pub(crate) const NONE: Id = 0;

/// A name from the source.
pub(crate) type Name = Arc<str>;

#[derive(Clone, Debug)]
pub(crate) struct Module {
    definitions: Vec<Definition>,
    value_types: Vec<Id>,
    names: Vec<Option<Name>>,
    types: types::Interner,
    constants: FxHashMap<(Id, Constant), Id>,
    /// Specialization constants, each after those that it is derived from.
    pub spec_constants: Vec<Id>,
    /// Those that the host must set, as it must a WGSL override without a default.
    pub required_constants: Vec<Id>,
    pub globals: Vec<Id>,
    pub functions: Vec<Function>,
    pub entry_points: Vec<EntryPoint>,
    pub sources: Arc<Sources>,
}

#[derive(Clone, Debug)]
enum Definition {
    /// A value, label or function, whose instruction is in a function.
    Local,
    Type(Type),
    Constant(Constant),
    Global(Box<Global>),
}

/// A module-scope variable.
#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub class: StorageClass,
    /// The type that it holds.
    pub ty: Id,
    pub initializer: Option<Id>,
    pub io: Io,
    pub set: u32,
    pub binding: Option<u32>,
    /// The user gave it no binding. The compiler's holds only if the file is a program by itself.
    pub has_implicit_binding: bool,
    pub input_attachment: Option<u32>,
    /// A sampler that is declared to compare, whether or not it does.
    pub is_comparison: bool,
    /// A storage texture that is declared for reading and writing, whether or not it does both.
    pub is_read_write: bool,
    /// The least size that may be bound to a buffer, if its language defines one.
    pub min_size: Option<u32>,
    pub read_only: bool,
    pub qualifier: Qualifier,
    /// For the sampler of a combined image sampler, the texture.
    pub split_from: Option<Id>,
    /// Once linked, its index in the program's resources.
    pub resource: Option<usize>,
    /// Which element of that resource it is, once an array is taken apart.
    pub element: Option<u32>,
    pub line: Line,
}

/// The decorations of a stage's input or output, or of a member of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Io {
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    pub blend_source: Option<u32>,
    pub interpolation: Interpolation,
    pub invariant: bool,
    /// HLSL's name for it, such as `TEXCOORD0`.
    pub semantic: Option<Name>,
    /// The user gave it no location, so it meets the other stage by its semantic.
    pub has_implicit_location: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Interpolation {
    pub flat: bool,
    pub linear: bool,
    pub centroid: bool,
    pub sample: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub name: Name,
    pub stage: Stage,
    pub function: Id,
    /// Its input and output variables.
    pub interface: Vec<Id>,
    /// The globals that its language counts as used, whatever is left of their uses in the code.
    pub static_uses: Vec<ValueId>,
    /// Scalar constants, specialization constants among them.
    pub workgroup_size: Option<[Id; 3]>,
    pub early_fragment_tests: bool,
    /// The sample mask that it reads has only the samples that passed the early tests.
    pub post_depth_coverage: bool,
    pub depth: DepthPromise,
    pub interlock: Option<Interlock>,
}

/// What two fragments must have in common to take turns in their critical sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interlock {
    Pixel,
    Sample,
}

/// How a written depth relates to the interpolated one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DepthPromise {
    Any,
    Greater,
    Less,
}

impl Global {
    pub fn new(class: StorageClass, ty: Id) -> Self {
        Self {
            class,
            ty,
            initializer: None,
            io: Io::default(),
            set: 0,
            binding: None,
            has_implicit_binding: false,
            input_attachment: None,
            is_comparison: false,
            is_read_write: false,
            min_size: None,
            read_only: false,
            qualifier: Qualifier::Plain,
            split_from: None,
            resource: None,
            element: None,
            line: Line::default(),
        }
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.class, StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant)
    }

    pub fn is_resource(&self) -> bool {
        self.is_buffer() || self.class == StorageClass::UniformConstant
    }

    pub fn is_io(&self) -> bool {
        matches!(self.class, StorageClass::Input | StorageClass::Output)
    }

    /// Whether no invocation can change it.
    pub fn is_immutable(&self) -> bool {
        use StorageClass::{Input, PushConstant, Uniform, UniformConstant};
        self.read_only || matches!(self.class, Input | PushConstant | Uniform | UniformConstant)
    }
}

impl Module {
    pub fn new(sources: Sources) -> Self {
        Self {
            definitions: vec![Definition::Local],
            value_types: vec![NONE],
            names: vec![None],
            types: types::Interner::default(),
            constants: FxHashMap::default(),
            spec_constants: Vec::new(),
            required_constants: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            entry_points: Vec::new(),
            sources: Arc::new(sources),
        }
    }

    /// One more than the highest id.
    pub fn bound(&self) -> usize {
        self.definitions.len()
    }

    fn define(&mut self, definition: Definition, ty: Id) -> Id {
        self.definitions.push(definition);
        self.value_types.push(ty);
        self.names.push(None);
        self.definitions.len() as Id - 1
    }

    /// A new id for a value of type `ty`, or with `NONE` for a label or function.
    pub fn new_id(&mut self, ty: Id) -> Id {
        self.define(Definition::Local, ty)
    }

    pub fn new_block(&mut self) -> BlockId {
        self.new_id(NONE)
    }

    pub fn new_function(&mut self) -> FunctionId {
        self.new_id(NONE)
    }

    pub fn type_of(&self, value: Id) -> Id {
        self.value_types[value as usize]
    }

    pub fn set_type_of(&mut self, value: Id, ty: Id) {
        self.value_types[value as usize] = ty;
    }

    pub fn name(&self, id: Id) -> Option<&Name> {
        self.names[id as usize].as_ref()
    }

    pub fn set_name(&mut self, id: Id, name: Option<Name>) {
        self.names[id as usize] = name;
    }

    pub fn is_local(&self, id: Id) -> bool {
        matches!(self.definitions[id as usize], Definition::Local)
    }

    pub fn as_global(&self, id: Id) -> Option<&Global> {
        match &self.definitions[id as usize] {
            Definition::Global(global) => Some(global),
            _ => None,
        }
    }

    pub fn global(&self, id: Id) -> &Global {
        self.as_global(id).expect("the id of a global")
    }

    pub fn add_global(&mut self, name: Option<Name>, global: Global) -> Id {
        let pointer = self.pointer(global.class, global.ty);
        let id = self.define(Definition::Global(Box::new(global)), pointer);
        self.set_name(id, name);
        self.globals.push(id);
        id
    }

    /// Edits a global, and keeps its pointer type in step.
    pub fn edit_global(&mut self, id: Id, edit: impl FnOnce(&mut Global)) {
        if let Definition::Global(global) = &mut self.definitions[id as usize] {
            edit(global);
            let (class, ty) = (global.class, global.ty);
            self.value_types[id as usize] = self.pointer(class, ty);
        }
    }

    /// An input variable for a built-in. The interface pass joins it with any other for the same one.
    pub fn add_built_in(&mut self, built_in: BuiltIn, ty: Id) -> Id {
        let io = Io { built_in: Some(built_in), ..Io::default() };
        self.add_global(None, Global { io, ..Global::new(StorageClass::Input, ty) })
    }

    /// Calls `visit` with every instruction.
    pub fn visit<'m>(&'m self, mut visit: impl FnMut(&'m Inst)) {
        for function in &self.functions {
            function.visit(&mut visit);
        }
    }

    /// The first instruction that `test` accepts.
    pub fn find(&self, mut test: impl FnMut(&Inst) -> bool) -> Option<&Inst> {
        let mut found = None;
        self.visit(|inst| {
            if found.is_none() && test(inst) {
                found = Some(inst);
            }
        });
        found
    }

    /// A table from each value to the instruction that makes it.
    pub fn producers(&self) -> Producers<'_> {
        let mut table = vec![None; self.bound()];
        self.visit(|inst| table[inst.id as usize] = Some(inst));
        table[NONE as usize] = None;
        Producers(table)
    }
}

pub(crate) struct Producers<'m>(Vec<Option<&'m Inst>>);

impl<'m> Producers<'m> {
    pub fn get(&self, value: Id) -> Option<&'m Inst> {
        self.0[value as usize]
    }

    /// A pointer's variable and indices. Access chains must be flat.
    pub fn path(&self, pointer: Id) -> (Id, &'m [Id]) {
        Inst::path(self.get(pointer), pointer)
    }

    /// The variable that a pointer or handle comes from; for a sampled image, the image's.
    pub fn root(&self, mut value: Id) -> Id {
        while let Some(inst) = self.get(value).filter(|inst| inst.leads_to_variable()) {
            value = inst.args[0];
        }
        value
    }
}
