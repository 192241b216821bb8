//! The window, and hot reload.

use std::sync::Arc;
use std::time::Instant;

use example_support::{Gpu, Result};
use shaderx::reload::Watcher;
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::pipelines::Programs;
use crate::renderer::Renderer;

pub fn run() -> Result {
    let events =
        EventLoop::new().map_err(|error| format!("no window ({error}): name a PNG file to draw into instead"))?;
    let mut app = App(None);
    events.run_app(&mut app)?;
    app.0.transpose().map(drop)
}

/// The view exists once the event loop has started, unless that failed.
struct App(Option<Result<View>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.0.get_or_insert_with(|| View::open(events)).is_err() {
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Ok(view)) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => view.configure(),
            WindowEvent::RedrawRequested => {
                view.reload_shaders();
                view.draw();
                view.window.request_redraw();
            }
            _ => {}
        }
    }
}

struct View {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
    watchers: Vec<Watcher>,
    start: Instant,
}

impl View {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("shaderx: renderer"))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::new(&instance, Some(&surface), &Programs::BUILT.all())?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or("the GPU cannot draw to this window")?;
        config.format = config.format.add_srgb_suffix();
        let mut view = Self {
            renderer: Renderer::new(&gpu, config.format, [1, 1]),
            watchers: Programs::BUILT.all().into_iter().map(Watcher::new).collect::<std::result::Result<_, _>>()?,
            start: Instant::now(),
            window,
            surface,
            config,
            gpu,
        };
        view.configure();
        Ok(view)
    }

    fn configure(&mut self) {
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        [self.config.width, self.config.height] = size;
        self.surface.configure(&self.gpu.device, &self.config);
        self.renderer.resize(&self.gpu, size);
    }

    fn reload_shaders(&mut self) {
        for outcome in self.watchers.iter_mut().filter_map(Watcher::poll) {
            match outcome {
                Ok(program) => {
                    self.renderer.reload(&self.gpu.device, &program);
                    println!("reloaded {}", program.label);
                }
                Err(held_back) => eprintln!("{held_back}"),
            }
        }
    }

    fn draw(&mut self) {
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => frame,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return,
            _ => return self.configure(),
        };
        let target = frame.texture.create_view(&Default::default());
        self.renderer.draw(&self.gpu, &target, self.start.elapsed().as_secs_f32());
        self.gpu.queue.present(frame);
    }
}
