layout(set = 0, binding = 0) uniform Camera { vec4 position; } camera;
