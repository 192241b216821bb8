//! Random blocks, on whose every offset all parties must agree.
//!
//! `shaderx::layout` says where each scalar is, and a buffer gets a different number at each such
//! place. Everyone else reads the scalars by name, and must come up with those numbers: glslang's
//! SPIR-V on Vulkan, the WGSL on wgpu, the Metal code under clang, and the generated Rust struct.
//!
//! `SEED` and `BLOCKS` choose other blocks.

mod block;
mod rules;
mod rust;

use std::collections::BTreeMap;
use std::{env, slice};

use shaderx::compiler::Options;
use shaderx_tests::kernel::{Kernel, Output};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::parallel_map;

use self::block::Block;

#[test]
fn random_blocks_have_the_same_offsets_everywhere() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let seeds = (setting("SEED", 0)..).take(setting("BLOCKS", 48) as usize);
    let blocks: Vec<_> = seeds.map(Block::random).collect();

    let texts: Vec<_> = blocks.iter().map(|block| (format!("block{}.comp", block.seed), block.glsl.clone())).collect();
    let shaders: Vec<_> = Shader::compile_texts(&texts, Flavor::PLAIN).into_iter().map(Result::unwrap).collect();
    let programs = parallel_map(&shaders, |shader| {
        let program = shader::translate(slice::from_ref(shader), &Options::default());
        program.unwrap_or_else(|failure| panic!("{}: {failure}", shader.path.display()))
    });
    let constants = &BTreeMap::new();
    let kernels: Vec<_> = (blocks.iter().zip(&shaders).zip(&programs))
        .map(|((block, shader), program)| {
            let buffers = [block.bytes(), vec![0; block.leaves.len() * 4]];
            Kernel { spirv: &shader.spirv, program, buffers, constants }
        })
        .collect();

    let words = |outputs: Vec<Output>| outputs.into_iter().map(|output| Ok(spirv::words(&output?))).collect::<Vec<_>>();
    let readers = [
        ("glslang", words(parallel_map(&kernels, Kernel::run_spirv))),
        ("WGSL", words(parallel_map(&kernels, Kernel::run_wgsl))),
        ("Metal", words(Kernel::run_msl(&kernels.iter().collect::<Vec<_>>()))),
        ("Rust", rust::read(&blocks, &programs).into_iter().map(Ok).collect()),
    ];
    let mut failures = Vec::new();
    for (reader, outputs) in readers {
        for (block, output) in blocks.iter().zip(outputs) {
            if let Err(failure) = output.and_then(|numbers| block.check(&numbers)) {
                failures.push(format!("{reader}, SEED={}: {failure}\n{}", block.seed, block.declarations));
            }
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}
