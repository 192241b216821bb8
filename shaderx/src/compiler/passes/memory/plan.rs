//! Finds the storage type that puts a declared type's bytes in their places.

use super::paths::Accesses;
use super::{BlockRules, Config, placed_member};
use crate::compiler::ir::{Length, Member, Module, Name, Qualifier, Struct, Table, Type, TypeId};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::layout::{Layout, Major, Rule, Scalar, round_up};

/// What arrays and structs are aligned to under [`BlockRules::AlignedTo16`].
const UNIFORM_ALIGN: u32 = 16;

/// How values of one type are stored at one place.
#[derive(Clone)]
pub(super) struct Plan {
    pub value: TypeId,
    pub storage: TypeId,
    pub qualifier: Qualifier,
    pub shape: Shape,
}

#[derive(Clone)]
pub(super) enum Shape {
    /// As they are.
    Direct,
    Atomic,
    /// Booleans, as bytes that are 0 or 1.
    Bytes,
    /// An array, a matrix or a vector, as an array of its parts. Each may be in a padding struct.
    Array {
        element: Box<Plan>,
        is_wrapped: bool,
    },
    /// A row-major matrix, as its transpose.
    Transposed(Box<Plan>),
    /// Part by part, each with its member's index. A part with none is spread over the same struct.
    Fields(Vec<(Option<u32>, Plan)>),
}

impl Plan {
    fn direct(ty: TypeId, qualifier: Qualifier) -> Self {
        Self { value: ty, storage: ty, qualifier, shape: Shape::Direct }
    }

    pub fn is_natural(&self) -> bool {
        matches!(self.shape, Shape::Direct) && self.qualifier == Qualifier::Plain
    }

    /// Where a struct's member is in the storage type.
    pub fn stored_index(&self, member: u32) -> u32 {
        match &self.shape {
            Shape::Fields(fields) => fields[member as usize].0.unwrap_or(member),
            _ => member,
        }
    }
}

/// What a stored type must keep within.
#[derive(Clone, Copy)]
struct Slot {
    align: u32,
    size: u32,
}

impl Slot {
    /// The slot of `size` bytes that lies `offset` further on, or that repeats every `offset` bytes.
    fn at(self, offset: u32, size: u32) -> Self {
        Self { align: self.align.min(1 << offset.trailing_zeros().min(31)), size }
    }

    fn holds(self, layout: Layout) -> bool {
        layout.align <= self.align && (layout.size <= self.size || self.size > 1 << 31)
    }
}

pub(super) struct Planner<'a> {
    pub module: &'a mut Module,
    /// The natural type of each declared one.
    pub natural: &'a Table<TypeId>,
    pub rule: Rule,
    pub config: &'a Config,
    pub block_rules: BlockRules,
    pub accesses: &'a Accesses,
    /// The members that lead here.
    pub path: Vec<u32>,
}

