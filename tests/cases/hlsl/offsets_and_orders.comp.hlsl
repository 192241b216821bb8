// What the source says of a member's place holds. Each word of the input is its own index.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 22.0 23.0 24.0 25.0 26.0 27.0 28.0 29.0 30.0 31.0 32.0 33.0 34.0 35.0 36.0 37.0 38.0 39.0 40.0 41.0 42.0 43.0 44.0 45.0 46.0 47.0 
#define AT(bytes) [[vk::offset(bytes)]]
static const uint START = 20;
struct Pose { row_major float2x2 rows; float2x2 columns; };
#pragma pack_matrix(row_major)
struct Packed { float2x2 rows; column_major float2x2 columns; };
#pragma pack_matrix(column_major)
struct Given { half first; AT(START) float3 placed; bool flag; Pose pose; Packed packed; };
ConstantBuffer<Given> given : register(b0);
RWStructuredBuffer<float> result : register(u1);

[numthreads(1, 1, 1)]
void main() {
    result[0] = given.placed.x;              // want: 5.0
    result[1] = given.flag;                  // want: 1.0
    result[2] = given.pose.rows[0][1];       // want: 13.0
    result[3] = given.pose.columns[0][1];    // want: 24.0
    result[4] = given.packed.rows[0][1];     // want: 29.0
    result[5] = given.packed.columns[0][1];  // want: 40.0
}
