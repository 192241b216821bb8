struct Body { float3 at; Body* parent; float2x3 turn; }
struct Pointers { Body* bodies; }
[[vk::push_constant]] Pointers roots;
[[vk::binding(0)]] RWStructuredBuffer<float> results;

[shader("compute")] [numthreads(1, 1, 1)]
void read() {
    results[0] = roots.bodies[1].parent->at.y + roots.bodies[1].turn[1][2];
}
