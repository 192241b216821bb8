//! Runs the example, and looks at its picture.

use example_support::Image;

#[test]
fn instances_cast_shadows() {
    Image::drawn_by(env!("CARGO_BIN_EXE_shadows"), env!("CARGO_TARGET_TMPDIR")).assert_colors(&[
        ("the sunlit floor", 300, 420, [184, 181, 180]),
        ("a shadow on the floor", 500, 347, [69, 78, 96]),
        ("the yellow pillar's top", 417, 242, [207, 204, 60]),
        ("its side away from the sun", 428, 310, [78, 89, 28]),
        ("the pink pillar", 540, 175, [209, 81, 160]),
        ("the green cube", 297, 330, [129, 168, 66]),
    ]);
}
