#version 450

layout(binding = 0) buffer Value { uint value; };
#if BIAS
layout(binding = 1) uniform Bias { uint bias; };
#endif

#ifdef UNUSED
// These variants have the code of the others.
#endif

void main() {
#if MODE == MODE_ADD
    value += 3;
#else
    value *= 3;
#endif
#if BIAS
    value += bias;
#endif
}
