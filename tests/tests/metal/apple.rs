//! Every test shader through Apple's compiler, with none of the other judges.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::{self, Options};
use shaderx_tests::msl::compile_with_xcrun;
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;

use crate::cases;

#[test]
#[cfg_attr(not(target_os = "macos"), ignore = "Apple's compiler exists only on macOS")]
fn apples_compiler_takes_every_case() {
    let paths = ["compute", "graphics", "metal", "wgsl"].into_iter().flat_map(cases);
    let (assembly, sources): (Vec<_>, Vec<_>) = paths.partition(|path| path.extension().unwrap() == "spvasm");
    let compiled = driver::compile(&sources.iter().map(Job::new).collect::<Vec<_>>());
    let assembled = Shader::compile_all(&assembly, Flavor::PLAIN).into_iter().map(|it| it.unwrap().module().ok());
    let modules = compiled.into_iter().map(|outcome| outcome.module.ok()).chain(assembled);

    let metal_3 = shader::options(|it| {
        it.argument_buffers = [0, 1].into();
        it.framebuffer_fetch = true;
    });
    let mut files = BTreeMap::new();
    for (path, module) in sources.iter().chain(&assembly).zip(modules) {
        for options in [&Options::default(), &metal_3] {
            // Other tests decide which cases may be refused.
            let Ok(program) = compiler::translate(module.as_slice(), options) else { continue };
            let code = program.code.iter().flat_map(shader::msl);
            files.extend(code.map(|msl| (msl.source.clone(), (path, msl.clone()))));
        }
    }
    assert!(files.len() > sources.len(), "too few cases translate");

    // `metal-pipelines` goes on with these. Later versions stand for features that not every Mac's GPU has.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libraries");
    fs::create_dir_all(&folder).unwrap();
    let files: Vec<_> = files.into_values().enumerate().collect();
    let errors = parallel_map(&files, |(number, (path, msl))| match compile_with_xcrun(msl, &BTreeMap::new()) {
        Ok(library) => {
            if msl.version <= (2, 1) {
                fs::write(folder.join(format!("{}.{number}.metallib", path.file_name()?.display())), library).unwrap();
            }
            None
        }
        Err(error) => Some(format!("{}:\n{error}\n", path.display())),
    });
    let errors: String = errors.into_iter().flatten().collect();
    assert!(errors.is_empty(), "{errors}");
}
