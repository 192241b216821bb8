//! Translates and runs shaders whose text a test has made.

use std::collections::BTreeMap;

use shaderx::compiler::model::Program;
use shaderx::compiler::{Diagnostic, Options, Target};
use shaderx_tests::gpu::Platform;
use shaderx_tests::kernel::Kernel;
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::verdict;

/// Ends the line that a shader must be refused at.
const REFUSAL_MARK: &str = "// here";

/// A kernel that reads the words `given` and writes the words `result`.
pub fn kernel(invocations: u32, code: &str) -> Source {
    let text = format!(
        "#version 450
        #extension GL_KHR_memory_scope_semantics : enable
        #extension GL_KHR_shader_subgroup_ballot : enable
        #extension GL_KHR_shader_subgroup_shuffle : enable
        #extension GL_KHR_shader_subgroup_shuffle_relative : enable
        layout(local_size_x = {invocations}) in;
        layout(binding = 0) readonly buffer In {{ uint given[]; }};
        layout(binding = 1) buffer Out {{ uint result[]; }};
        {code}"
    );
    Source::new("kernel.comp", text)
}

/// The text for each number below `count`.
pub fn each(count: u32, separator: &str, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect::<Vec<_>>().join(separator)
}

pub struct Source {
    name: &'static str,
    text: String,
    pub flavor: Flavor,
    pub options: Options,
    /// Where its WGSL is run.
    pub platforms: &'static [Platform],
}

impl Source {
    pub fn new(name: &'static str, text: String) -> Self {
        Self { name, text, flavor: Flavor::PLAIN, options: Options::default(), platforms: &Platform::ALL }
    }

    pub fn shader(&self) -> Shader {
        Shader::compile_texts(&[(self.name.to_owned(), self.text.clone())], self.flavor).remove(0).unwrap()
    }

    /// Its translation, which the judges of both targets have accepted.
    #[track_caller]
    pub fn valid(&self) -> Program {
        let program = shader::translate(&[self.shader()], &self.options).unwrap();
        for (target, outcome) in verdict::judge(&[Ok(&program.code[0])]).remove(0) {
            assert!(outcome.is_ok(), "{target}: {outcome:?}");
        }
        program
    }

    /// Both targets' code must be valid, and give these words.
    #[track_caller]
    pub fn assert_gives(&self, input: &[u32], expected: &[u32]) -> Program {
        let program = self.valid();
        for &platform in self.platforms {
            assert_eq!(self.run_wgsl(platform, &program, input, expected.len()), expected, "{platform}");
        }
        let metal = self.with_kernel(&program, input, expected.len(), |it| Kernel::run_msl(&[it]).remove(0));
        assert_eq!(metal, expected, "Metal");
        program
    }

    pub fn run_wgsl(&self, platform: Platform, program: &Program, input: &[u32], results: usize) -> Vec<u32> {
        self.with_kernel(program, input, results, |kernel| kernel.run_wgsl_on(platform))
    }

    fn with_kernel(
        &self,
        program: &Program,
        input: &[u32],
        results: usize,
        run: impl FnOnce(&Kernel<'_>) -> Result<Vec<u8>, String>,
    ) -> Vec<u32> {
        let buffers = [bytemuck::cast_slice(input).to_vec(), vec![0; 4 * results]];
        let kernel = Kernel { spirv: &self.shader().spirv, program, buffers, constants: &BTreeMap::new() };
        spirv::words(&run(&kernel).unwrap())
    }

    /// WGSL must refuse it for this reason, with a way out, and at the marked line if it has one.
    #[track_caller]
    pub fn assert_refused(&self, reason: &str) -> Diagnostic {
        let program = shader::translate(&[self.shader()], &self.options);
        let Err(Failure::Refused(refusal)) = program.and_then(|it| shader::text(&it.code[0], Target::Wgsl).map(drop))
        else {
            panic!("it is not refused for {reason}");
        };
        assert!(refusal.message.contains(reason) && refusal.help.is_some(), "{refusal}");
        if let Some(index) = self.text.lines().position(|line| line.ends_with(REFUSAL_MARK)) {
            assert_eq!(refusal.location.as_ref().and_then(|it| it.line), Some(index as u32 + 1), "{refusal}");
        }
        refusal
    }
}
