// `I`, `U` and `F` give a number that no compiler can fold, and `put` appends words to the result.
StructuredBuffer<uint> zero : register(t0);
RWStructuredBuffer<uint> result : register(u1);
static uint written = 0;

int I(int x) { return x + int(zero[0]); }
uint U(uint x) { return x + zero[0]; }
float F(float x) { return asfloat(asuint(x) + zero[0]); }

// The overload that is chosen shows an expression's type, so a float is never equal to an integer.
void put(uint x) { result[written++] = x; }
void put(int x) { put(asuint(x)); }
void put(float x) { put(asuint(x)); }
void put(bool x) { put(x ? 1u : 0u); }
void put(uint2 x) { put(x.x); put(x.y); }
void put(int2 x) { put(x.x); put(x.y); }
void put(float2 x) { put(x.x); put(x.y); }
void put(bool2 x) { put(x.x); put(x.y); }
void put(float3 x) { put(x.xy); put(x.z); }
void put(float4 x) { put(x.xy); put(x.zw); }
void put(int4 x) { put(x.xy); put(x.zw); }
void put(uint4 x) { put(x.xy); put(x.zw); }
void put(float2x2 x) { put(x[0]); put(x[1]); }
