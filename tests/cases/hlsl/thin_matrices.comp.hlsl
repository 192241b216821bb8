// A matrix may have one row or one column.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float1x3 row = float1x3(F(1), 2, 3);
    put(row[0][0]); put(row[0][2]); put(row[0]); put(row._m01);              // want: 1.0 3.0 1.0 2.0 3.0 2.0
    float3x1 column = float3x1(F(4), 5, 6);
    put(column[1][0]); put(mul(row, column)[0][0]); put(mul(column, row)[2]); // want: 5.0 32.0 6.0 12.0 18.0
    float1x3 listed = { F(7), 8, 9 }; put((listed + row * 2)[0]);            // want: 9.0 12.0 15.0
    put(transpose(column)[0]); put(mul(row, float3(1, 1, 1))[0]);            // want: 4.0 5.0 6.0 6.0
}
