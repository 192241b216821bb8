//! Uses generated Rust as an app would, under the strictest lints that one might have.
#![forbid(unsafe_code)]
#![warn(clippy::pedantic, unreachable_pub, unused_qualifications)]

/// Public, so that `missing_docs` applies.
pub mod shaders {
    shaderx::include_shader!("shaders");
}

/// Private and unused, so that `dead_code` would apply.
mod unused {
    shaderx::include_shader!("./shaders/shared/first.vert");
    shaderx::include_shader!("shaders/metal/");
}

#[cfg(test)]
mod tests {
    mod bindings;
    mod buffers;
    mod metal;
    mod programs;
    mod support;
}
