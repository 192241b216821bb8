//! SPIR-V's binary form: its words and its grammar, which the reader shares, and writing the IR in it.

mod encode;
mod grammar;
pub(crate) mod stages;
pub(crate) mod words;

pub(crate) use self::encode::{Header, encode, encode_with, size_is_built_in};
pub(crate) use self::grammar::{capabilities_for, grammar};
