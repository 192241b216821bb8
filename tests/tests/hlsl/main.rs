//! HLSL and Slang compute and declare what their definitions say.
//!
//! `CASE=text` runs only the cases whose file name contains `text`.

mod random;
mod values;
