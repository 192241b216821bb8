//! Ray queries and ordered fragments. The judge has no scene and no order, so most of their code is checked and read.

use shaderx::compiler::model::{MslSlot, Program, ResourceKind};
use shaderx::compiler::{Options, Target};
use shaderx_tests::shader;
use shaderx_tests::spirv::Flavor;

use crate::{assert_in_order, assert_refuses, checked_msl, only_metal, run, translate, translate_validated};

const RAYS: &str = "#version 460
    #extension GL_EXT_ray_query : require
    #extension GL_EXT_ray_flags_primitive_culling : require
    layout(binding = 0) buffer Data { uint flags; uint chosen; float sum; };
    layout(binding = 1) uniform accelerationStructureEXT scenes[2];
    #define START(query, scene, flags, mask) rayQueryInitializeEXT(query, scene, flags, mask, vec3(1), 2., vec3(3), 4.)
";

fn compile(name: &str, text: String, options: &Options) -> Program {
    translate_validated(name, text, Flavor { minor: 5, ..Flavor::PLAIN }, options)
}

fn trace(code: &str) -> Program {
    compile("rays.comp", [RAYS, code].concat(), &Options::default())
}

fn in_argument_buffer() -> Options {
    shader::options(|it| it.argument_buffers = [0].into())
}

#[test]
fn a_ray_gets_its_flags_and_eight_bits_of_its_mask() {
    let program = trace(
        "void main() {
            rayQueryEXT query;
            START(query, scenes[1], gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsCullFrontFacingTrianglesEXT, 0x1f0);
            START(query, scenes[0], flags, chosen);
        }",
    );
    let expected = [
        "scenes_1_ [[buffer(2)]]",
        "params_;\n    params_.accept_any_intersection(true);\n    params_.set_triangle_cull_mode(raytracing::triangle_cull_mode::front);\n    query",
        "ray(float3(1.0f), float3(3.0f), 2.0f, 4.0f), scenes_1_, 240u, params_)",
        "& 512u) != 0u) {",
        "geometry_cull_mode::bounding_box",
        "& 255u",
    ];
    assert_in_order(&program, &expected);
    assert_eq!(checked_msl(&program).version, (2, 4));
    assert_refuses(&program, Target::Wgsl, "a ray query cannot be translated to WGSL");
}

#[test]
fn a_query_is_read_before_it_moves_on() {
    let code = "
        bool advance(rayQueryEXT query) { return rayQueryProceedEXT(query); }
        void main() {
            rayQueryEXT queries[2];
            START(queries[chosen], scenes[chosen], 0, 255);
            rayQueryProceedEXT(queries[0]);
            float first = rayQueryGetIntersectionTEXT(queries[0], false);
            rayQueryConfirmIntersectionEXT(queries[0]);
            int primitive = rayQueryGetIntersectionPrimitiveIndexEXT(queries[0], true);
            advance(queries[0]);
            sum = first + primitive;
        }";
    for options in [Options::default(), in_argument_buffer()] {
        let program = compile("rays.comp", [RAYS, code].concat(), &options);
        let calls = [
            "reset(",
            "next()",
            "candidate_triangle_distance()",
            "commit_triangle",
            "committed_primitive_id()",
            "advance",
        ];
        assert_in_order(&program, &calls);
    }
}

#[test]
fn each_property_has_its_getter() {
    let of_hits = [
        ("InstanceCustomIndex", "", "user_instance_id"),
        ("InstanceId", "", "instance_id"),
        ("GeometryIndex", "", "geometry_id"),
        ("PrimitiveIndex", "", "primitive_id"),
        ("Barycentrics", ".x", "triangle_barycentric_coord"),
        ("FrontFace", "", "triangle_front_facing"),
        ("ObjectRayOrigin", ".x", "ray_origin"),
        ("ObjectRayDirection", ".x", "ray_direction"),
        ("ObjectToWorld", "[3].z", "object_to_world_transform"),
        ("WorldToObject", "[3].z", "world_to_object_transform"),
    ];
    let mut properties = [
        ("RayTMinEXT(query)", "get_ray_min_distance()"),
        ("WorldRayOriginEXT(query).x", "get_world_space_ray_origin()"),
        ("WorldRayDirectionEXT(query).x", "get_world_space_ray_direction()"),
        ("IntersectionTEXT(query, true)", "get_committed_distance()"),
        ("IntersectionTypeEXT(query, true)", "uint(query_.get_committed_intersection_type())"),
        (
            "IntersectionTypeEXT(query, false)",
            "candidate_intersection_type() == raytracing::intersection_type::bounding_box",
        ),
        ("IntersectionCandidateAABBOpaqueEXT(query)", "!query_.is_candidate_non_opaque_bounding_box()"),
    ]
    .map(|(call, getter)| (call.to_owned(), getter.to_owned()))
    .to_vec();
    for (is_committed, hit) in [(false, "candidate"), (true, "committed")] {
        properties.extend(of_hits.map(|(name, part, getter)| {
            (format!("Intersection{name}EXT(query, {is_committed}){part}"), format!("_{hit}_{getter}()"))
        }));
    }
    let reads: Vec<String> = properties.iter().map(|(call, _)| format!("sum += float(rayQueryGet{call});")).collect();
    let program =
        trace(&format!("void main() {{ rayQueryEXT query; START(query, scenes[0], 0, 1); {} }}", reads.concat()));
    assert_in_order(&program, &properties.iter().map(|(_, getter)| getter.as_str()).collect::<Vec<_>>());
}

