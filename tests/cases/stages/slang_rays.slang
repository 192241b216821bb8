struct Payload { float4 color; };
RaytracingAccelerationStructure scene;
[format("rgba8")] RWTexture2D<float4> picture;

[shader("raygeneration")]
void start() {
    RayDesc ray = { float3(DispatchRaysIndex().xy, -1), 0, float3(0, 0, 1), 9 };
    Payload payload = { float4(0) };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    picture[DispatchRaysIndex().xy] = payload.color;
}

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
    payload.color = float4(at.barycentrics, RayTCurrent(), 1);
}

[shader("miss")]
void sky(inout Payload payload) { payload.color = float4(WorldRayDirection(), 1); }
