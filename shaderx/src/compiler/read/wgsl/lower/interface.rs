//! Entry points. Each argument and result, or each member of one, becomes an input or output variable.

use naga::valid::FunctionInfo;
use naga::{Binding, ConservativeDepth, EarlyDepthTest, Handle, Sampling, ShaderStage, Span, TypeInner};

use super::{Lowerer, static_uses};
use crate::compiler::Diagnostic;
use crate::compiler::ir::{
    BuiltIn, DepthPromise, EntryPoint, Function, Global, Interpolation, Io, Length, StorageClass, Type, ValueId,
};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;

/// A value that enters or leaves a stage.
struct Varying<'a> {
    name: Option<&'a str>,
    ty: Handle<naga::Type>,
    binding: &'a Binding,
}

impl<'a> Lowerer<'a> {
    pub(super) fn entry_point(
        &mut self,
        entry: &'a naga::EntryPoint,
        info: &'a FunctionInfo,
    ) -> Result<(), Diagnostic> {
        let function = &entry.function;
        self.go_to(first_span(function));
        let stage = self.stage(entry.stage)?;
        let void = self.b.intern(Type::Void);
        let id = self.b.new_function();
        self.start_function(Function::empty(id, void), function, info);
        let mut interface = self.read_inputs(function, stage);
        let mut outputs = Vec::new();
        if let Some(result) = &function.result {
            for output in self.varyings(None, result.ty, result.binding.as_ref()) {
                outputs.push(self.declare_varying(&output, stage, StorageClass::Output));
            }
        }
        interface.extend(&outputs);
        self.body.outputs = Some(outputs);
        self.finish_function(function);

        let mut static_uses = interface.clone();
        static_uses.extend(static_uses::of(self.source, function).iter().map(|global| self.globals[global.index()]));
        let samples = info.sampling_set.iter();
        let static_samples =
            samples.map(|it| (self.globals[it.sampler.index()], self.globals[it.image.index()])).collect_vec();
        let workgroup_size = if stage == Stage::Compute { Some(self.workgroup_size(entry)) } else { None };
        let (early_fragment_tests, depth) = match entry.early_depth_test {
            None => (false, DepthPromise::Any),
            Some(EarlyDepthTest::Force) => (true, DepthPromise::Any),
            Some(EarlyDepthTest::Allow { conservative }) => match conservative {
                ConservativeDepth::GreaterEqual => (false, DepthPromise::Greater),
                ConservativeDepth::LessEqual => (false, DepthPromise::Less),
                ConservativeDepth::Unchanged => (false, DepthPromise::Any),
            },
        };
        self.b.entry_points.push(EntryPoint {
            name: entry.name.as_str().into(),
            stage,
            function: id,
            interface,
            static_uses,
            static_samples,
            workgroup_size,
            early_fragment_tests,
            post_depth_coverage: false,
            derivative_groups: None,
            primitive_modes: Vec::new(),
            depth,
            interlock: None,
        });
        Ok(())
    }

    fn stage(&self, stage: ShaderStage) -> Result<Stage, Diagnostic> {
        let feature = match stage {
            ShaderStage::Vertex => return Ok(Stage::Vertex),
            ShaderStage::Fragment => return Ok(Stage::Fragment),
            ShaderStage::Compute => return Ok(Stage::Compute),
            ShaderStage::Task => "the task stage",
            ShaderStage::Mesh => "the mesh stage",
            ShaderStage::RayGeneration | ShaderStage::Miss | ShaderStage::AnyHit | ShaderStage::ClosestHit => {
                "a stage of a ray tracing pipeline"
            }
        };
        Err(self.b.refuse_everywhere(self.b.line, feature, "do the work in a vertex, fragment or compute shader"))
    }

    fn workgroup_size(&mut self, entry: &naga::EntryPoint) -> [ValueId; 3] {
        std::array::from_fn(|axis| match entry.workgroup_size_overrides.and_then(|sizes| sizes[axis]) {
            Some(size) => self.size(self.module_value(size), false, self.source.global_expressions.get_span(size)),
            None => self.b.uint(entry.workgroup_size[axis]),
        })
    }

