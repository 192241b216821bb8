fn main() {
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR").unwrap());
    let options = wgsl_to_wgpu::WriteOptions {
        derive_bytemuck_vertex: true,
        derive_bytemuck_host_shareable: true,
        validate: Some(Default::default()),
        ..Default::default()
    };
    for path in find_shaders() {
        let source = std::fs::read_to_string(&path).unwrap();
        // The outputs show which files it takes.
        if let Ok(Ok(code)) = std::panic::catch_unwind(|| wgsl_to_wgpu::create_shader_module(&source, &path, options)) {
            std::fs::write(out.join(std::path::Path::new(&path).file_name().unwrap()), code).unwrap();
        }
    }
}
