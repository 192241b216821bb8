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
        %shaderx_kept:$$T = OpCopyObject $value;
    };
}

//# both: shaderx_opaque
[ForceInline] T shaderx_opaque<T>(T value) { return spirv_asm { result:$$T = OpCopyObject $value }; }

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

//# both: mad abs sign
// Slang writes these as if all integers were floats, or signed.
#define INTEGER_MAD(T) \
    [ForceInline] T mad(T a, T b, T c) { return a * b + c; } \
    [ForceInline] vector<T, N> mad<let N : int>(vector<T, N> a, vector<T, N> b, vector<T, N> c) { return a * b + c; }
INTEGER_MAD(int)
INTEGER_MAD(uint)
[ForceInline] int sign(uint x) { return int(x != 0); }
[ForceInline] vector<int, N> sign<let N : int>(vector<uint, N> x) { return vector<int, N>(x != 0); }
[ForceInline] uint abs(uint x) { return x; }
[ForceInline] vector<uint, N> abs<let N : int>(vector<uint, N> x) { return x; }

//# hlsl: shaderx_mixed_assignment
// Slang converts the right side to the left's type first, so that `count *= 0.5` gives zero.
#define COMPOUNDS(assign, op) \
    [__unsafeForceInlineEarly] T operator assign<T : __BuiltinIntegerType, F : __BuiltinFloatingPointType>(inout T a, F b) { \
        return a = shaderx_truncate<T, F>(__realCast<F>(a) op b); \
    } \
    [__unsafeForceInlineEarly] vector<T, N> operator assign<T : __BuiltinIntegerType, F : __BuiltinFloatingPointType, let N : int>( \
        inout vector<T, N> a, vector<F, N> b) { \
        vector<T, N> result = a; \
        [ForceUnroll] for (int i = 0; i < N; i++) result[i] = shaderx_truncate<T, F>(__realCast<F>(result[i]) op b[i]); \
        return a = result; \
    } \
    [__unsafeForceInlineEarly] vector<T, N> operator assign<T : __BuiltinIntegerType, F : __BuiltinFloatingPointType, let N : int>( \
        inout vector<T, N> a, F b) { \
        return a assign vector<F, N>(b); \
    }
__intrinsic_op(castFloatToInt) T shaderx_truncate<T : __BuiltinIntegerType, F : __BuiltinFloatingPointType>(F value);
COMPOUNDS(+=, +)
COMPOUNDS(-=, -)
COMPOUNDS(*=, *)
COMPOUNDS(/=, /)
COMPOUNDS(%=, %)

//# hlsl: /= %=
#define UNSIGNED(assign, op) \
    [__unsafeForceInlineEarly] int operator assign(inout int a, uint b) { return a = int(uint(a) op b); } \
    [__unsafeForceInlineEarly] vector<int, N> operator assign<let N : int>(inout vector<int, N> a, vector<uint, N> b) { \
        return a = vector<int, N>(vector<uint, N>(a) op b); \
    } \
    [__unsafeForceInlineEarly] vector<int, N> operator assign<let N : int>(inout vector<int, N> a, uint b) { \
        return a = vector<int, N>(vector<uint, N>(a) op b); \
    }
UNSIGNED(/=, /)
UNSIGNED(%=, %)

//# hlsl: ~
// A `bool` becomes an `int` first.
[ForceInline] int operator~(bool x) { return ~int(x); }

//# hlsl: cross
[ForceInline] float3 cross(int3 a, int3 b) { return cross(float3(a), float3(b)); }
[ForceInline] float3 cross(uint3 a, uint3 b) { return cross(float3(a), float3(b)); }

//# both: shaderx_intrinsic_dst
// Slang's own crashes it.
[ForceInline] float4 shaderx_intrinsic_dst(float4 a, float4 b) { return float4(1.0, a.y * b.y, a.z, b.w); }

//# both: shaderx_intrinsic_lit
// Slang's own has a highlight where the halfway vector points away.
[ForceInline] float4 shaderx_intrinsic_lit(float n_dot_l, float n_dot_h, float shininess) {
    return float4(1.0, max(n_dot_l, 0.0), min(n_dot_l, n_dot_h) < 0.0 ? 0.0 : pow(n_dot_h, shininess), 1.0);
}

//# hlsl: frexp
// HLSL's exponent is a float.
[ForceInline] float frexp(float x, out float exponent) {
    int whole;
    float fraction = frexp(x, whole);
    exponent = whole;
    return fraction;
}
[ForceInline] vector<float, N> frexp<let N : int>(vector<float, N> x, out vector<float, N> exponent) {
    vector<int, N> whole;
    vector<float, N> fraction = frexp(x, whole);
    exponent = whole;
    return fraction;
}

