// A fragment learns through a derivative that its neighbour has become a helper.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out float color;
void main() {
    if (int(gl_FragCoord.x) % 2 == 0) demote;
    color = dFdxFine(helperInvocationEXT() ? 5.0 : 1.0);
}
