//! The column "what must hold" of `expected.tsv`, where equal pixels do not already show it.

use std::collections::BTreeMap;

use shaderx::compiler::model::{
    Dimension, Program, Resource, ResourceKind, Role, SampleType, StorageFormat, Type, WgslFeature,
};
use shaderx::compiler::{Options, ResourceOptions, Target};
use shaderx_tests::gpu::{Readback, Workload, vulkan, webgpu};
use shaderx_tests::render::{self, Agreement};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor, declarations};
use shaderx_tests::verdict;

use crate::{cases, graphics};

/// Some graphics cases as one program, with a partner if they need one.
struct Built {
    shaders: Vec<Shader>,
    program: Program,
}

fn build(names: &[&str]) -> Built {
    build_with(names, &Options::default())
}

fn build_with(names: &[&str], options: &Options) -> Built {
    let paths: Vec<_> = names.iter().map(|name| cases::folder("graphics").join(name)).collect();
    let shaders = match paths.len() {
        1 => graphics::programs(&paths, Flavor::PLAIN).remove(0),
        _ => Shader::compile_all(&paths, Flavor::PLAIN).into_iter().map(Result::unwrap).collect(),
    };
    let program = shader::translate(&shaders, options).unwrap();
    Built { shaders, program }
}

impl Built {
    fn text(&self, target: Target) -> &str {
        shader::text(&self.program.code[0], target).unwrap()
    }

    #[track_caller]
    fn assert_has(&self, target: Target, words: &[&str]) {
        words
            .iter()
            .for_each(|word| assert!(self.text(target).contains(word), "no `{word}` in\n{}", self.text(target)));
    }

    #[track_caller]
    fn assert_lacks(&self, target: Target, words: &[&str]) {
        words.iter().for_each(|word| assert!(!self.text(target).contains(word), "`{word}` in\n{}", self.text(target)));
    }

    /// For what only a setting brings about, which the other tests do not see.
    #[track_caller]
    fn assert_valid_and_drawn_alike(&self) {
        self.assert_valid();
        assert_eq!(render::compare(&self.shaders, &self.program), Ok(Agreement::Marked));
    }

    #[track_caller]
    fn assert_valid(&self) {
        verdict::judge(&[Ok(&self.program.code[0])]).remove(0).into_values().for_each(Result::unwrap);
    }

    fn resource(&self, matches: impl Fn(&Resource) -> bool) -> &Resource {
        self.program.interface.resources.iter().find(|resource| matches(resource)).unwrap()
    }

    fn named(&self, name: &str) -> &Resource {
        self.resource(|resource| resource.name == name)
    }

    fn workload(&self) -> Workload<'_> {
        let spirv: Vec<_> = self.shaders.iter().map(|shader| &shader.spirv[..]).collect();
        Workload::new(&self.program.interface, &render::pipelines(&self.program.interface)[0], &spirv).unwrap()
    }

    fn draw_wgsl(&self) -> Readback {
        webgpu::run(&self.workload(), &self.program).unwrap()
    }
}

fn setting(resource: &str, options: ResourceOptions) -> Options {
    shader::options(|it| it.resources = [(resource.to_owned(), options)].into())
}

fn offsets(resource: &Resource) -> Vec<u32> {
    let ResourceKind::Buffer { ty: Type::Struct(block), .. } = &resource.kind else { panic!("{resource:?}") };
    block.members.iter().map(|member| member.offset).collect()
}

fn view(resource: &Resource) -> (Dimension, SampleType) {
    let ResourceKind::Texture { dimension, sample, .. } = resource.kind else { panic!("{resource:?}") };
    (dimension, sample)
}

#[test]
fn no_declared_binding_moves_and_none_is_given_twice() {
    for shaders in graphics::programs(&cases::all("graphics"), Flavor::PLAIN) {
        let (path, resources) =
            (&shaders[0].path, shader::translate(&shaders, &Options::default()).unwrap().interface.resources);
        let mut taken = BTreeMap::new();
        for resource in &resources {
            for &binding in &resource.wgsl_bindings {
                assert_eq!(taken.insert((resource.set, binding), &resource.name), None, "{}", path.display());
            }
        }
        let declared: Vec<_> = shaders.iter().flat_map(|shader| declarations::read(&shader.spirv)).collect();
        for one in &declared {
            // Of HLSL's colliding registers, only one can stay.
            let name = taken[&(one.set, one.binding)];
            let stays = |other: &declarations::Declaration| {
                (other.set, other.binding) == (one.set, one.binding) && (other.name == *name || other.name.is_empty())
            };
            assert!(declared.iter().any(stays), "{}: {one:?} gave way to `{name}`", path.display());
        }
    }
}

