import weights;
struct Params { float scale; RWStructuredBuffer<float> values; }
ParameterBlock<Params> params;

[shader("compute")] [numthreads(8, 1, 1)]
void blur(uint3 id : SV_DispatchThreadID) { params.values[id.x] *= params.scale * WEIGHT; }
