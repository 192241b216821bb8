//! Data that passes between workgroups keeps its meaning from Metal 3.2 on.
//!
//! The judge runs one workgroup after another and has no caches, so the fences are read and not run.

use std::collections::BTreeMap;

use shaderx::compiler::Options;
use shaderx::compiler::model::Program;
use shaderx_tests::msl::{self, Dispatch};
use shaderx_tests::shader;
use shaderx_tests::spirv::Flavor;

use crate::{assert_in_order, bytes_of, checked_msl, translate, translate_validated, words_of};

const BUFFER: &str = "coherent(device) device Data_&";
const FENCE: &str = "memory_order_seq_cst, thread_scope_device)";

fn kernel_with(code: &str, options: &Options) -> Program {
    let header = "#version 460
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 2) in;\n";
    translate_validated("kernel.comp", [header, code].concat(), Flavor { minor: 5, ..Flavor::PLAIN }, options)
}

fn kernel(code: &str) -> Program {
    kernel_with(code, &Options::default())
}

fn run_three_workgroups(program: &Program, len: usize) -> Vec<u32> {
    let buffers = [((0, 0), bytes_of(&vec![0; len]))];
    let mut dispatch = Dispatch::of_program(program, 0, &buffers, &BTreeMap::new()).unwrap();
    dispatch.workgroups = [3, 1, 1];
    words_of(&msl::run(&dispatch).unwrap()[0])
}

#[test]
fn the_last_workgroup_sees_what_all_have_written() {
    let code = "layout(binding = 0) coherent buffer Data { uint done; uint total; vec2 parts[]; };
        shared bool is_last;
        void main() {
            parts[gl_WorkGroupID.x] = vec2(gl_WorkGroupID.x + 1);
            memoryBarrierBuffer();
            barrier();
            if (gl_LocalInvocationIndex == 0) is_last = atomicAdd(done, 1) == gl_NumWorkGroups.x - 1;
            barrier();
            if (is_last) total = uint(parts[0].x + parts[1].x + parts[2].y);
        }";
    let program = kernel(code);
    let order = [BUFFER, "parts_[", FENCE, "threadgroup_barrier", "atomic_fetch_add", FENCE, "parts_[0]"];
    assert_in_order(&program, &order);
    assert_eq!(checked_msl(&program).version, (3, 2));
    assert_eq!(run_three_workgroups(&program, 8)[..2], [3, 6]);

    let program = kernel_with(code, &shader::options(|it| it.argument_buffers = [0].into()));
    assert_in_order(&program, &["coherent(device) device Data_* data_ [[id(0)]]"]);
}

#[test]
fn a_flag_that_is_waited_for_is_read_each_time() {
    for (qualifier, ty, read) in [("coherent", "uint", "atomic_load"), ("volatile", "float", "ready_[")] {
        let program = kernel(&format!(
            "layout(binding = 0) {qualifier} buffer Data {{ {ty} ready[]; }};
            void main() {{
                uint group = gl_WorkGroupID.x;
                if (group > 0) while (ready[group - 1] == 0) {{}}
                ready[group] = 1;
            }}"
        ));
        assert_in_order(&program, &[BUFFER, "while (true)", read, FENCE, "break"]);
        assert!(!run_three_workgroups(&program, 3).contains(&0));
    }
}

#[test]
fn a_plain_flag_after_a_barrier_may_be_read_by_another_workgroup() {
    let program = kernel(
        "layout(binding = 0) coherent buffer Data { uint ready; float message, seen; };
        void main() {
            if (gl_WorkGroupID.x == 0) message = 1.0;
            memoryBarrierBuffer();
            barrier();
            if (gl_WorkGroupID.x == 0) ready = 1;
            else if (ready == 1) { memoryBarrierBuffer(); seen = message; }
        }",
    );
    assert_in_order(&program, &[BUFFER, "message_ =", FENCE, "atomic_store", "atomic_load", FENCE, "message_"]);
    assert_eq!(run_three_workgroups(&program, 3)[2], 1_f32.to_bits());
}