#[test]
fn the_reflection_reports_exactly_the_optional_features_in_use() {
    let optional = BTreeMap::from([
        ("clip_distance.vert", vec![WgslFeature::ClipDistances]),
        ("dual_source.frag", vec![WgslFeature::DualSourceBlending]),
        ("interpolation_kinds.frag", vec![WgslFeature::PrimitiveIndex]),
        ("storage_image_rw.frag", vec![WgslFeature::TextureFormatsTier1, WgslFeature::TextureFormatsTier2]),
        ("subgroups.comp", vec![WgslFeature::Subgroups]),
        ("subgroups_in_a_box.comp", vec![WgslFeature::Subgroups]),
        ("subgroups_in_a_sized_box.comp", vec![WgslFeature::Subgroups]),
    ]);
    for shader in Shader::compile_all(&graphics::drawable(cases::all("graphics")), Flavor::PLAIN).into_iter().flatten()
    {
        let name = cases::name(&shader.path);
        let program = shader::translate(std::slice::from_ref(&shader), &Options::default()).unwrap();
        assert_eq!(
            shader::wgsl(&program.code[0]).unwrap().features,
            optional.get(name).cloned().unwrap_or_default(),
            "{name}"
        );
    }
}

#[test]
fn members_keep_their_bytes() {
    assert_eq!(offsets(build(&["cbuffer_packing.frag.hlsl"]).named("Look")), [0, 4]);
    assert_eq!(offsets(build(&["push_constant_offset.frag"]).resource(|it| it.role == Role::PushConstants)), [16]);
}

#[test]
fn arrays_get_one_wgsl_binding_for_each_element() {
    let built = build(&["combined_sampler_array.frag"]);
    assert_eq!(built.named("layers").wgsl_bindings.len(), 3);
    assert_eq!(built.resource(|it| it.role == Role::SplitSampler).wgsl_bindings.len(), 3);
    assert_eq!(build(&["texture_array_binding.frag"]).named("layers").wgsl_bindings.len(), 3);
}

#[test]
fn draw_bases_are_built_in_on_metal_and_a_uniform_in_wgsl() {
    let built = build(&["base_instance.vert"]);
    built.assert_has(Target::Msl, &["[[base_vertex]]", "[[base_instance]]"]);
    let parameters = built.resource(|it| it.role == Role::DrawParameters);
    assert_eq!((parameters.wgsl_bindings.len(), parameters.msl), (1, None));
}

#[test]
fn the_reflection_says_which_view_to_bind() {
    assert_eq!(view(build(&["texture_1d_array.frag"]).named("ramps")), (Dimension::D2Array, SampleType::Float));
    assert_eq!(view(build(&["texture_1d_lod.frag"]).named("ramp")), (Dimension::D2, SampleType::Float));
    assert_eq!(view(build(&["shadow_and_fetch.frag"]).named("depthMap")), (Dimension::D2, SampleType::Depth));
    assert_eq!(view(build(&["shadow_cmp.frag.hlsl"]).named("occluders")), (Dimension::D2, SampleType::Depth));
}

#[test]
fn a_texture_holds_floats_unless_a_setting_says_otherwise() {
    let plain = ResourceOptions::default();
    for (options, sample) in [
        (plain, SampleType::Float),
        (ResourceOptions { depth: true, ..plain }, SampleType::Depth),
        (ResourceOptions { unfilterable: true, ..plain }, SampleType::UnfilterableFloat),
    ] {
        let built = build_with(&["depth_read_only.frag"], &setting("tex", options));
        assert_eq!(view(built.named("tex")).1, sample);
        built.assert_valid_and_drawn_alike();
    }
}

#[test]
fn a_setting_gives_a_storage_format() {
    let refusal = shader::wgsl(&build(&["storage_image_noformat.frag"]).program.code[0]).unwrap_err().to_string();
    assert!(refusal.split_once("help:").is_some_and(|(_, help)| help.contains("format")), "{refusal}");
    let options = setting("sink", ResourceOptions { format: Some(StorageFormat::Rgba32Float), ..Default::default() });
    build_with(&["storage_image_noformat.frag"], &options).assert_valid_and_drawn_alike();
}

#[test]
fn push_constants_are_a_uniform_buffer_or_immediates() {
    let pair = ["push_constant_ranges.vert", "push_constant_ranges.frag"];
    let uniform = build(&pair);
    let binding = uniform.resource(|it| it.role == Role::PushConstants).wgsl_bindings[0];
    uniform.assert_has(Target::Wgsl, &["var<uniform>", &format!("@binding({binding})")]);
    let immediate = build_with(&pair, &shader::options(|it| it.immediates = true));
    immediate.assert_has(Target::Wgsl, &["var<immediate>"]);
    immediate.assert_valid_and_drawn_alike();
}

#[test]
fn immediates_take_arrays_and_every_layout() {
    build_with(&["push_constant_arrays.frag"], &shader::options(|it| it.immediates = true))
        .assert_valid_and_drawn_alike();
}

#[test]
fn only_metal_has_a_point_size() {
    build(&["point_size.vert"]).assert_has(Target::Msl, &["[[point_size]]"]);
    build_with(&["point_size.vert"], &shader::options(|it| it.drop_point_size = true)).assert_valid_and_drawn_alike();
}

