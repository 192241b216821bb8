//! Prints the median time from saving a shader to having its new code.

use std::time::{Duration, Instant};
use std::{fs, thread};

mod mesh {
    shaderx::include_shader!("shaders/group0/mesh0");
}

const FILE: &str = "shaders/group0/mesh0.frag";

fn main() {
    let mut watcher = shaderx::reload::Watcher::new(mesh::PROGRAM).unwrap();
    let original = fs::read_to_string(FILE).unwrap();
    let mut reload = |edit: u64| {
        // The pauses differ, so that the saves do not fall in step with the watcher.
        thread::sleep(Duration::from_millis(300 + 7 * edit));
        fs::write(FILE, original.replacen("0.04", &format!("0.5{edit}"), 1)).unwrap();
        let saved = Instant::now();
        loop {
            match watcher.poll() {
                Some(program) => break program.map(|_| saved.elapsed()).unwrap(),
                None => thread::sleep(Duration::from_millis(1)),
            }
            assert!(saved.elapsed().as_secs() < 10, "the edit went unnoticed");
        }
    };
    let mut times: Vec<_> = (0..9).map(&mut reload).collect();
    times.sort();
    println!("{}", times[4].as_secs_f64());
}
