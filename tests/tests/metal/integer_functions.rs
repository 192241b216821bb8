//! Intel's functions of integers, against Rust's own arithmetic.

use shaderx::compiler::Options;
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};

use crate::run;

const SAMPLES: [u32; 8] = [0, 1, 6, 0x8001, 0x7fff_ffff, 0x8000_0000, 0x8000_0003, u32::MAX];

/// Replaces each pair of words with the function's result and zero. `OP` stands for the instruction.
const KERNEL: &str = r#"
    OpCapability Shader
    OpCapability IntegerFunctions2INTEL
    OpExtension "SPV_INTEL_shader_integer_functions2"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %id
    OpExecutionMode %main LocalSize 64 1 1
    OpDecorate %id BuiltIn LocalInvocationIndex
    OpDecorate %pairs ArrayStride 8
    OpDecorate %Data BufferBlock
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %pair = OpTypeVector %uint 2
    %pairs = OpTypeRuntimeArray %pair
    %Data = OpTypeStruct %pairs
    %to_data = OpTypePointer Uniform %Data
    %to_pair = OpTypePointer Uniform %pair
    %to_id = OpTypePointer Input %uint
    %zero = OpConstant %uint 0
    %data = OpVariable %to_data Uniform
    %id = OpVariable %to_id Input
    %main = OpFunction %void None %function
    %start = OpLabel
    %index = OpLoad %uint %id
    %place = OpAccessChain %to_pair %data %zero %index
    %given = OpLoad %pair %place
    %x = OpCompositeExtract %uint %given 0
    %y = OpCompositeExtract %uint %given 1
    %result = OP
    %both = OpCompositeConstruct %pair %result %zero
    OpStore %place %both
    OpReturn
    OpFunctionEnd"#;

type Definition = fn(u32, u32) -> u32;

fn signed(word: u32) -> i64 {
    word.cast_signed().into()
}

#[test]
fn each_gives_what_its_definition_says() {
    let functions: [(&str, Definition); 14] = [
        ("UCountLeadingZeros", |x, _| x.leading_zeros()),
        ("UCountTrailingZeros", |x, _| x.trailing_zeros()),
        ("AbsISub", |x, y| x.cast_signed().abs_diff(y.cast_signed())),
        ("AbsUSub", u32::abs_diff),
        ("IAddSat", |x, y| x.cast_signed().saturating_add(y.cast_signed()).cast_unsigned()),
        ("UAddSat", u32::saturating_add),
        ("ISubSat", |x, y| x.cast_signed().saturating_sub(y.cast_signed()).cast_unsigned()),
        ("USubSat", u32::saturating_sub),
        ("IAverage", |x, y| ((signed(x) + signed(y)) >> 1) as u32),
        ("UAverage", u32::midpoint),
        ("IAverageRounded", |x, y| ((signed(x) + signed(y) + 1) >> 1) as u32),
        ("UAverageRounded", |x, y| (u64::from(x) + u64::from(y)).div_ceil(2) as u32),
        ("IMul32x16", |x, y| (signed(x) * i64::from(y as i16)) as u32),
        ("UMul32x16", |x, y| x.wrapping_mul(y & 0xffff)),
    ];
    let pairs: Vec<[u32; 2]> = SAMPLES.iter().flat_map(|&x| SAMPLES.map(|y| [x, y])).collect();
    for (name, function) in functions {
        let operands = if name.contains("Count") { "%x" } else { "%x %y" };
        let text = KERNEL.replace("OP", &format!("Op{name}INTEL %uint {operands}"));
        let shader = Shader::compile_texts(&[("function.spvasm".to_owned(), text)], Flavor::PLAIN).remove(0).unwrap();
        spirv::validate_passes(&shader.module().unwrap(), &Options::default()).unwrap();
        let program = shader::translate(&[shader], &Options::default()).unwrap();
        let expected: Vec<u32> = pairs.iter().flat_map(|&[x, y]| [function(x, y), 0]).collect();
        assert_eq!(run(&program, &[(0, 0, pairs.as_flattened())], &[]), expected, "{name}");
    }
}
