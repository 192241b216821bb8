//! A context without a window for each thread, through EGL.

use std::cell::OnceCell;
use std::env;
use std::sync::LazyLock;

use khronos_egl as egl;

use crate::tools;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31dd;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// With the compatibility profile, which takes every version.
    Desktop,
    Es,
}

pub struct Context {
    pub gl: glow::Context,
    pub api: Api,
    handle: egl::Context,
}

static EGL: LazyLock<egl::DynamicInstance<egl::EGL1_5>> = LazyLock::new(|| {
    // SAFETY: only Mesa's drivers read the environment without Rust's lock, and this runs before either is loaded.
    unsafe {
        // With a later instruction set llvmpipe computes `mediump` in 16 bits, which it may and shaderx does not.
        env::set_var("GALLIUM_OVERRIDE_CPU_CAPS", "sse4.1");
        // It compiles 4.60 long before it claims to.
        env::set_var("MESA_GL_VERSION_OVERRIDE", "4.6COMPAT");
        env::set_var("MESA_GLSL_VERSION_OVERRIDE", "460");
        env::set_var("LIBGL_ALWAYS_SOFTWARE", "1");
    }
    // SAFETY: the library of this name is EGL.
    let instance = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() };
    instance.unwrap_or_else(|error| tools::missing("EGL", error))
});

thread_local! {
    static CONTEXTS: [OnceCell<Context>; 2] = const { [OnceCell::new(), OnceCell::new()] };
}

/// Calls `work` with this thread's context current.
pub fn with<T>(api: Api, work: impl FnOnce(&Context) -> T) -> T {
    CONTEXTS.with(|contexts| {
        let create = || Context::new(api).unwrap_or_else(|error| tools::missing("Mesa's OpenGL", error));
        let context = contexts[api as usize].get_or_init(create);
        make_current(api, Some(context.handle)).expect("a context of this thread");
        let result = work(context);
        make_current(api, None).expect("a current context");
        result
    })
}

fn display() -> Result<egl::Display, egl::Error> {
    // SAFETY: this platform has no native display.
    unsafe { EGL.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }
}

fn make_current(api: Api, context: Option<egl::Context>) -> Result<(), egl::Error> {
    EGL.bind_api(if api == Api::Es { egl::OPENGL_ES_API } else { egl::OPENGL_API })?;
    EGL.make_current(display()?, None, None, context)
}

impl Context {
    fn new(api: Api) -> Result<Self, egl::Error> {
        let display = display()?;
        EGL.initialize(display)?;
        make_current(api, None)?;
        let any_config = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = EGL.choose_first_config(display, &any_config)?.ok_or(egl::Error::BadConfig)?;
        // Each gives the latest version that can stand in for the one asked for.
        let major = if api == Api::Es { 3 } else { 2 };
        let handle = EGL.create_context(display, config, None, &[egl::CONTEXT_MAJOR_VERSION, major, egl::NONE])?;
        make_current(api, Some(handle))?;
        // SAFETY: the context is current.
        let gl = unsafe { glow::Context::from_loader_function(|name| address(name).cast()) };
        Ok(Self { gl, api, handle })
    }
}

fn address(name: &str) -> *const () {
    EGL.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const ())
}

/// A function that glow lacks.
///
/// # Safety
/// `F` must be its type.
pub unsafe fn function<F>(name: &str) -> F {
    let address = address(name);
    assert!(!address.is_null(), "OpenGL has no {name}");
    unsafe { std::mem::transmute_copy(&address) }
}