#[test]
fn release_and_acquire_become_fences_of_their_scope() {
    let cases = [
        ("layout(binding = 0) buffer Data { uint ready, message, seen; };", "Device", "Buffer", "device"),
        (
            "layout(binding = 0) buffer Data { uint seen; }; shared uint ready, message;",
            "Workgroup",
            "Shared",
            "threadgroup",
        ),
    ];
    for (declarations, scope, storage, metal_scope) in cases {
        let order = format!("gl_Scope{scope}, gl_StorageSemantics{storage}, gl_Semantics");
        let program = kernel(&format!(
            "{declarations}
            void main() {{
                if (gl_GlobalInvocationID.x == 0) {{ message = 42; atomicStore(ready, 1u, {order}Release); }}
                else if (atomicLoad(ready, {order}Acquire) == 1) seen = message;
            }}"
        ));
        let fence = &format!("thread_scope_{metal_scope})");
        assert_in_order(&program, &["= 42u", fence, "atomic_store", "atomic_load", fence, "message_"]);
        assert_eq!(checked_msl(&program).source.contains(BUFFER), scope == "Device");
    }
}

#[test]
fn a_texture_is_made_coherent_too() {
    let program = kernel(
        "layout(binding = 0) buffer Data { uint done; float seen; };
        layout(binding = 1, r32f) coherent uniform image2D level;
        void main() {
            imageStore(level, ivec2(gl_GlobalInvocationID.xy), vec4(1.0));
            memoryBarrierImage();
            if (atomicAdd(done, 1) == 63) seen = imageLoad(level, ivec2(0)).x;
        }",
    );
    let texture = "texture2d<float, access::read_write, memory_coherence_device>";
    assert_in_order(&program, &[texture, ".write(", "mem_texture", FENCE, "atomic_fetch_add", FENCE, ".read("]);
}

#[test]
fn so_is_what_an_address_leads_to() {
    let program = kernel(
        "layout(buffer_reference) coherent buffer Data { uint ready; float message, seen; };
        layout(push_constant) uniform Roots { Data data; };
        void main() {
            if (gl_WorkGroupID.x == 0) { data.message = 1.0; atomicExchange(data.ready, 1); }
            else if (atomicOr(data.ready, 0) == 1) data.seen = data.message;
        }",
    );
    assert_in_order(
        &program,
        &["<coherent(device) device Data_*>", FENCE, "atomic_exchange", "atomic_fetch_or", FENCE],
    );
}

#[test]
fn hlsl_orders_the_device_with_its_barrier() {
    let source = "
        globallycoherent RWStructuredBuffer<uint> words : register(u0);
        groupshared uint order;
        [numthreads(2, 1, 1)] void main(uint index : SV_GroupIndex, uint3 group : SV_GroupID) {
            words[2 + group.x] = 7;
            DeviceMemoryBarrierWithGroupSync();
            if (index == 0) InterlockedAdd(words[0], 1, order);
            GroupMemoryBarrierWithGroupSync();
            if (order == 2) words[1] = words[2] + words[3] + words[4];
        }";
    let program = translate("last.comp.hlsl", source, &Options::default());
    assert_in_order(&program, &["coherent(device)", FENCE, "threadgroup_barrier", "atomic_fetch_add", FENCE]);
    assert_eq!(run_three_workgroups(&program, 5), [3, 21, 7, 7, 7]);
}

#[test]
fn use_within_a_workgroup_needs_no_later_version() {
    let program = kernel(
        "layout(binding = 0) coherent volatile buffer Data { uint words[4]; };
        void main() {
            uint index = gl_LocalInvocationIndex;
            words[index] = index + 1; memoryBarrierBuffer(); barrier(); words[2 + index] = words[1 - index];
        }",
    );
    assert_in_order(&program, &["atomic_store", "threadgroup_barrier", "atomic_load"]);
    assert_eq!(checked_msl(&program).version, (2, 1));
    assert_eq!(run_three_workgroups(&program, 4), [1, 2, 2, 1]);
}

#[test]
fn a_fence_for_workgroup_memory_stays_in_the_workgroup() {
    let program = kernel(
        "layout(binding = 0) buffer Data { uint total; };
        shared uint count;
        void main() { atomicAdd(count, 1); memoryBarrierShared(); atomicAdd(total, 1); }",
    );
    assert_in_order(&program, &["(mem_flags::mem_threadgroup, memory_order_seq_cst, thread_scope_threadgroup)"]);
}
