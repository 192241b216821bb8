use wgsl_bindgen::{RustWgslTypeMap, WgslBindgenOptionBuilder, WgslTypeSerializeStrategy};

fn main() {
    WgslBindgenOptionBuilder::default()
        .workspace_root("shaders")
        .entry_points(find_shaders())
        .serialization_strategy(WgslTypeSerializeStrategy::Bytemuck)
        .type_map(RustWgslTypeMap)
        .skip_header_comments(true)
        .output(std::env::var("OUT_DIR").unwrap() + "/shaders.rs")
        .build()
        .unwrap()
        .generate()
        .unwrap();
    // An included file cannot have inner attributes.
    let path = std::env::var("OUT_DIR").unwrap() + "/shaders.rs";
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replacen("#![allow", "#[allow", 1)).unwrap();
}
