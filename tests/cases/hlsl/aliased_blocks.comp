#version 450
// GLSL's blocks at one binding are views of one buffer.
// in: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0
layout(local_size_x = 1) in;
struct Pair { float first; int second; };
layout(binding = 0) readonly buffer Wide { vec4 wide[]; };
layout(binding = 0) readonly buffer Narrow { float head; float narrow[]; };
layout(binding = 0, row_major) readonly buffer Rows { mat2 rows; };
layout(binding = 1) readonly buffer Seen { uint seen[]; };
layout(binding = 1) buffer Floats { float floats[]; };
layout(binding = 1) buffer Pairs { Pair pairs[]; };

void set(uint at, Pair pair) { pairs[at] = pair; }

void main() {
    uint zero = gl_LocalInvocationIndex;
    floats[0] = wide[zero].y + narrow[4];         // want: 8.0
    floats[1] = rows[zero][1];                    // want: 3.0
    set(1u, Pair(head, wide.length()));           // want: 1.0 2
    set(2u, Pair(floats[2] + 1.0, narrow.length()));
    atomicMin(pairs[2].second, -5);               // want: 2.0 -5
    floats[6] = float(seen[3]);                   // want: 2.0
}
