//! The names of types, and the declarations of structs.

use std::rc::Rc;

use super::{Dialect, Field, Printer};
use crate::compiler::ir::{Qualifier, Type, TypeId};
use crate::compiler::lists::CollectVec;
use crate::layout::{Layout, round_up};

impl<D: Dialect> Printer<'_, D> {
    pub fn type_name(&mut self, ty: TypeId) -> Rc<str> {
        if let Some(name) = &self.type_names[ty] {
            return name.clone();
        }
        let name: Rc<str> = match self.module.ty(ty) {
            Type::Numeric(scalar, len) => D::numeric_name(self, scalar, len),
            Type::Struct(_) => self.declare_struct(ty),
            _ => D::type_name(self, ty, Qualifier::Plain),
        }
        .into();
        self.type_names[ty] = Some(name.clone());
        name
    }

    pub fn qualified_name(&mut self, ty: TypeId, qualifier: Qualifier) -> String {
        match qualifier {
            Qualifier::Plain | Qualifier::Broadcast => self.type_name(ty).to_string(),
            Qualifier::Packed | Qualifier::Atomic => D::type_name(self, ty, qualifier),
        }
    }

    /// Declares a struct, and checks that the target's rule gives it the offsets that it must have.
    pub fn declare_struct(&mut self, ty: TypeId) -> String {
        let (module, rule) = (self.module, self.context.capabilities.layout_rule);
        let types = module.members(ty).iter().map(|it| self.qualified_name(it.ty, it.qualifier)).collect_vec();
        let mut names = self.names.for_members();
        if D::SYNTAX.members_hide_names {
            for word in types.iter().flat_map(|ty| ty.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')) {
                names.reserve(word);
            }
        }
        let mut placed = rule.structure();
        let mut fields = Vec::new();
        let mut end = 0;
        for (member, ty) in module.members(ty).iter().zip(types) {
            let (offset, layout) = (member.offset.unwrap_or(0), module.layout(rule, member.ty, member.qualifier));
            let gap = if round_up(end, layout.align) == offset { 0 } else { offset.saturating_sub(end) };
            placed.push(Layout { size: gap, align: 1 });
            if placed.push(layout) != offset {
                self.refuse(
                    &format!("the offset of `{}`", member.name),
                    "this is a fault in shaderx: please report it",
                );
            }
            end = offset.saturating_add(layout.size);
            fields.push(Field { name: names.global(&member.name), ty, gap, offset, layout });
        }
        let name = self.names.global(&module.structure(ty).name);
        let declaration = D::declare_struct(self, &name, &fields, module.layout(rule, ty, Qualifier::Plain));
        self.structs.push_str(&declaration);
        self.member_names.insert(ty, fields.into_iter().map(|field| field.name).collect_vec());
        name
    }
}