#[test]
fn built_ins_and_qualifiers_reach_both_targets() {
    let invariant = build(&["invariant_position.vert"]);
    invariant.assert_has(Target::Wgsl, &["@invariant"]);
    invariant.assert_has(Target::Msl, &["invariant]]"]);
    build(&["flat_int.vert"]).assert_has(Target::Wgsl, &["@interpolate(flat"]);
    build(&["block_varying.frag"]).assert_has(Target::Msl, &["flat", "center_no_perspective"]);
    build(&["clip_distance.vert"]).assert_has(Target::Msl, &["[[clip_distance]]"]);
    build(&["dual_source.frag"]).assert_has(Target::Msl, &["index(1)"]);
    build(&["early_tests.frag"]).assert_has(Target::Msl, &["[[early_fragment_tests]]"]);
    build(&["point_coord.frag"]).assert_has(Target::Msl, &["[[point_coord]]"]);
    build(&["sample_mask.frag"]).assert_has(Target::Msl, &["[[sample_mask]]"]);
    build(&["shadow_cmp.frag.hlsl"]).assert_has(Target::Msl, &["level(0"]);
}

#[test]
fn what_is_unused_leaves_the_code_but_not_the_reflection() {
    for target in [Target::Wgsl, Target::Msl] {
        build(&["pervertex_unused.vert"]).assert_lacks(target, &["out.point_size", "PointSize", "istance"]);
        build(&["empty_struct.frag.hlsl"]).assert_lacks(target, &["Policy"]);
        let emptied = build(&["empty_struct_value.spvasm"]);
        emptied.assert_lacks(target, &["{\n}"]);
        // Metal's variables start as zero.
        assert!(!emptied.text(target).replace(" = {};", "").contains("{}"), "{}", emptied.text(target));
        build(&["unused_io.frag"]).assert_lacks(target, &["idle", "orphan"]);
        let built = build(&["unused_io.vert"]);
        built.assert_lacks(target, &["spare", "Idle"]);
        built.assert_has(target, &["idle"]);
        assert!(built.named("Idle").active_in.is_empty());
        let inputs = &built.program.interface.entry_points[0].inputs;
        assert_eq!(Vec::from_iter(inputs.iter().map(|input| input.active)), [true, false]);
    }
}

#[test]
fn vertex_inputs_are_listed_by_location_and_name() {
    let inputs = |name| build(&[name]).program.interface.entry_points.remove(0).inputs;
    assert_eq!(inputs("host_vertex_struct.vert").iter().map(|input| input.ty.size()).sum::<u32>(), 28);
    assert_eq!(Vec::from_iter(inputs("matrix_attribute.vert").iter().map(|input| input.location)), [0, 1, 5]);
    let nested = inputs("nested_io.vert.hlsl");
    assert!(
        nested.iter().map(|input| &input.name).zip(["at", "st", "shade"]).all(|(name, end)| name.ends_with(end)),
        "{nested:?}"
    );
}

#[test]
fn specialization_constants_keep_their_ids_and_defaults() {
    let built = build(&["spec_scalar.frag"]);
    let overrides = built.program.interface.overrides.iter().map(|it| (it.id, it.default.unwrap().bits));
    assert_eq!(Vec::from_iter(overrides), [(3, 1), (7, 1.5f32.to_bits().into())]);
    built.assert_has(Target::Msl, &["function_constant(3)", "function_constant(7)"]);

    let sized = build(&["spec_array_size.frag"]).program.interface;
    assert!(sized.overrides.is_empty());
    assert_eq!(Vec::from_iter(sized.constants.iter().map(|it| (&*it.name, it.value.bits))), [("LAMPS", 4)]);
}

#[test]
fn hlsl_stages_link_by_semantic() {
    let pixels = spirv::words(&build(&["semantic_order.vert.hlsl", "semantic_order.frag.hlsl"]).draw_wgsl().colors[&0]);
    let drawn: Vec<_> =
        bytemuck::cast_slice::<_, [f32; 4]>(&pixels).iter().filter(|pixel| **pixel != [0.0; 4]).collect();
    assert!(drawn.len() > 100);
    assert!(
        drawn.iter().all(|pixel| pixel.iter().zip([1.0, 0.0, 0.0, 1.0]).all(|(got, red)| (got - red).abs() < 1e-4))
    );
}

#[test]
fn flip_y_mirrors_the_picture_on_every_path() {
    for name in ["y_flip_early_return.vert", "y_flip_two_paths.vert"] {
        let built = build_with(&[name], &shader::options(|it| it.flip_y = true));
        built.assert_valid();
        let expected = vulkan::run(&built.workload()).unwrap();
        assert!(built.workload().left_a_mark(&expected));
        assert_eq!(built.workload().compare(&expected, &built.draw_wgsl().upside_down()), Ok(()), "{name}");
    }
}
