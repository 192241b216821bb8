//! Draws the scene of the `lit-mesh` example on a canvas. Its shaders and generated types are used as they are.

#![cfg(target_family = "wasm")]

use example_support::{Gpu, Result};
use lit_mesh::{PROGRAMS, SIZE};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};
use web_sys::HtmlCanvasElement;
use wgpu::CurrentSurfaceTexture;

/// Called by `index.html`.
#[wasm_bindgen]
pub async fn draw(canvas: HtmlCanvasElement) -> std::result::Result<(), JsError> {
    draw_on(canvas).await.map_err(|error| JsError::new(&error.to_string()))
}

async fn draw_on(canvas: HtmlCanvasElement) -> Result {
    if !wgpu::util::is_browser_webgpu_supported().await {
        return Err("this browser has no WebGPU, or has it switched off".into());
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
    let gpu = Gpu::request(&instance, Some(&surface), &PROGRAMS).await?;
    let errors = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);

    // A canvas has no sRGB format of its own, but it can be drawn to through an sRGB view.
    let mut config = surface.get_default_config(&gpu.adapter, SIZE[0], SIZE[1]).ok_or("the canvas takes no WebGPU")?;
    let format = config.format.add_srgb_suffix();
    config.view_formats.push(format);
    surface.configure(&gpu.device, &config);

    let CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() else {
        return Err("the canvas gives no frame".into());
    };
    let target = frame.texture.create_view(&wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() });
    lit_mesh::draw(&gpu, &target, format);
    gpu.queue.present(frame);
    match errors.pop().await {
        Some(error) => Err(error.to_string().into()),
        None => Ok(()),
    }
}
