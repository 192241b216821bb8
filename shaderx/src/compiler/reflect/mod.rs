//! Reads a module's interface: what it declares, before any pass, and what it uses.

mod leaves;
mod resources;
mod types;
mod usage;
mod varyings;

pub(crate) use self::leaves::{Leaf, MAX_LOCATIONS, Semantic, leaves};
pub(crate) use self::resources::{Declaration, declarations};
pub(crate) use self::types::{addressed_structs, addressed_type, block_type};
pub(crate) use self::usage::{Usage, Use};
pub(crate) use self::varyings::{Port, Ports, StageInterface};
