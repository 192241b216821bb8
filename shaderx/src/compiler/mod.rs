//! Sources in, code and reflection out. Nothing here knows of Cargo.
//!
//! Read each shader as a [`Module`], and [`translate`] the modules of one program together.
// Much of what is shared serves only the reader of WGSL.
#![cfg_attr(not(feature = "compiler"), allow(dead_code, unused_imports))]

mod api;
mod diagnostic;
#[doc(hidden)]
pub mod driver;
mod input;
mod ir;
mod link;
mod lists;
pub mod model;
mod options;
mod passes;
mod pipeline;
mod read;
mod reflect;
mod spirv;
mod system;
mod targets;
mod text;

pub use self::api::{Module, trace, translate, translate_without};
pub use self::diagnostic::{Diagnostic, Location};
pub use self::options::{Options, ResourceOptions, Target, WgslDialect};
