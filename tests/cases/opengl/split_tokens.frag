#version 420
#def\
ine TWI\
CE\
(x) (x * 2.0)
out vec4 co\
lor;
void main() {
#line 15 7
    color = vec4(TWICE(1.\
5), 0.0, __FILE__, 1.0);
    color.x +\
= 1.0;
}
