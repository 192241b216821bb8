//! The operating system: files, outside programs and threads. Nothing here knows a shader language.

pub(crate) mod digest;
pub(crate) mod files;
pub mod limits;
pub(crate) mod parallel;
pub(crate) mod scratch;
pub(crate) mod session;
pub(crate) mod tool;
mod work_clock;
