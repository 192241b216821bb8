//! Entry points and their execution modes.

use rspirv::spirv::{ExecutionMode, ExecutionModel};

use super::operands::Operands;
use super::{Entity, Parser, Result};
use crate::compiler::ir::{
    Constant, DepthPromise, DerivativeGroups, EntryPoint, Function, FunctionId, Global, Interlock, Op, StorageClass,
    Type, ValueId,
};
use crate::compiler::model::Stage;
use crate::compiler::spirv::stages;

impl Parser<'_> {
    fn declared_function(&self, id: u32) -> Result<FunctionId> {
        match self.declared(id)? {
            Entity::Function(function) => Ok(function),
            _ => Err(self.invalid("an entry point is not a function")),
        }
    }

    pub(super) fn entry_point_part(&mut self, op: Op, words: &[u32]) -> Result<()> {
        let [first, second, ref rest @ ..] = *words else { return Err(self.invalid("an entry point is cut short")) };
        if op != Op::EntryPoint {
            return self.execution_mode(self.declared_function(first)?, second, rest, op == Op::ExecutionModeId);
        }
        let function = self.declared_function(second)?;
        self.line = self.module.functions.iter().find(|f| f.id == function).map(Function::line).unwrap_or_default();
        let model =
            ExecutionModel::from_u32(first).ok_or_else(|| self.invalid("an entry point has an unknown stage"))?;
        let Some(stage) = stages::stage_of(model) else {
            return Err(self.refuse(
                &format!("the {model:?} stage"),
                "use a stage of Vulkan's core, or of a KHR or EXT extension",
            ));
        };
        let mut operands = Operands(rest);
        let name = operands.string().into();
        let mut interface = operands.0.iter().map(|&id| self.declared_value(id)).collect::<Result<Vec<ValueId>>>()?;
        interface.retain(|&id| self.module.as_global(id).is_some_and(Global::is_io));
        for &variable in &interface {
            if self.is_arrayed(stage, variable) {
                self.module.edit_global(variable, |global| global.io.is_arrayed = true);
            }
        }
        let workgroup_size =
            self.workgroup_size.filter(|_| stage.has_workgroups()).map(|size| self.parts_of_size(size));
        self.module.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            interface,
            static_uses: Vec::new(),
            static_samples: Vec::new(),
            workgroup_size: workgroup_size.transpose()?,
            early_fragment_tests: false,
            post_depth_coverage: false,
            depth: DepthPromise::Any,
            interlock: None,
            derivative_groups: None,
            primitive_modes: Vec::new(),
        });
        Ok(())
    }

    fn is_arrayed(&self, stage: Stage, variable: ValueId) -> bool {
        let global = self.module.global(variable);
        let has_several_vertices = match global.class {
            StorageClass::Input => {
                matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry)
            }
            _ => matches!(stage, Stage::TessellationControl | Stage::Mesh),
        };
        has_several_vertices
            && matches!(self.module.ty(global.ty), Type::Array { .. })
            && !self.module.any_io(variable, |io| io.is_patch)
    }

    fn parts_of_size(&self, size: ValueId) -> Result<[ValueId; 3]> {
        let parts = match self.module.as_constant(size) {
            Some(Constant::Composite(parts)) => &parts[..],
            Some(Constant::Derived(inst)) if inst.op == Op::CompositeConstruct => &inst.args,
            _ => &[],
        };
        parts.try_into().map_err(|_| self.invalid("the workgroup size is not three constants"))
    }

    fn execution_mode(&mut self, function: FunctionId, mode: u32, operands: &[u32], by_id: bool) -> Result<()> {
        use ExecutionMode::*;
        let mode = ExecutionMode::from_u32(mode).ok_or_else(|| self.invalid("it has an unknown execution mode"))?;
        let size = match (mode, operands) {
            _ if is_about_primitives(mode) => None,
            (LocalSizeId, &[x, y, z]) if by_id => {
                Some([self.declared_value(x)?, self.declared_value(y)?, self.declared_value(z)?])
            }
            (LocalSize, &[x, y, z]) => Some([x, y, z].map(|len| self.module.uint(len))),
            (EarlyFragmentTests | PostDepthCoverage | DepthGreater | DepthLess, _) => None,
            (PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT, _) => None,
            (SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT, _) => None,
            (DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR, _) => None,
            // These are the targets' own behaviour, or promises that they have no use for.
            (OriginUpperLeft | DepthReplacing | DepthUnchanged | StencilRefReplacingEXT | LocalSizeHint, _) => None,
            (PixelCenterInteger | OriginLowerLeft, _) => {
                let help = "that is OpenGL's convention; compile the GLSL source with the setting `glsl = \"opengl\"`";
                return Err(self.refuse(&format!("the execution mode {mode:?}"), help));
            }
            _ => {
                return Err(
                    self.refuse(&format!("the execution mode {mode:?}"), "remove the qualifier that asks for it")
                );
            }
        };
        for entry in self.module.entry_points.iter_mut().filter(|entry| entry.function == function) {
            // A constant that is decorated as the workgroup size wins over the mode.
            entry.workgroup_size = entry.workgroup_size.or(size);
            match mode {
                EarlyFragmentTests => entry.early_fragment_tests = true,
                PostDepthCoverage => (entry.early_fragment_tests, entry.post_depth_coverage) = (true, true),
                PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => entry.interlock = Some(Interlock::Pixel),
                SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => entry.interlock = Some(Interlock::Sample),
                DerivativeGroupQuadsKHR if entry.stage.has_workgroups() => {
                    entry.derivative_groups = Some(DerivativeGroups::Quads);
                }
                DerivativeGroupLinearKHR if entry.stage.has_workgroups() => {
                    entry.derivative_groups = Some(DerivativeGroups::Linear);
                }
                _ if is_about_primitives(mode) => entry.primitive_modes.push((mode, operands.first().copied())),
                DepthGreater => entry.depth = DepthPromise::Greater,
                DepthLess => entry.depth = DepthPromise::Less,
                _ => {}
            }
        }
        Ok(())
    }
}

#[rustfmt::skip]
fn is_about_primitives(mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    matches!(
        mode,
        Invocations | InputPoints | InputLines | InputLinesAdjacency | Triangles | InputTrianglesAdjacency | Quads
            | Isolines | SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd | VertexOrderCw | VertexOrderCcw
            | PointMode | OutputVertices | OutputPoints | OutputLineStrip | OutputTriangleStrip | OutputLinesEXT
            | OutputTrianglesEXT | OutputPrimitivesEXT
    )
}