//# hlsl: shaderx_Row shaderx_Column
// Slang has no matrix of one row or one column for SPIR-V.
#define ENTRY(name, index) property T name { get { return entries[index]; } set { entries[index] = newValue; } }
#define ARITHMETIC(Name, op, assign) \
    Name<T, N> operator op<T : __BuiltinArithmeticType, let N : int>(Name<T, N> a, Name<T, N> b) { return Name<T, N>(a.entries op b.entries); } \
    Name<float, N> operator op<let N : int>(Name<float, N> a, float b) { return Name<float, N>(a.entries op b); } \
    Name<float, N> operator op<let N : int>(float a, Name<float, N> b) { return Name<float, N>(a op b.entries); } \
    void operator assign<T : __BuiltinArithmeticType, let N : int>(inout Name<T, N> a, Name<T, N> b) { a = a op b; } \
    void operator assign<let N : int>(inout Name<float, N> a, float b) { a = a op b; }
#define THIN_MATRIX(Name, members) \
    struct Name<T : __BuiltinArithmeticType, let N : int> { \
        vector<T, N> entries; \
        __implicit_conversion(10) __init(vector<T, N> all) { entries = all; } \
        __implicit_conversion(20) __init(T each) { entries = vector<T, N>(each); } \
        members \
    }; \
    extension<T : __BuiltinArithmeticType> Name<T, 2> { __init(T a, T b) { entries = vector<T, 2>(a, b); } } \
    extension<T : __BuiltinArithmeticType> Name<T, 3> { __init(T a, T b, T c) { entries = vector<T, 3>(a, b, c); } } \
    extension<T : __BuiltinArithmeticType> Name<T, 4> { __init(T a, T b, T c, T d) { entries = vector<T, 4>(a, b, c, d); } } \
    extension<T : __BuiltinArithmeticType, let N : int> vector<T, N> { __implicit_conversion(10) __init(Name<T, N> m) { this = m.entries; } } \
    ARITHMETIC(Name, +, +=) ARITHMETIC(Name, -, -=) ARITHMETIC(Name, *, *=) ARITHMETIC(Name, /, /=)
#define ROW_MEMBERS \
    __subscript(int row) -> vector<T, N> { get { return entries; } set { entries = newValue; } } \
    ENTRY(_m00, 0) ENTRY(_m01, 1) ENTRY(_m02, 2) ENTRY(_m03, 3) ENTRY(_11, 0) ENTRY(_12, 1) ENTRY(_13, 2) ENTRY(_14, 3)
#define COLUMN_MEMBERS \
    __subscript(int row) -> vector<T, 1> { get { return vector<T, 1>(entries[row]); } set { entries[row] = newValue.x; } } \
    ENTRY(_m00, 0) ENTRY(_m10, 1) ENTRY(_m20, 2) ENTRY(_m30, 3) ENTRY(_11, 0) ENTRY(_21, 1) ENTRY(_31, 2) ENTRY(_41, 3)
THIN_MATRIX(shaderx_Row, ROW_MEMBERS)
THIN_MATRIX(shaderx_Column, COLUMN_MEMBERS)
shaderx_Column<T, N> transpose<T : __BuiltinArithmeticType, let N : int>(shaderx_Row<T, N> m) { return m.entries; }
shaderx_Row<T, N> transpose<T : __BuiltinArithmeticType, let N : int>(shaderx_Column<T, N> m) { return m.entries; }
shaderx_Row<float, 1> mul<let N : int>(shaderx_Row<float, N> a, shaderx_Column<float, N> b) { return dot(a.entries, b.entries); }
float1 mul<let N : int>(shaderx_Row<float, N> a, vector<float, N> b) { return dot(a.entries, b); }
float1 mul<let N : int>(vector<float, N> a, shaderx_Column<float, N> b) { return dot(a, b.entries); }
shaderx_Row<float, C> mul<let R : int, let C : int>(shaderx_Row<float, R> a, matrix<float, R, C> b) { return mul(a.entries, b); }
shaderx_Column<float, R> mul<let R : int, let C : int>(matrix<float, R, C> a, shaderx_Column<float, C> b) { return mul(a, b.entries); }
matrix<float, R, C> mul<let R : int, let C : int>(shaderx_Column<float, R> a, shaderx_Row<float, C> b) {
    matrix<float, R, C> product;
    [ForceUnroll] for (int row = 0; row < R; row++) product[row] = a.entries[row] * b.entries;
    return product;
}

