//! What WGSL is lowered to, where the Metal judge cannot run it: textures, draws and ray queries.

use std::fs;
use std::path::Path;

use shaderx::compiler::{self, Module, Options};
use shaderx_tests::render::{self, Agreement};
use shaderx_tests::shader::Shader;
use shaderx_tests::{spirv, wgsl};

use crate::{cases, checked_msl, translate};

fn metal(text: &str) -> String {
    let module = Module::from_wgsl(text, Path::new("shader.wgsl")).unwrap();
    spirv::validate(&wgsl::lowered(&module).unwrap()).unwrap();
    checked_msl(&translate("shader.wgsl", text, &Options::default())).source.clone()
}

/// The lowered SPIR-V, for Vulkan.
///
/// The encoder declares every capability that shaderx can need, and Mesa stops at one that it has never heard of.
pub fn runnable(module: &Module) -> Vec<u32> {
    // `OpCapability FragmentBarycentricKHR`.
    const DECLARATION: [u32; 2] = [2 << 16 | 17, 5284];
    let words = &wgsl::lowered(module).unwrap();
    let start = spirv::instructions(words).find(|range| words[range.clone()] == DECLARATION).unwrap().start;
    [&words[..start], &words[start + DECLARATION.len()..]].concat()
}

/// The lowered SPIR-V runs on Vulkan, and the text on wgpu.
#[test]
fn draws_and_textures_agree_with_wgpu() {
    for path in cases("wgsl/drawn") {
        let module = Module::from_wgsl(&fs::read_to_string(&path).unwrap(), &path).unwrap();
        spirv::validate_passes(&module, &Options::default()).unwrap();
        let shader = Shader { path: path.clone(), spirv: runnable(&module) };
        let program = compiler::translate(&[module], &Options::default()).unwrap();
        checked_msl(&program);
        assert_eq!(render::compare(&[shader], &program), Ok(Agreement::Marked), "{}", path.display());
    }
}

#[test]
fn a_texel_is_read_within_its_level_and_layer() {
    let code = metal(
        "@group(0) @binding(0) var image: texture_2d_array<f32>;
         @fragment fn f(@location(0) @interpolate(flat) at: vec4i) -> @location(0) vec4f {
             return textureLoad(image, at.xy, at.z, at.w);
         }",
    );
    for limit in ["get_num_mip_levels() - 1u", "get_width(_", "get_height(_", "get_array_size()"] {
        assert!(code.contains(limit), "{limit}\n{code}");
    }
}

#[test]
fn code_goes_on_after_discard() {
    let code = metal(
        "@fragment fn f(@location(0) x: f32) -> @location(0) vec4f { if x < 0.5 { discard; } return vec4(dpdx(x)); }",
    );
    assert!(code.contains("discard_fragment();") && code.matches("return").count() == 1, "{code}");
}

#[test]
fn a_ray_query_gives_its_hit() {
    let code = metal(
        "enable wgpu_ray_query;
         @group(0) @binding(0) var scene: acceleration_structure;
         @group(0) @binding(1) var<storage, read_write> out: vec4f;
         @compute @workgroup_size(1) fn main() {
             var query: ray_query;
             rayQueryInitialize(&query, scene, RayDesc(0, 0xff, 0.5, 90.0, vec3(1.0), vec3(2.0)));
             while rayQueryProceed(&query) {
                 if rayQueryGetCandidateIntersection(&query).kind == RAY_QUERY_INTERSECTION_TRIANGLE {
                     rayQueryConfirmIntersection(&query);
                 }
             }
             let hit = rayQueryGetCommittedIntersection(&query);
             out = vec4(hit.t, hit.barycentrics, f32(hit.instance_custom_data));
         }",
    );
    for call in ["ray(float3(1.0f), float3(2.0f), 0.5f, 90.0f)", "get_committed_distance", "commit_triangle"] {
        assert!(code.contains(call), "{call}\n{code}");
    }
}
