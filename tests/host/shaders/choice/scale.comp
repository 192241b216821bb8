#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Value { uint value; };
void main() {
#ifdef TRIPLE
    value *= 3u;
#else
    value *= 2u;
#endif
}
