//! The macros of shaderx. Use them through that crate.

mod derive;
mod include;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Includes the Rust that `shaderx_build::build()` wrote for a file, a program or a folder.
///
/// The path is relative to the package root. A file gives the program that it is part of, and a
/// folder one module for each program and subfolder. Where a program and a folder have the same
/// path, a final `/` means the folder.
///
/// ```text
/// mod lit { shaderx::include_shader!("shaders/lit"); }        // lit.vert and lit.frag
/// mod blur { shaderx::include_shader!("shaders/blur.comp"); }
/// mod all { shaderx::include_shader!("shaders"); }            // all::lit, all::blur
/// ```
#[proc_macro]
pub fn include_shader(input: TokenStream) -> TokenStream {
    include::expand(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Checks, while compiling, that a `#[repr(C)]` struct has the bytes that a shader expects.
///
/// `#[layout(...)]` on the struct lists what to check it against:
///
/// | | |
/// |---|---|
/// | `std140`, `std430`, `scalar`, `wgsl_uniform`, `wgsl_storage`, `metal` | a language's rules |
/// | `matches = lit::Scene` | a generated struct |
/// | `nested` | nothing but the structs that contain it |
///
/// A field whose name starts with `_` is padding. Two to four scalars in a Rust array are a
/// vector, and two to four float vectors a matrix. `#[layout(...)]` on a field says otherwise:
///
/// | | |
/// |---|---|
/// | `padding` | it is padding, whatever its name |
/// | `array` | it is an array, however short |
/// | `packed` | under `metal` it is a packed vector, like `packed_float3` |
#[proc_macro_derive(ShaderLayout, attributes(layout))]
pub fn derive_shader_layout(input: TokenStream) -> TokenStream {
    derive::expand(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
