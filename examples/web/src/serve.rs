//! Builds the page, and serves it to this machine alone.
//!
//! `cargo run -p web [PORT]`, where port 0 is any free one.

use std::env;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::Message;
use tiny_http::{Header, Response, Server};
use wasm_bindgen_cli_support::Bindgen;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> Result {
    let port: u16 = env::args().nth(1).as_deref().unwrap_or("8000").parse()?;
    let module = build()?;
    // As `wasm-bindgen --target web` does. The library's version follows Cargo.lock, and so always fits.
    let site = module.with_file_name("site");
    Bindgen::new().input_path(&module).web(true)?.omit_default_module_path(false).generate(&site)?;

    let server = Server::http(("127.0.0.1", port))?;
    println!("http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let (path, content_type) = match request.url() {
            "/" => (Path::new(PACKAGE).join("index.html"), "text/html"),
            "/web.js" => (site.join("web.js"), "text/javascript"),
            "/web_bg.wasm" => (site.join("web_bg.wasm"), "application/wasm"),
            _ => {
                request.respond(Response::empty(404))?;
                continue;
            }
        };
        let header = Header::from_bytes("Content-Type", content_type).expect("the types are ASCII");
        request.respond(Response::from_file(File::open(path)?).with_header(header))?;
    }
    Ok(())
}

/// Compiles this package's library to WebAssembly, and returns the module's path.
fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"))
        .args(["build", "--lib", "--target=wasm32-unknown-unknown", "--message-format=json-render-diagnostics"])
        .current_dir(PACKAGE)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut module = None;
    for message in Message::parse_stream(BufReader::new(cargo.stdout.take().expect("stdout is piped"))) {
        if let Message::CompilerArtifact(artifact) = message? {
            module = module.or(artifact.filenames.into_iter().find(|path| path.extension() == Some("wasm")));
        }
    }
    cargo.wait()?;
    let module = module.ok_or("the page did not build; it needs `rustup target add wasm32-unknown-unknown`")?;
    Ok(module.into())
}
