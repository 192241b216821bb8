void main() {
    gl_Position = ftransform();
    gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;
    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
    gl_TexCoord[2].xyz = gl_NormalMatrix * gl_Normal;
    gl_FogFragCoord = gl_Vertex.z;
    // OpenGL clamps a colour before it interpolates it.
    gl_FrontColor = gl_Color * 3.0 - 1.0;
    gl_BackColor = vec4(0.0);
}