    /// An argument or result itself if it has a binding, and else its members.
    fn varyings(&self, name: Option<&'a str>, ty: Handle<naga::Type>, own: Option<&'a Binding>) -> Vec<Varying<'a>> {
        let mut varyings = Vec::new();
        if let Some(binding) = own {
            varyings.push(Varying { name, ty, binding });
        } else if let TypeInner::Struct { members, .. } = &self.source.types[ty].inner {
            for member in members {
                let binding = member.binding.as_ref().expect("naga's validator wants a binding on each member");
                varyings.push(Varying { name: member.name.as_deref(), ty: member.ty, binding });
            }
        }
        varyings
    }

    /// Gives the arguments their values, and returns the input variables.
    fn read_inputs(&mut self, function: &'a naga::Function, stage: Stage) -> Vec<ValueId> {
        let mut variables = Vec::new();
        for argument in &function.arguments {
            let mut parts = Vec::new();
            for input in self.varyings(argument.name.as_deref(), argument.ty, argument.binding.as_ref()) {
                let variable = self.declare_varying(&input, stage, StorageClass::Input);
                if argument.binding.is_none() {
                    let name = self.source.types[argument.ty].name.as_deref();
                    self.b.edit_global(variable, |global| global.io.input_struct = name.map(Into::into));
                }
                variables.push(variable);
                let pointer = self.varying_pointer(variable);
                parts.push(self.b.load(pointer));
            }
            let ty = self.ty(argument.ty);
            let value = self.b.construct(ty, &parts);
            if argument.binding.is_none() {
                self.b.set_name(value, argument.name.as_deref().map(Into::into));
            }
            self.body.arguments.push(value);
        }
        variables
    }

    pub(super) fn write_outputs(&mut self, outputs: &[ValueId], result: ValueId) {
        let is_struct = matches!(self.b.kind(result), Type::Struct(_));
        for (index, &variable) in (0..).zip(outputs) {
            let value = if is_struct { self.b.extract(result, index) } else { result };
            let pointer = self.varying_pointer(variable);
            self.b.store(pointer, value);
        }
    }

    /// WGSL's sample mask is the first word of SPIR-V's.
    fn varying_pointer(&mut self, variable: ValueId) -> ValueId {
        let is_mask = self.b.global(variable).io.built_in == Some(BuiltIn::SampleMask);
        if is_mask { self.b.chain_at(variable, &[0]) } else { variable }
    }

    fn declare_varying(&mut self, varying: &Varying<'_>, stage: Stage, class: StorageClass) -> ValueId {
        let mut ty = self.ty(varying.ty);
        let mut io = Io::default();
        match *varying.binding {
            Binding::BuiltIn(built_in) => {
                io.built_in = translate_built_in(built_in, class);
                if io.built_in.is_none() {
                    self.refuse(&format!("the built-in {built_in:?}"));
                }
                io.invariant = class == StorageClass::Output && built_in == naga::BuiltIn::Position { invariant: true };
                let is_integer = matches!(self.b.ty(ty), Type::Numeric(scalar, _) if scalar.is_integer());
                io.interpolation.flat = is_integer && (stage, class) == (Stage::Fragment, StorageClass::Input);
            }
            Binding::Location { location, interpolation, sampling, blend_src, per_primitive } => {
                (io.location, io.blend_source) = (Some(location), blend_src);
                io.is_per_vertex = interpolation == Some(naga::Interpolation::PerVertex);
                if per_primitive {
                    self.refuse("an input for each primitive");
                }
                let is_interpolated = matches!(
                    (stage, class),
                    (Stage::Vertex, StorageClass::Output) | (Stage::Fragment, StorageClass::Input)
                );
                if is_interpolated {
                    io.interpolation = Interpolation {
                        flat: interpolation == Some(naga::Interpolation::Flat),
                        linear: interpolation == Some(naga::Interpolation::Linear),
                        centroid: sampling == Some(Sampling::Centroid),
                        sample: sampling == Some(Sampling::Sample),
                        either: sampling == Some(Sampling::Either),
                    };
                }
            }
        }
        if io.built_in == Some(BuiltIn::SampleMask) {
            ty = self.b.intern(Type::Array { element: ty, len: Length::Fixed(1), stride: None });
        }
        let global = Global { io, line: self.b.line, ..Global::new(class, ty) };
        self.b.add_global(varying.name.map(Into::into), global)
    }
}

/// naga keeps no span for an entry point, but does for its arguments and statements.
fn first_span(function: &naga::Function) -> Span {
    let arguments = function.expressions.iter().map(|(handle, _)| function.expressions.get_span(handle));
    let statements = function.body.span_iter().map(|(_, span)| *span);
    arguments.take(function.arguments.len()).chain(statements).find(Span::is_defined).unwrap_or(Span::UNDEFINED)
}

fn translate_built_in(built_in: naga::BuiltIn, class: StorageClass) -> Option<BuiltIn> {
    use naga::BuiltIn::*;
    Some(match built_in {
        Position { .. } if class == StorageClass::Input => BuiltIn::FragCoord,
        Position { .. } => BuiltIn::Position,
        PrimitiveIndex => BuiltIn::PrimitiveId,
        ViewIndex => BuiltIn::ViewIndex,
        BaseInstance => BuiltIn::BaseInstance,
        BaseVertex => BuiltIn::BaseVertex,
        ClipDistances => BuiltIn::ClipDistance,
        CullDistance => BuiltIn::CullDistance,
        InstanceIndex => BuiltIn::InstanceIndex,
        PointSize => BuiltIn::PointSize,
        VertexIndex => BuiltIn::VertexIndex,
        DrawIndex => BuiltIn::DrawIndex,
        FragDepth => BuiltIn::FragDepth,
        PointCoord => BuiltIn::PointCoord,
        FrontFacing => BuiltIn::FrontFacing,
        Barycentric { perspective: true } => BuiltIn::BaryCoordKHR,
        Barycentric { perspective: false } => BuiltIn::BaryCoordNoPerspKHR,
        SampleIndex => BuiltIn::SampleId,
        SampleMask => BuiltIn::SampleMask,
        GlobalInvocationId => BuiltIn::GlobalInvocationId,
        LocalInvocationId => BuiltIn::LocalInvocationId,
        LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        WorkGroupId => BuiltIn::WorkgroupId,
        NumWorkGroups => BuiltIn::NumWorkgroups,
        NumSubgroups => BuiltIn::NumSubgroups,
        SubgroupId => BuiltIn::SubgroupId,
        SubgroupSize => BuiltIn::SubgroupSize,
        SubgroupInvocationId => BuiltIn::SubgroupLocalInvocationId,
        // WGSL has no name for the first, and the rest belong to stages that are refused.
        WorkGroupSize | MeshTaskSize | CullPrimitive | PointIndex | LineIndices | TriangleIndices | VertexCount
        | Vertices | PrimitiveCount | Primitives | RayInvocationId | NumRayInvocations | InstanceCustomData
        | GeometryIndex | WorldRayOrigin | WorldRayDirection | ObjectRayOrigin | ObjectRayDirection | RayTmin
        | RayTCurrentMax | ObjectToWorld | WorldToObject | HitKind | HitBarycentrics => return None,
    })
}
