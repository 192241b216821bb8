//! How much the front end takes before it refuses a shader.

/// The bytes of one file, and of one shader with all that it includes.
pub const SOURCE_BYTES: usize = 32 << 20;

/// How deep includes may nest.
pub const INCLUDE_DEPTH: usize = 100;

/// The seconds that an outside compiler may spend on one shader, unless a setting says otherwise.
pub const SECONDS: u32 = 20;