//# retry:
// What HLSL allows and Slang does not. It is slow to check, so only a shader that fails without it gets it.
#define VECTOR(N, M, part) extension<T> vector<T, N> { __implicit_conversion(1200) __init(vector<T, M> v) { this = v.part; } }
VECTOR(3, 4, xyz) VECTOR(2, 4, xy) VECTOR(2, 3, xy)
// To a scalar it cannot be a conversion: `min(float4, float3)` would then take two scalars.
[ForceInline] T shaderx_first<T : __BuiltinType>(T x) { return x; }
[ForceInline] T shaderx_first<T, let N : int>(vector<T, N> v) { return v[0]; }
#define MATRIX(R, C, ROWS, COLUMNS) extension matrix<float, R, C> { \
    __implicit_conversion(1200) __init(matrix<float, ROWS, COLUMNS> m) { \
        [ForceUnroll] for (int row = 0; row < R; row++) this[row] = m[row]; \
    } }
MATRIX(3, 3, 4, 4) MATRIX(3, 4, 4, 4) MATRIX(4, 3, 4, 4) MATRIX(2, 2, 4, 4) MATRIX(3, 3, 3, 4) MATRIX(3, 3, 4, 3) MATRIX(2, 2, 3, 3)

// A generic function cannot take vectors of two lengths, but these can.
#define OF_TWO(name, Result, N) [ForceInline] Result name(vector<float, N> a, vector<float, N> b) { return name<float, N>(a, b); }
#define OF_THREE(name, N) [ForceInline] vector<float, N> name(vector<float, N> a, vector<float, N> b, vector<float, N> c) { \
    return name<float, N>(a, b, c); }
#define ASSIGN(assign, op, N) [__unsafeForceInlineEarly] vector<float, N> operator assign(inout vector<float, N> a, vector<float, N> b) { \
    return a = a op b; }
#define OF_LENGTH(V, N) \
    OF_TWO(dot, float, N) OF_TWO(distance, float, N) OF_TWO(min, V, N) OF_TWO(max, V, N) OF_TWO(pow, V, N) \
    OF_TWO(reflect, V, N) OF_TWO(step, V, N) OF_THREE(lerp, N) OF_THREE(clamp, N) OF_THREE(smoothstep, N) \
    ASSIGN(+=, +, N) ASSIGN(-=, -, N) ASSIGN(*=, *, N) ASSIGN(/=, /, N)
#define PAIR(op, Long, Short, part) \
    [ForceInline] Short operator op(Long a, Short b) { return a.part op b; } \
    [ForceInline] Short operator op(Short a, Long b) { return a op b.part; }
#define MIXED(op) PAIR(op, float4, float3, xyz) PAIR(op, float4, float2, xy) PAIR(op, float3, float2, xy)
MIXED(+) MIXED(-) MIXED(*) MIXED(/)
OF_LENGTH(float2, 2)
OF_LENGTH(float3, 3)
[ForceInline] float3 cross(float3 a, float3 b) { return cross<float>(a, b); }

// The longer side of a product loses its end.
#define PRODUCT(M, V, COMMON) \
    [ForceInline] vector<float, R> mul<let R : int>(matrix<float, R, M> m, vector<float, V> v) { \
        vector<float, R> sums; \
        [ForceUnroll] for (int row = 0; row < R; row++) sums[row] = dot(vector<float, COMMON>(m[row]), vector<float, COMMON>(v)); \
        return sums; \
    } \
    [ForceInline] vector<float, C> mul<let C : int>(vector<float, V> v, matrix<float, M, C> m) { \
        vector<float, C> sum = v[0] * m[0]; \
        [ForceUnroll] for (int row = 1; row < COMMON; row++) sum += v[row] * m[row]; \
        return sum; \
    }
PRODUCT(4, 3, 3) PRODUCT(3, 4, 3) PRODUCT(4, 2, 2) PRODUCT(2, 4, 2) PRODUCT(3, 2, 2) PRODUCT(2, 3, 2)

#define ATOMIC(name) [ForceInline] void name(__ref int target, int value, out uint before) { \
    int own; \
    name(target, value, own); \
    before = own; }
ATOMIC(InterlockedAdd) ATOMIC(InterlockedMin) ATOMIC(InterlockedMax) ATOMIC(InterlockedExchange)
