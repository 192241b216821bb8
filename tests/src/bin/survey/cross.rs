//! The survey's comparison with SPIRV-Cross.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::Program;
use shaderx_tests::msl::cross::{self, Comparison, Disagreement, NamedDifference, Reference};
use shaderx_tests::render::Agreement;
use shaderx_tests::shader::Shader;
use shaderx_tests::tools::parallel_map;

use crate::{excerpt, is_wgsl, kept_path};

/// The outcomes of a comparison are large, so only this many shaders have theirs at a time.
const SHADERS_AT_ONCE: usize = 96;

/// Compares each entry point, prints the counts, and returns the number that differ.
pub fn compare(shaders: &[(&Shader, &Program)], keep: Option<&Path>, list: bool) -> io::Result<usize> {
    let mut entry_points = Vec::new();
    for &(shader, program) in shaders {
        entry_points.extend((0..program.interface.entry_points.len()).map(|entry| (shader, program, entry)));
    }
    let (mut agreed, mut blank, mut unknown, mut differing) = (0, 0, 0, 0);
    for chunk in entry_points.chunks(SHADERS_AT_ONCE) {
        for ((shader, ..), verdict) in chunk.iter().zip(judge(chunk, keep)?) {
            match verdict {
                Ok(Agreement::Marked) => agreed += 1,
                Ok(Agreement::Blank) => blank += 1,
                Err(Disagreement::NoReference(why)) => {
                    unknown += 1;
                    if list {
                        println!("no reference: {}\n{}", shader.path.display(), excerpt(&why));
                    }
                }
                Err(Disagreement::Differs(how)) => {
                    differing += 1;
                    println!("differs from SPIRV-Cross: {}\n{}", shader.path.display(), excerpt(&how));
                }
            }
        }
    }
    println!(
        "SPIRV-Cross: {agreed} of {} entry points agree, {blank} do nothing, {unknown} have no reference that runs, \
         {differing} differ",
        entry_points.len()
    );
    Ok(differing)
}

/// With the differences that the shader's comments name.
fn reference(shader: &Shader, program: &Program, entry: usize) -> Result<Reference, String> {
    let spirv = if is_wgsl(&shader.path) {
        let module = driver::compile(&[Job::new(&shader.path)]).remove(0).module.ok();
        &module.and_then(|module| cross::spirv_of_wgsl(&module)).ok_or("the WGSL gives no SPIR-V")?
    } else {
        &shader.spirv
    };
    let mut reference = Reference::translate(spirv, &program.interface, entry)?;
    let text = fs::read(&shader.path).map_err(|error| error.to_string())?;
    for difference in NamedDifference::all_in(&String::from_utf8_lossy(&text)) {
        difference.apply(&mut reference);
    }
    Ok(reference)
}

fn judge(
    entry_points: &[(&Shader, &Program, usize)],
    keep: Option<&Path>,
) -> io::Result<Vec<Result<Agreement, Disagreement>>> {
    let references = parallel_map(entry_points, |&(shader, program, entry)| reference(shader, program, entry));
    let mut verdicts = BTreeMap::new();
    let (mut owners, mut comparisons) = (Vec::new(), Vec::new());
    for (index, (&(shader, program, entry), reference)) in entry_points.iter().zip(&references).enumerate() {
        match reference {
            Ok(reference) => {
                if let Some(folder) = keep {
                    let path = kept_path(folder, &shader.path).with_added_extension("cross.metal");
                    fs::write(path, &reference.msl.source)?;
                }
                comparisons.extend(Comparison::each(program, entry, reference));
                owners.resize(comparisons.len(), index);
            }
            Err(refusal) => _ = verdicts.insert(index, Err(Disagreement::NoReference(refusal.clone()))),
        }
    }
    for (index, result) in owners.into_iter().zip(cross::compare_all(&comparisons)) {
        // The run at the default constants comes first. Other constants may not suit the shader.
        let is_first = !verdicts.contains_key(&index);
        if is_first || matches!(result, Err(Disagreement::Differs(_))) {
            verdicts.insert(index, result);
        }
    }
    Ok(verdicts.into_values().collect())
}
