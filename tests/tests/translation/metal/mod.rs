//! Runs Metal's vertex functions, fragment functions and texture calls.

mod against_spirv_cross;
mod coverage;
mod planted_faults;
mod printer_words;
mod quads;
