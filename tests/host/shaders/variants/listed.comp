#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Value { uint value; };
void main() {
    value = MODE == MODE_ADD ? value + 3u : value * 3u;
#ifdef FOG
    value += 100u;
#endif
}
