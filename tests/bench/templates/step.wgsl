fn stepINDEX(v: vec4f) -> vec4f {
    var sum = v * INDEX.5;
    for (var i = 0; i < 3; i++) {
        sum = mix(sum, v.yzwx, 0.25) + f32(i);
    }
    if sum.x > v.y { sum = sum.wzyx; }
    return normalize(sum);
}

