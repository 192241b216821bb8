//! Entry points and their execution modes.

use rspirv::spirv::{Decoration, ExecutionMode};

use super::{Encoder, Section, numbers};
use crate::compiler::ir::{BuiltIn, DepthPromise, DerivativeGroups, EntryPoint, Id, Interlock, Module, Op, ValueId};
use crate::compiler::lists::{CollectVec, sort_unique};
use crate::compiler::model::Stage;
use crate::compiler::spirv::stages;
use crate::compiler::spirv::words::of_string;

/// Whether a workgroup size that constants set is written as the built-in `WorkgroupSize`, which every device
/// takes. A module has only one of those, for all of its kernels.
pub(crate) fn size_is_built_in(module: &Module) -> bool {
    let sizes: Vec<[ValueId; 3]> = module.entry_points.iter().filter_map(|entry| entry.workgroup_size).collect_vec();
    let [size] = sizes[..] else { return false };
    size.iter().all(|&len| module.shape(len).0 == module.shape(size[0]).0)
}

impl Encoder {
    /// Before version 1.4 an entry point lists only its inputs and outputs.
    pub(super) fn entry_point(&mut self, entry: &EntryPoint, minor_version: u32, start: &mut Section) {
        let model = stages::model_of(entry.stage);
        let mut variables = entry.interface.clone();
        let is_listed = |id: ValueId| self.module.as_global(id).is_some_and(|it| minor_version >= 4 || it.is_io());
        for function in self.module.reachable(entry.function) {
            function.visit(|inst| variables.extend(inst.args.iter().filter(|&&arg| is_listed(arg))));
        }
        sort_unique(&mut variables);
        let function = entry.function.number();
        start.put(Op::EntryPoint, &[&[model as u32, function], &of_string(&entry.name), &numbers(&variables)]);
        for mode in plain_modes(&self.module, entry) {
            self.modes.put(Op::ExecutionMode, &[&[function, mode as u32]]);
        }
        for (mode, number) in &entry.primitive_modes {
            self.modes.put(Op::ExecutionMode, &[&[function, *mode as u32], number.as_slice()]);
        }
        if let Some(size) = entry.workgroup_size {
            self.workgroup_size(function, size);
        }
    }

    fn workgroup_size(&mut self, function: u32, size: [ValueId; 3]) {
        if let [Some(x), Some(y), Some(z)] = size.map(|len| self.module.index(len)) {
            return self.modes.put(Op::ExecutionMode, &[&[function, ExecutionMode::LocalSize as u32, x, y, z]]);
        }
        let lengths = self.declare_values(&size);
        if !size_is_built_in(&self.module) {
            return self.modes.put(Op::ExecutionModeId, &[&[function, ExecutionMode::LocalSizeId as u32], &lengths]);
        }
        let scalar = self.module.shape(size[0]).0;
        let (ty, id) = (self.module.vector(scalar, 3), self.spare_id());
        let ty = self.declare_type(ty);
        self.declarations.put(Op::SpecConstantComposite, &[&[ty, id], &lengths]);
        self.decorate(&[id], Decoration::BuiltIn, Some(&[BuiltIn::WorkgroupSize as u32]));
        // The built-in wins over this, which some tools want all the same.
        self.modes.put(Op::ExecutionMode, &[&[function, ExecutionMode::LocalSize as u32, 1, 1, 1]]);
    }
}

/// The modes that have no operand.
fn plain_modes(module: &Module, entry: &EntryPoint) -> Vec<ExecutionMode> {
    use ExecutionMode::*;
    let writes = |built_in| entry.interface.iter().any(|&it| module.global(it).io.built_in == Some(built_in));
    let modes = [
        (OriginUpperLeft, entry.stage == Stage::Fragment),
        (EarlyFragmentTests, entry.early_fragment_tests),
        (PostDepthCoverage, entry.post_depth_coverage),
        (DepthReplacing, writes(BuiltIn::FragDepth)),
        (DepthGreater, entry.depth == DepthPromise::Greater),
        (DepthLess, entry.depth == DepthPromise::Less),
        (StencilRefReplacingEXT, writes(BuiltIn::FragStencilRefEXT)),
        (PixelInterlockOrderedEXT, entry.interlock == Some(Interlock::Pixel)),
        (SampleInterlockOrderedEXT, entry.interlock == Some(Interlock::Sample)),
        (DerivativeGroupLinearKHR, entry.derivative_groups == Some(DerivativeGroups::Linear)),
        (DerivativeGroupQuadsKHR, entry.derivative_groups == Some(DerivativeGroups::Quads)),
    ];
    modes.into_iter().filter(|&(_, is_set)| is_set).map(|(mode, _)| mode).collect_vec()
}
