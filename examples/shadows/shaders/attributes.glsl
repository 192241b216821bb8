// Cargo.toml says which of these are packed, and which advance for each instance.
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in mat4 inModel;
layout(location = 6) in vec4 inColor;
