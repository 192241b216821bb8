//! How much the front end takes before it refuses a shader.

/// The bytes of one file, and of one shader with all that it includes.
pub const SOURCE_BYTES: usize = 32 << 20;

/// How deep includes may nest.
pub const INCLUDE_DEPTH: usize = 100;

/// The tokens that go into or come out of the macros of one HLSL or Slang file.
pub const MACRO_TOKENS: usize = 4 << 20;

/// How deep macro calls, and the parentheses of an `#if`, may nest there.
pub const MACRO_DEPTH: usize = 200;

/// The seconds that an outside compiler may spend on one GLSL shader, unless a setting says otherwise.
pub const GLSL_SECONDS: u32 = 10;

/// The same for HLSL and Slang, which are also inlined and simplified.
pub const SECONDS: u32 = 30;

/// The operators in one WGSL expression, and the branches of one `if`.
pub const WGSL_DEPTH: usize = 2000;
