//! The settings whose values are Rust paths. They go into generated code, so nothing but a path gets through.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::CollectVec;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::Settings;
use crate::codegen::RustSettings;

impl Settings {
    pub fn rust(&self) -> Result<RustSettings, Diagnostic> {
        let mut rust = RustSettings { vectors: self.vectors.unwrap_or_default(), ..RustSettings::default() };
        for (name, text) in &self.types {
            let Some(path) = absolute_path(text).filter(|path| path.contains("::")) else {
                return Err(Diagnostic::new(format!(
                    "`{name}` in `types` is set to {text:?}, which is no path to a type"
                ))
                .help("start it with `crate::` or with the name of a dependency, as in \"crate::Camera\""));
            };
            rust.types.insert(name.clone(), path);
        }
        for text in &self.derives {
            let Some(path) = absolute_path(text) else {
                return Err(Diagnostic::new(format!("`derives` lists {text:?}, which is no path to a derive macro"))
                    .help("write it as in \"serde::Serialize\" or \"Hash\""));
            };
            if !rust.derives.contains(&path) {
                rust.derives.push(path);
            }
        }
        Ok(rust)
    }
}

/// The path as any module can spell it. A single name stays as it is.
fn absolute_path(text: &str) -> Option<String> {
    let parts = text.strip_prefix("::").unwrap_or(text).split("::").collect_vec();
    match parts[..] {
        _ if !parts.iter().all(|part| is_identifier(part)) => None,
        ["self" | "super", ..] => None,
        [_] | ["crate", ..] => Some(parts.join("::")),
        _ => Some(format!("::{}", parts.join("::"))),
    }
}

fn is_identifier(text: &str) -> bool {
    let text = text.strip_prefix("r#").unwrap_or(text);
    text.starts_with(|c: char| c == '_' || is_xid_start(c)) && text.chars().all(is_xid_continue)
}
