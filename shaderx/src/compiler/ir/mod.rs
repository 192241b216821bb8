//! The intermediate representation: SPIR-V in a form that is easy to edit.
//!
//! Types and constants are interned and never change, so equal ids mean equal types. Decorations
//! live on what they decorate, and every instruction carries its source line.

mod aliases;
mod branches;
mod builder;
mod calls;
mod constants;
mod cursor;
mod evaluate;
mod ids;
mod image;
mod instruction;
mod layout;
mod list;
mod opcodes;
mod producers;
mod queries;
mod redirect;
mod retype;
mod source;
mod structure;
mod types;
mod verify;
mod views;

use std::sync::Arc;

pub(crate) use rspirv::spirv::{BuiltIn, Dim, ExecutionMode, GlslStd450Op as Math, GroupOperation, Op, StorageClass};
use rustc_hash::FxHashMap;

pub(crate) use self::builder::{Builder, Rewrite};
pub(crate) use self::constants::{Constant, float_bits, float_value, sign_extend, truncate};
pub(crate) use self::cursor::Cursor;
pub(crate) use self::ids::{BlockId, FunctionId, Id, Table, TypeId, ValueId};
pub(crate) use self::image::ImageOp;
pub(crate) use self::instruction::{Block, Function, Inst};
pub(crate) use self::list::List;
pub(crate) use self::producers::Producers;
pub(crate) use self::source::{Line, SourceFile, Sources};
pub(crate) use self::structure::{Case, Node};
pub(crate) use self::types::{Image, Length, Member, Qualifier, Struct, Type, Wrapper};
pub(crate) use self::views::View;
use super::model::{Stage, StorageFormat, WgslType};

/// A name from the source.
pub(crate) type Name = Arc<str>;

#[derive(Clone, Debug)]
pub(crate) struct Module {
    definitions: Table<Definition>,
    value_types: Table<TypeId>,
    names: Table<Option<Name>>,
    types: types::Interner,
    constants: FxHashMap<(TypeId, Constant), ValueId>,
    /// Specialization constants, each after those that it is derived from.
    pub spec_constants: Vec<ValueId>,
    /// Those that the host must set, as it must a WGSL override without a default.
    pub required_constants: Vec<ValueId>,
    /// The structs that the source declares addresses of, with the distance between two in a row if it states one.
    pub addressed_types: Vec<(TypeId, Option<u32>)>,
    pub globals: Vec<ValueId>,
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
    pub ty: TypeId,
    pub initializer: Option<ValueId>,
    pub io: Io,
    pub set: u32,
    pub binding: Option<u32>,
    /// The user gave it no binding. The compiler's holds only if the file is a program by itself.
    pub has_implicit_binding: bool,
    /// The format that a storage texture has if neither its declarations nor the settings state one.
    pub default_format: Option<StorageFormat>,
    pub input_attachment: Option<u32>,
    /// A sampler that is declared to compare, whether or not it does.
    pub is_comparison: bool,
    /// A storage texture that is declared for reading and writing, whether or not it does both.
    pub is_read_write: bool,
    pub wgsl_type: Option<WgslType>,
    /// The least size that may be bound to a buffer, if its language defines one.
    pub min_size: Option<u32>,
    pub read_only: bool,
    /// The most that it or any of its members asks for.
    pub coherence: Coherence,
    pub qualifier: Qualifier,
    /// For the sampler of a combined image sampler, the texture.
    pub split_from: Option<ValueId>,
    /// Once linked, its index in the program's resources.
    pub resource: Option<usize>,
    /// Which element of that resource it is, once an array is taken apart.
    pub element: Option<u32>,
    pub line: Line,
}

