// Depth from the sun. It reads the vertex buffers of `surface`, without their normals.
struct Camera { float4x4 clipFromWorld; float4 planes[6]; };
struct Sun { float4x4 clipFromWorld; float3 direction; };
struct Object { float4x4 worldFromLocal; float3 color; float radius; };
struct Pose { float4x4 joints[4]; };

ConstantBuffer<Camera> camera : register(b0, space0);
ConstantBuffer<Sun> sun : register(b1, space0);

StructuredBuffer<Object> objects : register(t0, space1);
// What the camera does not see still casts a shadow. This is here so that the set is that of `surface`.
StructuredBuffer<uint> visible : register(t1, space1);
ConstantBuffer<Pose> pose : register(b2, space1);

[shader("vertex")]
float4 main(
    float3 position : POSITION,
#ifdef SKINNED
    uint4 joints : BLENDINDICES,
    float4 weights : BLENDWEIGHT,
#endif
    uint instance : SV_InstanceID
) : SV_Position {
    float4 local = float4(position, 1.0);
#ifdef SKINNED
    local = mul(weights.x * pose.joints[joints.x] + weights.y * pose.joints[joints.y], local);
#endif
    return mul(sun.clipFromWorld, mul(objects[instance].worldFromLocal, local));
}
