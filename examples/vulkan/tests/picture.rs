//! Runs the example, and looks at its picture.

use example_support::Image;

/// At 0.63 from the centre, a blade's colour is (0.35, 0.35, 0.3) before its brightness, the gain and five levels.
#[test]
fn each_blade_has_its_push_constants() {
    Image::drawn_by(env!("CARGO_BIN_EXE_vulkan-host"), env!("CARGO_TARGET_TMPDIR")).assert_colors(&[
        ("the background", 10, 10, [0, 0, 0]),
        ("the first blade, near the centre", 134, 128, [0, 0, 255]),
        ("the first blade's red corner, which is up on Vulkan", 240, 82, [255, 0, 26]),
        ("the third blade, at 0.7", 47, 128, [64, 64, 89]),
        ("the last blade near the centre, at 0.55", 128, 121, [0, 0, 217]),
    ]);
}
