//! Runs the example, and looks at its picture.

use std::path::Path;
use std::process::Command;

use example_support::Image;

#[test]
fn every_pass_shows_in_the_picture() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("renderer.png");
    let output = Command::new(env!("CARGO_BIN_EXE_renderer")).arg(&path).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(printed.contains("drew 109 of 207 objects"), "{printed}");

    let floor = [159, 157, 155];
    let stalk = [43, 96, 50];
    Image::load(&path).unwrap().assert_colors(&[
        ("the sunlit floor", 560, 420, floor),
        ("the foot of a stalk", 408, 375, stalk),
        ("the bent tip of another", 105, 194, stalk),
        ("where that one would be without its skin", 212, 225, floor),
        ("the shadow of a bent tip", 215, 402, [61, 70, 85]),
        ("a crate, in the tint that is pushed for its draw", 732, 293, [61, 82, 116]),
        ("a crate that culling must keep, at the edge", 115, 472, [159, 177, 196]),
        ("the lamp, with the glow that is pushed for its draw", 360, 222, [255, 255, 213]),
        ("its bloom on the floor", 442, 222, [221, 184, 155]),
    ]);
}
