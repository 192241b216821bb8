//! Drives headless Chromium through the DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::tools;

const FLAGS: [&str; 15] = [
    "--headless=new",
    "--remote-debugging-pipe",
    // WebGPU, and the compositor that shows its canvas, both on SwiftShader.
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
    // The driver's own limits, not the next tier below them.
    "--disable-dawn-features=tiered_adapter_limits",
    // Nothing but loopback is reached.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
];

/// The folder of Chromium's program and libraries: `CHROMIUM_DIR`, or Debian's.
pub fn folder() -> PathBuf {
    env::var_os("CHROMIUM_DIR").map_or_else(|| "/usr/lib/chromium".into(), PathBuf::from)
}

/// A browser with one page. It quits when its pipe closes, so it never outlives this process.
pub struct Chromium {
    process: Child,
    messages: BufReader<ChildStdout>,
    /// The page's session, once there is one.
    session: Option<Value>,
    last_id: u64,
}

impl Chromium {
    /// Starts the browser, and waits until the page at `url` has loaded.
    pub fn open(url: &str) -> Result<Self, String> {
        let program = folder().join("chromium");
        if let Err(error) = fs::metadata(&program) {
            tools::missing("Chromium", format!("{}: {error}", program.display()));
        }
        let mut browser = Self::start(&program);
        let target = browser.call("Target.createTarget", &json!({ "url": "about:blank" }))?;
        let attached =
            browser.call("Target.attachToTarget", &json!({ "targetId": target["targetId"], "flatten": true }))?;
        browser.session = Some(attached["sessionId"].clone());
        let navigation = browser.call("Page.navigate", &json!({ "url": url }))?;
        if let Some(error) = navigation.get("errorText") {
            return Err(format!("{url}: {error}"));
        }
        browser
            .evaluate("document.readyState === 'complete' || new Promise((done) => addEventListener('load', done))")?;
        Ok(browser)
    }

    fn start(program: &Path) -> Self {
        // The protocol runs on descriptors 3 and 4, which `Command` cannot set.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#]).arg(program).args(FLAGS);
        // Chromium does not start as root with its sandbox.
        if unsafe { libc::geteuid() } == 0 {
            command.arg("--no-sandbox");
        }
        let mut process = tools::spawn(command.stderr(Stdio::null()));
        let messages = BufReader::new(process.stdout.take().expect("stdout is piped"));
        Self { process, messages, session: None, last_id: 0 }
    }

    /// The value of a JavaScript expression, or of the promise that it gives. The error is what it threw.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, String> {
        let parameters = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", &parameters)?;
        if let Some(details) = answer.get("exceptionDetails") {
            return Err(details["exception"]["description"].as_str().map_or_else(|| details.to_string(), String::from));
        }
        Ok(answer["result"]["value"].take())
    }

    /// A PNG of what the page shows of the first element that `selector` matches.
    pub fn screenshot(&mut self, selector: &str) -> Result<Vec<u8>, String> {
        let mut clip =
            self.evaluate(&format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()"))?;
        clip["scale"] = 1.into();
        decode(&self.call("Page.captureScreenshot", &json!({ "clip": clip, "captureBeyondViewport": true }))?["data"])
    }

    fn call(&mut self, method: &str, parameters: &Value) -> Result<Value, String> {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let requests = self.process.stdin.as_mut().expect("stdin is piped");
        requests.write_all(format!("{request}\0").as_bytes()).map_err(|error| format!("Chromium has quit: {error}"))?;
        // Events come in between the answers.
        for message in (&mut self.messages).split(0).map_while(Result::ok) {
            let mut message: Value = serde_json::from_slice(&message).map_err(|error| error.to_string())?;
            if message["method"] == "Inspector.targetCrashed" {
                return Err("Chromium's page has crashed".to_owned());
            }
            if message["id"] == self.last_id {
                return match message.get("error") {
                    Some(error) => Err(format!("{method}: {error}")),
                    None => Ok(message["result"].take()),
                };
            }
        }
        Err("Chromium has quit".to_owned())
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        _ = self.process.wait();
    }
}

/// Bytes in the form in which they pass to a page.
pub fn encode(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// Bytes that have come from a page.
pub fn decode(text: &Value) -> Result<Vec<u8>, String> {
    BASE64_STANDARD.decode(text.as_str().ok_or("the page gave no bytes")?).map_err(|error| error.to_string())
}