impl Planner<'_> {
    /// `None` if the target has no type with this layout.
    pub fn plan(&mut self, ty: TypeId, size: u32, align: u32) -> Option<Plan> {
        self.any(ty, None, Slot { align, size })
    }

    /// A struct that holds one stored value.
    pub fn wrapper(&mut self, plan: &Plan, size: Option<u32>) -> TypeId {
        let members = vec![self.member("value".into(), plan, 0)];
        self.module.intern_struct(Struct { size, ..Struct::new("Padded".into(), members) })
    }

    fn value_type(&self, declared: TypeId) -> TypeId {
        self.natural.get(declared).copied().unwrap_or(declared)
    }

    /// Whether a store writes what is here, or a component of it if it is a vector or a matrix.
    fn is_stored(&self) -> bool {
        self.accesses.stored.iter().any(|stored| self.path.starts_with(stored))
    }

    /// A vector of three is stored as one of four.
    fn would_write_padding(&self, vector_len: u32) -> bool {
        vector_len == 3 && self.is_stored()
    }

    fn has_padding(&self, structure: TypeId) -> bool {
        let size = |ty: TypeId, qualifier: Qualifier| self.module.layout(self.rule, ty, qualifier).size;
        let members = self.module.members(structure).iter();
        members.map(|member| size(member.ty, member.qualifier)).sum::<u32>() < size(structure, Qualifier::Plain)
    }

    fn layout(&self, plan: &Plan) -> Layout {
        self.module.layout(self.rule, plan.storage, plan.qualifier)
    }

    fn any(&mut self, ty: TypeId, member: Option<&Member>, slot: Slot) -> Option<Plan> {
        let plan = match self.module.ty(ty) {
            Type::Numeric(..) => self.numeric(ty, slot)?,
            Type::Matrix { scalar, columns, rows } => match member.map(|member| (member.major, member.matrix_stride)) {
                Some((Major::Row, stride)) => {
                    let transposed = self.module.matrix(scalar, rows, columns);
                    let inner = self.matrix(transposed, stride, slot)?;
                    Plan {
                        value: ty,
                        storage: inner.storage,
                        qualifier: inner.qualifier,
                        shape: Shape::Transposed(inner.into()),
                    }
                }
                other => self.matrix(ty, other.and_then(|(_, stride)| stride), slot)?,
            },
            Type::Array { element, len, stride } => {
                let stride = stride?;
                let element = self.any(element, member, slot.at(stride, stride))?;
                self.array(self.value_type(ty), element, len, stride)?
            }
            _ => self.structure(ty, slot)?,
        };
        slot.holds(self.layout(&plan)).then_some(plan)
    }

    fn numeric(&mut self, ty: TypeId, slot: Slot) -> Option<Plan> {
        let (scalar, len) = self.module.numeric(ty);
        let is_atomic = self.accesses.atomic.contains(&self.path);
        if len == 1 && is_atomic && self.config.has_atomic_types {
            return Some(Plan { shape: Shape::Atomic, ..Plan::direct(ty, Qualifier::Atomic) });
        }
        if scalar == Scalar::Bool && !self.config.has_workgroup_booleans {
            let storage = self.module.vector(Scalar::U8, len);
            return Some(Plan { storage, shape: Shape::Bytes, ..Plan::direct(ty, Qualifier::Plain) });
        }
        // A component of a vector has no address, so an atomic one must be in an array.
        if len == 1 || !is_atomic && !self.would_write_padding(len) && slot.holds(self.rule.vector(scalar, len)) {
            return Some(Plan::direct(ty, Qualifier::Plain));
        }
        if self.config.has_packed_vectors && !is_atomic && scalar.size() < 8 {
            return Some(Plan::direct(ty, Qualifier::Packed));
        }
        let component = self.numeric(self.module.element(ty, 0), slot)?;
        self.array(ty, component, Length::Fixed(len), scalar.size())
    }

    fn matrix(&mut self, ty: TypeId, stride: Option<u32>, slot: Slot) -> Option<Plan> {
        let (natural, columns) = (self.module.layout(self.rule, ty, Qualifier::Plain), self.module.part_count(ty)?);
        let stride = stride.unwrap_or(natural.size / columns);
        let rows = self.module.numeric(self.module.element(ty, 0)).1;
        if stride * columns == natural.size && slot.holds(natural) && !self.would_write_padding(rows) {
            return Some(Plan::direct(ty, Qualifier::Plain));
        }
        let column = self.numeric(self.module.element(ty, 0), slot.at(stride, stride))?;
        self.array(ty, column, Length::Fixed(columns), stride)
    }

    fn array(&mut self, value: TypeId, mut element: Plan, len: Length, stride: u32) -> Option<Plan> {
        if self.block_rules == BlockRules::WithoutArrays {
            return self.unrolled(value, &element, stride);
        }
        if self.block_rules == BlockRules::AlignedTo16 && !stride.is_multiple_of(UNIFORM_ALIGN) {
            return None;
        }
        let is_tight = self.rule.array_stride(self.layout(&element)) == stride;
        let is_wrapped = !is_tight && !matches!(self.module.ty(element.storage), Type::Struct(_));
        let (mut stored, mut qualifier) = (element.storage, element.qualifier);
        if is_wrapped {
            (stored, qualifier) = (self.wrapper(&element, Some(stride)), Qualifier::Plain);
        } else if !is_tight {
            stored = self
                .module
                .intern_struct(Struct { size: Some(stride), ..Struct::clone(self.module.structure(stored)) });
            element = self.by_fields(element, stored);
        }
        let storage = self.module.intern(Type::Array { element: stored, len, stride: Some(stride) });
        if storage == value && element.is_natural() {
            return Some(Plan::direct(value, Qualifier::Plain));
        }
        Some(Plan { value, storage, qualifier, shape: Shape::Array { element: element.into(), is_wrapped } })
    }

    /// A struct with a member for each element.
    fn unrolled(&mut self, value: TypeId, element: &Plan, stride: u32) -> Option<Plan> {
        let indices = 0..self.module.part_count(value)?;
        let member = |index| self.member(format!("at{index}").into(), element, index * stride);
        let members = indices.clone().map(member).collect_vec();
        let storage = self.module.intern_struct(Struct::new("Elements".into(), members));
        let shape = Shape::Fields(indices.map(|index| (Some(index), element.clone())).collect_vec());
        Some(Plan { value, storage, qualifier: Qualifier::Plain, shape })
    }

    /// The plan of a struct, for a storage type that differs from its own in tail padding alone.
    fn by_fields(&self, plan: Plan, storage: TypeId) -> Plan {
        let direct = |(index, member): (u32, &Member)| (Some(index), Plan::direct(member.ty, Qualifier::Plain));
        let shape = match plan.shape {
            Shape::Direct => Shape::Fields((0..).zip(self.module.members(storage)).map(direct).collect_vec()),
            fields => fields,
        };
        Plan { storage, shape, ..plan }
    }

    fn member(&self, name: Name, plan: &Plan, offset: u32) -> Member {
        Member { qualifier: plan.qualifier, ..placed_member(self.module, self.rule, name, plan.storage, offset) }
    }

    /// A struct's size is a multiple of its alignment, so one that is too large may fit with less.
    fn structure(&mut self, ty: TypeId, mut slot: Slot) -> Option<Plan> {
        loop {
            let plan = self.fields(ty, slot)?;
            let layout = self.layout(&plan);
            if slot.holds(layout) || layout.align == 1 {
                return Some(plan);
            }
            slot.align = layout.align / 2;
        }
    }

    fn fields(&mut self, ty: TypeId, slot: Slot) -> Option<Plan> {
        let declared = self.module.structure(ty).clone();
        let mut order = (0..declared.members.len()).collect_vec();
        sort_by_key(&mut order, |&index| declared.members[index].offset);
        let (mut members, mut fields) = (Vec::new(), Vec::new());
        for (position, &index) in order.iter().enumerate() {
            let member = &declared.members[index];
            let next = order.get(position + 1).and_then(|&next| declared.members[next].offset);
            let offset = member.offset?;
            self.path.push(index as u32);
            let plan =
                self.any(member.ty, Some(member), slot.at(offset, next.unwrap_or(slot.size).checked_sub(offset)?));
            self.path.pop();
            let field = match plan {
                Some(plan)
                    if self.block_rules == BlockRules::AlignedTo16 && !self.suits_uniform(&plan, offset, next) =>
                {
                    return None;
                }
                Some(plan) => {
                    members.push(self.member(member.name.clone(), &plan, offset));
                    (Some(members.len() as u32 - 1), plan)
                }
                None => (None, self.spread(member, offset, &mut members)?),
            };
            fields.push((index, field));
        }
        sort_by_key(&mut fields, |&(index, _)| index);
        let (value, storage) =
            (self.value_type(ty), self.module.intern_struct(Struct::new(declared.name.clone(), members)));
        if storage == value
            && !(self.is_stored() && self.has_padding(storage))
            && fields.iter().all(|(index, (stored, plan))| *stored == Some(*index as u32) && plan.is_natural())
        {
            return Some(Plan::direct(value, Qualifier::Plain));
        }
        let shape = Shape::Fields(fields.into_iter().map(|(_, field)| field).collect_vec());
        Some(Plan { value, storage, qualifier: Qualifier::Plain, shape })
    }

    fn suits_uniform(&self, plan: &Plan, offset: u32, next: Option<u32>) -> bool {
        let end = offset + round_up(self.layout(plan).size, UNIFORM_ALIGN);
        !matches!(self.module.ty(plan.storage), Type::Array { .. } | Type::Struct(_))
            || offset.is_multiple_of(UNIFORM_ALIGN) && next.is_none_or(|next| next >= end)
    }

    /// A misaligned vector where it cannot be an array, as one member for each component.
    fn spread(&mut self, vector: &Member, offset: u32, members: &mut Vec<Member>) -> Option<Plan> {
        let (Type::Numeric(scalar, len @ 2..), BlockRules::AlignedTo16) = (self.module.ty(vector.ty), self.block_rules)
        else {
            return None;
        };
        let component = |(index, letter): (u32, char)| {
            let plan = Plan::direct(self.module.element(vector.ty, 0), Qualifier::Plain);
            members.push(self.member(
                format!("{}_{letter}", vector.name).into(),
                &plan,
                offset + index * scalar.size(),
            ));
            (Some(members.len() as u32 - 1), plan)
        };
        let shape = Shape::Fields((0..len).zip(['x', 'y', 'z', 'w']).map(component).collect_vec());
        Some(Plan { shape, ..Plan::direct(vector.ty, Qualifier::Plain) })
    }
}