#[test]
fn an_unused_acceleration_structure_keeps_its_slots_and_stops_no_target() {
    let program = trace("void main() { sum = 1.0; }");
    let scenes = &program.interface.resources[1];
    assert_eq!((&scenes.kind, scenes.msl), (&ResourceKind::AccelerationStructure, Some(MslSlot::Buffer(1))));
    assert!(!shader::text(&program.code[0], Target::Wgsl).unwrap().contains("scenes"));
}

#[test]
fn slang_traces_rays_inline() {
    let source = "
        RaytracingAccelerationStructure scene;
        RWStructuredBuffer<float> distances;
        [shader(\"compute\")] [numthreads(1, 1, 1)]
        void trace() {
            RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
            query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, RayDesc(float3(0), 0.1, float3(1), 9.0));
            query.Proceed();
            distances[0] = query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : -1.0;
        }";
    let program = translate("rays.slang", source, &shader::options(|it| it.targets = [Target::Msl].into()));
    assert_in_order(&program, &["forced_opacity::opaque", "reset(", "next()", "get_committed_distance()"]);
}

#[test]
fn wgsl_reads_the_same_hit_as_glsl() {
    let wgsl = "enable wgpu_ray_query;
        @group(0) @binding(0) var<storage, read_write> hits: array<array<f32, 8>>;
        @group(0) @binding(1) var scene: acceleration_structure;
        @compute @workgroup_size(16) fn main(@builtin(local_invocation_index) id: u32) {
            var query: ray_query;
            rayQueryInitialize(&query, scene, RayDesc(0, id, 2.0, 4.0, vec3(1.0), vec3(3.0)));
            while rayQueryProceed(&query) {}
            let hit = rayQueryGetCommittedIntersection(&query);
            hits[id] = array(
                f32(hit.kind), hit.t, f32(hit.instance_custom_data + 4 * hit.instance_index + 16 * hit.sbt_record_offset),
                f32(hit.geometry_index + 4 * hit.primitive_index), hit.object_to_world[3].y, hit.world_to_object[1].z,
                hit.barycentrics.y, f32(hit.front_face));
        }";
    let glsl = "#version 460
        #extension GL_EXT_ray_query : require
        #define HIT(property) rayQueryGetIntersection##property##EXT(query, true)
        layout(local_size_x = 16) in;
        layout(binding = 0) buffer Hits { float hits[][8]; };
        layout(binding = 1) uniform accelerationStructureEXT scene;
        void main() {
            uint id = gl_LocalInvocationIndex;
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, 0, id, vec3(1), 2.0, vec3(3), 4.0);
            while (rayQueryProceedEXT(query)) {}
            if (HIT(Type) == 0) return;
            hits[id] = float[](
                HIT(Type), HIT(T), HIT(InstanceCustomIndex) + 4 * HIT(InstanceId),
                HIT(GeometryIndex) + 4 * HIT(PrimitiveIndex), HIT(ObjectToWorld)[3].y, HIT(WorldToObject)[1].z, 0, 0);
            if (HIT(Type) == 1) { hits[id][6] = HIT(Barycentrics).y; hits[id][7] = float(HIT(FrontFace)); }
        }";
    let programs = [translate("hit.wgsl", wgsl, &only_metal()), compile("hit.comp", glsl.to_owned(), &only_metal())];
    let [from_wgsl, from_glsl] = programs.map(|program| run(&program, &[(0, 0, &[0; 128])], &[]));
    assert_eq!(from_wgsl, from_glsl);
    assert!(from_wgsl.chunks(8).any(|hit| hit[0] == 1_f32.to_bits()), "no ray hits a triangle");
}

fn interlocked(mode: &str, options: &Options) -> Program {
    let text = format!(
        "#version 450
        #extension GL_ARB_fragment_shader_interlock : require
        layout({mode}_interlock_ordered) in;
        layout(binding = 0) readonly buffer Steps {{ uint steps[4]; }} fixed_;
        layout(binding = 1) buffer Totals {{ uint totals[4]; }} shared_;
        layout(binding = 2, r32ui) writeonly uniform uimage2D canvas;
        void main() {{
            beginInvocationInterlockARB();
            shared_.totals[gl_SampleID] += fixed_.steps[0];
            imageStore(canvas, ivec2(gl_FragCoord.xy), uvec4(shared_.totals[0]));
            endInvocationInterlockARB();
        }}"
    );
    compile("ordered.frag", text, options)
}

#[test]
fn interlock_orders_what_can_be_written() {
    for options in [Options::default(), in_argument_buffer()] {
        let program = interlocked("sample", &options);
        let ordered = checked_msl(&program).source.lines().filter(|line| line.contains("raster_order_group(0)"));
        let mut names: Vec<_> = ordered.filter_map(|line| line.split(" [[").next()?.rsplit(' ').next()).collect();
        names.sort_unstable();
        assert_eq!(names, ["canvas_", "shared_"]);
    }
    assert_refuses(&interlocked("pixel", &Options::default()), Target::Msl, "runs for each sample");
}

#[test]
fn an_atomic_store_to_a_texture_takes_its_value_first() {
    let source = "#version 450
        #extension GL_KHR_memory_scope_semantics : require
        layout(local_size_x = 1) in;
        layout(binding = 0, r32ui) uniform uimage2D counts;
        void main() { imageAtomicStore(counts, ivec2(1, 2), 7u, gl_ScopeDevice, 0, 0); }";
    let program = translate("store.comp", source, &Options::default());
    assert!(checked_msl(&program).source.contains("counts_.atomic_store(uint4(7u), uint2("));
}
