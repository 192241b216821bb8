//! A Metal host that reads no Metal code: every name, slot, size and offset is generated.

#[cfg(target_os = "macos")]
mod compute;
#[cfg(target_os = "macos")]
mod draw;
#[cfg(target_os = "macos")]
mod gpu;

#[cfg(target_os = "macos")]
fn main() -> gpu::Result<()> {
    let gpu = gpu::Gpu::new()?;
    compute::run(&gpu)?;
    draw::run(&gpu)
}

#[cfg(not(target_os = "macos"))]
fn main() -> Result<(), &'static str> {
    Err("this example needs macOS")
}
