//! Programs of several stages and files: what passes between the stages, what they bind, and what
//! becomes of a discarded fragment. Expected values come from the languages' definitions.

mod constants;
mod discard;
mod random_discards;
mod resources;
mod support;
mod varyings;
