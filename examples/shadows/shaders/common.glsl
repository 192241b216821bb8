layout(set = 0, binding = 0) uniform Frame {
    mat4 cameraFromWorld;
    mat4 sunFromWorld;
    vec3 towardsSun;
} frame;
