struct Light {
    vec3 position;
    float power;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 model;
    mat3 normalMatrix;
    vec3 eye;
    float exposure;
    Light lights[2];
} scene;
