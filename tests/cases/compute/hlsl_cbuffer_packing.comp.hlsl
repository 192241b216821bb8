// Members that HLSL packs across and into 16-byte rows, and matrices of both majors.
struct Pair { float a; float2 b; };
[[vk::binding(0)]] cbuffer In {
    float first; float3 wash; float2 st; float3 next; float list[2]; Pair pair;
    row_major float2x3 rows; column_major float2x3 columns; uint pick;
};
[[vk::binding(1)]] RWStructuredBuffer<float> o;

[numthreads(1, 1, 1)]
void main() {
    o[0] = first; o[1] = wash.z; o[2] = st.y; o[3] = next.x; o[4] = list[pick & 1]; o[5] = pair.b.y;
    o[6] = rows[1][2]; o[7] = columns[1][2]; o[8] = mul(rows, wash).y; o[9] = mul(st, columns).z;
}
