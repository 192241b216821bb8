//! Serves the page on loopback, loads it in Chromium, and compares what it shows with the native picture.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use example_support::{COLOR_FORMAT, Gpu, Image};
use lit_mesh::{PROGRAMS, SIZE};
use shaderx_tests::chromium::Chromium;

/// Stops the server even if the test fails.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn the_page_shows_the_native_picture() {
    let mut server =
        Server(Command::new(env!("CARGO_BIN_EXE_serve-web")).arg("0").stdout(Stdio::piped()).spawn().unwrap());
    let url = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
    let mut browser = Chromium::open(&url.expect("nothing is served; run `scripts/setup`").unwrap()).unwrap();
    assert_eq!(browser.evaluate("drawn.then(() => true)"), Ok(true.into()));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("web.png");
    fs::write(&path, browser.screenshot("canvas").unwrap()).unwrap();
    let shown = Image::load(&path).unwrap();

    let gpu = Gpu::headless(&PROGRAMS).unwrap();
    let native = gpu.capture(SIZE, |target| lit_mesh::draw(&gpu, target, COLOR_FORMAT)).unwrap();
    assert_eq!(shown.size, native.size);
    // Two drivers round differently, and place the edges of the mesh and of the squares differently.
    let is_unlike = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
    let unlike = shown.pixels.iter().zip(&native.pixels).filter(is_unlike).count();
    assert!(unlike < native.pixels.len() / 200, "{unlike} pixels of {} differ from the native ones", path.display());
}
