//! A Metal host that reads no Metal code: every name, slot, size and offset is generated.

#[cfg(target_vendor = "apple")]
mod compute;
#[cfg(target_vendor = "apple")]
mod draw;
#[cfg(target_vendor = "apple")]
mod gpu;

#[cfg(target_vendor = "apple")]
fn main() -> gpu::Result<()> {
    let gpu = gpu::Gpu::new()?;
    compute::run(&gpu)?;
    draw::run(&gpu)
}

#[cfg(not(target_vendor = "apple"))]
fn main() -> Result<(), &'static str> {
    Err("this example needs macOS or iOS")
}
