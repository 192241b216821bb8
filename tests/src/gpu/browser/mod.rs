//! Runs the WGSL in Chromium, where Tint creates the pipeline and SwiftShader runs it.

mod job;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use shaderx::compiler::model::Program;

use super::{Readback, Workload};
use crate::chromium::{self, Chromium};

/// Runs `program`'s WGSL on a device with no more features than it reports. The error is the
/// browser's complaint, or shaderx's refusal.
pub fn run(workload: &Workload, program: &Program) -> Result<Readback, String> {
    let bindings = workload.bindings();
    let output = evaluate(&format!("run({})", job::describe(workload, &bindings, program)?))?;
    let mut readback = Readback::default();
    for (at, binding) in bindings.iter().enumerate() {
        if workload.is_writable(binding.key.0) {
            readback.resources.insert(binding.key, chromium::decode(&output["resources"][at])?);
        }
    }
    for (location, target) in workload.targets().iter().enumerate() {
        if target.is_some() {
            readback.colors.insert(location, chromium::decode(&output["colors"][location])?);
        }
    }
    if workload.has_depth_to_read() {
        readback.depth = chromium::decode(&output["depth"])?;
    }
    Ok(readback)
}

/// One browser serves every thread, since starting it costs as much as fifty runs.
fn evaluate(expression: &str) -> Result<Value, String> {
    static BROWSER: Mutex<Option<Chromium>> = Mutex::new(None);
    let mut running = BROWSER.lock().unwrap_or_else(PoisonError::into_inner);
    let mut browser = match running.take() {
        Some(browser) => browser,
        None => {
            let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("browser/index.html");
            Chromium::open(&format!("file://{}", page.display()))?
        }
    };
    // A browser in which something failed is not used again, since its device may be lost.
    let value = browser.evaluate(expression).map_err(|error| format!("Chromium: {error}"))?;
    *running = Some(browser);
    Ok(value)
}