/// How far the stores to a resource must be seen while the shader runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Coherence {
    #[default]
    None,
    /// By all invocations, in the order that fences give.
    Coherent,
    /// The same, and no access may be left out.
    Volatile,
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
    /// It is an array, with the value of each of the primitive's vertices. The pass `per-vertex` takes it apart.
    pub is_per_vertex: bool,
    /// For a part of such an array, whose value it is.
    pub vertex: Option<u32>,
    /// Its outermost array has an element for each vertex or primitive, and all are at the same locations.
    pub is_arrayed: bool,
    /// Its struct is declared as a block, which only another block matches.
    pub is_block: bool,
    /// It belongs to a whole patch, and not to one of its control points.
    pub is_patch: bool,
    /// It belongs to a primitive of a mesh, and not to a vertex.
    pub is_per_primitive: bool,
    /// HLSL's name for it, such as `TEXCOORD0`.
    pub semantic: Option<Name>,
    /// The user gave it no location, so it meets the other stage by its semantic.
    pub has_implicit_location: bool,
    /// The struct parameter of a WGSL entry point that it is a member of.
    pub input_struct: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Interpolation {
    pub flat: bool,
    pub linear: bool,
    pub centroid: bool,
    pub sample: bool,
    /// A flat value may come from the first vertex or the last.
    pub either: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub name: Name,
    pub stage: Stage,
    pub function: FunctionId,
    /// Its input and output variables.
    pub interface: Vec<ValueId>,
    /// The globals that its language counts as used, whatever is left of their uses in the code.
    pub static_uses: Vec<ValueId>,
    /// Likewise each sampler with a texture that it samples.
    pub static_samples: Vec<(ValueId, ValueId)>,
    /// Scalar constants, specialization constants among them.
    pub workgroup_size: Option<[ValueId; 3]>,
    pub early_fragment_tests: bool,
    /// The sample mask that it reads has only the samples that passed the early tests.
    pub post_depth_coverage: bool,
    pub depth: DepthPromise,
    pub interlock: Option<Interlock>,
    pub derivative_groups: Option<DerivativeGroups>,
    /// What a tessellation, geometry or mesh stage says of its primitives, each with its number if it has one.
    pub primitive_modes: Vec<(ExecutionMode, Option<u32>)>,
}

