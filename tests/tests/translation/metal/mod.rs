//! Runs Metal's vertex functions, fragment functions and texture calls.

mod against_spirv_cross;
mod named_differences;
mod quads;
