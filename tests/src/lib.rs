//! The outside judges that the tests, the survey and the benchmarks share.

pub mod msl;
