#version 450
// Each result is a rounding error, which a compiler that rearranges or fuses makes zero or another number.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { float given[]; };
layout(binding = 1) buffer Out { float result[]; };

float lost_in_sum(float a, float b) {
    precise float sum = a + b;
    precise float lost = b - (sum - a);
    return lost;
}

void main() {
    float large = given[0], one = given[1], x = given[2];
    result[0] = lost_in_sum(large, one);

    // Veltkamp's split into a high and a low half.
    precise vec2 scaled = vec2(x, -x) * 4097.0;
    precise vec2 high = scaled - (scaled - vec2(x, -x));
    precise vec2 low = vec2(x, -x) - high;
    result[1] = low.x;
    result[2] = low.y;

    // The product is rounded before the subtraction.
    precise float difference = x * x - given[3];
    result[3] = difference;

    // Kahan's sum.
    precise float total = large, carried = 0.0;
    for (int i = 0; i < 16; i++) {
        precise float term = one - carried;
        precise float next = total + term;
        carried = (next - total) - term;
        total = next;
    }
    result[4] = total;
}