/// Which four invocations of a kernel take derivatives together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DerivativeGroups {
    /// Those with consecutive indices.
    Linear,
    /// Those in a square of two by two.
    Quads,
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
    pub fn new(class: StorageClass, ty: TypeId) -> Self {
        Self {
            class,
            ty,
            initializer: None,
            io: Io::default(),
            set: 0,
            binding: None,
            has_implicit_binding: false,
            default_format: None,
            input_attachment: None,
            is_comparison: false,
            is_read_write: false,
            wgsl_type: None,
            min_size: None,
            read_only: false,
            coherence: Coherence::None,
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
            // SPIR-V has no id 0, and `TypeId::VOID` comes next.
            definitions: Table(vec![Definition::Local, Definition::Type(Type::Void)]),
            value_types: Table(vec![TypeId::VOID; 2]),
            names: Table(vec![None; 2]),
            types: types::Interner::default(),
            constants: FxHashMap::default(),
            spec_constants: Vec::new(),
            required_constants: Vec::new(),
            addressed_types: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            entry_points: Vec::new(),
            sources: Arc::new(sources),
        }
    }

    /// Makes room for about this many more ids.
    pub fn reserve(&mut self, ids: usize) {
        self.definitions.0.reserve(ids);
        self.value_types.0.reserve(ids);
        self.names.0.reserve(ids);
        self.constants.reserve((ids / 8).min(1024));
        self.types.reserve(ids.min(28));
    }

    /// One more than the highest id.
    pub fn bound(&self) -> u32 {
        self.definitions.0.len() as u32
    }

    /// A table with `entry` for every id so far.
    pub fn table<T: Copy>(&self, entry: T) -> Table<T> {
        // Unlike `vec!`, this copies in bulk in an unoptimised build script too.
        Table([entry].repeat(self.definitions.0.len()))
    }

    /// The same for what cannot be copied, with no entries yet.
    pub fn empty_table<T: Clone>(&self) -> Table<Option<T>> {
        Table(vec![None; self.definitions.0.len()])
    }

    fn define(&mut self, definition: Definition, ty: TypeId) -> u32 {
        self.definitions.0.push(definition);
        self.value_types.0.push(ty);
        self.names.0.push(None);
        self.bound() - 1
    }

    /// An id for a parameter, a local variable or an instruction's result.
    pub fn new_value(&mut self, ty: TypeId) -> ValueId {
        ValueId(self.define(Definition::Local, ty))
    }

    pub fn new_block(&mut self) -> BlockId {
        BlockId(self.define(Definition::Local, TypeId::VOID))
    }

    pub fn new_function(&mut self) -> FunctionId {
        FunctionId(self.define(Definition::Local, TypeId::VOID))
    }

    pub fn type_of(&self, value: ValueId) -> TypeId {
        self.value_types[value]
    }

    pub fn set_type_of(&mut self, value: ValueId, ty: TypeId) {
        self.value_types[value] = ty;
    }

    pub fn name(&self, id: impl Id) -> Option<&Name> {
        self.names[id].as_ref()
    }

    pub fn set_name(&mut self, id: impl Id, name: Option<Name>) {
        self.names[id] = name;
    }

    pub fn is_local(&self, id: ValueId) -> bool {
        matches!(self.definitions[id], Definition::Local)
    }

    pub fn as_global(&self, id: ValueId) -> Option<&Global> {
        match &self.definitions[id] {
            Definition::Global(global) => Some(global),
            _ => None,
        }
    }

    pub fn global(&self, id: ValueId) -> &Global {
        self.as_global(id).expect("the id of a global")
    }

    pub fn add_global(&mut self, name: Option<Name>, global: Global) -> ValueId {
        let pointer = self.pointer(global.class, global.ty);
        let id = ValueId(self.define(Definition::Global(Box::new(global)), pointer));
        self.set_name(id, name);
        self.globals.push(id);
        id
    }

    /// Edits a global, and keeps its pointer type in step.
    pub fn edit_global(&mut self, id: ValueId, edit: impl FnOnce(&mut Global)) {
        if let Definition::Global(global) = &mut self.definitions[id] {
            edit(global);
            let (class, ty) = (global.class, global.ty);
            self.value_types[id] = self.pointer(class, ty);
        }
    }

    /// An input variable for a built-in. The interface pass joins it with any other for the same one.
    pub fn add_built_in(&mut self, built_in: BuiltIn, ty: TypeId) -> ValueId {
        // That pass leaves these stages alone.
        let kept = self.entry_points.iter().filter(|entry| !entry.stage.is_portable()).flat_map(|it| &it.interface);
        let is_alike = |it: &Global| (it.class, it.ty, it.io.built_in) == (StorageClass::Input, ty, Some(built_in));
        if let Some(known) = kept.copied().find(|&variable| is_alike(self.global(variable))) {
            return known;
        }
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
        for function in &self.functions {
            for block in &function.blocks {
                for inst in &block.insts {
                    if test(inst) {
                        return Some(inst);
                    }
                }
            }
        }
        None
    }

    /// Whether `test` accepts the decorations of an input or output, or those of one of its members.
    pub fn any_io(&self, variable: ValueId, test: impl Fn(&Io) -> bool) -> bool {
        let global = self.global(variable);
        test(&global.io) || self.members(self.innermost(global.ty)).iter().any(|member| test(&member.io))
    }

    /// The first line of an entry point's function that is known.
    pub fn line_of_entry_point(&self, entry: &EntryPoint) -> Line {
        self.functions.iter().find(|function| function.id == entry.function).map(Function::line).unwrap_or_default()
    }

    /// How many invocations a kernel's workgroup has, unless the host can change that.
    pub fn fixed_workgroup_len(&self, entry: &EntryPoint) -> Option<u32> {
        let [x, y, z] = entry.workgroup_size?.map(|len| self.index(len));
        Some(x?.saturating_mul(y?).saturating_mul(z?))
    }

    /// The entry point that starts in `function`, if one does.
    pub fn entry_point_of(&self, function: FunctionId) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|entry| entry.function == function)
    }
}
