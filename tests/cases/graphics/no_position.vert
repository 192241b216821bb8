// A vertex shader that never writes a position.
#version 450
layout(set=0, binding=0) uniform Idle { float nothing; };
void main() {} // refused: position
