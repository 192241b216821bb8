//! Variants that leave combinations out.

use super::gpu::Gpu;
use crate::shaders::variants::{excluded, listed};

#[test]
fn an_excluded_combination_has_no_program_and_the_others_share_a_set() {
    use excluded::{Level, Variant};
    assert_eq!((Variant::ALL.len(), Variant { fog: true, level: Level::_1 }.program()), (3, None));

    let gpu = Gpu::plain();
    let value = gpu.buffer(&excluded::Value::default());
    let fog = gpu.buffer(&excluded::fog_level_2::Fog { density: 10, ..Default::default() });
    let common: excluded::fog_level_2::set0::BindGroup =
        excluded::set0::Bindings { value: value.binding() }.create(&gpu.device);
    let run = |variant: &Variant| {
        gpu.dispatch(&variant.program().unwrap(), |pass| {
            common.set(pass);
            excluded::fog_level_2::set1::Bindings { fog: fog.binding() }.create(&gpu.device).set(pass);
        });
        gpu.read(&value).value
    };
    assert_eq!(Variant::ALL.iter().map(run).collect::<Vec<_>>(), [1, 2, 12]);
}

#[test]
fn the_first_listed_variant_is_the_default() {
    use listed::{Mode, Variant};
    assert_eq!(Variant::ALL, [Variant::default(), Variant { fog: false, mode: Mode::Multiply }]);
    assert_eq!(Variant { fog: true, mode: Mode::Add }.program(), Some(listed::PROGRAM));

    let gpu = Gpu::plain();
    let value = gpu.buffer(&listed::Value { value: 5 });
    let group = listed::set0::Bindings { value: value.binding() }.create(&gpu.device);
    for variant in Variant::ALL {
        gpu.dispatch(&variant.program().unwrap(), |pass| group.set(pass));
    }
    assert_eq!(gpu.read(&value).value, (5 + 3 + 100) * 3);
}
