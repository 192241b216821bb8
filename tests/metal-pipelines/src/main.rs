//! Makes a pipeline of each kernel and vertex function in a folder of `.metallib` files.
//!
//! A GPU's own compiler runs only then, and it refuses things that `xcrun metal` takes.

#[cfg(target_os = "macos")]
mod device;

#[cfg(target_os = "macos")]
fn main() -> device::Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: metal-pipelines FOLDER")?;
    let device = device::Device::new()?;
    let (mut pipelines, mut failures) = (0, 0);
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        match device.make_pipelines(&std::fs::read(&path)?) {
            Ok(count) => pipelines += count,
            Err(error) => {
                eprintln!("{}: {error}", path.display());
                failures += 1;
            }
        }
    }
    println!("{pipelines} pipelines were made, and {failures} libraries failed");
    if pipelines > 0 && failures == 0 { Ok(()) } else { Err("not every library gives its pipelines".into()) }
}

#[cfg(not(target_os = "macos"))]
fn main() -> Result<(), &'static str> {
    Err("this needs macOS")
}
