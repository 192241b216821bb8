//! Gives the types in a buffer the offsets that the source's rules ask for, `u32` for `bool`, and their initial values.
//!
//! ```text
//! cbuffer { float a; float3 b; }    Slang's compiler: a at 0, b at 16    ->    as DXC: a at 0, b at 4
//! ```

use rustc_hash::FxHashMap;

use super::initial_values::Value;
use crate::compiler::ir::{Member, Module, Struct, Type, TypeId};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::job::Packing;
use crate::compiler::read::slang::facts::Field;
use crate::layout::{Layout, Major, Rule, Scalar, round_up};

/// The bytes of one of Direct3D's registers.
const REGISTER: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    base: Rule,
    /// A vector may start at any multiple of its scalar, if it then stays within one register.
    packs_vectors: bool,
    /// The next member may start in the padding after a struct, array or matrix.
    fills_padding: bool,
}

impl Rules {
    pub fn new(packing: Packing, is_uniform: bool, is_hlsl: bool) -> Self {
        let base = match (packing, is_uniform) {
            (Packing::Vulkan | Packing::Direct3d, true) => Rule::Std140,
            (Packing::Vulkan, false) => Rule::Std430,
            (Packing::Direct3d, false) | (Packing::Scalar, _) => Rule::Scalar,
        };
        let fills_padding = packing == Packing::Direct3d && is_uniform;
        Self { base, packs_vectors: base != Rule::Scalar && (is_hlsl || fills_padding), fills_padding }
    }
}

pub(super) struct Placer<'a> {
    pub module: &'a mut Module,
    /// `None` keeps the compiler's layout, but for the offsets that the user wrote.
    pub rules: Option<Rules>,
    pub initial_values: &'a FxHashMap<u32, Value>,
}

/// A type in its place. The layout means nothing without rules.
struct Placed {
    ty: TypeId,
    layout: Layout,
    matrix_stride: Option<u32>,
}

impl Placer<'_> {
    pub fn block(&mut self, block: TypeId, contents: &Field) -> TypeId {
        self.place(block, Major::Column, contents).ty
    }

    /// `major` is that of the member that holds it.
    fn place(&mut self, ty: TypeId, major: Major, field: &Field) -> Placed {
        let Rules { base, fills_padding, .. } = self.rules.unwrap_or(Rules::new(Packing::Scalar, false, false));
        match self.module.ty(ty) {
            Type::Numeric(scalar, len) => {
                let scalar = if field.is_bool { Scalar::U32 } else { scalar };
                Placed { ty: self.module.vector(scalar, len), layout: base.vector(scalar, len), matrix_stride: None }
            }
            Type::Matrix { scalar, columns, rows } => {
                let (mut layout, stride) =
                    (base.matrix(scalar, columns, rows, major), base.matrix_stride(scalar, columns, rows, major));
                if fills_padding {
                    layout.size -= stride - major.vectors(columns, rows).1 * scalar.size();
                }
                Placed { ty, layout, matrix_stride: Some(stride) }
            }
            Type::Array { element, len, stride: compiled } => {
                let element = self.place(element, major, field);
                let stride = base.array_stride(element.layout);
                let mut layout = base.array(element.layout, self.module.part_count(ty).unwrap_or(1));
                if fills_padding {
                    layout.size -= stride - element.layout.size;
                }
                let stride = if self.rules.is_some() { Some(stride) } else { compiled };
                Placed { ty: self.module.intern(Type::Array { element: element.ty, len, stride }), layout, ..element }
            }
            Type::Struct(_) => self.place_struct(ty, field),
            _ => Placed { ty, layout: Layout { size: 0, align: 1 }, matrix_stride: None },
        }
    }

    fn place_struct(&mut self, ty: TypeId, field: &Field) -> Placed {
        let mut structure = Struct::clone(self.module.structure(ty));
        let (is_wrapper, plain) = (structure.wrapper.is_some(), Field::default());
        let (mut end, mut align) = (0, 1);
        for member in &mut structure.members {
            let own = field.fields.iter().find(|own| *own.name == *member.name).unwrap_or(&plain);
            let placed = self.place(member.ty, member.major, if is_wrapper { field } else { own });
            member.ty = placed.ty;
            if let Some(rules) = self.rules {
                (member.offset, member.matrix_stride) =
                    (Some(self.next_offset(rules, end, &placed)), placed.matrix_stride);
            }
            member.offset = own.offset.or(member.offset);
            if let Some(value) = own.initial.and_then(|index| self.initial_values.get(&index)) {
                member.initial = Some(value.bytes(self.module, member).into());
            }
            end = end.max(member.offset.unwrap_or(0).saturating_add(placed.layout.size));
            align = align.max(placed.layout.align);
        }
        let (base, fills_padding) = self.rules.map_or((Rule::Scalar, false), |rules| (rules.base, rules.fills_padding));
        if base == Rule::Std140 {
            align = align.max(REGISTER);
        }
        let layout = Layout { size: if fills_padding { end } else { round_up(end, align) }, align };
        Placed { ty: self.module.intern_struct(structure), layout, matrix_stride: None }
    }

    fn next_offset(&self, rules: Rules, end: u32, placed: &Placed) -> u32 {
        let Layout { size, align } = placed.layout;
        match self.module.ty(placed.ty) {
            Type::Numeric(scalar, 2..) if rules.packs_vectors && (scalar.size() <= 4 || rules.fills_padding) => {
                let offset = round_up(end, scalar.size());
                if offset % REGISTER + size > REGISTER { round_up(offset, REGISTER) } else { offset }
            }
            _ => round_up(end, align),
        }
    }
}

/// A block of these members. Those that have no offset follow the others.
pub(super) fn with_more_members(module: &mut Module, block: Struct, rules: Rules) -> TypeId {
    let keep = |member: &Member| Field { name: member.name.to_string(), offset: member.offset, ..Field::default() };
    let contents = Field { fields: block.members.iter().map(keep).collect_vec(), ..Field::default() };
    let ty = module.intern_struct(block);
    Placer { module, rules: Some(rules), initial_values: &FxHashMap::default() }.block(ty, &contents)
}
