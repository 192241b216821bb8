//! Translates the files in `inputs` in memory, on one thread. Prints, for WGSL and then for Metal: how many both
//! libraries take, shaderx's seconds for those, and naga's.

use std::path::Path;
use std::time::Instant;

use shaderx::compiler::{Module, Options, Target, translate};

fn by_shaderx(bytes: &[u8], target: Target) -> Option<usize> {
    let mut options = Options::default();
    options.targets = [target].into();
    let module = Module::from_spirv(bytes, Path::new("shader.spv")).ok()?;
    let code = translate(&[module], &options).ok()?.code.pop()?;
    code.built_wgsl().map(|wgsl| wgsl.source.len()).or(code.built_msl().map(|msl| msl.source.len()))
}

fn by_naga(bytes: &[u8], target: Target) -> Option<usize> {
    use naga::back::{msl, wgsl};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::spv::parse_u8_slice(bytes, &Default::default()).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    let text = if target == Target::Wgsl {
        wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).ok()?
    } else {
        let options = msl::Options { lang_version: (3, 0), ..Default::default() };
        msl::write_string(&module, &info, &options, &Default::default()).ok()?.0
    };
    Some(text.len())
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let files = std::fs::read_dir("inputs").unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    let files: Vec<Vec<u8>> = files.collect();
    for target in [Target::Wgsl, Target::Msl] {
        let tools = [by_shaderx, by_naga];
        let takes = |bytes: &[u8]| tools.iter().all(|tool| matches!(std::panic::catch_unwind(|| tool(bytes, target)), Ok(Some(_))));
        let common: Vec<_> = files.iter().filter(|bytes| takes(bytes)).collect();
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..15 {
            for (tool, times) in tools.iter().zip(&mut times) {
                let start = Instant::now();
                for bytes in &common {
                    std::hint::black_box(tool(bytes, target));
                }
                times.push(start.elapsed());
            }
        }
        let [ours, theirs] = times.map(|mut times| *times.select_nth_unstable(7).1);
        println!("{} {} {}", common.len(), ours.as_secs_f64(), theirs.as_secs_f64());
    }
}
