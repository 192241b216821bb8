// Curves that bring any amount of light into the range from 0 to 1.
#pragma once

vec3 reinhard(vec3 light) {
    return light / (1.0 + light);
}

vec3 film(vec3 light) {
    return 1.0 - exp(-light);
}
