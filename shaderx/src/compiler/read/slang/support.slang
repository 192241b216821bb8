// What shaderx adds to HLSL and Slang. A shader gets each section whose heading has a word that it uses.
// `shaderx_intrinsic_f` takes the place of the intrinsic `f`.

//# both: shaderx_note
[__AttributeUsage(_AttributeTargets.Var)]
[__AttributeUsage(_AttributeTargets.Param)]
[__AttributeUsage(_AttributeTargets.Function)]
struct shaderx_noteAttribute { string key; string name; int value; }

//# both: shaderx_keep
[ForceInline] void shaderx_keep<T>(int index, T value) {
    spirv_asm {
        %shaderx_index:$$int = OpCopyObject $index;
        %shaderx_value:$$T = OpCopyObject $value;
    };
}

//# both: shaderx_increment shaderx_decrement
[ForceInline] uint shaderx_increment(RWStructuredBuffer<int> counter) {
    int before;
    InterlockedAdd(counter[0], 1, before);
    return uint(before);
}
[ForceInline] uint shaderx_decrement(RWStructuredBuffer<int> counter) {
    int before;
    InterlockedAdd(counter[0], -1, before);
    return uint(before - 1);
}

//# both: shaderx_intrinsic_f16tof32
// Slang's own go through 16-bit types, which not every device has.
[ForceInline] float shaderx_intrinsic_f16tof32(uint bits) {
    return spirv_asm {
        %pair:$$float2 = OpExtInst glsl450 UnpackHalf2x16 $bits;
        result:$$float = OpCompositeExtract %pair 0;
    };
}
[ForceInline] vector<float, N> shaderx_intrinsic_f16tof32<let N : int>(vector<uint, N> bits) {
    vector<float, N> values;
    [ForceUnroll] for (int i = 0; i < N; i++) values[i] = shaderx_intrinsic_f16tof32(bits[i]);
    return values;
}

//# both: shaderx_intrinsic_f32tof16
[ForceInline] uint shaderx_intrinsic_f32tof16(float value) {
    let pair = float2(value, 0.0);
    return spirv_asm { result:$$uint = OpExtInst glsl450 PackHalf2x16 $pair };
}
[ForceInline] vector<uint, N> shaderx_intrinsic_f32tof16<let N : int>(vector<float, N> values) {
    vector<uint, N> bits;
    [ForceUnroll] for (int i = 0; i < N; i++) bits[i] = shaderx_intrinsic_f32tof16(values[i]);
    return bits;
}
