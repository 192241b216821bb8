vec4 stepINDEX(vec4 v) {
    vec4 sum = v * INDEX.5;
    for (int i = 0; i < 3; i++) {
        sum = mix(sum, v.yzwx, 0.25) + float(i);
    }
    if (sum.x > v.y) { sum = sum.wzyx; }
    return normalize(sum);
}

