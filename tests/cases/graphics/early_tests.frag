// Forced early depth testing guarding a buffer write.
#version 450
layout(early_fragment_tests) in;
layout(set=0, binding=0) buffer Seen { uint seen[]; };
layout(location=0) flat in uint id;
void main() { seen[id] = 1u; } // refused: early
