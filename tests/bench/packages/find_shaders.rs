
fn find_shaders() -> Vec<String> {
    println!("cargo::rerun-if-changed=shaders");
    let entries = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries("shaders".into()).flat_map(entries).map(|path: std::path::PathBuf| path.display().to_string()).collect()
}
