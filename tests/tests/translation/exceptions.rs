//! `cases/exceptions.tsv` names each case that one judge cannot run, and says why.
//!
//! Where the judge is wgpu or Chromium, the WGSL runs only on the other. Where it is a driver, the
//! reference is the shader of that name in `cases/stand_ins`, or else the SPIR-V on the other driver.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use shaderx_tests::gpu::Platform;
use shaderx_tests::shader::Shader;
use shaderx_tests::spirv::Flavor;

use crate::{cases, graphics};

/// Each row's case and judge.
static ROWS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let table = fs::read_to_string(cases::folder("exceptions.tsv")).unwrap();
    let mut rows = Vec::new();
    for row in table.lines().skip(1) {
        let [case, judge, _why] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("a bad row: {row}") };
        rows.push((case.to_owned(), judge.to_owned()));
    }
    rows
});

fn has_row(case: &Path, judge: &str) -> bool {
    ROWS.iter().any(|(name, excepted)| case.ends_with(name) && excepted == judge)
}

/// Whether a platform runs a case's WGSL.
pub fn runs_on(platform: Platform, case: &Path) -> bool {
    !has_row(case, &platform.to_string())
}

/// Whether the driver of a platform runs a case's own SPIR-V.
pub fn has_own_reference(platform: Platform, case: &Path) -> bool {
    !has_row(case, platform.driver())
}

/// The driver and the shaders whose raw SPIR-V the WGSL on `platform` is compared with.
pub fn reference(platform: Platform, shaders: &[Shader]) -> (Platform, Vec<Shader>) {
    let case = &shaders[0].path;
    if has_own_reference(platform, case) {
        return (platform, shaders.to_vec());
    }
    let stand_in = cases::folder("stand_ins").join(cases::name(case));
    if stand_in.exists() {
        return (platform, graphics::programs(&[stand_in], Flavor::PLAIN).remove(0));
    }
    let other = Platform::ALL.into_iter().find(|&other| has_own_reference(other, case));
    (other.unwrap_or_else(|| panic!("no driver runs {}; give it a stand-in", case.display())), shaders.to_vec())
}

#[test]
fn each_exception_is_of_a_case_that_runs_elsewhere() {
    for (case, judge) in ROWS.iter() {
        let path = cases::folder(case);
        assert!(path.exists(), "{case} has a row but no file");
        assert!(Platform::ALL.iter().any(|it| it.to_string() == *judge || it.driver() == judge), "no judge is {judge}");
        assert!(Platform::ALL.into_iter().any(|platform| runs_on(platform, &path)), "{case} runs nowhere");
    }
}
