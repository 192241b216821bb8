fn main() {
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR").unwrap());
    let options = wgsl_to_wgpu::WriteOptions {
        derive_bytemuck_vertex: true,
        derive_bytemuck_host_shareable: true,
        validate: Some(Default::default()),
        ..Default::default()
    };
    for (index, path) in find_shaders().iter().enumerate() {
        let code = wgsl_to_wgpu::create_shader_module(&std::fs::read_to_string(path).unwrap(), path, options);
        std::fs::write(out.join(format!("{index}.rs")), code.unwrap()).unwrap();
    }
}
