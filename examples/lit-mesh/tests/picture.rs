//! Runs the example, and looks at its picture.

use example_support::Image;

#[test]
fn the_torus_is_textured_and_lit() {
    Image::drawn_by(env!("CARGO_BIN_EXE_lit-mesh"), env!("CARGO_TARGET_TMPDIR")).assert_colors(&[
        ("the background through the hole", 330, 235, [25, 29, 39]),
        ("an orange square", 270, 420, [195, 77, 29]),
        ("a white square", 380, 410, [170, 163, 149]),
        ("the highlight", 280, 354, [248, 246, 240]),
        ("the blue light's side", 555, 245, [103, 121, 150]),
    ]);
}
