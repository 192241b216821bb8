//! Data that passes between workgroups is refused. The same qualifiers within one workgroup are not.

use crate::sources::kernel;

const BETWEEN: &str = "between workgroups";

#[test]
fn data_between_workgroups_is_refused() {
    let exchanges = [
        // The last workgroup to finish adds up what all have written.
        "layout(binding = 2) coherent buffer Partial { uint done; uint sums[]; };
        shared bool is_last;
        void main() {
            sums[gl_WorkGroupID.x] = 1u;
            memoryBarrierBuffer();
            barrier();
            if (gl_LocalInvocationIndex == 0u) is_last = atomicAdd(done, 1u) == gl_NumWorkGroups.x - 1u;
            barrier();
            if (is_last) result[0] = sums[0]; // here
        }",
        // The same in functions, with an early return, one array and no qualifier.
        "layout(binding = 2) buffer Partial { uint words[]; };
        void publish() { words[1u + gl_WorkGroupID.x] = 1u; memoryBarrier(); barrier(); }
        void arrive(out uint count) { count = atomicAdd(words[0], 1u); }
        uint collect() {
            return words[1]; // here
        }
        void main() {
            uint count;
            publish();
            arrive(count);
            if (count != 7u) return;
            result[0] = collect();
        }",
        // Each workgroup waits for the one before it.
        "layout(binding = 2) coherent buffer Sums { uint sums[]; };
        layout(binding = 3) buffer Flags { uint flags[]; };
        void wait(uint group) { while (atomicOr(flags[group], 0u) == 0u) {} }
        void main() {
            uint group = gl_WorkGroupID.x;
            wait(group);
            sums[group + 1u] = sums[group] + 1u; // here
            atomicExchange(flags[group + 1u], 1u);
        }",
        "layout(binding = 2) buffer Box { uint ready; uint message; };
        void main() {
            if (gl_WorkGroupID.x == 0u) {
                message = 42u;
                atomicStore(ready, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
            } else {
                uint seen = atomicLoad(ready, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
                result[0] = seen * message; // here
            }
        }",
        "layout(binding = 2) coherent buffer Box { uint ready; uint message; };
        void main() {
            if (gl_WorkGroupID.x == 0u) { message = 42u; memoryBarrierBuffer(); ready = 1u; }
            else if (ready == 1u) { memoryBarrierBuffer(); result[0] = message; } // here
        }",
        "layout(binding = 2) coherent buffer Box { uint ready; };
        void main() {
            if (gl_WorkGroupID.x == 0u) ready = 1u;
            while (ready == 0u) {} // here
            result[0] = 1u;
        }",
        "layout(binding = 2) volatile buffer Box { uint ready; };
        void main() {
            if (gl_WorkGroupID.x == 0u) ready = 1u;
            uint tries = 0u;
            while (ready == 0u && tries < 1000u) tries++; // here
            result[0] = tries;
        }",
        "layout(binding = 2) buffer Counter { uint done; };
        layout(binding = 3, r32f) coherent uniform image2D level;
        shared uint order;
        void main() {
            imageStore(level, ivec2(gl_GlobalInvocationID.xy), vec4(1.0));
            memoryBarrierImage();
            barrier();
            if (gl_LocalInvocationIndex == 0u) order = atomicAdd(done, 1u);
            barrier();
            if (order == 63u) result[0] = uint(imageLoad(level, ivec2(0)).x); // here
        }",
    ];
    for code in exchanges {
        kernel(4, code).assert_refused(BETWEEN);
    }
}

#[test]
fn acquire_and_release_without_a_barrier_are_refused() {
    let code = "shared uint ready, message;
        void main() {
            if (gl_LocalInvocationIndex == 0u) {
                message = 42u;
                atomicStore(ready, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
            } else if (atomicLoad(ready, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire) == 1u) {
                result[0] = message; // here
            }
        }";
    kernel(4, code).assert_refused("acquire and release");
}

#[test]
fn use_within_one_workgroup_keeps_working() {
    let start = "layout(binding = 1) coherent volatile buffer Own { uint count; uint scratch[4]; uint items[4]; };";
    let uses = [
        (
            "scratch[id] = given[0] + id; memoryBarrierBuffer(); barrier(); items[id] = scratch[3u - id];",
            [0, 5, 6, 7, 8, 8, 7, 6, 5],
        ),
        // An atomic finds room for what the workgroup has made.
        (
            "scratch[id] = given[0] + id; memoryBarrierBuffer(); barrier();
            if (id == 0u) first = atomicAdd(count, 4u);
            barrier();
            items[first + id] = scratch[3u - id];",
            [4, 5, 6, 7, 8, 8, 7, 6, 5],
        ),
        (
            "uint slot = atomicAdd(count, 1u); scratch[slot] = 1u; memoryBarrier(); barrier(); items[slot] = scratch[0];",
            [4, 1, 1, 1, 1, 1, 1, 1, 1],
        ),
        (
            "if (id == 0u) count = 2u;
            memoryBarrierBuffer(); barrier();
            uint rounds = count;
            for (uint i = 0u; i < rounds; i++) scratch[id] += 3u;",
            [2, 6, 6, 6, 6, 0, 0, 0, 0],
        ),
    ];
    for (body, expected) in uses {
        let code = format!("{start}\nshared uint first;\nvoid main() {{ uint id = gl_LocalInvocationIndex; {body} }}");
        kernel(4, &code).assert_gives(&[5], &expected);
    }
}

#[test]
fn a_qualifier_on_an_invocations_own_data_is_harmless() {
    let code = "layout(binding = 2) coherent buffer Lives { uint lives[]; };
        layout(binding = 3) coherent buffer Places { uint alive; uint places[]; };
        void main() {
            uint id = gl_GlobalInvocationID.x;
            if (lives[id] > 0u) places[id] += 1u;
            lives[id] -= 1u;
            result[atomicAdd(alive, 1u)] = id;
        }";
    kernel(4, code).valid();
}
