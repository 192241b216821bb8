// What Slang reserves and HLSL does not is a name like any other.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float module = F(1), property = 2, extension = 3, let = 4, var = 5, func = 6, is = 7, as = 8;
    put(module + property + extension + let + var + func + is + as);         // want: 36.0
    float none = F(1), each = 2, expand = 3, where = 4, internal = 5, override = 6, optional = 7, param = 8;
    none += 1; each += 1; expand += 1; where += 1; internal += 1; override += 1; let += 1; var += 1;
    put(none + each + expand + where + internal + override + optional + param); // want: 42.0
    float sample = F(1), point = 2, line = 3, triangle = 4, vertices = 5, indices = 6, payload = 7;
    sample += 1; point += 1; line += 1; triangle += 1; vertices += 1; indices += 1; payload += 1;
    put(sample + point + line + triangle + vertices + indices + payload);    // want: 35.0
}
