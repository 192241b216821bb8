//! Module scope: constants, overrides and variables.

use naga::{AddressSpace, Handle, ImageClass, Span, StorageAccess, TypeInner};
use rustc_hash::FxHashSet;

use super::Lowerer;
use super::types::storage_class;
use crate::compiler::Target;
use crate::compiler::ir::{Constant, Global, Struct, ValueId, Wrapper};
use crate::compiler::model::WgslType;
use crate::layout::Scalar;

/// The id of each override. One that states none gets the lowest that is free.
pub(in crate::compiler::read::wgsl) fn override_ids(module: &naga::Module) -> Vec<u32> {
    let stated: FxHashSet<u32> = module.overrides.iter().filter_map(|(_, it)| it.id.map(u32::from)).collect();
    let mut free = (0..).filter(|id| !stated.contains(id));
    let mut ids = Vec::new();
    for (_, declared) in module.overrides.iter() {
        ids.push(match (declared.id, &declared.name) {
            (Some(id), _) => id.into(),
            (None, Some(_)) => free.next().unwrap_or_default(),
            // It stands for the expression in an array's length, and the host cannot set it.
            (None, None) => 0,
        });
    }
    ids
}

impl Lowerer<'_> {
    /// Expressions here are lowered as they are in a function, and their instructions then become derived constants.
    pub(super) fn module_scope(&mut self) {
        let start = self.b.new_block();
        self.b.start_block(start);
        for (handle, _) in self.source.global_expressions.iter() {
            let value = self.value(handle);
            self.module_values.push(value);
            self.make_constants();
        }
        for (handle, _) in self.source.overrides.iter() {
            self.override_value(handle);
        }
        for (handle, _) in self.source.global_variables.iter() {
            let global = self.global_variable(handle);
            self.globals.push(global);
        }
    }

    fn make_constants(&mut self) {
        for inst in std::mem::take(&mut self.b.function.blocks[0].insts) {
            self.b.derive_constant(inst);
        }
    }

    /// The value of an expression at module scope.
    pub(super) fn module_value(&self, expression: Handle<naga::Expression>) -> ValueId {
        self.module_values[expression.index()]
    }

    pub(super) fn override_value(&mut self, handle: Handle<naga::Override>) -> ValueId {
        if let Some(value) = self.overrides[handle.index()] {
            return value;
        }
        let declared = &self.source.overrides[handle];
        let (id, ty) = (self.override_ids[handle.index()], self.ty(declared.ty));
        let default = declared.init.map(|init| self.module_value(init));
        let value = match (default, &declared.name) {
            (Some(length), None) => length,
            (Some(default), Some(_)) => match self.b.bits(default) {
                Some(default) => self.b.add_spec_constant(ty, Constant::Override { id, default }),
                None => self.override_with_computed_default(id, default, declared.name.as_deref()),
            },
            (None, _) => {
                // One, so that it can be a length.
                let default = u64::from(self.b.numeric(ty).0 != Scalar::Bool);
                let required = self.b.add_spec_constant(ty, Constant::Override { id, default });
                self.b.required_constants.push(required);
                required
            }
        };
        if let Some(name) = &declared.name {
            self.b.set_name(value, Some(name.as_str().into()));
        }
        self.overrides[handle.index()] = Some(value);
        value
    }

    /// What the host has set, or else `default`.
    fn override_with_computed_default(&mut self, id: u32, default: ValueId, name: Option<&str>) -> ValueId {
        let (ty, boolean) = (self.b.type_of(default), self.b.scalar(Scalar::Bool));
        // If the linker fixes the override, this is the value that it reports.
        let reported = self.b.default_value(default).unwrap_or(0);
        let given = self.b.add_spec_constant(ty, Constant::Override { id, default: reported });
        self.b.set_name(given, name.map(Into::into));
        let is_set = self.b.add_spec_constant(boolean, Constant::IsSet(given));
        let value = self.b.select(is_set, given, default);
        self.make_constants();
        value
    }

    /// The length of an array or a workgroup. Metal can compute the length of an array from overrides with short
    /// arithmetic. Any other size that is computed is needed at build time, so it must have a value then.
    pub(super) fn size(&mut self, value: ValueId, is_of_array: bool, span: Span) -> ValueId {
        let is_computed = matches!(self.b.as_constant(value), Some(Constant::Derived(_)));
        let is_needed_now = is_computed && !(is_of_array && self.b.is_short_arithmetic(value));
        if self.b.default_length(value).is_some() && !(is_needed_now && self.depends_on_required(value)) {
            return value;
        }
        self.go_to(span);
        if self.metal_refusal.is_none() {
            let feature = "a size that has no positive default in plain integer arithmetic";
            let help = "make it an override of its own, with a literal default or none";
            self.metal_refusal = Some(self.b.refuse(self.b.line, feature, Target::Msl, help));
        }
        self.b.uint(1)
    }

    /// Whether a constant has no value until the host sets an override.
    fn depends_on_required(&self, value: ValueId) -> bool {
        let mut unset: FxHashSet<ValueId> = self.b.required_constants.iter().copied().collect();
        for &constant in &self.b.spec_constants {
            if let Some(Constant::Derived(inst)) = self.b.as_constant(constant)
                && inst.args.iter().any(|operand| unset.contains(operand))
            {
                unset.insert(constant);
            }
        }
        unset.contains(&value)
    }

    fn global_variable(&mut self, handle: Handle<naga::GlobalVariable>) -> ValueId {
        let variable = &self.source.global_variables[handle];
        let name = variable.name.as_deref().unwrap_or_default();
        let mut global = Global::new(storage_class(variable.space), self.ty(variable.ty));
        self.go_to(self.source.global_variables.get_span(handle));
        global.line = self.b.line;
        if let Some(binding) = &variable.binding {
            (global.set, global.binding) = (binding.group, Some(binding.binding));
        }
        match variable.space {
            AddressSpace::Private | AddressSpace::WorkGroup | AddressSpace::Function => {
                global.initializer = Some(match variable.init {
                    Some(init) => self.module_value(init),
                    None => self.b.zero(global.ty),
                });
            }
            AddressSpace::Storage { access } => global.read_only = !access.contains(StorageAccess::STORE),
            AddressSpace::Handle | AddressSpace::Uniform | AddressSpace::Immediate => {}
            AddressSpace::TaskPayload => self.refuse("a task payload"),
            AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => self.refuse("a ray payload"),
        }
        if global.is_resource() {
            self.describe_resource(variable.ty, &mut global);
        }
        if self.is_wrapped(variable) {
            let members = vec![self.member("value", global.ty, 0)];
            let block = Struct::new(format!("{name}_buffer").into(), members);
            global.ty = self.b.intern_struct(Struct { wrapper: Some(Wrapper::Buffer), ..block });
        }
        self.b.add_global(Some(name.into()), global)
    }

    /// Whether a buffer is put in a struct, which every buffer of the IR must be.
    pub(super) fn is_wrapped(&self, variable: &naga::GlobalVariable) -> bool {
        matches!(variable.space, AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Immediate)
            && !matches!(
                self.source.types[variable.ty].inner,
                TypeInner::Struct { .. } | TypeInner::BindingArray { .. }
            )
    }

    /// Adds what a resource's type says of its binding, and the IR's type does not.
    fn describe_resource(&self, ty: Handle<naga::Type>, global: &mut Global) {
        match self.source.types[ty].inner {
            TypeInner::BindingArray { base, .. } => self.describe_resource(base, global),
            TypeInner::Sampler { comparison } => global.is_comparison = comparison,
            TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } => {
                global.read_only = !access.contains(StorageAccess::STORE);
                global.is_read_write = access.contains(StorageAccess::LOAD | StorageAccess::STORE);
                global.wgsl_type = access.contains(StorageAccess::ATOMIC).then_some(WgslType::AtomicTexture);
            }
            TypeInner::Image { class: ImageClass::External, .. } => global.wgsl_type = Some(WgslType::ExternalTexture),
            TypeInner::AccelerationStructure { .. } => global.wgsl_type = Some(WgslType::AccelerationStructure),
            // This counts one element of a runtime-sized array.
            ref inner if global.is_buffer() => global.min_size = inner.try_size(self.source.to_ctx()),
            _ => {}
        }
    }
}
