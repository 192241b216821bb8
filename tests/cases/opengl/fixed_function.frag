varying vec4 gl_TexCoord[3];
void main() { gl_FragColor = gl_Color + gl_TexCoord[0] * gl_TexCoord[2].y + gl_FogFragCoord; }
